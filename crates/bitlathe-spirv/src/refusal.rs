//! Why something cannot be written as SPIR-V.

use alloc::string::{String, ToString};
use core::fmt;

use bitlathe_ir::{Escaped, GlobalId, Id, Module};
use bitlathe_passes::{Error, ErrorKind};

/// Ends the name of the function that holds the code of a kernel which is also called.
pub(crate) const KERNEL_BODY_SUFFIX: &[u8] = b".body";

/// The result of a step that does not know which function or variable it works on.
pub(crate) type Written<T> = Result<T, Unwritable>;

/// A reason for refusing, without the place. It reads well after "@name: ".
#[derive(Debug)]
pub(crate) struct Unwritable(String);

impl Unwritable {
    #[cold]
    pub(crate) fn new(reason: impl fmt::Display) -> Self {
        Self(reason.to_string())
    }

    /// The same reason, for a user of the variable `global`.
    #[cold]
    pub(crate) fn in_variable(self, module: &Module, global: GlobalId) -> Self {
        Self::new(format_args!("in variable @{}: {}", Escaped(module.global_name(global)), self.0))
    }

    /// The same reason, for a caller of `function`.
    #[cold]
    pub(crate) fn in_call_of(self, module: &Module, function: GlobalId) -> Self {
        Self::new(format_args!("in the call of @{}: {}", Escaped(module.global_name(function)), self.0))
    }

    /// The error for the user, naming the function or variable at fault.
    #[cold]
    pub(crate) fn within(self, module: &Module, global: GlobalId) -> Error {
        let (name, reason) = (module.global_name(global), self.0);
        // The user knows only the kernel, and not the function that its code has moved to.
        let kernel =
            name.strip_suffix(KERNEL_BODY_SUFFIX).filter(|&it| it.is_empty() || module.find_global(it).is_some());
        let name = kernel.filter(|_| module.global(global).linkage.is_local()).unwrap_or(name);
        if name.is_empty() {
            let place = global.index();
            return Error::new(ErrorKind::Unsupported, format_args!("spirv: unnamed global {place}: {reason}"));
        }
        Error::in_pass(ErrorKind::Unsupported, "spirv", name, reason)
    }
}

/// A name as the text of a literal string.
pub(crate) fn literal_name(name: &[u8]) -> Written<&str> {
    match core::str::from_utf8(name) {
        Ok(text) if !text.is_empty() && !text.contains('\0') => Ok(text),
        _ => Err(Unwritable::new("a name in SPIR-V must be UTF-8 that is not empty and has no zero byte")),
    }
}

/// Returns from the function with an [`Unwritable`] whose reason is formatted from the arguments.
macro_rules! refuse {
    ($($reason:tt)*) => {
        return Err($crate::refusal::Unwritable::new(format_args!($($reason)*)))
    };
}

pub(crate) use refuse;
