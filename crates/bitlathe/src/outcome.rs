//! What a job gives back.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use crate::error::InFile;
use crate::ir::GlobalId;
use crate::passes::extract::{ExtractOptions, KernelChoice, extract, extract_kernel};
use crate::passes::gpu::BufferLayout;
use crate::passes::{self, Origins};
use crate::verification::verify;
use crate::{Limits, Module, Result, Warning, names};

/// A module, and what the [`Job`](crate::Job) that made it has to say.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The module.
    pub module: Module,
    /// The name of the input that it came from; empty after a link of several.
    pub name: String,
    /// What the job found suspect, or had to leave out.
    pub warnings: Vec<Warning>,
    /// What the passes found.
    pub report: Report,
    limits: Limits,
    pub(crate) origins: Origins,
}

/// For a module that was built or read by other means, to give to [`Job::finish`](crate::Job::finish).
impl From<Module> for Outcome {
    fn from(module: Module) -> Self {
        Self::new(String::new(), module, Vec::new(), Limits::default())
    }
}

impl Outcome {
    pub(crate) fn new(name: String, module: Module, warnings: Vec<Warning>, limits: Limits) -> Self {
        Self { module, name, warnings, report: Report::default(), limits, origins: Origins::default() }
    }

    /// A verified copy that holds one kernel, with all that it needs.
    pub fn extract_kernel(&self, kernel: KernelChoice<'_>) -> Result<Self> {
        self.cut_copy(|module| extract_kernel(module, kernel))
    }

    /// A verified copy that holds the `chosen` definitions and declares what they use, as llvm-extract makes it.
    ///
    /// [`passes::find_symbol`] gives the id for a name.
    ///
    /// ```
    /// use bitlathe::passes::{extract::ExtractOptions, find_symbol};
    /// use bitlathe::{Input, Job};
    ///
    /// let whole = Job::new().read(Input::new("a.ll", "@a = global ptr @b  @b = global i8 0"))?;
    /// let part = whole.extract_symbols(&[find_symbol(&whole.module, "a")?], &ExtractOptions::default())?;
    /// assert!(part.module.is_declaration(find_symbol(&part.module, "b")?));
    /// # Ok::<(), bitlathe::Error>(())
    /// ```
    pub fn extract_symbols(&self, chosen: &[GlobalId], options: &ExtractOptions) -> Result<Self> {
        self.cut_copy(|module| extract(module, chosen, options))
    }

    fn cut_copy(&self, cut: impl FnOnce(&mut Module) -> passes::Result<()>) -> Result<Self> {
        let mut copy = Self::new(self.name.clone(), self.module.clone(), Vec::new(), self.limits);
        copy.origins.clone_from(&self.origins);
        copy.report.merged_globals.clone_from(&self.report.merged_globals);
        cut(&mut copy.module).in_file(&self.name)?;
        verify(&mut copy.module, &mut copy.warnings, |_| None).in_file(&self.name)?;
        Ok(copy)
    }

    /// The input that each global came from. Only a link knows them, and lowering forgets them.
    pub fn origins(&self) -> &Origins {
        &self.origins
    }

    /// The limits of the job that made it.
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// The module as bitcode of its release.
    pub fn to_bitcode(&self) -> Result<Vec<u8>> {
        crate::write(&self.module).in_file(&self.name)
    }

    /// The module as OpenCL SPIR-V. It must be for `spir`, `spir64`, `spirv32` or `spirv64`.
    #[cfg(feature = "spirv")]
    pub fn to_spirv(&self) -> Result<Vec<u8>> {
        crate::spirv::write(&self.module, &self.limits).in_file(&self.name)
    }

    /// The module as IR text: what llvm-dis prints for its bitcode, with old forms [upgraded](passes::upgraded).
    #[cfg(feature = "text")]
    pub fn to_text(&self) -> Result<String> {
        let mut text = String::new();
        self.stream_text(|chunk| {
            text.push_str(chunk);
            Ok(())
        })
        .map(|()| text)
    }

    /// Gives `sink` the module as IR text, a piece at a time, and stops at its first error.
    #[cfg(feature = "text")]
    pub fn stream_text<E: From<crate::Error>>(&self, sink: impl FnMut(&str) -> Result<(), E>) -> Result<(), E> {
        use crate::ir::text::{PrintError, PrintOptions, print_with};

        let options = PrintOptions::new().limits(self.limits).name(&self.name);
        let module = passes::upgraded(&self.module, &self.limits).in_file(&self.name)?;
        print_with(&module, &options, sink).map_err(|error| match error {
            PrintError::Sink(error) => error,
            PrintError::Limit(limit) => crate::Error::from(limit).in_file(&self.name).into(),
            _ => crate::Error::new(crate::ErrorKind::Unsupported, "cannot be printed").in_file(&self.name).into(),
        })
    }
}

/// What the passes of a job found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The layout of the host's buffer, if `merge-globals` ran.
    pub merged_globals: Option<BufferLayout>,
    /// An answer to each [`Job::why`](crate::Job::why).
    pub reasons: Vec<Reason>,
}

/// Why a symbol is in a module. It prints as `kernel -> helper -> symbol`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reason {
    /// The symbol that was asked about.
    pub name: Vec<u8>,
    /// Names, each of which refers to the next: first a symbol that is kept for its own sake, last the one asked about.
    pub chain: Vec<Vec<u8>>,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.chain.iter().map(|name| names::describe(name)).collect::<Vec<_>>().join(" -> "))
    }
}
