//! The state of writing one body.

use alloc::vec::Vec;

use bitlathe_bitstream::{RecordLayout, Writer};
use bitlathe_ir::{Body, GlobalId};

use super::locals::{BodyNumbering, ValueIds};
use super::ops::OpEncodings;
use crate::write::context::WriteContext;

/// Writes one function block.
pub(super) struct BodyWriter<'a, 'w> {
    pub(super) context: WriteContext<'a>,
    pub(super) out: &'w mut Writer,
    pub(super) function: GlobalId,
    pub(super) body: &'a Body,
    pub(super) locals: &'w BodyNumbering,
    pub(super) ids: ValueIds<'w>,
    pub(super) ops: &'w mut OpEncodings,
    /// The record being built.
    pub(super) words: &'w mut Vec<u64>,
    /// The value id that relative operands count back from.
    pub(super) next_value: u64,
}

impl BodyWriter<'_, '_> {
    /// Writes the record that has been built, and starts another.
    #[inline(never)]
    pub(super) fn emit(&mut self, code: u32) {
        self.context.abbrevs.write_inst(self.out, code, self.words);
        self.words.clear();
    }

    /// Writes a record if `layout` can hold it.
    #[inline(always)]
    pub(super) fn try_emit<const N: usize>(
        &mut self,
        layout: RecordLayout<N>,
        code: u32,
        words: [u64; N],
    ) -> Option<()> {
        self.out.try_record(layout, code, words).then_some(())
    }
}
