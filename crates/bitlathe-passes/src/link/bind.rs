//! What each global of an input stands for in the output, decided when it is first mentioned.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use bitlathe_ir::remap::{Copier, Place, Policy};
use bitlathe_ir::{
    AttachmentsId, Global, GlobalId, GlobalKind, IdMap, IdSet, Linkage, Mapper, MetaId, Module, NamedStruct, Node,
    NodeBuf, StrId, TypeId, Value,
};

use super::output::{FileIndex, Tables, lacks_definition};
use super::structs::Unifier;
use super::{debug, resolve, structs};
use crate::internalize::make_local;
use crate::raise::is_newer;

/// How much of an input is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    Whole,
    /// What the output declares, and whatever that mentions.
    Needed,
    /// The same, but each name goes through a search of all libraries.
    Library,
}

/// What is being copied, which decides what a mention of a global does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    /// Code and data: a mention links or declares the global.
    Definitions,
    /// The targets of aliases: these must stay this input's, so a global that lost is copied.
    Aliases,
    /// Metadata that keeps nothing alive: a global that is not there is null.
    Metadata,
}

/// A definition that has its global in the output, but not yet its contents.
#[derive(Clone, Copy, Debug)]
pub(super) struct Job {
    pub(super) source: GlobalId,
    pub(super) target: GlobalId,
}

/// The state of one input's globals.
pub(super) struct Bindings {
    pub(super) file: FileIndex,
    pub(super) mode: Mode,
    pub(super) overriding: bool,
    pub(super) phase: Phase,
    values: IdMap<GlobalId, Option<Value>>,
    /// The definitions that the output takes from this input.
    pub(super) taken: IdSet<GlobalId>,
    /// Internal copies of definitions that lost, for the aliases of them.
    copies: IdMap<GlobalId, Option<GlobalId>>,
    pub(super) jobs: VecDeque<Job>,
    /// The declarations that this input added, whose attachments come last.
    pub(super) declared: Vec<Job>,
    pub(super) unifier: Unifier,
}

impl Bindings {
    pub(super) fn new(file: FileIndex, mode: Mode, overriding: bool) -> Self {
        Self {
            file,
            mode,
            overriding,
            phase: Phase::Definitions,
            values: IdMap::default(),
            taken: IdSet::default(),
            copies: IdMap::default(),
            jobs: VecDeque::new(),
            declared: Vec::new(),
            unifier: Unifier::default(),
        }
    }
}

/// The linker's policy for copies.
pub(super) struct Binder<'a> {
    pub(super) tables: &'a mut Tables,
    pub(super) input: &'a mut Bindings,
}

/// One input and the output, for as long as the input decodes nothing.
pub(super) type Mover<'a> = Copier<'a, Binder<'a>>;

/// The same with its lifetimes apart, as a [`Policy`] gets it.
pub(super) type Moving<'a, 'b> = Copier<'a, Binder<'b>>;

impl Policy for Binder<'_> {
    #[inline]
    fn global(mover: &mut Copier<'_, Self>, global: GlobalId) -> Option<Value> {
        match mover.policy.input.values[global] {
            Some(value) if mover.policy.input.phase != Phase::Aliases => Some(value),
            _ => bind(mover, global),
        }
    }

    fn enter_struct(mover: &mut Copier<'_, Self>, source: NamedStruct<'_>) {
        structs::match_by_name(mover, source);
    }

    fn find_struct(&mut self, to: &Module, fields: &[TypeId], packed: bool) -> Option<TypeId> {
        self.tables.index.structs.find(to, fields, packed)
    }

    fn defined_struct(&mut self, to: &Module, id: TypeId) {
        self.tables.index.structs.insert(to, id);
    }

    #[inline]
    fn place_node(mover: &mut Copier<'_, Self>, node: Node<'_>) -> Place {
        debug::place_odr_type(mover, node).unwrap_or(Place::Usual)
    }

    fn trim_node(&mut self, node: &mut NodeBuf) {
        if self.input.mode == Mode::Library {
            debug::prune_unit(node);
        }
    }

    #[inline]
    fn add_node(&mut self, to: &mut Module, node: Node<'_>) -> MetaId {
        self.tables.index.odr_types.add_node(to, node)
    }
}

fn bind(mover: &mut Moving, source: GlobalId) -> Option<Value> {
    let input = &mover.policy.input;
    if input.phase == Phase::Aliases && !input.taken.contains(source) && !mover.from.is_declaration(source) {
        let copy = input.copies[source].unwrap_or_else(|| copy_locally(mover, source, Linkage::Internal));
        mover.policy.input.copies[source] = Some(copy);
        return Some(copy.into());
    }
    if let Some(value) = input.values[source] {
        return Some(value);
    }
    let existing = counterpart(mover, source);
    let target = match existing {
        _ if mover.policy.input.phase == Phase::Metadata => existing?,
        _ if links_when_mentioned(mover, source, existing) => take(mover, source),
        Some(existing) => refer_to(mover, source, existing),
        None => declare(mover, source),
    };
    Some(remember(mover, source, target))
}

/// Binds `source` to the address of `target`, in the type that the input expects.
fn remember(mover: &mut Moving, source: GlobalId, target: GlobalId) -> Value {
    let expected = mover.ty(mover.from.global(source).pointer_type());
    let same_type = expected == mover.to.global(target).pointer_type();
    let value = if same_type { target.into() } else { mover.to.const_pointer_cast(target.into(), expected) };
    *mover.policy.input.values[source].insert(value)
}

/// The global of the output that `source` resolves against.
pub(super) fn counterpart(mover: &mut Moving, source: GlobalId) -> Option<GlobalId> {
    let global = mover.from.global(source);
    if global.linkage.is_local() {
        return None;
    }
    let name = mover.string(global.name());
    let found = mover.to.global_named(name).filter(|&found| !mover.to.global(found).linkage.is_local())?;
    // Some intrinsics changed their arguments under one name. LLVM's reader upgrades the old one, if it is kept apart.
    if global.is_function() && mover.to.is_intrinsic(found) {
        let signature = mover.ty(global.value_type());
        if signature != mover.to.global(found).value_type() {
            return mover.policy.tables.index.displaced_intrinsics.get(&(name, signature)).copied();
        }
    }
    Some(found)
}

/// Whether a mention is enough to link a definition that was not chosen at the start.
pub(super) fn links_when_mentioned(mover: &Moving, source: GlobalId, existing: Option<GlobalId>) -> bool {
    let linkage = mover.from.global(source).linkage;
    let is_offered = match mover.policy.input.mode {
        Mode::Whole => linkage.is_discardable(),
        Mode::Needed => true,
        Mode::Library => false,
    };
    let fills_a_gap = || {
        existing.is_none_or(|existing| lacks_definition(mover.to, existing))
            && !mover.policy.tables.defines.contains(mover.from.global_name(source))
    };
    !mover.from.is_declaration(source) && (linkage.is_local() || (is_offered && fills_a_gap()))
}

/// Other modes merge properties when they choose. A library is not searched for what it only mentions, so it merges here.
fn refer_to(mover: &mut Moving, source: GlobalId, existing: GlobalId) -> GlobalId {
    let tables = &mut *mover.policy.tables;
    if mover.policy.input.mode == Mode::Library {
        if mover.to.is_declaration(existing) || tables.origin(existing).is_library {
            resolve::merge_properties(mover.from, source, mover.to, existing);
        }
        if mover.to.global(existing).linkage == Linkage::AvailableExternally {
            tables.index.wanted.push(existing);
        }
    }
    existing
}

/// Gives the output this input's definition, in place of whatever has its name, and queues the contents.
pub(super) fn take(mover: &mut Moving, source: GlobalId) -> GlobalId {
    take_as(mover, source, *mover.from.global(source))
}

/// The same, with the properties of `global` in place of its own.
pub(super) fn take_as(mover: &mut Moving, source: GlobalId, global: Global) -> GlobalId {
    let existing = counterpart(mover, source);
    let head = head_of(mover, global);
    let target = match existing {
        Some(existing) => mover.policy.tables.index.redefine(mover.to, existing, head),
        None => add(mover, head),
    };
    mover.policy.input.taken.insert(source);
    queue(mover, Job { source, target });
    remember(mover, source, target);
    target
}

/// Adds a definition that lost as a local one: `internal` under its own name, or `private` without one.
pub(super) fn copy_locally(mover: &mut Moving, source: GlobalId, linkage: Linkage) -> GlobalId {
    let mut head = head_of(mover, *mover.from.global(source));
    make_local(&mut head, linkage);
    let target = add(mover, if linkage == Linkage::Private { head.with_name(StrId::EMPTY) } else { head });
    queue(mover, Job { source, target });
    target
}

fn queue(mover: &mut Moving, job: Job) {
    let Binder { tables, input } = &mut mover.policy;
    mover.to.set_pending(job.target, true);
    tables.index.origins[job.target] = input.file;
    if let Some(comdat) = mover.to.global(job.target).comdat {
        tables.index.members[comdat].push(job.target);
    }
    input.jobs.push_back(job);
}

fn declare(mover: &mut Moving, source: GlobalId) -> GlobalId {
    let global = declaration_of(mover.from, *mover.from.global(source));
    let head = head_of(mover, global);
    let target = add(mover, head);
    mover.policy.tables.index.wanted.push(target);
    if mover.from.is_declaration(source) {
        mover.policy.input.declared.push(Job { source, target });
    }
    target
}

/// What is left of a global without its definition. An alias or an ifunc becomes a function or a variable.
pub(super) fn declaration_of(module: &Module, global: Global) -> Global {
    let mut global = without_contents(global);
    if !global.is_function() && !global.is_variable() {
        global.kind = match module.signature(global.value_type()) {
            Some(_) => GlobalKind::Function(Default::default()),
            None => GlobalKind::Variable(Default::default()),
        };
    }
    if global.linkage != Linkage::ExternWeak {
        global.linkage = Linkage::External;
    }
    global.comdat = None;
    global
}

/// A global without the parts that a [`Source`](bitlathe_ir::Source) loads later.
fn without_contents(mut global: Global) -> Global {
    global.attachments = AttachmentsId::EMPTY;
    global.set_initializer(None);
    if let GlobalKind::Function(function) = &mut global.kind {
        (function.personality, function.prefix, function.prologue) = (None, None, None);
    }
    global
}

/// A global of the input in the output's terms, without contents.
pub(super) fn head_of(mover: &mut Moving, global: Global) -> Global {
    let mut head = without_contents(global).map_refs(mover);
    if !mover.to.str(head.name()).starts_with(b"llvm.") {
        head.attrs = mover.policy.tables.index.callbacks.allow(mover.to, head.attrs);
    }
    head
}

/// Adds a global that resolves against none. A symbol takes its name from a local, and a newer intrinsic from an older.
pub(super) fn add(mover: &mut Moving, global: Global) -> GlobalId {
    let Binder { tables, input } = &mut mover.policy;
    let name = global.name();
    let holder = mover.to.global_named(name).filter(|_| !global.linkage.is_local());
    let rival = holder.filter(|&holder| !mover.to.global(holder).linkage.is_local());
    let yields =
        rival.is_some_and(|rival| !is_newer(tables.files[input.file as usize].release, tables.origin(rival).release));
    if let Some(holder) = holder.filter(|_| !yields) {
        mover.to.vacate_name(holder);
    }
    let id = mover.to.add_global(global);
    tables.index.origins[id] = input.file;
    if let Some(rival) = rival {
        let displaced = if yields { id } else { rival };
        tables.index.displaced_intrinsics.insert((name, mover.to.global(displaced).value_type()), displaced);
    }
    id
}
