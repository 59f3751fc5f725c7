//! How each release encodes its records. The writer asks [`RecordForms`], and never compares releases itself.
//!
//! Only the encoding is described here. What the IR of each release can hold is in the tables of `bitlathe-ir`.

use bitlathe_ir::{Feature, Release};

/// The lengths that the record of a global has had, each with the first release that writes it. The two operands for
/// the name in STRTAB are not counted.
pub(crate) type RecordLengths = &'static [(usize, Release)];

const fn v3(minor: u8) -> Release {
    Release::new(3, minor)
}

const fn v(major: u8) -> Release {
    Release::major(major)
}

pub(crate) const VARIABLE_LENGTHS: RecordLengths =
    &[(9, v3(2)), (10, v3(3)), (12, v3(5)), (13, v(5)), (14, v(6)), (16, v(9)), (17, v(15)), (18, v(18))];
pub(crate) const FUNCTION_LENGTHS: RecordLengths =
    &[(10, v3(2)), (11, v3(4)), (13, v3(5)), (14, v3(6)), (15, v3(7)), (16, v(6)), (17, v(8)), (19, v(9)), (20, v(23))];
pub(crate) const OLD_ALIAS_LENGTHS: RecordLengths = &[(4, v3(2)), (7, v3(5))];
pub(crate) const ALIAS_LENGTHS: RecordLengths = &[(8, v3(8)), (9, v(6)), (11, v(9))];
pub(crate) const IFUNC_LENGTHS: RecordLengths = &[(5, v3(9)), (6, v(7)), (8, v(9))];

macro_rules! record_forms {
    ($($(#[$doc:meta])* $name:ident = $since:expr,)*) => {
        /// Which form one release writes, wherever the same IR has had several encodings.
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct RecordForms {
            pub(crate) release: Release,
            $($(#[$doc])* pub(crate) $name: bool,)*
        }

        /// The first release that writes each of the [`RecordForms`].
        #[expect(non_upper_case_globals, reason = "each has the name of its field")]
        pub(crate) mod since {
            use super::*;
            $(pub(crate) const $name: Release = $since;)*
        }

        impl RecordForms {
            pub(crate) fn of(release: Release) -> Self {
                Self { release, $($name: release >= since::$name,)* }
            }
        }
    };
}

record_forms! {
    /// An attribute list names groups. In release 3.2 it holds bit masks.
    attribute_groups = v3(3),
    /// Globals have fields for their comdat and DLL storage.
    comdat_field = Feature::Comdats.since(),
    /// `cmpxchg` has a failure ordering and yields a pair.
    cmpxchg_pair = v3(5),
    /// The index of `extractelement` and `insertelement` carries its type.
    typed_element_index = v3(5),
    /// Metadata is no longer a value: tuples hold metadata ids, and constants have records of their own.
    metadata_values = Feature::DistinctNodes.since(),
    /// Records state the types that a typed pointer would imply. Also, the personality moves from the landing pads to
    /// the function, and the weak linkages get numbers that imply no comdat.
    explicit_types = v3(7),
    /// There is an identification block and a block for metadata kinds, and an alias states its value type.
    identification = v3(8),
    /// Metadata strings share one blob, and the source file has a record.
    string_blob = v3(9),
    /// Names are in STRTAB.
    strtab = v(5),
    /// `fast` is written as its seven parts, not as one bit.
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
    /// The module has a list of GUIDs.
    guid_list = v(23),
}

impl RecordForms {
    /// How many operands this release gives a record.
    pub(crate) fn length(&self, lengths: RecordLengths) -> usize {
        lengths.iter().rev().find(|&&(_, since)| self.release >= since).unwrap_or(&lengths[0]).0
    }
}
