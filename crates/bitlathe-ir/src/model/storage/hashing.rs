//! Hashing for tables whose keys an input chooses. Whoever knows a table's secret can make every key collide.

use alloc::boxed::Box;
use core::hash::BuildHasher;

use foldhash::SharedSeed;
use foldhash::fast::{FoldHasher, RandomState, SeedableRandomState};
use once_cell::race::OnceBox;

static SECRET: OnceBox<SharedSeed> = OnceBox::new();

/// Gives the hash tables made from now on a secret, so that no input can choose names that collide in them.
///
/// Until then the secret comes from the addresses of the program and its stack, which operating systems randomise.
/// Call this with a random number where they do not, as in WebAssembly. Only the first call counts. No output depends
/// on the secret.
pub fn set_hash_secret(secret: u64) {
    SECRET.get_or_init(|| Box::new(SharedSeed::from_u64(secret)));
}

/// The hasher for any table whose keys come from a module, such as names.
///
/// It is fast, needs no `std`, and is keyed with the [process's secret](set_hash_secret) and with a seed of its own.
/// An input therefore cannot choose keys that collide.
///
/// ```
/// let mut sizes = std::collections::HashMap::with_hasher(bitlathe_ir::Keyed::default());
/// sizes.insert(&b"main"[..], 12);
/// ```
#[derive(Clone, Debug)]
pub struct Keyed(SeedableRandomState);

impl Default for Keyed {
    fn default() -> Self {
        let own = RandomState::default().hash_one(0u8);
        Self(SeedableRandomState::with_seed(own, SECRET.get().unwrap_or_else(|| SharedSeed::global_random())))
    }
}

impl BuildHasher for Keyed {
    type Hasher = FoldHasher<'static>;

    #[inline(always)]
    fn build_hasher(&self) -> Self::Hasher {
        self.0.build_hasher()
    }
}

#[cfg(test)]
mod tests {
    use alloc::collections::BTreeSet;
    use alloc::vec::Vec;

    use super::*;

    fn bucket(hasher: &impl BuildHasher, name: &[u8; 8]) -> u64 {
        hasher.hash_one(&name[..]) % 256
    }

    #[test]
    fn names_that_collide_in_one_table_spread_in_the_next() {
        let known = Keyed::default();
        let names = (0u64..).map(u64::to_le_bytes).filter(|name| bucket(&known, name) == 0);
        let names: Vec<_> = names.take(256).collect();
        let buckets_used = |hasher| names.iter().map(|name| bucket(&hasher, name)).collect::<BTreeSet<_>>().len();
        assert!(buckets_used(Keyed::default()) > 64);
        set_hash_secret(0x5eed);
        assert!(buckets_used(Keyed::default()) > 64);
        assert_eq!(buckets_used(known), 1, "a table keeps its secret");
    }
}
