//! Decoding a function block. This file walks the block, and hands each record to the file for its kind.
//!
//! Instructions name most values by a relative id: how many values back they were defined. In the lists of operands,
//! `typed` marks a value that is followed by its type if, and only if, it is defined later in the function.

mod arithmetic;
mod calls;
mod control;
mod debug;
mod inner_blocks;
mod memory;
mod reader;
mod values;

use core::mem;

use bitlathe_bitstream::{BlockHeader, Cursor, Entry};
use bitlathe_ir::{GlobalId, Id, Op, TypeId, Value};

use super::decoder::{Decoder, TypedValue};
use crate::codes::{block, function};
use crate::error::{Result, ensure};
use crate::record::{Operands, unknown_record};
use crate::walker::Walker;
pub(super) use reader::BodyBuffers;
use reader::BodyReader;

/// Decodes `block` as the body of `function`.
pub(super) fn read_body(
    decoder: &mut Decoder<'_>,
    buffers: &mut BodyBuffers,
    function: GlobalId,
    block: BlockHeader,
) -> Result<()> {
    let (values, metadata) = (decoder.values.len(), decoder.metadata.len());
    let (has_relative_operands, mut walker) = (decoder.index.has_relative_operands(), mem::take(&mut buffers.walker));
    let mut reader = BodyReader {
        decoder,
        buffers,
        function,
        param_count: 0,
        has_relative_operands,
        current_block: None,
        last_inst: None,
        last_location: None,
    };
    let mut outcome = reader.start().and_then(|()| reader.entries(block, &mut walker));
    if walker.has_skipped() {
        // If the unknown record is itself an error, it is the likely cause of any other.
        outcome =
            walker.report_skipped(decoder.index.producer(), &mut decoder.module.header_mut().skipped).and(outcome);
    }
    buffers.walker = walker;
    decoder.values.truncate(values);
    decoder.metadata.truncate(metadata);
    decoder.unfilled_nodes.clear();
    outcome.map(|()| decoder.module.set_body(function, buffers.body.clone()))
}

impl BodyReader<'_, '_> {
    fn start(&mut self) -> Result<()> {
        let BodyBuffers { body, metadata, unnumbered, forwards, bundles, bundled, last_attached, .. } = self.buffers;
        let Decoder { module, values, budget, .. } = self.decoder;
        body.reset(module.global(self.function).value_type());
        metadata.clear();
        unnumbered.clear();
        forwards.clear();
        bundles.clear();
        bundled.clear();
        *last_attached = None;
        let params = module.signature(body.signature()).map_or(&[][..], |signature| signature.params);
        budget.spend(params.len() as u64, 16)?;
        values.extend((0..).zip(params).map(|(position, &ty)| Some(TypedValue { value: Value::arg(position), ty })));
        self.param_count = params.len() as u32;
        Ok(())
    }

    fn entries(&mut self, block: BlockHeader, walker: &mut Walker) -> Result<()> {
        let mut cursor = Cursor::enter(self.decoder.stream, block, &self.decoder.index.block_info);
        loop {
            let outcome = match cursor.next_in(&mut walker.room)? {
                (Entry::Record(function::BLOCK_COUNT), count) => self.declare_blocks(Operands(count).next()?, block),
                (Entry::Record(code), operands) => self.record(code, Operands(operands)),
                (Entry::Block(header), _) => self.inner_block(header, cursor.entry_position(), walker),
                (Entry::End, _) => break,
            };
            outcome.map_err(|error| error.at(cursor.entry_position()))?;
        }
        ensure!(cursor.take_blob().is_empty(), Unsupported, "the record of an instruction holds a blob");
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
        // An instruction takes about 48 bits. Reserving room spares the first body of a link from growing many times.
        self.buffers.body.reserve(((block.bits().end - block.bits().start) / 48).min(4096) as usize);
        (0..count).for_each(|_| _ = self.buffers.body.append_block());
        self.current_block = self.buffers.body.entry();
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        let declared = self.buffers.body.block_count();
        let ended = self.current_block.map_or(declared, Id::index);
        ensure!(
            declared > 0 && ended == declared,
            Malformed,
            "the function ends after {ended} of its {declared} blocks"
        );
        ensure!(self.buffers.bundles.is_empty(), Malformed, "an operand bundle has no call");
        self.resolve_forwards()
    }

    /// Decodes an instruction record. The commonest kinds are inlined here, so that `operands` can stay in registers.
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
            // The writer works out again which functions take the addresses of blocks.
            BLOCK_ADDRESS_USERS => return Ok(()),
            _ => Err(unknown_record(block::FUNCTION, code)),
        }?;
        operands.finish("an instruction's")
    }
}
