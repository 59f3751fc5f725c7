//! What a function's attributes say about its parameters.

use bitlathe_ir::{Attr, AttrKind, GlobalId, Module, Slot, TypeId};

/// The type that an attribute such as `byval` says a parameter points to.
pub(crate) fn attribute_pointee(module: &Module, function: GlobalId, position: u32, kind: AttrKind) -> Option<TypeId> {
    let global = module.global(function);
    match module.find_attr(global.attrs, Slot::Param(position), kind)? {
        Attr::Type(_, pointee) => Some(pointee),
        _ => module.pointee(*module.signature(global.value_type())?.params.get(position as usize)?),
    }
}
