//! Decoding a function block: its framing, its names and its attachments. The other files decode instructions.

mod arithmetic;
mod calls;
mod control;
mod debug;
mod memory;
mod values;

use alloc::vec::Vec;

use bitlathe_bitstream::{BlockHeader, Cursor, Entry};
use bitlathe_ir::{AttachmentsId, BlockId, Body, Bundle, GlobalId, Id, Inst, InstId, MetaId, Op, TypeId, Value};

use super::{Decoder, Typed};
use crate::codes::{block, function, metadata, value_name};
use crate::error::{Result, ensure, error};
use crate::index::records::Records;
use crate::index::tables::{Long, Unpacker};
use crate::record::{
    Operands, for_each_record, look_up, record_buffer, to_bytes, to_index, unknown_block, unknown_record,
};

/// What reading one body needs, kept for the next so that a body costs only its own three allocations.
pub(super) struct Buffers {
    body: Body,
    words: Vec<u64>,
    /// The operands of an instruction that has any number.
    operands: Vec<Value>,
    params: Vec<TypeId>,
    constants: Records,
    metadata: Records,
    /// The instructions as attachments count them: all but debug records.
    numbered: Vec<InstId>,
    forwards: Vec<values::Forward>,
    /// The last lone kind and node, and their list. Neighbours mostly share a `!fpmath` or a `!tbaa`.
    last_attached: Option<([u64; 2], AttachmentsId)>,
    /// The bundles that wait for the next call, and their operands.
    bundles: Vec<Bundle>,
    bundled: Vec<Value>,
    pub(super) saw_debug_records: bool,
}

impl Default for Buffers {
    fn default() -> Self {
        Self {
            body: Body::new(TypeId::VOID),
            words: record_buffer(),
            operands: Vec::with_capacity(16),
            params: Vec::with_capacity(16),
            constants: Records::default(),
            metadata: Records::default(),
            numbered: Vec::with_capacity(128),
            forwards: Vec::new(),
            last_attached: None,
            bundles: Vec::new(),
            bundled: Vec::new(),
            saw_debug_records: false,
        }
    }
}

struct BodyReader<'r, 'a> {
    decoder: &'r mut Decoder<'a>,
    buffers: &'r mut Buffers,
    function: GlobalId,
    param_count: u32,
    has_relative_operands: bool,
    /// The block that the next instruction goes to. A terminator moves it on.
    current_block: usize,
    last_location: Option<MetaId>,
}

/// Decodes `block` as the body of `function`.
pub(super) fn read(
    decoder: &mut Decoder<'_>,
    buffers: &mut Buffers,
    function: GlobalId,
    block: BlockHeader,
) -> Result<()> {
    let (values, metadata) = (decoder.values.len(), decoder.metadata.len());
    let has_relative_operands = decoder.index.has_relative_operands();
    let mut reader = BodyReader {
        decoder,
        buffers,
        function,
        param_count: 0,
        has_relative_operands,
        current_block: 0,
        last_location: None,
    };
    let outcome = reader.start().and_then(|()| reader.entries(block));
    decoder.values.truncate(values);
    decoder.metadata.truncate(metadata);
    decoder.unfilled_nodes.clear();
    outcome.map(|()| decoder.module.set_body(function, buffers.body.clone()))
}

impl BodyReader<'_, '_> {
    fn start(&mut self) -> Result<()> {
        let Buffers { body, metadata, numbered, forwards, bundles, bundled, last_attached, .. } = self.buffers;
        let Decoder { module, values, budget, .. } = self.decoder;
        body.reset(module.global(self.function).value_type());
        metadata.clear();
        numbered.clear();
        forwards.clear();
        bundles.clear();
        bundled.clear();
        *last_attached = None;
        let params = module.signature(body.signature()).map_or(&[][..], |signature| signature.params);
        budget.spend(params.len() as u64, 16)?;
        values.extend((0..).zip(params).map(|(position, &ty)| Some(Typed { value: Value::arg(position), ty })));
        self.param_count = params.len() as u32;
        Ok(())
    }

    fn entries(&mut self, block: BlockHeader) -> Result<()> {
        let mut cursor = Cursor::enter(self.decoder.stream, block, &self.decoder.index.block_info);
        let mut words = core::mem::take(&mut self.buffers.words);
        loop {
            let outcome = match cursor.next_in(&mut words)? {
                (Entry::Record(function::BLOCK_COUNT), count) => self.declare_blocks(Operands(count).next()?, block),
                (Entry::Record(code), operands) => self.record(code, Operands(operands)),
                (Entry::Block(header), _) => self.inner_block(header, &mut words),
                (Entry::End, _) => break,
            };
            outcome.map_err(|error| error.at(cursor.entry_position()))?;
        }
        self.buffers.words = words;
        self.finish().map_err(|error| error.at(cursor.entry_position()))
    }

    fn declare_blocks(&mut self, count: u64, block: BlockHeader) -> Result<()> {
        // Each block ends in a record, which takes at least three bits.
        let has_room = count <= (block.bits().end - block.bits().start) / 3;
        ensure!(
            count > 0 && has_room && self.buffers.body.block_count() == 0,
            Malformed,
            "a function declares {count} blocks"
        );
        self.decoder.budget.spend(count, 32)?;
        // A guess from the block's length, which spares the first body of a link its growth.
        self.buffers.body.reserve(((block.bits().end - block.bits().start) / 48).min(4096) as usize);
        (0..count).for_each(|_| _ = self.buffers.body.append_block());
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        let declared = self.buffers.body.block_count();
        let ended = self.current_block;
        ensure!(
            declared > 0 && ended == declared,
            Malformed,
            "the function ends after {ended} of its {declared} blocks"
        );
        ensure!(self.buffers.bundles.is_empty(), Malformed, "an operand bundle has no call");
        self.resolve_forwards()
    }

    /// The commonest records. Their decoders are inlined, so that the operands' place stays in registers.
    #[inline(always)]
    fn record(&mut self, code: u32, mut operands: Operands<'_>) -> Result<()> {
        use function::*;
        let record = &mut operands;
        match code {
            BINARY => self.binary(record),
            CAST => self.cast(record),
            COMPARE | OLD_COMPARE => self.compare(record),
            SELECT | OLD_SELECT => self.select(code, record),
            EXTRACT_ELEMENT => self.extract_element(record),
            INSERT_ELEMENT => self.insert_element(record),
            SHUFFLE => self.shuffle(record),
            CALL => return self.call(operands),
            _ => return self.other_record(code, operands),
        }?;
        operands.finish("an instruction's")
    }

    #[inline(never)]
    fn other_record(&mut self, code: u32, mut operands: Operands<'_>) -> Result<()> {
        use function::*;
        let record = &mut operands;
        match code {
            UNARY => self.unary(record),
            FREEZE => self.freeze(record),
            EXTRACT_VALUE => self.extract_value(record),
            INSERT_VALUE => self.insert_value(record),
            ALLOCA => self.alloca(record),
            LOAD | ATOMIC_LOAD => self.load(code, record),
            STORE | ATOMIC_STORE | OLD_STORE | OLD_ATOMIC_STORE => self.store(code, record),
            GEP | OLD_GEP | OLD_INBOUNDS_GEP => self.gep(code, record),
            FENCE => self.fence(record),
            CMPXCHG | OLD_CMPXCHG => self.cmpxchg(code, record),
            ATOMIC_RMW | OLD_ATOMIC_RMW => self.atomic_rmw(code, record),
            INVOKE => self.invoke(record),
            CALL_BR => self.call_br(record),
            BUNDLE => self.bundle(record),
            VA_ARG => self.va_arg(record),
            RET => self.ret(record),
            BR => self.br(record),
            SWITCH => self.switch(record),
            INDIRECT_BR => self.indirect_br(record),
            UNREACHABLE => self.emit(Op::Unreachable, TypeId::VOID, &[]),
            PHI => self.phi(record),
            RESUME => self.resume(record),
            LANDING_PAD | OLD_LANDING_PAD => self.landing_pad(code, record),
            CATCH_PAD => self.pad(Op::CatchPad, record),
            CLEANUP_PAD => self.pad(Op::CleanupPad, record),
            CATCH_SWITCH => self.catch_switch(record),
            CATCH_RET | CLEANUP_RET => self.pad_return(code, record),
            LOCATION => self.location(record),
            SAME_LOCATION => self.same_location(),
            DEBUG_VALUE..=DEBUG_DECLARE_VALUE => self.debug_record(code, record),
            // The writer works these out again.
            BLOCK_ADDRESS_USERS => return Ok(()),
            _ => Err(unknown_record(block::FUNCTION, code)),
        }?;
        operands.finish("an instruction's")
    }

    /// Adds an instruction to the current block, and gives its result the next value id.
    #[inline(always)]
    fn emit(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Result<()> {
        let id = self.append(op, ty, operands)?;
        self.buffers.numbered.push(id);
        if ty != TypeId::VOID {
            self.decoder.values.push(Some(Typed { value: id.into(), ty }));
        }
        self.current_block += usize::from(op.is_terminator());
        Ok(())
    }

    #[inline(always)]
    fn append(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Result<InstId> {
        ensure!(self.current_block < self.buffers.body.block_count(), Malformed, "an instruction is in no block");
        self.spend_on_inst(operands.len())?;
        Ok(self.buffers.body.append(BlockId::from_index(self.current_block), Inst::new(op, ty), operands))
    }

    #[inline]
    fn spend_on_inst(&mut self, operand_count: usize) -> Result<()> {
        self.decoder.budget.spend(16 + operand_count as u64, 4)
    }

    /// Emits the instruction that `decode` gives, with the operands that it lists.
    #[inline(always)]
    fn emit_with(&mut self, decode: impl FnOnce(&mut Self, &mut Vec<Value>) -> Result<(Op, TypeId)>) -> Result<()> {
        let mut operands = core::mem::take(&mut self.buffers.operands);
        operands.clear();
        let (op, ty) = decode(self, &mut operands)?;
        self.emit(op, ty, &operands)?;
        self.buffers.operands = operands;
        Ok(())
    }
}

/// The blocks inside a function block.
impl BodyReader<'_, '_> {
    #[inline(never)]
    fn inner_block(&mut self, header: BlockHeader, words: &mut Vec<u64>) -> Result<()> {
        let (decoder, buffers) = (&mut *self.decoder, &mut *self.buffers);
        let cursor = Cursor::enter(decoder.stream, header, &decoder.index.block_info);
        let mut unpacker = Unpacker { stream: decoder.stream, budget: &mut decoder.budget, words };
        match header.id() {
            block::CONSTANTS => {
                buffers.constants.clear();
                unpacker.constants(cursor, &mut buffers.constants, Long::Read)?;
                decoder.push_constants(&buffers.constants)
            }
            block::METADATA => {
                let first = buffers.metadata.len();
                unpacker.metadata(cursor, &mut buffers.metadata, None)?;
                decoder.push_metadata(&buffers.metadata, first)
            }
            block::VALUE_NAMES => for_each_record(cursor, words, |code, words, _| self.name(code, Operands(words))),
            block::ATTACHMENTS => for_each_record(cursor, words, |code, words, _| self.attachment(code, words)),
            block::USE_LISTS => Ok(()),
            _ => Err(unknown_block(header)),
        }
    }

    /// `[value id or block, name...]`
    fn name(&mut self, code: u32, mut operands: Operands<'_>) -> Result<()> {
        let id = operands.next()?;
        let value = match code {
            value_name::VALUE => self.decoder.value(id)?.value,
            value_name::BLOCK => self.block(id)?,
            _ => return Err(unknown_record(block::VALUE_NAMES, code)),
        };
        ensure!(value.is_local(), Malformed, "a function names value {id}, which is not its own");
        ensure!(to_bytes(operands.0).all(|byte| byte != 0), Malformed, "a name holds a zero byte");
        let name = self.decoder.intern_name(operands.rest())?;
        self.buffers.body.set_name(value, name);
        Ok(())
    }

    /// `[instruction, (kind, node)...]`. Without the first operand, they are the function's.
    fn attachment(&mut self, code: u32, words: &[u64]) -> Result<()> {
        let Buffers { body, numbered, metadata: local, last_attached, .. } = self.buffers;
        match words {
            _ if code != metadata::ATTACHMENT => Err(unknown_record(block::ATTACHMENTS, code)),
            [position, pairs @ ..] if pairs.len().is_multiple_of(2) => {
                let inst = body.inst_mut(*look_up(numbered, *position, "instruction")?);
                let lone = <[u64; 2]>::try_from(pairs).ok().filter(|_| inst.attachments == AttachmentsId::EMPTY);
                inst.attachments = match *last_attached {
                    Some((pair, known)) if lone == Some(pair) => known,
                    _ => self.decoder.attachments(inst.attachments, pairs, local)?,
                };
                *last_attached = lone.map(|pair| (pair, inst.attachments)).or(*last_attached);
                Ok(())
            }
            pairs => self.decoder.attach_to_global(self.function, pairs, local),
        }
    }

    #[inline]
    fn block(&self, number: u64) -> Result<Value> {
        if to_index(number) < self.buffers.body.block_count() {
            return Ok(BlockId::from_index(number as usize).into());
        }
        Err(error!(Malformed, "block {number} is not defined"))
    }
}
