//! Giving the functions from libraries the processor of the program.
//!
//! LLVM inlines a function only into one that is compiled for the same processor, and libraries are usually built for
//! none in particular.

use alloc::vec::Vec;

use bitlathe_ir::{Attr, AttrsId, Escaped, GlobalId, IdMap, Module, Slot, StrId};

use super::output::LinkOutput;
use crate::{WarningKind, gpu};

pub(super) fn inherit_attributes(output: &mut LinkOutput) {
    let LinkOutput { module, state, .. } = output;
    let (library, program): (Vec<_>, Vec<_>) =
        module.bodies().map(|(id, _)| id).partition(|&id| state.is_from_library(id));
    // The first of these that has an attribute decides its value, so kernels come first.
    let models: Vec<GlobalId> =
        gpu::kernels(module).into_iter().filter(|&id| !state.is_from_library(id)).chain(program).collect();
    for key in ["target-cpu", "target-features"] {
        // Many functions share one list of attributes, which may be long, so each list is read or changed only once.
        let mut read = IdMap::<AttrsId, Option<Option<StrId>>>::default();
        let mut values = models.iter().filter_map(|&id| {
            let attrs = module.global(id).attrs;
            Some((id, (*read[attrs].get_or_insert_with(|| module.find_string_attr(attrs, Slot::Function, key)))?))
        });
        let Some((model, value)) = values.next() else { continue };
        if let Some((other, _)) = values.find(|&(_, other)| other != value) {
            let (model, other) = (Escaped(module.global_name(model)), Escaped(module.global_name(other)));
            let message = format_args!("@{model} and @{other} differ in {key}; libraries get that of @{model}");
            state.files.warn(WarningKind::Target, message);
        }
        let mut changed = IdMap::<AttrsId, Option<AttrsId>>::default();
        for &id in &library {
            let attrs = module.global(id).attrs;
            module.global_mut(id).attrs =
                *changed[attrs].get_or_insert_with(|| with_default(module, attrs, key, value));
        }
    }
}

/// `attrs` with `"key"="value"`, unless the key already has a value.
fn with_default(module: &mut Module, attrs: AttrsId, key: &str, value: StrId) -> AttrsId {
    if module.find_string_attr(attrs, Slot::Function, key).is_some_and(|own| !own.is_empty()) {
        return attrs;
    }
    let attr = Attr::String(module.intern_str(key), value);
    module.with_attrs(attrs, Slot::Function, &[attr])
}
