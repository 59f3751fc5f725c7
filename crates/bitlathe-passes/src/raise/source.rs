//! A source that raises each global as it is loaded, so that a library stays lazy.

use alloc::vec::Vec;

use bitlathe_ir::{Body, Dialect, GlobalId, Id, IdSet, InstId, Module, Pointers, Select, Source};

use super::alignment::Aligner;
use super::constants::Checker;
use super::debug::DebugRaiser;
use super::lifetimes::Lifetimes;
use super::release::{Change, Span};
use super::{flags, pointees};
use crate::{Error, Result, Warning};

/// A [`Source`] whose contents suit a newer dialect, except that its pointers may still be typed.
pub(crate) struct Raised<'s> {
    inner: &'s mut dyn Source,
    span: Span,
    /// Whether the dialects differ at all. If not, only flags and debug info of the wrong version need a look.
    converts: bool,
    typed: bool,
    debug: DebugRaiser,
    aligner: Option<Aligner>,
    lifetimes: Option<Lifetimes>,
    checker: Checker,
    /// How many of the module's globals have had their declarations raised.
    declared: usize,
    loaded: IdSet<GlobalId>,
}

impl<'s> Raised<'s> {
    /// Wraps `inner`, and loads its named metadata.
    pub(crate) fn new(inner: &'s mut dyn Source, dialect: Dialect) -> Result<Self> {
        let own = inner.module().dialect();
        if own != dialect {
            inner.will_be_converted();
        }
        inner.load_named_metadata().map_err(Error::unreadable)?;
        let module = inner.module_mut();
        let span = Span { from: own.release(), to: dialect.release() };
        let aligner = Aligner::new(module, span)?;
        flags::modernize(module, span.to);
        let debug = DebugRaiser::new(module, span, dialect.debug_form());
        let mut raised = Self {
            inner,
            span,
            converts: own != dialect,
            typed: own.pointers() == Pointers::Typed,
            debug,
            aligner,
            lifetimes: span.crosses(Change::UnsizedLifetimes).then(Lifetimes::default),
            checker: Checker::default(),
            declared: 0,
            loaded: IdSet::default(),
        };
        raised.raise_declarations();
        Ok(raised)
    }

    #[inline]
    pub(crate) fn module(&self) -> &Module {
        self.inner.module()
    }

    pub(crate) fn module_mut(&mut self) -> &mut Module {
        self.inner.module_mut()
    }

    pub(crate) fn find(&mut self, name: &[u8]) -> Result<Option<GlobalId>> {
        let found = self.inner.find(name).map_err(Error::unreadable)?;
        self.raise_declarations();
        Ok(found)
    }

    pub(crate) fn declare(&mut self, which: Select) -> Result<Vec<GlobalId>> {
        let found = self.inner.declare(which).map_err(Error::unreadable)?;
        self.raise_declarations();
        Ok(found)
    }

    pub(crate) fn load(&mut self, id: GlobalId) -> Result<()> {
        let is_ours = self.debug.added(id) || self.lifetimes.as_ref().is_some_and(|it| it.added.contains(id));
        if !self.loaded.insert(id) || is_ours {
            return Ok(());
        }
        self.inner.load(id).map_err(Error::unreadable)?;
        self.raise_declarations();
        self.debug.strip_if_too_old(self.inner.module_mut(), id);
        if self.converts {
            self.checker.check(self.inner.module(), id, self.span.to)?;
            self.raise_body(id);
        }
        Ok(())
    }

    pub(crate) fn hand_over(&mut self, id: GlobalId) -> Option<Body> {
        self.inner.hand_over(id)
    }

    /// Ends the use of a source that only this has changed.
    pub(crate) fn give_back(&mut self) {
        // Flags were modernized, but doing that again changes nothing.
        if !self.converts && !self.debug.strips_any(self.inner.module()) {
            self.inner.left_intact();
        }
    }

    /// Says so if debug info was left out of what has been loaded.
    pub(crate) fn warning(&self) -> Option<Warning> {
        self.debug.warning()
    }

    /// A declaration that raised code no longer uses, and that the new release would refuse.
    pub(super) fn retired_declaration(&self) -> Option<GlobalId> {
        self.debug.retired()
    }

    /// Catches up with whatever the source has decoded since the last call.
    fn raise_declarations(&mut self) {
        if !self.converts {
            return;
        }
        let module = self.inner.module_mut();
        self.debug.raise_expressions(module);
        while let Some(id) = { module.globals().nth(self.declared) } {
            self.declared += 1;
            if self.typed {
                pointees::annotate_function(module, id, self.span.to);
            }
        }
    }

    fn raise_body(&mut self, id: GlobalId) {
        let module = self.inner.module_mut();
        let Some(mut body) = module.take_body(id) else { return };
        for inst in (0..body.inst_count()).map(InstId::from_index) {
            if self.typed {
                pointees::annotate_call(module, &mut body, inst, self.span.to);
            }
            if let Some(aligner) = &mut self.aligner {
                aligner.state(module, &mut body, inst);
            }
            if let Some(lifetimes) = &mut self.lifetimes {
                lifetimes.raise_call(module, &mut body, inst);
            }
            self.debug.raise_call(module, &mut body, inst);
        }
        module.set_body(id, body);
    }
}
