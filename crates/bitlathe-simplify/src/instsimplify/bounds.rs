//! What follows from the least and the greatest value that an integer can have.

use bitlathe_ir::edit::Editor;
use bitlathe_ir::{BinOp, CastOp, IntPredicate, Op, Value};

/// The least and the greatest value, both included.
type Bounds = (i128, i128);

/// The result of an `icmp` of integers of up to 64 bits, if it is the same for all values within their bounds.
pub(super) fn compare_by_bounds(editor: &Editor<'_>, test: IntPredicate, left: Value, right: Value) -> Option<bool> {
    use IntPredicate::*;
    let both = |signed| Some((bounds(editor, left, signed)?, bounds(editor, right, signed)?));
    let is_less = |(left, right): (Bounds, Bounds)| (left.1 < right.0 || left.0 >= right.1).then_some(left.1 < right.0);
    let are_apart = |(left, right): (Bounds, Bounds)| left.1 < right.0 || right.1 < left.0;
    let (left, right) = both(matches!(test, Sgt | Sge | Slt | Sle))?;
    match test {
        Ult | Slt => is_less((left, right)),
        Ugt | Sgt => is_less((right, left)),
        Uge | Sge => is_less((left, right)).map(|less| !less),
        Ule | Sle => is_less((right, left)).map(|greater| !greater),
        _ => (are_apart((left, right)) || are_apart(both(true)?)).then_some(test == Ne),
    }
}

/// Whether `mask` has every bit that `value` can have, so that `and` with it changes nothing.
pub(super) fn covers(editor: &Editor<'_>, mask: Value, value: Value) -> bool {
    let low_bits = editor.module().as_int(mask).map(u64::trailing_ones);
    low_bits.zip(bounds(editor, value, false)).is_some_and(|(low_bits, (_, greatest))| greatest >> low_bits == 0)
}

/// The bounds of an integer, read with or without a sign, as far as its type and its own instruction show them.
fn bounds(editor: &Editor<'_>, value: Value, signed: bool) -> Option<Bounds> {
    let (module, body) = (editor.module(), editor.body());
    let of_type = |value, signed: bool| {
        let count = 1i128 << module.int_bits(editor.type_of(value)).filter(|bits| (1..=64).contains(bits))?;
        Some(if signed { (-count / 2, count / 2 - 1) } else { (0, count - 1) })
    };
    let number = |value| module.as_int(value).map(i128::from);
    let whole = of_type(value, signed)?;
    let narrower = match value.as_inst().map(|inst| (body.inst(inst).op, body.operands(inst))) {
        None => if signed { module.as_signed_int(value).map(i128::from) } else { number(value) }.map(|it| (it, it)),
        Some((Op::Cast(CastOp::ZExt, _), &[source])) => of_type(source, false),
        Some((Op::Cast(CastOp::SExt, _), &[source])) => of_type(source, true),
        Some((Op::Binary(BinOp::And, _), &[left, right])) => number(right).or(number(left)).map(|mask| (0, mask)),
        Some((Op::Binary(BinOp::URem, _), &[_, divisor])) => number(divisor).map(|divisor| (0, (divisor - 1).max(0))),
        _ => None,
    };
    // Bounds that do not fit this reading of the bits wrap around, and say nothing.
    Some(narrower.filter(|narrower| whole.0 <= narrower.0 && narrower.1 <= whole.1).unwrap_or(whole))
}
