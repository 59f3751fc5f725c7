//! The number of a release of LLVM.

use core::fmt;
use core::str::FromStr;

use crate::{Feature, Op};

/// A release of LLVM: 3.2 to 3.9, then whole numbers.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Release {
    /// The major version is in the high byte and the minor version in the low, so that comparing takes one step.
    packed: u16,
}

impl Release {
    /// The oldest release that is supported.
    pub const OLDEST: Self = Self::new(3, 2);
    /// The oldest release whose IR text is read. A module of an older release is printed in the syntax of this one.
    pub const OLDEST_TEXT: Self = Self::major(14);
    /// The newest release that is supported. A newer one is read as far as its records are known.
    pub const NEWEST: Self = Self::major(23);

    /// The release with this version. From 4 on, the minor version does not change the format and is ignored.
    pub const fn new(major: u8, minor: u8) -> Self {
        Self { packed: u16::from_be_bytes([major, if major < 4 { minor } else { 0 }]) }
    }

    /// A release from 4 on.
    pub const fn major(major: u8) -> Self {
        Self::new(major, 0)
    }

    /// The major and minor version.
    pub const fn version(self) -> (u8, u8) {
        let [major, minor] = self.packed.to_be_bytes();
        (major, minor)
    }

    /// Whether this release has `feature`.
    #[inline]
    pub fn has(self, feature: Feature) -> bool {
        self >= feature.since()
    }

    /// Whether this release still has `op` as a constant expression. Many were removed between LLVM 15 and 21.
    ///
    /// [`Op::releases_as_constant`] also tells whether the operation is too new.
    pub fn has_constant_expression(self, op: &Op) -> bool {
        op.constant_opcode_releases().contains(self)
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (major, minor) = self.version();
        if major < 4 { write!(f, "{major}.{minor}") } else { write!(f, "{major}") }
    }
}

impl fmt::Debug for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "LLVM {self}")
    }
}

/// Text that does not name a supported release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected an LLVM release from {} to {}", Release::OLDEST, Release::NEWEST)]
#[non_exhaustive]
pub struct ParseReleaseError;

impl FromStr for Release {
    type Err = ParseReleaseError;

    /// Reads `19`, `3.8` or `19.1.7`.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut numbers = text.splitn(3, '.').map(|part| part.parse::<u8>().map_err(|_| ParseReleaseError));
        let mut next = || numbers.next().unwrap_or(Ok(0));
        let (release, _patch) = (Self::new(next()?, next()?), next()?);
        let known = (Self::OLDEST..=Self::NEWEST).contains(&release) && release.version().1 <= 9;
        known.then_some(release).ok_or(ParseReleaseError)
    }
}
