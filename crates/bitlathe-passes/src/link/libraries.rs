//! Searching several libraries at once, so that their order matters only where two define one name.

use alloc::vec::Vec;

use bitlathe_ir::{GlobalId, Linkage, Select, Source};

use super::bind::{self, Bindings, Mode};
use super::input::Input;
use super::output::{Output, lacks_definition};
use super::{appending, specialize, structs};
use crate::Result;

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

    let mut searched = 0;
    loop {
        while let Some(&wanted) = output.tables.index.wanted.get(searched) {
            searched += 1;
            search(&mut inputs, output, wanted)?;
        }
        let mut copied = false;
        for input in &mut inputs {
            copied |= input.copy_definitions(output)?;
        }
        if !copied && !inputs.iter_mut().fold(false, |any, input| any | input.pin_aliases(output)) {
            return inputs.iter_mut().try_for_each(|input| input.close(output));
        }
    }
}

/// Takes the first definition of `wanted`. One that is only there to be inlined will do if there is no other.
fn search(inputs: &mut [Input], output: &mut Output, wanted: GlobalId) -> Result<()> {
    let (module, name) = (&output.module, output.module.global_name(wanted));
    if name.is_empty()
        || !lacks_definition(module, wanted)
        || module.is_intrinsic(wanted)
        || output.tables.defines.contains(name)
    {
        return Ok(());
    }
    let mut best = None;
    for input in inputs {
        let Some(found) = input.find_symbol(name)? else { continue };
        if input.module().is_declaration(found) || input.module().global(found).linkage == Linkage::Appending {
            continue;
        } else if !lacks_definition(input.module(), found) {
            best = Some((input, found));
            break;
        } else if best.is_none() && module.is_declaration(wanted) {
            best = Some((input, found));
        }
    }
    if let Some((input, found)) = best.filter(|(input, found)| !input.bindings.taken.contains(*found)) {
        input.merge_properties(output, found, wanted);
        let mut mover = input.mover(output);
        structs::match_symbol(&mut mover, found);
        bind::take(&mut mover, found);
    }
    Ok(())
}
