//! The blocks whose address is taken.

use alloc::vec::Vec;

use crate::{BlockId, Const, GlobalId, Module};

/// A snapshot of the blocks that `blockaddress` constants name. Such a block must not be erased or merged away.
///
/// A constant counts even if nothing uses it any more. Take the snapshot once for a pass, as it visits every constant.
#[derive(Clone, Debug, Default)]
pub struct AddressedBlocks {
    sorted: Vec<(GlobalId, BlockId)>,
}

impl AddressedBlocks {
    /// Takes the snapshot.
    pub fn of(module: &Module) -> Self {
        let addresses = module.constants().filter_map(|id| match module.constant(id) {
            Const::BlockAddress(function, block) => Some((function, block)),
            _ => None,
        });
        let mut sorted: Vec<_> = addresses.collect();
        sorted.sort_unstable();
        Self { sorted }
    }

    /// Whether the address of this block of `function` is taken.
    pub fn contains(&self, function: GlobalId, block: BlockId) -> bool {
        self.sorted.binary_search(&(function, block)).is_ok()
    }

    /// Whether the address of any block of `function` is taken.
    pub fn any_in(&self, function: GlobalId) -> bool {
        self.sorted.binary_search_by_key(&function, |&(function, _)| function).is_ok()
    }
}
