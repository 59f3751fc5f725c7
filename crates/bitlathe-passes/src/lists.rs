//! The arrays that LLVM gives a meaning, such as `llvm.used` and `llvm.global_ctors`.

use alloc::vec::Vec;

use bitlathe_ir::{Const, Global, GlobalId, Module, Type, TypeId, Value};

pub(crate) const USED: &[u8] = b"llvm.used";
pub(crate) const CONSTRUCTORS: &[u8] = b"llvm.global_ctors";
pub(crate) const DESTRUCTORS: &[u8] = b"llvm.global_dtors";

/// The entries of a list. One that holds nothing but zeros has none.
pub(crate) fn entries(module: &Module, list: GlobalId) -> &[Value] {
    match module.global(list).initializer().and_then(|value| module.as_constant(value)) {
        Some(Const::Aggregate(entries)) => entries,
        _ => &[],
    }
}

/// The globals that the list of this name mentions, under any casts.
pub(crate) fn listed_globals(module: &Module, name: &[u8]) -> impl Iterator<Item = GlobalId> {
    let entries = module.find_global(name).map_or(&[][..], |list| entries(module, list));
    entries.iter().filter_map(|&entry| module.strip_pointer_casts(entry).as_global())
}

/// Drops the entries that `keep` rejects, and gives the number that stay.
pub(crate) fn retain(module: &mut Module, list: GlobalId, mut keep: impl FnMut(&Module, Value) -> bool) -> usize {
    let all = entries(module, list);
    let kept: Vec<Value> = all.iter().copied().filter(|&entry| keep(module, entry)).collect();
    if kept.len() < all.len() {
        let (element, old) = (module.type_of(all[0]), *module.global(list));
        let resized = holding(module, list, element, &kept);
        module.set_global(list, resized);
        if module.global(list).pointer_type() != old.pointer_type() {
            let cast = module.const_pointer_cast(list.into(), old.pointer_type());
            module.replace_globals([(list, cast)]);
        }
    }
    kept.len()
}

/// A copy of `list` with these entries, and so with another type.
pub(crate) fn holding(module: &mut Module, list: GlobalId, element: TypeId, entries: &[Value]) -> Global {
    let array = module.intern_type(Type::Array { len: entries.len() as u64, element });
    let mut global = module.global(list).with_value_type(array);
    global.set_initializer(Some(module.intern_const(array, Const::Aggregate(entries))));
    global
}

/// One field of an entry that is a struct, unless the entry is all zeros.
pub(crate) fn field(module: &Module, entry: Value, index: usize) -> Option<Value> {
    match module.as_constant(entry)? {
        Const::Aggregate(fields) => fields.get(index).copied(),
        _ => None,
    }
}
