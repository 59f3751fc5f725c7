//! Barriers and fences.

use spirv::{Op, Scope};

use super::ordering::{self, Setting};
use crate::assembler::SpirvValue;
use crate::builtins::call::{BuiltinCall, Convention};
use crate::refusal::Written;

/// A function that orders memory accesses, and perhaps waits for other work-items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BarrierFunction {
    /// `barrier` and `work_group_barrier`.
    WorkGroup,
    MemFence,
    ReadMemFence,
    WriteMemFence,
    /// `atomic_work_item_fence`
    WorkItemFence,
    /// `__spirv_ControlBarrier`
    Control,
    /// `__spirv_MemoryBarrier`
    Memory,
}

impl BarrierFunction {
    pub(super) fn emit(self, call: &mut BuiltinCall<'_, '_, '_>) -> Written<SpirvValue> {
        match (self, call.args) {
            (Self::WorkGroup, &[flags] | &[flags, _]) => {
                let group = call.uint(Scope::Workgroup as u32);
                let scope =
                    call.args.get(1).map_or(Ok(group), |&arg| ordering::scope(call, arg, Convention::OpenCl))?;
                let semantics = match ordering::fenced_memory(call, flags)? {
                    nothing @ Setting::Known(0) => nothing,
                    memory => memory.union(call, Setting::Known(ordering::SEQUENTIAL)),
                };
                let semantics = semantics.id(call);
                Ok(call.effect(Op::ControlBarrier, &[group, scope, semantics]))
            }
            (Self::MemFence | Self::ReadMemFence | Self::WriteMemFence, &[flags]) => {
                let order = Setting::Known(match self {
                    Self::ReadMemFence => ordering::ACQUIRE,
                    Self::WriteMemFence => ordering::RELEASE,
                    _ => ordering::ACQUIRE_RELEASE,
                });
                let semantics = ordering::fenced_memory(call, flags)?.union(call, order).id(call);
                let group = call.uint(Scope::Workgroup as u32);
                Ok(call.effect(Op::MemoryBarrier, &[group, semantics]))
            }
            (Self::WorkItemFence, &[flags, order, scope]) => {
                let (order, scope) = (ordering::order(call, order)?, ordering::scope(call, scope, Convention::OpenCl)?);
                let semantics = ordering::fenced_memory(call, flags)?.union(call, order).id(call);
                Ok(call.effect(Op::MemoryBarrier, &[scope, semantics]))
            }
            (Self::Control, &[execution, memory, semantics]) => {
                let execution = ordering::scope(call, execution, Convention::Spirv)?;
                let memory = ordering::scope(call, memory, Convention::Spirv)?;
                let semantics = ordering::semantics(call, semantics)?.id(call);
                Ok(call.effect(Op::ControlBarrier, &[execution, memory, semantics]))
            }
            (Self::Memory, &[memory, semantics]) => {
                let memory = ordering::scope(call, memory, Convention::Spirv)?;
                let semantics = ordering::semantics(call, semantics)?.id(call);
                Ok(call.effect(Op::MemoryBarrier, &[memory, semantics]))
            }
            _ => Err(call.mismatch()),
        }
    }
}
