//! A source that raises each global as it is loaded, so that a link pays only for what it takes from a library.

use alloc::vec::Vec;

use bitlathe_ir::{Body, Dialect, GlobalId, Id, IdSet, Limits, MetaId, Module, Select, Source};
use smallvec::SmallVec;

use super::changes::{CHANGES, Change, Conversion, Occasion};
use super::state::{PoolCursor, Raising};
use super::{debug, layout};
use crate::{Error, Result, Warning};

/// The steps that one input needs, in the order of the table.
pub(super) type Steps = SmallVec<[Conversion; 8]>;

/// A [`Source`] whose contents suit a newer dialect.
///
/// Types are the exception: typed pointers and `x86_mmx` stay until the contents are copied into another module.
pub(crate) struct Raised<'s> {
    inner: &'s mut dyn Source,
    raising: Raising,
    steps: Steps,
    /// Whether any step looks at metadata or declarations. Within one dialect, there is rarely one.
    watches_decoding: bool,
    metadata_seen: PoolCursor,
    globals_seen: PoolCursor,
    loaded: IdSet<GlobalId>,
}

/// The steps that bring `module` to `target`. Only its header and its named metadata have to be decoded.
pub(super) fn steps_for(module: &Module, target: Dialect) -> Steps {
    let (own, to) = (module.dialect(), target.release());
    let is_needed = |change: &&Change| match change.occasion {
        Occasion::Crossing => own.release() < change.since,
        Occasion::Raising => own != target,
        Occasion::Found => own != target || change.finds.is_some_and(|finds| finds(module, to)),
        Occasion::Always => true,
        Occasion::Printing => false,
    };
    CHANGES.iter().filter(|change| change.since <= to).filter(is_needed).map(|change| change.step).collect()
}

impl<'s> Raised<'s> {
    /// Wraps `inner`, and loads its named metadata.
    pub(crate) fn new(inner: &'s mut dyn Source, target: Dialect, limits: &Limits) -> Result<Self> {
        let own = inner.module().dialect();
        if own != target {
            inner.start_afresh();
        }
        inner.load_named_metadata().map_err(Error::unreadable)?;
        let steps = steps_for(inner.module(), target);
        check_module(&steps, inner.module())?;
        Ok(Self::with_steps(inner, Raising::new(own.release(), target, *limits), steps))
    }

    /// Wraps a source whose named metadata is loaded and has been checked.
    pub(super) fn with_steps(inner: &'s mut dyn Source, mut raising: Raising, steps: Steps) -> Self {
        for step in &steps {
            if let Conversion::Module(convert) = step {
                convert(&mut raising, inner);
            }
        }
        let watches_decoding =
            steps.iter().any(|step| matches!(step, Conversion::Metadata(_) | Conversion::Declaration(_)));
        let (metadata_seen, globals_seen, loaded) = Default::default();
        let mut raised = Self { inner, raising, steps, watches_decoding, metadata_seen, globals_seen, loaded };
        raised.catch_up();
        raised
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
        self.catch_up();
        Ok(found)
    }

    pub(crate) fn declare(&mut self, which: Select) -> Result<Vec<GlobalId>> {
        let found = self.inner.declare(which).map_err(Error::unreadable)?;
        self.catch_up();
        Ok(found)
    }

    pub(crate) fn load(&mut self, id: GlobalId) -> Result<()> {
        // The source knows nothing of the declarations that raising has added to its module.
        if !self.loaded.insert(id) || self.raising.intrinsics.declarations.was_added(id) {
            return Ok(());
        }
        self.inner.load(id).map_err(Error::unreadable)?;
        self.catch_up();
        for step in &self.steps {
            match step {
                Conversion::CheckDefinition(check) => check(&mut self.raising, self.inner.module(), id)?,
                Conversion::Definition(convert) => convert(&mut self.raising, self.inner, id)?,
                _ => {}
            }
        }
        self.catch_up();
        Ok(())
    }

    pub(crate) fn hand_over(&mut self, id: GlobalId) -> Option<Body> {
        self.inner.hand_over(id)
    }

    /// What the user should know about the raising of what has been loaded.
    pub(crate) fn warnings(&self) -> Vec<Warning> {
        debug::version::warning(&self.raising)
            .into_iter()
            .chain(layout::warning(&self.raising, self.module()))
            .collect()
    }

    /// Runs the last steps, once every global has been loaded.
    pub(super) fn finish(mut self) {
        for step in &self.steps {
            if let Conversion::Finish(finish) = step {
                finish(&mut self.raising, self.inner.module_mut());
            }
        }
    }

    /// Converts the metadata and the declarations that the source has decoded since the last call.
    #[inline]
    fn catch_up(&mut self) {
        if self.watches_decoding {
            self.convert_decoded();
        }
    }

    fn convert_decoded(&mut self) {
        let module = self.inner.module_mut();
        let metadata = self.metadata_seen.advance(module.metas().len());
        let globals = self.globals_seen.advance(module.globals().len());
        if metadata.is_empty() && globals.is_empty() {
            return;
        }
        let globals: Vec<GlobalId> = module.globals().skip(globals.start).collect();
        for step in &self.steps {
            match step {
                Conversion::Metadata(convert) => {
                    metadata.clone().for_each(|index| convert(&mut self.raising, module, MetaId::from_index(index)));
                }
                Conversion::Declaration(convert) => {
                    globals.iter().for_each(|&id| convert(&mut self.raising, module, id))
                }
                _ => {}
            }
        }
    }
}

/// Runs those of `steps` that may refuse a module by its header or named metadata.
pub(super) fn check_module(steps: &[Conversion], module: &Module) -> Result<()> {
    steps.iter().try_for_each(|step| if let Conversion::CheckModule(check) = step { check(module) } else { Ok(()) })
}
