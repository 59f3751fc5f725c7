//! Binding the arguments of kernels to constants.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::str::FromStr;

use bitlathe_ir::fold::parse_number;
use bitlathe_ir::{Escaped, GlobalId, Module, Reach, Value};
use bitlathe_passes::gpu::describe_kernels;

use crate::{Error, ErrorKind, Result};

/// The value that one argument of a kernel will have at launch. It parses from, and prints as, `KERNEL:ARGUMENT=VALUE`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binding {
    kernel: String,
    argument: String,
    value: String,
}

impl Binding {
    /// `argument` is a position from 0, or a name. `value` is a number as [`parse_number`] reads it.
    pub fn new(kernel: &str, argument: &str, value: &str) -> Self {
        Self { kernel: kernel.into(), argument: argument.into(), value: value.into() }
    }

    fn refusal(&self, kind: ErrorKind, reason: impl fmt::Display) -> Error {
        let binding = alloc::format!("{self}");
        Error::new(kind, format_args!("cannot bind {}: {reason}", Escaped(binding.as_bytes())))
            .about(self.kernel.as_bytes())
    }

    /// The kernel, its argument and the constant.
    fn resolve(&self, module: &mut Module) -> Result<(GlobalId, Value, Value)> {
        let kernels = describe_kernels(module);
        let Some(kernel) = kernels.iter().find(|kernel| kernel.name == self.kernel.as_bytes()) else {
            let names = NameList(kernels.iter().map(|kernel| kernel.name).collect());
            return Err(
                self.refusal(ErrorKind::NotFound, format_args!("there is no such kernel; the module has {names}"))
            );
        };
        let (function, arguments) = (kernel.function, &kernel.arguments);
        let by_name = || arguments.iter().position(|argument| argument.name == Some(self.argument.as_bytes()));
        let Some(position) = self.argument.parse().ok().or_else(by_name).filter(|&position| position < arguments.len())
        else {
            let (count, names) =
                (arguments.len(), NameList(arguments.iter().filter_map(|argument| argument.name).collect()));
            let reason =
                format_args!("there is no such argument; the kernel has {count}, counted from 0, and names {names}");
            return Err(self.refusal(ErrorKind::NotFound, reason));
        };
        let ty = arguments[position].ty;
        let wanted = match (module.int_bits(ty), module.float_kind(ty)) {
            (Some(bits), _) => alloc::format!("an integer that fits in {bits} bits"),
            (_, Some(kind)) => alloc::format!("a number that fits in a {}", kind.keyword()),
            _ => {
                return Err(self
                    .refusal(ErrorKind::InvalidArgument, "the argument is not an integer or a floating-point number"));
            }
        };
        let constant = parse_number(module, ty, &self.value)
            .ok_or_else(|| self.refusal(ErrorKind::InvalidArgument, format_args!("the value must be {wanted}")))?;
        Ok((function, Value::arg(position as u32), constant))
    }
}

impl FromStr for Binding {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        // The name of a kernel may hold any character, so the separators are the last of their kind.
        let parts = text.rsplit_once('=').and_then(|(target, value)| Some((target.rsplit_once(':')?, value)));
        let parts = parts.map(|((kernel, argument), value)| [kernel, argument, value].map(str::trim));
        match parts {
            Some(parts @ [kernel, argument, value]) if !parts.contains(&"") => Ok(Self::new(kernel, argument, value)),
            _ => {
                let message = format_args!("expected KERNEL:ARGUMENT=VALUE, not `{}`", Escaped(text.as_bytes()));
                Err(Error::new(ErrorKind::InvalidArgument, message))
            }
        }
    }
}

impl fmt::Display for Binding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}={}", self.kernel, self.argument, self.value)
    }
}

/// Prints the first few of a list of names.
struct NameList<'m>(Vec<&'m [u8]>);

impl fmt::Display for NameList<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 16;
        let Some((first, others)) = self.0.split_first() else { return f.write_str("none") };
        write!(f, "{}", Escaped(first))?;
        others.iter().take(SHOWN - 1).try_for_each(|name| write!(f, ", {}", Escaped(name)))?;
        f.write_str(if self.0.len() > SHOWN { " and more" } else { "" })
    }
}

/// Replaces the uses of kernel arguments by constants, as a JIT does for the sizes that it knows at launch.
///
/// Signatures stay as they are, so the code that launches the kernels need not change. Run [`simplify`](crate::simplify)
/// next, to remove what the constants decide.
///
/// ```
/// let mut module = bitlathe_ir::text::parse(b"define ptx_kernel void @fill(ptr %out, i32 %size) {
///     store i32 %size, ptr %out
///     ret void
/// }")?;
/// bitlathe_simplify::bind(&mut module, &["fill:size=64".parse()?])?;
/// assert!(module.to_string().contains("store i32 64"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If a kernel or an argument does not exist, a value does not fit, or one argument is given two values. Also if the module
/// itself calls a kernel or takes its address, since that caller could pass another value. The module is then unchanged.
pub fn bind(module: &mut Module, bindings: &[Binding]) -> Result<()> {
    // Lists such as `llvm.used` name a kernel without running it.
    let mut referenced = Reach::default();
    let users = module.globals().filter(|&global| !module.global_name(global).starts_with(b"llvm."));
    users.for_each(|global| referenced.scan(module, global));

    let mut resolved: Vec<(GlobalId, Value, Value)> = Vec::new();
    for binding in bindings {
        let (kernel, argument, constant) = binding.resolve(module)?;
        if let Some(user) = referenced.referrer(kernel) {
            let user = Escaped(module.global_name(user));
            let reason =
                format_args!("the kernel is also called or referred to by @{user}, which could pass another value");
            return Err(binding.refusal(ErrorKind::Unsupported, reason));
        }
        if resolved.iter().any(|earlier| (earlier.0, earlier.1) == (kernel, argument) && earlier.2 != constant) {
            return Err(binding.refusal(ErrorKind::InvalidArgument, "the argument is already bound to another value"));
        }
        resolved.push((kernel, argument, constant));
    }
    for (kernel, argument, constant) in resolved {
        module.edit(kernel, |editor| editor.replace_all_uses(argument, constant));
    }
    Ok(())
}
