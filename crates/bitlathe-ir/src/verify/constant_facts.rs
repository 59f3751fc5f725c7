//! What the verifier remembers about each constant, so that checking a use of it takes constant time.

use hashbrown::HashMap;

use super::cause::{Check, FaultCause};
use crate::{Const, ConstId, IdMap, Module};

/// A shuffle mask of at most this many elements is scanned again at each use.
const LONGEST_SCANNED_MASK: u32 = 64;

bitflags::bitflags! {
    /// What a constant is, or has among its operands at any depth.
    #[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
    pub(super) struct Holds: u8 {
        const MALFORMED = 1;
        /// Something that has no address, such as an intrinsic or inline assembly. Only metadata may mention it.
        const UNADDRESSABLE = 1 << 1;
        /// A constant expression that the release has removed. LLVM turns it into instructions where an instruction
        /// uses it, but refuses it in an initializer.
        const RETIRED = 1 << 2;
        /// A variable or function that is defined elsewhere.
        const DECLARATION = 1 << 3;
        /// The address of a global. LLVM folds an expression without one to a plain number as it reads.
        const ADDRESS = 1 << 4;

        const BAD_OPERAND = Self::MALFORMED.bits() | Self::UNADDRESSABLE.bits();
        const BAD_INITIALIZER = Self::BAD_OPERAND.bits() | Self::RETIRED.bits();
    }
}

#[derive(Default)]
pub(super) struct ConstantFacts {
    holds: IdMap<ConstId, Holds>,
    /// For each flag of `BAD_INITIALIZER` that a constant has, the first fault that gave it the flag.
    causes: HashMap<(ConstId, Holds), FaultCause>,
    /// The highest element of each long vector. Any number of shuffles may share one such vector as their mask, so
    /// scanning it for each would take quadratic time.
    highest_indices: HashMap<ConstId, u64>,
}

impl ConstantFacts {
    #[inline]
    pub(super) fn add(&mut self, id: ConstId, holds: Holds) {
        self.holds[id] |= holds;
    }

    pub(super) fn note_if_long_vector(&mut self, module: &Module, id: ConstId) {
        if module.vector_len(module.const_type(id)).is_some_and(|(len, _)| len > LONGEST_SCANNED_MASK) {
            self.highest_indices.insert(id, scan_mask(module, id));
        }
    }

    /// The highest index that a shuffle mask picks, or `u64::MAX` if one of its elements is not a plain integer.
    pub(super) fn highest_mask_index(&self, module: &Module, mask: ConstId) -> u64 {
        self.highest_indices.get(&mask).copied().unwrap_or_else(|| scan_mask(module, mask))
    }

    /// Gives a constant `flag` if `check` failed, and keeps the cause for the message.
    #[inline]
    pub(super) fn note(&mut self, id: ConstId, flag: Holds, check: Check) {
        if let Err(cause) = check {
            self.holds[id] |= flag;
            self.causes.entry((id, flag)).or_insert(cause);
        }
    }

    #[inline]
    pub(super) fn holds(&self, id: ConstId) -> Holds {
        self.holds[id]
    }

    /// Requires a constant to hold none of `banned`.
    #[inline]
    pub(super) fn check(&self, id: ConstId, banned: Holds) -> Check {
        let found = self.holds(id) & banned;
        if found.is_empty() {
            return Ok(());
        }
        found.iter().find_map(|flag| self.causes.get(&(id, flag))).map_or(Ok(()), |&cause| Err(cause))
    }
}

fn scan_mask(module: &Module, mask: ConstId) -> u64 {
    let index = |element: Option<Const<'_>>| match element {
        Some(Const::Int(index)) => index,
        Some(Const::Zero | Const::Undef | Const::Poison) => 0,
        _ => u64::MAX,
    };
    let highest = match module.constant(mask) {
        Const::Data(bytes) => {
            module.str(bytes).as_chunks().0.iter().map(|&index| u32::from_le_bytes(index).into()).max()
        }
        Const::Aggregate(elements) => elements.iter().map(|&element| index(module.as_constant(element))).max(),
        uniform => Some(index(Some(uniform))),
    };
    highest.unwrap_or(0)
}
