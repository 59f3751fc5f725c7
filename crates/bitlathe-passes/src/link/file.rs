//! Linking one input as llvm-link links one file.

use alloc::vec::Vec;

use bitlathe_ir::{AttachmentsId, GlobalId, Linkage, Mapper, Select, Source, SourceError, StrId};

use super::bind::{self, Mover};
use super::bindings::{Bindings, ImportMode};
use super::comdat::{ComdatChoices, Winner};
use super::files::FileIndex;
use super::importer::{Importer, MANY_INPUTS};
use super::options::Import;
use super::output::LinkOutput;
use super::{appending, resolve};
use crate::internalize::{Internalizer, make_local};
use crate::{Error, Result};

/// Links an input that the output has [admitted](LinkOutput::admit) as `file`.
pub(super) fn link(
    output: &mut LinkOutput,
    file: FileIndex,
    name: &str,
    source: &mut dyn Source,
    import: Import,
) -> Result<()> {
    let mode = if import.only_needed { ImportMode::Needed } else { ImportMode::Whole };
    source.start_afresh();
    if mode == ImportMode::Whole {
        load_all(source).map_err(|cause| Error::unreadable(cause).in_file(name))?;
    }
    let mut input = Importer::open(output, name, source, Bindings::new(file, mode, import.overriding))?;

    let candidates = if import.only_needed { needed(&mut input, output)? } else { input.declare(Select::All)? };
    let mut comdats = ComdatChoices::make(&mut input, output, &candidates)?;
    // All types are matched before any is copied. Copying a struct fixes what it becomes, after which a later symbol
    // could no longer match it with a struct of the output.
    candidates.iter().for_each(|&id| bind::match_symbol_types(&mut input.mover(output), id));
    let entry_points = output.state.settings.entry_points.in_module(input.module());
    let keeps_unused = output.state.settings.keep_unused && mode == ImportMode::Whole;
    let mut arrays = Vec::new();
    for &id in &candidates {
        let linkage = input.module().global(id).linkage;
        if linkage == Linkage::Appending {
            arrays.push(id);
            continue;
        }
        let even_if_unused = import.overriding || entry_points.contains(id) || (keeps_unused && !linkage.is_local());
        consider(&mut input, output, &mut comdats, id, even_if_unused)?;
    }
    if keeps_unused {
        let mut mover = input.mover(output);
        let from = mover.from;
        for &id in candidates.iter().filter(|&&id| from.is_declaration(id) && !from.is_intrinsic(id)) {
            mover.value(id.into());
        }
    }
    for id in arrays {
        appending::append(&mut input, output, id)?;
    }
    while input.copy_definitions(output)? | input.pin_aliases(output) {}
    input.close(output)?;
    if output.state.files.is_library(file) {
        input.warn_of_skipped_records(output);
    }
    if import.internalize {
        internalize(output, file, &input.defined);
    }
    Ok(())
}

/// Loads even the definitions that will lose, because their debug info may define a type that other inputs only declare.
fn load_all(source: &mut dyn Source) -> Result<(), SourceError> {
    source.declare(Select::All)?.into_iter().try_for_each(|id| source.load(id))
}

/// The candidates under `--only-needed`: the input's appending arrays, and its globals for what the output declares.
fn needed(input: &mut Importer, output: &mut LinkOutput) -> Result<Vec<GlobalId>> {
    let LinkOutput { module, state, .. } = output;
    let mut pairs = Vec::new();
    if (input.file() as usize) < MANY_INPUTS {
        for &id in state.index.wanted.iter().filter(|&&id| module.is_declaration(id)) {
            pairs.extend(input.find_symbol(module.global_name(id))?.map(|symbol| (id, symbol)));
        }
    } else {
        for symbol in input.symbols()? {
            let declared =
                module.find_global(input.module().global_name(symbol)).filter(|&id| module.is_declaration(id));
            pairs.extend(declared.map(|id| (id, symbol)));
        }
    }
    // Whichever way the pairs were found, they must be in the order in which the output declared the names.
    pairs.sort_unstable();
    pairs.dedup();
    let mut candidates = input.declare(Select::Appending)?;
    candidates.extend(pairs.into_iter().filter_map(|(id, symbol)| {
        let is_array = input.module().global(symbol).linkage == Linkage::Appending;
        (!is_array && !state.defines.contains(module.global_name(id))).then_some(symbol)
    }));
    Ok(candidates)
}

/// Resolves a candidate against the output, and takes its definition if that wins.
///
/// A discardable definition of a name that the output does not have is left until something mentions it, unless
/// `even_if_unused` is set.
fn consider(
    input: &mut Importer,
    output: &mut LinkOutput,
    comdats: &mut ComdatChoices,
    source: GlobalId,
    even_if_unused: bool,
) -> Result<()> {
    let existing = bind::counterpart(&mut input.mover(output), source);
    if let Some(existing) = existing {
        *input.module_mut().global_mut(source) =
            resolve::merge_properties(input.module(), source, &mut output.module, existing);
    }
    let waits = existing.is_none() && input.module().global(source).linkage.is_discardable() && !even_if_unused;
    if waits || input.module().is_declaration(source) || input.bindings.taken.contains(source) {
        return Ok(());
    }
    let winner = comdats.winner(input, source);
    let mut mover = input.mover(output);
    match existing {
        _ if winner == Some(Winner::Output) => {}
        Some(existing) if mover.to.global(existing).linkage == Linkage::Appending => {
            return Err(appending::mismatch(&mover, existing, "linkage"));
        }
        Some(existing) => {
            let prevails = bind::prevails(&mut mover, source, existing)?;
            if winner == Some(Winner::Both) {
                keep_loser(&mut mover, source, existing, prevails)?;
            }
            if prevails {
                bind::take(&mut mover, source);
            }
        }
        None => _ = bind::take(&mut mover, source),
    }
    Ok(())
}

/// Keeps a private copy of a variable in a `nodeduplicate` comdat when another definition has won its name. The other
/// members of its comdat may rely on its bytes being in their section.
fn keep_loser(mover: &mut Mover, source: GlobalId, existing: GlobalId, prevails: bool) -> Result<()> {
    let mut loser = if prevails { *mover.to.global(existing) } else { *mover.from.global(source) };
    if prevails && mover.to.is_declaration(existing) {
        return Ok(());
    }
    if !loser.is_variable() {
        let reason = "it is defined twice in a nodeduplicate comdat, where only variables can be";
        let error = Error::refused("link", mover.to.global_name(existing), reason);
        return Err(error.in_file(mover.policy.state.files.name(mover.policy.input.file)));
    }
    if prevails {
        make_local(&mut loser, Linkage::Private);
        loser.attachments = AttachmentsId::EMPTY;
        let copy = mover.to.add_global(loser.with_name(StrId::EMPTY));
        loser.comdat.into_iter().for_each(|comdat| mover.policy.state.index.members[comdat].push(copy));
    } else {
        bind::copy_locally(mover, source, Linkage::Private);
    }
    Ok(())
}

/// Makes internal the globals that `file` has `defined`.
fn internalize(output: &mut LinkOutput, file: FileIndex, defined: &[GlobalId]) {
    let LinkOutput { module, state, .. } = output;
    let (index, target) = (&mut state.index, state.target.rules);
    let (aliasees, members) = (&mut index.aliasees, &mut index.members);
    let internalizer = Internalizer { aliasees, members, used: &index.used, target };
    internalizer.run(module, defined, |_, id| index.origins[id] != file);
}

#[cfg(test)]
mod tests {
    use alloc::format;
    use alloc::vec::Vec;

    use super::*;
    use crate::Linker;
    use crate::testing::module;

    #[test]
    fn only_needed_takes_the_same_in_the_same_order_after_many_inputs() {
        let names_after = |fillers: usize| {
            let program = "@b = external global ptr  @a = external global ptr  @local = external global i8";
            let library = "@a = global ptr @x  @b = global ptr @y  @x = global i8 0  @y = global i8 0
                @spare = global i8 0  @local = internal global i8 0";
            let mut linker = Linker::from_module("program", module(program));
            for text in core::iter::repeat_n("", fillers).chain([library]) {
                linker = linker.add("library", &mut module(text), Import::new().only_needed(true)).unwrap();
            }
            let module = linker.finish().unwrap().module;
            let defined = crate::dead_globals::definitions(&module);
            defined.map(|id| format!("{}", module.global_name(id).escape_ascii())).collect::<Vec<_>>()
        };
        assert_eq!(names_after(0), ["b", "a", "y", "x"]);
        assert_eq!(names_after(MANY_INPUTS), ["b", "a", "y", "x"]);
    }
}
