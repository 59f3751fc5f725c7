//! Numbering what belongs to one body. Its value ids follow the module's: first arguments, then constants, then results.

use alloc::vec::Vec;

use bitlathe_ir::{
    AttachmentsId, BlockId, Body, ConstId, DebugRecord, GlobalId, Id, IdMap, InstId, Op, TypeId, Value, ValueTables,
};
use hashbrown::HashMap;

use crate::error::Result;
use crate::write::constants;
use crate::write::context::WriteContext;
use crate::write::numbering::{Numbered, misplaced, sort_by_key, unnumbered};

/// The numbering of one body. It is reused for the next body, to save allocations.
#[derive(Default)]
pub(super) struct BodyNumbering {
    param_count: u32,
    pub(super) constants: Vec<ConstId>,
    pub(super) first_result: u64,
    pub(super) blocks: Numbered<BlockId>,
    /// This and the next two give the value id plus one of each instruction, argument and constant, or 0 if it has
    /// none. `constant_ids` also has the module's constants.
    results: Vec<u32>,
    args: Vec<u32>,
    constant_ids: IdMap<ConstId, u32>,

    keyed: Vec<(u64, ConstId)>,
    /// For each instruction, whether it is a `#dbg_value` of a local value that is already defined. Such a record can
    /// name the value directly, where others need it wrapped as metadata.
    plain_records: Vec<bool>,
    /// The local values and argument lists that are used as metadata. Their ids follow the module's metadata.
    pub(super) wrapped: Vec<Value>,
    wrapped_positions: HashMap<Value, u64>,
    /// The instructions with attachments, by their position in the file.
    pub(super) attached: Vec<(u64, AttachmentsId)>,
}

/// The members of `value`, if it is an argument list.
pub(in crate::write) fn arg_list(body: &Body, value: Value) -> Option<&[Value]> {
    value.as_inst().filter(|&inst| matches!(body.inst(inst).op, Op::ArgList)).map(|inst| body.operands(inst))
}

/// Whether `id` is a `cmpxchg` that is written as one record with the `extractvalue` after it. Before release 3.5,
/// `cmpxchg` yields only the old value, and the reader splits it into those two instructions.
#[inline]
pub(super) fn is_folded_exchange(context: WriteContext<'_>, body: &Body, id: InstId) -> bool {
    let takes_first = |next| {
        matches!(body.inst(next).op, Op::ExtractValue(path) if context.module.words(path) == [0])
            && body.operands(next) == [id.into()]
    };
    !context.forms.cmpxchg_pair
        && matches!(body.inst(id).op, Op::CmpXchg(_))
        && body.next_inst(id).is_some_and(takes_first)
}

/// The absolute id of every value that a body can use.
#[derive(Clone, Copy)]
pub(super) struct ValueIds<'a>(ValueTables<'a, u32>);

impl ValueIds<'_> {
    #[inline(always)]
    pub(super) fn get(&self, value: Value) -> Result<u64> {
        self.position(value).ok_or_else(|| unnumbered(value))
    }

    #[inline(always)]
    pub(super) fn position(&self, value: Value) -> Option<u64> {
        u64::from(self.0.get(value)?).checked_sub(1)
    }

    /// How many ids `value` comes before the id `next`, if it does.
    #[inline(always)]
    pub(super) fn distance_back(&self, value: Value, next: u64) -> Option<u64> {
        // A value without an id wraps around to the highest one.
        let id = u64::from(self.0.get(value)?).wrapping_sub(1);
        (id < next).then(|| next - id)
    }
}

impl BodyNumbering {
    pub(super) fn new(context: WriteContext<'_>) -> Self {
        let (mut locals, numbering) = (Self::default(), context.numbering);
        let listed = (numbering.globals.len() as u32 + 1..).zip(numbering.constants.list());
        listed.for_each(|(listed, &id)| locals.constant_ids[id] = listed);
        locals
    }

    pub(super) fn number(&mut self, context: WriteContext<'_>, function: GlobalId, body: &Body) {
        self.reset(context, body);
        self.number_constants(context, function);
        body.blocks().for_each(|block| _ = self.blocks.add(block));
        self.number_insts(context, body);
    }

    #[inline(never)]
    fn number_insts(&mut self, context: WriteContext<'_>, body: &Body) {
        let is_unusual = context.numbering.types.contains(TypeId::METADATA) || !context.forms.cmpxchg_pair;
        let (mut results, mut position) = (self.first_result as u32, 0);
        for id in body.insts() {
            let inst = body.inst(id);
            let needs_a_look = matches!(inst.op, Op::DebugRecord(_))
                || (is_unusual && matches!(inst.op, Op::Call(_) | Op::CmpXchg(_)));
            if needs_a_look && !self.prepare(&context, body, id) {
                continue;
            }
            let has_result = u32::from(inst.ty != TypeId::VOID);
            results += has_result;
            self.results[id.index()] = results * has_result;
            if inst.attachments != AttachmentsId::EMPTY {
                self.attached.push((position, inst.attachments));
            }
            position += 1;
        }
    }

    /// Numbers the metadata that an instruction passes, and says whether the instruction has a position of its own.
    #[inline(never)]
    fn prepare(&mut self, context: &WriteContext<'_>, body: &Body, id: InstId) -> bool {
        match &body.inst(id).op {
            &Op::DebugRecord(kind) => {
                self.number_record(body, id, kind);
                false
            }
            Op::Call(call) => {
                self.wrap_arguments(*context, body, call.signature, body.operands(id));
                true
            }
            _ => !is_folded_exchange(*context, body, id),
        }
    }

    fn reset(&mut self, context: WriteContext<'_>, body: &Body) {
        self.param_count =
            context.module.signature(body.signature()).map_or(0, |signature| signature.params.len() as u32);
        self.args.clear();
        self.args.extend((1..self.param_count + 1).map(|listed| context.numbering.value_count() as u32 + listed));
        self.constants.drain(..).for_each(|id| self.constant_ids[id] = 0);

        self.blocks.clear();
        self.results.clear();
        self.results.resize(body.inst_count(), 0);
        self.plain_records.clear();
        // Entries are removed one by one, because `clear` takes time in proportion to the table's capacity.
        self.wrapped.drain(..).for_each(|value| _ = self.wrapped_positions.remove(&value));
        self.attached.clear();
    }

    fn number_record(&mut self, body: &Body, id: InstId, kind: DebugRecord) {
        let operands = body.operands(id);
        if kind == DebugRecord::Value && operands.first().is_some_and(|&value| self.is_defined(value)) {
            self.plain_records.resize(body.inst_count(), false);
            self.plain_records[id.index()] = true;
        } else {
            operands.iter().for_each(|&operand| self.wrap(body, operand));
        }
    }

    fn wrap_arguments(&mut self, context: WriteContext<'_>, body: &Body, signature: TypeId, operands: &[Value]) {
        let params = context.module.signature(signature).map_or(&[][..], |signature| signature.params);
        let as_metadata = operands.iter().skip(1).zip(params).filter(|&(_, &ty)| ty == TypeId::METADATA);
        as_metadata.for_each(|(&operand, _)| self.wrap(body, operand));
    }

    fn is_defined(&self, value: Value) -> bool {
        value.as_arg().is_some() || value.as_inst().is_some_and(|inst| self.has_result(inst))
    }

    /// Numbers the constant operands of `function` and the constants inside them, except those that the module numbers.
    fn number_constants(&mut self, context: WriteContext<'_>, function: GlobalId) {
        let Self { constants, constant_ids, .. } = self;
        let mut add = |constants: &mut Vec<ConstId>, id: ConstId| {
            if constant_ids[id] == 0 {
                constant_ids[id] = u32::MAX;
                constants.push(id);
            }
        };
        context.numbering.constant_operands_of(function).iter().for_each(|&id| add(constants, id));
        let mut visited = 0;
        while let Some(&id) = constants.get(visited) {
            let operands = context.module.const_operands(id).iter();
            operands.filter_map(|operand| operand.as_const()).for_each(|id| add(constants, id));
            visited += 1;
        }
        let key = |id| constants::order(context.module, &context.numbering.types, id);
        sort_by_key(constants, &mut self.keyed, key);
        let first = context.numbering.value_count() as u32 + self.param_count;
        (first + 1..).zip(&*constants).for_each(|(listed, &id)| constant_ids[id] = listed);
        self.first_result = u64::from(first) + constants.len() as u64;
    }

    fn wrap(&mut self, body: &Body, value: Value) {
        // An argument list must not refer forward, so its members are wrapped before it.
        for &value in arg_list(body, value).unwrap_or_default().iter().chain([&value]).filter(|value| value.is_local())
        {
            let next = self.wrapped.len() as u64;
            if *self.wrapped_positions.entry(value).or_insert(next) == next {
                self.wrapped.push(value);
            }
        }
    }

    #[inline]
    fn has_result(&self, inst: InstId) -> bool {
        self.results[inst.index()] != 0
    }

    pub(super) fn value_ids<'a>(&'a self, context: WriteContext<'a>) -> ValueIds<'a> {
        let globals = context.numbering.globals.table();
        ValueIds(ValueTables::new(&self.results, &self.args, globals, self.constant_ids.stored()))
    }

    #[inline]
    pub(super) fn block(&self, value: Value) -> Result<u64> {
        value.as_block().and_then(|block| self.blocks.position(block)).ok_or_else(misplaced)
    }

    /// The metadata id of an operand that stands where metadata is expected.
    pub(super) fn metadata(&self, context: WriteContext<'_>, value: Value) -> Result<u64> {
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
