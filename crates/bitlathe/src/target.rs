//! The consumers that a job can write for, as `--to` names them.

use core::str::FromStr;

use crate::{Error, ErrorKind, Release, Result, printable};

/// A consumer that needs something other than bitcode of the module's own release. See [`Job::to`](crate::Job::to).
///
/// ```
/// use bitlathe::{Release, Target};
///
/// assert_eq!("llvm-14".parse(), Ok(Target::Llvm(Release::major(14))));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// `llvm-N`: that release of LLVM. A newer module is lowered to it, and an older one is raised.
    Llvm(Release),
    /// `nvvm`: NVIDIA's libNVVM, which takes NVVM IR 2.0.
    Nvvm,
    /// `spirv`: an OpenCL driver. The module stays IR until [`Outcome::to_spirv`](crate::Outcome::to_spirv) is called.
    #[cfg(feature = "spirv")]
    Spirv,
}

impl FromStr for Target {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let release = text.strip_prefix("llvm-").and_then(|number| number.parse().ok());
        match (text, release.filter(|release| crate::lower::TARGETS.contains(*release))) {
            (_, Some(release)) => Ok(Self::Llvm(release)),
            ("nvvm", _) => Ok(Self::Nvvm),
            #[cfg(feature = "spirv")]
            ("spirv", _) => Ok(Self::Spirv),
            _ => {
                let spirv = if cfg!(feature = "spirv") { "spirv, " } else { "" };
                let (text, oldest, newest) =
                    (printable(text.as_bytes()), crate::lower::TARGETS.first(), Release::NEWEST);
                let known = format_args!("{spirv}nvvm, and llvm-{oldest} to llvm-{newest}");
                Err(Error::new(
                    ErrorKind::InvalidArgument,
                    format_args!("there is no target `{text}`; the targets are {known}"),
                ))
            }
        }
    }
}
