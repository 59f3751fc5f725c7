//! The names and attributes of generic intrinsics, which spell out types that lowering may have changed.

use alloc::vec::Vec;

use bitlathe_ir::{GlobalId, Module, Value};

/// Gives each generic intrinsic the name and the attributes that the module's dialect gives it.
pub(crate) fn rename(module: &mut Module) {
    let mut renames = Vec::new();
    for id in module.functions().filter(|&id| module.is_intrinsic(id)).collect::<Vec<_>>() {
        let Some(intrinsic) = module.intrinsic(id) else { continue };
        let found = module.match_intrinsic(intrinsic, module.global(id).value_type());
        let Some(found) = found.filter(|found| found.releases().contains(module.dialect().release())) else { continue };
        module.global_mut(id).attrs = module.intrinsic_attrs(intrinsic);
        let name = module.intrinsic_name(intrinsic, found.overloads());
        renames.extend(name.filter(|name| name != module.global_name(id)).map(|name| (id, name)));
    }
    rename_or_merge(module, renames);
}

/// Renames declarations. Where a function of the same type has the name already, that one takes over the calls.
pub(crate) fn rename_or_merge(module: &mut Module, renames: impl IntoIterator<Item = (GlobalId, Vec<u8>)>) {
    let mut merged: Vec<(GlobalId, Value)> = Vec::new();
    for (id, name) in renames {
        let (name, own) = (module.intern_str(name), *module.global(id));
        let is_twin = |&holder: &GlobalId| {
            let holder = module.global(holder);
            (holder.value_type(), holder.address_space()) == (own.value_type(), own.address_space())
        };
        match module.global_named(name).filter(is_twin) {
            Some(holder) => merged.push((id, holder.into())),
            None => module.rename_global(id, name),
        }
    }
    if !merged.is_empty() {
        module.replace_globals(merged.iter().copied());
        module.delete_globals(merged.into_iter().map(|(id, _)| id));
    }
}
