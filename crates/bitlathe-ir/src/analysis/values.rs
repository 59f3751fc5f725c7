//! Small questions about one value, type or operation that many passes ask.

use crate::{Atomic, Body, CastOp, CmpXchg, Const, FloatKind, InstId, MetaId, Module, Op, Ordering, TypeId, Value};

/// Numbers.
impl Module {
    /// The width of an integer or floating-point type.
    #[inline]
    pub fn number_bits(&self, ty: TypeId) -> Option<u32> {
        self.int_bits(ty).or_else(|| self.float_kind(ty).map(FloatKind::bits)).filter(|&bits| bits > 0)
    }

    /// The width of a number, or of all the lanes of a vector of numbers together.
    pub fn total_bits(&self, ty: TypeId) -> Option<u32> {
        self.number_bits(self.scalar_type(ty))?.checked_mul(self.vector_len(ty).map_or(1, |(len, _)| len))
    }

    /// The integer that `id` wraps, if it wraps one of up to 64 bits.
    pub fn meta_int(&self, id: MetaId) -> Option<u64> {
        self.as_int(self.meta_value(id)?)
    }
}

/// Where values come from.
impl Body {
    /// The operation and the operands of the instruction or the constant expression that yields `value`.
    pub fn definition<'a>(&'a self, module: &'a Module, value: Value) -> Option<(Op, &'a [Value])> {
        match (value.as_inst(), module.as_constant(value)) {
            (Some(inst), _) => Some((self.inst(inst).op, self.operands(inst))),
            (_, Some(Const::Expr(op, operands))) => Some((op, operands)),
            _ => None,
        }
    }

    /// The operand of an instruction that yields the same address: a `bitcast`, an `addrspacecast`, or a
    /// `getelementptr` with only zeros. In unreachable code, such instructions can form a cycle.
    pub fn uncast(&self, module: &Module, inst: InstId) -> Option<Value> {
        match (self.inst(inst).op, self.operands(inst)) {
            (Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast, _), &[pointer]) => Some(pointer),
            (Op::Gep(_), [base, indices @ ..]) => indices.iter().all(|&index| module.is_zero(index)).then_some(*base),
            _ => None,
        }
    }
}

/// Atomic operations.
impl Op {
    /// The ordering and the scope of a `fence` or of an atomic access.
    #[inline]
    pub fn atomic(mut self) -> Option<Atomic> {
        self.atomic_mut().copied()
    }

    /// The same, to change.
    #[inline]
    pub fn atomic_mut(&mut self) -> Option<&mut Atomic> {
        match self {
            Op::Fence(atomic) => Some(atomic),
            Op::Load(access) | Op::Store(access) | Op::AtomicRmw(_, access) => access.atomic.as_mut(),
            Op::CmpXchg(exchange) => exchange.access.atomic.as_mut(),
            _ => None,
        }
    }
}

impl CmpXchg {
    /// The weakest ordering that includes both that of a success and that of a failure.
    pub fn merged_ordering(&self) -> Ordering {
        match (self.access.atomic.map_or(Ordering::Monotonic, |success| success.ordering), self.failure) {
            (_, Ordering::SeqCst) | (Ordering::Monotonic, _) => self.failure,
            (Ordering::Release, Ordering::Acquire) => Ordering::AcqRel,
            (success, _) => success,
        }
    }
}
