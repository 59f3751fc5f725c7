//! From many inputs and libraries to one module.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::{iter, mem};

use super::pipeline;
use crate::error::InFile;
use crate::ir::Source;
use crate::passes::{Import, Linker, SearchedLibrary};
use crate::{Error, ErrorKind, Input, Job, Library, Outcome, Result, Warning, warnings};

/// An input that is ready to be linked.
enum PreparedInput<'a> {
    /// All of it is wanted, so it has been decoded.
    Whole(Box<Outcome>),
    /// Only what is needed will be decoded.
    Lazy(Library<'a>),
}

/// A linker, and the warnings from reading the inputs that it has been given.
struct LinkInProgress {
    linker: Linker,
    warnings: Vec<Warning>,
}

impl Job {
    /// Opens an archive with this job's limits and release. See [`Library::open_archive`].
    pub fn open_archive<'a>(&self, input: Input<'a>) -> Result<Library<'a>> {
        Library::unpack(&input, self.unpacking(), self.reading).map(Library::into_archive)
    }

    /// Links `inputs` in order, adds what they need from `libraries`, and [finishes](Self::finish) the result.
    ///
    /// Libraries are searched until nothing more resolves, so their order matters only when two define one name. The
    /// first wins, except that [archives](Library::open_archive) come before all other libraries. Inputs are taken from
    /// the iterator a few at a time, and dropped once linked.
    pub fn link<'a, 'l, 'b: 'l>(
        &self,
        inputs: impl IntoIterator<Item = Input<'a>>,
        libraries: impl IntoIterator<Item = &'l Library<'b>>,
    ) -> Result<Outcome> {
        self.finish(self.join(inputs, libraries)?)
    }

    /// Does what [`link`](Self::link) does, for a job that neither verifies nor runs a pass. A program that calls only
    /// this is built without the verifier and the passes.
    ///
    /// The job may still keep, strip debug info, set the triple and refuse undefined symbols.
    ///
    /// ```
    /// use bitlathe::{ErrorKind, Input, Job};
    ///
    /// let inputs = || [Input::new("a.ll", "@a = global ptr @b  @b = external global i8")];
    /// assert!(Job::new().verify(false).link_only(inputs(), [])?.module.find_global("a").is_some());
    /// assert_eq!(Job::new().link_only(inputs(), []).unwrap_err().kind(), ErrorKind::InvalidArgument);
    /// # Ok::<(), bitlathe::Error>(())
    /// ```
    ///
    /// # Errors
    /// Beyond those of `link`, [`ErrorKind::InvalidArgument`] if the job asks for a step that this leaves out.
    pub fn link_only<'a, 'l, 'b: 'l>(
        &self,
        inputs: impl IntoIterator<Item = Input<'a>>,
        libraries: impl IntoIterator<Item = &'l Library<'b>>,
    ) -> Result<Outcome> {
        if let Some(step) = self.step_beyond_linking() {
            return Err(Error::new(ErrorKind::InvalidArgument, format_args!("a job that only links cannot {step}")));
        }
        let mut outcome = self.join(inputs, libraries)?;
        self.run_linking_steps(&mut outcome.module).in_file(&outcome.name)?;
        Ok(outcome)
    }

    fn join<'a, 'l, 'b: 'l>(
        &self,
        inputs: impl IntoIterator<Item = Input<'a>>,
        libraries: impl IntoIterator<Item = &'l Library<'b>>,
    ) -> Result<Outcome> {
        let libraries: Vec<_> = libraries.into_iter().collect();
        let has_archives = libraries.iter().any(|library| library.gives_whole_members);
        let mut inputs = inputs.into_iter().peekable();
        let first = inputs.next().ok_or_else(|| Error::new(ErrorKind::InvalidArgument, "a link needs an input"))?;
        let is_alone = inputs.peek().is_none();
        let name = if is_alone { first.name().into() } else { String::new() };

        // Copying a module into an empty linker only drops its unused declarations and discardable definitions. Pruning
        // drops those too, so a lone program that will be pruned is linked in place.
        let in_place = if is_alone && self.prunes() { first.unpack(self.unpacking())? } else { Vec::new() };
        let progress = if in_place.is_empty() {
            self.link_inputs(self.configure(Linker::new(), has_archives)?, &mut iter::once(first).chain(inputs))?
        } else {
            let program = self.decode(&name, &in_place)?;
            let linker = self.configure(Linker::from_module(&name, program.module), has_archives)?;
            LinkInProgress { linker: self.apply_renames(linker)?, warnings: program.warnings }
        };

        let LinkInProgress { linker, mut warnings } = progress.search(&libraries)?;
        let linked = linker.finish()?;
        warnings.extend(linked.warnings);
        warnings::condense(&mut warnings);
        let mut outcome = Outcome::new(name, linked.module, warnings, self.reading.limits);
        outcome.origins = linked.origins;
        Ok(outcome)
    }

    /// Gives a new linker this job's settings. The `--define`s are among them, so that they also win over the inputs
    /// under `--only-needed`.
    fn configure(&self, linker: Linker, has_archives: bool) -> Result<Linker> {
        let linker = self.for_joining(linker).inherit_attributes(self.inherit_attributes).keep_unused(has_archives);
        let linker = self.reading.output_release.into_iter().fold(linker, Linker::release);
        Ok(self.definitions.iter().try_fold(linker, |linker, (name, value)| linker.define(name, *value))?)
    }

    /// Gives a linker the settings that also apply when the modules inside one input are joined.
    pub(super) fn for_joining(&self, linker: Linker) -> Linker {
        let linker = linker.limits(self.reading.limits);
        linker.strict(self.strict).entry_points(self.entry_points.clone()).debug_type_map(!self.skip_debug_type_map)
    }

    fn apply_renames(&self, linker: Linker) -> Result<Linker> {
        Ok(linker.rename(&self.renames.iter().map(|(old, new)| (&old[..], &new[..])).collect::<Vec<_>>())?)
    }

    fn link_inputs(&self, linker: Linker, inputs: &mut dyn Iterator<Item = Input<'_>>) -> Result<LinkInProgress> {
        let empty = LinkInProgress { linker, warnings: Vec::new() };
        let mut last_was_overriding = None;
        // As in llvm-link, `--only-needed` and `--internalize` apply only to an input that follows another of its kind.
        // So they spare the first input, and also the first overriding one.
        let inputs = inputs.map(|input| {
            let follows = last_was_overriding.replace(input.is_overriding()) == Some(input.is_overriding());
            (input, follows)
        });
        // Renames apply to the program only. Under `--only-needed` that is the first input, and otherwise all of them.
        let mut renamed = false;
        let add = |progress: LinkInProgress, prepared: Result<(PreparedInput<'_>, Import)>| {
            let (ready, import) = prepared?;
            let mut progress = progress.add(ready, import)?;
            if self.only_needed && !mem::replace(&mut renamed, true) {
                progress.linker = self.apply_renames(progress.linker)?;
            }
            Ok(progress)
        };
        let prepare = |(input, follows)| self.prepare(input, follows);
        let mut progress = pipeline::fold(inputs, |(input, _)| input.size(), prepare, empty, add)?;
        if !renamed {
            progress.linker = self.apply_renames(progress.linker)?;
        }
        Ok(progress)
    }

    /// Does the work on an input that needs no linker, and so can run on another thread.
    fn prepare<'a>(&self, input: Input<'a>, follows: bool) -> Result<(PreparedInput<'a>, Import)> {
        let only_needed = follows && self.only_needed;
        let import = Import::new().overriding(input.is_overriding());
        let import = import.only_needed(only_needed).internalize(follows && self.internalize);
        let pieces = input.unpack(self.unpacking())?;
        // An empty archive is no module at all, rather than an empty one whose release could raise the output.
        if pieces.is_empty() || (only_needed && pieces.len() == 1) {
            let library = Library::of_pieces(&pieces, self.reading)?;
            if library.module_count() <= 1 {
                return Ok((PreparedInput::Lazy(library), import));
            }
        }
        // Several modules are joined first, so that one may need another.
        Ok((PreparedInput::Whole(self.decode(input.name(), &pieces)?.into()), import))
    }
}

impl LinkInProgress {
    fn add(mut self, ready: PreparedInput<'_>, import: Import) -> Result<Self> {
        match ready {
            PreparedInput::Whole(mut input) => {
                self.warnings.append(&mut input.warnings);
                self.linker = self.linker.add(&input.name, &mut input.module, import)?;
            }
            PreparedInput::Lazy(library) => {
                for (name, mut source) in library.sources() {
                    self.warnings.extend(warnings::if_summary_dropped(name, source.module()));
                    self.warnings.extend(warnings::if_too_new(name, source.module()));
                    self.linker = self.linker.add(name, &mut *source, import)?;
                }
            }
        }
        Ok(self)
    }

    fn search(mut self, libraries: &[&Library<'_>]) -> Result<Self> {
        let mut sources: Vec<Vec<_>> = libraries.iter().map(|library| library.sources().collect()).collect();
        self.warnings.extend(libraries.iter().filter_map(|library| library.warning.clone()));
        self.warnings
            .extend(sources.iter().flatten().filter_map(|(name, source)| warnings::if_too_new(name, source.module())));
        let searched = libraries.iter().zip(&mut sources).map(|(library, sources)| {
            let members = sources.iter_mut().map(|(name, source)| (*name, &mut **source as &mut dyn Source));
            if library.gives_whole_members {
                SearchedLibrary::by_member(members)
            } else {
                SearchedLibrary::by_symbol(members)
            }
        });
        self.linker = self.linker.search(searched)?;
        Ok(self)
    }
}
