//! A module that is opened once and then decoded a few symbols at a time.

use alloc::vec::Vec;
use core::fmt;

use bitlathe_ir::{Dialect, GlobalId, Header, Module, Select, Source, SourceError};

use crate::budget::Budget;
use crate::container::{ModuleLocation, locate, locate_one};
use crate::error::Result;
use crate::index::symbols::NameIndex;
use crate::index::tables::ModuleIndex;
use crate::open::open_module;
use crate::options::ReadOptions;
use crate::read::loader::Loader;

/// A module of bitcode that has been indexed but not decoded. Share it among threads, and link from it many times.
///
/// `B` holds the bytes: a slice, a `Vec`, an `Arc<[u8]>` or a mapped file. It must give the same bytes every time.
///
/// Each [`reader`](Self::reader) decodes what its link needs from the start. If many links need the same functions,
/// wrap the module in a [`CachedModule`](crate::CachedModule).
pub struct LazyModule<B> {
    bytes: B,
    index: ModuleIndex,
    symbols: NameIndex,
}

impl<B: AsRef<[u8]>> LazyModule<B> {
    /// Indexes a file of one module. Damage inside a body or a record is found only when that part is read.
    pub fn open(bytes: B) -> Result<Self> {
        Self::open_with(bytes, &ReadOptions::default())
    }

    /// Like [`open`](Self::open), within other limits. The limits also hold for each reader.
    pub fn open_with(bytes: B, options: &ReadOptions) -> Result<Self> {
        let budget = Budget::new(options.limits, bytes.as_ref().len())?;
        let location = locate_one(bytes.as_ref())?;
        Self::open_at(bytes, &location, budget)
    }

    /// Indexes every module of a file. There is at least one.
    pub fn open_all(bytes: B, options: &ReadOptions) -> Result<Vec<Self>>
    where
        B: Clone,
    {
        let mut budget = Budget::new(options.limits, bytes.as_ref().len())?;
        let open =
            |location| Self::open_at(bytes.clone(), &location, budget).inspect(|module| budget = module.index.budget);
        locate(bytes.as_ref())?.into_iter().map(open).collect()
    }

    fn open_at(bytes: B, location: &ModuleLocation, budget: Budget) -> Result<Self> {
        let index = open_module(bytes.as_ref(), location, budget)?;
        let symbols = NameIndex::new(&index, &bytes.as_ref()[index.stream.clone()]);
        Ok(Self { bytes, index, symbols })
    }

    /// The module's release, and its forms of pointers and debug info.
    pub fn dialect(&self) -> Dialect {
        self.index.prototype.dialect()
    }

    /// The module's target, producer and the like.
    pub fn header(&self) -> &Header {
        self.index.prototype.header()
    }

    /// A source for one link. It decodes what is asked for into a small module of its own.
    pub fn reader(&self) -> Reader<'_> {
        let file = self.file();
        Reader { loader: Loader::new(file.index, file.stream), file }
    }

    /// Decodes the whole module.
    pub fn read(&self) -> Result<Module> {
        Ok(self.reader().loader.load_all()?.0)
    }

    pub(crate) fn file(&self) -> IndexedFile<'_> {
        IndexedFile {
            index: &self.index,
            stream: &self.bytes.as_ref()[self.index.stream.clone()],
            symbols: &self.symbols,
        }
    }
}

impl<B> fmt::Debug for LazyModule<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (dialect, globals) = (self.index.prototype.dialect(), self.index.globals.len());
        f.debug_struct("LazyModule").field("dialect", &dialect).field("globals", &globals).finish_non_exhaustive()
    }
}

/// What a reader borrows from its [`LazyModule`], whatever type holds the bytes.
#[derive(Clone, Copy)]
pub(crate) struct IndexedFile<'a> {
    pub(crate) index: &'a ModuleIndex,
    pub(crate) stream: &'a [u8],
    pub(crate) symbols: &'a NameIndex,
}

impl IndexedFile<'_> {
    /// The value id of the first global with this name.
    pub(crate) fn find(&self, name: &[u8]) -> Option<u32> {
        self.symbols.find(self.index, self.stream, name)
    }

    /// Turns an error of the reader into one of a [`Source`], which also names the file's producer.
    pub(crate) fn report<T>(&self, outcome: Result<T>) -> Result<T, SourceError> {
        outcome.map_err(|error| error.written_by(self.index.producer()).into())
    }
}

/// A [`LazyModule`] as a [`Source`] for one link. Its errors downcast to [`Error`](crate::Error).
pub struct Reader<'a> {
    loader: Loader<'a>,
    file: IndexedFile<'a>,
}

impl Source for Reader<'_> {
    fn module(&self) -> &Module {
        self.loader.module()
    }

    fn module_mut(&mut self) -> &mut Module {
        self.loader.module_mut()
    }

    fn find(&mut self, name: &[u8]) -> Result<Option<GlobalId>, SourceError> {
        self.file.report(self.file.find(name).map(|id| self.loader.declare(id)).transpose())
    }

    fn declare(&mut self, which: Select) -> Result<Vec<GlobalId>, SourceError> {
        self.file.report(self.loader.select(which))
    }

    fn load(&mut self, global: GlobalId) -> Result<(), SourceError> {
        self.file.report(self.loader.load(global))
    }

    fn load_named_metadata(&mut self) -> Result<(), SourceError> {
        self.file.report(self.loader.load_named_metadata())
    }
}

impl fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("module", self.module()).finish_non_exhaustive()
    }
}
