//! Writing a function block: its framing, its debug info, its names and its attachments.

mod insts;
mod locals;
mod ops;
mod usual;
mod writer;

use alloc::vec::Vec;
use core::iter;

use bitlathe_bitstream::Writer;
use bitlathe_ir::{AttachmentsId, DebugRecord, Field, GlobalId, InstId, MetaId, Misfit, Op, Shape, TypeId, Value};

use super::abbrevs::{FUNCTION_ID_WIDTH, NAME_ID_WIDTH};
use super::constants;
use super::context::WriteContext;
use super::numbering::misplaced;
use crate::codes::{block, function, metadata, value_name};
use crate::error::{Result, ensure, error};
use crate::fields::DEBUG_RECORDS;
use crate::record::record_buffer;
use locals::BodyNumbering;
pub(super) use locals::arg_list;
use ops::OpEncodings;
use writer::BodyWriter;

/// Writes the bodies of `functions`, one block each.
pub(super) fn write_all(context: WriteContext<'_>, out: &mut Writer, functions: &[GlobalId]) -> Result<()> {
    let (mut locals, mut ops, mut words) = (BodyNumbering::new(context), OpEncodings::new(), record_buffer());
    for (function, body) in functions.iter().filter_map(|&function| Some((function, context.module.body(function)?))) {
        locals.number(context, function, body);
        let written = out.block(block::FUNCTION, FUNCTION_ID_WIDTH, |out| {
            let (locals, ids, next_value) = (&locals, locals.value_ids(context), locals.first_result);
            BodyWriter { context, out, function, body, locals, ids, ops: &mut ops, words: &mut words, next_value }
                .contents()
        });
        written.map_err(|error| error.in_global(context.module.global_name(function)))?;
    }
    Ok(())
}

impl BodyWriter<'_, '_> {
    fn contents(mut self) -> Result<()> {
        let (context, locals) = (self.context, self.locals);
        ensure!(locals.blocks.len() > 0, Unwritable, "its body has no blocks");
        context.abbrevs.write_inst(self.out, function::BLOCK_COUNT, &[locals.blocks.len() as u64]);
        constants::write_block(context, self.out, self.words, &locals.constants, |value| self.ids.get(value))?;
        self.local_metadata()?;
        self.instructions()?;
        self.block_address_users()?;
        self.names();
        self.attachments()
    }

    fn local_metadata(&mut self) -> Result<()> {
        let (context, locals, body, words) = (self.context, self.locals, self.body, &mut *self.words);
        if locals.wrapped.is_empty() {
            return Ok(());
        }
        let typed =
            |value| self.ids.get(value).map(|id| [context.numbering.ty(body.type_of(context.module, value)), id]);
        self.out.block(block::METADATA, 2, |out| {
            for &value in &locals.wrapped {
                words.clear();
                let members = arg_list(body, value);
                let code = match members {
                    _ if !context.forms.metadata_values => {
                        for &member in members.unwrap_or(&[value]) {
                            words.extend(
                                member.as_meta().map_or_else(|| typed(member), |id| context.old_operand(Some(id)))?,
                            );
                        }
                        metadata::OLD_LOCAL_TUPLE
                    }
                    Some(members) => {
                        members
                            .iter()
                            .try_for_each(|&member| locals.metadata(context, member).map(|id| words.push(id)))?;
                        metadata::ARG_LIST
                    }
                    None => typed(value).map(|pair| words.extend(pair)).map(|()| metadata::VALUE)?,
                };
                out.record(code, words);
            }
            Ok(())
        })
    }

    #[inline(never)]
    fn instructions(&mut self) -> Result<()> {
        let (body, mut last_location) = (self.body, None);
        // WebAssembly is built for size.
        let has_usual_forms = self.context.forms.explicit_types && !cfg!(target_family = "wasm");
        self.words.clear();
        for &block in self.locals.blocks.list() {
            // Debug records stand before their instruction in the IR, but after it in the file. `first_record` is the
            // first of those that wait for their instruction.
            let (mut first_record, mut is_terminated) = (None, false);
            for id in body.block_insts(block) {
                let inst = body.inst(id);
                ensure!(!is_terminated, Unwritable, "a block goes on after its terminator");
                let operands = body.operands(id);
                is_terminated = match if has_usual_forms { self.usual_instruction(inst, operands) } else { None } {
                    Some(is_terminator) => is_terminator,
                    None if matches!(inst.op, Op::DebugRecord(_)) => {
                        first_record.get_or_insert(id);
                        continue;
                    }
                    None if locals::is_folded_exchange(self.context, body, id) => continue,
                    None => self.instruction(inst, operands)?,
                };
                self.next_value += u64::from(inst.ty != TypeId::VOID);
                if let Some(location) = inst.location {
                    self.location(location, last_location.replace(location))?;
                }
                if let Some(first) = first_record.take() {
                    let records = iter::successors(Some(first), |&record| body.next_inst(record));
                    records.take_while(|&record| record != id).try_for_each(|record| self.debug_record(record))?;
                }
            }
            ensure!(is_terminated, Unwritable, "a block has no terminator");
        }
        Ok(())
    }

    /// Writes the location of the last instruction. The record has only the fields that the node has, since every
    /// release reads the shorter forms.
    #[inline(never)]
    fn location(&mut self, location: MetaId, previous: Option<MetaId>) -> Result<()> {
        if previous == Some(location) {
            self.emit(function::SAME_LOCATION);
            return Ok(());
        }
        let node = self.context.module.node(location).filter(|node| node.shape() == Shape::LOCATION);
        let Some((node, &[_, line, column, _, _, ref rest @ ..])) = node.map(|node| (node, node.words())) else {
            return Err(error!(Unwritable, "an instruction's location is not a DILocation"));
        };
        let listed = |field| node.reference(field).map_or(0, |id| self.context.numbering.metadata.listed(id));
        let lead = [line, column, listed(Field::Scope), listed(Field::InlinedAt)];
        if rest.is_empty() && self.try_emit(self.context.abbrevs.location(), function::LOCATION, lead).is_some() {
            return Ok(());
        }
        self.words.extend(lead);
        self.words.extend(rest.iter().copied().chain((rest.len() == 2).then_some(0)));
        self.emit(function::LOCATION);
        Ok(())
    }

    #[inline(never)]
    fn debug_record(&mut self, id: InstId) -> Result<()> {
        let (context, inst) = (self.context, self.body.inst(id));
        context.check_fit(|release| Misfit::of_op(&inst.op, release))?;
        let code = DEBUG_RECORDS
            .iter()
            .find(|row| matches!(inst.op, Op::DebugRecord(kind) if kind == row.1))
            .ok_or_else(misplaced)?
            .0;
        let location = inst.location.ok_or_else(|| error!(Unwritable, "a debug record has no location"))?.into();
        let operands: &[Value] = match (inst.op, self.body.operands(id)) {
            (Op::DebugRecord(DebugRecord::Label), &[label]) => &[location, label],
            (
                Op::DebugRecord(DebugRecord::Assign),
                &[value, variable, expression, assignment, address, address_expression],
            ) => &[location, variable, expression, value, assignment, address_expression, address],
            (_, &[value, variable, expression]) => &[location, variable, expression, value],
            _ => return Err(error!(Unwritable, "a debug record has the wrong number of operands")),
        };
        if let Some(value) = self.locals.plain_debug_value(self.body, id) {
            operands[..3]
                .iter()
                .try_for_each(|&node| self.locals.metadata(context, node).map(|id| self.words.push(id)))?;
            self.push_value(value)?;
            self.emit(function::DEBUG_PLAIN_VALUE);
        } else {
            operands
                .iter()
                .try_for_each(|&operand| self.locals.metadata(context, operand).map(|id| self.words.push(id)))?;
            self.emit(code);
        }
        Ok(())
    }

    fn block_address_users(&mut self) -> Result<()> {
        let WriteContext { numbering, forms, .. } = self.context;
        if let Some(addressed) = numbering.addressed.get(&self.function)
            && forms.block_address_users
            && !addressed.users.is_empty()
        {
            addressed.users.iter().try_for_each(|&user| numbering.value(user.into()).map(|id| self.words.push(id)))?;
            self.emit(function::BLOCK_ADDRESS_USERS);
        }
        Ok(())
    }

    fn names(&mut self) {
        let (context, locals, body) = (self.context, self.locals, self.body);
        // A value without an id has been erased, or is no longer in the function.
        let mut named = Vec::new();
        body.visit_names(|value, name| {
            let (code, id) = match value.as_block() {
                Some(block) => (value_name::BLOCK, locals.blocks.position(block)),
                None => (value_name::VALUE, self.ids.position(value)),
            };
            named.extend(id.map(|id| (code, id, name)));
        });
        named.sort_unstable_by_key(|&(code, id, _)| (code, id));
        if !named.is_empty() {
            self.out.block(block::VALUE_NAMES, NAME_ID_WIDTH, |out| {
                for (code, id, name) in named {
                    context.abbrevs.write_name(out, code, id, context.module.str(name));
                }
            });
        }
    }

    fn attachments(&mut self) -> Result<()> {
        let (context, locals, words) = (self.context, self.locals, &mut *self.words);
        let own = Some(context.module.global(self.function).attachments).filter(|&own| own != AttachmentsId::EMPTY);
        if own.is_none() && locals.attached.is_empty() {
            return Ok(());
        }
        self.out.block(block::ATTACHMENTS, 2, |out| {
            let of_insts = locals.attached.iter().map(|&(position, attachments)| (Some(position), attachments));
            for (position, attachments) in own.map(|own| (None, own)).into_iter().chain(of_insts) {
                words.clear();
                words.extend(position);
                context.push_attachments(words, attachments)?;
                out.record(metadata::ATTACHMENT, words);
            }
            Ok(())
        })
    }
}
