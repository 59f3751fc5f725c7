//! Merging named structs, so that inputs agree on their types and need few casts.
//!
//! A struct of an input becomes one of the output when the two stand in the same place in the types of one symbol, or
//! have one name, and their structures match; or else when its fields equal another's. Merging less is never wrong.

use alloc::vec::Vec;
use core::hash::BuildHasher;

use bitlathe_ir::{GlobalId, IdSet, Linkage, Module, NamedStruct, Pointers, Type, TypeId};
use hashbrown::{DefaultHashBuilder, HashTable};

use super::bind::{self, Moving};
use super::release::Rule;

/// The output's structs, by their fields.
#[derive(Default)]
pub(super) struct Structs {
    table: HashTable<TypeId>,
    hasher: DefaultHashBuilder,
    /// Opaque structs that some input is about to give fields.
    claimed: IdSet<TypeId>,
}

fn contents(module: &Module, id: TypeId) -> Option<(&[TypeId], bool)> {
    match module.ty(id) {
        Type::Named(named) => Some((named.fields?, named.packed)),
        _ => None,
    }
}

impl Structs {
    pub(super) fn of(module: &Module) -> Self {
        let mut structs = Self::default();
        module.types().for_each(|id| structs.insert(module, id));
        structs
    }

    pub(super) fn find(&self, module: &Module, fields: &[TypeId], packed: bool) -> Option<TypeId> {
        let wanted = Some((fields, packed));
        self.table.find(self.hasher.hash_one(wanted), |&id| contents(module, id) == wanted).copied()
    }

    pub(super) fn insert(&mut self, module: &Module, id: TypeId) {
        if contents(module, id).is_some_and(|(fields, packed)| self.find(module, fields, packed).is_none()) {
            let hash = |&id: &TypeId| self.hasher.hash_one(contents(module, id));
            self.table.insert_unique(hash(&id), id, hash);
        }
    }
}

/// One input's state for matching structures.
pub(super) struct Unifier {
    /// The steps left. A match that fails is undone, so without a bound many of them could take quadratic time.
    credit: usize,
    /// Structs of the input whose opaque twin in the output still waits for their fields.
    unfilled: Vec<TypeId>,
    pairs: Vec<(TypeId, TypeId)>,
    trail: Vec<TypeId>,
}

impl Default for Unifier {
    fn default() -> Self {
        Self { credit: 1 << 18, unfilled: Vec::new(), pairs: Vec::new(), trail: Vec::new() }
    }
}

/// The steps that each attempt adds to the credit.
const ALLOWANCE: usize = 64;

/// Matches the type of a global with that of its counterpart. Opaque pointers say nothing that needs it.
pub(super) fn match_symbol(mover: &mut Moving, source: GlobalId) {
    let global = mover.from.global(source);
    if mover.to.dialect().pointers() == Pointers::Opaque && global.linkage != Linkage::Appending {
        return;
    }
    let Some(existing) = bind::counterpart(mover, source) else { return };
    let (new, old) = (global.value_type(), mover.to.global(existing).value_type());
    match (mover.from.sequence(new), mover.to.sequence(old)) {
        (Some((new, _)), Some((old, _))) if global.linkage == Linkage::Appending => unify(mover, new, old),
        _ => unify(mover, new, old),
    }
}

/// Matches a struct with the output's of that name, or of that name without a suffix such as `.12`.
pub(super) fn match_by_name(mover: &mut Moving, source: NamedStruct<'_>) {
    let name = mover.from.str(source.name);
    let stem = match name.iter().rposition(|&byte| byte == b'.') {
        Some(dot @ 1..) if name.get(dot + 1).is_some_and(u8::is_ascii_digit) => &name[..dot],
        _ => name,
    };
    let Some(twin) = mover.to.find_struct(name).or_else(|| mover.to.find_struct(stem)) else { return };
    let one_is_opaque = source.fields.is_some() != contents(mover.to, twin).is_some();
    if !(one_is_opaque && Rule::OpaqueStructsStayOpaque.holds_in(mover.to)) {
        unify(mover, source.id, twin);
    }
}

/// Gives the output's opaque structs the fields that the input has for them.
pub(super) fn fill_claimed(mover: &mut Moving) {
    while let Some(source) = mover.policy.input.unifier.unfilled.pop() {
        mover.fill_struct(source);
    }
}

/// Binds `source` and all that it holds to `target` and its parts, or binds nothing.
fn unify(mover: &mut Moving, source: TypeId, target: TypeId) {
    let unifier = &mut mover.policy.input.unifier;
    let unfilled_before = unifier.unfilled.len();
    unifier.credit += ALLOWANCE;
    unifier.trail.clear();
    unifier.pairs.clear();
    unifier.pairs.push((source, target));
    while let Some((source, target)) = mover.policy.input.unifier.pairs.pop() {
        if !match_pair(mover, source, target) {
            return undo(mover, unfilled_before);
        }
    }
}

fn match_pair(mover: &mut Moving, source: TypeId, target: TypeId) -> bool {
    if let Some(bound) = mover.memo.bound_type(source) {
        return bound == target;
    }
    let (unifier, structs) = (&mut mover.policy.input.unifier, &mut mover.policy.tables.index.structs);
    match (mover.from.ty(source), mover.to.ty(target)) {
        (Type::Named(NamedStruct { fields: None, .. }), Type::Named(_)) => {}
        (Type::Named(_), Type::Named(NamedStruct { fields: None, .. })) if structs.claimed.insert(target) => {
            unifier.unfilled.push(source);
        }
        (new, old) if same_shape(mover.from, new, mover.to, old) => {
            let before = unifier.pairs.len();
            // An opaque pointer has no child, so a typed one that meets it leads nowhere.
            unifier.pairs.extend(new.children().zip(old.children()));
            unifier.pairs[before..].reverse();
            let Some(credit) = unifier.credit.checked_sub(unifier.pairs.len() - before) else { return false };
            unifier.credit = credit;
        }
        _ => return false,
    }
    unifier.trail.push(source);
    mover.memo.bind_type(source, Some(target));
    true
}

fn undo(mover: &mut Moving, unfilled_before: usize) {
    let unifier = &mut mover.policy.input.unifier;
    for claimed in unifier.unfilled.drain(unfilled_before..).filter_map(|source| mover.memo.bound_type(source)) {
        mover.policy.tables.index.structs.claimed.remove(claimed);
    }
    unifier.trail.drain(..).for_each(|source| mover.memo.bind_type(source, None));
}

/// Whether two types are equal apart from the types that they hold.
fn same_shape(from: &Module, new: Type<'_>, to: &Module, old: Type<'_>) -> bool {
    match (new, old) {
        (Type::Named(new), Type::Named(old)) => {
            new.packed == old.packed && new.fields.map(<[_]>::len) == old.fields.map(<[_]>::len)
        }
        (Type::Struct { fields: new, packed }, Type::Struct { fields: old, packed: other }) => {
            packed == other && new.len() == old.len()
        }
        (Type::Function(new), Type::Function(old)) => {
            new.variadic == old.variadic && new.params.len() == old.params.len()
        }
        (Type::Pointer { space, .. }, Type::Pointer { space: other, .. }) => space == other,
        (Type::Array { len, .. }, Type::Array { len: other, .. }) => len == other,
        (Type::Vector { len, scalable, .. }, Type::Vector { len: other_len, scalable: other, .. }) => {
            len == other_len && scalable == other
        }
        (
            Type::Target { name, types, ints },
            Type::Target { name: other_name, types: other_types, ints: other_ints },
        ) => {
            from.str(name) == to.str(other_name)
                && types.len() == other_types.len()
                && from.words(ints) == to.words(other_ints)
        }
        _ => new == old,
    }
}
