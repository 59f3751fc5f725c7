//! The options of a job.

mod link;
mod load;
mod pipeline;
mod steps;

use alloc::string::String;
use alloc::vec::Vec;

use crate::input::{SkippedMembers, Unpacking};
use crate::passes::{EntryPoints, PatternSet};
use crate::reading::Reading;
use crate::{Limits, Pass, Pattern, Release};

/// The options of `bitlathe link` and `bitlathe opt`, as one value. It can be run many times, and from many threads.
///
/// [`link`](Self::link) goes in this order: link the inputs, rename and define, take from the libraries, bind
/// arguments, run the passes, keep, simplify, look for undefined symbols, verify, lower. [`rewrite`](Self::rewrite) reads one
/// input and starts at binding.
///
/// A job that fails returns no module, so a half-linked one can never be used. Its inputs and libraries do not change.
///
/// ```
/// use bitlathe::{Job, Pass, Pattern};
///
/// let job = Job::new()
///     .define("__oclc_daz_opt", 0)
///     .passes(Pass::parse_list("lower-samplers")?)
///     .keep_kernels(true)
///     .allow_undefined(Pattern::new("printf")?);
/// # Ok::<(), bitlathe::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Job {
    pub(crate) reading: Reading,
    arch: Option<String>,
    only_needed: bool,
    internalize: bool,
    strict: bool,
    inherit_attributes: bool,
    ignore_non_bitcode: bool,
    skip_debug_type_map: bool,
    renames: Vec<(Vec<u8>, Vec<u8>)>,
    definitions: Vec<(Vec<u8>, i128)>,
    strip_debug: bool,
    triple: Option<String>,
    passes: Vec<Pass>,
    #[cfg(feature = "simplify")]
    bindings: Vec<crate::simplify::Binding>,
    #[cfg(feature = "simplify")]
    simplify: bool,
    public_api: PatternSet,
    entry_points: EntryPoints,
    no_undefined: bool,
    allow_undefined: Vec<Pattern>,
    why: Vec<Vec<u8>>,
    #[cfg(feature = "lower")]
    target: Option<crate::Target>,
    skip_verify: bool,
    verify_each: bool,
}

/// Reading.
impl Job {
    /// A job that links or reads, verifies, and does nothing else.
    pub fn new() -> Self {
        Self::default()
    }

    /// Bounds what the inputs may cost.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.reading.limits = limits;
        self
    }

    /// Sets both the [release of text inputs](Self::text_release) and [that of the output](Self::output_release), as
    /// `--llvm` does.
    pub fn release(self, release: Release) -> Self {
        self.text_release(release).output_release(release)
    }

    /// The release that inputs in IR text are written for. Unlike bitcode, text does not name its release.
    pub fn text_release(mut self, release: Release) -> Self {
        self.reading.text_release = Some(release);
        self
    }

    /// The release of the output. Older inputs are raised to it, and a newer input is refused.
    ///
    /// Without it, the output is in the release of the newest input.
    pub fn output_release(mut self, release: Release) -> Self {
        self.reading.output_release = Some(release);
        self
    }

    /// Chooses among the device images of offload bundles and sections: by processor, such as `gfx90a` or `sm_70`,
    /// by target ID, such as `gfx90a:xnack+`, or by triple. Inputs that hold no device images are read as usual.
    ///
    /// Without it, an input with images for several targets is refused, and the error lists them.
    pub fn arch(self, arch: impl Into<String>) -> Self {
        Self { arch: Some(arch.into()), ..self }
    }

    /// How this job takes its inputs apart.
    pub(crate) fn unpacking(&self) -> Unpacking<'_> {
        let skip = if self.ignore_non_bitcode { SkippedMembers::NonBitcode } else { SkippedMembers::None };
        Unpacking { limits: self.reading.limits, arch: self.arch.as_deref(), skip }
    }
}

/// Linking.
impl Job {
    /// From each input after the first, takes only what is needed so far, as llvm-link's `--only-needed` does.
    pub fn only_needed(self, only_needed: bool) -> Self {
        Self { only_needed, ..self }
    }

    /// Makes internal what each input after the first brings, as llvm-link's `--internalize` does.
    pub fn internalize(self, internalize: bool) -> Self {
        Self { internalize, ..self }
    }

    /// Refuses, rather than warns, when signatures, calling conventions or architectures differ.
    pub fn strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// Gives library functions the program's `target-cpu` and `target-features`, where they have none.
    pub fn inherit_attributes(self, inherit_attributes: bool) -> Self {
        Self { inherit_attributes, ..self }
    }

    /// Skips the members that hold no bitcode when an archive is linked whole, rather than refusing the archive.
    pub fn ignore_non_bitcode(self, ignore_non_bitcode: bool) -> Self {
        Self { ignore_non_bitcode, ..self }
    }

    /// Whether debug-info types with the same identifier become one type, as C++'s one-definition rule allows.
    /// They do by default.
    pub fn debug_type_map(self, debug_type_map: bool) -> Self {
        Self { skip_debug_type_map: !debug_type_map, ..self }
    }

    /// Sends the program's uses of the undefined `old` to `new`, before libraries are searched.
    ///
    /// All renames apply at once. Under [`only_needed`](Self::only_needed), the program is the first input.
    pub fn rename(mut self, old: impl AsRef<[u8]>, new: impl AsRef<[u8]>) -> Self {
        self.renames.push((old.as_ref().into(), new.as_ref().into()));
        self
    }

    /// Defines a declared integer variable as a constant, ahead of any library.
    pub fn define(mut self, name: impl AsRef<[u8]>, value: i128) -> Self {
        self.definitions.push((name.as_ref().into(), value));
        self
    }
}

/// Rewriting and checking.
impl Job {
    /// Removes all debug info, before the passes.
    pub fn strip_debug(self, strip_debug: bool) -> Self {
        Self { strip_debug, ..self }
    }

    /// Sets the target triple, before the passes.
    pub fn triple(self, triple: impl Into<String>) -> Self {
        Self { triple: Some(triple.into()), ..self }
    }

    /// Adds passes, to run in order. [`Pass::custom`] makes one from a function of your own.
    pub fn passes(mut self, passes: impl IntoIterator<Item = Pass>) -> Self {
        self.passes.extend(passes);
        self
    }

    /// Adds names that [`Pass::Internalize`] leaves external.
    pub fn public_api(mut self, names: Pattern) -> Self {
        self.public_api.insert(names);
        self
    }

    /// Makes everything but the kernels internal, then deletes what is unreachable. Refuses when there is no kernel.
    pub fn keep_kernels(self, keep_kernels: bool) -> Self {
        Self { entry_points: self.entry_points.kernels(keep_kernels), ..self }
    }

    /// Keeps the symbols that match, as [`keep_kernels`](Self::keep_kernels) keeps kernels. The two can be combined.
    ///
    /// The job is refused when nothing matches.
    pub fn keep(self, names: Pattern) -> Self {
        Self { entry_points: self.entry_points.matching(names), ..self }
    }

    /// Replaces the uses of a kernel's argument by a constant, before the passes. The kernel's signature stays.
    #[cfg(feature = "simplify")]
    pub fn bind(mut self, binding: crate::simplify::Binding) -> Self {
        self.bindings.push(binding);
        self
    }

    /// Inlines, propagates constants and removes dead code until nothing changes, then deletes dead globals.
    ///
    /// This comes after the passes and [`keep`](Self::keep), and before [`no_undefined`](Self::no_undefined), so a
    /// symbol that only a dead branch needs is no error.
    #[cfg(feature = "simplify")]
    pub fn simplify(self, simplify: bool) -> Self {
        Self { simplify, ..self }
    }

    /// Refuses what is still used but undefined. Intrinsics and `extern_weak` symbols are allowed.
    pub fn no_undefined(self, no_undefined: bool) -> Self {
        Self { no_undefined, ..self }
    }

    /// Turns [`no_undefined`](Self::no_undefined) on, and adds names that it allows.
    pub fn allow_undefined(mut self, names: Pattern) -> Self {
        self.allow_undefined.push(names);
        self.no_undefined(true)
    }

    /// Asks for the chain of references that keeps `name`, in [`Report::reasons`](crate::Report::reasons).
    pub fn why(mut self, name: impl AsRef<[u8]>) -> Self {
        self.why.push(name.as_ref().into());
        self
    }

    /// Makes the result fit a consumer, as the last step. A construct that cannot be converted for the consumer is
    /// refused, with a message that names it.
    ///
    /// A lowered module is verified again, by the rules of its new release. For SPIR-V, the builtins that the driver
    /// supplies do not count as [undefined](Self::no_undefined).
    #[cfg(feature = "lower")]
    pub fn to(self, target: crate::Target) -> Self {
        Self { target: Some(target), ..self }
    }

    /// Whether the result is verified, which it is by default. Invalid debug info is then stripped, with a warning.
    pub fn verify(self, verify: bool) -> Self {
        Self { skip_verify: !verify, ..self }
    }

    /// Verifies the module before the first pass and after each one. A refusal then names the pass that broke it.
    ///
    /// Invalid debug info in the input is stripped with a warning, but a pass that makes some is refused.
    pub fn verify_each(self, verify_each: bool) -> Self {
        Self { verify_each, ..self }
    }
}
