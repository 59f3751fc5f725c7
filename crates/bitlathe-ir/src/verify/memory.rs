//! The instructions that reserve, read and write memory, atomic ones included.

use super::cause::{Check, cause, ensure, same_type, wrong_operands};
use super::context::VerifyContext;
use super::release::{Allowance, Rule};
use super::type_facts::TypeClass;
use crate::datalayout::Extent;
use crate::{Access, Alloca, CmpXchg, Feature, Op, Ordering, RmwOp, TypeId};

const AMDGPU_PRIVATE_SPACE: u32 = 5;

impl VerifyContext<'_> {
    #[inline]
    pub(super) fn check_memory(&self, op: &Op, ty: TypeId, types: &[TypeId]) -> Check {
        match (*op, types) {
            (Op::Alloca(alloca), &[count]) => self.check_alloca(&alloca, ty, count),
            (Op::Load(access), &[pointer]) => self.check_transfer(op, &access, pointer, ty, Ordering::Release),
            (Op::Store(access), &[value, pointer]) => {
                self.check_transfer(op, &access, pointer, value, Ordering::Acquire)
            }
            (Op::Fence(atomic), []) => allows(op, atomic.ordering, &[Ordering::Unordered, Ordering::Monotonic]),
            (Op::CmpXchg(exchange), &[pointer, expected, new]) => {
                same_type("the new value", new, expected)?;
                self.check_exchange(op, &exchange, ty, pointer, expected)
            }
            (Op::AtomicRmw(update, access), &[pointer, value]) => {
                self.check_update(op, &access, pointer, value)?;
                self.check_update_operand(update, &access, value)?;
                same_type("the result", ty, value)
            }
            _ => Err(wrong_operands(op)),
        }
    }

    fn check_alloca(&self, alloca: &Alloca, ty: TypeId, count: TypeId) -> Check {
        self.check_sized(alloca.allocated)?;
        ensure!(self.types[count].is_scalar(TypeClass::Int), "the count has type {}, not an integer type", count);
        let space = self.module.address_space(ty).ok_or_else(|| cause!("`alloca` gives a pointer, not {}", ty))?;
        let required = if !self.module.dialect().has(Feature::OpaquePointers) {
            self.layout.alloca_address_space()
        } else if self.enforces(Rule::AmdgpuStackIsPrivate) && self.is_amdgpu {
            AMDGPU_PRIVATE_SPACE
        } else {
            space
        };
        ensure!(space == required, "this target's stack is in address space {}, not {}", required, space);
        self.check_pointee(ty, alloca.allocated)
    }

    #[inline]
    fn check_sized(&self, ty: TypeId) -> Check {
        let facts = &self.types[ty];
        ensure!(facts.is_sized(), "{} has no size", ty);
        if facts.extent == Extent::Scalable
            && let Some(fields) = self.module.struct_fields(ty)
        {
            ensure!(
                fields.iter().all(|&field| field == fields[0]),
                "{} has no size, since its scalable field is not of the others' type",
                ty
            );
            self.require(Allowance::ScalableStructs, "a struct of scalable vectors in memory")?;
        }
        Ok(())
    }

    #[inline]
    fn check_access(&self, pointer: TypeId, value: TypeId) -> Check {
        ensure!(
            self.types[pointer].is_scalar(TypeClass::Pointer),
            "the address has type {}, not a pointer type",
            pointer
        );
        self.check_sized(value)?;
        self.check_pointee(pointer, value)
    }

    /// Checks a load or a store. `opposite` is the ordering that it cannot have: `release` for a load, `acquire` for a
    /// store.
    #[inline]
    fn check_transfer(&self, op: &Op, access: &Access, pointer: TypeId, value: TypeId, opposite: Ordering) -> Check {
        self.check_access(pointer, value)?;
        let Some(atomic) = access.atomic else { return Ok(()) };
        allows(op, atomic.ordering, &[opposite, Ordering::AcqRel])?;
        ensure!(access.align.is_some(), "an atomic `{}` must state its alignment", op.mnemonic());
        self.check_atomic_value(value)
    }

    /// Checks the rules that `cmpxchg` and `atomicrmw` share.
    fn check_update(&self, op: &Op, access: &Access, pointer: TypeId, value: TypeId) -> Check {
        self.check_access(pointer, value)?;
        let atomic = access.atomic.ok_or_else(|| cause!("`{}` needs an ordering", op.mnemonic()))?;
        allows(op, atomic.ordering, &[Ordering::Unordered])?;
        self.check_atomic_value(value)
    }

    fn check_exchange(&self, op: &Op, exchange: &CmpXchg, ty: TypeId, pointer: TypeId, value: TypeId) -> Check {
        self.check_update(op, &exchange.access, pointer, value)?;
        let can_fail = matches!(exchange.failure, Ordering::Monotonic | Ordering::Acquire | Ordering::SeqCst);
        ensure!(can_fail, "`cmpxchg` cannot be {} on failure", exchange.failure.keyword());
        let facts = &self.types[value];
        ensure!(
            facts.is_scalar(TypeClass::Int) || facts.is_scalar(TypeClass::Pointer),
            "`cmpxchg` does not work on {}",
            value
        );
        ensure!(
            self.module.struct_fields(ty) == Some(&[value, TypeId::I1]),
            "`cmpxchg` of {} does not give {}",
            value,
            ty
        );
        Ok(())
    }

    /// Checks the type of the value of an `atomicrmw`.
    fn check_update_operand(&self, update: RmwOp, access: &Access, value: TypeId) -> Check {
        use RmwOp::{FAdd, FMax, FMaximum, FMaximumNum, FMin, FMinimum, FMinimumNum, FSub, Xchg};
        let facts = &self.types[value];
        let is_vector = facts.lanes.is_some();
        let works = match update {
            Xchg => facts.class != TypeClass::Byte && (!is_vector || access.elementwise),
            FAdd | FSub | FMax | FMin | FMaximum | FMinimum | FMaximumNum | FMinimumNum => {
                facts.class == TypeClass::Float
            }
            _ => facts.class == TypeClass::Int,
        };
        ensure!(works, "`atomicrmw {}` does not work on {}", update.keyword(), value);
        if access.elementwise {
            ensure!(is_vector, "`elementwise` needs a vector, not {}", value);
            let is_seq_cst = access.atomic.is_some_and(|atomic| atomic.ordering == Ordering::SeqCst);
            ensure!(!is_seq_cst, "`atomicrmw elementwise` cannot be seq_cst");
        }
        if is_vector && facts.class == TypeClass::Int {
            self.require(Allowance::IntegerVectorUpdates, "`atomicrmw` on a vector of integers")?;
        }
        Ok(())
    }

    fn check_atomic_value(&self, ty: TypeId) -> Check {
        let facts = &self.types[ty];
        ensure!(
            matches!(facts.class, TypeClass::Int | TypeClass::Byte | TypeClass::Float | TypeClass::Pointer),
            "{} cannot be accessed atomically",
            ty
        );
        let whole = matches!(facts.extent, Extent::Fixed(layout) if layout.bits >= 8 && layout.bits.is_power_of_two());
        ensure!(whole, "an atomic access needs a power of two of bytes, which {} is not", ty);
        Ok(())
    }
}

fn allows(op: &Op, ordering: Ordering, banned: &[Ordering]) -> Check {
    ensure!(!banned.contains(&ordering), "`{}` cannot be {}", op.mnemonic(), ordering.keyword());
    Ok(())
}
