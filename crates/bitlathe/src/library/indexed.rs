//! A library's bitcode module.

use alloc::boxed::Box;

use crate::bitcode::{CachedModule, LazyModule};
use crate::input::Bytes;
use crate::ir::Source;

pub(super) struct Indexed<'a>(CachedModule<Bytes<'a>>);

impl<'a> Indexed<'a> {
    pub(super) fn new(module: LazyModule<Bytes<'a>>) -> Self {
        Self(CachedModule::new(module))
    }

    /// The module for one link to take from.
    pub(super) fn source(&self) -> Box<dyn Source + '_> {
        Box::new(self.0.reader())
    }
}
