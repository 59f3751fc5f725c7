//! `merge-globals`: a program's writable variables move into one struct whose memory the host owns.

mod buffer;
mod choose;
mod cpu;
mod layout;

use alloc::vec::Vec;

use bitlathe_ir::edit::{Expansion, GlobalUses};
use bitlathe_ir::{Limits, MemoryEffects, Module, Value};

use super::symbols;
use crate::Result;
pub use buffer::MergeMode;
use buffer::{BLOCK, MergedBuffer, require_free};
use layout::BufferPlan;
pub use layout::{BufferField, BufferLayout};

/// Moves the writable variables of a whole program into one struct, `%struct.__GPUBuffer`, and says where each lies.
///
/// A variable stays where it is if it is constant, external, thread-local or specially placed, or if something needs
/// its address as a constant. With nothing to merge, the module is unchanged and the layout has no fields.
///
/// # Errors
/// If a symbol that the mode adds is taken, or the new instructions would exceed [`Limit::Expansion`]. In CPU mode,
/// also if `@init` exists without a body, or the module has global constructors, which would run before the buffer
/// exists.
///
/// [`Limit::Expansion`]: bitlathe_ir::Limit::Expansion
pub fn merge_globals(module: &mut Module, mode: MergeMode, limits: &Limits) -> Result<BufferLayout> {
    let variables = choose::variables(module, &GlobalUses::of(module));
    if variables.is_empty() {
        return Ok(BufferLayout::default());
    }
    require_free(module, BLOCK)?;
    let data_layout = module.data_layout()?;
    let plan = BufferPlan::lay_out(module, &data_layout, &variables)?;
    let mut expansion = Expansion::of_globals(module, variables.iter().copied());
    let stored_at_start: Vec<Value> = match mode {
        MergeMode::Gpu => Vec::new(),
        MergeMode::Cpu => {
            cpu::check(module)?;
            variables.iter().filter_map(|&variable| module.global(variable).initializer()).collect()
        }
    };
    let users = expansion.plan(module, &stored_at_start, limits)?;

    // Every reason to refuse has been checked, so the module can now be changed.
    let buffer = MergedBuffer::add(module, mode, plan);
    for &function in &users {
        module
            .edit(function, |editor| expansion.expand_body(editor, |build, variable| buffer.address(build, variable)));
    }
    if mode == MergeMode::Cpu {
        let init = cpu::add_initialization(module, &buffer, &mut expansion, data_layout.program_address_space())?;
        // These functions now read `@__GPUBlock`, and reach the variables through a pointer.
        let changed = users.into_iter().chain([init]);
        module.weaken_attrs(changed, |module, attrs| module.with_more_memory_effects(attrs, MemoryEffects::ANY));
    }
    symbols::delete(module, &variables);
    Ok(buffer.plan.report)
}
