//! Linking one input as llvm-link links one file.

use alloc::vec::Vec;

use bitlathe_ir::{GlobalId, IdSet, Linkage, Select, Source, SourceError, StrId};

use super::bind::{self, Bindings, Mode};
use super::comdat::{self, Winner};
use super::input::Input;
use super::output::Output;
use super::{Import, appending, resolve, specialize, structs};
use crate::comdats::Aliasees;
use crate::internalize::{Internalizer, make_local};
use crate::{Error, Result};

pub(super) fn link(output: &mut Output, name: &str, source: &mut dyn Source, import: Import) -> Result<()> {
    let file = output.admit(name, source.module(), import.only_needed)?;
    let mode = if import.only_needed { Mode::Needed } else { Mode::Whole };
    if mode == Mode::Whole {
        load_all(source).map_err(|cause| Error::unreadable(cause).in_file(name))?;
    }
    let mut input = Input::open(output, name, source, Bindings::new(file, mode, import.overriding))?;

    specialize::note_known_names(&mut input, &mut output.tables.defines)?;
    let candidates = if import.only_needed { needed(&mut input, output)? } else { input.declare(Select::All)? };
    input.choose_comdats(output, &candidates)?;
    // Every pair is matched before any type is copied, or the first copy would settle what a later pair could have.
    candidates.iter().for_each(|&id| structs::match_symbol(&mut input.mover(output), id));
    let entry_points = output.tables.entry_points.in_module(input.module());
    let mut arrays = Vec::new();
    for &id in &candidates {
        match input.module().global(id).linkage {
            Linkage::Appending => arrays.push(id),
            _ => consider(&mut input, output, id, import.overriding || entry_points.contains(id))?,
        }
    }
    arrays.into_iter().try_for_each(|id| appending::append(&mut input, output, id))?;
    while input.copy_definitions(output)? | input.pin_aliases(output) {}
    input.close(output)?;
    if import.internalize {
        internalize(output, &input.defined);
    }
    Ok(())
}

/// Even a definition that loses may hold the debug info of a type that others only declare.
fn load_all(source: &mut dyn Source) -> Result<(), SourceError> {
    source.declare(Select::All)?.into_iter().try_for_each(|id| source.load(id))
}

/// The input's appending arrays, and its globals for what the output declares.
fn needed(input: &mut Input, output: &mut Output) -> Result<Vec<GlobalId>> {
    let Output { module, tables } = output;
    let (mut found, mut seen) = (input.declare(Select::Appending)?, IdSet::default());
    tables.index.wanted.retain(|&id| module.is_declaration(id) && seen.insert(id));
    for &id in &tables.index.wanted {
        let name = module.global_name(id);
        if let Some(symbol) = input.find_symbol(name)?
            && !tables.defines.contains(name)
            && input.module().global(symbol).linkage != Linkage::Appending
        {
            found.push(symbol);
        }
    }
    Ok(found)
}

/// Takes a definition if the output should have it even when nothing of the input mentions it.
fn consider(input: &mut Input, output: &mut Output, source: GlobalId, even_if_unused: bool) -> Result<()> {
    let existing = bind::counterpart(&mut input.mover(output), source);
    if let Some(existing) = existing {
        *input.module_mut().global_mut(source) =
            resolve::merge_properties(input.module(), source, &mut output.module, existing);
    }
    let waits = existing.is_none() && input.module().global(source).linkage.is_discardable() && !even_if_unused;
    if waits || input.module().is_declaration(source) || input.bindings.taken.contains(source) {
        return Ok(());
    }
    let winner = input.comdat_winner(source);
    let mut mover = input.mover(output);
    match existing {
        _ if winner == Some(Winner::Output) => {}
        Some(existing) if mover.to.global(existing).linkage == Linkage::Appending => {
            return Err(appending::mismatch(&mover, existing, "linkage"));
        }
        Some(existing) => {
            let prevails = resolve::prevails(&mover, source, existing)?;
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

/// Other members of a `nodeduplicate` group may rely on the bytes of a variable that lost its name, so those stay.
fn keep_loser(mover: &mut bind::Mover, source: GlobalId, existing: GlobalId, prevails: bool) -> Result<()> {
    let mut loser = if prevails { *mover.to.global(existing) } else { *mover.from.global(source) };
    if prevails && mover.to.is_declaration(existing) {
        return Ok(());
    }
    if !loser.is_variable() {
        let reason = "it is defined twice in a nodeduplicate comdat, where only variables can be";
        let error = Error::refused("link", mover.to.global_name(existing), reason);
        return Err(error.in_file(mover.policy.tables.file_name(mover.policy.input.file)));
    }
    if prevails {
        make_local(&mut loser, Linkage::Private);
        loser.attachments = bitlathe_ir::AttachmentsId::EMPTY;
        let copy = mover.to.add_global(loser.with_name(StrId::EMPTY));
        loser.comdat.into_iter().for_each(|comdat| mover.policy.tables.index.members[comdat].push(copy));
    } else {
        bind::copy_locally(mover, source, Linkage::Private);
    }
    Ok(())
}

fn internalize(output: &mut Output, defined: &[GlobalId]) {
    let (mut aliasees, mut tidied) = (Aliasees::default(), IdSet::default());
    for &id in defined {
        if let Some(comdat) = aliasees.comdat(&output.module, id).filter(|&comdat| tidied.insert(comdat)) {
            comdat::members(output, comdat, &mut aliasees);
        }
    }
    let Output { module, tables } = output;
    let file = tables.files.len() - 1;
    let index = &tables.index;
    let internalizer = Internalizer {
        aliasees: &mut aliasees,
        members: &index.members,
        used: &index.used,
        target: crate::internalize::TargetRules::of(crate::triple::Triple(&module.header().triple)),
    };
    internalizer.run(module, defined, |_, id| index.origins[id] as usize != file);
}
