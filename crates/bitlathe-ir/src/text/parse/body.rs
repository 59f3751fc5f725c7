//! The body of a function: its blocks, and the names of its values, which may be used before they are defined.

use alloc::vec::Vec;

use super::error::{Result, TextFault};
use super::lexer::{Token, TokenKind};
use super::parser::Parser;
use super::state::BlockLabels;
use super::tables::TextName;
use crate::{BlockId, GlobalId, Id, Inst, Meta, Op, TypeId, Value};

/// A value that is used before its definition stands in the body as an argument that cannot exist: this number plus its
/// index in `LocalSymbols::early_values`. The placeholders are replaced at the end of the body.
const FIRST_PLACEHOLDER: u32 = 1 << 28;

fn early_index(value: Value) -> Option<usize> {
    value.as_arg()?.checked_sub(FIRST_PLACEHOLDER).map(|index| index as usize)
}

impl Parser<'_> {
    pub(super) fn body(&mut self, function: GlobalId, params: &[(Option<TextName>, usize)]) -> Result<()> {
        let signature = self.module.global(function).value_type();
        self.body.reset(signature);
        self.locals.function = Some(function);
        self.labels.runs[function] = self.labels.all.len()..self.labels.all.len();
        for (name, offset) in self.labels.promised.remove(&function).unwrap_or_default() {
            self.early_block(name, offset);
        }
        for (position, &(name, offset)) in params.iter().enumerate() {
            let argument = Value::arg(position as u32);
            self.define(name, offset, argument, self.body.type_of(&self.module, argument))?;
        }
        self.expect(b'{')?;
        self.block(function)?;
        while !self.at(b'}') && !self.at_word("uselistorder") {
            self.block(function)?;
        }
        while self.eat_word("uselistorder") {
            self.typed_operand()?;
            self.expect(b',')?;
            self.skip_group()?;
        }
        self.expect(b'}')?;
        self.resolve_early_uses()?;
        self.module.set_body(function, self.body.clone());
        self.locals.defined.clear();
        self.locals.early_blocks.clear();
        self.locals.function = None;
        Ok(())
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn define(&mut self, name: Option<TextName>, offset: usize, value: Value, ty: TypeId) -> Result<()> {
        let name = self.locals.defined.claim(name, offset)?;
        self.bind(name, value, ty);
        Ok(())
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn bind(&mut self, name: TextName, value: Value, ty: TypeId) {
        self.locals.defined.insert(name, (value, ty));
        if let TextName::Text(text) = name {
            self.body.set_name(value, text);
        }
    }

    fn block(&mut self, function: GlobalId) -> Result<()> {
        let (token, offset) = (self.token, self.token.offset);
        let label = self.eat_if(token.kind == TokenKind::Label).then(|| self.name_of(token)).transpose()?;
        let name = self.locals.defined.claim(label, offset)?;
        let block = self.locals.early_blocks.get(name).unwrap_or_else(|| self.body.create_block());
        self.body.place_block(block, None);
        self.bind(name, block.into(), TypeId::LABEL);
        self.labels.all.push((name, block));
        self.labels.runs[function].end += 1;
        while !self.statement(block)? {}
        Ok(())
    }

    /// Reads an instruction with its name and attachments, and says whether it ends the block.
    fn statement(&mut self, block: BlockId) -> Result<bool> {
        let offset = self.token.offset;
        let name = if self.token.kind == TokenKind::Local { Some(self.name_of(self.token)?) } else { None };
        // The instruction is written in place, since copying it out of a `Result` stalls the processor.
        let mut inst = Inst::new(Op::Unreachable, TypeId::VOID);
        self.instruction(&mut inst)?;
        self.attach(&mut inst)?;
        let id = self.body.append(block, inst, &self.operands);
        if inst.ty != TypeId::VOID {
            self.define(name, offset, id.into(), inst.ty)?;
        } else if name.is_some() {
            return Err(TextFault::new(offset, "this instruction has no result to name"));
        }
        Ok(inst.op.is_terminator())
    }

    fn resolve_early_uses(&mut self) -> Result<()> {
        if let Some((_, offset)) = self.locals.first_uses.drain(..).find(|&(block, _)| !self.body.has_block(block)) {
            return Err(TextFault::new(offset, "the function has no block of this name"));
        }
        if self.locals.early_values.is_empty() {
            return Ok(());
        }
        let values = self.locals.early_values.iter().map(|&(name, ty, offset)| {
            let (value, found) = self.locals.defined.get(name).ok_or_else(|| self.undefined(offset))?;
            self.check_type(offset, ty, found).map(|()| value)
        });
        let values: Vec<Value> = values.collect::<Result<_>>()?;
        for operand in &mut self.body.operands {
            if let Some(index) = early_index(*operand) {
                *operand = values[index];
            }
        }
        self.locals.early_values.clear();
        Ok(())
    }

    fn early_block(&mut self, name: TextName, offset: usize) -> BlockId {
        self.locals.early_blocks.get(name).unwrap_or_else(|| {
            let block = self.body.create_block();
            self.locals.early_blocks.insert(name, block);
            self.locals.first_uses.push((block, offset));
            block
        })
    }

    /// The value or block that a `%name` stands for.
    pub(super) fn local(&mut self, token: Token<'_>, ty: TypeId) -> Result<Value> {
        let name = self.name_of(token)?;
        self.local_named(name, token.offset, ty)
    }

    #[inline]
    pub(super) fn local_named(&mut self, name: TextName, offset: usize, ty: TypeId) -> Result<Value> {
        match self.locals.defined.get(name) {
            Some((value, found)) => self.check_type(offset, ty, found).map(|()| value),
            None => self.early_local(name, offset, ty),
        }
    }

    #[inline(never)]
    fn early_local(&mut self, name: TextName, offset: usize, ty: TypeId) -> Result<Value> {
        if ty == TypeId::LABEL {
            return Ok(self.early_block(name, offset).into());
        }
        let index = self.locals.early_values.len() as u32;
        if index >= FIRST_PLACEHOLDER {
            return Err(TextFault::new(offset, "too many values are used before their definition"));
        }
        self.locals.early_values.push((name, ty, offset));
        Ok(Value::arg(FIRST_PLACEHOLDER + index))
    }

    /// The type of what [`local`](Self::local) returned.
    pub(super) fn type_of_local(&self, value: Value) -> TypeId {
        early_index(value)
            .map_or_else(|| self.body.type_of(&self.module, value), |index| self.locals.early_values[index].1)
    }

    /// Reads the block of a `blockaddress`.
    pub(super) fn addressed_block(&mut self, function: GlobalId) -> Result<BlockId> {
        let token = self.expect_kind(TokenKind::Local, "the name of a block")?;
        let (name, read) = (self.name_of(token)?, self.module.body(function).is_some());
        let BlockLabels { all, runs, blocks, .. } = &mut self.labels;
        blocks.extend(runs[function].by_ref().map(|index| ((function, all[index].0), all[index].1)));
        if let Some(&block) = self.labels.blocks.get(&(function, name)) {
            return Ok(block);
        }
        if self.locals.function == Some(function) {
            return Ok(self.early_block(name, token.offset));
        }
        if read {
            return Err(TextFault::new(token.offset, "the function has no block of this name"));
        }
        let promised = self.labels.promised.entry(function).or_default();
        let block = BlockId::from_index(promised.len());
        promised.push((name, token.offset));
        self.labels.blocks.insert((function, name), block);
        Ok(block)
    }

    pub(super) fn check_promised_blocks(&self) -> Result<()> {
        let first = self.labels.promised.values().flatten().map(|&(_, offset)| offset).min();
        first.map_or(Ok(()), |offset| Err(TextFault::new(offset, "`blockaddress` needs a function that has a body")))
    }

    /// Reads a value of type `ty`.
    #[inline]
    pub(super) fn value(&mut self, ty: TypeId) -> Result<Value> {
        if ty == TypeId::METADATA {
            return self.metadata_operand();
        }
        if self.token.kind == TokenKind::Local {
            let token = self.advance();
            return self.local(token, ty);
        }
        self.constant(ty)
    }

    /// Adds a value of type `ty` to the operands.
    #[inline]
    pub(super) fn operand(&mut self, ty: TypeId) -> Result<()> {
        let value = self.value(ty)?;
        self.operands.push(value);
        Ok(())
    }

    /// Adds a `T value` to the operands.
    #[inline]
    pub(super) fn typed_operand(&mut self) -> Result<TypeId> {
        let ty = self.ty()?;
        self.operand(ty).map(|()| ty)
    }

    /// Adds a `label %block` to the operands.
    pub(super) fn label_operand(&mut self) -> Result<()> {
        self.expect_word("label")?;
        self.operand(TypeId::LABEL)
    }

    /// Reads metadata, a local value that is passed as metadata, or a `!DIArgList`.
    pub(super) fn metadata_operand(&mut self) -> Result<Value> {
        if self.eat_if(self.token.kind == TokenKind::MetaName && self.token.text == b"DIArgList") {
            let mut values = Vec::new();
            self.list(b"()", |parser| parser.wrapped_value().map(|value| values.push(value)))?;
            return Ok(self.body.create(Inst::new(Op::ArgList, TypeId::METADATA), &values).into());
        }
        match self.token.kind {
            TokenKind::MetaName | TokenKind::Punct(b'!') => self.metadata().map(Value::from),
            _ => self.wrapped_value(),
        }
    }

    fn wrapped_value(&mut self) -> Result<Value> {
        let (token, ty) = (self.token, self.ty()?);
        if ty == TypeId::METADATA {
            return Err(self.expected_at(token.offset, "metadata or a typed value"));
        }
        let value = self.value(ty)?;
        Ok(if value.is_constant() { self.module.add_meta(Meta::Value(value)).into() } else { value })
    }
}
