//! Writes a legalised module in one walk.

mod arithmetic;
mod atomics;
mod body;
mod calls;
mod casts;
mod composites;
mod entry_points;
mod memory;
mod signatures;

use alloc::vec::Vec;

use bitlathe_ir::analysis::CallGraph;
use bitlathe_ir::datalayout::TypeLayouts;
use bitlathe_ir::debug_info::Metadata;
use bitlathe_ir::{Escaped, GlobalId, IdSet, Module};
use bitlathe_passes::Result;
use bitlathe_passes::gpu::KernelLists;
use spirv::Word;

use self::calls::CallTargets;
use crate::context::ModuleEmitter;
use crate::refusal::{Written, refuse};

/// The bytes of a legalised module whose entry points are `kernels`.
pub(crate) fn emit(module: &Module, kernels: &[GlobalId], layouts: TypeLayouts) -> Result<Vec<u8>> {
    let mut emitter = ModuleEmitter::new(module, layouts);
    for variable in module.variables() {
        export_variable(&mut emitter, variable).map_err(|reason| reason.within(module, variable))?;
    }

    let (graph, lists) = (CallGraph::of(module), KernelLists::of(module));
    let (kernels, mut targets) = (kernels.iter().copied().collect::<IdSet<_>>(), CallTargets::default());
    // Callees come first, so that each function can sum up its whole call tree.
    for &function in graph.components().flatten() {
        let Some(code) = module.body(function) else { continue };
        let mut write = || {
            refuse_recursion(module, &graph, function)?;
            let is_kernel = kernels.contains(function);
            let written = body::write_function(&mut emitter, &mut targets, function, code, is_kernel)?;
            if is_kernel {
                entry_points::write_entry_point(&mut emitter, &lists, function, &written)?;
            }
            targets.define(function, written);
            emitter.out.check_limits()
        };
        write().map_err(|reason| reason.within(module, function))?;
    }
    Ok(emitter.out.finish(language_version(module)))
}

/// The newest version of OpenCL C among the module's sources, in which 1.2 is 102,000.
fn language_version(module: &Module) -> Option<Word> {
    let version = |entry: Metadata<'_>| {
        let mut numbers = entry.operands().map(|number| u8::try_from(number?.as_int()?).ok().map(Word::from));
        Some(100_000 * numbers.next()?? + 1000 * numbers.next()??)
    };
    module.listed("opencl.ocl.version").filter_map(version).max()
}

/// Declares a variable that other modules can use. The rest are declared when something refers to them.
fn export_variable(emitter: &mut ModuleEmitter<'_>, variable: GlobalId) -> Written<()> {
    let module = emitter.module;
    let has_entries = || module.global(variable).initializer().is_some_and(|list| !module.is_zero(list));
    match module.global_name(variable) {
        b"llvm.global_ctors" | b"llvm.global_dtors" if has_entries() => {
            refuse!("SPIR-V 1.0 has no constructors or destructors of a module")
        }
        // These are notes for the optimiser and the linker, such as `llvm.used`.
        name if name.starts_with(b"llvm.") => {}
        _ if emitter.is_exported(variable) => _ = emitter.variable(variable)?,
        _ => {}
    }
    Ok(())
}

fn refuse_recursion(module: &Module, graph: &CallGraph, function: GlobalId) -> Written<()> {
    match graph.callees(function).iter().find(|&&callee| graph.in_same_component(function, callee)) {
        Some(&callee) if callee == function => refuse!("it calls itself, but OpenCL has no recursion"),
        Some(&callee) => {
            refuse!("it calls itself through @{}, but OpenCL has no recursion", Escaped(module.global_name(callee)))
        }
        None => Ok(()),
    }
}
