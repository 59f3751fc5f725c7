//! From a name to its value id. The names stay in the file.
//!
//! A link looks up few of a library's names, so filling the table is nearly all of its cost. Chains are filled without
//! comparing or probing, in about half the instructions that hashbrown takes.

use alloc::vec;
use alloc::vec::Vec;
use core::hash::{BuildHasher, Hasher};
use core::{iter, mem};

use bitlathe_ir::Keyed;

use super::Index;

const END: u32 = u32::MAX;

pub(crate) struct Symbols {
    /// By bucket, the first value id of its chain. The length is a power of two.
    firsts: Vec<u32>,
    /// By value id, the next higher one in its chain.
    nexts: Vec<u32>,
    keys: Keyed,
}

impl Symbols {
    pub(crate) fn new(index: &Index, stream: &[u8]) -> Self {
        let (count, names, keys) = (index.globals.len(), index.names(stream), Keyed::default());
        let (mut firsts, mut nexts) = (vec![END; (count / 4).next_power_of_two()], vec![END; count]);
        let mask = firsts.len() - 1;
        for (id, (global, next)) in index.globals.iter().zip(&mut nexts).enumerate().rev() {
            *next = mem::replace(&mut firsts[hash(&keys, names.get(global.name)) & mask], id as u32);
        }
        Self { firsts, nexts, keys }
    }

    /// The first global that has this name.
    pub(crate) fn find(&self, index: &Index, stream: &[u8], name: &[u8]) -> Option<u32> {
        let first = if name.is_empty() { END } else { self.firsts[hash(&self.keys, name) & (self.firsts.len() - 1)] };
        let chain = iter::successors(Some(first), |&id| self.nexts.get(id as usize).copied());
        let names = index.names(stream);
        chain.take_while(|&id| id != END).find(|&id| names.get(index.globals[id as usize].name) == name)
    }
}

#[inline(always)]
fn hash(keys: &Keyed, name: &[u8]) -> usize {
    let mut hasher = keys.build_hasher();
    hasher.write(name);
    hasher.finish() as usize
}
