//! What all parts of the writer share.

use alloc::vec::Vec;

use bitlathe_bitstream::Writer;
use bitlathe_ir::{Misfit, Module, Release};

use super::abbrevs::Abbrevs;
use super::numbering::Numbering;
use crate::error::{Result, ensure};
use crate::fields::implied_address_spaces;
use crate::record::from_bytes;
use crate::release::RecordForms;

/// The module, and all that has been decided about its file before any record is written.
#[derive(Clone, Copy)]
pub(super) struct WriteContext<'a> {
    pub(super) module: &'a Module,
    pub(super) forms: RecordForms,
    pub(super) numbering: &'a Numbering,
    pub(super) abbrevs: Abbrevs,
    /// The data layout's address spaces for functions and for `alloca`, which a reader assumes where a record names none.
    pub(super) program_space: u32,
    pub(super) alloca_space: u32,
}

impl<'a> WriteContext<'a> {
    pub(super) fn new(module: &'a Module, forms: RecordForms, numbering: &'a Numbering) -> Self {
        let (program_space, alloca_space) = implied_address_spaces(module);
        Self { module, forms, numbering, abbrevs: Abbrevs::new(numbering), program_space, alloca_space }
    }

    /// Refuses a construct that `find` reports as too new for the module's release. That release's LLVM would refuse the
    /// file, or silently misread it.
    ///
    /// An inferred release is only a lower bound, and the file will not name it, so such a module may hold anything.
    #[inline(always)]
    pub(super) fn check_fit(&self, find: impl FnOnce(Release) -> Option<Misfit>) -> Result<()> {
        find(self.forms.release).map_or(Ok(()), |misfit| self.refuse(misfit))
    }

    #[cold]
    fn refuse(&self, misfit: Misfit) -> Result<()> {
        let release = self.forms.release;
        ensure!(self.module.header().release_is_inferred, Unwritable, "{misfit}, but the module is of LLVM {release}");
        Ok(())
    }
}

/// Writes the module block. Each file in this folder adds the methods for one part of that block.
pub(super) struct ModuleWriter<'a, 'w> {
    pub(super) context: WriteContext<'a>,
    pub(super) out: &'w mut Writer,
    /// The operands of the record that is being built.
    pub(super) words: Vec<u64>,
}

impl<'a> ModuleWriter<'a, '_> {
    /// Writes an inner block, whose abbreviation ids are `id_width` bits wide.
    pub(super) fn block<R>(
        &mut self,
        id: u32,
        id_width: u32,
        contents: impl FnOnce(&mut ModuleWriter<'a, '_>) -> R,
    ) -> R {
        self.out.block(id, id_width, |out| {
            let mut inner = ModuleWriter { context: self.context, out, words: core::mem::take(&mut self.words) };
            let result = contents(&mut inner);
            self.words = inner.words;
            result
        })
    }

    /// Sets the record buffer to some numbers and then some text.
    pub(super) fn set_words(&mut self, numbers: &[u64], text: &[u8]) {
        self.words.clear();
        self.words.extend_from_slice(numbers);
        self.words.extend(from_bytes(text));
    }

    pub(super) fn text_record(&mut self, code: u32, text: &[u8]) {
        self.set_words(&[], text);
        self.out.record(code, &self.words);
    }
}
