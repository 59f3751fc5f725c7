//! Keeping what one link decoded from a module, so that later links need not decode it again (`tools/speed warm`).
//!
//! A link must get the same result, or the same refusal, as it would from a new reader. Three rules see to that.
//!
//! 1. Decoded state is kept only while it is exactly what the file says. A reader is dropped if it met an error, left
//!    out an unknown record, or let its caller change the module.
//! 2. Nothing is kept for a file that uses one name twice. Whichever of the two entities is decoded second gets a
//!    suffix, so a link's result would depend on the order of decoding.
//! 3. A link does not pay for what is already decoded, so it might fit a memory budget that a new reader would exceed.
//!    That cannot happen while all that the reader holds fits the budget, since a new reader would decode only part of
//!    it. Beyond that point, and after any error, the link's requests are repeated on a new reader, which decides.
//!    `audit.rs` does that.

mod audit;
#[cfg(test)]
mod tests;

use alloc::vec::Vec;
use core::fmt;
use core::sync::atomic::{AtomicBool, Ordering};

use bitlathe_ir::{Body, GlobalId, Module, Select, Source, SourceError};
use once_cell::race::OnceBool;
use try_lock::TryLock;

use crate::error::Result;
use crate::lazy::{IndexedFile, LazyModule};
use crate::read::loader::{DetachedLoader, Loader};
use audit::{Audit, Request};

/// A reader is not kept once it has spent more than this many bytes of its memory budget.
const LARGEST_KEPT: u64 = 16 << 20;

/// A [`LazyModule`] that keeps what links decode from it, for a library that serves many links.
///
/// It keeps up to 16 MiB of function bodies, with the types, constants and metadata that they use, for each link that
/// runs at the same time. No link's result, warning or refusal depends on the links before it, limits included.
///
/// ```
/// use bitlathe_bitcode::{CachedModule, LazyModule, write};
/// use bitlathe_ir::{Dialect, Global, Module, Source, TypeId};
///
/// let mut module = Module::new(Dialect::default());
/// let name = module.intern_str("counter");
/// module.add_global(Global::variable(name, TypeId::I32));
///
/// let library = CachedModule::new(LazyModule::open(write(&module)?)?);
/// for _ in 0..3 {
///     assert!(library.reader().find(b"counter")?.is_some());
/// }
/// assert_eq!(library.kept_readers(), 1);
/// # Ok::<(), bitlathe_ir::SourceError>(())
/// ```
pub struct CachedModule<B> {
    module: LazyModule<B>,
    shelf: Shelf,
}

/// The readers that are kept between links, with all that they have decoded.
#[derive(Default)]
struct Shelf {
    /// Most libraries serve a single link. The first reader is therefore not kept, and gives its bodies away uncopied.
    was_read: AtomicBool,
    has_unique_names: OnceBool,
    /// No link waits for this lock. One that finds it taken decodes for itself, or drops what it decoded.
    kept: TryLock<Vec<KeptLoader>>,
}

struct KeptLoader {
    loader: DetachedLoader,
    /// How many bytes of the memory budget all its links have spent.
    cost: u64,
}

impl<B: AsRef<[u8]>> CachedModule<B> {
    /// Starts with nothing kept.
    pub fn new(module: LazyModule<B>) -> Self {
        Self { module, shelf: Shelf::default() }
    }

    /// The module itself.
    pub fn module(&self) -> &LazyModule<B> {
        &self.module
    }

    /// A source for one link. It goes on from what an earlier link decoded, and is kept in turn when it is dropped.
    pub fn reader(&self) -> CachedReader<'_> {
        CachedReader::new(self.module.file(), &self.shelf)
    }

    /// How many readers are waiting for a later link. This stays 0 if every link has to change the module, for example
    /// to raise it to a newer release. While another thread takes or returns a reader, the answer may also be 0.
    pub fn kept_readers(&self) -> usize {
        self.shelf.kept.try_lock().map_or(0, |kept| kept.len())
    }
}

impl<B> fmt::Debug for CachedModule<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CachedModule").field("module", &self.module).finish_non_exhaustive()
    }
}

/// A [`CachedModule`] as a [`Source`] for one link. Its errors downcast to [`Error`](crate::Error).
pub struct CachedReader<'a> {
    file: IndexedFile<'a>,
    shelf: &'a Shelf,
    /// `None` only once the reader has been put on the shelf, which ends its use.
    loader: Option<Loader<'a>>,
    /// Present if the loader came from the shelf.
    audit: Option<Audit<'a>>,
    /// Whether the loader goes on the shelf afterwards.
    is_reusable: bool,
}

impl<'a> CachedReader<'a> {
    fn new(file: IndexedFile<'a>, shelf: &'a Shelf) -> Self {
        let is_reusable = shelf.was_read.swap(true, Ordering::Relaxed);
        let (loader, audit) = match shelf.kept.try_lock().and_then(|mut kept| kept.pop()) {
            Some(KeptLoader { loader, cost }) => (loader.attach(file.index, file.stream), Some(Audit::new(cost))),
            None => (Loader::new(file.index, file.stream), None),
        };
        Self { file, shelf, loader: Some(loader), audit, is_reusable }
    }

    fn loader(&mut self) -> &mut Loader<'a> {
        self.loader.as_mut().expect("a reader in use has its loader")
    }

    /// Runs `decode`, which carries out `request`, and has a new reader confirm the outcome if it could differ.
    fn serve<T>(
        &mut self,
        request: Request,
        decode: impl FnOnce(&mut Loader<'a>) -> Result<T>,
    ) -> Result<T, SourceError> {
        let mut outcome = decode(self.loader());
        if let (Some(audit), Some(loader)) = (&mut self.audit, &self.loader) {
            outcome = audit.check(self.file, loader, request, outcome.is_err()).and(outcome);
        }
        self.is_reusable &= outcome.is_ok();
        self.file.report(outcome)
    }

    /// Puts the loader on the shelf if the rules at the top of this file allow it, and otherwise drops it.
    fn shelve(&mut self) {
        let IndexedFile { index, stream, symbols } = self.file;
        let Some(loader) = self.loader.take().filter(|_| self.is_reusable) else { return };
        let cost = self.audit.as_ref().map_or(0, |audit| audit.inherited_cost) + loader.cost();
        if cost <= LARGEST_KEPT.min(index.budget.bytes_left())
            && !loader.has_skipped_in_bodies()
            && self.shelf.has_unique_names.get_or_init(|| symbols.has_unique_names(index, stream))
            && let Some(mut kept) = self.shelf.kept.try_lock()
        {
            kept.push(KeptLoader { loader: loader.detach(), cost });
        }
    }
}

impl Source for CachedReader<'_> {
    fn module(&self) -> &Module {
        self.loader.as_ref().expect("a reader in use has its loader").module()
    }

    fn module_mut(&mut self) -> &mut Module {
        self.is_reusable = false;
        self.loader().module_mut()
    }

    fn find(&mut self, name: &[u8]) -> Result<Option<GlobalId>, SourceError> {
        self.file.find(name).map(|id| self.serve(Request::Declare(id), |loader| loader.declare(id))).transpose()
    }

    fn declare(&mut self, which: Select) -> Result<Vec<GlobalId>, SourceError> {
        self.serve(Request::Select(which), |loader| loader.select(which))
    }

    fn load(&mut self, global: GlobalId) -> Result<(), SourceError> {
        self.serve(Request::Load(global), |loader| loader.load(global))
    }

    fn load_named_metadata(&mut self) -> Result<(), SourceError> {
        self.serve(Request::NamedMetadata, Loader::load_named_metadata)
    }

    fn hand_over(&mut self, global: GlobalId) -> Option<Body> {
        if self.is_reusable { self.module().body(global).cloned() } else { self.module_mut().hand_over(global) }
    }

    fn start_afresh(&mut self) {
        if self.audit.is_some() {
            self.shelve();
            (self.loader, self.audit) = (Some(Loader::new(self.file.index, self.file.stream)), None);
        }
        self.is_reusable = false;
    }
}

impl Drop for CachedReader<'_> {
    fn drop(&mut self) {
        self.shelve();
    }
}

impl fmt::Debug for CachedReader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CachedReader").field("module", self.module()).finish_non_exhaustive()
    }
}
