//! Finding out whether a new reader would have refused a link that a kept reader is serving.

use alloc::boxed::Box;
use alloc::vec::Vec;

use bitlathe_ir::{GlobalId, Select};

use crate::error::Result;
use crate::lazy::IndexedFile;
use crate::read::loader::Loader;

/// One thing that a link asked for. Its ids are those of the module that the link sees.
#[derive(Clone, Copy)]
pub(super) enum Request {
    /// The global with this value id in the file.
    Declare(u32),
    Select(Select),
    Load(GlobalId),
    NamedMetadata,
}

/// Records the requests of one link, to repeat them on a new reader if their outcome is in doubt.
pub(super) struct Audit<'a> {
    /// How many bytes of the memory budget earlier links spent on what this link's loader holds.
    pub(super) inherited_cost: u64,
    /// The requests that `fresh` has not been given yet.
    waiting: Vec<Request>,
    /// The new reader. It is made only when there is doubt, which needs an error or a nearly spent budget.
    fresh: Option<Box<Loader<'a>>>,
}

impl<'a> Audit<'a> {
    pub(super) fn new(inherited_cost: u64) -> Self {
        Self { inherited_cost, waiting: Vec::new(), fresh: None }
    }

    /// Notes a request that `kept` has just tried, and fails if a new reader would have failed by now.
    pub(super) fn check(
        &mut self,
        file: IndexedFile<'a>,
        kept: &Loader<'_>,
        request: Request,
        has_failed: bool,
    ) -> Result<()> {
        self.waiting.push(request);
        if !has_failed && self.inherited_cost + kept.cost() <= file.index.budget.bytes_left() {
            return Ok(());
        }
        let fresh = self.fresh.get_or_insert_with(|| Loader::new(file.index, file.stream).into());
        self.waiting.drain(..).try_for_each(|request| repeat(request, kept, fresh))
    }
}

/// Gives `fresh` a request that was made of `kept`, translating the ids.
fn repeat(request: Request, kept: &Loader<'_>, fresh: &mut Loader<'_>) -> Result<()> {
    match request {
        Request::Declare(id) => fresh.declare(id).map(drop),
        Request::Select(Select::Comdat(comdat)) => {
            let name = kept.module().str(kept.module().comdat(comdat).name);
            let comdat = fresh.module().find_comdat(name);
            comdat.map_or(Ok(()), |comdat| fresh.select(Select::Comdat(comdat)).map(drop))
        }
        Request::Select(which) => fresh.select(which).map(drop),
        Request::Load(global) => match kept.value_id(global) {
            Some(id) => fresh.declare(id).and_then(|global| fresh.load(global)),
            // The caller added this global, so the file has nothing to load for it.
            None => Ok(()),
        },
        Request::NamedMetadata => fresh.load_named_metadata(),
    }
}
