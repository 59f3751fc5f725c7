//! Leaving out debug info that the target release cannot read.
//!
//! A module has one `Debug Info Version` flag, and LLVM strips all debug info if any node is invalid. So an input's
//! unreadable debug info has to go before it can cost the other inputs theirs.

use bitlathe_ir::{Feature, GlobalId, Id, MetaId, Module, NodeKind, Source};

use crate::raise::state::{DebugMemory, Raising};
use crate::strip_debug::Stripper;
use crate::{Result, Warning, WarningKind};

const VERSION_FLAG: &str = "Debug Info Version";
const VERSION: u64 = 3;

/// Decides whether to strip, and if so strips the named metadata.
pub(in crate::raise) fn prepare(raising: &mut Raising, source: &mut dyn Source) {
    let module = source.module();
    let has_wrong_version =
        raising.to().has(Feature::DebugNodes) && module.module_flag_int(VERSION_FLAG) != Some(VERSION);
    // Before subprograms named their unit, types were referred to by name, which only LLVM's reader resolves.
    let is_too_old = raising.from < raising.to() && !raising.from.has(Feature::SubprogramUnits);
    if !has_wrong_version && !is_too_old {
        return;
    }
    let stripper = raising.debug.stripper.insert(Stripper::default());
    let is_debug_list = |name: &[u8]| name.starts_with(b"llvm.dbg.") || name == b"llvm.gcov";
    if module.named_metadata().any(|(name, _)| is_debug_list(module.str(name))) {
        stripper.strip_named_metadata(source.module_mut());
    }
    if has_wrong_version && source.module().module_flag(VERSION_FLAG).is_some() {
        source.module_mut().remove_module_flag(VERSION_FLAG);
    }
}

pub(in crate::raise) fn strip(raising: &mut Raising, source: &mut dyn Source, id: GlobalId) -> Result<()> {
    // Most modules without the version flag have no debug info either, and their bodies need not be looked at.
    if raising.debug.stripper.is_some()
        && finds_debug_info(&mut raising.debug, source.module())
        && let Some(stripper) = &mut raising.debug.stripper
    {
        stripper.strip_global(source.module_mut(), id);
    }
    Ok(())
}

/// Looks at the metadata that was decoded since the last call. Even the oldest debug info has locations or intrinsics.
fn finds_debug_info(memory: &mut DebugMemory, module: &Module) -> bool {
    let mut fresh = memory.metadata_seen.advance(module.metas().len()).map(MetaId::from_index);
    memory.has_debug_info = memory.has_debug_info
        || fresh.any(|id| module.node(id).is_some_and(|node| node.kind() != NodeKind::Tuple))
        || ["llvm.dbg.declare", "llvm.dbg.value"].iter().any(|name| module.find_global(name).is_some());
    memory.has_debug_info
}

pub(in crate::raise) fn warning(raising: &Raising) -> Option<Warning> {
    let message = format_args!("debug info is left out, because LLVM {} does not read its version", raising.to());
    let has_stripped = raising.debug.stripper.as_ref().is_some_and(|stripper| stripper.changed);
    has_stripped.then(|| Warning::new(WarningKind::DebugInfo, message))
}
