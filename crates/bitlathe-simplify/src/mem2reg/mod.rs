//! `mem2reg`: turns the allocas that are only loaded and stored into values.
//!
//! This is the classic construction of SSA form, in three steps with a file each: find the allocas, decide which blocks
//! need a phi for each, and give each load the value that reaches it.

mod locals;
mod placement;
mod renaming;

use bitlathe_ir::analysis::{ControlFlowGraph, DominatorTree};
use bitlathe_ir::edit::{Editor, GrowthBudget};
use bitlathe_ir::{Limits, Module};

use crate::functions::optimisable_functions;
use crate::{Error, ErrorKind, Result};
use locals::Promotable;

/// Turns each `alloca` of an entry block whose address is only used to load and store it into values and phis.
///
/// This is LLVM's `mem2reg`, except that it also looks through pointer casts, which HIP and OpenCL put around every
/// `alloca`. An `alloca` with a volatile or atomic access stays. A source variable that lived in the `alloca` gets a debug
/// value at each assignment.
///
/// # Errors
/// If the phis would exceed [`Limit::Expansion`](bitlathe_ir::Limit::Expansion). The function that the error names is
/// unchanged.
pub fn promote_allocas(module: &mut Module, limits: &Limits) -> Result<()> {
    let mut budget = GrowthBudget::new(limits);
    for function in optimisable_functions(module) {
        module.edit(function, |editor| run(editor, &mut budget))?;
    }
    Ok(())
}

/// Runs on one function, and says whether it changed.
pub(crate) fn run(editor: &mut Editor<'_>, budget: &mut GrowthBudget) -> Result<bool> {
    let locals = Promotable::find(editor);
    if locals.list.is_empty() {
        return Ok(false);
    }
    let graph = ControlFlowGraph::of(editor.body());
    let tree = DominatorTree::of(&graph);
    let sites = placement::phi_sites(editor.body(), &graph, &tree, &locals, budget).map_err(|exceeded| {
        let name = editor.module().global_name(editor.function());
        Error::in_pass(ErrorKind::Limit(exceeded.limit), "mem2reg", name, exceeded)
    })?;
    renaming::promote(editor, &graph, &tree, &locals, &sites);
    Ok(true)
}
