//! `ocl-to-spirv`: calls of OpenCL C++ builtins become calls of the functions that the SPIR-V translator knows.
//!
//! The pass works in two steps, so that a refusal leaves the module as it was. `plan.rs` decides what becomes of every
//! call, and is the only step that can refuse. Then `rewrite.rs` makes the changes.

mod barrier;
mod instructions;
mod names;
mod plan;
mod recognize;
mod refusal;
mod rewrite;

use alloc::vec::Vec;

use bitlathe_ir::{GlobalId, IdMap, Module};

use super::symbols::{delete_unused_declarations, direct_calls};
use crate::Result;
use plan::CallPlanner;
use recognize::ClBuiltin;
use rewrite::CallRewriter;

/// Renames calls of `cl::__spirv::*` and `sub_group_barrier` to the `__spirv_*` functions of the SPIR-V translator.
///
/// Conversions gain a postfix for their result type, saturation and rounding, and `Decorate` calls fold into the call
/// that they decorate. A module that is not OpenCL C++ 2.1 or later is left alone.
///
/// # Errors
/// For `ExtInst`, a decoration other than saturation or one rounding mode, an unknown barrier scope, and types that
/// have no name in OpenCL. The error names the callee.
pub fn ocl_to_spirv(module: &mut Module) -> Result<()> {
    if !is_opencl_cpp(module) {
        return Ok(());
    }
    let mut builtins = IdMap::<GlobalId, Option<ClBuiltin>>::default();
    for function in module.functions().filter(|&function| module.is_declaration(function)) {
        builtins[function] = recognize::builtin(module.global_name(function));
    }
    let (mut planner, mut plans) = (CallPlanner::default(), Vec::new());
    for (function, calls) in direct_calls(module, |callee| builtins[callee].is_some()) {
        let calls: Vec<_> = calls.into_iter().filter_map(|call| Some((call, builtins[call.callee]?))).collect();
        plans.push((function, module.edit(function, |editor| planner.plan(editor, &calls))?));
    }

    let old: Vec<GlobalId> = module.functions().filter(|&function| builtins[function].is_some()).collect();
    let rewriter = CallRewriter::declare(module, planner.into_callees());
    for (function, steps) in plans {
        module.edit(function, |editor| rewriter.apply(editor, &steps));
    }
    delete_unused_declarations(module, &old);
    Ok(())
}

/// Whether the module says that it is OpenCL C++ 2.1 or later.
fn is_opencl_cpp(module: &Module) -> bool {
    const OPENCL_CPP: u64 = 4;
    let first_entry = |list| module.find_named_metadata(list)?.first().copied();
    let numbers = |entry| {
        let number = |position| module.meta_int(module.node(entry)?.operand(position)?);
        number(0).zip(number(1))
    };
    match first_entry("spirv.Source") {
        // The version is (major * 100 + minor) * 1000 + revision.
        Some(source) => matches!(numbers(source), Some((OPENCL_CPP, 201_000..))),
        None => matches!(first_entry("opencl.ocl.version").and_then(numbers), Some((2, 1..))),
    }
}
