//! Which functions the passes may change.

use alloc::vec::Vec;

use bitlathe_ir::{AttrKind, GlobalId, Module, Slot};

/// Whether `global` is a function with a body that is not marked `optnone`.
pub(crate) fn is_optimisable(module: &Module, global: GlobalId) -> bool {
    module.body(global).is_some() && !module.has_attr(global, Slot::Function, AttrKind::OPTNONE)
}

/// The optimisable functions, collected so that the module can be changed while they are visited.
pub(crate) fn optimisable_functions(module: &Module) -> Vec<GlobalId> {
    module.functions().filter(|&function| is_optimisable(module, function)).collect()
}
