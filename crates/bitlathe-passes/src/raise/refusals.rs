//! The old forms that are refused, apart from intrinsics. Each message names the form.

use alloc::vec::Vec;
use core::fmt;

use bitlathe_ir::{Const, Escaped, GlobalId, Module, Value};

use super::state::Raising;
use crate::{Error, ErrorKind, Result, lists};

/// An error that gives `cause`, and the only remedy.
#[cold]
pub(super) fn refusal(cause: fmt::Arguments<'_>) -> Error {
    Error::new(ErrorKind::Release, format_args!("{cause}; compile this input again with the newer compiler"))
}

/// Refuses a global whose initializer, target, prefix or prologue holds an expression that the release has removed.
///
/// Outside a body, the expression cannot become an instruction. LLVM refuses it too.
pub(super) fn removed_expression(raising: &mut Raising, module: &Module, id: GlobalId) -> Result<()> {
    let (global, release) = (module.global(id), raising.to());
    let data = global.as_function().into_iter().flat_map(|function| [function.prefix, function.prologue]);
    let mut stack: Vec<Value> = data.chain([global.initializer()]).flatten().collect();
    while let Some(value) = stack.pop() {
        let Some(constant) = value.as_const().filter(|&constant| raising.refusals.insert(constant)) else { continue };
        let constant = module.constant(constant);
        if let Const::Expr(op, _) = constant
            && !release.has_constant_expression(&op)
        {
            let (name, op) = (module.global_name(id), op.mnemonic());
            let shown = Escaped(name);
            let cause =
                format_args!("the initializer of @{shown} holds a constant '{op}', which LLVM {release} no longer has");
            return Err(refusal(cause).about(name));
        }
        stack.extend(constant.operands());
    }
    Ok(())
}

/// When LLVM finds this marker, it turns calls of Objective-C's runtime into intrinsics throughout the module. After a
/// link, that would also change the calls of newer inputs.
pub(super) fn objective_c_runtime_calls(module: &Module) -> Result<()> {
    refuse_list(module, "clang.arc.retainAutoreleasedReturnValueMarker", "became a module flag in LLVM 9")
}

/// LLVM decides by the first entry whether all entries are old, so it would misread a list from two releases.
pub(super) fn cfi_function_list(module: &Module) -> Result<()> {
    refuse_list(module, "cfi.functions", "has entries of another form since LLVM 23")
}

fn refuse_list(module: &Module, name: &str, reason: &str) -> Result<()> {
    match module.find_named_metadata(name) {
        Some([_, ..]) => Err(refusal(format_args!("the metadata !{name} {reason}"))),
        _ => Ok(()),
    }
}

/// LLVM 23 replaces the `ptrauth` constants in the lists of constructors with module flags. It does so only if all
/// entries are signed and the flags are absent, which a link with a newer input would prevent.
pub(super) fn signed_constructors(_: &mut Raising, module: &Module, id: GlobalId) -> Result<()> {
    let name = module.global_name(id);
    let is_signed = |&entry: &Value| {
        matches!(lists::field(module, entry, 1).and_then(|value| module.as_constant(value)), Some(Const::PtrAuth(_)))
    };
    if lists::is_structor_list(name) && lists::entries(module, id).iter().any(is_signed) {
        let cause = format_args!("@{} holds signed pointers, which LLVM 23 describes by module flags", Escaped(name));
        return Err(refusal(cause).about(name));
    }
    Ok(())
}
