//! From many inputs and libraries to one module.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem;

use super::pipeline;
use crate::ir::Source;
use crate::passes::{Import, Linker, Origins};
use crate::{Error, ErrorKind, Input, Job, Library, Outcome, Result, Warning, WarningKind, warnings};

/// An input that is ready to be linked.
enum Ready<'a> {
    /// All of it is wanted, so it has been decoded.
    Whole(Box<Outcome>),
    /// Only what is needed will be decoded.
    Lazy(Library<'a>),
}

/// A link under way.
struct Progress {
    linker: Linker,
    warnings: Vec<Warning>,
}

impl Job {
    /// Links `inputs` in order, adds what they need from `libraries`, and [finishes](Self::finish) the result.
    ///
    /// Libraries are searched until nothing more resolves, so their order matters only when two define one name: the
    /// first wins. Inputs are taken from the iterator a few at a time, and dropped once linked.
    pub fn link<'a, 'l, 'b: 'l>(
        &self,
        inputs: impl IntoIterator<Item = Input<'a>>,
        libraries: impl IntoIterator<Item = &'l Library<'b>>,
    ) -> Result<Outcome> {
        let mut inputs = inputs.into_iter().peekable();
        let first = inputs.next().ok_or_else(|| Error::new(ErrorKind::InvalidArgument, "a link needs an input"))?;
        let is_alone = inputs.peek().is_none();
        let name = if is_alone { first.name().into() } else { String::new() };

        // A link leaves out what an input defines only for its own use and does not use. Pruning does too, so a lone
        // program that will be pruned need not be copied.
        let Progress { linker, mut warnings } = if is_alone && self.prunes() {
            let program = self.decode(&name, &first.pieces(&self.reading.limits)?)?;
            let linker = self.start(Linker::from_module(&name, program.module))?;
            Progress { linker: self.apply_renames(linker)?, warnings: program.warnings }
        } else {
            self.link_inputs(&mut core::iter::once(first).chain(inputs))?
        };

        let linked = add_libraries(linker, libraries.into_iter().collect())?.finish()?;
        warnings.extend(linked.warnings);
        warnings.retain(|warning| warning.kind() != WarningKind::Release || self.reading.release.is_none());
        warnings::condense(&mut warnings);
        let mut outcome = Outcome::new(name, linked.module, warnings, self.reading.limits);
        let pointers = outcome.module.dialect().pointers();
        self.raise(&mut outcome)?;
        // Making pointers opaque renumbers the globals.
        let origins = if outcome.module.dialect().pointers() == pointers { linked.origins } else { Origins::default() };
        self.finish_link(outcome, &origins)
    }

    /// Gives a new linker its settings. Definitions come first, so that they also win over inputs taken as needed.
    fn start(&self, linker: Linker) -> Result<Linker> {
        let linker = self.for_joining(linker).inherit_attributes(self.inherit_attributes);
        Ok(self.definitions.iter().try_fold(linker, |linker, (name, value)| linker.define(name, *value))?)
    }

    /// The settings that also hold among the modules of one input.
    pub(super) fn for_joining(&self, linker: Linker) -> Linker {
        linker.strict(self.strict).entry_points(self.entry_points.clone())
    }

    fn apply_renames(&self, linker: Linker) -> Result<Linker> {
        Ok(linker.rename(&self.renames.iter().map(|(old, new)| (&old[..], &new[..])).collect::<Vec<_>>())?)
    }

    fn link_inputs(&self, inputs: &mut dyn Iterator<Item = Input<'_>>) -> Result<Progress> {
        let empty = Progress { linker: self.start(Linker::new())?, warnings: Vec::new() };
        let mut last_was_overriding = None;
        // As in llvm-link, the first input is taken whole and stays external, and so does the first overriding one.
        let inputs = inputs.map(|input| {
            let follows = last_was_overriding.replace(input.is_overriding()) == Some(input.is_overriding());
            (input, follows)
        });
        // Inputs that are taken as needed are libraries, so then the first alone is the program.
        let mut renamed = false;
        let add = |progress: Progress, prepared: Result<(Ready<'_>, Import)>| {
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

    fn prepare<'a>(&self, input: Input<'a>, follows: bool) -> Result<(Ready<'a>, Import)> {
        let only_needed = follows && self.only_needed;
        let import = Import::new().overriding(input.is_overriding());
        let import = import.only_needed(only_needed).internalize(follows && self.internalize);
        let pieces = input.pieces(&self.reading.limits)?;
        if pieces.is_empty() || (only_needed && pieces.len() == 1) {
            let library = Library::of_pieces(&pieces, self.reading)?;
            if library.module_count() <= 1 {
                return Ok((Ready::Lazy(library), import));
            }
        }
        // Several modules are joined first, so that one may need another.
        Ok((Ready::Whole(self.decode(input.name(), &pieces)?.into()), import))
    }
}

impl Progress {
    fn add(mut self, ready: Ready<'_>, import: Import) -> Result<Self> {
        match ready {
            Ready::Whole(mut input) => {
                self.warnings.append(&mut input.warnings);
                self.linker = self.linker.add(&input.name, &mut input.module, import)?;
            }
            Ready::Lazy(library) => {
                for (name, mut source) in library.sources() {
                    self.warnings.extend(warnings::if_summary_dropped(name, source.module()));
                    self.linker = self.linker.add(name, &mut *source, import)?;
                }
            }
        }
        Ok(self)
    }
}

fn add_libraries(linker: Linker, libraries: Vec<&Library<'_>>) -> Result<Linker> {
    let mut sources: Vec<_> = libraries.into_iter().flat_map(Library::sources).collect();
    let borrowed = sources.iter_mut().map(|(name, source)| (*name, &mut **source as &mut dyn Source));
    Ok(linker.add_libraries(&mut borrowed.collect::<Vec<_>>())?)
}
