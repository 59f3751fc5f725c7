//! Merging named structs, so that inputs agree on their types and need few casts.
//!
//! A struct of an input becomes a struct of the output in one of three ways:
//!
//! 1. The two are in the same place in the types of one symbol, and their structures match.
//! 2. The two have the same name, apart from a numeric suffix, and their structures match.
//! 3. The input's struct, once its fields are copied, has the same fields as the output's.
//!
//! Failing to merge two structs is never wrong. It only leaves more types, and with typed pointers more casts.

use alloc::vec::Vec;
use core::hash::BuildHasher;

use bitlathe_ir::remap::Memo;
use bitlathe_ir::{Feature, IdSet, Module, NamedStruct, Type, TypeId};
use hashbrown::{DefaultHashBuilder, HashTable};

/// A failed match is undone, so many failures on large types could take quadratic time. To prevent that, matching spends
/// one unit of credit for each pair of types. An input starts with this much, and each attempt adds a little.
const INITIAL_CREDIT: usize = 1 << 18;
const CREDIT_PER_ATTEMPT: usize = 64;

/// The output's named structs, for lookup by their fields.
#[derive(Default)]
pub(super) struct StructsByFields {
    table: HashTable<TypeId>,
    hasher: DefaultHashBuilder,
    /// The opaque structs that have been matched with a defined struct of some input, and will get its fields.
    claimed: IdSet<TypeId>,
}

fn contents(module: &Module, id: TypeId) -> Option<(&[TypeId], bool)> {
    match module.ty(id) {
        Type::Named(named) => Some((named.fields?, named.packed)),
        _ => None,
    }
}

impl StructsByFields {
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

/// The output's struct that has the name of `source`, or that name without a suffix such as `.12`.
pub(super) fn namesake(from: &Module, source: NamedStruct<'_>, to: &Module) -> Option<TypeId> {
    let name = from.str(source.name);
    let stem = match name.iter().rposition(|&byte| byte == b'.') {
        Some(dot @ 1..) if name.get(dot + 1).is_some_and(u8::is_ascii_digit) => &name[..dot],
        _ => name,
    };
    let found = to.find_struct(name).or_else(|| to.find_struct(stem))?;
    let one_is_opaque = source.fields.is_some() != contents(to, found).is_some();
    (!(one_is_opaque && to.dialect().has(Feature::OpaqueStructsStayOpaque))).then_some(found)
}

/// The two modules whose types are matched, and the tables that record the matches.
pub(super) struct TypePairing<'a> {
    pub(super) from: &'a Module,
    pub(super) to: &'a Module,
    pub(super) memo: &'a mut Memo,
    pub(super) structs: &'a mut StructsByFields,
}

/// Matches the types of one input with those of the output.
pub(super) struct StructMatcher {
    credit: usize,
    /// Structs of the input that were matched with an opaque struct of the output, which still waits for their fields.
    unfilled: Vec<TypeId>,
    /// The pairs that the current attempt has yet to compare.
    pairs: Vec<(TypeId, TypeId)>,
    /// The types that the current attempt has bound, so that it can be undone.
    bound: Vec<TypeId>,
}

impl Default for StructMatcher {
    fn default() -> Self {
        Self { credit: INITIAL_CREDIT, unfilled: Vec::new(), pairs: Vec::new(), bound: Vec::new() }
    }
}

impl StructMatcher {
    /// Binds `source` and every type inside it to the same parts of `target`. If any part differs, nothing is bound.
    pub(super) fn unify(&mut self, types: &mut TypePairing<'_>, source: TypeId, target: TypeId) {
        let unfilled_before = self.unfilled.len();
        self.credit += CREDIT_PER_ATTEMPT;
        self.bound.clear();
        self.pairs.clear();
        self.pairs.push((source, target));
        while let Some((source, target)) = self.pairs.pop() {
            if !self.match_pair(types, source, target) {
                return self.undo(types, unfilled_before);
            }
        }
    }

    /// A struct of the input whose fields must still be given to its opaque match in the output.
    pub(super) fn next_unfilled(&mut self) -> Option<TypeId> {
        self.unfilled.pop()
    }

    fn match_pair(&mut self, types: &mut TypePairing<'_>, source: TypeId, target: TypeId) -> bool {
        if let Some(bound) = types.memo.bound_type(source) {
            return bound == target;
        }
        match (types.from.ty(source), types.to.ty(target)) {
            (Type::Named(NamedStruct { fields: None, .. }), Type::Named(_)) => {}
            (Type::Named(_), Type::Named(NamedStruct { fields: None, .. })) if types.structs.claimed.insert(target) => {
                self.unfilled.push(source);
            }
            (new, old) if same_shape(types.from, new, types.to, old) => {
                let before = self.pairs.len();
                // An opaque pointer has no children, so `zip` lets it match a typed pointer to anything.
                self.pairs.extend(new.children().zip(old.children()).take(self.credit + 1));
                self.pairs[before..].reverse();
                let cost = self.pairs.len() - before;
                let is_affordable = cost <= self.credit;
                self.credit = self.credit.saturating_sub(cost);
                if !is_affordable {
                    return false;
                }
            }
            _ => return false,
        }
        self.bound.push(source);
        types.memo.bind_type(source, Some(target));
        true
    }

    fn undo(&mut self, types: &mut TypePairing<'_>, unfilled_before: usize) {
        for claimed in self.unfilled.drain(unfilled_before..).filter_map(|source| types.memo.bound_type(source)) {
            types.structs.claimed.remove(claimed);
        }
        self.bound.drain(..).for_each(|source| types.memo.bind_type(source, None));
    }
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

#[cfg(test)]
mod tests {
    use crate::link::testing::{lines, link};

    #[test]
    fn structs_with_equal_fields_merge_and_others_stay_apart() {
        let linked = link(&[
            "%a = type { i8 }  @x = global %a zeroinitializer",
            "%b = type { i8 }  %a = type { i16 }  @y = global %b zeroinitializer  @z = global %a zeroinitializer",
        ]);
        assert_eq!(lines(&linked, "%"), ["%a = type { i8 }", "%a.1 = type { i16 }"]);
        assert_eq!(lines(&linked, "@y"), ["@y = global %a zeroinitializer"]);
    }

    #[test]
    fn a_symbol_gives_an_opaque_struct_its_fields_even_through_a_cycle() {
        let linked = link(&[
            "%handle = type opaque  @x = external global %handle*  @user = global %handle** @x",
            "%node = type { %node*, i8 }  @x = global %node* null",
        ]);
        assert_eq!(lines(&linked, "%"), ["%handle = type { %handle*, i8 }"]);
        assert_eq!(lines(&linked, "@user"), ["@user = global %handle** @x"]);
    }

    #[test]
    fn a_match_that_fails_halfway_leaves_nothing_bound() {
        let linked = link(&[
            "%inner = type opaque  @x = external global { %inner*, i8 }  @user = global { %inner*, i8 }* @x",
            "%full = type { i64 }  @x = global { %full*, i16 } zeroinitializer",
        ]);
        assert!(lines(&linked, "%").contains(&"%inner = type opaque".into()));
        assert!(lines(&linked, "@user")[0].contains("bitcast"));
    }
}
