//! The arrays that LLVM gives a meaning, such as `llvm.used` and `llvm.global_ctors`.

use alloc::vec::Vec;

use bitlathe_ir::{Const, Global, GlobalId, Module, Type, TypeId, Value};

pub(crate) const USED: &[u8] = b"llvm.used";
pub(crate) const COMPILER_USED: &[u8] = b"llvm.compiler.used";
pub(crate) const ANNOTATIONS: &[u8] = b"llvm.global.annotations";
pub(crate) const CONSTRUCTORS: &[u8] = b"llvm.global_ctors";
pub(crate) const DESTRUCTORS: &[u8] = b"llvm.global_dtors";

/// The entries of a list. A list that is `zeroinitializer` counts as empty.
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
        set_entries(module, list, module.type_of(all[0]), &kept);
    }
    kept.len()
}

/// Gives `list` these entries, which changes its array type. With typed pointers, its users get a cast to the old type.
fn set_entries(module: &mut Module, list: GlobalId, element: TypeId, entries: &[Value]) {
    let (old_type, resized) = (module.global(list).pointer_type(), holding(module, list, element, entries));
    module.set_global(list, resized);
    if module.global(list).pointer_type() != old_type {
        let cast = module.const_pointer_cast(list.into(), old_type);
        module.replace_globals([(list, cast)]);
    }
}

/// A copy of `list` with these entries.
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

/// The elements of an array, however it is stored. A long `zeroinitializer` gives `None`, because a few bytes of input
/// could otherwise ask for any amount of memory.
pub(crate) fn elements(module: &mut Module, array: Value) -> Option<Vec<Value>> {
    let stored = match module.as_constant(array)? {
        Const::Data(bytes) => module.str(bytes).len(),
        constant => constant.operands().len(),
    };
    module.const_elements(array, stored.max(1 << 16))
}

/// Whether `name` is the list of constructors or the list of destructors.
pub(crate) fn is_structor_list(name: &[u8]) -> bool {
    name == CONSTRUCTORS || name == DESTRUCTORS
}

/// Adds a null key to constructor entries that have only a priority and a function, as old releases wrote them.
/// Returns the new type of the entries.
pub(crate) fn widen_entries(module: &mut Module, element: TypeId, entries: &mut [Value]) -> TypeId {
    let Some(&[priority, function]) = module.struct_fields(element) else { return element };
    let key = module.pointer_type(TypeId::I8, 0);
    let (wide, null) =
        (module.intern_type(Type::Struct { fields: &[priority, function, key], packed: false }), module.zero(key));
    for entry in entries {
        *entry = match (module.const_element(*entry, 0), module.const_element(*entry, 1)) {
            (Some(priority), Some(function)) => {
                module.intern_const(wide, Const::Aggregate(&[priority, function, null]))
            }
            _ => module.zero(wide),
        };
    }
    wide
}

/// Widens the entries of `llvm.global_ctors` and `llvm.global_dtors`.
pub(crate) fn widen_structors(module: &mut Module) {
    for name in [CONSTRUCTORS, DESTRUCTORS] {
        if let Some(list) = module.find_global(name)
            && let Some((element, _)) = module.sequence(module.global(list).value_type())
            && let Some(mut entries) = module.global(list).initializer().and_then(|array| elements(module, array))
        {
            let wide = widen_entries(module, element, &mut entries);
            set_entries(module, list, wide, &entries);
        }
    }
}
