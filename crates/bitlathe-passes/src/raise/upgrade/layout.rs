//! Completing a data layout with the items that its target has gained.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use bitlathe_ir::{Module, Release};

use super::release::layout_edits;

#[derive(Clone, Copy)]
pub(super) enum Edit {
    /// Unless an item starts with the first text, adds the second.
    Add(&'static str, &'static str, Place),
    Replace(&'static str, &'static str),
}

/// Where an item goes. A layout without that place is not the target's usual one, and is left alone.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Start,
    /// After the byte order, the mangling and the size of a 32-bit pointer, if no other pointer follows.
    AfterMangling,
    /// After those, the other pointers and the integers.
    AfterIntegers,
    After(&'static str),
    End,
}

impl Place {
    fn find(self, items: &[&[u8]]) -> Option<usize> {
        let is_early = |item: &&[u8]| matches!(item, [b'e' | b'm' | b'p' | b'i', ..]);
        match (self, items) {
            (Self::Start, _) => Some(0),
            (Self::AfterMangling, [_, [b'm', ..], b"p:32:32", [b'i' | b'f', ..], ..]) => Some(3),
            (Self::AfterMangling, [_, [b'm', ..], [b'i' | b'f', ..], ..]) => Some(2),
            (Self::AfterIntegers, [b"e", ..]) => {
                let count = items.iter().copied().take_while(is_early).count();
                (!items[count..].iter().any(is_early)).then_some(count)
            }
            (Self::After(wanted), _) => items.iter().position(|item| *item == wanted.as_bytes()).map(|at| at + 1),
            (Self::End, _) => Some(items.len()),
            _ => None,
        }
    }
}

/// A module that states no layout gets none.
pub(super) fn complete(module: &mut Cow<'_, Module>) {
    let header = module.header();
    let completed = upgraded_data_layout(&header.data_layout, &header.triple, module.dialect().release());
    if completed != header.data_layout {
        module.to_mut().header_mut().data_layout = completed;
    }
}

/// What the reader of release `to` makes of a layout string.
pub(crate) fn upgraded_data_layout(layout: &[u8], triple: &[u8], to: Release) -> Vec<u8> {
    if layout.is_empty() {
        return Vec::new();
    }
    let mut items: Vec<&[u8]> = layout.split(|&byte| byte == b'-').collect();
    for edit in layout_edits(to, triple) {
        match edit {
            Edit::Add(key, ..) if items.iter().any(|item| item.starts_with(key.as_bytes())) => {}
            Edit::Add(_, item, place) => {
                place.find(&items).into_iter().for_each(|at| items.insert(at, item.as_bytes()))
            }
            Edit::Replace(old, new) => {
                items.iter_mut().filter(|item| **item == old.as_bytes()).for_each(|item| *item = new.as_bytes());
            }
        }
    }
    items.join(&b'-')
}
