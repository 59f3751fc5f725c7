//! The intrinsics on addresses and memory: copies and fills as loops, and masked accesses lane by lane.

use bitlathe_ir::datalayout::TypeLayout;
use bitlathe_ir::{Access, Align, BinOp, CastOp, Flags, IntPredicate, Intrinsic, Op, TypeId, Value};

use super::emitter::Emitter;

/// OpenCL's `constant` address space, which cannot be cast to the generic one.
const SPIR_CONSTANT_SPACE: u32 = 2;

pub(super) fn expand(emit: &mut Emitter<'_, '_>, intrinsic: Intrinsic, args: &[Value]) -> Option<Value> {
    use Intrinsic as I;
    let ty = emit.ty;
    match (intrinsic, args) {
        (I::PTRMASK, &[pointer, mask]) => {
            // An offset from the pointer keeps its provenance, which `inttoptr` would lose.
            let mask = emit.resize(mask, index_bits(emit, pointer)?, false);
            let address = emit.cast(CastOp::PtrToInt, pointer, emit.type_of(mask));
            let masked = emit.and(address, mask);
            let offset = emit.sub(masked, address);
            let moved = element_address(emit, TypeId::I8, pointer, offset);
            Some(emit.build().pointer_cast(moved, ty))
        }
        (I::LOAD_RELATIVE, &[table, offset]) => {
            let entry = element_address(emit, TypeId::I8, table, offset);
            let entry = pointer_to(emit, TypeId::I32, entry);
            let distance = emit.build().load(TypeId::I32, entry, Align::from_bytes(4));
            Some(element_address(emit, TypeId::I8, table, distance))
        }
        (I::MEMCPY | I::MEMCPY_INLINE | I::MEMMOVE | I::MEMSET | I::MEMSET_INLINE, _) => {
            copy_or_fill(emit, intrinsic, args)
        }
        (I::EXPERIMENTAL_MEMSET_PATTERN, &[destination, pattern, count, volatile]) => {
            let unit = emit.type_of(pattern);
            let align = align_at(argument_align(emit, 0).unwrap_or(Align::ONE), layout_of(emit, unit)?.size);
            let access = access(align, !emit.module().is_zero(volatile));
            let count = unsigned_index(emit, count, destination)?;
            Some(count_up(emit, count, |emit, index| store_element(emit, access, pattern, destination, index)))
        }
        // Up to release 21, an argument gives the alignment.
        (I::MASKED_LOAD | I::MASKED_GATHER | I::MASKED_EXPANDLOAD, &[pointer, ref align @ .., mask, fallback]) => {
            MaskedLanes::new(emit, intrinsic, ty, (0, pointer), align, mask)?.load(emit, fallback)
        }
        (I::MASKED_STORE | I::MASKED_SCATTER | I::MASKED_COMPRESSSTORE, &[vector, pointer, ref align @ .., mask]) => {
            MaskedLanes::new(emit, intrinsic, emit.type_of(vector), (1, pointer), align, mask)?.store(emit, vector)
        }
        _ => None,
    }
}

pub(super) fn layout_of(emit: &Emitter<'_, '_>, ty: TypeId) -> Option<TypeLayout> {
    emit.target.layouts.as_ref()?.borrow_mut().of(emit.module(), ty)
}

fn space_of(emit: &Emitter<'_, '_>, pointer: Value) -> Option<u32> {
    emit.module().address_space(emit.module().scalar_type(emit.type_of(pointer)))
}

fn index_bits(emit: &Emitter<'_, '_>, pointer: Value) -> Option<u32> {
    Some(emit.target.layouts.as_ref()?.borrow().data_layout().index_bits(space_of(emit, pointer)?))
}

/// `getelementptr` extends the sign of a narrow index, but a length has no sign.
fn unsigned_index(emit: &mut Emitter<'_, '_>, count: Value, pointer: Value) -> Option<Value> {
    let bits = index_bits(emit, pointer)?;
    Some(match emit.module().as_int(count) {
        Some(known) => {
            let ty = emit.ints_like(TypeId::I8, bits);
            emit.int(ty, known)
        }
        None => emit.resize(count, bits, false),
    })
}

/// The same pointer, or vector of pointers, with another pointee.
pub(super) fn pointer_to(emit: &mut Emitter<'_, '_>, pointee: TypeId, pointer: Value) -> Value {
    let (shape, space) = (emit.type_of(pointer), space_of(emit, pointer).unwrap_or(0));
    let scalar = emit.editor.module_mut().pointer_type(pointee, space);
    let ty = emit.editor.module_mut().shaped_like(shape, scalar);
    emit.cast(CastOp::BitCast, pointer, ty)
}

fn element_address(emit: &mut Emitter<'_, '_>, element: TypeId, base: Value, index: Value) -> Value {
    let base = pointer_to(emit, element, base);
    emit.build().gep_with_flags(element, Flags::empty(), base, &[index])
}

fn argument_align(emit: &Emitter<'_, '_>, position: u32) -> Option<Align> {
    Align::from_bytes(emit.editor.body().as_call(emit.module(), emit.inst)?.arg_align(position)?)
}

/// The alignment of every address that lies a multiple of `stride` bytes after one with the alignment `base`.
fn align_at(base: Align, stride: u64) -> Align {
    Align::from_log2(stride.trailing_zeros()).map_or(base, |align| align.min(base))
}

fn access(align: Align, volatile: bool) -> Access {
    let mut access = Access::new(Some(align));
    access.volatile = volatile;
    access
}

fn store_element(emit: &mut Emitter<'_, '_>, access: Access, value: Value, base: Value, index: Value) {
    let address = element_address(emit, emit.type_of(value), base, index);
    emit.build().insert(Op::Store(access), TypeId::VOID, &[value, address]);
}

/// Emits a loop that runs `step` for each index below `count`.
fn count_up(emit: &mut Emitter<'_, '_>, count: Value, step: impl FnOnce(&mut Emitter<'_, '_>, Value)) -> Value {
    let zero = emit.zero(emit.type_of(count));
    let has_work = match emit.module().as_int(count) {
        Some(1) => {
            step(emit, zero);
            return emit.nothing();
        }
        Some(known) => emit.int(TypeId::I1, (known != 0).into()),
        None => emit.icmp(IntPredicate::Ne, count, zero),
    };
    emit.when(has_work, None, |emit| {
        emit.repeat(zero, |emit, index| {
            step(emit, index);
            let next = emit.with_number(BinOp::Add, index, 1);
            (next, emit.icmp(IntPredicate::Eq, next, count))
        })
    })
}

/// A loop over the widest integers that the alignments and a constant length allow.
fn copy_or_fill(emit: &mut Emitter<'_, '_>, intrinsic: Intrinsic, args: &[Value]) -> Option<Value> {
    // Before release 7, an argument gives the alignment. Bytes are right for that form too.
    let &[destination, source, length, .., volatile] = args else { return None };
    let is_fill = matches!(intrinsic, Intrinsic::MEMSET | Intrinsic::MEMSET_INLINE);
    let known_length = emit.module().as_int(length);
    let aligns = (0..if is_fill { 1 } else { 2 }).map(|position| argument_align(emit, position).unwrap_or(Align::ONE));
    let align = align_at(aligns.min()?, known_length.unwrap_or(1) | 8);
    let (unit, access) =
        (emit.ints_like(TypeId::I8, 8 << align.log2()), access(align, !emit.module().is_zero(volatile)));
    let count = known_length.map_or(length, |length| emit.int(TypeId::I64, length / align.bytes()));
    let count = unsigned_index(emit, count, destination)?;
    if is_fill {
        const EVERY_BYTE: u64 = u64::MAX / 0xff;
        let pattern = match emit.module().as_int(source) {
            Some(byte) => emit.int(unit, byte.wrapping_mul(EVERY_BYTE)),
            None if unit == TypeId::I8 => source,
            None => {
                let byte = emit.cast(CastOp::ZExt, source, unit);
                emit.with_number(BinOp::Mul, byte, EVERY_BYTE)
            }
        };
        return Some(count_up(emit, count, |emit, index| store_element(emit, access, pattern, destination, index)));
    }
    let backwards = if intrinsic == Intrinsic::MEMMOVE { must_go_backwards(emit, destination, source)? } else { None };
    Some(count_up(emit, count, |emit, step| {
        let index = backwards.map_or(step, |backwards| {
            let complement = emit.not(step);
            let from_end = emit.add(count, complement);
            emit.select(backwards, from_end, step)
        });
        let address = element_address(emit, unit, source, index);
        let value = emit.build().insert(Op::Load(access), unit, &[address]).into();
        store_element(emit, access, value, destination, index);
    }))
}

/// Whether the destination lies above the source. The inner `None` means that the two cannot overlap.
fn must_go_backwards(emit: &mut Emitter<'_, '_>, destination: Value, source: Value) -> Option<Option<Value>> {
    let spaces = [space_of(emit, destination)?, space_of(emit, source)?];
    let mut common = spaces[0];
    if spaces[0] != spaces[1] {
        common = emit.target.flat_space?;
        if !spaces.contains(&common) || (common != 0 && spaces.contains(&SPIR_CONSTANT_SPACE)) {
            return Some(None);
        }
    }
    let ty = emit.editor.module_mut().pointer_type(TypeId::I8, common);
    let [destination, source] = [destination, source].map(|pointer| emit.build().pointer_cast(pointer, ty));
    Some(Some(emit.icmp(IntPredicate::Ugt, destination, source)))
}

/// The addresses of the lanes of a masked access.
struct MaskedLanes {
    /// A vector with a pointer for each lane, or the address of the first element.
    pointer: Value,
    mask: Value,
    element: TypeId,
    align: Align,
    /// Whether only the active lanes have a place in memory, one after another.
    is_packed: bool,
    /// The index of the next lane's element.
    index: Value,
}

impl MaskedLanes {
    fn new(
        emit: &mut Emitter<'_, '_>,
        intrinsic: Intrinsic,
        vector: TypeId,
        (position, pointer): (u32, Value),
        align_argument: &[Value],
        mask: Value,
    ) -> Option<Self> {
        let element = emit.module().scalar_type(vector);
        let layout = layout_of(emit, element)?;
        let stated = match align_argument.first() {
            Some(&bytes) => Align::from_bytes(emit.module().as_int(bytes)?),
            None => argument_align(emit, position),
        };
        let mut align = stated.unwrap_or(Align::ONE);
        if emit.lane_count(emit.type_of(pointer)).is_none() {
            // In memory, the lanes of a vector such as `<4 x i1>` lie closer together than the elements of an array.
            align = Some(align_at(align, layout.size)).filter(|_| layout.bits == 8 * layout.size)?;
        }
        let is_packed = matches!(intrinsic, Intrinsic::MASKED_EXPANDLOAD | Intrinsic::MASKED_COMPRESSSTORE);
        Some(Self { pointer, mask, element, align, is_packed, index: emit.zero(TypeId::I32) })
    }

    /// Whether a lane is active, and its address. The lanes must be asked for in order.
    fn next(&mut self, emit: &mut Emitter<'_, '_>, lane: u32) -> (Value, Value) {
        let known = emit.editor.module_mut().const_element(self.mask, lane as usize);
        let is_active = known.unwrap_or_else(|| emit.lane(self.mask, lane));
        if emit.lane_count(emit.type_of(self.pointer)).is_some() {
            let address = emit.lane(self.pointer, lane);
            return (is_active, pointer_to(emit, self.element, address));
        }
        let address = element_address(emit, self.element, self.pointer, self.index);
        self.index = if self.is_packed {
            let step = emit.cast(CastOp::ZExt, is_active, TypeId::I32);
            emit.add(self.index, step)
        } else {
            emit.int(TypeId::I32, u64::from(lane) + 1)
        };
        (is_active, address)
    }

    fn load(mut self, emit: &mut Emitter<'_, '_>, fallback: Value) -> Option<Value> {
        Some((0..emit.lane_count(emit.ty)?).fold(fallback, |vector, lane| {
            let (is_active, address) = self.next(emit, lane);
            emit.when(is_active, Some(vector), |emit| {
                let element = emit.build().load(self.element, address, Some(self.align));
                emit.with_lane(vector, lane, element)
            })
        }))
    }

    fn store(mut self, emit: &mut Emitter<'_, '_>, vector: Value) -> Option<Value> {
        for lane in 0..emit.lane_count(emit.type_of(vector))? {
            let (is_active, address) = self.next(emit, lane);
            emit.when(is_active, None, |emit| {
                let element = emit.lane(vector, lane);
                emit.build().store(element, address, Some(self.align)).into()
            });
        }
        Some(emit.nothing())
    }
}
