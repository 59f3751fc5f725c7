//! The instructions inside one block.

use alloc::vec::Vec;

use super::Generator;
use super::types::{FLOATS, INTEGERS, member_types};
use crate::edit::{Builder, Editor};
use crate::{
    Access, Align, Atomic, BinOp, BlockId, CastOp, Feature, Flags, FloatPredicate, GlobalId, IntPredicate, Module, Op,
    Ordering, RmwOp, StrId, Type, TypeId, Value,
};

/// Generates instructions at the end of one block.
pub(super) struct Code<'a, 'g, 'm> {
    pub(super) generator: &'a mut Generator<'g>,
    pub(super) editor: &'a mut Editor<'m>,
    pub(super) block: BlockId,
    /// The arguments and results that dominate the end of the block.
    pub(super) values: Vec<Value>,
}

impl<'m> Code<'_, '_, 'm> {
    pub(super) fn build(&mut self) -> Builder<'_, 'm> {
        self.editor.at_end(self.block)
    }

    /// A value of type `ty`: usually an argument or an earlier result, and otherwise a constant.
    pub(super) fn operand(&mut self, ty: TypeId) -> Value {
        let fitting: Vec<Value> =
            self.values.iter().copied().filter(|&value| self.editor.type_of(value) == ty).collect();
        let at_hand = self.generator.choices.try_pick(&fitting).filter(|_| !self.generator.choices.one_in(3));
        at_hand.unwrap_or_else(|| self.generator.constant(self.editor.module_mut(), ty))
    }

    fn operands<const N: usize>(&mut self, types: [TypeId; N]) -> [Value; N] {
        types.map(|ty| self.operand(ty))
    }

    fn pointer_to(&mut self, ty: TypeId) -> Value {
        let pointer = self.editor.module_mut().pointer_type(ty, self.generator.address_space());
        self.operand(pointer)
    }

    fn type_where(&mut self, accepts: impl Fn(&Module, TypeId) -> bool) -> Option<TypeId> {
        self.generator.type_where(|ty| accepts(self.editor.module(), ty))
    }

    pub(super) fn instructions(&mut self) {
        let makers: [fn(&mut Self) -> Option<Value>; 11] = [
            Self::arithmetic,
            Self::comparison,
            Self::conversion,
            Self::selection,
            Self::memory,
            Self::memory,
            Self::atomic,
            Self::aggregate,
            Self::vector,
            Self::call,
            Self::builtin,
        ];
        for _ in 0..self.generator.choices.below(8) {
            let made = self.generator.choices.pick(&makers)(self);
            self.values.extend(made.filter(|&value| value.is_local() && self.editor.type_of(value) != TypeId::VOID));
        }
    }

    fn arithmetic(&mut self) -> Option<Value> {
        let op = self.generator.choices.pick(BinOp::ALL);
        let ty = self.type_where(|module, ty| match op.is_float() {
            true => module.float_kind(module.scalar_type(ty)).is_some(),
            false => module.int_bits(module.scalar_type(ty)).is_some(),
        })?;
        let operands = self.operands([ty; 2]);
        Some(self.insert_with_flags(Op::Binary(op, Flags::empty()), ty, &operands))
    }

    /// Adds an instruction with some of the flags that the release allows on it.
    fn insert_with_flags(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Value {
        let allowed = op.allowed_flags(self.generator.dialect.release());
        let flags = allowed.iter().filter(|_| self.generator.choices.one_in(3)).fold(Flags::empty(), Flags::union);
        let op = if self.generator.has(flags.releases()) { op.with_flags(flags) } else { op };
        self.build().insert(op, ty, operands).into()
    }

    fn comparison(&mut self) -> Option<Value> {
        let ty = self.type_where(|module, ty| {
            matches!(module.ty(module.scalar_type(ty)), Type::Int(_) | Type::Float(_) | Type::Pointer { .. })
        })?;
        let ([left, right], module) = (self.operands([ty; 2]), self.editor.module());
        Some(if module.float_kind(module.scalar_type(ty)).is_some() {
            let predicate = self.generator.choices.pick(FloatPredicate::ALL);
            self.build().fcmp(predicate, left, right)
        } else {
            let predicate = self.generator.choices.pick(IntPredicate::ALL);
            self.build().icmp(predicate, left, right)
        })
    }

    fn conversion(&mut self) -> Option<Value> {
        let (int, float) = (self.generator.choices.pick(&INTEGERS), self.generator.choices.pick(&FLOATS));
        let pointer = self.type_where(|module, ty| module.address_space(ty).is_some())?;
        let (op, from, to) = self.generator.choices.pick(&[
            (CastOp::Trunc, TypeId::I64, int),
            (CastOp::SExt, int, TypeId::I64),
            (CastOp::ZExt, TypeId::I1, int),
            (CastOp::SiToFp, int, float),
            (CastOp::UiToFp, int, float),
            (CastOp::FpToUi, float, int),
            (CastOp::FpExt, float, TypeId::DOUBLE),
            (CastOp::PtrToInt, pointer, int),
            (CastOp::IntToPtr, int, pointer),
            (CastOp::BitCast, TypeId::FLOAT, TypeId::I32),
        ]);
        let value = self.operand(from);
        Some(if from == to { value } else { self.insert_with_flags(Op::Cast(op, Flags::empty()), to, &[value]) })
    }

    fn selection(&mut self) -> Option<Value> {
        let ty = self.generator.any_type();
        let [condition, then, otherwise] = self.operands([TypeId::I1, ty, ty]);
        Some(match self.generator.has(Op::Freeze.releases()) && self.generator.choices.one_in(4) {
            true => self.build().insert(Op::Freeze, ty, &[then]).into(),
            false => self.build().select(condition, then, otherwise),
        })
    }

    fn memory(&mut self) -> Option<Value> {
        let (ty, align) = (self.generator.any_type(), Align::from_log2(self.generator.choices.below(5) as u32));
        let pointer = self.pointer_to(ty);
        Some(match self.generator.choices.below(4) {
            0 => self.build().load(ty, pointer, align),
            1 => {
                let value = self.operand(ty);
                self.build().store(value, pointer, align).into()
            }
            2 => self.build().alloca(ty, align, 0),
            _ => {
                let mut indices = alloc::vec![self.operand(TypeId::I64)];
                let fields = self.editor.module().struct_fields(ty).map_or(0, <[TypeId]>::len);
                let field = self.generator.choices.below(fields) as u64;
                indices.extend((fields > 0).then(|| self.build().int(TypeId::I32, field)));
                self.build().gep(ty, pointer, &indices)
            }
        })
    }

    fn atomic(&mut self) -> Option<Value> {
        let ordering = self.generator.choices.pick(&[Ordering::SeqCst, Ordering::Acquire, Ordering::AcqRel]);
        let scope = self.generator.choices.one_in(3).then(|| self.editor.module_mut().intern_str("singlethread"));
        let atomic = Atomic::new(ordering, scope.unwrap_or(StrId::EMPTY));
        if self.generator.choices.one_in(3) {
            return Some(self.build().insert(Op::Fence(atomic), TypeId::VOID, &[]).into());
        }
        let op = Some(self.generator.choices.pick(RmwOp::ALL)).filter(|op| self.generator.has(op.releases()))?;
        let mut access = Access {
            atomic: Some(atomic),
            elementwise: self.generator.choices.one_in(4),
            align: None,
            volatile: false,
        };
        access.elementwise &= ordering != Ordering::SeqCst && self.generator.has(Op::AtomicRmw(op, access).releases());
        let mut ty = if op.keyword().starts_with('f') { TypeId::FLOAT } else { TypeId::I32 };
        if access.elementwise {
            ty = self.editor.module_mut().intern_type(Type::Vector { len: 2, element: ty, scalable: false });
        }
        access.align = Align::from_bytes(8).filter(|_| self.generator.dialect.has(Feature::ElementType));
        let operands = [self.pointer_to(ty), self.operand(ty)];
        Some(self.build().insert(Op::AtomicRmw(op, access), ty, &operands).into())
    }

    fn aggregate(&mut self) -> Option<Value> {
        let ty = self.type_where(|module, ty| module.member_type(ty, &[0]).is_some())?;
        let members = member_types(self.editor.module(), ty)?;
        let position = self.generator.choices.below(members.len());
        let [aggregate, member] = self.operands([ty, members[position]]);
        Some(match self.generator.choices.one_in(2) {
            true => self.build().insert_value(aggregate, member, &[position as u64]),
            false => self.build().extract_value(aggregate, &[position as u64]),
        })
    }

    fn vector(&mut self) -> Option<Value> {
        let ty = self.type_where(|module, ty| module.vector_len(ty).is_some())?;
        let [vector, other, element, index] =
            self.operands([ty, ty, self.editor.module().scalar_type(ty), TypeId::I32]);
        Some(match self.generator.choices.below(3) {
            0 => self.build().extract_element(vector, index),
            1 => self.build().insert_element(vector, element, index),
            _ => {
                let mask_type = self.editor.module_mut().shaped_like(ty, TypeId::I32);
                let mask = self.editor.module_mut().zero(mask_type);
                self.build().insert(Op::ShuffleVector, ty, &[vector, other, mask]).into()
            }
        })
    }

    pub(super) fn callee_and_arguments(&mut self) -> Option<(GlobalId, Vec<Value>)> {
        let (callee, module) = (self.generator.choices.try_pick(&self.generator.callable)?, self.editor.module());
        let params = module.signature(module.global(callee).value_type())?.params.to_vec();
        Some((callee, params.into_iter().map(|ty| self.operand(ty)).collect()))
    }

    fn call(&mut self) -> Option<Value> {
        let (callee, args) = self.callee_and_arguments()?;
        Some(self.build().call(callee, &args))
    }
}
