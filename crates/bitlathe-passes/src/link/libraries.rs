//! Searching several libraries at once, so that their order matters only where two define one name.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use core::mem;

use bitlathe_ir::{GlobalId, Linkage, Select, Source};

use super::bind::{self, Bindings, Mode};
use super::input::Input;
use super::output::{Output, lacks_definition};
use super::{appending, resolve, specialize, structs};
use crate::Result;

/// Asking each input for each name is quadratic. Past both of these, it pays to list what the inputs define.
const MANY_INPUTS: usize = 32;
const MANY_NAMES: usize = 256;

/// For each name, the positions of the inputs that define it.
type Directory = BTreeMap<Vec<u8>, Vec<usize>>;

pub(super) fn link(output: &mut Output, libraries: &mut [(&str, &mut dyn Source)]) -> Result<()> {
    // All are admitted first: the newest decides what each is raised to.
    let files = libraries.iter().map(|(name, source)| output.admit(name, source.module(), true));
    let files: Vec<_> = files.collect::<Result<_>>()?;
    let mut inputs = Vec::with_capacity(files.len());
    for ((name, source), file) in libraries.iter_mut().zip(files) {
        inputs.push(Input::open(output, name, *source, Bindings::new(file, Mode::Library, false))?);
    }
    for input in &mut inputs {
        specialize::note_known_names(input, &mut output.tables.defines)?;
        for array in input.declare(Select::Appending)? {
            structs::match_symbol(&mut input.mover(output), array);
            appending::append(input, output, array)?;
        }
    }

    // Only inputs with work to do are visited, as an archive may have thousands that each need the next.
    let (mut busy, mut unpinned) = (BTreeSet::from_iter(0..inputs.len()), BTreeSet::new());
    let (mut searched, mut directory) = (0, None);
    loop {
        while let Some(&wanted) = output.tables.index.wanted.get(searched) {
            searched += 1;
            if searched == MANY_NAMES && inputs.len() >= MANY_INPUTS {
                directory = Some(list_definitions(&mut inputs)?);
            }
            busy.extend(search(&mut inputs, directory.as_ref(), output, wanted)?);
        }
        for &position in &busy {
            inputs[position].copy_definitions(output)?;
        }
        if busy.is_empty() {
            busy = mem::take(&mut unpinned);
            busy.retain(|&position| inputs[position].pin_aliases(output));
            if busy.is_empty() {
                return inputs.iter_mut().try_for_each(|input| input.close(output).map(|()| input.give_back()));
            }
        } else {
            unpinned.extend(mem::take(&mut busy));
        }
    }
}

fn list_definitions(inputs: &mut [Input]) -> Result<Directory> {
    let mut directory = Directory::new();
    for (position, input) in inputs.iter_mut().enumerate() {
        for id in input.declare(Select::All)? {
            if !input.module().is_declaration(id) {
                directory.entry(input.module().global_name(id).into()).or_default().push(position);
            }
        }
    }
    Ok(directory)
}

/// Takes the first definition of `wanted`, and gives its input. One that is only there to be inlined is a last resort.
fn search(
    inputs: &mut [Input],
    directory: Option<&Directory>,
    output: &mut Output,
    wanted: GlobalId,
) -> Result<Option<usize>> {
    let (module, name) = (&output.module, output.module.global_name(wanted));
    if name.is_empty()
        || !lacks_definition(module, wanted)
        || module.is_intrinsic(wanted)
        || output.tables.defines.contains(name)
    {
        return Ok(None);
    }
    let mut best = None;
    let (listed, unlisted) = match directory {
        Some(directory) => (directory.get(name), 0..0),
        None => (None, 0..inputs.len()),
    };
    for position in listed.into_iter().flatten().copied().chain(unlisted) {
        let input = &mut inputs[position];
        let Some(found) = input.find_symbol(name)? else { continue };
        if input.module().is_declaration(found) || input.module().global(found).linkage == Linkage::Appending {
            continue;
        } else if !lacks_definition(input.module(), found) {
            best = Some((position, found));
            break;
        } else if best.is_none() && module.is_declaration(wanted) {
            best = Some((position, found));
        }
    }
    let Some((position, found)) = best.filter(|&(position, found)| !inputs[position].bindings.taken.contains(found))
    else {
        return Ok(None);
    };
    let mut mover = inputs[position].mover(output);
    let merged = resolve::merge_properties(mover.from, found, mover.to, wanted);
    structs::match_symbol(&mut mover, found);
    bind::take_as(&mut mover, found, merged);
    Ok(Some(position))
}
