//! Calls in all their forms, inline assembly, and the debug records that replace some calls.

use alloc::vec::Vec;

use smallvec::SmallVec;

use super::attrs::SlotSets;
use super::error::{Result, TextFault};
use super::lexer::{Token, TokenKind};
use super::parser::Parser;
use super::tables::TextName;
use crate::text::syntax::release::TextChange;
use crate::{
    Bundle, BundlesId, Call, CallForm, Const, DebugForm, DebugRecord, Flags, Global, InlineAsm, Inst, NodeKind, Op,
    Signature, Slot, Type, TypeId, Value,
};

/// A callee as it is written. It cannot be resolved until the arguments are read, because they may determine its type.
enum WrittenCallee<'t> {
    Token(Token<'t>),
    /// Inline assembly, and the offset of its constraints.
    Asm(InlineAsm, usize),
    Constant(Value, usize),
}

type ArgumentTypes = SmallVec<[(TypeId, usize); 8]>;

impl<'t> Parser<'t> {
    pub(super) fn marked_call(&mut self, form: CallForm) -> Result<Inst> {
        self.expect_word("call")?;
        self.call(form)
    }

    pub(super) fn call(&mut self, form: CallForm) -> Result<Inst> {
        let flags = self.flags(if form.successor_count() == 0 { Flags::FAST } else { Flags::empty() });
        let (conv, mut sets) = (self.convention()?, SlotSets::new());
        self.slot_attributes(Slot::Return, &mut sets)?;
        let space = self.address_space()?.unwrap_or(self.layouts.data_layout().program_address_space());
        let (offset, written) = (self.token.offset, self.result_type()?);
        let callee = self.callee()?;
        // This placeholder is replaced by the callee below.
        self.operands.push(Value::arg(0));
        let arguments = self.arguments(form, &mut sets)?;
        let (signature, result) = self.call_signature(written, &arguments, offset)?;
        let group = self.function_attributes()?;
        if group.align.is_some() {
            return Err(TextFault::new(offset, "a call cannot have an alignment"));
        }
        if let Some(record) = self.replacing_record(&callee, &arguments, offset)? {
            self.operands.remove(0);
            return Ok(Inst::new(Op::DebugRecord(record), TypeId::VOID));
        }
        self.operands[0] = self.callee_value(callee, signature, space)?;
        let (attrs, bundles) = (self.intern_sets(group.set, sets), self.bundles()?);
        let form = self.successors(form)?;
        Ok(Inst::new(Op::Call(Call { signature, attrs, bundles, conv, flags, form }), result))
    }

    fn callee(&mut self) -> Result<WrittenCallee<'t>> {
        let offset = self.token.offset;
        if self.eat_word("asm") {
            let (side_effects, align_stack) = (self.eat_word("sideeffect"), self.eat_word("alignstack"));
            let (intel_dialect, unwind) = (self.eat_word("inteldialect"), self.eat_word("unwind"));
            let text = self.interned_string()?;
            self.expect(b',')?;
            let (offset, plain) = (self.token.offset, InlineAsm::new(TypeId::VOID, text, self.interned_string()?));
            return Ok(WrittenCallee::Asm(
                InlineAsm { side_effects, align_stack, intel_dialect, unwind, ..plain },
                offset,
            ));
        }
        Ok(match self.token.word() {
            b"" | b"null" | b"undef" | b"poison" | b"zeroinitializer" => WrittenCallee::Token(self.advance()),
            _ => WrittenCallee::Constant(self.constant_of_any_type()?, offset),
        })
    }

    fn arguments(&mut self, form: CallForm, sets: &mut SlotSets) -> Result<ArgumentTypes> {
        let mut types = ArgumentTypes::new();
        // A `musttail` call passes on its caller's further arguments, which it shows as `...`.
        self.list(b"()", |parser| {
            if parser.eat_if(form == CallForm::MustTail && parser.token.kind == TokenKind::Dots) {
                return if parser.at(b')') { Ok(()) } else { Err(parser.expected("`)`")) };
            }
            let (offset, ty) = (parser.token.offset, parser.ty()?);
            parser.check_parameter(ty, offset)?;
            parser.slot_attributes(Slot::Param(types.len() as u32), sets)?;
            types.push((ty, offset));
            parser.value(ty).map(|value| parser.push_argument(value))
        })?;
        Ok(types)
    }

    /// Adds an argument. As in LLVM, a node of one constant becomes that constant, and `!{null}` becomes `!{}`.
    #[inline]
    fn push_argument(&mut self, value: Value) {
        let node = value.as_meta().and_then(|id| self.module.node(id));
        let only = node.filter(|node| node.kind() == NodeKind::Tuple && node.operands().len() == 1);
        let argument = match only.map(|node| node.operand(0)) {
            Some(None) => self.module.add_tuple([]).into(),
            Some(Some(id)) if self.module.meta_value(id).is_some() => id.into(),
            _ => value,
        };
        self.operands.push(argument);
    }

    /// Returns the callee's function type and the result type. The type that was `written` in the call may be either of
    /// them.
    fn call_signature(
        &mut self,
        written: TypeId,
        arguments: &ArgumentTypes,
        offset: usize,
    ) -> Result<(TypeId, TypeId)> {
        let Some(Signature { result, params, variadic }) = self.module.signature(written) else {
            self.check_result(written, offset)?;
            let params: SmallVec<[TypeId; 8]> = arguments.iter().map(|&(ty, _)| ty).collect();
            let signature = Signature { result: written, params: &params, variadic: false };
            return Ok((self.intern_type(Type::Function(signature))?, written));
        };
        if arguments.len() < params.len() || (arguments.len() > params.len() && !variadic) {
            let (wanted, found) = (params.len(), arguments.len());
            return Err(TextFault::new(offset, format_args!("expected {wanted} arguments, found {found}")));
        }
        for (&param, &(ty, offset)) in params.iter().zip(arguments) {
            self.check_type(offset, param, ty)?;
        }
        Ok((written, result))
    }

    fn callee_value(&mut self, callee: WrittenCallee<'_>, signature: TypeId, space: u32) -> Result<Value> {
        let pointer = self.module.pointer_type(signature, space);
        match callee {
            WrittenCallee::Asm(asm, offset) => {
                self.check_constraints(asm, signature).map_err(|cause| TextFault::new(offset, cause))?;
                let pointer = self.module.pointer_type(signature, 0);
                Ok(self.module.intern_const(pointer, Const::InlineAsm(InlineAsm { signature, ..asm })))
            }
            WrittenCallee::Constant(value, offset) => {
                self.check_type(offset, pointer, self.module.type_of(value)).map(|()| value)
            }
            WrittenCallee::Token(token) if token.kind == TokenKind::Local => self.local(token, pointer),
            WrittenCallee::Token(token) if token.kind == TokenKind::Global && token.text.starts_with(b"llvm.") => {
                self.intrinsic(token, signature, space)
            }
            WrittenCallee::Token(token) => self.literal(token, pointer),
        }
    }

    /// Checks the constraints of inline assembly against its result. LLVM's parser has these rules and its bitcode
    /// reader does not, so they do not belong in the verifier.
    fn check_constraints(&self, asm: InlineAsm, signature: TypeId) -> core::result::Result<(), &'static str> {
        let constraints = self.module.str(asm.constraints).split(|&byte| byte == b',');
        let outputs = constraints.clone().filter(|text| text.starts_with(b"=") && !text.starts_with(b"=*")).count();
        let place = |text: &[u8]| match text.first() {
            Some(b'=') => 0,
            Some(b'~') => 2,
            _ => 1,
        };
        if !constraints.map(place).is_sorted() {
            return Err("constraints must come in this order: outputs, inputs and labels, clobbers");
        }
        let result = self.module.signature(signature).map_or(TypeId::VOID, |signature| signature.result);
        match (outputs, self.module.struct_fields(result)) {
            (0, _) if result == TypeId::VOID => Ok(()),
            (0, _) => Err("these constraints have no output, so the call must return `void`"),
            (1, None) => Ok(()),
            (1, Some(_)) => Err("these constraints have one output, so the call cannot return a struct"),
            (_, Some(fields)) if fields.len() == outputs => Ok(()),
            _ => Err("the call must return a struct with a field for each output of these constraints"),
        }
    }

    /// Resolves a callee whose name starts with `llvm.`. If the text does not declare it, it gets one declaration for
    /// each type that it is called with.
    ///
    /// Those declarations have no attributes, and their names differ only by a number. LLVM adds the attributes and the
    /// proper suffixes when it reads the module.
    fn intrinsic(&mut self, token: Token<'_>, signature: TypeId, space: u32) -> Result<Value> {
        let name = self.text_of(token)?;
        let id = match self.globals.get(TextName::Text(name)) {
            Some(id) => id,
            None if self.has(TextChange::ImplicitIntrinsics) => *self
                .intrinsics
                .entry((name, signature))
                .or_insert_with(|| self.module.add_global(Global::function(name, signature).in_address_space(space))),
            None => return Err(self.undefined(token.offset)),
        };
        let pointer = self.module.pointer_type(signature, space);
        self.check_type(token.offset, pointer, self.module.type_of(id.into())).map(|()| id.into())
    }

    fn bundles(&mut self) -> Result<BundlesId> {
        let mut bundles = Vec::new();
        if self.at(b'[') {
            self.list(b"[]", |parser| {
                let (tag, before) = (parser.interned_string()?, parser.operands.len());
                parser.list(b"()", |parser| parser.typed_operand().map(drop))?;
                bundles.push(Bundle { tag, len: (parser.operands.len() - before) as u32 });
                Ok(())
            })?;
        }
        Ok(self.module.intern_bundles(&bundles))
    }

    fn successors(&mut self, form: CallForm) -> Result<CallForm> {
        if form.successor_count() == 0 {
            return Ok(form);
        }
        self.expect_word("to")?;
        self.label_operand()?;
        if form == CallForm::Invoke {
            self.expect_word("unwind")?;
            return self.label_operand().map(|()| form);
        }
        let (offset, before) = (self.token.offset, self.operands.len());
        self.list(b"[]", Self::label_operand)?;
        let count = u16::try_from(self.operands.len() - before);
        count.map(CallForm::CallBr).map_err(|_| TextFault::new(offset, "`callbr` takes at most 65535 indirect targets"))
    }

    /// The record that a call to `llvm.dbg.*` stands for, in a release that has records.
    #[inline]
    fn replacing_record(
        &mut self,
        callee: &WrittenCallee<'_>,
        arguments: &ArgumentTypes,
        offset: usize,
    ) -> Result<Option<DebugRecord>> {
        let record = match callee {
            WrittenCallee::Token(token) if token.kind == TokenKind::Global => DebugRecord::of_intrinsic(token.text),
            _ => None,
        };
        let Some(record) = record.filter(|_| self.module.dialect().debug_form() == DebugForm::Records) else {
            return Ok(None);
        };
        // Before LLVM 6, `llvm.dbg.value` had an offset after the value. Only an offset of zero has an equivalent
        // today.
        let has_offset = record == DebugRecord::Value && arguments.len() == 4 && self.module.is_zero(self.operands[2]);
        if has_offset {
            self.operands.remove(2);
        }
        let count = record.operand_count();
        let given = arguments.iter().filter(|&&(ty, _)| ty == TypeId::METADATA).count();
        if given != count || arguments.len() != count + usize::from(has_offset) {
            return Err(TextFault::new(offset, format_args!("expected {count} arguments of type `metadata`")));
        }
        Ok(Some(record))
    }

    /// Reads the rest of a debug record whose keyword is `token`.
    pub(super) fn debug_record(&mut self, token: Token<'_>) -> Result<Inst> {
        let record = DebugRecord::ALL.iter().find(|record| record.keyword().as_bytes()[1..] == *token.text);
        let &record =
            record.ok_or_else(|| self.expected_at(token.offset, "an instruction or a record such as `#dbg_value`"))?;
        let has_records = self.module.dialect().debug_form() == DebugForm::Records;
        self.require(has_records && record.releases().contains(self.release), token.offset)?;
        self.expect(b'(')?;
        for _ in 0..record.operand_count() {
            self.operand(TypeId::METADATA)?;
            self.expect(b',')?;
        }
        let location = Some(self.location()?);
        self.expect(b')')?;
        Ok(Inst { location, ..Inst::new(Op::DebugRecord(record), TypeId::VOID) })
    }
}
