//! Many short lists in two allocations, which is how the analyses store the edges of their graphs.

use alloc::vec::Vec;
use core::ops::Range;

/// Lists that are numbered from 0 and stored end to end.
#[derive(Clone, Debug)]
pub(super) struct Groups<T> {
    ends: Vec<u32>,
    items: Vec<T>,
}

impl<T> Default for Groups<T> {
    fn default() -> Self {
        Self { ends: Vec::new(), items: Vec::new() }
    }
}

impl<T: Copy> Groups<T> {
    /// Makes `count` lists, and puts each item in the list whose number it comes with.
    pub(super) fn sorted(count: usize, numbered: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let mut groups = Self::default();
        groups.sort_from(count, numbered);
        groups
    }

    /// Does what [`sorted`](Self::sorted) does, in the existing buffers. It is a counting sort, so it is stable.
    pub(super) fn sort_from(&mut self, count: usize, numbered: impl Iterator<Item = (usize, T)> + Clone) {
        self.clear();
        self.ends.resize(count, 0);
        numbered.clone().for_each(|(number, item)| {
            self.ends[number] += 1;
            self.items.push(item);
        });
        // Each entry of `ends` is first set to the start of its list. It advances as the list is filled, and so
        // finishes at the list's end.
        let mut start = 0;
        for cursor in &mut self.ends {
            start += core::mem::replace(cursor, start);
        }
        numbered.for_each(|(number, item)| {
            self.items[self.ends[number] as usize] = item;
            self.ends[number] += 1;
        });
    }

    pub(super) fn clear(&mut self) {
        self.ends.clear();
        self.items.clear();
    }

    /// Adds the next list.
    pub(super) fn push(&mut self, list: impl IntoIterator<Item = T>) {
        list.into_iter().for_each(|item| self.items.push(item));
        self.ends.push(self.items.len() as u32);
    }

    /// How many lists there are.
    pub(super) fn count(&self) -> usize {
        self.ends.len()
    }

    /// One list. A list that does not exist is empty.
    #[inline]
    pub(super) fn get(&self, number: usize) -> &[T] {
        if number < self.count() { self.joined(number..number + 1) } else { &[] }
    }

    /// Several adjacent lists as one.
    #[inline]
    pub(super) fn joined(&self, numbers: Range<usize>) -> &[T] {
        &self.items[self.start(numbers.start)..self.start(numbers.end)]
    }

    /// How many items are in the lists before this one.
    #[inline]
    pub(super) fn start(&self, number: usize) -> usize {
        number.checked_sub(1).map_or(0, |previous| self.ends[previous] as usize)
    }

    /// Each item with the number of its list.
    pub(super) fn numbered(&self) -> impl Iterator<Item = (usize, T)> + Clone {
        (0..self.count()).flat_map(|number| self.get(number).iter().map(move |&item| (number, item)))
    }
}
