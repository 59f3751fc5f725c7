//! The words inside attributes such as `captures(..)`, and the numbers that bitcode stores for them.

/// The count parameter of an `allocsize` that names none.
pub(crate) const NO_COUNT: u64 = 0xFFFF_FFFF;
pub(crate) const UNWIND_TABLE_SYNC: u64 = 1;
pub(crate) const UNWIND_TABLE_ASYNC: u64 = 2;

pub(crate) const ALLOC_KINDS: &[(u64, &str)] =
    &[(1, "alloc"), (2, "realloc"), (4, "free"), (8, "uninitialized"), (16, "zeroed"), (32, "aligned")];

/// The words of `nofpclass`. A word that covers several bits comes before the words for those bits, so the printer
/// prefers it.
#[rustfmt::skip]
pub(crate) const FLOAT_CLASSES: &[(u64, &str)] = &[
    (0x3FF, "all"),
    (0x003, "nan"), (0x001, "snan"), (0x002, "qnan"),
    (0x204, "inf"), (0x004, "ninf"), (0x200, "pinf"),
    (0x060, "zero"), (0x020, "nzero"), (0x040, "pzero"),
    (0x090, "sub"), (0x010, "nsub"), (0x080, "psub"),
    (0x108, "norm"), (0x008, "nnorm"), (0x100, "pnorm"),
];

/// The words of `captures`. Here too, a word that covers several bits comes first. The attribute stores what the return
/// value captures in the lowest `CAPTURE_BITS`, and what is captured in any other way above them.
pub(crate) const CAPTURES: &[(u64, &str)] =
    &[(3, "address"), (1, "address_is_null"), (12, "provenance"), (4, "read_provenance"), (0, "none")];
pub(crate) const CAPTURE_BITS: u32 = 4;

/// The number of a `dead_on_return` that states no size.
pub(crate) const NO_SIZE: u64 = u64::MAX;

/// The word that `memory(..)` has for both of the target's locations together.
pub(crate) const TARGET_MEMORY: &str = "target_mem";

/// How denormal numbers are treated, by the number that `denormal_fpenv` stores.
///
/// The attribute holds four of these in two bits each, lowest first: the modes of outputs and of inputs, and then the
/// same two for the type `float` alone.
pub(crate) const DENORMAL_MODES: &[(u64, &str)] =
    &[(0, "ieee"), (1, "preservesign"), (2, "positivezero"), (3, "dynamic")];
