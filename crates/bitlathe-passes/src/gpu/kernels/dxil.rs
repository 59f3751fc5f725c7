//! The properties of DXIL's shaders, in `!dx.entryPoints`.

use bitlathe_ir::{GlobalId, IdSet, MetaId, Module};

use super::metadata::{dimensions, entries, global_in, number, operands};

// The tags of two properties.
const HULL_SHADER_STATE: u64 = 3;
const NUM_THREADS: u64 = 4;
/// Many entries can share one list of properties, so only this many of its operands are ever read.
const LONGEST_READ: usize = 64;

/// Each shader with its `numthreads`.
pub(super) fn thread_counts(module: &Module) -> impl Iterator<Item = (GlobalId, [u64; 3])> {
    with_property(module, NUM_THREADS)
        .filter_map(|(shader, sizes)| Some((shader, dimensions(module, operands(module, sizes))?)))
}

/// The functions that compute the patch constants of those `shaders` that are hull shaders. No code calls them.
pub(crate) fn patch_functions(module: &Module, shaders: &IdSet<GlobalId>) -> impl Iterator<Item = GlobalId> {
    let states = with_property(module, HULL_SHADER_STATE).filter(|&(shader, _)| shaders.contains(shader));
    states.filter_map(|(_, state)| global_in(module, operands(module, state).next()?))
}

/// The fifth operand of an entry is a list in which tags and values alternate.
fn with_property(module: &Module, wanted: u64) -> impl Iterator<Item = (GlobalId, MetaId)> {
    entries(module, "dx.entryPoints").filter_map(move |(entry, shader)| {
        let mut properties = operands(module, operands(module, entry).nth(4)??).take(LONGEST_READ);
        loop {
            let (tag, value) = (properties.next()?, properties.next()?);
            if number(module, tag) == Some(wanted) {
                return Some((shader, value?));
            }
        }
    })
}
