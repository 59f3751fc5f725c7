//! Attributes, attribute groups and calling conventions.

use alloc::format;
use alloc::vec::Vec;

use smallvec::SmallVec;

use super::error::{Result, TextFault};
use super::lexer::TokenKind;
use super::parser::Parser;
use super::state::AttrGroup;
use crate::text::syntax::attrs::{
    ALLOC_KINDS, CAPTURE_BITS, CAPTURES, DENORMAL_MODES, FLOAT_CLASSES, NO_COUNT, TARGET_MEMORY, UNWIND_TABLE_ASYNC,
    UNWIND_TABLE_SYNC,
};
use crate::text::syntax::lookup;
use crate::text::syntax::release::{TextChange, convention_of};
use crate::{
    Align, Attr, AttrKind, AttrPayload, AttrSetId, AttrsId, CallConv, MemoryEffects, MemoryLocation, ModRef, Slot,
    WordsId,
};

/// The attribute sets of the result and the parameters of a function or a call.
pub(super) type SlotSets = SmallVec<[(Slot, AttrSetId); 8]>;

impl Parser<'_> {
    /// Reads `attributes #N = { ... }`. A second group with the same number adds to the first.
    pub(super) fn attribute_group(&mut self) -> Result<()> {
        self.skip();
        let number = self.group_number().ok_or_else(|| self.expected("a group number, such as `#0`"))?;
        self.expect(b'=')?;
        self.expect(b'{')?;
        let group = self.function_attributes_with(self.groups.get(number))?;
        self.groups.insert(number, group);
        if self.eat(b'}') { Ok(()) } else { Err(self.expected("an attribute or `}`")) }
    }

    #[inline]
    fn group_number(&mut self) -> Option<u32> {
        let number = self.token.number().filter(|_| self.token.kind == TokenKind::Hash)?;
        u32::try_from(number).ok().inspect(|_| self.skip())
    }

    /// Reads the attributes and group numbers that follow a function's parameters, a call's arguments or a variable.
    #[inline]
    pub(super) fn function_attributes(&mut self) -> Result<AttrGroup> {
        self.function_attributes_with(None)
    }

    fn function_attributes_with(&mut self, earlier: Option<AttrGroup>) -> Result<AttrGroup> {
        let mut groups: SmallVec<[AttrGroup; 2]> = earlier.into_iter().collect();
        let mut align = None;
        self.attrs.clear();
        loop {
            if let Some(number) = self.group_number() {
                // Like LLVM, take a group that is never defined as empty.
                groups.extend(self.groups.get(number));
                continue;
            }
            match self.attribute(Slot::Function)? {
                Some(Attr::Int(AttrKind::ALIGN, bytes)) => align = Align::from_bytes(bytes),
                Some(attr) => self.attrs.push(attr),
                None => break,
            }
        }
        let align = groups.iter().rev().find_map(|group| group.align).or(align);
        if let ([group], []) = (&groups[..], &self.attrs[..]) {
            return Ok(AttrGroup { set: group.set, align });
        }
        Attr::upgrade_all(&mut self.attrs, Slot::Function, self.release);
        for group in groups {
            self.spend(size_of_val(self.module.attr_set(group.set)) as u64)?;
            self.attrs.extend_from_slice(self.module.attr_set(group.set));
        }
        Ok(AttrGroup { set: self.intern_attribute_set()?, align })
    }

    fn intern_attribute_set(&mut self) -> Result<AttrSetId> {
        let set = if self.attrs.is_empty() { AttrSetId::EMPTY } else { self.module.intern_attr_set(&self.attrs) };
        self.check(crate::Limit::Attributes, self.module.attr_set(set).len()).map(|()| set)
    }

    /// Adds the attributes of a result or a parameter to `sets`.
    #[inline]
    pub(super) fn slot_attributes(&mut self, slot: Slot, sets: &mut SlotSets) -> Result<()> {
        self.attrs.clear();
        while let Some(attr) = self.attribute(slot)? {
            self.attrs.push(attr);
        }
        if !self.attrs.is_empty() {
            Attr::upgrade_all(&mut self.attrs, slot, self.release);
            sets.push((slot, self.intern_attribute_set()?));
        }
        Ok(())
    }

    pub(super) fn intern_sets(&mut self, function: AttrSetId, mut sets: SlotSets) -> AttrsId {
        if function != AttrSetId::EMPTY {
            sets.insert(0, (Slot::Function, function));
        }
        if sets.is_empty() { AttrsId::EMPTY } else { self.module.intern_attrs(&sets) }
    }

    #[inline]
    fn attribute(&mut self, slot: Slot) -> Result<Option<Attr>> {
        match self.token.kind {
            TokenKind::String => {
                let key = self.interned_string()?;
                let value = if self.eat(b'=') { self.interned_string()? } else { Default::default() };
                Ok(Some(Attr::String(key, value)))
            }
            TokenKind::Word => {
                AttrKind::from_keyword(self.token.word_str()).map(|kind| self.known(kind, slot)).transpose()
            }
            _ => Ok(None),
        }
    }

    fn known(&mut self, kind: AttrKind, slot: Slot) -> Result<Attr> {
        let offset = self.token.offset;
        self.require_since(kind.releases(), offset, format_args!("`{}`", kind.keyword()))?;
        if !(kind.applies_to(slot) || kind == AttrKind::ALIGN) {
            let place = match slot {
                Slot::Function => "a function",
                Slot::Return => "a result",
                Slot::Param(_) => "a parameter",
            };
            return Err(self.fault(format_args!("`{}` does not apply to {place}", kind.keyword())));
        }
        self.skip();
        let attr = match kind.payload() {
            _ if matches!(kind, AttrKind::UWTABLE | AttrKind::DEAD_ON_RETURN) && !self.at(b'(') => Attr::Flag(kind),
            AttrPayload::Flag => Attr::Flag(kind),
            AttrPayload::Int => Attr::Int(kind, self.attribute_number(kind)?),
            AttrPayload::Type => Attr::Type(kind, self.parenthesised(Self::ty)?),
            AttrPayload::Range => Attr::Ranges(kind, self.parenthesised(Self::typed_range)?),
            AttrPayload::RangeList => Attr::Ranges(kind, self.range_list()?),
        };
        self.require_since(attr.releases(), offset, format_args!("`{}` with an argument", kind.keyword()))?;
        Ok(attr)
    }

    fn attribute_number(&mut self, kind: AttrKind) -> Result<u64> {
        if matches!(kind, AttrKind::ALIGN | AttrKind::ALIGNSTACK) {
            let bare = self.eat(b'=') || !self.at(b'(');
            return Ok(if bare { self.alignment()? } else { self.parenthesised(Self::alignment)? }.bytes());
        }
        self.parenthesised(|parser| match kind {
            AttrKind::ALLOCSIZE => parser.number_pair(|_| NO_COUNT),
            AttrKind::VSCALE_RANGE => parser.number_pair(|least| least),
            AttrKind::UWTABLE => {
                parser.expect_listed(&[(UNWIND_TABLE_SYNC, "sync"), (UNWIND_TABLE_ASYNC, "async")], "`sync` or `async`")
            }
            AttrKind::ALLOCKIND => parser.alloc_kinds(),
            AttrKind::MEMORY => parser.memory_effects(),
            AttrKind::NOFPCLASS => parser.float_classes(),
            AttrKind::DENORMAL_FPENV => parser.denormal_modes(),
            AttrKind::CAPTURES => parser.captures(),
            _ if parser.token.text == b"0" => Err(parser.expected("a number other than 0")),
            _ => parser.unsigned(u64::MAX),
        })
    }

    /// Reads `A` or `A, B`, and puts A in the high half of the word. A missing B is `default(A)`.
    fn number_pair(&mut self, default: fn(u64) -> u64) -> Result<u64> {
        let first = u64::from(self.u32()?);
        Ok(first << 32 | if self.eat(b',') { self.u32()?.into() } else { default(first) })
    }

    fn alloc_kinds(&mut self) -> Result<u64> {
        let token = self.token;
        let kinds =
            self.string()?.split(|&byte| byte == b',').try_fold(0, |all, word| Some(all | lookup(ALLOC_KINDS, word)?));
        kinds.ok_or_else(|| self.expected_at(token.offset, "kinds of allocation, such as \"alloc,zeroed\""))
    }

    /// Reads an optional default access, and then locations with their accesses.
    fn memory_effects(&mut self) -> Result<u64> {
        let (mut effects, mut is_first) = (MemoryEffects::NONE, true);
        while is_first || self.eat(b',') {
            let has_location = self.token.kind == TokenKind::Label || self.peek().kind == TokenKind::Punct(b':');
            let locations = if is_first && !has_location {
                MemoryLocation::all_in(self.release).collect()
            } else {
                self.memory_locations()?
            };
            let access = self.expect_keyword(ModRef::from_keyword, "`none`, `read`, `write` or `readwrite`")?;
            effects = locations.into_iter().fold(effects, |effects, location| effects.with(location, access));
            is_first = false;
        }
        Ok(effects.to_word(self.release))
    }

    /// Reads a word such as `argmem` and its colon, and returns the locations that it stands for.
    fn memory_locations(&mut self) -> Result<SmallVec<[MemoryLocation; 8]>> {
        let word = self.token.text;
        let is_named = |location: &MemoryLocation| match location {
            MemoryLocation::Other => false,
            MemoryLocation::Target0 | MemoryLocation::Target1 if word == TARGET_MEMORY.as_bytes() => {
                self.has(TextChange::JointTargetMemory)
            }
            _ => location.keyword().as_bytes() == word,
        };
        let locations: SmallVec<_> = MemoryLocation::all_in(self.release).filter(is_named).collect();
        if locations.is_empty() {
            return Err(self.expected(format_args!("a location that LLVM {} has, such as `argmem:`", self.release)));
        }
        if self.advance().kind != TokenKind::Label {
            self.expect(b':')?;
        }
        Ok(locations)
    }

    /// Reads `MODES`, `float: MODES`, or both with a comma between them.
    fn denormal_modes(&mut self) -> Result<u64> {
        let has_general = self.token.kind != TokenKind::Label && !self.at_word("float");
        let general = if has_general { self.denormal_pair()? } else { 0 };
        if has_general && !self.eat(b',') {
            return Ok(general << 4 | general);
        }
        if !self.eat_if(self.token.kind == TokenKind::Label && self.token.text == b"float") {
            self.expect_word("float")?;
            self.expect(b':')?;
        }
        Ok(self.denormal_pair()? << 4 | general)
    }

    /// Reads `OUTPUT|INPUT`, or one mode that stands for both.
    fn denormal_pair(&mut self) -> Result<u64> {
        const A_MODE: &str = "`ieee`, `preservesign`, `positivezero` or `dynamic`";
        let output = self.expect_listed(DENORMAL_MODES, A_MODE)?;
        let input = if self.eat(b'|') { self.expect_listed(DENORMAL_MODES, A_MODE)? } else { output };
        Ok(input << 2 | output)
    }

    fn float_classes(&mut self) -> Result<u64> {
        if self.token.is_integer() {
            return self.unsigned(FLOAT_CLASSES[0].0);
        }
        let mut classes = 0;
        while classes == 0 || !self.at(b')') {
            classes |= self.expect_listed(FLOAT_CLASSES, "a class of numbers, such as `nan`")?;
        }
        Ok(classes)
    }

    fn captures(&mut self) -> Result<u64> {
        let (mut other, mut result) = (0, None);
        loop {
            if self.eat_if(self.token.kind == TokenKind::Label && self.token.text == b"ret") {
                result = Some(0);
            }
            *result.as_mut().unwrap_or(&mut other) |= self.expect_listed(CAPTURES, "`none`, `address` or the like")?;
            if !self.eat(b',') {
                return Ok(other << CAPTURE_BITS | result.unwrap_or(other));
            }
        }
    }

    fn typed_range(&mut self) -> Result<WordsId> {
        let (token, ty) = (self.token, self.ty()?);
        let bits = self.module.int_bits(ty).ok_or_else(|| self.expected_at(token.offset, "an integer type"))?;
        self.range(bits)
    }

    /// Reads `lower, upper`.
    pub(super) fn range(&mut self, bits: u32) -> Result<WordsId> {
        let mut words = Vec::from([bits.into()]);
        self.bounds(bits, &mut words)?;
        Ok(self.module.intern_words(&words))
    }

    fn range_list(&mut self) -> Result<WordsId> {
        let mut words = Vec::from([64]);
        self.list(b"()", |parser| parser.parenthesised(|parser| parser.bounds(64, &mut words)))?;
        Ok(self.module.intern_words(&words))
    }

    fn bounds(&mut self, bits: u32, words: &mut Vec<u64>) -> Result<()> {
        self.bound(bits, words)?;
        self.expect(b',')?;
        self.bound(bits, words)
    }

    fn bound(&mut self, bits: u32, words: &mut Vec<u64>) -> Result<()> {
        let integer = self.token.integer()?;
        if integer.magnitude.bit_length() > bits as usize {
            return Err(self.expected(format_args!("a number of {bits} bits")));
        }
        self.spend(u64::from(bits) / 8)?;
        self.skip();
        let end = words.len() + bits.div_ceil(64) as usize;
        words.extend(integer.magnitude.into_words(integer.negative, bits));
        words.resize(end, 0);
        Ok(())
    }

    /// Reads a calling convention. If none is written, it is C.
    pub(super) fn convention(&mut self) -> Result<CallConv> {
        let (offset, highest) = (self.token.offset, u64::from(CallConv::MAX.0));
        let known = match self.token.word() {
            b"cc" => {
                self.skip();
                return Ok(CallConv(self.unsigned(highest)? as u16));
            }
            [b'c', b'c', digits @ ..] if digits.first().is_some_and(u8::is_ascii_digit) => {
                let number = super::lexer::decimal(digits).filter(|&number| number <= highest);
                Some(CallConv(number.ok_or_else(|| self.expected("a convention from `cc0` to `cc1023`"))? as u16))
            }
            b"riscv_vls_cc" => {
                self.skip();
                let width = if self.at(b'(') { self.parenthesised(Self::u32)? } else { 128 };
                return convention_of(format!("riscv_vls_cc({width})").as_bytes())
                    .ok_or_else(|| TextFault::new(offset, "expected a width that is a power of two from 32 to 65536"));
            }
            word => convention_of(word),
        };
        Ok(known.inspect(|_| self.skip()).unwrap_or(CallConv::C))
    }
}
