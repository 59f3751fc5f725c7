//! A library's bitcode module, and what earlier links decoded from it.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::sync::atomic::{AtomicBool, Ordering};

use try_lock::TryLock;

use crate::Module;
use crate::bitcode::{self, Decoded, Reader};
use crate::input::Bytes;
use crate::ir::{Body, GlobalId, Select, Source, SourceError};

pub(super) struct Indexed<'a> {
    library: bitcode::Library<Bytes<'a>>,
    /// Most libraries serve one link, which should not pay for copies of their bodies.
    was_linked: AtomicBool,
    /// One for each link that ran at the same time. No link waits for this: it decodes again instead.
    spare: TryLock<Vec<Decoded>>,
}

impl<'a> Indexed<'a> {
    pub(super) fn new(library: bitcode::Library<Bytes<'a>>) -> Self {
        Self { library, was_linked: AtomicBool::new(false), spare: TryLock::new(Vec::new()) }
    }

    /// The module for one link to take from.
    pub(super) fn source(&self) -> Box<dyn Source + '_> {
        if !self.was_linked.swap(true, Ordering::Relaxed) {
            return Box::new(self.library.reader());
        }
        let decoded = self.spare.try_lock().and_then(|mut spare| spare.pop());
        let is_resumed = decoded.is_some();
        let reader = decoded.map_or_else(|| self.library.reader(), |decoded| self.library.resume(decoded));
        Box::new(Loan { owner: self, reader: Some(reader), is_resumed, state: State::Lent })
    }

    fn take_back(&self, reader: Option<Reader<'_>>) {
        if let Some(decoded) = reader.and_then(Reader::suspend)
            && let Some(mut spare) = self.spare.try_lock()
        {
            spare.push(decoded);
        }
    }
}

/// A reader that gives a link copies of its bodies, and goes back to its library afterwards.
struct Loan<'l, 'a> {
    owner: &'l Indexed<'a>,
    /// Absent only while the loan is dropped.
    reader: Option<Reader<'l>>,
    is_resumed: bool,
    state: State,
}

#[derive(PartialEq)]
enum State {
    Lent,
    /// What it decodes is of no use to another link.
    Converted,
    Returnable,
}

impl<'l> Loan<'l, '_> {
    fn reader(&mut self) -> &mut Reader<'l> {
        self.reader.as_mut().expect("a loan has its reader")
    }
}

impl Source for Loan<'_, '_> {
    fn module(&self) -> &Module {
        self.reader.as_ref().expect("a loan has its reader").module()
    }

    fn module_mut(&mut self) -> &mut Module {
        self.reader().module_mut()
    }

    fn find(&mut self, name: &[u8]) -> Result<Option<GlobalId>, SourceError> {
        self.reader().find(name)
    }

    fn declare(&mut self, which: Select) -> Result<Vec<GlobalId>, SourceError> {
        self.reader().declare(which)
    }

    fn load(&mut self, global: GlobalId) -> Result<(), SourceError> {
        self.reader().load(global)
    }

    fn load_named_metadata(&mut self) -> Result<(), SourceError> {
        self.reader().load_named_metadata()
    }

    fn hand_over(&mut self, global: GlobalId) -> Option<Body> {
        match self.state {
            State::Converted => self.reader().hand_over(global),
            _ => self.module().body(global).cloned(),
        }
    }

    fn will_be_converted(&mut self) {
        self.state = State::Converted;
        if self.is_resumed {
            let unused = self.reader.replace(self.owner.library.reader());
            self.owner.take_back(unused);
        }
    }

    fn left_intact(&mut self) {
        self.state = State::Returnable;
    }
}

impl Drop for Loan<'_, '_> {
    fn drop(&mut self) {
        if self.state == State::Returnable {
            self.owner.take_back(self.reader.take());
        }
    }
}
