//! Types and their definitions.

use alloc::vec::Vec;

use smallvec::SmallVec;

use super::error::{Result, TextFault};
use super::lexer::{Lexer, TokenKind, decimal};
use super::parser::Parser;
use super::spellings::Spelling;
use crate::text::syntax::release::TextChange;
use crate::{FloatKind, Limit, Pointers, Signature, StrId, Type, TypeId};

/// A type whose parts are being read. `first` is where its parts start in the list that all open types share.
#[derive(Clone, Copy)]
enum OpenType {
    Array { len: u64 },
    Vector { len: u32, scalable: bool },
    Struct { packed: bool, first: usize },
    Function { result: TypeId, first: usize },
    Target { name: StrId, first: usize },
}

/// The state after reading a little more of a type.
enum TypeProgress {
    /// This type has been opened, and one of its parts comes next.
    Open(OpenType),
    Done(TypeId),
}

type TypeParts = SmallVec<[TypeId; 16]>;

impl Parser<'_> {
    /// Gives a struct its id, so that any type can mention it.
    pub(super) fn declare_type(&mut self) -> Result<()> {
        let token = self.advance();
        self.expect(b'=')?;
        self.expect_word("type")?;
        if self.at_word("opaque") || self.at_struct() {
            let name = self.name_of(token)?;
            if self.types.get(name).is_some() {
                return Err(TextFault::new(token.offset, "this name is already defined"));
            }
            self.types.insert(name, self.module.add_struct(name.text()));
        }
        Ok(())
    }

    fn at_struct(&self) -> bool {
        self.at(b'{') || (self.at(b'<') && self.peek().kind == TokenKind::Punct(b'{'))
    }

    pub(super) fn type_definition(&mut self) -> Result<()> {
        let token = self.advance();
        let name = self.name_of(token)?;
        self.expect(b'=')?;
        self.expect_word("type")?;
        match self.types.get(name) {
            Some(_) if self.eat_word("opaque") => {}
            Some(id) if self.at_struct() => {
                let (packed, mut fields) = (self.eat(b'<'), Vec::new());
                self.list(b"{}", |parser| {
                    let (offset, field) = (parser.token.offset, parser.ty()?);
                    fields.push(field);
                    parser.check_member(field, offset)
                })?;
                if packed {
                    self.expect(b'>')?;
                }
                self.module.set_struct_fields(id, &fields, packed);
            }
            Some(_) => return Err(TextFault::new(token.offset, "this name is already defined")),
            // The definition of a type that is not a struct is only an alias. Unlike a struct, it cannot be used before
            // this point.
            None => {
                let ty = self.ty()?;
                self.types.insert(name, ty);
            }
        }
        Ok(())
    }

    /// Reads any type but `void`.
    #[inline]
    pub(super) fn ty(&mut self) -> Result<TypeId> {
        let offset = self.token.offset;
        match self.result_type()? {
            TypeId::VOID => Err(TextFault::new(offset, "only the result of a function can be `void`")),
            ty => Ok(ty),
        }
    }

    /// Reads any type, `void` included.
    #[inline]
    pub(super) fn result_type(&mut self) -> Result<TypeId> {
        let start = self.token.offset;
        let Some(spelling) = Spelling::of_type(&self.text[start..]) else { return self.nested_type() };
        if let Some(ty) = self.type_spellings.get(spelling) {
            self.seek(start + spelling.len);
            if !self.at_suffix() {
                return Ok(ty);
            }
            self.seek(start);
        }
        let ty = self.nested_type()?;
        // The spelling can be cached only if the type ended exactly at its end.
        if Lexer::at(self.text, start + spelling.len).next().offset == self.token.offset {
            self.type_spellings.insert(spelling, ty);
        }
        Ok(ty)
    }

    #[inline]
    fn at_suffix(&self) -> bool {
        self.at(b'*') || self.at(b'(') || self.at_word("addrspace")
    }

    fn nested_type(&mut self) -> Result<TypeId> {
        let (mut offset, mut step) = (self.token.offset, self.start_type(0)?);
        let mut open: SmallVec<[(OpenType, usize); 4]> = SmallVec::new();
        let mut parts = TypeParts::new();
        loop {
            step = match step {
                TypeProgress::Open(inner) => {
                    open.push((inner, offset));
                    self.check(Limit::Nesting, open.len())?;
                    offset = self.token.offset;
                    self.start_type(parts.len())?
                }
                TypeProgress::Done(ty) if self.at_suffix() => self.type_suffix(ty, &mut parts)?,
                TypeProgress::Done(ty) => {
                    let Some((outer, outer_offset)) = open.pop() else { return Ok(ty) };
                    self.check_part(outer, ty, offset)?;
                    offset = outer_offset;
                    self.continue_type(outer, ty, &mut parts)?
                }
            };
        }
    }

    #[inline]
    pub(super) fn intern_type(&mut self, ty: Type<'_>) -> Result<TypeId> {
        let id = self.module.intern_type(ty);
        self.check(Limit::Nesting, self.module.type_depth(id) as usize)?;
        Ok(id)
    }

    #[inline]
    fn start_type(&mut self, first: usize) -> Result<TypeProgress> {
        let token = self.advance();
        Ok(TypeProgress::Done(match token.kind {
            TokenKind::Word => match token.text {
                b"void" => TypeId::VOID,
                b"label" => TypeId::LABEL,
                b"metadata" => TypeId::METADATA,
                b"token" => TypeId::TOKEN,
                b"ptr" => self.opaque_pointer(token.offset)?,
                b"target" => return self.start_target_type(token.offset, first),
                b"x86_amx" => self.module.intern_type(Type::X86Amx),
                b"x86_mmx" => {
                    self.require(Type::X86Mmx.releases().contains(self.release), token.offset)?;
                    self.module.intern_type(Type::X86Mmx)
                }
                [letter @ (b'i' | b'b'), digits @ ..] if digits.first().is_some_and(u8::is_ascii_digit) => {
                    let bits = decimal(digits).filter(|bits| (1..=Type::MAX_INT_BITS.into()).contains(bits));
                    let bits =
                        bits.ok_or_else(|| self.expected_at(token.offset, "a type of 1 to 8388608 bits"))? as u32;
                    let ty = if *letter == b'i' { Type::Int(bits) } else { Type::Byte(bits) };
                    self.require_since(ty.releases(), token.offset, "a byte type")?;
                    self.module.intern_type(ty)
                }
                _ => match FloatKind::from_keyword(token.word_str()) {
                    Some(kind) => self.module.intern_type(Type::Float(kind)),
                    None => return Err(self.expected_at(token.offset, "a type")),
                },
            },
            TokenKind::Local => {
                let name = self.name_of(token)?;
                self.types.get(name).ok_or_else(|| {
                    TextFault::new(
                        token.offset,
                        format_args!("the type `{}` is not defined", self.spelling(token.offset)),
                    )
                })?
            }
            TokenKind::Punct(b'[') => return Ok(TypeProgress::Open(OpenType::Array { len: self.length(u64::MAX)? })),
            TokenKind::Punct(b'{') => return self.start_struct(false, first),
            TokenKind::Punct(b'<') if self.eat(b'{') => return self.start_struct(true, first),
            TokenKind::Punct(b'<') => return self.start_vector(),
            _ => return Err(self.expected_at(token.offset, "a type")),
        }))
    }

    /// `N x`
    fn length(&mut self, highest: u64) -> Result<u64> {
        let len = self.unsigned(highest)?;
        self.expect_word("x")?;
        Ok(len)
    }

    fn start_vector(&mut self) -> Result<TypeProgress> {
        let scalable = self.eat_word("vscale");
        if scalable {
            self.expect_word("x")?;
        }
        let offset = self.token.offset;
        match self.length(u32::MAX.into())? {
            0 => Err(TextFault::new(offset, "a vector needs at least one element")),
            len => Ok(TypeProgress::Open(OpenType::Vector { len: len as u32, scalable })),
        }
    }

    fn start_struct(&mut self, packed: bool, first: usize) -> Result<TypeProgress> {
        if self.eat(b'}') {
            self.close_struct(&[], packed)
        } else {
            Ok(TypeProgress::Open(OpenType::Struct { packed, first }))
        }
    }

    fn close_struct(&mut self, fields: &[TypeId], packed: bool) -> Result<TypeProgress> {
        if packed {
            self.expect(b'>')?;
        }
        self.intern_type(Type::Struct { fields, packed }).map(TypeProgress::Done)
    }

    fn start_target_type(&mut self, offset: usize, first: usize) -> Result<TypeProgress> {
        self.expect(b'(')?;
        let name = self.interned_string()?;
        let bare = Type::Target { name, types: &[], ints: self.module.intern_words(&[]) };
        self.require_since(bare.releases(), offset, "a `target` type")?;
        self.continue_target_type(name, first, &[])
    }

    fn continue_target_type(&mut self, name: StrId, first: usize, types: &[TypeId]) -> Result<TypeProgress> {
        let mut ints: SmallVec<[u64; 8]> = SmallVec::new();
        while self.continues(b')')? {
            if ints.is_empty() && !self.token.is_integer() {
                return Ok(TypeProgress::Open(OpenType::Target { name, first }));
            }
            ints.push(self.u32()?.into());
        }
        let ints = self.module.intern_words(&ints);
        self.intern_type(Type::Target { name, types, ints }).map(TypeProgress::Done)
    }

    fn opaque_pointer(&mut self, offset: usize) -> Result<TypeId> {
        if self.module.dialect().pointers() == Pointers::Typed {
            return Err(self.lacks(offset, "`ptr` among typed pointers"));
        }
        let space = self.address_space()?.unwrap_or(0);
        let ty = self.module.pointer_type(TypeId::VOID, space);
        if self.at(b'*') { Err(self.fault("a pointer to a `ptr` is just `ptr`")) } else { Ok(ty) }
    }

    /// `addrspace(N)`, if that is next.
    #[inline]
    pub(super) fn address_space(&mut self) -> Result<Option<u32>> {
        if !self.eat_word("addrspace") {
            return Ok(None);
        }
        self.parenthesised(|parser| {
            if parser.token.kind != TokenKind::String {
                return Ok(Some(parser.unsigned(Type::MAX_ADDRESS_SPACE.into())? as u32));
            }
            let layout = parser.layouts.data_layout();
            let space = match parser.token.text {
                b"A" => layout.alloca_address_space(),
                b"G" => layout.global_address_space(),
                b"P" => layout.program_address_space(),
                name => parser
                    .named_address_space(name)
                    .ok_or_else(|| parser.expected("a number, \"A\", \"G\", \"P\" or a name from the data layout"))?,
            };
            parser.skip();
            Ok(Some(space))
        })
    }

    /// The space that the data layout gives this name, as `p2(name):32:32` does.
    fn named_address_space(&self, name: &[u8]) -> Option<u32> {
        self.named_spaces.get(name).copied().filter(|_| self.has(TextChange::NamedAddressSpaces))
    }

    /// Makes `ty` the target of a pointer, or the result of a function.
    fn type_suffix(&mut self, ty: TypeId, parts: &mut TypeParts) -> Result<TypeProgress> {
        let offset = self.token.offset;
        if self.eat(b'(') {
            self.check_result(ty, offset)?;
            let empty = self.eat(b')');
            return self.continue_signature(ty, parts.len(), !empty, parts);
        }
        let space = self.address_space()?.unwrap_or(0);
        self.expect(b'*')?;
        if matches!(ty, TypeId::VOID | TypeId::LABEL | TypeId::METADATA | TypeId::TOKEN) {
            return Err(TextFault::new(offset, "there are no pointers to this type; use `i8*` or `ptr`"));
        }
        let pointer = self.module.pointer_type(ty, space);
        self.check(Limit::Nesting, self.module.type_depth(pointer) as usize)?;
        Ok(TypeProgress::Done(pointer))
    }

    fn continue_signature(
        &mut self,
        result: TypeId,
        first: usize,
        more: bool,
        parts: &mut TypeParts,
    ) -> Result<TypeProgress> {
        let variadic = more && self.eat_if(self.token.kind == TokenKind::Dots);
        if variadic {
            self.expect(b')')?;
        } else if more {
            return Ok(TypeProgress::Open(OpenType::Function { result, first }));
        }
        let ty = self.intern_type(Type::Function(Signature { result, params: &parts[first..], variadic }))?;
        parts.truncate(first);
        Ok(TypeProgress::Done(ty))
    }

    /// Goes on reading `outer`, after its latest `part`.
    fn continue_type(&mut self, outer: OpenType, part: TypeId, parts: &mut TypeParts) -> Result<TypeProgress> {
        let (first, step) = match outer {
            OpenType::Array { len } => {
                self.expect(b']')?;
                return self.intern_type(Type::Array { len, element: part }).map(TypeProgress::Done);
            }
            OpenType::Vector { len, scalable } => {
                self.expect(b'>')?;
                return self.intern_type(Type::Vector { len, element: part, scalable }).map(TypeProgress::Done);
            }
            OpenType::Function { result, first } => {
                parts.push(part);
                let more = self.continues(b')')?;
                return self.continue_signature(result, first, more, parts);
            }
            OpenType::Struct { packed, first } => {
                parts.push(part);
                let more = self.continues(b'}')?;
                (first, if more { TypeProgress::Open(outer) } else { self.close_struct(&parts[first..], packed)? })
            }
            OpenType::Target { name, first } => {
                parts.push(part);
                (first, self.continue_target_type(name, first, &parts[first..])?)
            }
        };
        if matches!(step, TypeProgress::Done(_)) {
            parts.truncate(first);
        }
        Ok(step)
    }

    fn check_part(&self, outer: OpenType, part: TypeId, offset: usize) -> Result<()> {
        match outer {
            OpenType::Array { .. } | OpenType::Struct { .. } => self.check_member(part, offset),
            OpenType::Vector { .. } => match self.module.ty(part) {
                Type::Int(_) | Type::Byte(_) | Type::Float(_) | Type::Pointer { .. } | Type::Target { .. } => Ok(()),
                _ => Err(TextFault::new(offset, "a vector holds integers, floating-point numbers or pointers")),
            },
            OpenType::Function { .. } => self.check_parameter(part, offset),
            OpenType::Target { .. } => Ok(()),
        }
    }

    fn check_member(&self, ty: TypeId, offset: usize) -> Result<()> {
        match self.module.ty(ty) {
            Type::Void | Type::Label | Type::Metadata | Type::Token | Type::Function(_) => {
                Err(TextFault::new(offset, "an array or a struct cannot hold this type"))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn check_parameter(&self, ty: TypeId, offset: usize) -> Result<()> {
        match self.module.ty(ty) {
            Type::Void | Type::Function(_) => Err(TextFault::new(offset, "a parameter cannot have this type")),
            _ => Ok(()),
        }
    }

    pub(super) fn check_result(&self, ty: TypeId, offset: usize) -> Result<()> {
        match self.module.ty(ty) {
            Type::Label | Type::Metadata | Type::Function(_) => {
                Err(TextFault::new(offset, "a function cannot return this type"))
            }
            _ => Ok(()),
        }
    }

    /// Refuses the value at `offset`, of type `found`, unless that is `wanted`.
    #[inline]
    pub(super) fn check_type(&self, offset: usize, wanted: TypeId, found: TypeId) -> Result<()> {
        if wanted == found { Ok(()) } else { Err(self.wrong_type(offset, wanted, found)) }
    }

    #[cold]
    fn wrong_type(&self, offset: usize, wanted: TypeId, found: TypeId) -> TextFault {
        let (wanted, found) = (self.type_text(wanted), self.type_text(found));
        TextFault::new(offset, format_args!("expected a value of type `{wanted}`, found one of type `{found}`"))
    }

    pub(super) fn type_text(&self, ty: TypeId) -> alloc::string::String {
        crate::text::Excerpts::new(&self.module).ty(ty)
    }
}
