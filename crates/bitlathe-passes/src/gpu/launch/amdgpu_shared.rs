//! The static shared memory (LDS) of AMDGPU kernels, as the back end packs the variables.
//!
//! The back end makes two structs. The module's struct holds variables that are at the same address in all kernels
//! that reach them through calls. A kernel's own struct follows it, with all else that the kernel uses.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

use bitlathe_ir::{Module, Slot};

use super::back_end::append;
use super::shared_uses::{KernelUses, SharedUses, SharedVariable};

/// The back end raises a variable's alignment to suit the widest access that fits it. No access is wider than this.
const WIDEST_ACCESS: u64 = 16;

/// The size for each of the kernels, in order.
pub(super) fn static_sizes(module: &Module, uses: &SharedUses) -> Vec<Option<u64>> {
    let variables = &uses.variables;
    let in_module_struct = choose_for_module_struct(module, uses);
    let module_fields = variables.iter().zip(&in_module_struct).filter(|&(_, &is_chosen)| is_chosen);
    let module_struct = pack(module, module_fields.map(|(variable, _)| variable));

    let size = |kernel: &KernelUses| {
        if let Some(size) = lowered_size(module, kernel) {
            return Some(size);
        }
        let has_module_struct = kernel.in_callees.iter().any(|&position| in_module_struct[position]);
        let start = if has_module_struct { module_struct?.0 } else { 0 };
        let own = kernel.all().filter(|&position| !(has_module_struct && in_module_struct[position]));
        let (dynamic, fields): (Vec<_>, Vec<_>) =
            own.map(|position| &variables[position]).partition(|it| it.is_dynamic());
        let (size, struct_align) = pack(module, fields.into_iter())?;
        let dynamic_align = dynamic.into_iter().filter_map(|variable| align(module, variable)).max();
        append(start, size, struct_align)?.checked_next_multiple_of(dynamic_align.unwrap_or(1))
    };
    uses.kernels.iter().map(size).collect()
}

/// A module that has been through the back end's lowering already states each kernel's size.
fn lowered_size(module: &Module, kernel: &KernelUses) -> Option<u64> {
    const LONGEST_NUMBER: usize = 20;
    let value = module.string_attr(kernel.function, Slot::Function, "amdgpu-lds-size")?;
    let digits = value.iter().take(LONGEST_NUMBER).map_while(|&byte| char::from(byte).to_digit(10));
    digits
        .fold(None, |size: Option<u64>, digit| Some(size.unwrap_or(0).saturating_mul(10).saturating_add(digit.into())))
}

/// Whether each variable is in the module's struct.
///
/// The back end finds the variable that the most kernels reach through calls, if that is more than one kernel. The
/// struct has every variable of fixed size that exactly those kernels reach.
fn choose_for_module_struct(module: &Module, uses: &SharedUses) -> Vec<bool> {
    let mut reached_by = vec![Vec::new(); uses.variables.len()];
    for kernel in &uses.kernels {
        kernel.in_callees.iter().for_each(|&position| reached_by[position].push(kernel.function));
    }
    let candidates = uses.variables.iter().zip(&reached_by).filter(|(_, kernels)| kernels.len() > 1);
    let first = candidates.max_by_key(|(variable, kernels)| {
        (kernels.len(), Reverse(variable.layout.map(|layout| layout.size)), module.global_name(variable.global))
    });
    let is_chosen = |(variable, kernels): (&SharedVariable, _)| {
        !variable.is_dynamic() && first.is_some_and(|(_, first_kernels)| first_kernels == kernels)
    };
    uses.variables.iter().zip(&reached_by).map(is_chosen).collect()
}

/// The size and the alignment of a struct of these variables.
///
/// Each step places the variable that needs the least padding. Among equals, it takes the most aligned, and then the
/// largest.
fn pack<'v>(module: &Module, variables: impl Iterator<Item = &'v SharedVariable>) -> Option<(u64, u64)> {
    let mut sizes_by_align = BTreeMap::<u64, Vec<u64>>::new();
    // The struct's size is rounded up only as far as the types of its fields ask.
    let mut type_align = 1;
    for variable in variables {
        let layout = variable.layout?;
        let access_align = layout.size.min(WIDEST_ACCESS).next_power_of_two();
        sizes_by_align.entry(align(module, variable)?.max(access_align)).or_default().push(layout.size);
        type_align = type_align.max(layout.align);
    }
    sizes_by_align.values_mut().for_each(|sizes| sizes.sort_unstable());
    let struct_align = sizes_by_align.keys().copied().max().unwrap_or(1);

    let mut end = 0_u64;
    loop {
        let waiting = sizes_by_align.iter_mut().filter(|(_, sizes)| !sizes.is_empty());
        let Some((&align, sizes)) = waiting.min_by_key(|&(&align, _)| (append(end, 0, align), Reverse(align))) else {
            return Some((end.checked_next_multiple_of(type_align)?, struct_align));
        };
        end = append(end, sizes.pop()?, align)?;
    }
}

fn align(module: &Module, variable: &SharedVariable) -> Option<u64> {
    module.global(variable.global).align.map(|align| align.bytes()).or(variable.layout.map(|layout| layout.align))
}
