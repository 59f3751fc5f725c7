//! Constants of any type, with expressions over the addresses of globals.

use alloc::vec::Vec;

use super::Generator;
use super::types::member_types;
use crate::{BinOp, CastOp, Const, Flags, Gep, Module, Op, Type, TypeId, Value};

/// How deeply constants nest. It bounds the recursion here, and with it their size.
const DEPTH: u32 = 3;

impl Generator<'_> {
    pub(super) fn constant(&mut self, module: &mut Module, ty: TypeId) -> Value {
        self.nested_constant(module, ty, DEPTH)
    }

    fn nested_constant(&mut self, module: &mut Module, ty: TypeId, depth: u32) -> Value {
        if self.choices.one_in(16) {
            let is_poison = self.has(Const::Poison.releases()) && self.choices.one_in(2);
            return module.intern_const(ty, if is_poison { Const::Poison } else { Const::Undef });
        }
        let made = match module.ty(ty) {
            Type::Int(_) if depth > 0 && self.choices.one_in(4) => self.integer_expression(module, ty, depth - 1),
            Type::Int(bits) | Type::Byte(bits) if bits > 64 => {
                let words = module.intern_words(&[self.choices.word(), self.choices.word()]);
                Some(module.intern_const(ty, Const::WideInt(words)))
            }
            Type::Int(_) | Type::Byte(_) => Some(module.int(ty, self.choices.word())),
            Type::Float(kind) => {
                // Clearing the exponent's top bit rules out NaNs. They are avoided because IR text does not always keep
                // their payload.
                let bits = self.choices.word() >> (64 - kind.bits()) & !(1 << (kind.bits() - 2));
                Some(module.intern_const(ty, Const::Float([bits, 0])))
            }
            Type::Pointer { .. } if !self.choices.one_in(6) => self.address(module, ty, depth),
            _ => member_types(module, ty).filter(|_| depth > 0).map(|types| {
                let members: Vec<Value> =
                    types.into_iter().map(|ty| self.nested_constant(module, ty, depth - 1)).collect();
                module.intern_const(ty, Const::Aggregate(&members))
            }),
        };
        made.unwrap_or_else(|| module.zero(ty))
    }

    /// A global, or a place near one, as a pointer of type `ty`.
    fn address(&mut self, module: &mut Module, ty: TypeId, depth: u32) -> Option<Value> {
        let global = self.choices.try_pick(&self.addressable)?;
        let (mut address, source) = (Value::from(global), module.global(global).value_type());
        if depth > 0 && module.signature(source).is_none() && self.choices.one_in(2) {
            let index = self.nested_constant(module, TypeId::I64, depth - 1);
            let gep = Op::Gep(Gep::new(source, self.choices.pick(&[Flags::empty(), Flags::INBOUNDS])));
            address = module.intern_const(module.type_of(address), Const::Expr(gep, &[address, index]));
        }
        Some(module.const_pointer_cast(address, ty))
    }

    fn integer_expression(&mut self, module: &mut Module, ty: TypeId, depth: u32) -> Option<Value> {
        let bytes = module.pointer_type(TypeId::I8, 0);
        let address = self.address(module, bytes, depth)?;
        let number = module.intern_const(ty, Const::Expr(Op::Cast(CastOp::PtrToInt, Flags::empty()), &[address]));
        let (op, flags) = self.choices.pick(&[
            (BinOp::Add, Flags::empty()),
            (BinOp::Sub, Flags::NSW),
            (BinOp::Xor, Flags::empty()),
            (BinOp::Mul, Flags::NUW),
            (BinOp::UDiv, Flags::EXACT),
            (BinOp::SRem, Flags::empty()),
        ]);
        let op = Op::Binary(op, flags);
        if self.choices.one_in(3) || !self.has(op.releases_as_constant()) {
            return Some(number);
        }
        let other = self.nested_constant(module, ty, depth);
        Some(module.intern_const(ty, Const::Expr(op, &[other, number])))
    }
}
