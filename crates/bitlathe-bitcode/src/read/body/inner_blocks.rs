//! Decoding the blocks inside a function block: its constants, metadata, names and attachments.

use bitlathe_bitstream::BlockHeader;
use bitlathe_ir::{AttachmentsId, Skipped};

use super::reader::{BodyBuffers, BodyReader};
use crate::codes::{block, metadata, value_name};
use crate::error::{Result, ensure};
use crate::index::unpack::BlockUnpacker;
use crate::record::{Operands, to_bytes};
use crate::walker::{BlockView, LongRecords, Visited, Walker};

impl BodyReader<'_, '_> {
    /// Decodes the block whose header starts at `bit`.
    #[inline(never)]
    pub(super) fn inner_block(&mut self, header: BlockHeader, bit: u64, walker: &mut Walker) -> Result<()> {
        let (decoder, buffers) = (&mut *self.decoder, &mut *self.buffers);
        let view = BlockView { stream: decoder.stream, header, info: &decoder.index.block_info };
        match header.id() {
            block::CONSTANTS => decoder.push_constants(view, walker, &mut buffers.constants),
            block::METADATA => {
                let first = buffers.metadata.len();
                BlockUnpacker { view, budget: &mut decoder.budget, walker }.metadata(&mut buffers.metadata, None)?;
                decoder.push_metadata(&buffers.metadata, first)
            }
            block::VALUE_NAMES => {
                walker.for_each_record(view, LongRecords::Read, |found| self.name(found.code, Operands(found.words)))
            }
            block::ATTACHMENTS => walker.for_each_record(view, LongRecords::Read, |found| match found.code {
                metadata::ATTACHMENT => self.attachment(found.words).map(|()| Visited::Known),
                _ => Ok(Visited::Unknown),
            }),
            block::USE_LISTS => Ok(()),
            id => {
                walker.skip(Skipped::new(id, None, bit));
                Ok(())
            }
        }
    }

    /// `[value id or block, name...]`
    fn name(&mut self, code: u32, mut operands: Operands<'_>) -> Result<Visited> {
        let value = match code {
            value_name::VALUE => self.decoder.value(operands.next()?)?.value,
            value_name::BLOCK => self.block(operands.next()?)?,
            _ => return Ok(Visited::Unknown),
        };
        ensure!(value.is_local(), Malformed, "a function names a value that is not its own");
        ensure!(to_bytes(operands.0).all(|byte| byte != 0), Malformed, "a name holds a zero byte");
        let name = self.decoder.intern_name(operands.rest())?;
        self.buffers.body.set_name(value, name);
        Ok(Visited::Known)
    }

    /// `[instruction, (kind, node)...]`. A record without the first operand has the function's own attachments.
    fn attachment(&mut self, words: &[u64]) -> Result<()> {
        match words {
            [position, pairs @ ..] if pairs.len().is_multiple_of(2) => {
                let id = self.numbered_inst(*position)?;
                let BodyBuffers { body, metadata: local, last_attached, .. } = self.buffers;
                let inst = body.inst_mut(id);
                let lone = <[u64; 2]>::try_from(pairs).ok().filter(|_| inst.attachments == AttachmentsId::EMPTY);
                inst.attachments = match *last_attached {
                    Some((pair, known)) if lone == Some(pair) => known,
                    _ => self.decoder.attachments(inst.attachments, pairs, local)?,
                };
                *last_attached = lone.map(|pair| (pair, inst.attachments)).or(*last_attached);
                Ok(())
            }
            pairs => self.decoder.attach_to_global(self.function, pairs, &self.buffers.metadata),
        }
    }
}
