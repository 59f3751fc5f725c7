//! The operations that must not panic on any module, whether or not it is valid.

use std::convert::Infallible;

use bitlathe::ir::datalayout::TypeLayouts;
use bitlathe::ir::debug_info::{Location, Subprogram, Type, Variable};
use bitlathe::ir::text::{Excerpts, PrintOptions, print_with};
use bitlathe::passes::{undefined_symbols, why};
use bitlathe::{Module, bitcode};

use super::rewrites;
use super::{limits, shown};

/// Runs every query and every pass on the module, and writes the results as bitcode.
pub(super) fn use_in_every_way(module: &Module) {
    look_at(module);
    survives_writing(module);
    // First each pass gets its own copy of the module. Then the passes run in a row on one copy, and only that copy is
    // verified and written, because those two steps cost more than a pass does.
    let mut after_all = module.clone();
    for (_, rewrite) in rewrites::all() {
        shown(rewrite(&mut module.clone()));
    }
    for (_, rewrite) in rewrites::all().filter(|(name, _)| !name.starts_with("delete")) {
        shown(rewrite(&mut after_all));
    }
    text_of(&after_all);
    survives_writing(&after_all);
}

/// The writer either writes the module or refuses it. If the module is valid, its bitcode reads back as a valid module.
pub(super) fn survives_writing(module: &Module) {
    let is_valid = shown(module.verify()).is_some();
    let Some(bytes) = shown(bitcode::write(module)) else { return };
    let again = bitcode::read(&bytes);
    if is_valid {
        let again = again.unwrap_or_else(|error| panic!("a valid module does not read back: {error}"));
        again.verify().unwrap_or_else(|faults| panic!("a valid module reads back invalid: {faults}"));
    }
}

/// The module as IR text, unless that would pass the limit on the size of text.
pub(super) fn text_of(module: &Module) -> Option<String> {
    let mut text = String::new();
    shown(print_with(module, &PrintOptions::new().limits(limits()), |piece| {
        text.push_str(piece);
        Ok::<_, Infallible>(())
    }))?;
    assert!(text.bytes().all(|byte| byte == b'\n' || (b' '..=b'~').contains(&byte)), "text is printable ASCII");
    Some(text)
}

/// Calls the functions that read a module without changing it.
pub(super) fn look_at(module: &Module) {
    text_of(module);
    assert!(shown(bitlathe::json::kernels(module, &limits())).is_none_or(|json| !json.contains(char::is_control)));
    undefined_symbols(module, &[]);
    if let Some(last) = module.globals().next_back() {
        shown(why(module, module.global_name(last)));
    }
    let mut layouts = TypeLayouts::new(module.data_layout().unwrap_or_default());
    for ty in module.types() {
        layouts.of(module, ty);
        layouts.field_offsets(module, ty);
    }
    let mut excerpts = Excerpts::new(module);
    module.constants().take(50).for_each(|id| _ = excerpts.value(id.into()));
    module.metas().take(50).for_each(|id| _ = excerpts.node(id));
    look_at_debug_info(module);
}

fn look_at_debug_info(module: &Module) {
    for global in module.globals() {
        module.parameters_of(global);
        module.variables_in(global).count();
    }
    for node in module.metas().map(|id| module.metadata(id)) {
        Location::new(node).map(|place| (place.frames().count(), place.subprogram(), place.file()));
        Subprogram::new(node).map(|function| (function.unit(), function.scope(), function.ty()));
        Variable::new(node).map(|variable| (variable.ty(), variable.scope(), variable.argument_number()));
        if let Some(ty) = Type::new(node) {
            let _ = (ty.size_in_bits(), ty.members().count(), ty.dimensions().count(), ty.parameters().count());
            ty.enumerators().for_each(|enumerator| _ = enumerator.value());
        }
    }
}
