//! Constants, among them the addresses that initializers hold.

use alloc::vec::Vec;

use bitlathe_ir::{CastOp, Const, ConstId, Op as IrOp, TypeId, Value, ValueKind};
use spirv::{Op, Word};

use super::module::ModuleEmitter;
use super::types::address_space_casts;
use crate::assembler::{SpirvType, SpirvValue, universal_limits};
use crate::carrier::Carrier;
use crate::refusal::{Written, refuse};

/// Bounds the recursion over the operands of a constant.
const MAX_CONSTANT_DEPTH: u32 = 256;

/// The number whose bytes these are, lowest first.
fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte))
}

impl ModuleEmitter<'_> {
    /// A constant, or the address of a variable with that variable's type as the pointee.
    #[inline]
    pub(crate) fn constant(&mut self, value: Value) -> Written<SpirvValue> {
        match value.kind() {
            ValueKind::Global(global) => self.variable(global),
            ValueKind::Const(id) => match self.constants[id] {
                Some(known) => Ok(known),
                None => {
                    let declared = self.declare_constant(id)?;
                    Ok(*self.constants[id].insert(declared))
                }
            },
            _ => refuse!("metadata or a label is used as a value"),
        }
    }

    /// The value of type `ty` with every bit clear.
    pub(crate) fn zero(&mut self, ty: TypeId) -> Written<SpirvValue> {
        let declared = self.declared(ty, 0)?;
        if !declared.has_null {
            refuse!("an image or a sampler cannot be null");
        }
        Ok(match self.out.type_of_id(declared.id) {
            SpirvType::Bool | SpirvType::Int(_) | SpirvType::Float(_) => self.out.number(declared.id, 0),
            _ => self.out.constant(Op::ConstantNull, declared.id, &[]),
        })
    }

    /// An undefined value of type `ty`.
    pub(crate) fn undefined(&mut self, ty: TypeId) -> Written<SpirvValue> {
        // The upper bits of a padded integer must be zero even then.
        if matches!(Carrier::of(self.module, self.module.scalar_type(ty)), Carrier::Padded | Carrier::TwoWords) {
            return self.zero(ty);
        }
        let ty = self.ty(ty)?;
        Ok(self.out.constant(Op::Undef, ty, &[]))
    }

    /// An integer of 65 to 128 bits.
    pub(crate) fn two_words(&mut self, low: u64, high: u64) -> SpirvValue {
        let word = self.out.ty(SpirvType::Int(64));
        let (ty, words) = (self.out.ty(SpirvType::Vector(word, 2)), [low, high].map(|it| self.out.number(word, it).id));
        self.out.constant(Op::ConstantComposite, ty, &words)
    }

    /// A constant as a member of another or as an initializer. A pointer then points to bytes, and nothing is undefined.
    pub(super) fn member_constant(&mut self, value: Value) -> Written<SpirvValue> {
        let ty = self.module.type_of(value);
        let declared = self.declared(ty, 0)?;
        if matches!(self.module.as_constant(value), Some(Const::Undef | Const::Poison)) && declared.has_null {
            return self.zero(ty);
        }
        let constant = self.constant(value)?;
        if value.as_global().is_none() {
            return Ok(constant);
        }
        // A variable is not a constant, so it is cast even if it is a byte.
        match (self.out.type_of_id(constant.ty), self.out.type_of_id(declared.id)) {
            (SpirvType::Pointer(from, _), SpirvType::Pointer(to, _)) if from == to => {
                Ok(self.computed(Op::Bitcast, declared.id, &[constant.id]))
            }
            _ => refuse!("an initializer holds the address of a variable in address space 0"),
        }
    }

    fn declare_constant(&mut self, id: ConstId) -> Written<SpirvValue> {
        let (module, ty) = (self.module, self.module.const_type(id));
        if module.const_depth(id.into()) > MAX_CONSTANT_DEPTH {
            refuse!("a constant nests more than {MAX_CONSTANT_DEPTH} levels deep");
        }
        let lanes = module.vector_len(ty).map(|(len, _)| len as usize);
        let members: Vec<Word> = match module.constant(id) {
            Const::Zero => return self.zero(ty),
            Const::Undef | Const::Poison => return self.undefined(ty),
            number @ (Const::Int(_) | Const::Float(_) | Const::WideInt(_)) => {
                self.ty(ty)?;
                let scalar = self.scalar_number(module.scalar_type(ty), number)?;
                let Some(lanes) = lanes else { return Ok(scalar) };
                alloc::vec![scalar.id; lanes]
            }
            Const::Data(bytes) => {
                let element = module.sequence(ty).map_or(TypeId::I8, |(element, _)| element);
                let (size, element) = (module.data_element_bytes(element).unwrap_or(1), self.ty(element)?);
                let elements = module.str(bytes).chunks_exact(size);
                universal_limits::INSTRUCTION_WORDS.check(elements.len())?;
                elements.map(|bytes| self.out.number(element, little_endian(bytes)).id).collect()
            }
            Const::Aggregate(members) => {
                let ids = members.iter().map(|&member| Ok(self.member_constant(member)?.id)).collect::<Written<_>>()?;
                if members.iter().any(|member| member.as_const().is_none_or(|id| self.addresses.contains(id))) {
                    self.addresses.insert(id);
                }
                ids
            }
            Const::Expr(op, operands) => {
                self.addresses.insert(id);
                return self.expression(op, ty, operands);
            }
            Const::InlineAsm(_) => refuse!("SPIR-V has no inline assembly"),
            _ => refuse!("SPIR-V has no addresses of functions or blocks"),
        };
        let composite = self.ty(ty)?;
        if let (Carrier::OneLane, &[lane]) = (Carrier::of(module, ty), &members[..]) {
            return Ok(SpirvValue { id: lane, ty: composite });
        }
        let op = if self.addresses.contains(id) { Op::SpecConstantComposite } else { Op::ConstantComposite };
        Ok(self.out.constant(op, composite, &members))
    }

    fn scalar_number(&mut self, ty: TypeId, number: Const<'_>) -> Written<SpirvValue> {
        let (ty, [low, high]) = (self.ty(ty)?, self.bits_of(number));
        Ok(if matches!(number, Const::WideInt(_)) { self.two_words(low, high) } else { self.out.number(ty, low) })
    }

    /// The low 128 bits of an integer or a float.
    pub(super) fn bits_of(&self, number: Const<'_>) -> [u64; 2] {
        match number {
            Const::Int(bits) => [bits, 0],
            Const::Float(words) => words,
            Const::WideInt(words) => [0, 1].map(|at| self.module.words(words).get(at).copied().unwrap_or(0)),
            _ => [0, 0],
        }
    }

    /// An expression in an initializer. Those in functions have become instructions.
    fn expression(&mut self, op: IrOp, ty: TypeId, operands: &[Value]) -> Written<SpirvValue> {
        let result = self.ty(ty)?;
        let is_plain = |this: &Self, ty| Carrier::of(this.module, ty) == Carrier::Itself;
        let Some((&first, rest)) = operands.split_first() else { refuse!("a constant expression has no operands") };
        if matches!(op, IrOp::Cast(CastOp::AddrSpaceCast, _)) && self.module.is_zero(first) {
            return self.zero(ty);
        }
        if !is_plain(self, ty) || !is_plain(self, self.module.type_of(first)) {
            refuse!("a constant expression in an initializer has a type that SPIR-V lacks");
        }
        let value = self.member_constant(first)?;
        let op = match (op, self.out.type_of_id(value.ty), self.out.type_of_id(result)) {
            (IrOp::Cast(CastOp::BitCast, _), ..) if value.ty == result => return Ok(value),
            (IrOp::Cast(CastOp::AddrSpaceCast, _), SpirvType::Pointer(from, byte), SpirvType::Pointer(to, _)) => {
                return Ok(address_space_casts(from, to)?.fold(value, |pointer, (op, class)| {
                    let ty = self.out.ty(SpirvType::Pointer(class, byte));
                    self.computed(op, ty, &[pointer.id])
                }));
            }
            (IrOp::Cast(CastOp::PtrToInt | CastOp::PtrToAddr, _), SpirvType::Pointer(..), _) => Op::ConvertPtrToU,
            (IrOp::Cast(CastOp::IntToPtr, _), _, SpirvType::Pointer(..)) => Op::ConvertUToPtr,
            (IrOp::Gep(gep), SpirvType::Pointer(..), SpirvType::Pointer(..)) => {
                let (offset, size_type) = (self.byte_offset(gep.source, rest)?, self.out.size_type());
                if !offset.scaled.is_empty() {
                    refuse!("an address in an initializer has an index that is not a plain number");
                }
                let offset = self.out.number(size_type, offset.fixed.cast_unsigned());
                return Ok(self.computed(Op::PtrAccessChain, result, &[value.id, offset.id]));
            }
            _ => refuse!("an initializer may hold addresses, offsets and pointer casts, but no other expression"),
        };
        Ok(self.computed(op, result, &[value.id]))
    }

    /// A constant that the driver computes, because it depends on an address.
    fn computed(&mut self, op: Op, ty: Word, operands: &[Word]) -> SpirvValue {
        self.out.constant(Op::SpecConstantOp, ty, &[&[op as Word], operands].concat())
    }
}
