//! `merge-globals`: a program's writable variables move into one struct whose memory the host owns.

mod choose;
mod cpu;
mod layout;

use alloc::vec::Vec;

use bitlathe_ir::edit::{Builder, Expansion, GlobalUses};
use bitlathe_ir::{Align, Global, GlobalId, Limits, Module, TypeId, Value};

use super::symbols;
use crate::{Error, ErrorKind, Result};
use layout::Buffer;
pub use layout::{BufferField, BufferLayout};

const PASS: &str = "merge-globals";
const BLOCK: &str = "__GPUBlock";

/// Where the code finds the merged variables. Both modes choose the same variables and the same layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MergeMode {
    /// `@__GPUBlock` is the buffer, an external struct. The host fills it; initial values are dropped.
    Gpu,
    /// `@__GPUBlock` holds the buffer's address. The host sets it, then calls `@init` for the initial values.
    Cpu,
}

/// Moves the writable variables of a whole program into one struct, `%struct.__GPUBuffer`, and says where each lies.
///
/// A variable stays where it is if it is constant, external, thread-local or specially placed, or if something needs
/// its address as a constant. With nothing to merge, the module is unchanged and the layout has no fields.
///
/// # Errors
/// If a symbol that the mode adds is taken, or the new instructions would pass [`Limit::Expansion`]. In CPU mode, also
/// if `@init` exists without a body, or the module has global constructors, which would run before the buffer exists.
///
/// [`Limit::Expansion`]: bitlathe_ir::Limit::Expansion
pub fn merge_globals(module: &mut Module, mode: MergeMode, limits: &Limits) -> Result<BufferLayout> {
    let uses = GlobalUses::of(module);
    let variables = choose::variables(module, &uses);
    if variables.is_empty() {
        return Ok(BufferLayout::default());
    }
    require_free(module, BLOCK)?;
    let data_layout = symbols::data_layout(module)?;
    let buffer = Buffer::lay_out(module, data_layout.clone(), &variables)?;
    let mut expansion = Expansion::of_globals(module, variables.iter().copied());
    let stored_at_start: Vec<Value> = match mode {
        MergeMode::Gpu => Vec::new(),
        MergeMode::Cpu => {
            cpu::check(module)?;
            variables.iter().filter_map(|&variable| module.global(variable).initializer()).collect()
        }
    };
    let users = expansion.plan(module, &stored_at_start, limits)?;

    // Nothing can fail from here on.
    let block = Block::add(module, mode, buffer);
    for &function in &users {
        module.edit(function, |editor| expansion.expand_body(editor, |build, variable| block.address(build, variable)));
    }
    if mode == MergeMode::Cpu {
        let init = cpu::add_initialization(module, &block, &mut expansion, data_layout.program_address_space());
        cpu::forget_memory_effects(module, &uses, users.into_iter().chain([init]));
    }
    symbols::delete(module, &variables);
    Ok(block.buffer.report)
}

fn require_free(module: &Module, name: &str) -> Result<()> {
    if module.find_global(name).is_none() {
        return Ok(());
    }
    let message = format_args!("{PASS}: @{name}: the pass adds this symbol, but the module has it already");
    Err(Error::new(ErrorKind::Duplicate, message).about(name.as_bytes()))
}

/// The buffer as it is in the module.
struct Block {
    mode: MergeMode,
    buffer: Buffer,
    /// `%struct.__GPUBuffer`
    ty: TypeId,
    /// `@__GPUBlock`
    global: GlobalId,
}

impl Block {
    fn add(module: &mut Module, mode: MergeMode, buffer: Buffer) -> Self {
        let (ty, name) = (buffer.add_type(module), module.intern_str(BLOCK));
        let global = match mode {
            MergeMode::Gpu => {
                let mut block = Global::variable(name, ty);
                block.align = Align::from_bytes(buffer.report.align);
                block
            }
            MergeMode::Cpu => Global::variable(name, module.pointer_type(TypeId::I8, 0)),
        };
        Self { mode, buffer, ty, global: module.add_global(global) }
    }

    /// Adds the instructions for the address of a merged variable.
    fn address(&self, build: &mut Builder<'_, '_>, variable: GlobalId) -> Value {
        let base = match self.mode {
            MergeMode::Gpu => self.global.into(),
            // Loaded at each use, since the host may move the buffer.
            MergeMode::Cpu => {
                let (bytes, pointer) = (self.load_address(build), build.module_mut().pointer_type(self.ty, 0));
                build.pointer_cast(bytes, pointer)
            }
        };
        build.field_address(self.ty, base, self.buffer.indices[variable])
    }

    /// In CPU mode, the buffer's address as a pointer to bytes.
    fn load_address(&self, build: &mut Builder<'_, '_>) -> Value {
        build.load(build.module().global(self.global).value_type(), self.global.into(), None)
    }
}
