//! `atomicrmw` as a loop around `cmpxchg`.

use bitlathe_ir::IntPredicate::{Eq, Sgt, Slt, Uge, Ugt, Ult};
use bitlathe_ir::{Access, Align, BinOp, CastOp, CmpXchg, Intrinsic, Op, Ordering, RmwOp, Value};

use super::emitter::Emitter;
use super::format::FloatEncoding;
use super::{float, memory};

pub(super) fn expand(
    emit: &mut Emitter<'_, '_>,
    op: RmwOp,
    access: Access,
    pointer: Value,
    value: Value,
) -> Option<Value> {
    let (ty, module) = (emit.ty, emit.module());
    let (layout, element) = (memory::layout_of(emit, ty)?, module.scalar_type(ty));
    let is_pointer = module.address_space(element).is_some();
    let is_float = module.float_kind(element).is_some();
    let is_whole = layout.bits.is_power_of_two() && (8..=1024).contains(&layout.bits) && !access.elementwise;
    if !is_whole || (is_pointer && element != ty) || (is_float && FloatEncoding::of(emit, value).is_none()) {
        return None;
    }
    let failure = match access.atomic?.ordering {
        Ordering::AcqRel => Ordering::Acquire,
        Ordering::Release => Ordering::Monotonic,
        same => same,
    };
    // `cmpxchg` takes no floats, and comparing them as numbers would never end for a NaN.
    let int = emit.ints_like(element, layout.bits as u32);
    let [to_int, from_int] = if is_pointer { [CastOp::PtrToInt, CastOp::IntToPtr] } else { [CastOp::BitCast; 2] };
    let pointer = memory::pointer_to(emit, int, pointer);
    let mut is_known = true;
    // A GPU may exchange nothing narrower than 32 bits.
    let old = if op == RmwOp::Xchg && int != ty && layout.bits >= 32 {
        let value = emit.cast(to_int, value, int);
        emit.build().insert(Op::AtomicRmw(op, access), int, &[pointer, value]).into()
    } else {
        // This is only a first guess. It is volatile so that no optimiser takes the racing read for `undef`.
        let mut guess = Access::new(access.align.or(Align::from_bytes(layout.bits / 8)));
        guess.volatile = true;
        let first = emit.build().insert(Op::Load(guess), int, &[pointer]).into();
        let pair = emit.editor.module_mut().cmpxchg_type(int);
        emit.repeat(first, |emit, expected| {
            let old = emit.cast(from_int, expected, ty);
            let new = updated(emit, op, old, value);
            is_known = new.is_some();
            let new = emit.cast(to_int, new.unwrap_or(old), int);
            let exchange = Op::CmpXchg(CmpXchg::new(access, failure));
            let outcome = emit.build().insert(exchange, pair, &[pointer, expected, new]).into();
            (emit.build().extract_value(outcome, &[0]), emit.build().extract_value(outcome, &[1]))
        })
    };
    // For an unknown operation the loop changes nothing, and the instruction stays.
    is_known.then(|| emit.cast(from_int, old, ty))
}

/// What the memory holds after the operation.
fn updated(emit: &mut Emitter<'_, '_>, op: RmwOp, old: Value, value: Value) -> Option<Value> {
    let mut extreme = |intrinsic| float::extreme(emit, intrinsic, old, value);
    Some(match op {
        RmwOp::Xchg => value,
        RmwOp::FMax => extreme(Intrinsic::MAXNUM)?,
        RmwOp::FMin => extreme(Intrinsic::MINNUM)?,
        RmwOp::FMaximum => extreme(Intrinsic::MAXIMUM)?,
        RmwOp::FMinimum => extreme(Intrinsic::MINIMUM)?,
        RmwOp::FMaximumNum => extreme(Intrinsic::MAXIMUMNUM)?,
        RmwOp::FMinimumNum => extreme(Intrinsic::MINIMUMNUM)?,
        RmwOp::Add => emit.add(old, value),
        RmwOp::Sub => emit.sub(old, value),
        RmwOp::And => emit.and(old, value),
        RmwOp::Or => emit.or(old, value),
        RmwOp::Xor => emit.xor(old, value),
        RmwOp::FAdd => emit.fadd(old, value),
        RmwOp::FSub => emit.fsub(old, value),
        RmwOp::Max => emit.pick(Sgt, old, value),
        RmwOp::Min => emit.pick(Slt, old, value),
        RmwOp::UMax => emit.pick(Ugt, old, value),
        RmwOp::UMin => emit.pick(Ult, old, value),
        RmwOp::Nand => {
            let both = emit.and(old, value);
            emit.not(both)
        }
        RmwOp::UIncWrap => {
            let (wraps, zero) = (emit.icmp(Uge, old, value), emit.zero(emit.ty));
            let next = emit.with_number(BinOp::Add, old, 1);
            emit.select(wraps, zero, next)
        }
        RmwOp::UDecWrap => {
            let (is_zero, is_above) = (emit.compare_with_zero(Eq, old), emit.icmp(Ugt, old, value));
            let (wraps, previous) = (emit.or(is_zero, is_above), emit.with_number(BinOp::Sub, old, 1));
            emit.select(wraps, value, previous)
        }
        RmwOp::USubCond | RmwOp::USubSat => {
            let (fits, difference) = (emit.icmp(Uge, old, value), emit.sub(old, value));
            let otherwise = if op == RmwOp::USubCond { old } else { emit.zero(emit.ty) };
            emit.select(fits, difference, otherwise)
        }
        _ => return None,
    })
}
