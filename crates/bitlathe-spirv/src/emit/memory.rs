//! Stack variables, addresses, and memory accesses that are not atomic.

use bitlathe_ir::analysis::CallSite;
use bitlathe_ir::{Access, BlockId, Flags, Gep, Op as IrOp, TypeId, Value};
use smallvec::SmallVec;
use spirv::{MemoryAccess, Op, StorageClass, Word};

use crate::assembler::{SpirvType, SpirvValue, universal_limits};
use crate::context::FunctionEmitter;
use crate::refusal::{Written, refuse};

/// Writes every `alloca` of the blocks as a variable. Variables must come first in the function.
pub(super) fn write_variables(emitter: &mut FunctionEmitter<'_, '_>, blocks: &[BlockId]) -> Written<()> {
    let (body, mut written) = (emitter.body, 0);
    for inst in blocks.iter().flat_map(|&block| body.block_insts(block)) {
        let (IrOp::Alloca(alloca), &[count]) = (body.inst(inst).op, body.operands(inst)) else { continue };
        let Some(count) = emitter.module.as_int(count) else { refuse!("a stack allocation has a run-time size") };
        if emitter.module.address_space(body.inst(inst).ty) != Some(0) {
            refuse!("a stack allocation is not in address space 0");
        }
        let stored = emitter.shared.variable_type(alloca.allocated, count)?;
        let pointer = emitter.out().ty(SpirvType::Pointer(StorageClass::Function, stored));
        let variable = emitter.emit(Op::Variable, pointer, &[StorageClass::Function as Word]);
        let alignment =
            alloca.align.map_or_else(|| emitter.shared.default_alignment(alloca.allocated), |it| it.bytes());
        emitter.out().align(variable.id, alignment)?;
        emitter.results[inst] = variable;
        written += 1;
    }
    universal_limits::LOCAL_VARIABLES.check(written)
}

pub(super) fn element_address(
    emitter: &mut FunctionEmitter<'_, '_>,
    gep: Gep,
    base: Value,
    indices: &[Value],
    result: TypeId,
) -> Written<SpirvValue> {
    if emitter.module.address_space(result).is_none() {
        refuse!("a vector of addresses is too long, or has no fixed length");
    }
    if indices.is_empty() {
        return emitter.operand(base);
    }
    let op = if gep.flags.contains(Flags::INBOUNDS) { Op::InBoundsPtrAccessChain } else { Op::PtrAccessChain };
    let module = emitter.module;
    let reached = module.indexed_type(gep.source, indices).filter(|_| emitter.shared.has_same_layout(gep.source));
    let Some(reached) = reached else {
        let (byte, offset) = (emitter.ty(TypeId::I8)?, offset_in_bytes(emitter, gep.source, indices)?);
        let base = emitter.pointer_to(base, byte)?;
        return Ok(emitter.emit(op, base.ty, &[base.id, offset.id]));
    };
    let (source, reached) = (emitter.ty(gep.source)?, emitter.ty(reached)?);
    let base = emitter.pointer_to(base, source)?;
    let mut operands = SmallVec::<[Word; 8]>::from_slice(&[base.id]);
    for &index in indices {
        operands.push(emitter.operand(index)?.id);
    }
    let class = emitter.storage_class(base)?;
    let ty = emitter.out().ty(SpirvType::Pointer(class, reached));
    Ok(emitter.emit(op, ty, &operands))
}

fn offset_in_bytes(emitter: &mut FunctionEmitter<'_, '_>, source: TypeId, indices: &[Value]) -> Written<SpirvValue> {
    let (offset, size_type) = (emitter.shared.byte_offset(source, indices)?, emitter.out().size_type());
    let mut sum = emitter.out().number(size_type, offset.fixed.cast_unsigned());
    for (index, stride) in offset.scaled {
        let (mut index, stride) = (emitter.operand(index)?, emitter.out().number(size_type, stride));
        if index.ty != size_type {
            index = emitter.emit(Op::SConvert, size_type, &[index.id]);
        }
        let step = emitter.emit(Op::IMul, size_type, &[index.id, stride.id]);
        sum = emitter.emit(Op::IAdd, size_type, &[sum.id, step.id]);
    }
    Ok(sum)
}

/// The two words that end an instruction which accesses memory.
fn access_operands(alignment: u64, volatile: bool) -> [Word; 2] {
    let mut mask = MemoryAccess::ALIGNED;
    mask.set(MemoryAccess::VOLATILE, volatile);
    [mask.bits(), alignment.min(1 << 31) as Word]
}

/// The pointer to a `ty`, with the operands that describe the access.
fn accessed(
    emitter: &mut FunctionEmitter<'_, '_>,
    access: Access,
    pointer: Value,
    ty: TypeId,
) -> Written<(SpirvValue, [Word; 2])> {
    let pointee = emitter.ty(ty)?;
    if !emitter.shared.has_same_layout(ty) {
        refuse!("a value is loaded or stored whole, but its type would have another layout in SPIR-V");
    }
    let alignment = access.align.map_or_else(|| emitter.shared.default_alignment(ty), |align| align.bytes());
    Ok((emitter.pointer_to(pointer, pointee)?, access_operands(alignment, access.volatile)))
}

fn check_writable(emitter: &FunctionEmitter<'_, '_>, pointer: SpirvValue) -> Written<()> {
    if emitter.storage_class(pointer)? == StorageClass::UniformConstant {
        refuse!("it writes to constant memory");
    }
    Ok(())
}

pub(super) fn load(
    emitter: &mut FunctionEmitter<'_, '_>,
    access: Access,
    pointer: Value,
    ty: TypeId,
) -> Written<SpirvValue> {
    let ((pointer, [mask, alignment]), ty) = (accessed(emitter, access, pointer, ty)?, emitter.ty(ty)?);
    Ok(emitter.emit(Op::Load, ty, &[pointer.id, mask, alignment]))
}

pub(super) fn store(
    emitter: &mut FunctionEmitter<'_, '_>,
    access: Access,
    value: Value,
    pointer: Value,
) -> Written<()> {
    let (pointer, [mask, alignment]) = accessed(emitter, access, pointer, emitter.type_of(value))?;
    check_writable(emitter, pointer)?;
    let value = emitter.plain_operand(value)?;
    emitter.emit_void(Op::Store, &[pointer.id, value.id, mask, alignment]);
    Ok(())
}

/// `llvm.memcpy`
pub(super) fn copy(emitter: &mut FunctionEmitter<'_, '_>, site: CallSite<'_>) -> Written<()> {
    let &[target, source, length, .., volatile] = site.args else { refuse!("llvm.memcpy has too few arguments") };
    let (byte, length) = (emitter.ty(TypeId::I8)?, emitter.operand(length)?);
    if !matches!(emitter.out().type_of_id(length.ty), SpirvType::Int(_)) {
        refuse!("the length of llvm.memcpy has an odd width");
    }
    let (target, source) = (emitter.pointer_to(target, byte)?, emitter.pointer_to(source, byte)?);
    check_writable(emitter, target)?;
    let stated = |position| match (site.arg_align(position), site.args) {
        (Some(bytes), _) => bytes,
        // Before release 7, the alignment is an argument.
        (_, &[_, _, _, bytes, _]) => emitter.module.as_int(bytes).unwrap_or(1),
        _ => 1,
    };
    let alignment = Some(stated(0).min(stated(1))).filter(|bytes| bytes.is_power_of_two()).unwrap_or(1);
    emitter.copy_memory(target, source, length, &access_operands(alignment, !emitter.module.is_zero(volatile)));
    Ok(())
}
