//! Removing the names that linking does not need.

use alloc::vec::Vec;

use bitlathe_ir::{GlobalId, IdSet, Module, StrId, Type};

use crate::assembly::globals_used_by_assembly;
use crate::{lists, strip_debug};

/// Removes debug info and every name that no other module can see, as LLVM's `strip` pass does.
///
/// Those are the names of arguments, instructions, blocks, structs, and local functions and variables. A symbol keeps
/// its name if `llvm.used` or `llvm.compiler.used` lists it, or if module assembly uses it.
pub fn strip_symbols(module: &mut Module) {
    strip_debug(module);
    let listed = [lists::USED, lists::COMPILER_USED].into_iter().flat_map(|list| lists::listed_globals(module, list));
    let pinned: IdSet<GlobalId> = listed.chain(globals_used_by_assembly(module)).collect();
    for id in module.globals().collect::<Vec<_>>() {
        let global = module.global(id);
        if global.linkage.is_local() && (global.is_function() || global.is_variable()) && !pinned.contains(id) {
            module.rename_global(id, StrId::EMPTY);
        }
        if let Some(body) = module.body_mut(id) {
            body.clear_names();
        }
    }
    for id in module.types() {
        if let Type::Named(_) = module.ty(id) {
            module.rename_struct(id, StrId::EMPTY);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{module, symbols};

    #[test]
    fn only_names_that_something_looks_up_stay() {
        let mut module = module(
            r#"module asm "jmp jumped"
            %pair = type { i8, i8 }
            @table = internal global %pair zeroinitializer
            @pinned = internal global i8 0
            @jumped = internal global i8 0
            @llvm.used = appending global [1 x ptr] [ptr @pinned]
            define i8 @entry(i8 %input) { ret i8 %input }"#,
        );
        strip_symbols(&mut module);
        assert_eq!(
            symbols(&module),
            "internal , external entry, internal jumped, appending llvm.used, internal pinned"
        );
        assert_eq!(module.find_struct("pair"), None);
        assert!(module.bodies().all(|(_, body)| !body.has_names()));
    }
}
