//! Decoding debug locations and debug records. Both follow their instruction in the file.

use bitlathe_ir::{DebugRecord, Inst, InstId, Meta, MetaId, Node, Op, Shape, TypeId, Value};
use smallvec::SmallVec;

use super::reader::BodyReader;
use crate::codes::{block, function};
use crate::error::{Result, error};
use crate::fields::DEBUG_RECORDS;
use crate::record::{Operands, unknown_record};

impl BodyReader<'_, '_> {
    #[inline]
    fn last_inst(&self) -> Result<InstId> {
        self.last_inst.ok_or_else(|| error!(Malformed, "debug info follows no instruction"))
    }

    /// `[line, column, scope + 1, inlined at + 1, implicit, atom group, atom rank]`
    #[inline]
    pub(super) fn location(&mut self, record: &mut Operands<'_>) -> Result<()> {
        let (line, column) = (record.next()?, record.next()?);
        let mut reference = |word: u64| {
            let node = word.checked_sub(1).map(|id| self.decoder.node(id, &self.buffers.metadata));
            node.transpose().map(MetaId::to_word)
        };
        let (scope, inlined_at) = (reference(record.next()?)?, reference(record.next()?)?);
        let words = [0, line, column, scope, inlined_at, record.or_zero(), record.or_zero(), record.or_zero()];
        self.decoder.budget.spend(1, 96)?;
        // Up to release 3.6, a location without a scope is how an instruction has none.
        let location = Meta::Node(Node::new(Shape::LOCATION, false, &words));
        self.last_location = (scope != 0).then(|| self.decoder.module.add_meta(location));
        self.same_location()
    }

    #[inline]
    pub(super) fn same_location(&mut self) -> Result<()> {
        let inst = self.last_inst()?;
        self.buffers.body.inst_mut(inst).location = self.last_location;
        Ok(())
    }

    /// `[location, label]` for a label, and otherwise `[location, variable, expression, value]`. `#dbg_assign` goes on
    /// with `[assignment id, address expression, address]`.
    ///
    /// All operands are metadata ids, except that `DEBUG_PLAIN_VALUE` names its value as an instruction would.
    pub(super) fn debug_record(&mut self, code: u32, record: &mut Operands<'_>) -> Result<()> {
        let &(_, kind) =
            DEBUG_RECORDS.iter().find(|row| row.0 == code).ok_or_else(|| unknown_record(block::FUNCTION, code))?;
        let mut inst = Inst::new(Op::DebugRecord(kind), TypeId::VOID);
        inst.location = Some(self.decoder.node(record.next()?, &self.buffers.metadata)?);
        let mut operands = SmallVec::<[Value; 6]>::from_slice(&[self.node_operand(record)?]);
        if kind != DebugRecord::Label {
            operands.push(self.node_operand(record)?);
            let value = match code {
                function::DEBUG_PLAIN_VALUE => self.typed_operand(record).map(|typed| self.as_metadata(typed.value))?,
                _ => self.metadata_operand(record.next()?)?,
            };
            operands.insert(0, value);
        }
        if kind == DebugRecord::Assign {
            let (assignment, expression) = (self.node_operand(record)?, self.node_operand(record)?);
            operands.extend([assignment, self.metadata_operand(record.next()?)?, expression]);
        }
        self.spend_on_inst(operands.len())?;
        let (owner, id) = (self.last_inst()?, self.buffers.body.create(inst, &operands));
        self.leave_unnumbered();
        self.buffers.body.place_before(id, owner);
        self.buffers.saw_debug_records = true;
        Ok(())
    }

    fn node_operand(&mut self, record: &mut Operands<'_>) -> Result<Value> {
        Ok(self.decoder.node(record.next()?, &self.buffers.metadata)?.into())
    }
}
