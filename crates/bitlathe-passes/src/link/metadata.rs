//! Copying the metadata that belongs to an input as a whole, rather than to one of its globals.

use alloc::vec::Vec;
use core::mem;

use bitlathe_ir::{Feature, Mapper, MetaId, StrId};

use super::bind::{Binder, Mover};
use super::bindings::ImportMode;
use super::odr_types::OdrIdentity;
use super::units::{self, UNITS};
use crate::Result;
use crate::module_flags::FLAGS;

/// Named metadata whose names start with one of these is a set: neither the position of an entry nor a repeat matters.
const SET_PREFIXES: [&str; 4] = ["llvm.", "nvvm", "opencl.", "spirv."];

/// Copies the named metadata and the module flags. This must come after the input's definitions.
pub(super) fn copy_module_metadata(mover: &mut Mover) -> Result<()> {
    let mode = mover.policy.input.mode;
    let mut library_units = None;
    for (name, nodes) in mover.from.named_metadata() {
        match mover.from.str(name) {
            text if text == FLAGS.as_bytes() => {}
            UNITS if mode == ImportMode::Library => library_units = Some((name, nodes)),
            _ => extend_list(mover, name, nodes),
        }
    }
    // A library's units come last, because a node in any other list may reach one.
    if let Some((name, nodes)) = library_units {
        let reached = units::reached_units(mover, nodes);
        if !reached.is_empty() {
            extend_list(mover, name, &reached);
        }
    }
    if mode == ImportMode::Whole && !mover.policy.state.settings.skip_debug_type_map {
        copy_type_definitions(mover);
    }
    let Some(flags) = mover.from.find_named_metadata(FLAGS) else { return Ok(()) };
    let flags: Vec<MetaId> = flags.iter().filter_map(|&node| mover.meta(node)).collect();
    let Binder { state, input } = &mut mover.policy;
    state.flags.merge(mover.to, &flags, input.file, &mut state.files)
}

/// Appends nodes of the input to the output's list of the same name.
///
/// Before LLVM 22 a link keeps repeats, and some producers rely on that: in RenderScript, entry N of one list describes
/// entry N of another. A library is an exception where the list is known to be a set. One that was linked from
/// thousands of files repeats its few nodes thousands of times, and every program would carry them all.
fn extend_list(mover: &mut Mover, name: StrId, nodes: &[MetaId]) {
    let is_set = SET_PREFIXES.iter().any(|prefix| mover.from.str(name).starts_with(prefix.as_bytes()));
    let drops_repeats = mover.to.dialect().has(Feature::UniqueNamedMetadata)
        || (is_set && mover.policy.input.mode != ImportMode::Whole);
    let name = mover.string(name);
    let mut list = mem::take(mover.to.named_metadata_mut(name));
    let listed = mover.policy.state.index.listed.remove(&name);
    let mut listed = listed.unwrap_or_else(|| list.iter().copied().collect());
    for run in nodes.chunk_by(|a, b| a == b) {
        let Some(node) = mover.meta(run[0]) else { continue };
        let is_new = listed.insert(node);
        list.resize(list.len() + if drops_repeats { usize::from(is_new) } else { run.len() }, node);
    }
    mover.policy.state.index.listed.insert(name, listed);
    *mover.to.named_metadata_mut(name) = list;
}

/// Copies the definitions of C++ types even if nothing linked has reached them, since another input may have only a
/// forward declaration.
fn copy_type_definitions(mover: &mut Mover) {
    let from = mover.from;
    let identity = |id: MetaId| OdrIdentity::of(from, from.node(id)?);
    for id in from.metas().filter(|&id| identity(id).is_some_and(|identity| identity.is_defined)) {
        mover.meta(id);
    }
}

#[cfg(test)]
mod tests {
    use bitlathe_ir::Release;
    use bitlathe_ir::text::{ParseOptions, parse_with};

    use crate::{Import, Linker};

    #[test]
    fn repeats_stay_before_llvm_22_unless_a_library_repeats_a_set() {
        let lengths = |release, import| {
            let text = b"!own = !{!0, !0}  !llvm.ident = !{!0, !0}  !0 = !{!\"a\"}";
            let input = || parse_with(text, &ParseOptions::new().release(Release::major(release))).unwrap();
            let linker = Linker::new().add("a", &mut input(), Import::new()).unwrap();
            let module = linker.add("b", &mut input(), import).unwrap().finish().unwrap().module;
            ["own", "llvm.ident"].map(|name| module.find_named_metadata(name).unwrap().len())
        };
        assert_eq!(lengths(21, Import::new()), [4, 4]);
        assert_eq!(lengths(21, Import::new().only_needed(true)), [4, 2]);
        assert_eq!(lengths(22, Import::new()), [1, 1]);
    }
}
