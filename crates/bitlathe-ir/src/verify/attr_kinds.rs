//! Sets of attribute kinds as bit masks, which make most rules on attributes a few bit tests.

use super::cause::{Check, cause};
use crate::{AttrKind as K, Slot};

/// A set of attribute kinds. Bit N stands for the kind whose bitcode code is N.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct AttrKindSet(u128);

impl AttrKindSet {
    #[inline]
    pub(super) fn of(kinds: &[K]) -> Self {
        Self(kinds.iter().fold(0, |bits, kind| bits | 1u128.unbounded_shl(kind.code() as u32)))
    }

    #[inline]
    pub(super) fn has(self, kind: K) -> bool {
        self.among(&[kind]) != Self(0)
    }

    #[inline]
    pub(super) fn among(self, kinds: &[K]) -> Self {
        Self(self.0 & Self::of(kinds).0)
    }

    #[inline]
    pub(super) fn first(self) -> Option<K> {
        (self.0 != 0).then(|| K::from_code(self.0.trailing_zeros().into()))?
    }

    #[inline]
    pub(super) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline]
    pub(super) fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub(super) fn shared_with(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// Requires the set to hold at most one of `rivals`.
    #[inline]
    pub(super) fn at_most_one(self, rivals: &[K]) -> Check {
        let present = self.among(rivals);
        match (present.first(), Self(present.0 & present.0.wrapping_sub(1)).first()) {
            (Some(one), Some(other)) => Err(cause!("`{}` and `{}` exclude each other", one, other)),
            _ => Ok(()),
        }
    }
}

impl FromIterator<K> for AttrKindSet {
    fn from_iter<I: IntoIterator<Item = K>>(kinds: I) -> Self {
        kinds.into_iter().fold(Self::default(), |all, kind| all.with(Self::of(&[kind])))
    }
}

/// The kinds of attribute that may stand on a function, on a result and on a parameter.
pub(super) struct AllowedKinds {
    pub(super) function: AttrKindSet,
    pub(super) result: AttrKindSet,
    pub(super) param: AttrKindSet,
}

impl AllowedKinds {
    pub(super) fn new() -> Self {
        let allowed = |slot| (1..).map_while(K::from_code).filter(|kind| kind.applies_to(slot)).collect();
        Self { function: allowed(Slot::Function), result: allowed(Slot::Return), param: allowed(Slot::Param(0)) }
    }
}
