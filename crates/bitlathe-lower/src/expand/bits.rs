//! Counting, rotating and permuting the bits of integers.

use bitlathe_ir::BinOp::{And, LShr, Shl, Sub, URem};
use bitlathe_ir::{IntPredicate, Intrinsic, Value};

use super::emitter::Emitter;

/// Whether the expansion has a step for each bit.
pub(super) fn goes_bit_by_bit(intrinsic: Intrinsic) -> bool {
    matches!(intrinsic, Intrinsic::CLMUL | Intrinsic::PDEP | Intrinsic::PEXT)
}

pub(super) fn expand(emit: &mut Emitter<'_, '_>, intrinsic: Intrinsic, args: &[Value]) -> Option<Value> {
    let bits = emit.width(*args.first()?)?;
    Some(match (intrinsic, args) {
        (Intrinsic::CTPOP, &[value]) => count_ones(emit, value, bits),
        (Intrinsic::CTLZ, &[value, _]) => {
            let smeared = powers_of_two(1, bits).fold(value, |so_far, distance| {
                let shifted = emit.with_number(LShr, so_far, distance.into());
                emit.or(so_far, shifted)
            });
            let leading = emit.not(smeared);
            count_ones(emit, leading, bits)
        }
        (Intrinsic::CTTZ, &[value, _]) => {
            let (inverted, decremented) = (emit.not(value), emit.with_number(Sub, value, 1));
            let trailing = emit.and(inverted, decremented);
            count_ones(emit, trailing, bits)
        }
        (Intrinsic::BSWAP, &[value]) => reverse(emit, value, bits, 8),
        (Intrinsic::BITREVERSE, &[value]) => reverse(emit, value, bits, 1),
        (Intrinsic::FSHL | Intrinsic::FSHR, &[high, low, count]) => {
            funnel_shift(emit, [high, low], count, bits, intrinsic == Intrinsic::FSHL)
        }
        (_, &[value, mask]) if goes_bit_by_bit(intrinsic) => bit_by_bit(emit, intrinsic, value, mask, bits),
        _ => return None,
    })
}

fn powers_of_two(first: u32, end: u32) -> impl Iterator<Item = u32> {
    (first.ilog2()..u32::BITS).map(|exponent| 1 << exponent).take_while(move |&power| power < end)
}

/// Cuts a number into fields of `size` bits. Gives the even fields, and the odd ones moved down to their place.
fn split_fields(emit: &mut Emitter<'_, '_>, value: Value, size: u32) -> [Value; 2] {
    let mask = emit.bit_pattern(emit.type_of(value), |bit| bit & size == 0);
    let shifted = emit.with_number(LShr, value, size.into());
    [value, shifted].map(|fields| emit.and(fields, mask))
}

fn count_ones(emit: &mut Emitter<'_, '_>, value: Value, bits: u32) -> Value {
    powers_of_two(1, bits).fold(value, |counts, size| {
        let [even, odd] = split_fields(emit, counts, size);
        emit.add(even, odd)
    })
}

/// Reverses the order of the fields of `unit` bits, by swapping ever larger neighbours.
fn reverse(emit: &mut Emitter<'_, '_>, value: Value, bits: u32, unit: u32) -> Value {
    let padded_bits = bits.next_power_of_two();
    let padded = emit.resize(value, padded_bits, false);
    let reversed = powers_of_two(unit, padded_bits).fold(padded, |so_far, size| {
        let [even, odd] = split_fields(emit, so_far, size);
        let raised = emit.with_number(Shl, even, size.into());
        emit.or(raised, odd)
    });
    if padded_bits == bits {
        return reversed;
    }
    let aligned = emit.with_number(LShr, reversed, (padded_bits - bits).into());
    emit.resize(aligned, bits, false)
}

fn funnel_shift(emit: &mut Emitter<'_, '_>, [high, low]: [Value; 2], count: Value, bits: u32, leftward: bool) -> Value {
    let (width, unshifted) = (u64::from(bits), if leftward { high } else { low });
    let known = if bits == 1 { Some(0) } else { emit.module().as_splat_int(count).filter(|_| bits <= 64) };
    let (high, low) = match known.map(|count| count % width) {
        Some(0) => return unshifted,
        Some(count) => {
            let up = if leftward { count } else { width - count };
            (emit.with_number(Shl, high, up), emit.with_number(LShr, low, width - up))
        }
        None => {
            let count = match bits.is_power_of_two() {
                true => emit.with_number(And, count, width - 1),
                false => emit.with_number(URem, count, width),
            };
            // A shift by the whole width is poison, so the other half moves by one bit and then by the rest.
            let last = emit.int(emit.ty, width - 1);
            let rest = emit.sub(last, count);
            if leftward {
                let low = emit.with_number(LShr, low, 1);
                (emit.shl(high, count), emit.lshr(low, rest))
            } else {
                let high = emit.with_number(Shl, high, 1);
                (emit.shl(high, rest), emit.lshr(low, count))
            }
        }
    };
    emit.or(high, low)
}

/// `clmul`, `pdep` and `pext` each combine one term for every bit that is set in the second operand.
fn bit_by_bit(emit: &mut Emitter<'_, '_>, intrinsic: Intrinsic, value: Value, mask: Value, bits: u32) -> Value {
    let zero = emit.zero(emit.ty);
    let (mut result, mut set_so_far) = (zero, zero);
    for bit in 0..bits {
        let position = emit.int(emit.ty, bit.into());
        let selector = bit_at(emit, mask, position);
        let term = if intrinsic == Intrinsic::CLMUL {
            emit.shl(value, position)
        } else {
            let [from, to] = if intrinsic == Intrinsic::PDEP { [set_so_far, position] } else { [position, set_so_far] };
            set_so_far = emit.add(set_so_far, selector);
            let moved = bit_at(emit, value, from);
            emit.shl(moved, to)
        };
        let is_set = emit.icmp(IntPredicate::Ne, selector, zero);
        let term = emit.select(is_set, term, zero);
        result = emit.xor(result, term);
    }
    result
}

fn bit_at(emit: &mut Emitter<'_, '_>, value: Value, position: Value) -> Value {
    let shifted = emit.lshr(value, position);
    emit.with_number(And, shifted, 1)
}
