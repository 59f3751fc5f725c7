//! Constants: the loop that reads nested ones, literals and aggregates.

use alloc::vec;

use smallvec::SmallVec;

use super::error::{Result, TextFault};
use super::lexer::{Token, TokenKind, decimal};
use super::parser::Parser;
use crate::text::syntax::escape::unescape;
use crate::text::syntax::float::parse_float;
use crate::text::syntax::release::TextChange;
use crate::{Const, GlobalId, Limit, Misfit, Op, Type, TypeId, Value};

/// The kinds of constant that have operands.
#[derive(Clone, Copy)]
pub(super) enum CompoundKind {
    Array,
    Vector,
    Struct { packed: bool },
    Splat,
    PtrAuth,
    Expression(Op),
}

impl CompoundKind {
    fn close(self) -> u8 {
        match self {
            Self::Array => b']',
            Self::Vector => b'>',
            Self::Struct { .. } => b'}',
            Self::Splat | Self::PtrAuth | Self::Expression(_) => b')',
        }
    }
}

/// A constant whose operands are being read.
#[derive(Clone, Copy)]
struct OpenConstant {
    compound: CompoundKind,
    /// The type that was written before the constant. A callee and the target of an alias have none.
    ty: Option<TypeId>,
    offset: usize,
    /// Where its operands start in the list of operands that all open constants share.
    first: usize,
}

impl Parser<'_> {
    /// Reads a type and a constant of that type.
    pub(super) fn typed_constant(&mut self) -> Result<Value> {
        let ty = self.ty()?;
        self.constant(ty)
    }

    #[inline]
    pub(super) fn constant(&mut self, ty: TypeId) -> Result<Value> {
        let is_common_word = matches!(self.token.word(), b"poison" | b"undef" | b"null");
        if is_common_word || matches!(self.token.kind, TokenKind::Integer | TokenKind::Float | TokenKind::Global) {
            let token = self.advance();
            return self.literal(token, ty);
        }
        self.nested_constant(Some(ty))
    }

    /// Reads a constant whose type follows from its own text, as that of an expression does.
    pub(super) fn constant_of_any_type(&mut self) -> Result<Value> {
        self.nested_constant(None)
    }

    fn nested_constant(&mut self, mut ty: Option<TypeId>) -> Result<Value> {
        let mut open: SmallVec<[OpenConstant; 4]> = SmallVec::new();
        let mut operands: SmallVec<[Value; 32]> = SmallVec::new();
        loop {
            let offset = self.token.offset;
            let mut more = match self.open_constant()? {
                Some(compound) => {
                    open.push(OpenConstant { compound, ty, offset, first: operands.len() });
                    self.check(Limit::Nesting, open.len())?;
                    !self.at(compound.close())
                }
                None => {
                    operands.push(self.flat_constant(ty)?);
                    !open.is_empty() && self.eat(b',')
                }
            };
            while !more {
                let Some(inner) = open.pop() else { return Ok(operands[0]) };
                let value = self.close_constant(inner, &operands[inner.first..])?;
                operands.truncate(inner.first);
                operands.push(value);
                more = !open.is_empty() && self.eat(b',');
            }
            if let Some(OpenConstant { compound: CompoundKind::Expression(Op::Gep(gep)), first, .. }) = open.last_mut()
            {
                self.in_range_index(gep, operands.len() - *first)?;
            }
            ty = Some(self.ty()?);
        }
    }

    /// Reads up to the first operand, if the next constant has operands.
    fn open_constant(&mut self) -> Result<Option<CompoundKind>> {
        let kind = self.token.kind;
        Ok(Some(match kind {
            TokenKind::Punct(_) if self.eat(b'[') => CompoundKind::Array,
            TokenKind::Punct(_) if self.eat(b'{') => CompoundKind::Struct { packed: false },
            TokenKind::Punct(_) if self.eat(b'<') => match self.eat(b'{') {
                true => CompoundKind::Struct { packed: true },
                false => CompoundKind::Vector,
            },
            TokenKind::Word if self.eat_word("splat") => self.expect(b'(').map(|()| CompoundKind::Splat)?,
            TokenKind::Word if self.eat_word("ptrauth") => self.expect(b'(').map(|()| CompoundKind::PtrAuth)?,
            TokenKind::Word => return Ok(self.open_expression()?.map(CompoundKind::Expression)),
            _ => return Ok(None),
        }))
    }

    fn close_constant(&mut self, open: OpenConstant, operands: &[Value]) -> Result<Value> {
        let OpenConstant { compound, ty, offset, .. } = open;
        let target = match compound {
            CompoundKind::Expression(Op::Cast(..)) => self.expect_word("to").and_then(|()| self.ty()).map(Some)?,
            _ => None,
        };
        self.expect(compound.close())?;
        if let CompoundKind::Struct { packed: true } = compound {
            self.expect(b'>')?;
        }
        let value = match (compound, ty) {
            (CompoundKind::Expression(op), _) => self.close_expression(op, operands, target, offset)?,
            (CompoundKind::PtrAuth, _) => self.ptr_auth(operands, offset)?,
            (CompoundKind::Splat, Some(ty)) => self.splat(ty, operands, offset)?,
            (_, Some(ty)) => self.aggregate(compound, ty, operands, offset)?,
            (_, None) => return Err(TextFault::new(offset, "expected a pointer")),
        };
        self.check(Limit::Nesting, self.module.const_depth(value) as usize)?;
        self.of_type(value, ty, offset)
    }

    fn of_type(&self, value: Value, ty: Option<TypeId>, offset: usize) -> Result<Value> {
        ty.map_or(Ok(()), |ty| self.check_type(offset, ty, self.module.type_of(value))).map(|()| value)
    }

    fn aggregate(&mut self, compound: CompoundKind, ty: TypeId, elements: &[Value], offset: usize) -> Result<Value> {
        let (fields, len) = match (compound, self.module.ty(ty)) {
            (CompoundKind::Array, Type::Array { len, element }) => (&[element][..], len),
            (CompoundKind::Vector, Type::Vector { len, element, scalable: false }) => (&[element][..], len.into()),
            (CompoundKind::Struct { packed: written }, Type::Struct { fields, packed })
            | (
                CompoundKind::Struct { packed: written },
                Type::Named(crate::NamedStruct { fields: Some(fields), packed, .. }),
            ) if written == packed => (fields, fields.len() as u64),
            _ => return Err(self.unsuited(offset, ty)),
        };
        if elements.len() as u64 != len {
            return Err(TextFault::new(offset, format_args!("expected {len} elements, found {}", elements.len())));
        }
        for (&element, &field) in elements.iter().zip(fields.iter().cycle()) {
            self.check_type(offset, field, self.module.type_of(element))?;
        }
        // LLVM reads `[]` as `undef`, or in later releases as `poison`.
        let contents = match (compound, elements) {
            (CompoundKind::Array, []) if self.has(TextChange::PoisonEmptyArrays) => Const::Poison,
            (CompoundKind::Array, []) => Const::Undef,
            _ => Const::Aggregate(elements),
        };
        Ok(self.module.intern_const(ty, contents))
    }

    fn splat(&mut self, ty: TypeId, operands: &[Value], offset: usize) -> Result<Value> {
        let (&[element], Some((len, scalable))) = (operands, self.module.vector_len(ty)) else {
            return Err(TextFault::new(offset, "`splat` takes one element, and makes a vector"));
        };
        self.check_type(offset, self.module.scalar_type(ty), self.module.type_of(element))?;
        match self.module.as_constant(element) {
            _ if self.module.is_zero(element) => return Ok(self.module.zero(ty)),
            Some(Const::Undef) => return Ok(self.module.intern_const(ty, Const::Undef)),
            Some(Const::Poison) => return Ok(self.module.intern_const(ty, Const::Poison)),
            _ => {}
        }
        if !scalable {
            self.spend(u64::from(len) * 16)?;
            return Ok(self.module.intern_const(ty, Const::Aggregate(&vec![element; len as usize])));
        }
        let (poison, first) = (self.module.intern_const(ty, Const::Poison), self.module.int(TypeId::I64, 0));
        let one = self.module.intern_const(ty, Const::Expr(Op::InsertElement, &[poison, element, first]));
        let mask_type = self.module.shaped_like(ty, TypeId::I32);
        let mask = self.module.zero(mask_type);
        Ok(self.module.intern_const(ty, Const::Expr(Op::ShuffleVector, &[one, poison, mask])))
    }

    fn ptr_auth(&mut self, written: &[Value], offset: usize) -> Result<Value> {
        let pointer = self.module.pointer_type(TypeId::VOID, 0);
        let defaults = [self.module.zero(TypeId::I64), self.module.zero(pointer), self.module.zero(pointer)];
        self.refuse_misfit(Misfit::of_const(Const::PtrAuth(written), self.release), offset)?;
        // Bitcode stores all the operands that the release has. The fifth operand of `ptrauth` was added later than the
        // others.
        let count = if Const::PtrAuth(&[defaults[0]; 5]).releases().contains(self.release) { 5 } else { 4 };
        if !(2..=count).contains(&written.len()) {
            return Err(TextFault::new(offset, format_args!("`ptrauth` takes 2 to {count} operands")));
        }
        let operands = [written, &defaults[written.len() - 2..count - 2]].concat();
        self.check_type(offset, TypeId::I32, self.module.type_of(operands[1]))?;
        self.check_type(offset, TypeId::I64, self.module.type_of(operands[2]))?;
        Ok(self.module.intern_const(self.module.type_of(written[0]), Const::PtrAuth(&operands)))
    }

    /// Reads a constant that has no operands.
    fn flat_constant(&mut self, ty: Option<TypeId>) -> Result<Value> {
        let token = self.advance();
        let (global, contents) = match (token.word(), ty) {
            (b"blockaddress", _) => {
                self.expect(b'(')?;
                let function = self.global_reference()?;
                self.expect(b',')?;
                let block = self.addressed_block(function)?;
                self.expect(b')')?;
                let space = self.module.global(function).address_space();
                let pointer = self.module.pointer_type(TypeId::I8, space);
                let value = self.module.intern_const(pointer, Const::BlockAddress(function, block));
                return self.of_type(value, ty, token.offset);
            }
            (b"dso_local_equivalent", _) => self.global_reference().map(|id| (id, Const::DsoLocalEquivalent(id)))?,
            (b"no_cfi", _) => self.global_reference().map(|id| (id, Const::NoCfi(id)))?,
            (b"c", Some(ty)) => return self.byte_string(ty),
            (_, Some(ty)) => return self.literal(token, ty),
            (_, None) => return Err(self.expected_at(token.offset, "a value")),
        };
        let value = self.module.intern_const(self.module.global(global).pointer_type(), contents);
        self.of_type(value, ty, token.offset)
    }

    fn global_reference(&mut self) -> Result<GlobalId> {
        let token = self.expect_kind(TokenKind::Global, "the name of a global")?;
        self.global_named(token)
    }

    #[inline]
    fn global_named(&mut self, token: Token<'_>) -> Result<GlobalId> {
        let name = self.name_of(token)?;
        self.globals.get(name).ok_or_else(|| self.undefined(token.offset))
    }

    fn byte_string(&mut self, ty: TypeId) -> Result<Value> {
        let token = self.expect_kind(TokenKind::String, "a string")?;
        let bytes = unescape(token.text);
        let element = self
            .module
            .sequence(ty)
            .map(|(element, _)| element)
            .filter(|&element| self.module.byte_bits(element) == Some(8));
        let found =
            self.module.intern_type(Type::Array { len: bytes.len() as u64, element: element.unwrap_or(TypeId::I8) });
        self.check_type(token.offset, ty, found)?;
        let bytes = self.module.intern_str(bytes);
        Ok(self.module.intern_const(ty, Const::Data(bytes)))
    }

    /// The constant of type `ty` that a single token spells.
    pub(super) fn literal(&mut self, token: Token<'_>, ty: TypeId) -> Result<Value> {
        if token.kind == TokenKind::Global {
            return self.global_named(token).and_then(|id| self.of_type(id.into(), Some(ty), token.offset));
        }
        let contents = match (token.word(), self.module.ty(ty)) {
            (_, Type::Int(bits) | Type::Byte(bits)) if token.is_integer() => self.integer_of_width(token, bits)?,
            (_, Type::Float(kind)) if token.kind == TokenKind::Float => {
                match parse_float(token.text, kind, self.release) {
                    Some(bits) => Const::Float([bits as u64, (bits >> 64) as u64]),
                    None => {
                        let is_rounded = self.has(TextChange::FloatLiterals) && token.text.contains(&b'.');
                        let fit = if is_rounded { "has room for" } else { "holds exactly" };
                        return Err(self.expected_at(token.offset, format_args!("a number that `{kind}` {fit}")));
                    }
                }
            }
            (_, Type::Void | Type::Label | Type::Metadata | Type::Function(_)) => {
                return Err(self.unsuited(token.offset, ty));
            }
            (b"true", Type::Int(1)) => Const::Int(1),
            (b"false", Type::Int(1)) => Const::Int(0),
            (b"null", Type::Pointer { .. }) | (b"none", Type::Token) | (b"zeroinitializer", _) => Const::Zero,
            (b"undef", _) => Const::Undef,
            (b"poison", _) => Const::Poison,
            _ => {
                return Err(self.expected_at(token.offset, format_args!("a constant of type `{}`", self.type_text(ty))));
            }
        };
        Ok(self.module.intern_const(ty, contents))
    }

    /// An integer of `bits` bits. As in LLVM, a number that is too wide is truncated.
    #[inline]
    fn integer_of_width(&mut self, token: Token<'_>, bits: u32) -> Result<Const<'static>> {
        let small = match token.text {
            [b'-', digits @ ..] => decimal(digits).map(u64::wrapping_neg).filter(|_| bits <= 64),
            digits => decimal(digits),
        };
        if let Some(value) = small {
            return Ok(Const::Int(value));
        }
        let integer = token.integer()?;
        let words = integer.magnitude.into_words(integer.negative, bits);
        self.spend(size_of_val(&words[..]) as u64)?;
        Ok(Const::WideInt(self.module.intern_words(&words)))
    }

    #[cold]
    fn unsuited(&self, offset: usize, ty: TypeId) -> TextFault {
        TextFault::new(offset, format_args!("this cannot be a constant of type `{}`", self.type_text(ty)))
    }
}
