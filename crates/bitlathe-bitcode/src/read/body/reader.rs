//! The state of decoding one body, and adding instructions to it.

use alloc::vec::Vec;

use bitlathe_ir::{AttachmentsId, BlockId, Body, Bundle, GlobalId, Id, Inst, InstId, MetaId, Op, TypeId, Value};

use crate::error::{Result, ensure, error};
use crate::index::records::RecordTable;
use crate::read::decoder::{Decoder, TypedValue};
use crate::record::to_index;
use crate::walker::Walker;

/// A use of a value that the function defines later. Until the end of the body, the operand is a placeholder: an
/// argument whose position is the number of real arguments plus the position of this use in its list.
#[derive(Clone, Copy, Debug)]
pub(super) struct ForwardUse {
    pub(super) id: u64,
    pub(super) ty: TypeId,
}

/// The buffers for reading a body. They are reused, so that each body allocates only its final copy.
pub(in crate::read) struct BodyBuffers {
    pub(super) body: Body,
    pub(super) walker: Walker,
    /// The operands of an instruction that can have any number of them.
    pub(super) operands: Vec<Value>,
    pub(super) constants: RecordTable,
    pub(super) metadata: RecordTable,
    /// The instructions that have no record of their own, such as debug records and argument lists. For each, this has
    /// how many instructions that do have one came before it.
    pub(super) unnumbered: Vec<usize>,
    pub(super) forwards: Vec<ForwardUse>,
    /// The kind and node of the last instruction that had a single attachment, and the list that they became.
    /// Neighbouring instructions mostly have the same `!fpmath` or `!tbaa`.
    pub(super) last_attached: Option<([u64; 2], AttachmentsId)>,
    /// The bundles that wait for the next call, and their operands.
    pub(super) bundles: Vec<Bundle>,
    pub(super) bundled: Vec<Value>,
    pub(in crate::read) saw_debug_records: bool,
}

impl Default for BodyBuffers {
    fn default() -> Self {
        Self {
            body: Body::new(TypeId::VOID),
            walker: Walker::new(),
            operands: Vec::with_capacity(16),
            constants: RecordTable::default(),
            metadata: RecordTable::default(),
            unnumbered: Vec::new(),
            forwards: Vec::new(),
            last_attached: None,
            bundles: Vec::new(),
            bundled: Vec::new(),
            saw_debug_records: false,
        }
    }
}

/// Decodes one function block.
pub(super) struct BodyReader<'r, 'a> {
    pub(super) decoder: &'r mut Decoder<'a>,
    pub(super) buffers: &'r mut BodyBuffers,
    pub(super) function: GlobalId,
    pub(super) param_count: u32,
    pub(super) has_relative_operands: bool,
    /// The block that the next instruction goes to. Each terminator advances it.
    pub(super) current_block: Option<BlockId>,
    pub(super) last_inst: Option<InstId>,
    pub(super) last_location: Option<MetaId>,
}

impl BodyReader<'_, '_> {
    /// Adds an instruction to the current block, and gives its result the next value id.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn emit(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Result<()> {
        self.emit_inner(op, ty, operands)?;
        if op.is_terminator() {
            self.current_block = self.current_block.and_then(|block| self.buffers.body.next_block(block));
        }
        Ok(())
    }

    /// Like [`emit`](Self::emit), for an instruction that is known not to be a terminator.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn emit_inner(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Result<()> {
        let id = self.append(op, ty, operands)?;
        self.last_inst = Some(id);
        if ty != TypeId::VOID {
            self.decoder.values.push(Some(TypedValue { value: id.into(), ty }));
        }
        Ok(())
    }

    /// Adds an instruction to the current block without giving it a value id.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn append(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Result<InstId> {
        let block = self.current_block.ok_or_else(|| error!(Malformed, "an instruction is in no block"))?;
        self.spend_on_inst(operands.len())?;
        Ok(self.buffers.body.append(block, Inst::new(op, ty), operands))
    }

    /// Notes that the instruction which was made last has no position among the records of instructions.
    pub(super) fn leave_unnumbered(&mut self) {
        let BodyBuffers { body, unnumbered, .. } = self.buffers;
        unnumbered.push(body.inst_count() - 1 - unnumbered.len());
    }

    /// The instruction at this position among the records of instructions.
    pub(super) fn numbered_inst(&self, position: u64) -> Result<InstId> {
        let BodyBuffers { body, unnumbered, .. } = &*self.buffers;
        let index = to_index(position);
        ensure!(index < body.inst_count() - unnumbered.len(), Malformed, "instruction {position} is not defined");
        Ok(InstId::from_index(index + unnumbered.partition_point(|&before| before <= index)))
    }

    #[inline]
    pub(super) fn spend_on_inst(&mut self, operand_count: usize) -> Result<()> {
        self.decoder.budget.spend(16 + operand_count as u64, 4)
    }

    /// Emits the operation that `decode` returns, with the operands that `decode` has pushed.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn emit_with(
        &mut self,
        decode: impl FnOnce(&mut Self, &mut Vec<Value>) -> Result<(Op, TypeId)>,
    ) -> Result<()> {
        let mut operands = core::mem::take(&mut self.buffers.operands);
        operands.clear();
        let (op, ty) = decode(self, &mut operands)?;
        self.emit(op, ty, &operands)?;
        self.buffers.operands = operands;
        Ok(())
    }

    #[inline]
    pub(super) fn block(&self, number: u64) -> Result<Value> {
        if to_index(number) < self.buffers.body.block_count() {
            return Ok(BlockId::from_index(number as usize).into());
        }
        Err(error!(Malformed, "block {number} is not defined"))
    }
}
