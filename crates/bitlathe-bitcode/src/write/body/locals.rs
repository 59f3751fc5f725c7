//! The numbers of what belongs to one body. Its value ids follow the module's: arguments, constants, results.

use alloc::vec::Vec;

use bitlathe_ir::{AttachmentsId, BlockId, Body, ConstId, DebugRecord, Id, InstId, Op, TypeId, Value, ValueKind};
use hashbrown::HashMap;

use crate::error::Result;
use crate::write::numbering::{Numbered, misplaced};
use crate::write::{Context, constants};

/// Kept from body to body, for its allocations.
#[derive(Default)]
pub(super) struct Locals {
    pub(super) param_count: u32,
    first_arg: u64,
    pub(super) constants: Numbered<ConstId>,
    pub(super) blocks: Numbered<BlockId>,
    /// By instruction: its position among the results plus one, or 0.
    results: Vec<u32>,
    /// The debug records whose value is defined above them, and needs no wrapping.
    plain_records: Vec<bool>,
    /// The local values and argument lists that are used as metadata. Their ids follow the module's metadata.
    pub(super) wrapped: Vec<Value>,
    wrapped_positions: HashMap<Value, u64>,
    /// The instructions with attachments, by their position in the file.
    pub(super) attached: Vec<(u64, AttachmentsId)>,
}

/// The members of `value`, if it is an argument list.
pub(super) fn arg_list(body: &Body, value: Value) -> Option<&[Value]> {
    value.as_inst().filter(|&inst| matches!(body.inst(inst).op, Op::ArgList)).map(|inst| body.operands(inst))
}

/// Before release 3.5, a `cmpxchg` and the `extractvalue` of its first member are one record, written in place of the latter.
#[inline]
pub(super) fn is_folded_exchange(context: Context<'_>, body: &Body, id: InstId) -> bool {
    let takes_first = |next| {
        matches!(body.inst(next).op, Op::ExtractValue(path) if context.module.words(path) == [0])
            && body.operands(next) == [id.into()]
    };
    !context.encoding.cmpxchg_pair
        && matches!(body.inst(id).op, Op::CmpXchg(_))
        && body.next_inst(id).is_some_and(takes_first)
}

impl Locals {
    pub(super) fn number(&mut self, context: Context<'_>, body: &Body) {
        self.reset(context, body);
        let (mut results, mut position) = (0, 0);
        for block in body.blocks() {
            self.blocks.add(block);
            for id in body.block_insts(block) {
                let inst = body.inst(id);
                self.number_operands(context, body, id);
                if matches!(inst.op, Op::DebugRecord(_)) || is_folded_exchange(context, body, id) {
                    continue;
                }
                if inst.ty != TypeId::VOID {
                    results += 1;
                    self.results[id.index()] = results;
                }
                if inst.attachments != AttachmentsId::EMPTY {
                    self.attached.push((position, inst.attachments));
                }
                position += 1;
            }
        }
        self.close_constants(context);
    }

    fn reset(&mut self, context: Context<'_>, body: &Body) {
        self.param_count =
            context.module.signature(body.signature()).map_or(0, |signature| signature.params.len() as u32);
        self.first_arg = context.numbering.value_count();
        self.constants.clear();
        self.blocks.clear();
        self.results.clear();
        self.results.resize(body.inst_count(), 0);
        self.plain_records.clear();
        // One by one, because clearing a table takes time in its capacity.
        self.wrapped.drain(..).for_each(|value| _ = self.wrapped_positions.remove(&value));
        self.attached.clear();
    }

    #[inline]
    fn number_operands(&mut self, context: Context<'_>, body: &Body, id: InstId) {
        let operands = body.operands(id);
        for constant in operands.iter().filter_map(|operand| operand.as_const()) {
            self.add_constant(context, constant);
        }
        match body.inst(id).op {
            Op::DebugRecord(DebugRecord::Value) if operands.first().is_some_and(|&value| self.is_defined(value)) => {
                self.plain_records.resize(body.inst_count(), false);
                self.plain_records[id.index()] = true;
            }
            Op::DebugRecord(_) => operands.iter().for_each(|&operand| self.wrap(body, operand)),
            Op::Call(call) => {
                let params = context.module.signature(call.signature).map_or(&[][..], |signature| signature.params);
                let as_metadata = operands.iter().skip(1).zip(params).filter(|&(_, &ty)| ty == TypeId::METADATA);
                as_metadata.for_each(|(&operand, _)| self.wrap(body, operand));
            }
            _ => {}
        }
    }

    fn is_defined(&self, value: Value) -> bool {
        value.as_arg().is_some() || value.as_inst().is_some_and(|inst| self.has_result(inst))
    }

    #[inline]
    fn add_constant(&mut self, context: Context<'_>, id: ConstId) {
        if !context.numbering.constants.contains(id) {
            self.constants.add(id);
        }
    }

    /// Adds the operands of the constants, and theirs, and puts all in order.
    fn close_constants(&mut self, context: Context<'_>) {
        let mut visited = 0;
        while let Some(&id) = self.constants.list().get(visited) {
            let operands = context.module.constant(id).operands();
            operands
                .iter()
                .filter_map(|operand| operand.as_const())
                .for_each(|child| self.add_constant(context, child));
            visited += 1;
        }
        self.constants.sort_by_key(|id| constants::order(context.module, &context.numbering.types, id));
    }

    fn wrap(&mut self, body: &Body, value: Value) {
        // A list may not refer ahead, so its members come first.
        for &value in arg_list(body, value).unwrap_or_default().iter().chain([&value]).filter(|value| value.is_local())
        {
            let next = self.wrapped.len() as u64;
            if *self.wrapped_positions.entry(value).or_insert(next) == next {
                self.wrapped.push(value);
            }
        }
    }

    #[inline]
    pub(super) fn first_result(&self) -> u64 {
        self.first_constant() + self.constants.len() as u64
    }

    #[inline]
    fn first_constant(&self) -> u64 {
        self.first_arg + u64::from(self.param_count)
    }

    #[inline]
    pub(super) fn has_result(&self, inst: InstId) -> bool {
        self.results[inst.index()] != 0
    }

    /// The absolute id of a value.
    #[inline(always)]
    pub(super) fn value(&self, context: Context<'_>, value: Value) -> Result<u64> {
        let id = match value.kind() {
            ValueKind::Inst(id) => {
                self.results[id.index()].checked_sub(1).map(|position| self.first_result() + u64::from(position))
            }
            ValueKind::Arg(position) => (position < self.param_count).then(|| self.first_arg + u64::from(position)),
            ValueKind::Const(id) => self
                .constants
                .position(id)
                .map(|position| self.first_constant() + position)
                .or_else(|| context.numbering.constant(id)),
            _ => return context.numbering.value(value),
        };
        id.ok_or_else(misplaced)
    }

    #[inline]
    pub(super) fn block(&self, value: Value) -> Result<u64> {
        value.as_block().and_then(|block| self.blocks.position(block)).ok_or_else(misplaced)
    }

    /// The metadata id of an operand that stands where metadata is expected.
    pub(super) fn metadata(&self, context: Context<'_>, value: Value) -> Result<u64> {
        if let Some(id) = value.as_meta() {
            return context.numbering.meta(id);
        }
        Ok(context.numbering.metadata.len() as u64 + self.wrapped_positions.get(&value).ok_or_else(misplaced)?)
    }

    /// The value of a `#dbg_value` that can name it as any instruction would.
    pub(super) fn plain_debug_value(&self, body: &Body, record: InstId) -> Option<Value> {
        self.plain_records.get(record.index()).filter(|&&is_plain| is_plain).map(|_| body.operands(record)[0])
    }
}
