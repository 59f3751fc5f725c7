//! What each release means for the spelling of records. The writer asks an [`Encoding`], never for a number.

use alloc::format;
use alloc::vec::Vec;

use bitlathe_ir::Release;
use nom::Parser;
use nom::bytes::complete::tag;
use nom::character::complete::u8 as number;
use nom::sequence::{preceded, separated_pair};

/// The release that a producer names, as in `LLVM14.0.6` and `LLVM22.1.2-rust-1.95.0-stable`. Vendors name none.
pub(crate) fn named_by(producer: &[u8]) -> Option<Release> {
    let version: nom::IResult<_, _, ()> =
        preceded(tag("LLVM"), separated_pair(number, tag("."), number)).parse(producer);
    let (_, (major, minor)) = version.ok()?;
    Some(Release::new(major, minor)).filter(|&release| release >= Release::OLDEST)
}

/// A producer string that names `release`.
pub(crate) fn producer_for(release: Release) -> Vec<u8> {
    let (major, minor) = release.version();
    format!("LLVM{major}.{minor}.0-bitlathe").into_bytes()
}

/// The lengths of one record, without its two name operands, each with the first release that writes it.
pub(crate) type Lengths = &'static [(usize, Release)];

const fn v3(minor: u8) -> Release {
    Release::new(3, minor)
}

const fn v(major: u8) -> Release {
    Release::major(major)
}

pub(crate) const VARIABLE_LENGTHS: Lengths =
    &[(9, v3(2)), (10, v3(3)), (12, v3(5)), (13, v(5)), (14, v(6)), (16, v(9)), (17, v(15)), (18, v(18))];
pub(crate) const FUNCTION_LENGTHS: Lengths =
    &[(10, v3(2)), (11, v3(4)), (13, v3(5)), (14, v3(6)), (15, v3(7)), (16, v(6)), (17, v(8)), (19, v(9))];
pub(crate) const OLD_ALIAS_LENGTHS: Lengths = &[(4, v3(2)), (7, v3(5))];
pub(crate) const ALIAS_LENGTHS: Lengths = &[(8, v3(8)), (9, v(6)), (11, v(9))];
pub(crate) const IFUNC_LENGTHS: Lengths = &[(5, v3(9)), (6, v(7)), (8, v(9))];

macro_rules! encoding {
    ($($(#[$doc:meta])* $name:ident = $since:expr,)*) => {
        /// The choices that one release makes where a module can be spelled in several ways.
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct Encoding {
            release: Release,
            $($(#[$doc])* pub(crate) $name: bool,)*
        }

        impl Encoding {
            pub(crate) fn of(release: Release) -> Self {
                Self { release, $($name: release >= $since,)* }
            }
        }
    };
}

encoding! {
    /// Attributes are lists of groups, not masks.
    attribute_groups = v3(3),
    /// Globals have fields for their comdat and DLL storage.
    comdat_field = v3(5),
    /// `cmpxchg` has a failure ordering and yields a pair.
    cmpxchg_pair = v3(5),
    /// The index of `extractelement` and `insertelement` carries its type.
    typed_element_index = v3(5),
    /// Metadata is no longer a value: tuples hold metadata ids, and constants have records of their own.
    metadata_values = v3(6),
    /// Records name the type that a pointer would imply. The personality is the function's, and weak linkage implies no comdat.
    explicit_types = v3(7),
    /// There is an identification block, a block for metadata kinds, and an alias names its value type.
    identification = v3(8),
    /// Metadata strings share one blob, and the source file has a record.
    string_blob = v3(9),
    /// Names are in STRTAB.
    strtab = v(5),
    /// `fast` is spelled as its parts.
    split_fast_math = v(6),
    /// Local linkage and hidden visibility imply `dso_local`.
    implied_dso_local = v(7),
    /// `atomicrmw` carries the type of its value.
    typed_atomic_rmw = v(13),
    /// Inline assembly has a flag for unwinding.
    asm_unwind = v(13),
    /// Inline assembly carries its function type.
    typed_asm = v(14),
    /// A function lists the others that take the address of its blocks.
    block_address_users = v(15),
    /// A constant `getelementptr` has an operand for its flags.
    gep_flags = v(19),
}

impl Encoding {
    /// How many operands this release gives a record.
    pub(crate) fn length(&self, lengths: Lengths) -> usize {
        lengths.iter().rev().find(|&&(_, since)| self.release >= since).unwrap_or(&lengths[0]).0
    }
}
