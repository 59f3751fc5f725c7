//! LLVM's own atomic instructions. OpenCL's atomic functions are builtins.

use bitlathe_ir::{Atomic, Escaped, InstId, Op as IrOp, Ordering, RmwOp};
use spirv::{Capability, MemorySemantics, Op, Scope, StorageClass, Word};

use super::casts::reinterpret;
use crate::assembler::{SpirvType, SpirvValue};
use crate::carrier::Carrier;
use crate::context::FunctionEmitter;
use crate::refusal::{Written, refuse};

fn scope(emitter: &mut FunctionEmitter<'_, '_>, atomic: Atomic) -> Written<Word> {
    let scope = match emitter.module.str(atomic.scope) {
        b"" | b"all_svm_devices" => Scope::CrossDevice,
        b"device" => Scope::Device,
        b"workgroup" => Scope::Workgroup,
        b"subgroup" | b"sub_group" => Scope::Subgroup,
        b"singlethread" | b"work_item" => Scope::Invocation,
        other => refuse!("syncscope(\"{}\") is not one of OpenCL's", Escaped(other)),
    };
    Ok(emitter.out().uint(scope as Word).id)
}

fn semantics(emitter: &mut FunctionEmitter<'_, '_>, ordering: Ordering) -> Word {
    // An ordering in LLVM applies to all memory, whichever address space the instruction itself uses.
    let all_memory = MemorySemantics::WORKGROUP_MEMORY | MemorySemantics::CROSS_WORKGROUP_MEMORY;
    let bits = match ordering {
        Ordering::Unordered | Ordering::Monotonic => MemorySemantics::empty(),
        Ordering::Acquire => MemorySemantics::ACQUIRE | all_memory,
        Ordering::Release => MemorySemantics::RELEASE | all_memory,
        Ordering::AcqRel => MemorySemantics::ACQUIRE_RELEASE | all_memory,
        _ => MemorySemantics::SEQUENTIALLY_CONSISTENT | all_memory,
    };
    emitter.out().uint(bits.bits()).id
}

pub(super) fn fence(emitter: &mut FunctionEmitter<'_, '_>, atomic: Atomic) -> Written<()> {
    let operands = [scope(emitter, atomic)?, semantics(emitter, atomic.ordering)];
    emitter.emit_void(Op::MemoryBarrier, &operands);
    Ok(())
}

/// An atomic `load` or `store`, an `atomicrmw` or a `cmpxchg`. Each works on an integer as wide as its value.
pub(super) fn atomic_access(emitter: &mut FunctionEmitter<'_, '_>, inst: InstId) -> Written<Option<SpirvValue>> {
    let (module, body) = (emitter.module, emitter.body);
    let Some((access, atomic)) = body.as_memory_access(inst).and_then(|it| Some((it, it.access.atomic?))) else {
        refuse!("a memory access is malformed")
    };
    let value_type = access.value_type(module, body);
    let (ty, bytes) = (emitter.ty(value_type)?, emitter.shared.size_of(value_type)?);
    let is_scalar =
        matches!(emitter.out().type_of_id(ty), SpirvType::Int(_) | SpirvType::Float(_) | SpirvType::Pointer(..));
    if !is_scalar || !matches!(bytes, 4 | 8) || Carrier::of(module, value_type) != Carrier::Itself {
        refuse!("OpenCL has atomic operations only on scalars of 32 and 64 bits");
    }
    if access.access.align.is_some_and(|align| align.bytes() < bytes) {
        refuse!("an atomic operation is not aligned to its size");
    }
    if bytes == 8 {
        emitter.out().require(Capability::Int64Atomics);
    }
    let integer = emitter.out().ty(SpirvType::Int(8 * bytes as u32));
    let pointer = emitter.pointer_to(access.pointer, integer)?;
    if emitter.storage_class(pointer)? == StorageClass::UniformConstant {
        refuse!("OpenCL has no atomic operations on constant memory");
    }
    let (scope, order) = (scope(emitter, atomic)?, semantics(emitter, atomic.ordering));
    let Some(stored) = access.stored else {
        let loaded = emitter.emit(Op::AtomicLoad, integer, &[pointer.id, scope, order]);
        return Ok(Some(from_integer(emitter, loaded, ty)));
    };
    let stored = reinterpret(emitter, stored, integer)?.id;
    match (body.inst(inst).op, body.operands(inst)) {
        (IrOp::AtomicRmw(operation, _), _) => {
            let old = emitter.emit(read_modify_write(operation)?, integer, &[pointer.id, scope, order, stored]);
            Ok(Some(from_integer(emitter, old, ty)))
        }
        (IrOp::CmpXchg(exchange), &[_, expected, _]) => {
            let expected = reinterpret(emitter, expected, integer)?.id;
            // In SPIR-V, a successful exchange may not be ordered more weakly than a failed one.
            let [equal, unequal] = [exchange.merged_ordering(), exchange.failure].map(|it| semantics(emitter, it));
            let operands = [pointer.id, scope, equal, unequal, stored, expected];
            let (old, boolean) = (emitter.emit(Op::AtomicCompareExchange, integer, &operands), SpirvType::Bool);
            let (boolean, pair) = (emitter.out().ty(boolean), emitter.ty(body.inst(inst).ty)?);
            let members = [from_integer(emitter, old, ty), emitter.emit(Op::IEqual, boolean, &[old.id, expected])];
            let mut result = emitter.out().constant(Op::Undef, pair, &[]);
            for (position, member) in (0..).zip(members) {
                result = emitter.emit(Op::CompositeInsert, pair, &[member.id, result.id, position]);
            }
            Ok(Some(result))
        }
        _ => {
            emitter.emit_void(Op::AtomicStore, &[pointer.id, scope, order, stored]);
            Ok(None)
        }
    }
}

fn from_integer(emitter: &mut FunctionEmitter<'_, '_>, value: SpirvValue, ty: Word) -> SpirvValue {
    match emitter.out().type_of_id(ty) {
        SpirvType::Pointer(..) => emitter.emit(Op::ConvertUToPtr, ty, &[value.id]),
        _ => emitter.bitcast(value, ty),
    }
}

fn read_modify_write(operation: RmwOp) -> Written<Op> {
    Ok(match operation {
        RmwOp::Xchg => Op::AtomicExchange,
        RmwOp::Add => Op::AtomicIAdd,
        RmwOp::Sub => Op::AtomicISub,
        RmwOp::And => Op::AtomicAnd,
        RmwOp::Or => Op::AtomicOr,
        RmwOp::Xor => Op::AtomicXor,
        RmwOp::Max => Op::AtomicSMax,
        RmwOp::Min => Op::AtomicSMin,
        RmwOp::UMax => Op::AtomicUMax,
        RmwOp::UMin => Op::AtomicUMin,
        _ => refuse!("SPIR-V 1.0 has no atomicrmw {operation}"),
    })
}
