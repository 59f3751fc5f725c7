//! Joining arrays with appending linkage. Their entries are gathered, and each array is built once, at the end.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use bitlathe_ir::{Escaped, Feature, Global, GlobalId, Linkage, Mapper, Module, TypeId, UnnamedAddr, Value};

use super::bind::{self, Mode, Moving};
use super::input::Input;
use super::output::{Output, lacks_definition};
use crate::{Error, ErrorKind, Result, lists};

pub(super) type Arrays = BTreeMap<GlobalId, Array>;

pub(super) struct Array {
    pub(super) element: TypeId,
    pub(super) entries: Vec<Value>,
}

pub(super) fn append(input: &mut Input, output: &mut Output, source: GlobalId) -> Result<()> {
    input.load(source)?;
    if input.module().global(source).initializer().is_none() {
        return Ok(());
    }
    let widens = output.module.dialect().has(Feature::Comdats);
    let Some(mut array) = read(input.module_mut(), source, widens) else {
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
    let index = &mut mover.policy.tables.index;
    if name == lists::USED {
        let listed = entries.iter().filter_map(|&entry| mover.to.strip_pointer_casts(entry).as_global());
        listed.for_each(|global| _ = index.used.insert(global));
    }
    index.arrays.entry(target).or_insert(Array { element, entries: Vec::new() }).entries.extend(entries);
    Ok(())
}

fn read(module: &mut Module, id: GlobalId, widens: bool) -> Option<Array> {
    let global = *module.global(id);
    let (mut element, _) = module.sequence(global.value_type())?;
    let mut entries = lists::elements(module, global.as_variable()?.initializer?)?;
    if widens && lists::is_structor_list(module.global_name(id)) {
        element = lists::widen_entries(module, element, &mut entries);
    }
    Some(Array { element, entries })
}

/// A constructor with a key initializes that global, and so comes only from the input whose global is linked.
fn key_is_linked(mover: &mut Moving, entry: Value) -> bool {
    let key = lists::field(mover.from, entry, 2).and_then(|key| mover.from.strip_pointer_casts(key).as_global());
    let Some(key) = key.filter(|&key| !mover.policy.input.taken.contains(key)) else { return true };
    let existing = bind::counterpart(mover, key);
    let is_first = mover.policy.input.mode == Mode::Library
        && !mover.from.is_declaration(key)
        && existing.is_none_or(|existing| lacks_definition(mover.to, existing));
    let links = is_first || bind::links_when_mentioned(mover, key, existing);
    if links {
        bind::take(mover, key);
    }
    links
}

/// The output's array, made if it has none.
fn target_of(mover: &mut Moving, source: GlobalId, element: TypeId, widens: bool) -> Result<GlobalId> {
    let head = bind::head_of(mover, *mover.from.global(source));
    let target = match bind::counterpart(mover, source) {
        None => bind::add(mover, head),
        Some(existing) if mover.to.is_declaration(existing) => {
            mover.policy.tables.index.redefine(mover.to, existing, head)
        }
        Some(existing) => {
            let arrays = &mut mover.policy.tables.index.arrays;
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
    mover.policy.tables.index.origins[target] = mover.policy.input.file;
    Ok(target)
}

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

pub(super) fn mismatch(mover: &Moving, existing: GlobalId, property: &str) -> Error {
    let (tables, name) = (&mover.policy.tables, mover.to.global_name(existing));
    let (first, second) = (&tables.origin(existing).name, tables.file_name(mover.policy.input.file));
    let message = format_args!("the appending arrays @{} of {first} and {second} differ in {property}", Escaped(name));
    Error::new(ErrorKind::Conflict, message).about(name)
}
