//! Variables, aliases, ifuncs and the headers of functions.
//!
//! Each is read in two parts: its head, which is enough to know the type of its address, and later the rest.

use alloc::vec::Vec;

use smallvec::SmallVec;

use super::attrs::SlotSets;
use super::error::{Result, TextFault};
use super::lexer::{Token, TokenKind};
use super::parser::Parser;
use super::tables::TextName;
use crate::text::syntax::escape::unescape;
use crate::text::syntax::{SANITIZER_WORDS, lookup};
use crate::{
    Attachment, CodeModel, ComdatId, DebugForm, DebugRecord, DllStorage, Function, Global, GlobalId, GlobalKind,
    Linkage, Misfit, Signature, Slot, StrId, TlsModel, Type, TypeId, UnnamedAddr, Value, Variable, Visibility,
};

/// What reading the head of a global found, and reading the rest of it needs.
pub(super) struct GlobalHead {
    id: GlobalId,
    /// The offset of its name.
    offset: usize,
    /// Whether an initializer or a body follows.
    defined: bool,
    /// The offset of the attachments of a declaration, which are written right after `declare`.
    attachments: Option<usize>,
    /// The attributes of a function's result and parameters.
    sets: SlotSets,
    /// The name of each parameter, and its offset in the text.
    params: Vec<(Option<TextName>, usize)>,
}

impl Parser<'_> {
    /// Reads the linkage, `dso_local`, the visibility and the DLL storage. Also returns whether a linkage was written.
    fn linkage_words(&mut self) -> Result<(Global, bool)> {
        let mut global = Global::variable(StrId::EMPTY, TypeId::VOID);
        let (offset, linkage) = (self.token.offset, self.keyword(Linkage::from_keyword));
        global.linkage = linkage.unwrap_or(Linkage::External);
        global.dso_local = !self.eat_word("dso_preemptable") && self.eat_word("dso_local");
        global.visibility = self.keyword(Visibility::from_keyword).unwrap_or(Visibility::Default);
        global.dll_storage = self.keyword(DllStorage::from_keyword);
        if global.linkage.is_local() && global.visibility != Visibility::Default {
            return Err(TextFault::new(offset, "a global with this linkage must have default visibility"));
        }
        global.dso_local |= global.is_implicitly_dso_local();
        Ok((global, linkage.is_some()))
    }

    fn add_global(&mut self, token: Token<'_>, global: Global) -> Result<GlobalId> {
        let name = self.name_of(token)?;
        let name = self.globals.claim(Some(name), token.offset)?;
        let id = self.module.add_global(global.with_name(name.text()));
        self.globals.insert(name, id);
        Ok(id)
    }

    pub(super) fn data_head(&mut self) -> Result<Option<GlobalHead>> {
        let token = self.advance();
        self.expect(b'=')?;
        let (mut global, has_linkage) = self.linkage_words()?;
        global.thread_local = self.thread_local()?;
        global.unnamed_addr = self.keyword(UnnamedAddr::from_keyword);
        if self.eat_word("alias") {
            global.kind = GlobalKind::Alias(None);
        } else if self.eat_word("ifunc") {
            global.kind = GlobalKind::IFunc(None);
        } else {
            global.address_space = self.address_space()?.unwrap_or(0);
            let externally_initialized = self.eat_word("externally_initialized");
            let constant = self.expect_listed(&[(false, "global"), (true, "constant")], "`global` or `constant`")?;
            global.kind = GlobalKind::Variable(Variable { constant, externally_initialized, ..Variable::default() });
        }
        let offset = self.token.offset;
        global.value_type = self.ty()?;
        if !global.is_variable() {
            self.expect(b',')?;
            global.address_space = self.target_address_space()?;
        } else if matches!(self.module.ty(global.value_type), Type::Function(_) | Type::Label | Type::Metadata) {
            return Err(TextFault::new(offset, "a variable cannot have this type"));
        }
        let defined = !(has_linkage && matches!(global.linkage, Linkage::External | Linkage::ExternWeak));
        let id = self.add_global(token, global)?;
        Ok(Some(GlobalHead {
            id,
            offset: token.offset,
            defined,
            attachments: None,
            sets: SlotSets::new(),
            params: Vec::new(),
        }))
    }

    fn thread_local(&mut self) -> Result<Option<TlsModel>> {
        if !self.eat_word("thread_local") {
            return Ok(None);
        }
        if !self.at(b'(') {
            return Ok(Some(TlsModel::GeneralDynamic));
        }
        self.parenthesised(|parser| parser.expect_keyword(TlsModel::from_keyword, "a model, such as `localexec`"))
            .map(Some)
    }

    /// Finds the address space of an alias, which is that of its target. The target may mention globals that are not
    /// known yet, so this looks ahead for the target's type and then goes back.
    fn target_address_space(&mut self) -> Result<u32> {
        let start = self.token;
        match self.token.word() {
            b"getelementptr" => {
                while !self.eat(b'(') {
                    let has_bounds = self.expect_kind(TokenKind::Word, "`(`")?.text == b"inrange";
                    if has_bounds {
                        self.skip_group()?;
                    }
                }
                self.ty()?;
                self.expect(b',')?;
            }
            _ if self.at_expression() => {
                self.skip();
                self.expect(b'(')?;
                while !self.eat_word("to") {
                    match self.token.kind {
                        TokenKind::Punct(b'(') => self.skip_group()?,
                        TokenKind::Punct(b')') | TokenKind::End => return Err(self.expected("`to`")),
                        _ => self.skip(),
                    }
                }
            }
            _ => {}
        }
        let ty = self.ty()?;
        self.seek(start.offset);
        self.module.address_space(ty).ok_or_else(|| self.expected_at(start.offset, "a pointer"))
    }

    /// Reads a function up to its address space. Returns `None` for the declaration of a debug intrinsic, in a release
    /// whose parser turns its calls into records and drops it.
    pub(super) fn function_head(&mut self) -> Result<Option<GlobalHead>> {
        let defined = self.advance().text == b"define";
        let attachments = (!defined && self.token.kind == TokenKind::MetaName).then_some(self.token.offset);
        while self.eat_if(!defined && self.token.kind == TokenKind::MetaName) {
            self.skip_node()?;
        }
        let (mut global, _) = self.linkage_words()?;
        global.kind = GlobalKind::Function(Function { conv: self.convention()?, ..Function::default() });
        let (mut sets, mut params) = (SlotSets::new(), Vec::new());
        self.slot_attributes(Slot::Return, &mut sets)?;
        let (offset, result) = (self.token.offset, self.result_type()?);
        self.check_result(result, offset)?;
        let token = self.expect_kind(TokenKind::Global, "the name of the function")?;
        global.value_type = self.parameters(result, &mut sets, &mut params)?;
        global.unnamed_addr = self.keyword(UnnamedAddr::from_keyword);
        global.address_space = self.address_space()?.unwrap_or(self.layouts.data_layout().program_address_space());
        let has_records = self.module.dialect().debug_form() == DebugForm::Records;
        if has_records && !defined && DebugRecord::of_intrinsic(token.text).is_some() {
            return Ok(None);
        }
        Ok(Some(GlobalHead {
            id: self.add_global(token, global)?,
            offset: token.offset,
            defined,
            attachments,
            sets,
            params,
        }))
    }

    fn parameters(
        &mut self,
        result: TypeId,
        sets: &mut SlotSets,
        names: &mut Vec<(Option<TextName>, usize)>,
    ) -> Result<TypeId> {
        let (mut params, mut variadic) = (SmallVec::<[TypeId; 8]>::new(), false);
        self.list(b"()", |parser| {
            variadic = parser.eat_if(parser.token.kind == TokenKind::Dots);
            if variadic {
                return if parser.at(b')') { Ok(()) } else { Err(parser.expected("`)`")) };
            }
            let (offset, ty) = (parser.token.offset, parser.ty()?);
            parser.check_parameter(ty, offset)?;
            parser.slot_attributes(Slot::Param(params.len() as u32), sets)?;
            params.push(ty);
            let token = parser.token;
            let name = parser.eat_if(token.kind == TokenKind::Local).then(|| parser.name_of(token)).transpose()?;
            names.push((name, token.offset));
            Ok(())
        })?;
        self.intern_type(Type::Function(Signature { result, params: &params, variadic }))
    }

    pub(super) fn finish_global(&mut self, head: GlobalHead) -> Result<()> {
        let mut global = *self.module.global(head.id);
        let mut attachments = Vec::new();
        match global.kind {
            GlobalKind::Function(function) => return self.finish_function(head, global, function),
            GlobalKind::Variable(_) if !head.defined => {}
            GlobalKind::Variable(_) => global.set_initializer(Some(self.constant(global.value_type)?)),
            _ if self.at_expression() => global.set_initializer(Some(self.constant_of_any_type()?)),
            _ => global.set_initializer(Some(self.typed_constant()?)),
        }
        while self.eat(b',') {
            if self.token.kind == TokenKind::MetaName && !matches!(global.kind, GlobalKind::Alias(_)) {
                attachments.push(self.attachment()?);
            } else if !(self.placement(&mut global)? || self.variable_property(&mut global)?) {
                return Err(self.expected("a property, such as `align` or `section`"));
            }
        }
        if global.is_variable() {
            let group = self.function_attributes()?;
            global.attrs = self.intern_sets(group.set, head.sets);
        }
        self.store_global(head.id, global, &attachments, head.offset)
    }

    fn store_global(
        &mut self,
        id: GlobalId,
        mut global: Global,
        attachments: &[Attachment],
        offset: usize,
    ) -> Result<()> {
        global.attachments = self.module.intern_attachments(attachments);
        *self.module.global_mut(id) = global;
        self.refuse_misfit(Misfit::of_global(&global, self.release).next(), offset)
    }

    /// Reads a section, a partition, a comdat or an alignment, if one is next.
    fn placement(&mut self, global: &mut Global) -> Result<bool> {
        let offset = self.token.offset;
        if self.eat_word("partition") {
            global.partition = self.interned_string()?;
        } else if !(global.is_variable() || global.is_function()) {
            return Ok(false);
        } else if self.eat_word("section") {
            global.section = self.interned_string()?;
        } else if self.eat_word("align") {
            global.align = Some(if self.at(b'(') { self.parenthesised(Self::alignment)? } else { self.alignment()? });
        } else if self.eat_word("comdat") {
            global.comdat = Some(self.comdat_reference(global.name, offset)?);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn comdat_reference(&mut self, own_name: StrId, offset: usize) -> Result<ComdatId> {
        if !self.at(b'(') {
            let comdat = self.module.find_comdat(self.module.str(own_name));
            return comdat.ok_or_else(|| TextFault::new(offset, "no comdat has the name of this global"));
        }
        let token = self.parenthesised(|parser| parser.expect_kind(TokenKind::Comdat, "a comdat, such as `$name`"))?;
        self.module.find_comdat(unescape(token.text)).ok_or_else(|| self.undefined(token.offset))
    }

    fn variable_property(&mut self, global: &mut Global) -> Result<bool> {
        let GlobalKind::Variable(variable) = &mut global.kind else { return Ok(false) };
        if self.eat_word("code_model") {
            let model = str::from_utf8(self.token.text).ok().and_then(CodeModel::from_keyword);
            variable.code_model = Some(model.ok_or_else(|| self.expected("a code model, such as \"small\""))?);
            return self.string().map(|_| true);
        }
        let flag = self.keyword(|word| lookup(SANITIZER_WORDS, word.as_bytes()));
        variable.sanitizer |= flag.unwrap_or_default();
        Ok(flag.is_some())
    }

    fn finish_function(&mut self, head: GlobalHead, mut global: Global, mut function: Function) -> Result<()> {
        let mut attachments = Vec::new();
        if let Some(offset) = head.attachments {
            let rest = self.token.offset;
            self.seek(offset);
            self.function_attachments(&mut attachments)?;
            self.seek(rest);
        }
        let group = self.function_attributes()?;
        (global.attrs, global.align) = (self.intern_sets(group.set, head.sets), group.align);
        while self.placement(&mut global)? {}
        if self.eat_word("prefalign") {
            function.preferred_align = Some(self.parenthesised(Self::alignment)?);
        }
        if self.eat_word("gc") {
            function.gc = self.interned_string()?;
        }
        function.prefix = self.constant_after("prefix")?;
        function.prologue = self.constant_after("prologue")?;
        function.personality = self.constant_after("personality")?;
        global.kind = GlobalKind::Function(function);
        if head.defined {
            self.function_attachments(&mut attachments)?;
            self.body(head.id, &head.params)?;
        }
        self.store_global(head.id, global, &attachments, head.offset)
    }

    fn function_attachments(&mut self, attachments: &mut Vec<Attachment>) -> Result<()> {
        while self.token.kind == TokenKind::MetaName {
            attachments.push(self.attachment()?);
        }
        Ok(())
    }

    fn constant_after(&mut self, word: &str) -> Result<Option<Value>> {
        self.eat_word(word).then(|| self.typed_constant()).transpose()
    }
}
