//! A module that is opened once and read from many times, a few symbols at a time.

use alloc::vec::Vec;
use core::fmt;

use bitlathe_ir::{Dialect, GlobalId, Header, Module, Select, Source, SourceError};

use crate::ReadOptions;
use crate::budget::Budget;
use crate::container::{Located, locate, locate_one};
use crate::error::Result;
use crate::index::Index;
use crate::index::symbols::Symbols;
use crate::read::{Decoded, Loader};

/// Bitcode that has been indexed but not decoded. Share it among threads, and link from it any number of times.
///
/// `B` holds the bytes: a slice, a `Vec`, an `Arc<[u8]>` or a mapped file. It must give the same bytes every time.
pub struct Library<B> {
    bytes: B,
    index: Index,
    symbols: Symbols,
}

impl<B: AsRef<[u8]>> Library<B> {
    /// Indexes a file of one module. Damage inside a body or a record is found only when that part is read.
    pub fn open(bytes: B) -> Result<Self> {
        Self::open_with(bytes, &ReadOptions::default())
    }

    /// The same within other limits, which hold for each reader as well.
    pub fn open_with(bytes: B, options: &ReadOptions) -> Result<Self> {
        let budget = Budget::new(options.limits, bytes.as_ref().len())?;
        let located = locate_one(bytes.as_ref())?;
        Self::index(bytes, &located, budget)
    }

    /// Indexes every module of a file. There is at least one.
    pub fn open_all(bytes: B, options: &ReadOptions) -> Result<Vec<Self>>
    where
        B: Clone,
    {
        let mut budget = Budget::new(options.limits, bytes.as_ref().len())?;
        let open =
            |located| Self::index(bytes.clone(), &located, budget).inspect(|library| budget = library.index.budget);
        locate(bytes.as_ref())?.into_iter().map(open).collect()
    }

    fn index(bytes: B, located: &Located, budget: Budget) -> Result<Self> {
        let index = Index::new(bytes.as_ref(), located, budget)?;
        let symbols = Symbols::new(&index, &bytes.as_ref()[index.stream.clone()]);
        Ok(Self { bytes, index, symbols })
    }

    /// What the library's IR can say.
    pub fn dialect(&self) -> Dialect {
        self.index.prototype.dialect()
    }

    /// The library's target, producer and the like.
    pub fn header(&self) -> &Header {
        self.index.prototype.header()
    }

    /// A source for one link. It decodes what is asked for into a small module of its own.
    pub fn reader(&self) -> Reader<'_> {
        let stream = &self.bytes.as_ref()[self.index.stream.clone()];
        Reader { loader: Loader::new(&self.index, stream), index: &self.index, stream, symbols: &self.symbols }
    }

    /// A reader that goes on from where another of this library [stopped](Reader::suspend).
    #[doc(hidden)]
    pub fn resume(&self, decoded: Decoded) -> Reader<'_> {
        let stream = &self.bytes.as_ref()[self.index.stream.clone()];
        let loader = Loader::resume(&self.index, stream, decoded);
        Reader { loader, index: &self.index, stream, symbols: &self.symbols }
    }

    /// Decodes all of it.
    pub fn read(&self) -> Result<Module> {
        Ok(self.reader().loader.load_all()?.0)
    }
}

impl<B> fmt::Debug for Library<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (dialect, globals) = (self.index.prototype.dialect(), self.index.globals.len());
        f.debug_struct("Library").field("dialect", &dialect).field("globals", &globals).finish_non_exhaustive()
    }
}

/// A [`Library`] as a [`Source`]. Its errors downcast to [`Error`](crate::Error), and after one it is of no more use.
pub struct Reader<'a> {
    loader: Loader<'a>,
    index: &'a Index,
    stream: &'a [u8],
    symbols: &'a Symbols,
}

impl Reader<'_> {
    /// What has been decoded, unless that is too much to keep. There must have been no error.
    #[doc(hidden)]
    pub fn suspend(self) -> Option<Decoded> {
        self.loader.suspend()
    }

    fn report<T>(&self, outcome: Result<T>) -> Result<T, SourceError> {
        outcome.map_err(|error| error.written_by(self.index.producer()).into())
    }
}

impl Source for Reader<'_> {
    fn module(&self) -> &Module {
        self.loader.module()
    }

    fn module_mut(&mut self) -> &mut Module {
        self.loader.module_mut()
    }

    fn find(&mut self, name: &[u8]) -> Result<Option<GlobalId>, SourceError> {
        let found = self.symbols.find(self.index, self.stream, name).map(|id| self.loader.declare(id)).transpose();
        self.report(found)
    }

    fn declare(&mut self, which: Select) -> Result<Vec<GlobalId>, SourceError> {
        let declared = self.loader.select(which);
        self.report(declared)
    }

    fn load(&mut self, global: GlobalId) -> Result<(), SourceError> {
        let loaded = self.loader.load(global);
        self.report(loaded)
    }

    fn load_named_metadata(&mut self) -> Result<(), SourceError> {
        let loaded = self.loader.load_named_metadata();
        self.report(loaded)
    }
}

impl fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("module", self.module()).finish_non_exhaustive()
    }
}
