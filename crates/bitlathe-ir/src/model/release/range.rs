//! The releases that have a construct, from the first to the last.

use core::fmt;

use super::number::Release;

/// The releases that have a construct: every one from the first to the last.
///
/// Everything that only some releases can hold has a method `releases()` that returns one of these: operations, flags,
/// types, constants, attributes, intrinsics, and debug-info nodes and their fields.
///
/// The last release is the last that *writes* the construct. Later releases usually still read it, and convert it.
///
/// ```
/// use bitlathe_ir::{AttrKind, CastOp, Release};
///
/// assert_eq!(CastOp::PtrToAddr.releases().first(), Release::major(22));
/// assert_eq!(AttrKind::NOCAPTURE.releases().last(), Some(Release::major(20)));
/// assert!(!AttrKind::MEMORY.releases().contains(Release::major(15)));
/// assert_eq!(AttrKind::ARGMEMONLY.releases().to_string(), "LLVM 3.7 to 15");
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ReleaseRange {
    first: Release,
    /// [`STILL_CURRENT`] if the newest release has the construct.
    last: Release,
}

const STILL_CURRENT: Release = Release::major(u8::MAX);

impl ReleaseRange {
    /// Every release.
    pub const ALL: Self = Self::since(Release::OLDEST);
    /// The releases that bitlathe knows. Unlike [`ALL`](Self::ALL), this ends with [`Release::NEWEST`].
    pub const SUPPORTED: Self = Self::new(Release::OLDEST, Release::NEWEST);
    /// No release.
    pub const NONE: Self = Self { first: STILL_CURRENT, last: Release::new(0, 0) };

    /// `first` and every later release.
    pub const fn since(first: Release) -> Self {
        Self { first, last: STILL_CURRENT }
    }

    /// The releases from `first` to `last`, both included.
    pub const fn new(first: Release, last: Release) -> Self {
        Self { first, last }
    }

    /// The first release. It has no meaning if the range [is empty](Self::is_empty).
    #[inline]
    pub const fn first(self) -> Release {
        self.first
    }

    /// The last release, or `None` if the newest release is still in the range.
    pub fn last(self) -> Option<Release> {
        Some(self.last).filter(|&last| last != STILL_CURRENT)
    }

    /// Whether `release` is in the range.
    #[inline]
    pub fn contains(self, release: Release) -> bool {
        self.first <= release && release <= self.last
    }

    /// Whether no release is in the range.
    pub fn is_empty(self) -> bool {
        self.first > self.last
    }

    /// The releases that are in both ranges.
    #[inline]
    #[must_use]
    pub fn intersection(self, other: Self) -> Self {
        Self { first: self.first.max(other.first), last: self.last.min(other.last) }
    }

    /// The releases from the first of this range to the last of `later`.
    pub(crate) fn through(self, later: Self) -> Self {
        Self { first: self.first, last: later.last }
    }

    /// Reads the notation of [`releases!`].
    pub(crate) const fn from_notation(text: &str) -> Self {
        // The major and minor version of the first release, and then those of the last.
        let (mut numbers, mut current) = ([0; 4], 0);
        let mut rest = text.as_bytes();
        while let [byte, tail @ ..] = rest {
            rest = tail;
            match (*byte, tail) {
                (b'.', [b'.', tail @ ..]) => (current, rest) = (2, tail),
                (b'.', _) => current += 1,
                (b'0'..=b'9', _) => numbers[current] = numbers[current] * 10 + (*byte - b'0'),
                _ => {}
            }
        }
        Self {
            first: if numbers[0] == 0 { Release::OLDEST } else { Release::new(numbers[0], numbers[1]) },
            last: if numbers[2] == 0 { STILL_CURRENT } else { Release::new(numbers[2], numbers[3]) },
        }
    }
}

/// A [`ReleaseRange`] as the tables write it: `releases!(3.8..)`, `releases!(8..=15)` or `releases!(..=20)`.
/// With nothing between the brackets, it is every release.
macro_rules! releases {
    ($($notation:tt)*) => {
        const { $crate::ReleaseRange::from_notation(stringify!($($notation)*)) }
    };
}
pub(crate) use releases;

impl fmt::Display for ReleaseRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.first, self.last()) {
            _ if self.is_empty() => f.write_str("no release of LLVM"),
            (first, None) => write!(f, "LLVM {first} and later"),
            (first, Some(last)) if first == last => write!(f, "LLVM {first}"),
            (first, Some(last)) => write!(f, "LLVM {first} to {last}"),
        }
    }
}

impl fmt::Debug for ReleaseRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_notation_gives_both_ends() {
        assert_eq!(releases!(), ReleaseRange::ALL);
        assert_eq!(releases!(3.8..), ReleaseRange::since(Release::new(3, 8)));
        assert_eq!(releases!(8..=15), ReleaseRange::new(Release::major(8), Release::major(15)));
        assert_eq!(releases!(..=3.9), ReleaseRange::new(Release::OLDEST, Release::new(3, 9)));
        assert!(releases!(..=15).intersection(releases!(16..)).is_empty());
    }
}
