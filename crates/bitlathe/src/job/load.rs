//! From one input to one module.

use alloc::vec::Vec;

use crate::error::InFile;
use crate::input::Piece;
use crate::passes::{self, Import, Linker};
use crate::{Input, Job, Library, Module, Outcome, Result, warnings};

impl Job {
    /// Opens a library with this job's limits and release.
    pub fn open_library<'a>(&self, input: Input<'a>) -> Result<Library<'a>> {
        Library::unpack(&input, self.unpacking(), self.reading)
    }

    /// Reads an input whole, in this job's release, and neither rewrites nor verifies it.
    ///
    /// The modules of an input that has several are linked into one.
    pub fn read(&self, input: Input<'_>) -> Result<Outcome> {
        let mut outcome = self.decode(input.name(), &input.unpack(self.unpacking())?)?;
        self.raise(&mut outcome)?;
        Ok(outcome)
    }

    /// Verifies each module of an input as it stands. Unlike in other jobs, invalid debug info is a refusal.
    pub fn check(&self, input: Input<'_>) -> Result<()> {
        for piece in input.unpack(self.unpacking())? {
            self.reading.decode(&piece)?.iter().try_for_each(|(name, module)| module.verify().in_file(name))?;
        }
        Ok(())
    }

    /// Decodes the modules of the input called `name`, and links them if there are several.
    pub(super) fn decode(&self, name: &str, pieces: &[Piece<'_>]) -> Result<Outcome> {
        let outcome = |module, warnings| Outcome::new(name.into(), module, warnings, self.reading.limits);
        let (mut linker, mut warnings) = (None, Vec::new());
        for piece in pieces {
            let modules = self.reading.decode(piece)?;
            for (name, module) in &modules {
                warnings.extend(warnings::if_summary_dropped(name, module));
                warnings.extend(warnings::if_too_new(name, module));
                warnings.extend(warnings::skipped_records(name, module));
            }
            let is_alone = pieces.len() == 1 && modules.len() == 1;
            for (name, mut module) in modules {
                // LLVM ignores debug info of another version. In bitcode such debug info is kept, because the output
                // goes back to the release that wrote it. Text is read as a recent release, so there it is stripped.
                if piece.is_text && has_unversioned_debug_info(&module) && passes::strip_debug(&mut module) {
                    warnings.push(warnings::debug_info_unversioned(&name));
                }
                if is_alone {
                    return Ok(outcome(module, warnings));
                }
                let so_far = linker.unwrap_or_else(|| self.for_joining(Linker::new()));
                linker = Some(so_far.add(&name, &mut module, Import::new())?);
            }
        }
        let linked = linker.unwrap_or_default().finish()?;
        warnings.extend(linked.warnings);
        warnings::condense(&mut warnings);
        Ok(outcome(linked.module, warnings))
    }

    pub(super) fn raise(&self, outcome: &mut Outcome) -> Result<()> {
        if let Some(release) = self.reading.output_release {
            let warnings =
                passes::raise_with_limits(&mut outcome.module, release, &self.reading.limits).in_file(&outcome.name)?;
            outcome.warnings.extend(warnings);
        }
        Ok(())
    }
}

/// Whether a module has debug info but not the current `Debug Info Version`. This is much cheaper than stripping.
fn has_unversioned_debug_info(module: &Module) -> bool {
    let is_debug_node = |id| module.node(id).is_some_and(|node| node.kind() != crate::ir::NodeKind::Tuple);
    !module.has_current_debug_version()
        && (module.find_named_metadata("llvm.dbg.cu").is_some() || module.metas().any(is_debug_node))
}
