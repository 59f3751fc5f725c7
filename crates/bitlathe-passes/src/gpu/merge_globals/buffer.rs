//! The buffer as it appears in the module, and the code that finds a variable in it.

use bitlathe_ir::edit::Builder;
use bitlathe_ir::{Align, Global, GlobalId, Module, TypeId, Value};

use super::layout::{BufferPlan, PASS};
use crate::{Error, ErrorKind, Result};

pub(super) const BLOCK: &str = "__GPUBlock";

/// Where the code finds the merged variables. Both modes choose the same variables and the same layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MergeMode {
    /// `@__GPUBlock` is the buffer, an external struct. The host fills it; initial values are dropped.
    Gpu,
    /// `@__GPUBlock` holds the buffer's address. The host sets it, then calls `@init` for the initial values.
    Cpu,
}

/// Refuses a module that already has a symbol which the pass adds.
pub(super) fn require_free(module: &Module, name: &str) -> Result<()> {
    if module.find_global(name).is_none() {
        return Ok(());
    }
    let reason = "the pass adds this symbol, but the module has it already";
    Err(Error::in_pass(ErrorKind::Duplicate, PASS, name.as_bytes(), reason))
}

/// The buffer as it is in the module.
pub(super) struct MergedBuffer {
    mode: MergeMode,
    pub(super) plan: BufferPlan,
    /// `%struct.__GPUBuffer`
    pub(super) ty: TypeId,
    /// `@__GPUBlock`
    global: GlobalId,
}

impl MergedBuffer {
    pub(super) fn add(module: &mut Module, mode: MergeMode, plan: BufferPlan) -> Self {
        let (ty, name) = (plan.add_type(module), module.intern_str(BLOCK));
        let global = match mode {
            MergeMode::Gpu => {
                let mut block = Global::variable(name, ty);
                block.align = Align::from_bytes(plan.report.align);
                block
            }
            MergeMode::Cpu => Global::variable(name, module.pointer_type(TypeId::I8, 0)),
        };
        Self { mode, plan, ty, global: module.add_global(global) }
    }

    /// Adds the instructions for the address of a merged variable.
    pub(super) fn address(&self, build: &mut Builder<'_, '_>, variable: GlobalId) -> Value {
        let base = match self.mode {
            MergeMode::Gpu => self.global.into(),
            // Loaded at each use, since the host may move the buffer.
            MergeMode::Cpu => {
                let (bytes, pointer) = (self.load_address(build), build.module_mut().pointer_type(self.ty, 0));
                build.pointer_cast(bytes, pointer)
            }
        };
        let field = build.field_address(self.ty, base, self.plan.indices[variable]);
        // This does nothing unless pointers are typed and the field is an array of bytes.
        build.pointer_cast(field, build.module().global(variable).pointer_type())
    }

    /// In CPU mode, the buffer's address as a pointer to bytes.
    pub(super) fn load_address(&self, build: &mut Builder<'_, '_>) -> Value {
        build.load(build.module().global(self.global).value_type(), self.global.into(), None)
    }
}
