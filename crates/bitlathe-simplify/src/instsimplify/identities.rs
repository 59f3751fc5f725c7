//! The identities that hold whatever some operand is, such as `x + 0 == x`.
//!
//! A replacement may be better defined than the instruction, as 0 is for `x - x` when `x` is poison. It must never be less
//! defined. Floating-point arithmetic has no identities here: even `x * 1.0` can change a NaN or flush a denormal number.

use bitlathe_ir::edit::Editor;
use bitlathe_ir::{BinOp, CastOp, Const, IntPredicate, Module, Op, Type, TypeId, Value, WordsId};

use super::bounds::{compare_by_bounds, covers};

/// How far back an extraction looks along a chain of insertions. Without a bound, a long chain would take quadratic time.
const MAX_INSERTIONS: usize = 32;

/// Looks for a value that can replace one instruction.
pub(super) struct Identities<'e, 'm> {
    editor: &'e mut Editor<'m>,
    /// The type of the instruction.
    ty: TypeId,
}

impl<'e, 'm> Identities<'e, 'm> {
    pub(super) fn new(editor: &'e mut Editor<'m>, ty: TypeId) -> Self {
        Self { editor, ty }
    }

    /// The replacement for an instruction with this operation and these operands. The caller checks its type.
    pub(super) fn find(&mut self, op: Op, operands: &[Value]) -> Option<Value> {
        match (op, operands) {
            (Op::Binary(op, _), &[left, right]) => {
                let commutes = matches!(op, BinOp::Add | BinOp::Mul | BinOp::And | BinOp::Or | BinOp::Xor);
                self.binary(op, left, right).or_else(|| if commutes { self.binary(op, right, left) } else { None })
            }
            (Op::ICmp(test, _), &[left, right]) => self.comparison(test, left, right),
            (Op::Cast(op, _), &[value]) => self.cast(op, value),
            (Op::Select(_), &[condition, then, otherwise]) => self.select(condition, then, otherwise),
            (Op::Gep(_), [base, indices @ ..]) => indices.iter().all(|&index| self.is(index, 0)).then_some(*base),
            (Op::FNeg(_), &[value]) => match self.definition(value)? {
                (Op::FNeg(_), &[original]) => Some(original),
                _ => None,
            },
            (Op::Freeze, &[value]) => matches!(self.definition(value)?, (Op::Freeze, _)).then_some(value),
            (Op::ExtractValue(path), &[aggregate]) => self.inserted_member(aggregate, path),
            (Op::ExtractElement, &[vector, index]) => self.inserted_element(vector, index),
            _ => None,
        }
    }

    /// The operation and operands of the instruction that yields `value`. Constant expressions are left to the folder.
    fn definition(&self, value: Value) -> Option<(Op, &[Value])> {
        let (body, inst) = (self.editor.body(), value.as_inst()?);
        Some((body.inst(inst).op, body.operands(inst)))
    }

    /// Whether `value` is the integer `number`, cut to its width, or a vector that repeats it.
    fn is(&self, value: Value, number: i64) -> bool {
        let module = self.editor.module();
        let Some(constant) = module.as_constant(value) else { return false };
        let Some(bits) = module.int_bits(module.scalar_type(module.type_of(value))) else { return false };
        match constant {
            Const::Zero => number == 0,
            Const::Int(word) => word == number as u64 & u64::MAX >> (64 - bits.clamp(1, 64)),
            Const::WideInt(words) => number >= 0 && module.words(words) == &[number as u64][..usize::from(number != 0)],
            Const::Data(bytes) => {
                let lane = &number.to_le_bytes()[..(bits as usize / 8).clamp(1, 8)];
                module.str(bytes).chunks(lane.len()).all(|other| other == lane)
            }
            Const::Aggregate(lanes) => {
                let is_scalar = |lane| module.as_int(lane).is_some();
                lanes.iter().all(|&lane| is_scalar(lane) && self.is(lane, number))
            }
            _ => false,
        }
    }

    fn zero(&mut self) -> Value {
        self.editor.module_mut().zero(self.ty)
    }

    fn binary(&mut self, op: BinOp, left: Value, right: Value) -> Option<Value> {
        use BinOp::*;
        match op {
            Add | Sub | Or | Xor | Shl | LShr | AShr if self.is(right, 0) => Some(left),
            Shl | LShr | AShr | UDiv | SDiv | URem | SRem if self.is(left, 0) && !right.is_constant() => Some(left),
            Mul | UDiv | SDiv if self.is(right, 1) => Some(left),
            And if self.is(right, -1) || covers(self.editor, right, left) => Some(left),
            Or if self.is(right, -1) => Some(right),
            And | Or if left == right => Some(left),
            Sub | Xor if left == right && left.is_local() => Some(self.zero()),
            URem | SRem if self.is(right, 1) => Some(self.zero()),
            // `(x + y) - y`, `(x - y) + y` and `(x ^ y) ^ y` are all `x`.
            _ => match (op, self.definition(left)?) {
                (Sub, (Op::Binary(Add, _), &[x, y])) | (Xor, (Op::Binary(Xor, _), &[x, y])) if x == right => Some(y),
                (Sub, (Op::Binary(Add, _), &[x, y]))
                | (Add, (Op::Binary(Sub, _), &[x, y]))
                | (Xor, (Op::Binary(Xor, _), &[x, y])) => (y == right).then_some(x),
                _ => None,
            },
        }
    }

    fn comparison(&mut self, test: IntPredicate, left: Value, right: Value) -> Option<Value> {
        use IntPredicate::*;
        let holds = if left == right && left.is_local() {
            Some(matches!(test, Eq | Uge | Ule | Sge | Sle))
        } else if matches!(test, Eq | Ne) && (self.lie_apart(left, right) || self.lie_apart(right, left)) {
            Some(test == Ne)
        } else {
            compare_by_bounds(self.editor, test, left, right)
        };
        if let Some(holds) = holds.filter(|_| self.ty == TypeId::I1) {
            return Some(self.editor.module_mut().int(TypeId::I1, holds.into()));
        }
        // C front ends widen each truth value to an `int`, and compare that with 0 to branch on it.
        let (truth, when_true) = match self.definition(left) {
            Some((Op::Cast(CastOp::ZExt, _), &[truth])) => (truth, 1),
            Some((Op::Cast(CastOp::SExt, _), &[truth])) => (truth, -1),
            _ => (left, 1),
        };
        ((test == Ne && self.is(right, 0)) || (test == Eq && self.is(right, when_true))).then_some(truth)
    }

    /// Whether one address is an `alloca` and the other a global variable. Objects without a size may share an address.
    fn lie_apart(&self, local: Value, global: Value) -> bool {
        let module = self.editor.module();
        let (Some((Op::Alloca(alloca), &[count])), Some(global)) = (self.definition(local), global.as_global()) else {
            return false;
        };
        module.as_int(count).is_some_and(|count| count > 0)
            && starts_with_a_scalar(module, alloca.allocated)
            && module.global(global).initializer().is_some()
            && starts_with_a_scalar(module, module.global(global).value_type())
    }

    /// A cast that changes nothing, or that undoes another.
    fn cast(&self, op: CastOp, value: Value) -> Option<Value> {
        match (op, self.definition(value)) {
            (CastOp::BitCast, _) if self.editor.type_of(value) == self.ty => Some(value),
            (CastOp::Trunc, Some((Op::Cast(CastOp::ZExt | CastOp::SExt, _), &[original])))
            | (CastOp::BitCast, Some((Op::Cast(CastOp::BitCast, _), &[original])))
            | (CastOp::AddrSpaceCast, Some((Op::Cast(CastOp::AddrSpaceCast, _), &[original]))) => Some(original),
            _ => None,
        }
    }

    fn select(&self, condition: Value, then: Value, otherwise: Value) -> Option<Value> {
        if then == otherwise || self.is(condition, 1) {
            Some(then)
        } else if self.is(condition, 0) {
            Some(otherwise)
        } else {
            let is_condition = |arm, truth| arm == condition || self.is(arm, truth);
            (is_condition(then, 1) && is_condition(otherwise, 0)).then_some(condition)
        }
    }

    /// The value that an `insertvalue` put at `path`.
    fn inserted_member(&self, mut aggregate: Value, path: WordsId) -> Option<Value> {
        let words = |path| self.editor.module().words(path);
        for _ in 0..MAX_INSERTIONS {
            let (Op::InsertValue(other), &[before, member]) = self.definition(aggregate)? else { return None };
            if words(other).iter().zip(words(path)).all(|(first, second)| first == second) {
                return (other == path).then_some(member);
            }
            aggregate = before;
        }
        None
    }

    /// The value that an `insertelement` put at `index`.
    fn inserted_element(&self, mut vector: Value, index: Value) -> Option<Value> {
        let module = self.editor.module();
        for _ in 0..MAX_INSERTIONS {
            let (Op::InsertElement, &[before, element, other]) = self.definition(vector)? else { return None };
            if module.as_int(other)? == module.as_int(index)? {
                return Some(element);
            }
            vector = before;
        }
        None
    }
}

/// Whether a type begins with a number or a pointer, which shows that it has a size in every data layout.
fn starts_with_a_scalar(module: &Module, ty: TypeId) -> bool {
    const MOST_LEVELS: usize = 16;
    let first_part = |&ty: &TypeId| match module.ty(ty) {
        Type::Array { len: 1.., element } => Some(element),
        _ => module.struct_fields(ty)?.first().copied(),
    };
    let mut parts = core::iter::successors(Some(ty), first_part).take(MOST_LEVELS);
    parts.any(|part| matches!(module.ty(part), Type::Int(_) | Type::Float(_) | Type::Pointer { .. }))
}
