//! Division of integers of 65 to 128 bits. It takes a loop, so all divisions of a module share one function.

use bitlathe_ir::edit::{Builder, Editor};
use bitlathe_ir::{BinOp, GlobalId, IntPredicate, Linkage, Module, TypeId, Value};

use super::words::IntegerSteps;

/// The function `(dividend, divisor, wants_remainder)` on unsigned 128-bit numbers, once a division has asked for it.
#[derive(Debug, Default)]
pub(super) struct WideDivision {
    function: Option<GlobalId>,
}

impl WideDivision {
    pub(super) fn divide(&mut self, build: &mut Builder<'_, '_>, operator: BinOp, left: Value, right: Value) -> Value {
        let (ty, signed) = (build.type_of(left), matches!(operator, BinOp::SDiv | BinOp::SRem));
        let wants_remainder = matches!(operator, BinOp::URem | BinOp::SRem);
        let [left, right] = [left, right].map(|operand| build.with_bits(operand, 128, signed));
        let (whole, choice) = (build.type_of(left), build.int(TypeId::I1, wants_remainder.into()));
        let function = *self.function.get_or_insert_with(|| {
            build.module_mut().declare_function("bitlathe.divide.i128", whole, &[whole, whole, TypeId::I1])
        });
        if !signed {
            let result = build.call(function, &[left, right, choice]);
            return build.zext_or_trunc(result, ty);
        }
        let [left_sign, right_sign] = [left, right].map(|operand| sign_of(build, operand));
        let magnitudes = [negate_if(build, left, left_sign), negate_if(build, right, right_sign)];
        let result = build.call(function, &[magnitudes[0], magnitudes[1], choice]);
        let sign = if wants_remainder { left_sign } else { build.binary(BinOp::Xor, left_sign, right_sign) };
        let result = negate_if(build, result, sign);
        build.zext_or_trunc(result, ty)
    }

    /// Defines the function if it is wanted and has no body yet. Its own operations must then be rewritten.
    pub(super) fn take_new_function(&self, module: &mut Module) -> Option<GlobalId> {
        let function = self.function.filter(|&function| module.is_declaration(function))?;
        module.global_mut(function).linkage = Linkage::Internal;
        module.edit(function, define);
        Some(function)
    }
}

/// Whether an integer is negative.
pub(super) fn sign_of(build: &mut Builder<'_, '_>, value: Value) -> Value {
    let zero = build.int(build.type_of(value), 0);
    build.icmp(IntPredicate::Slt, value, zero)
}

pub(super) fn negate_if(build: &mut Builder<'_, '_>, value: Value, condition: Value) -> Value {
    let zero = build.int(build.type_of(value), 0);
    let negated = build.binary(BinOp::Sub, zero, value);
    build.select(condition, negated, value)
}

/// Long division in base 2. Each step moves the top bit of the dividend into the remainder, and the bit that this frees
/// at the bottom takes a bit of the quotient. The remainder never overflows: after `n` steps it has at most `n` bits.
fn define(editor: &mut Editor<'_>) {
    let [dividend, divisor, wants_remainder] = [0, 1, 2].map(Value::arg);
    let (ty, [entry, step, exit]) = (editor.type_of(dividend), [(); 3].map(|()| editor.append_block()));
    editor.at_end(entry).br(step);

    let build = &mut editor.at_end(step);
    let (zero, steps) = (build.int(ty, 0), build.int(TypeId::I32, 128));
    let starts = [(ty, dividend), (ty, zero), (TypeId::I32, steps)];
    let phis @ [bits, remainder, count] = starts.map(|(ty, start)| build.phi(ty, &[(start, entry)]));
    let append_bit = |build: &mut Builder<'_, '_>, number, bit| {
        let (doubled, bit) = (build.binary(BinOp::Add, number, number), build.zext_or_trunc(bit, ty));
        build.binary(BinOp::Or, doubled, bit)
    };
    let top_bit = sign_of(build, bits);
    let remainder = append_bit(build, remainder, top_bit);
    let fits = build.icmp(IntPredicate::Uge, remainder, divisor);
    let reduced = build.binary(BinOp::Sub, remainder, divisor);
    let (remainder, bits) = (build.select(fits, reduced, remainder), append_bit(build, bits, fits));
    let (count, none) = (build.with_number(BinOp::Sub, count, 1), build.int(TypeId::I32, 0));
    let is_done = build.icmp(IntPredicate::Eq, count, none);
    build.cond_br(is_done, exit, step);
    phis.into_iter().zip([bits, remainder, count]).for_each(|(phi, next)| editor.add_incoming(phi, next, step));

    let build = &mut editor.at_end(exit);
    let result = build.select(wants_remainder, remainder, bits);
    build.ret(Some(result));
}
