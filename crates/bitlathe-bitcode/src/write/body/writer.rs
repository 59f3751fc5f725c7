//! The state of writing one body.

use alloc::vec::Vec;

use bitlathe_bitstream::Writer;
use bitlathe_ir::{Body, GlobalId};

use super::locals::{BodyNumbering, ValueIds};
use crate::write::context::WriteContext;

/// Writes one function block.
pub(super) struct BodyWriter<'a, 'w> {
    pub(super) context: WriteContext<'a>,
    pub(super) out: &'w mut Writer,
    pub(super) function: GlobalId,
    pub(super) body: &'a Body,
    pub(super) locals: &'w BodyNumbering,
    pub(super) ids: ValueIds<'w>,
    /// The record being built.
    pub(super) words: &'w mut Vec<u64>,
    /// The value id that relative operands count back from.
    pub(super) next_value: u64,
}

impl BodyWriter<'_, '_> {
    /// Writes the record that has been built, and starts another.
    #[inline]
    pub(super) fn emit(&mut self, code: u32) {
        self.out.record_using(self.context.abbrevs.for_instruction(code, self.words.len()), code, self.words);
        self.words.clear();
    }

    /// Writes a record whose length the compiler knows.
    // WebAssembly is built for size, so it keeps one copy of this.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn emit_short(&mut self, code: u32, words: &[u64]) {
        self.out.short_record_using(self.context.abbrevs.for_instruction(code, words.len()), code, words);
    }
}
