//! Passes by name, as `--passes` spells them.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::panic::{RefUnwindSafe, UnwindSafe};
use core::str::FromStr;

use crate::passes::gpu::MergeMode;
use crate::{Error, ErrorKind, Module, Result, printable};

/// One step of a [`Job`](crate::Job). Each is also a plain function in [`passes`](crate::passes) or [`ir`](crate::ir).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pass {
    /// `verify`: refuses a module that is not valid at this point.
    Verify,
    /// `internalize`: makes every definition internal, but for the job's [`public_api`](crate::Job::public_api).
    Internalize,
    /// `globaldce`: deletes the globals that nothing can reach.
    GlobalDce,
    /// `strip-dead-prototypes`: deletes unused declarations.
    StripDeadPrototypes,
    /// `expand-constexprs`: turns constant expressions into instructions.
    ExpandConstExprs,
    /// `merge-globals`, `merge-globals<cpu>`: moves the writable variables into one struct that the host owns.
    MergeGlobals(MergeMode),
    /// `lower-samplers`: replaces each sampler initializer by its bits.
    LowerSamplers,
    /// `ocl-to-spirv`: renames OpenCL C++ builtins for the SPIR-V translator.
    OclToSpirv,
    /// `nvvm-reflect<KEY=N;KEY=N>`: answers each `__nvvm_reflect` query, and deletes the code that this rules out.
    NvvmReflect(Vec<(String, i64)>),
    /// `strip`: removes debug info, and the names of locals, types and internal symbols.
    Strip,
    /// `always-inline`, `inline`, `mem2reg`, `sccp` and the other passes of the `simplify` feature.
    #[cfg(feature = "simplify")]
    Simplify(crate::SimplifyPass),
    /// A pass of your own, from [`Pass::custom`].
    Custom(CustomPass),
}

/// A function that changes a module, with a name for messages. Two are equal only if one is a clone of the other.
#[derive(Clone)]
pub struct CustomPass {
    name: String,
    function: Arc<PassFunction>,
}

type PassFunction = dyn Fn(&mut Module) -> Result<(), Box<dyn core::error::Error + Send + Sync>> + Send + Sync;

impl CustomPass {
    pub(crate) fn run(&self, module: &mut Module) -> Result<()> {
        (self.function)(module).map_err(|cause| Error::from_custom_pass(&self.name, cause))
    }
}

impl PartialEq for CustomPass {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.function, &other.function)
    }
}

impl Eq for CustomPass {}

// A job holds no state that a panic in the function could leave half changed, so jobs stay unwind safe.
impl UnwindSafe for CustomPass {}
impl RefUnwindSafe for CustomPass {}

impl fmt::Debug for CustomPass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("CustomPass").field(&self.name).finish()
    }
}

/// Every spelling that has no parameters of the user's own.
const NAMED: [(&str, Pass); 11] = [
    ("verify", Pass::Verify),
    ("internalize", Pass::Internalize),
    ("globaldce", Pass::GlobalDce),
    ("strip", Pass::Strip),
    ("strip-dead-prototypes", Pass::StripDeadPrototypes),
    ("expand-constexprs", Pass::ExpandConstExprs),
    ("merge-globals", Pass::MergeGlobals(MergeMode::Gpu)),
    ("merge-globals<cpu>", Pass::MergeGlobals(MergeMode::Cpu)),
    ("lower-samplers", Pass::LowerSamplers),
    ("ocl-to-spirv", Pass::OclToSpirv),
    ("nvvm-reflect", Pass::NvvmReflect(Vec::new())),
];

/// The words with which opt groups passes by what they run on, as in `function(mem2reg,dce)`. They mean nothing here.
const GROUPS: [&str; 3] = ["module(", "cgscc(", "function("];

fn named() -> impl Iterator<Item = (&'static str, Pass)> {
    let all = NAMED.into_iter();
    #[cfg(feature = "simplify")]
    let all = all.chain(crate::SimplifyPass::NAMED.map(|(name, pass)| (name, Pass::Simplify(pass))));
    all
}

impl Pass {
    /// Makes a pass of `function`, so that a [`Job`](crate::Job) runs it among the others.
    ///
    /// An error from the function refuses the job. It becomes the [`source`](core::error::Error::source) of an [`Error`]
    /// of the kind [`ErrorKind::Unsupported`].
    ///
    /// ```
    /// use bitlathe::{Input, Job, Pass};
    ///
    /// let retarget = Pass::custom("retarget", |module| {
    ///     module.header_mut().triple = b"spir64".to_vec();
    ///     Ok(())
    /// });
    /// let outcome = Job::new().passes([retarget]).verify_each(true).rewrite(Input::new("a.ll", "@a = global i8 0"))?;
    /// assert_eq!(outcome.module.header().triple, b"spir64");
    /// # Ok::<(), bitlathe::Error>(())
    /// ```
    pub fn custom(
        name: impl Into<String>,
        function: impl Fn(&mut Module) -> Result<(), Box<dyn core::error::Error + Send + Sync>> + Send + Sync + 'static,
    ) -> Self {
        Self::Custom(CustomPass { name: name.into(), function: Arc::new(function) })
    }

    /// Reads names with commas between them. A pass that bitlathe lacks is refused by name.
    ///
    /// opt's `module(...)`, `cgscc(...)` and `function(...)` are accepted around names, and change nothing.
    ///
    /// ```
    /// use bitlathe::Pass;
    ///
    /// let passes = Pass::parse_list("nvvm-reflect<__CUDA_ARCH=700>,globaldce")?;
    /// assert_eq!(passes, [Pass::NvvmReflect(vec![("__CUDA_ARCH".into(), 700)]), Pass::GlobalDce]);
    /// assert!(Pass::parse_list("loop-vectorize").is_err());
    /// # Ok::<(), bitlathe::Error>(())
    /// ```
    pub fn parse_list(list: &str) -> Result<Vec<Self>> {
        let unbalanced = || {
            let list = printable(list.as_bytes());
            Error::new(ErrorKind::InvalidArgument, format_args!("the brackets in the passes `{list}` do not match"))
        };
        let (mut passes, mut open_groups) = (Vec::new(), 0_usize);
        for mut name in list.split(',').map(str::trim) {
            while let Some(inside) = GROUPS.iter().find_map(|group| name.strip_prefix(group)) {
                (name, open_groups) = (inside.trim_start(), open_groups + 1);
            }
            while let Some(inside) = name.strip_suffix(')').filter(|_| open_groups > 0) {
                (name, open_groups) = (inside.trim_end(), open_groups - 1);
            }
            if !name.is_empty() {
                passes.push(name.parse()?);
            }
        }
        if open_groups == 0 { Ok(passes) } else { Err(unbalanced()) }
    }
}

/// The name of the pass, without its answers in the case of `nvvm-reflect`.
impl fmt::Display for Pass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Custom(custom) => f.write_str(&printable(custom.name.as_bytes())),
            Self::NvvmReflect(_) => f.write_str("nvvm-reflect"),
            _ => named().filter(|(_, pass)| pass == self).take(1).try_for_each(|(name, _)| f.write_str(name)),
        }
    }
}

impl FromStr for Pass {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Some(answers) = text.strip_prefix("nvvm-reflect<").and_then(|rest| rest.strip_suffix('>')) {
            return answers.split_terminator(';').map(answer).collect::<Result<_>>().map(Self::NvvmReflect);
        }
        named().find_map(|(name, pass)| (name == text).then_some(pass)).ok_or_else(|| {
            let (text, known) =
                (printable(text.as_bytes()), named().map(|(name, _)| name).collect::<Vec<_>>().join(", "));
            Error::new(ErrorKind::InvalidArgument, format_args!("there is no pass `{text}`; the passes are {known}"))
        })
    }
}

fn answer(text: &str) -> Result<(String, i64)> {
    let parsed = text.split_once('=').and_then(|(key, value)| Some((key.trim().into(), value.trim().parse().ok()?)));
    parsed.ok_or_else(|| {
        let text = printable(text.as_bytes());
        Error::new(ErrorKind::InvalidArgument, format_args!("nvvm-reflect: expected KEY=INTEGER, not `{text}`"))
    })
}
