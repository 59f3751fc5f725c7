//! The module: the owner of every pool, and its list of globals.

use alloc::vec::Vec;
use core::fmt;

use crate::model::attrs::Attributes;
use crate::model::constants::store::Constants;
use crate::model::metadata::MetadataPools;
use crate::model::storage::entity::{Id, IdMap};
use crate::model::storage::pool::Pool;
use crate::model::storage::strings::{Namespace, Strings};
use crate::model::types::store::Types;
use crate::{
    Body, Bundle, BundlesId, Comdat, ComdatId, ComdatSelection, DebugRecord, Dialect, Global, GlobalId, GlobalKind,
    Header, StrId, WordsId,
};

/// An LLVM module. It owns all its data, and is `Send` and `Sync`.
///
/// Pools only grow: what an edit leaves unused stays in memory, and is not written.
#[derive(Clone)]
pub struct Module {
    dialect: Dialect,
    header: Header,
    pub(crate) strings: Strings,
    pub(crate) words: Pool<WordsId, (), u64>,
    pub(crate) types: Types,
    pub(crate) constants: Constants,
    pub(crate) attributes: Attributes,
    pub(crate) bundles: Pool<BundlesId, (), Bundle>,
    pub(crate) metadata: MetadataPools,
    pub(crate) globals: Vec<GlobalSlot>,
    pub(crate) order: Vec<GlobalId>,
    pub(crate) symbols: Namespace<GlobalId>,
    comdats: Vec<Comdat>,
    comdat_names: IdMap<StrId, Option<ComdatId>>,
}

#[derive(Clone)]
pub(crate) struct GlobalSlot {
    pub(crate) global: Global,
    pub(crate) body: Option<Body>,
    pub(crate) pending: bool,
    pub(crate) deleted: bool,
}

impl Module {
    /// An empty module.
    pub fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            header: Header::default(),
            strings: Pool::starting_with_empty(()),
            words: Pool::default(),
            types: Types::default(),
            constants: Constants::default(),
            attributes: Attributes::default(),
            bundles: Pool::starting_with_empty(()),
            metadata: MetadataPools::default(),
            globals: Vec::new(),
            order: Vec::new(),
            symbols: Namespace::default(),
            comdats: Vec::new(),
            comdat_names: IdMap::default(),
        }
    }

    /// The release that the module is written for, with its forms of pointers and debug info.
    #[inline]
    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// Changes the dialect that the module claims to be in, without converting anything.
    ///
    /// If the release changes, [`Header::producer`] is cleared, because it names the old release.
    pub fn set_dialect(&mut self, dialect: Dialect) {
        if dialect.release() != self.dialect.release() {
            self.header.producer = None;
            self.header.release_is_inferred = false;
        }
        self.dialect = dialect;
    }

    /// Makes an [inferred](Header::release_is_inferred) release a known one, so that a file of the module names it.
    ///
    /// The input's producer string is then cleared, because it names no release, or one that was not believed.
    pub fn confirm_release(&mut self) {
        if core::mem::take(&mut self.header.release_is_inferred) {
            self.header.producer = None;
        }
    }

    /// The target, the source file and the like.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The header, to change.
    pub fn header_mut(&mut self) -> &mut Header {
        &mut self.header
    }
}

/// Globals.
impl Module {
    /// The globals in order. Files and text group them by kind, and keep this order within each.
    pub fn globals(&self) -> impl DoubleEndedIterator<Item = GlobalId> + ExactSizeIterator {
        self.order.iter().copied()
    }

    /// The functions in order, declarations included.
    pub fn functions(&self) -> impl DoubleEndedIterator<Item = GlobalId> {
        self.globals().filter(|&id| self.global(id).is_function())
    }

    /// The variables in order, declarations included.
    pub fn variables(&self) -> impl DoubleEndedIterator<Item = GlobalId> {
        self.globals().filter(|&id| self.global(id).is_variable())
    }

    /// A global. A deleted global can still be read, and is as it was when it was deleted.
    #[inline]
    pub fn global(&self, id: GlobalId) -> &Global {
        &self.globals[id.index()].global
    }

    /// A global, to change its public fields. To replace it whole, use [`set_global`](Self::set_global).
    #[inline]
    pub fn global_mut(&mut self, id: GlobalId) -> &mut Global {
        &mut self.globals[id.index()].global
    }

    /// The name of a global, empty if it is only numbered.
    #[inline]
    pub fn global_name(&self, id: GlobalId) -> &[u8] {
        self.str(self.global(id).name)
    }

    /// The global with this name.
    pub fn find_global(&self, name: impl AsRef<[u8]>) -> Option<GlobalId> {
        self.global_named(self.find_str(name)?)
    }

    /// The global with this interned name.
    #[inline]
    pub fn global_named(&self, name: StrId) -> Option<GlobalId> {
        self.symbols.holder(name)
    }

    /// Adds a global at the end. If its name is taken, it gets a suffix.
    pub fn add_global(&mut self, global: Global) -> GlobalId {
        let id = GlobalId::from_index(self.globals.len());
        let global = self.admit(id, global);
        self.globals.push(GlobalSlot { global, body: None, pending: false, deleted: false });
        self.order.push(id);
        id
    }

    /// Replaces everything about a global but its body. If another global has the new name, this one gets a suffix.
    ///
    /// The uses of the global are not changed, so the type of its address must still suit them.
    pub fn set_global(&mut self, id: GlobalId, global: Global) {
        self.symbols.release(self.global(id).name);
        *self.global_mut(id) = self.admit(id, global);
    }

    fn admit(&mut self, id: GlobalId, global: Global) -> Global {
        let name = self.symbols.claim(&mut self.strings, global.name, id);
        Global { name, pointer_type: self.pointer_type(global.value_type, global.address_space), ..global }
    }

    /// Renames a global. If another global has that name, the renamed one gets a suffix.
    pub fn rename_global(&mut self, id: GlobalId, name: StrId) {
        self.symbols.release(self.global(id).name);
        self.global_mut(id).name = self.symbols.claim(&mut self.strings, name, id);
    }

    /// Renames a global from `name` to the first `name.N` that is free, so that another global can take `name`.
    ///
    /// Use it to replace a function with one of another type: vacate the name, add the new function under it, move the
    /// uses over, and delete the old one. It also moves a local out of the way of an external symbol of the same name.
    pub fn vacate_name(&mut self, id: GlobalId) {
        let old = self.global(id).name;
        self.global_mut(id).name = self.symbols.claim(&mut self.strings, old, id);
        self.symbols.release(old);
    }

    /// Sorts the globals by a key. Globals with equal keys keep their order.
    pub fn sort_globals_by_key<K: Ord>(&mut self, mut key: impl FnMut(GlobalId) -> K) {
        self.order.sort_by_key(|&id| key(id));
    }

    /// Whether a global was deleted.
    #[inline]
    pub fn is_deleted(&self, id: GlobalId) -> bool {
        self.globals[id.index()].deleted
    }

    /// Whether a global is defined elsewhere: a function without a body, or a variable without an initializer.
    pub fn is_declaration(&self, id: GlobalId) -> bool {
        let slot = &self.globals[id.index()];
        !slot.pending
            && match slot.global.kind {
                GlobalKind::Variable(variable) => variable.initializer.is_none(),
                GlobalKind::Function(_) => slot.body.is_none(),
                GlobalKind::Alias(_) | GlobalKind::IFunc(_) => false,
            }
    }

    /// Whether a global is a function whose name starts with `llvm.`. To learn which intrinsic it is, use
    /// [`intrinsic`](Self::intrinsic).
    pub fn is_intrinsic(&self, id: GlobalId) -> bool {
        self.global(id).is_function() && self.global_name(id).starts_with(b"llvm.")
    }

    /// Whether a global is `llvm.dbg.addr`, or one of the intrinsics that [debug records](DebugRecord) replaced.
    pub fn is_debug_intrinsic(&self, id: GlobalId) -> bool {
        let name = self.global_name(id);
        DebugRecord::of_intrinsic(name).is_some() || name == b"llvm.dbg.addr"
    }

    /// Whether a global has a definition that its [`Source`](crate::Source) has not loaded yet. Such a global is not a
    /// [declaration](Self::is_declaration), though it has no body or initializer so far.
    pub fn is_pending(&self, id: GlobalId) -> bool {
        self.globals[id.index()].pending
    }

    /// Sets or clears the mark that [`is_pending`](Self::is_pending) reads.
    ///
    /// Set it on a global whose body or initializer will come later, so that other code does not take the global for a
    /// declaration meanwhile, and clear it once the definition is there. A [`Source`](crate::Source) does this for what
    /// it has not decoded, and a linker for what it has yet to copy.
    pub fn set_pending(&mut self, id: GlobalId, pending: bool) {
        self.globals[id.index()].pending = pending;
    }
}

/// Bodies.
impl Module {
    /// The body of a function.
    #[inline]
    pub fn body(&self, id: GlobalId) -> Option<&Body> {
        self.globals[id.index()].body.as_ref()
    }

    /// The body of a function, to change.
    pub fn body_mut(&mut self, id: GlobalId) -> Option<&mut Body> {
        self.globals[id.index()].body.as_mut()
    }

    /// The functions that have a body, in order.
    pub fn bodies(&self) -> impl Iterator<Item = (GlobalId, &Body)> {
        self.globals().filter_map(|id| Some((id, self.body(id)?)))
    }

    /// Gives a function its body.
    pub fn set_body(&mut self, id: GlobalId, body: Body) {
        self.globals[id.index()].body = Some(body);
    }

    /// Moves a function's body out, leaving a declaration.
    pub fn take_body(&mut self, id: GlobalId) -> Option<Body> {
        self.globals[id.index()].body.take()
    }
}

/// Comdats.
impl Module {
    /// A comdat.
    pub fn comdat(&self, id: ComdatId) -> Comdat {
        self.comdats[id.index()]
    }

    /// Every comdat that was ever made, with members or not.
    pub fn comdats(&self) -> impl ExactSizeIterator<Item = ComdatId> + use<> {
        (0..self.comdats.len()).map(ComdatId::from_index)
    }

    /// The comdat with this name.
    pub fn find_comdat(&self, name: impl AsRef<[u8]>) -> Option<ComdatId> {
        self.comdat_names[self.find_str(name)?]
    }

    /// The comdat with this name, made with selection `any` if there is none.
    pub fn intern_comdat(&mut self, name: StrId) -> ComdatId {
        *self.comdat_names[name].get_or_insert_with(|| {
            self.comdats.push(Comdat { name, selection: ComdatSelection::Any });
            ComdatId::from_index(self.comdats.len() - 1)
        })
    }

    /// Changes how a linker chooses among comdats of this one's name.
    pub fn set_comdat_selection(&mut self, id: ComdatId, selection: ComdatSelection) {
        self.comdats[id.index()].selection = selection;
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Module")
            .field("dialect", &self.dialect)
            .field("globals", &self.order.len())
            .finish_non_exhaustive()
    }
}
