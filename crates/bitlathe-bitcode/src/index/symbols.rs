//! Finding a global's value id by its name. The names stay in the file.
//!
//! A link looks up few of a library's names, so filling the table is nearly all of its cost. A table of chains can be
//! filled without comparing names or probing, in about half the instructions that hashbrown takes (`tools/speed cold`).

use alloc::vec;
use alloc::vec::Vec;
use core::hash::{BuildHasher, Hash, Hasher};
use core::{iter, mem};

use bitlathe_ir::Keyed;
use hashbrown::HashSet;

use super::tables::ModuleIndex;
use crate::codes::ty;

const END: u32 = u32::MAX;

pub(crate) struct NameIndex {
    /// For each bucket, the first value id of its chain. The number of buckets is a power of two.
    firsts: Vec<u32>,
    /// For each value id, the next higher one in the same chain.
    nexts: Vec<u32>,
    keys: Keyed,
}

impl NameIndex {
    pub(crate) fn new(index: &ModuleIndex, stream: &[u8]) -> Self {
        let (count, names, keys) = (index.globals.len(), index.names(stream), Keyed::default());
        let (mut firsts, mut nexts) = (vec![END; (count / 4).next_power_of_two()], vec![END; count]);
        let mask = firsts.len() - 1;
        for (id, (global, next)) in index.globals.iter().zip(&mut nexts).enumerate().rev() {
            *next = mem::replace(&mut firsts[hash(&keys, names.get(global.name)) & mask], id as u32);
        }
        Self { firsts, nexts, keys }
    }

    /// The first global that has this name.
    pub(crate) fn find(&self, index: &ModuleIndex, stream: &[u8], name: &[u8]) -> Option<u32> {
        let first = if name.is_empty() { END } else { self.firsts[hash(&self.keys, name) & (self.firsts.len() - 1)] };
        let names = index.names(stream);
        self.chain(first).find(|&id| names.get(index.globals[id as usize].name) == name)
    }

    /// Whether no two globals, no two comdats and no two structs share a name. LLVM's writer never repeats one.
    pub(crate) fn has_unique_names(&self, index: &ModuleIndex, stream: &[u8]) -> bool {
        let names = index.names(stream);
        let name_of = |id: u32| names.get(index.globals[id as usize].name);
        // Globals with equal names are in one chain, so no name has to be hashed again.
        let is_repeated =
            |id: u32| !name_of(id).is_empty() && self.chain(id).skip(1).any(|later| name_of(later) == name_of(id));
        // Target types have names too, and may share them.
        let structs = index.types.iter().filter(|record| record.code != ty::TARGET);
        !(0..self.nexts.len() as u32).any(is_repeated)
            && are_unique(index.comdats.iter().map(|&(name, _)| names.get(name)))
            && are_unique(structs.filter_map(|record| Some(index.type_names.get(record.context as usize)?.words)))
    }

    fn chain(&self, first: u32) -> impl Iterator<Item = u32> {
        iter::successors(Some(first), |&id| self.nexts.get(id as usize).copied()).take_while(|&id| id != END)
    }
}

fn are_unique<'a, T: Hash + Eq + 'a>(names: impl Iterator<Item = &'a [T]>) -> bool {
    let mut seen = HashSet::with_capacity_and_hasher(names.size_hint().0, Keyed::default());
    names.filter(|name| !name.is_empty()).all(|name| seen.insert(name))
}

#[inline(always)]
fn hash(keys: &Keyed, name: &[u8]) -> usize {
    let mut hasher = keys.build_hasher();
    hasher.write(name);
    hasher.finish() as usize
}
