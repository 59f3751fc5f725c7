//! Binding the arguments of kernels to constants.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::str::FromStr;

use bitlathe_ir::fold::parse_number;
use bitlathe_ir::{Escaped, GlobalId, Module, Reach, TypeId, Value};
use bitlathe_passes::gpu::{Kernel, describe_each_kernel, kernels};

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

    /// The position and the type of the argument.
    fn find_argument(&self, kernel: &Kernel<'_>) -> Result<(u32, TypeId)> {
        let arguments = &kernel.arguments;
        let by_name = || arguments.iter().position(|argument| argument.name == Some(self.argument.as_bytes()));
        let Some(position) = self.argument.parse().ok().or_else(by_name).filter(|&position| position < arguments.len())
        else {
            let (count, names) =
                (arguments.len(), NameList(arguments.iter().filter_map(|argument| argument.name).collect()));
            let reason =
                format_args!("there is no such argument; the kernel has {count}, counted from 0, and names {names}");
            return Err(self.refusal(ErrorKind::NotFound, reason));
        };
        Ok((position as u32, arguments[position].ty))
    }

    /// The value, as a constant of the argument's type.
    fn constant(&self, module: &mut Module, ty: TypeId) -> Result<Value> {
        let wanted = match (module.int_bits(ty), module.float_kind(ty)) {
            (Some(bits), _) => alloc::format!("an integer that fits in {bits} bits"),
            (_, Some(kind)) => alloc::format!("a number that fits in a {}", kind.keyword()),
            _ => {
                return Err(self
                    .refusal(ErrorKind::InvalidArgument, "the argument is not an integer or a floating-point number"));
            }
        };
        parse_number(module, ty, &self.value)
            .ok_or_else(|| self.refusal(ErrorKind::InvalidArgument, format_args!("the value must be {wanted}")))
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

    let mut constants = BTreeMap::<GlobalId, BTreeMap<u32, Value>>::new();
    for (binding, (kernel, position, ty)) in bindings.iter().zip(find_arguments(module, bindings)?) {
        let constant = binding.constant(module, ty)?;
        if let Some(user) = referenced.referrer(kernel) {
            let user = Escaped(module.global_name(user));
            let reason =
                format_args!("the kernel is also called or referred to by @{user}, which could pass another value");
            return Err(binding.refusal(ErrorKind::Unsupported, reason));
        }
        if *constants.entry(kernel).or_default().entry(position).or_insert(constant) != constant {
            return Err(binding.refusal(ErrorKind::InvalidArgument, "the argument is already bound to another value"));
        }
    }
    for (kernel, arguments) in constants {
        module.edit(kernel, |editor| {
            arguments
                .into_iter()
                .for_each(|(position, constant)| editor.replace_all_uses(Value::arg(position), constant));
        });
    }
    Ok(())
}

/// The kernel of each binding, with the position and the type of its argument. The kernels are described only once.
fn find_arguments(module: &Module, bindings: &[Binding]) -> Result<Vec<(GlobalId, u32, TypeId)>> {
    let wanted: BTreeSet<&[u8]> = bindings.iter().map(|binding| binding.kernel.as_bytes()).collect();
    let described = describe_each_kernel(module).filter(|kernel| wanted.contains(kernel.name));
    let by_name: BTreeMap<_, _> = described.map(|kernel| (kernel.name, kernel)).collect();
    let find = |binding: &Binding| {
        let Some(kernel) = by_name.get(binding.kernel.as_bytes()) else {
            let names = NameList(kernels(module).into_iter().map(|kernel| module.global_name(kernel)).collect());
            return Err(
                binding.refusal(ErrorKind::NotFound, format_args!("there is no such kernel; the module has {names}"))
            );
        };
        binding.find_argument(kernel).map(|(position, ty)| (kernel.function, position, ty))
    };
    bindings.iter().map(find).collect()
}
