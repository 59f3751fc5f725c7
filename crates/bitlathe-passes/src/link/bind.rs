//! Deciding what each global of an input stands for in the output. That happens when the global is first mentioned.
//!
//! To *take* a definition is to give it a global in the output at once, and to queue its body or initializer. Copying
//! those later mentions more globals, which are taken or declared in turn.

use bitlathe_ir::remap::{Copier, NodePlace, Policy};
use bitlathe_ir::{
    Escaped, Global, GlobalId, Linkage, Mapper, Meta, MetaId, Module, NamedStruct, Node, NodeBuf, Pointers, StrId,
    TypeId, Value,
};

use super::bindings::{Bindings, CopyPhase, ImportMode, PendingCopy};
use super::odr_types::OdrIdentity;
use super::output::LinkState;
use super::resolve::{self, Strength, lacks_definition};
use super::structs::{self, TypePairing};
use super::units;
use crate::internalize::make_local;
use crate::{Error, ErrorKind, Result};

/// Answers the copier's questions about globals, named structs and metadata nodes by the linker's rules.
pub(super) struct Binder<'a> {
    pub(super) state: &'a mut LinkState,
    pub(super) input: &'a mut Bindings,
}

/// Copies from one input (`from`) to the output (`to`).
///
/// A mover borrows the input's module, so the input cannot decode anything more while the mover exists. Movers are
/// therefore made for one step and dropped; what they have copied is remembered by the input's importer.
pub(super) type Mover<'modules, 'state> = Copier<'modules, Binder<'state>>;

impl Policy for Binder<'_> {
    #[inline]
    fn global(mover: &mut Copier<'_, Self>, global: GlobalId) -> Option<Value> {
        match mover.policy.input.values[global] {
            Some(value) if mover.policy.input.phase != CopyPhase::Aliases => Some(value),
            _ => bind(mover, global),
        }
    }

    fn enter_struct(mover: &mut Copier<'_, Self>, source: NamedStruct<'_>) {
        if let Some(namesake) = structs::namesake(mover.from, source, mover.to) {
            match_types(mover, source.id, namesake);
        }
    }

    fn find_struct(&mut self, to: &Module, fields: &[TypeId], packed: bool) -> Option<TypeId> {
        self.state.index.structs.find(to, fields, packed)
    }

    fn defined_struct(&mut self, to: &Module, id: TypeId) {
        self.state.index.structs.insert(to, id);
    }

    #[inline]
    fn place_node(mover: &mut Copier<'_, Self>, node: Node<'_>) -> NodePlace {
        match OdrIdentity::of(mover.from, node) {
            Some(identity) if !mover.policy.state.settings.skip_debug_type_map => {
                let identity = OdrIdentity { identifier: mover.string(identity.identifier), ..identity };
                mover.policy.state.index.odr_types.place(mover.to, identity)
            }
            _ => NodePlace::Usual,
        }
    }

    fn trim_node(&mut self, node: &mut NodeBuf) {
        if self.input.mode == ImportMode::Library {
            units::empty_lists(node);
        }
    }

    #[inline]
    fn add_node(&mut self, to: &mut Module, node: Node<'_>) -> MetaId {
        if self.state.settings.skip_debug_type_map {
            return to.add_meta(Meta::Node(node));
        }
        self.state.index.odr_types.add_node(to, node)
    }
}

fn bind(mover: &mut Mover, source: GlobalId) -> Option<Value> {
    let input = &mover.policy.input;
    if input.phase == CopyPhase::Aliases && !input.taken.contains(source) && !mover.from.is_declaration(source) {
        let copy = input.alias_targets[source].unwrap_or_else(|| copy_locally(mover, source, Linkage::Internal));
        mover.policy.input.alias_targets[source] = Some(copy);
        return Some(copy.into());
    }
    if let Some(value) = input.values[source] {
        return Some(value);
    }
    let existing = counterpart(mover, source);
    let target = match existing {
        _ if mover.policy.input.phase == CopyPhase::Metadata => existing?,
        _ if links_when_mentioned(mover, source, existing) => take(mover, source),
        Some(existing) => refer_to(mover, source, existing),
        None => declare(mover, source),
    };
    Some(remember(mover, source, target))
}

/// Binds `source` to the address of `target`, cast to the type that the input expects.
fn remember(mover: &mut Mover, source: GlobalId, target: GlobalId) -> Value {
    let expected = mover.ty(mover.from.global(source).pointer_type());
    let same_type = expected == mover.to.global(target).pointer_type();
    let value = if same_type { target.into() } else { mover.to.const_pointer_cast(target.into(), expected) };
    *mover.policy.input.values[source].insert(value)
}

/// The global of the output that is the same symbol as `source`. Local globals have no counterpart.
pub(super) fn counterpart(mover: &mut Mover, source: GlobalId) -> Option<GlobalId> {
    let global = mover.from.global(source);
    if global.linkage.is_local() {
        return None;
    }
    let name = mover.string(global.name());
    let found = mover.to.global_named(name).filter(|&found| !mover.to.global(found).linkage.is_local())?;
    // Two declarations of an intrinsic are one symbol only if their signatures agree; see `add`.
    if global.is_function() && mover.to.is_intrinsic(found) {
        let signature = mover.ty(global.value_type());
        if signature != mover.to.global(found).value_type() {
            return mover.policy.state.index.displaced_intrinsics.get(&(name, signature)).copied();
        }
    }
    Some(found)
}

/// Whether the input's definition replaces `existing`. Two strong definitions are refused.
pub(super) fn prevails(mover: &mut Mover, source: GlobalId, existing: GlobalId) -> Result<bool> {
    let Binder { state, input } = &mut mover.policy;
    match (Strength::of(mover.from, source), Strength::of(mover.to, existing)) {
        _ if input.overriding => Ok(true),
        (Strength::Strong, Strength::Strong) => {
            let name = mover.to.global_name(existing);
            let (first, second) = (state.shown_origin(existing), state.files.shown(input.file));
            let advice = "remove one, or link the one that should win with --override";
            let message = format_args!("@{} is defined in both {first} and {second}; {advice}", Escaped(name));
            Err(Error::new(ErrorKind::Duplicate, message).about(name))
        }
        (Strength::Common, Strength::Common) => {
            Ok(input.sizes.of(mover.from, source)? > state.index.sizes.of(mover.to, existing)?)
        }
        (new, old) => Ok(new > old),
    }
}

/// Whether a mention of a definition causes it to be taken, if it has not been taken yet.
///
/// A local definition always is. Any other is taken only if the mode allows that and the output needs one.
pub(super) fn links_when_mentioned(mover: &Mover, source: GlobalId, existing: Option<GlobalId>) -> bool {
    let linkage = mover.from.global(source).linkage;
    let is_offered = match mover.policy.input.mode {
        ImportMode::Whole => linkage.is_discardable(),
        ImportMode::Needed => true,
        ImportMode::Library => false,
    };
    let is_needed = || {
        existing.is_none_or(|existing| lacks_definition(mover.to, existing))
            && !mover.policy.state.defines.contains(mover.from.global_name(source))
    };
    !mover.from.is_declaration(source) && (linkage.is_local() || (is_offered && is_needed()))
}

/// Lets `source` stand for a global that the output already has.
fn refer_to(mover: &mut Mover, source: GlobalId, existing: GlobalId) -> GlobalId {
    let state = &mut *mover.policy.state;
    // An input that is not a library has the properties of all its symbols merged before anything is copied. Of a
    // library's symbols, only those that are mentioned count, and they must not change a definition of the program.
    if mover.policy.input.mode == ImportMode::Library
        && (mover.to.is_declaration(existing) || state.is_from_library(existing))
    {
        resolve::merge_properties(mover.from, source, mover.to, existing);
    }
    // llvm-link keeps the first declaration as it is. For a native linker, one strong reference makes a symbol needed.
    if state.settings.keep_unused
        && mover.to.global(existing).linkage == Linkage::ExternWeak
        && mover.from.global(source).linkage != Linkage::ExternWeak
    {
        let global = mover.to.global_mut(existing);
        global.linkage = Linkage::External;
        global.dso_local |= global.is_implicitly_dso_local();
        state.index.wanted.push(existing);
    }
    existing
}

/// Takes a definition, in place of whatever has its name in the output.
pub(super) fn take(mover: &mut Mover, source: GlobalId) -> GlobalId {
    take_as(mover, source, *mover.from.global(source))
}

/// Takes a definition, but with the properties of `global` rather than its own.
pub(super) fn take_as(mover: &mut Mover, source: GlobalId, global: Global) -> GlobalId {
    let existing = counterpart(mover, source);
    let head = head_of(mover, global);
    let target = match existing {
        Some(existing) => mover.policy.state.index.redefine(mover.to, existing, head),
        None => add(mover, head),
    };
    if head.linkage == Linkage::AvailableExternally {
        mover.policy.state.index.wanted.push(target);
    }
    mover.policy.input.taken.insert(source);
    queue(mover, PendingCopy { source, target });
    remember(mover, source, target);
    target
}

/// Adds a local copy of a definition whose name another definition has won: `internal` with a suffix, or `private`
/// without a name.
pub(super) fn copy_locally(mover: &mut Mover, source: GlobalId, linkage: Linkage) -> GlobalId {
    let mut head = head_of(mover, *mover.from.global(source));
    make_local(&mut head, linkage);
    let target = add(mover, if linkage == Linkage::Private { head.with_name(StrId::EMPTY) } else { head });
    queue(mover, PendingCopy { source, target });
    target
}

fn queue(mover: &mut Mover, copy: PendingCopy) {
    let Binder { state, input } = &mut mover.policy;
    mover.to.set_pending(copy.target, true);
    state.index.origins[copy.target] = input.file;
    if let Some(comdat) = mover.to.global(copy.target).comdat {
        state.index.members[comdat].push(copy.target);
    }
    input.pending.push_back(copy);
}

fn declare(mover: &mut Mover, source: GlobalId) -> GlobalId {
    let global = resolve::declaration_of(mover.from, *mover.from.global(source));
    let head = head_of(mover, global);
    let target = add(mover, head);
    mover.policy.state.index.wanted.push(target);
    if mover.from.is_declaration(source) {
        mover.policy.input.declared.push(PendingCopy { source, target });
    }
    target
}

/// A global of the input with the ids of the output, and without its contents.
pub(super) fn head_of(mover: &mut Mover, global: Global) -> Global {
    let mut head = resolve::without_contents(global).map_refs(mover);
    if !mover.to.str(head.name()).starts_with(b"llvm.") {
        head.attrs = mover.policy.state.index.callbacks.allow(mover.to, head.attrs);
    }
    head
}

/// Adds a global that has no counterpart in the output.
///
/// Its name may be in use all the same. A local global then takes a suffix, whether it is the new one or the old one.
///
/// If neither is local, they are one intrinsic with two signatures. That is valid if the name spells out a struct: two
/// inputs can have different structs of one name, and LLVM's reader corrects the name of the intrinsic that gets the
/// suffix. Any other intrinsic with a suffix would be taken for an external function, so the importer refuses it.
pub(super) fn add(mover: &mut Mover, global: Global) -> GlobalId {
    let Binder { state, input } = &mut mover.policy;
    let name = global.name();
    let holder = mover.to.global_named(name).filter(|_| !global.linkage.is_local());
    let rival = holder.filter(|&holder| !mover.to.global(holder).linkage.is_local());
    if let Some(local) = holder.filter(|_| rival.is_none()) {
        mover.to.vacate_name(local);
    }
    let id = mover.to.add_global(global);
    state.index.origins[id] = input.file;
    if let Some(rival) = rival {
        state.index.displaced_intrinsics.insert((name, global.value_type()), id);
        if !spells_a_struct(mover.to.str(name)) {
            input.clashing_intrinsic.get_or_insert(rival);
        }
    }
    id
}

/// Whether the name of an overloaded intrinsic has a named struct among its types, as `llvm.ssa.copy.s_pairs` and
/// `llvm.masked.load.p0s_pairs` have.
fn spells_a_struct(name: &[u8]) -> bool {
    name.windows(3).any(|part| matches!(part, [b'.' | b'_' | b'0'..=b'9', b's', b'_']))
}

/// Matches the structs in the type of `source` with those in the type of its counterpart.
///
/// With opaque pointers the two types need not agree, so then only the entries of appending arrays are matched.
pub(super) fn match_symbol_types(mover: &mut Mover, source: GlobalId) {
    let global = mover.from.global(source);
    if mover.to.dialect().pointers() == Pointers::Opaque && global.linkage != Linkage::Appending {
        return;
    }
    let Some(existing) = counterpart(mover, source) else { return };
    let (new, old) = (global.value_type(), mover.to.global(existing).value_type());
    match (mover.from.sequence(new), mover.to.sequence(old)) {
        (Some((new, _)), Some((old, _))) if global.linkage == Linkage::Appending => match_types(mover, new, old),
        _ => match_types(mover, new, old),
    }
}

fn match_types(mover: &mut Mover, source: TypeId, target: TypeId) {
    let Binder { state, input } = &mut mover.policy;
    let mut pairing =
        TypePairing { from: mover.from, to: mover.to, memo: mover.memo, structs: &mut state.index.structs };
    input.structs.unify(&mut pairing, source, target);
}

/// Gives the output's opaque structs the fields that the input's matching structs have.
pub(super) fn fill_opaque_structs(mover: &mut Mover) {
    while let Some(source) = mover.policy.input.structs.next_unfilled() {
        mover.fill_struct(source);
    }
}

#[cfg(test)]
mod tests {
    use alloc::format;

    use crate::link::testing::{definitions, link, refusal};

    #[test]
    fn a_local_gives_up_its_name_to_a_symbol_in_either_order() {
        let (local, symbol) = ("@x = internal global i8 0  @user = global ptr @x", "@x = global i8 1");
        assert_eq!(definitions(&link(&[local, symbol])), "user:0.ll x.1:0.ll x:1.ll");
        assert_eq!(definitions(&link(&[symbol, local])), "user:1.ll x.1:1.ll x:0.ll");
    }

    #[test]
    fn an_intrinsic_has_two_signatures_only_if_its_name_spells_a_struct() {
        let input = |name: &str, field: &str| {
            format!(
                "%t = type {{ {field} }}  declare void @{name}(%t)
                define void @with_{field}(%t %v) {{ call void @{name}(%t %v)  ret void }}"
            )
        };
        let message = refusal(&[&input("llvm.vendor.op", "i8"), &input("llvm.vendor.op", "i16")]);
        assert!(message.starts_with("@llvm.vendor.op has different signatures in 0.ll and 1.ll"));
        let linked = link(&[&input("llvm.vendor.op.s_ts", "i8"), &input("llvm.vendor.op.s_ts", "i16")]);
        assert_eq!(linked.module.functions().filter(|&id| linked.module.is_intrinsic(id)).count(), 2);
    }
}
