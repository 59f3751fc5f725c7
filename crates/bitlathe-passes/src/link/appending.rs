//! Joining arrays with appending linkage, such as `llvm.global_ctors`.
//!
//! The entries are gathered in the output's index, and each array is built once, at the end of the link.

use alloc::vec::Vec;

use bitlathe_ir::{Const, Escaped, Feature, Global, GlobalId, Linkage, Mapper, Module, TypeId, UnnamedAddr, Value};

use super::bind::{self, Mover};
use super::bindings::ImportMode;
use super::importer::Importer;
use super::index::AppendedArray;
use super::output::LinkOutput;
use super::resolve::lacks_definition;
use crate::{Error, ErrorKind, Result, lists};

/// Appends the entries of the input's array `source` to the output's array of that name. Returns how many were added.
pub(super) fn append(input: &mut Importer, output: &mut LinkOutput, source: GlobalId) -> Result<usize> {
    input.load(source)?;
    if input.module().global(source).initializer().is_none() {
        return Ok(0);
    }
    let widens = output.module.dialect().has(Feature::ConstructorKeys);
    let Some(mut array) = read_as_is(input.module(), source).or_else(|| read(input.module_mut(), source, widens))
    else {
        return Err(input.malformed(source, "has appending linkage, but is not an array that can be listed"));
    };
    let mut mover = input.mover(output);
    let name = mover.from.global_name(source);
    if lists::is_structor_list(name) {
        array.entries.retain(|&entry| key_is_linked(&mut mover, entry));
    }
    let element = mover.ty(array.element);
    let target = target_of(&mut mover, source, element, widens)?;
    let entries: Vec<Value> = array.entries.iter().map(|&entry| mover.value(entry)).collect();
    let index = &mut mover.policy.state.index;
    if name == lists::USED {
        let listed = entries.iter().filter_map(|&entry| mover.to.strip_pointer_casts(entry).as_global());
        listed.for_each(|global| _ = index.used.insert(global));
    }
    index.arrays.entry(target).or_insert(AppendedArray { element, entries: Vec::new() }).entries.extend(entries);
    Ok(array.entries.len())
}

/// The entries of an array in the usual form, which can be read without changing the module.
fn read_as_is(module: &Module, id: GlobalId) -> Option<AppendedArray> {
    let (element, _) = module.sequence(module.global(id).value_type())?;
    let Const::Aggregate(entries) = module.as_constant(module.global(id).as_variable()?.initializer?)? else {
        return None;
    };
    let lacks_keys = lists::is_structor_list(module.global_name(id))
        && module.struct_fields(element).is_some_and(|fields| fields.len() == 2);
    (!lacks_keys).then(|| AppendedArray { element, entries: entries.into() })
}

/// The entries of an array in any form. With `widens`, old constructor entries of two fields get the third.
fn read(module: &mut Module, id: GlobalId, widens: bool) -> Option<AppendedArray> {
    let global = *module.global(id);
    let (mut element, _) = module.sequence(global.value_type())?;
    let mut entries = lists::elements(module, global.as_variable()?.initializer?)?;
    if widens && lists::is_structor_list(module.global_name(id)) {
        element = lists::widen_entries(module, element, &mut entries);
    }
    Some(AppendedArray { element, entries })
}

/// Whether a constructor entry is kept. Its third field, the key, may name the global that the constructor initializes.
/// The entry is then kept only if the output gets that global from this input, or the global would be initialized twice.
fn key_is_linked(mover: &mut Mover, entry: Value) -> bool {
    let key = lists::field(mover.from, entry, 2).and_then(|key| mover.from.strip_pointer_casts(key).as_global());
    let Some(key) = key.filter(|&key| !mover.policy.input.taken.contains(key)) else { return true };
    let existing = bind::counterpart(mover, key);
    // A mention does not normally take a definition from a library, but a constructor's key must be taken along with
    // the constructor.
    let is_first = mover.policy.input.mode == ImportMode::Library
        && !mover.from.is_declaration(key)
        && existing.is_none_or(|existing| lacks_definition(mover.to, existing));
    let links = is_first || bind::links_when_mentioned(mover, key, existing);
    if links {
        bind::take(mover, key);
    }
    links
}

/// The output's array that `source` is appended to. It is made if the output has none.
fn target_of(mover: &mut Mover, source: GlobalId, element: TypeId, widens: bool) -> Result<GlobalId> {
    let head = bind::head_of(mover, *mover.from.global(source));
    let target = match bind::counterpart(mover, source) {
        None => bind::add(mover, head),
        Some(existing) if mover.to.is_declaration(existing) => {
            mover.policy.state.index.redefine(mover.to, existing, head)
        }
        Some(existing) => {
            let arrays = &mut mover.policy.state.index.arrays;
            if !arrays.contains_key(&existing) {
                arrays.extend(read(mover.to, existing, widens).map(|array| (existing, array)));
            }
            let same_element = arrays.get(&existing).is_some_and(|array| array.element == element);
            return match difference(&head, mover.to.global(existing)).or((!same_element).then_some("element type")) {
                Some(property) => Err(mismatch(mover, existing, property)),
                None => Ok(existing),
            };
        }
    };
    mover.to.set_pending(target, true);
    mover.policy.state.index.origins[target] = mover.policy.input.file;
    Ok(target)
}

/// The first property in which two arrays differ, of those that must agree.
fn difference(a: &Global, b: &Global) -> Option<&'static str> {
    let constant = |global: &Global| global.as_variable().map(|variable| variable.constant);
    let unnamed = |global: &Global| global.unnamed_addr == Some(UnnamedAddr::Global);
    let properties = [
        ("linkage", b.linkage == Linkage::Appending),
        ("constness", constant(a) == constant(b)),
        ("alignment", a.align == b.align),
        ("visibility", a.visibility == b.visibility),
        ("unnamed_addr", unnamed(a) == unnamed(b)),
        ("section", a.section == b.section),
        ("address space", a.address_space() == b.address_space()),
    ];
    properties.into_iter().find_map(|(property, same)| (!same).then_some(property))
}

pub(super) fn mismatch(mover: &Mover, existing: GlobalId, property: &str) -> Error {
    let (state, name) = (&mover.policy.state, mover.to.global_name(existing));
    let (first, second) = (state.shown_origin(existing), state.files.shown(mover.policy.input.file));
    let message = format_args!("the appending arrays @{} of {first} and {second} differ in {property}", Escaped(name));
    Error::new(ErrorKind::Conflict, message).about(name)
}

#[cfg(test)]
mod tests {
    use alloc::format;

    use crate::link::testing::{lines, link, refusal};

    #[test]
    fn arrays_are_joined_in_order_however_they_are_stored() {
        let linked = link(&[
            "@a = appending global [2 x i16] [i16 1, i16 2]",
            "@a = appending global [1 x i16] zeroinitializer",
            "@a = appending global [1 x i16] [i16 3]",
        ]);
        assert_eq!(lines(&linked, "@a"), ["@a = appending global [4 x i16] [i16 1, i16 2, i16 0, i16 3]"]);
    }

    #[test]
    fn arrays_that_differ_are_refused() {
        let table = [
            ("appending global [1 x i16] [i16 1]", "element type"),
            ("appending constant [1 x i8] [i8 1]", "constness"),
            ("appending global [1 x i8] [i8 1], section \"s\"", "section"),
            ("global [1 x i8] [i8 1]", "linkage"),
        ];
        for (second, property) in table {
            let message = refusal(&["@a = appending global [1 x i8] [i8 1]", &format!("@a = {second}")]);
            assert_eq!(message, format!("the appending arrays @a of 0.ll and 1.ll differ in {property}"));
        }
    }

    #[test]
    fn a_constructor_is_dropped_with_its_key() {
        let input = |name: &str| {
            format!(
                "@key = weak global i8 0  define internal void @{name}() {{ ret void }}
                @llvm.global_ctors = appending global [1 x {{ i32, ptr, ptr }}]
                  [{{ i32, ptr, ptr }} {{ i32 1, ptr @{name}, ptr @key }}]"
            )
        };
        let linked = link(&[&input("first"), &input("second")]);
        assert!(
            lines(&linked, "@llvm.global_ctors")[0].ends_with("[{ i32, ptr, ptr } { i32 1, ptr @first, ptr @key }]")
        );
        assert_eq!(linked.module.find_global("second"), None);
    }
}
