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

/// The bounds of an integer of up to 64 bits, read with or without a sign.
fn bounds(editor: &Editor<'_>, value: Value, signed: bool) -> Option<Bounds> {
    BoundsSearch { editor, steps: MOST_STEPS }.read(value, signed)
}

/// How many instructions one search looks at. This keeps the pass linear, and ends the search round a loop.
const MOST_STEPS: u32 = 24;

/// Works out bounds from the instructions that compute a value. They hold whenever the value is not poison.
struct BoundsSearch<'e, 'm> {
    editor: &'e Editor<'m>,
    steps: u32,
}

impl BoundsSearch<'_, '_> {
    fn read(&mut self, value: Value, signed: bool) -> Option<Bounds> {
        let bits = self.bits(value)?;
        Some(wrapped(self.unwrapped(value, bits), bits, signed))
    }

    fn bits(&self, value: Value) -> Option<u32> {
        self.editor.module().int_bits(self.editor.type_of(value)).filter(|bits| (1..=64).contains(bits))
    }

    /// Bounds for a number whose low bits are the value. They need not fit its type.
    fn unwrapped(&mut self, value: Value, bits: u32) -> Option<Bounds> {
        let Some(inst) = value.as_inst() else {
            return self.editor.module().as_signed_int(value).map(|number| (number.into(), number.into()));
        };
        self.steps = self.steps.checked_sub(1)?;
        let body = self.editor.body();
        match (body.inst(inst).op, body.operands(inst)) {
            (Op::Cast(CastOp::ZExt, _), &[source]) => self.read(source, false),
            (Op::Cast(CastOp::SExt, _), &[source]) => self.read(source, true),
            (Op::Cast(CastOp::Trunc, _), &[source]) => self.unwrapped(source, self.bits(source)?),
            (Op::Binary(op, _), &[left, right]) => self.binary(op, left, right, bits),
            (Op::Select(_), &[_, then, otherwise]) => self.any_of([then, otherwise].into_iter()),
            (Op::Phi(_), operands) if operands.len() <= MOST_STEPS as usize => {
                self.any_of(body.as_phi(inst)?.incoming().map(|(value, _)| value))
            }
            _ => None,
        }
    }

    fn any_of(&mut self, values: impl Iterator<Item = Value>) -> Option<Bounds> {
        values.map(|value| self.read(value, true)).reduce(|one, other| {
            let (one, other) = (one?, other?);
            Some((one.0.min(other.0), one.1.max(other.1)))
        })?
    }

    fn binary(&mut self, op: BinOp, left: Value, right: Value, bits: u32) -> Option<Bounds> {
        use BinOp::*;
        let signed = matches!(op, Add | Sub | Mul | SDiv | SRem | AShr);
        let (a, b) = (self.read(left, signed)?, self.read(right, signed && op != AShr)?);
        let corners = |apply: &dyn Fn(i128, i128) -> i128| {
            let all = [apply(a.0, b.0), apply(a.0, b.1), apply(a.1, b.0), apply(a.1, b.1)];
            all.into_iter().min().zip(all.into_iter().max())
        };
        let magnitude = |(least, greatest): Bounds| greatest.max(-least);
        let all_bits = || (a.1.max(b.1) as u128 + 1).next_power_of_two() as i128 - 1;
        // A shift by the width or more is poison, and a division by zero is undefined, so neither counts.
        match op {
            Add => Some((a.0 + b.0, a.1 + b.1)),
            Sub => Some((a.0 - b.1, a.1 - b.0)),
            Mul => corners(&|a, b| a * b),
            LShr | AShr => corners(&|a, b| a >> b.min(i128::from(bits) - 1)),
            UDiv => corners(&|a, b| a / b.max(1)),
            SDiv if a.0 >= 0 && b.0 >= 0 => Some((0, a.1)),
            SDiv => Some((-magnitude(a), magnitude(a))),
            URem => Some((0, a.1.min(b.1.max(1) - 1))),
            SRem => {
                let most = magnitude(b).max(1) - 1;
                Some((a.0.clamp(-most, 0), a.1.clamp(0, most)))
            }
            And => Some((0, a.1.min(b.1))),
            Or => Some((a.0.max(b.0), all_bits())),
            Xor => Some((0, all_bits())),
            _ => None,
        }
    }
}

/// The bounds of the low `bits` of a number. Those that wrap around in this reading of the bits say nothing.
fn wrapped(bounds: Option<Bounds>, bits: u32, signed: bool) -> Bounds {
    let count = 1i128 << bits;
    let least = if signed { -count / 2 } else { 0 };
    let whole = (least, least + count - 1);
    let moved = bounds.map(|(low, high)| {
        let start = least + ((low - least) & (count - 1));
        (start, start.saturating_add(high.saturating_sub(low)))
    });
    moved.filter(|moved| moved.1 <= whole.1).unwrap_or(whole)
}

#[cfg(test)]
mod tests {
    use alloc::format;
    use alloc::vec::Vec;

    use bitlathe_ir::TypeId;
    use bitlathe_ir::fold::Folder;
    use bitlathe_ir::text::parse;

    use super::*;

    /// Every operation on every pair of some ranges, against the folder on all the numbers in them.
    #[test]
    fn every_result_lies_within_its_bounds() {
        let ranges = [("zext", 0), ("sext", 0), ("zext", 5), ("zext", 126), ("sext", -6), ("zext", -128)];
        let operations = "add sub mul udiv sdiv urem srem lshr ashr and or xor".split(' ');
        let pairs = || ranges.iter().flat_map(|a| ranges.iter().map(move |b| (a, b)));
        let mut narrowed = 0;
        for (op, (a, b)) in operations.flat_map(|op| pairs().map(move |pair| (op, pair))) {
            let text = format!(
                "define i8 @f(i2 %x, i2 %y) {{ %p = {} i2 %x to i8  %q = {} i2 %y to i8
                 %a = add i8 %p, {}  %b = add i8 %q, {}  %r = {op} i8 %a, %b  ret i8 %r }}",
                a.0, b.0, a.1, b.1
            );
            let mut module = parse(text.as_bytes()).unwrap();
            let (function, mut folder) = (module.find_global("f").unwrap(), Folder::new(&module));
            module.edit(function, |editor| {
                let result = editor.body().insts().collect::<Vec<_>>()[4];
                let [unsigned, signed] = [false, true].map(|sign| bounds(editor, result.into(), sign).unwrap());
                narrowed += usize::from(signed != (-128, 127));
                let numbers = |&(cast, offset): &(&str, i32)| {
                    let least = if cast == "sext" { offset - 2 } else { offset };
                    (0..4).map(move |step| (least + step) as u8)
                };
                for pair in numbers(a).flat_map(|x| numbers(b).map(move |y| [x, y])) {
                    let (op, module) = (editor.body().inst(result).op, editor.module_mut());
                    let operands = pair.map(|number| module.int(TypeId::I8, number.into()));
                    let folded = folder.fold(module, op, TypeId::I8, &operands).and_then(|it| module.as_int(it));
                    let Some(number) = folded else { continue };
                    assert!((unsigned.0..=unsigned.1).contains(&number.into()), "{text}: {pair:?}");
                    assert!((signed.0..=signed.1).contains(&(number as i8).into()), "{text}: {pair:?}");
                }
            });
        }
        assert!(narrowed > 250, "only {narrowed} results have bounds");
    }
}
