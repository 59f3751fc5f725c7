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
    pub(super) params: Vec<TypeId>,
    pub(super) constants: RecordTable,
    pub(super) metadata: RecordTable,
    /// The instructions as attachment records number them, which leaves out debug records.
    pub(super) numbered: Vec<InstId>,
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
            params: Vec::with_capacity(16),
            constants: RecordTable::default(),
            metadata: RecordTable::default(),
            numbered: Vec::with_capacity(128),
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
    pub(super) current_block: usize,
    pub(super) last_location: Option<MetaId>,
}

impl BodyReader<'_, '_> {
    /// Adds an instruction to the current block, and gives its result the next value id.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn emit(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Result<()> {
        let id = self.append(op, ty, operands)?;
        self.buffers.numbered.push(id);
        if ty != TypeId::VOID {
            self.decoder.values.push(Some(TypedValue { value: id.into(), ty }));
        }
        self.current_block += usize::from(op.is_terminator());
        Ok(())
    }

    /// Adds an instruction to the current block without giving it a value id.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn append(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Result<InstId> {
        ensure!(self.current_block < self.buffers.body.block_count(), Malformed, "an instruction is in no block");
        self.spend_on_inst(operands.len())?;
        Ok(self.buffers.body.append(BlockId::from_index(self.current_block), Inst::new(op, ty), operands))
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
