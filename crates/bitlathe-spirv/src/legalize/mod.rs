//! Rewrites a module, by ordinary passes over the IR, until each instruction has a direct counterpart in SPIR-V.

mod bit_casts;
mod control;
mod intrinsics;
mod kernels;
mod narrow;
mod operations;
mod symbols;
#[cfg(test)]
mod tests;
mod vectors;
mod wide;
mod wide_division;
mod wide_floats;
mod words;

use bitlathe_ir::edit::expand_constant_expressions;
use bitlathe_ir::{GlobalId, Limits, Module};
use bitlathe_passes::Result;

pub(crate) fn legalize(module: &mut Module, kernels: &[GlobalId], limits: &Limits) -> Result<()> {
    symbols::resolve_aliases(module)?;
    symbols::drop_addresses_of_blocks(module);
    for function in module.defined_functions() {
        symbols::call_directly(module, function);
        control::check_stack(module, function).map_err(|reason| reason.within(module, function))?;
    }
    crate::builtins::prepare(module)?;
    expand_constant_expressions(module, limits)?;
    kernels::split_called_kernels(module, kernels);
    for &kernel in kernels {
        kernels::copy_written_arguments(module, kernel).map_err(|reason| reason.within(module, kernel))?;
    }
    // This comes before the widths are dealt with, because the optimiser uses intrinsics at widths such as 33 bits.
    intrinsics::expand_intrinsics(module, limits)?;
    operations::rewrite_operations(module, limits)?;
    for function in module.defined_functions() {
        control::branch_for_selects(module, function);
        control::merge_parallel_edges(module, function);
    }
    Ok(())
}
