//! The producer string of the identification block, and the release that it names.

use alloc::format;
use alloc::vec::Vec;

use bitlathe_ir::{Release, ReleaseRange};
use nom::Parser;
use nom::bytes::complete::tag;
use nom::character::complete::u8 as number;
use nom::sequence::{preceded, separated_pair};

/// The release that a producer names, as in `LLVM14.0.6` and `LLVM22.1.2-rust-1.95.0-stable`.
///
/// Apple, Intel and Zig give versions of their own products, so their strings name no release.
pub(crate) fn release_named_by(producer: &[u8]) -> Option<Release> {
    let version: nom::IResult<_, _, ()> =
        preceded(tag("LLVM"), separated_pair(number, tag("."), number)).parse(producer);
    let (_, (major, minor)) = version.ok()?;
    Some(Release::new(major, minor)).filter(|&release| ReleaseRange::ALL.contains(release))
}

/// Whether the producer names a release after the newest that bitlathe knows.
pub(crate) fn is_from_newer_release(producer: &[u8]) -> bool {
    release_named_by(producer).is_some_and(|release| !ReleaseRange::SUPPORTED.contains(release))
}

/// A producer string that names `release`.
pub(crate) fn producer_for(release: Release) -> Vec<u8> {
    let (major, minor) = release.version();
    format!("LLVM{major}.{minor}.0-bitlathe").into_bytes()
}
