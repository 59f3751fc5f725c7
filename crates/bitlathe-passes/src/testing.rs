//! What the unit tests of this crate share.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use bitlathe_ir::{Escaped, Module};

/// The module that `text` spells.
pub(crate) fn module(text: &str) -> Module {
    bitlathe_ir::text::parse(text.as_bytes()).unwrap_or_else(|error| panic!("{error}"))
}

/// Each global in the order of the names, after its linkage or, for a declaration, after `undefined`.
pub(crate) fn symbols(module: &Module) -> String {
    let mut globals: Vec<_> = module.globals().collect();
    globals.sort_by_key(|&id| module.global_name(id));
    let describe = |id| match Escaped(module.global_name(id)) {
        name if module.is_declaration(id) => format!("undefined {name}"),
        name => format!("{} {name}", module.global(id).linkage),
    };
    globals.into_iter().map(describe).collect::<Vec<_>>().join(", ")
}
