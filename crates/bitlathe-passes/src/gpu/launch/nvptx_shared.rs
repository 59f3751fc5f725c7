//! The static shared memory of NVPTX kernels, as LLVM declares the variables and ptxas places them.

use alloc::vec::Vec;

use bitlathe_ir::{GlobalId, Module};

use super::back_end::append;
use super::shared_uses::{KernelUses, SharedUses, SharedVariable};

/// ptxas starts dynamic shared memory at a multiple of at least this.
const LEAST_DYNAMIC_ALIGN: u64 = 16;

/// The groups in which ptxas places variables, first to last. Within a group, they keep their order in the module.
///
/// LLVM declares a local variable that only one function uses inside that function.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum PtxScope {
    Visible,
    InVisibleCallee(GlobalId),
    InKernel,
    InModule,
    InLocalCallee(GlobalId),
}

/// The size for each of the kernels, in order.
pub(super) fn static_sizes(module: &Module, uses: &SharedUses) -> Vec<Option<u64>> {
    // All dynamic arrays of a module start at one offset, which ptxas pads every kernel to, whether it uses them or not.
    let dynamic = uses.variables.iter().filter(|variable| variable.is_dynamic());
    let end_align =
        dynamic.filter_map(|variable| align(module, variable)).max().map_or(1, |most| most.max(LEAST_DYNAMIC_ALIGN));

    let size = |kernel: &KernelUses| {
        let mut used: Vec<usize> = kernel.all().filter(|&position| !uses.variables[position].is_dynamic()).collect();
        used.sort_unstable_by_key(|&position| (scope(module, &uses.variables[position], kernel.function), position));
        let mut variables = used.into_iter().map(|position| &uses.variables[position]);
        let end =
            variables.try_fold(0, |end, variable| append(end, variable.layout?.size, align(module, variable)?))?;
        end.checked_next_multiple_of(end_align)
    };
    uses.kernels.iter().map(size).collect()
}

fn scope(module: &Module, variable: &SharedVariable, kernel: GlobalId) -> PtxScope {
    match variable.last_user.filter(|_| variable.user_count == 1) {
        _ if !module.global(variable.global).linkage.is_local() => PtxScope::Visible,
        Some(user) if user == kernel => PtxScope::InKernel,
        Some(user) if module.global(user).linkage.is_local() => PtxScope::InLocalCallee(user),
        Some(user) => PtxScope::InVisibleCallee(user),
        None => PtxScope::InModule,
    }
}

fn align(module: &Module, variable: &SharedVariable) -> Option<u64> {
    module
        .global(variable.global)
        .align
        .map(|align| align.bytes())
        .or(variable.layout.map(|layout| layout.preferred_align))
}
