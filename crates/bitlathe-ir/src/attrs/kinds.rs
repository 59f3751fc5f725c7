//! The table of attribute kinds, shared by the reader, the writer, the printer, the parser and the verifier.

use core::fmt;

use crate::{Release, Slot};

/// The kind of an attribute that LLVM knows by number.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct AttrKind(u8);

/// What an attribute carries in the newest release. `Int` and `Type` kinds may be bare flags in older ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AttrPayload {
    /// Nothing.
    Flag,
    /// A number.
    Int,
    /// A type.
    Type,
    /// One range.
    Range,
    /// Any number of ranges.
    RangeList,
}

const FUNCTION: u8 = 1;
const RETURN: u8 = 2;
const PARAM: u8 = 4;

struct Row {
    keyword: &'static str,
    payload: AttrPayload,
    slots: u8,
    since: Release,
}

macro_rules! kinds {
    ($($code:literal $name:ident $word:literal $payload:ident, $slots:expr, ($major:literal, $minor:literal);)*) => {
        impl AttrKind {
            $(#[doc = concat!("`", $word, "`")] pub const $name: Self = Self($code);)*

            /// The kind that IR text spells `word`.
            pub fn from_keyword(word: &str) -> Option<Self> {
                match word {
                    $($word => Some(Self::$name),)*
                    _ => None,
                }
            }
        }

        /// Indexed by code, from 1.
        const ROWS: &[Row] = &[
            $(Row { keyword: $word, payload: AttrPayload::$payload, slots: $slots, since: Release::new($major, $minor) }),*
        ];
    };
}

impl AttrKind {
    fn row(self) -> &'static Row {
        &ROWS[usize::from(self.0) - 1]
    }

    /// The kind that bitcode numbers `code`.
    pub fn from_code(code: u64) -> Option<Self> {
        (1..=ROWS.len() as u64).contains(&code).then_some(Self(code as u8))
    }

    /// Its number in bitcode.
    pub fn code(self) -> u64 {
        self.0.into()
    }

    /// Its spelling in IR text.
    pub fn keyword(self) -> &'static str {
        self.row().keyword
    }

    /// What it carries.
    pub fn payload(self) -> AttrPayload {
        self.row().payload
    }

    /// The first release that has it.
    pub fn since(self) -> Release {
        self.row().since
    }

    /// Whether some release allows it in `slot`.
    pub fn applies_to(self, slot: Slot) -> bool {
        let bit = match slot {
            Slot::Function => FUNCTION,
            Slot::Return => RETURN,
            Slot::Param(_) => PARAM,
        };
        self.row().slots & bit != 0
    }
}

impl fmt::Debug for AttrKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.keyword())
    }
}

// Code, constant, spelling, payload, slots, first release.
kinds! {
    1 ALIGN "align" Int, PARAM | RETURN, (3, 2);
    2 ALWAYSINLINE "alwaysinline" Flag, FUNCTION, (3, 2);
    3 BYVAL "byval" Type, PARAM, (3, 2);
    4 INLINEHINT "inlinehint" Flag, FUNCTION, (3, 2);
    5 INREG "inreg" Flag, PARAM | RETURN, (3, 2);
    6 MINSIZE "minsize" Flag, FUNCTION, (3, 2);
    7 NAKED "naked" Flag, FUNCTION, (3, 2);
    8 NEST "nest" Flag, PARAM, (3, 2);
    9 NOALIAS "noalias" Flag, PARAM | RETURN, (3, 2);
    10 NOBUILTIN "nobuiltin" Flag, FUNCTION, (3, 3);
    11 NOCAPTURE "nocapture" Flag, PARAM, (3, 2);
    12 NODUPLICATE "noduplicate" Flag, FUNCTION, (3, 3);
    13 NOIMPLICITFLOAT "noimplicitfloat" Flag, FUNCTION, (3, 2);
    14 NOINLINE "noinline" Flag, FUNCTION, (3, 2);
    15 NONLAZYBIND "nonlazybind" Flag, FUNCTION, (3, 2);
    16 NOREDZONE "noredzone" Flag, FUNCTION, (3, 2);
    17 NORETURN "noreturn" Flag, FUNCTION, (3, 2);
    18 NOUNWIND "nounwind" Flag, FUNCTION, (3, 2);
    19 OPTSIZE "optsize" Flag, FUNCTION, (3, 2);
    20 READNONE "readnone" Flag, FUNCTION | PARAM, (3, 2);
    21 READONLY "readonly" Flag, FUNCTION | PARAM, (3, 2);
    22 RETURNED "returned" Flag, PARAM, (3, 3);
    23 RETURNS_TWICE "returns_twice" Flag, FUNCTION, (3, 2);
    24 SIGNEXT "signext" Flag, PARAM | RETURN, (3, 2);
    25 ALIGNSTACK "alignstack" Int, FUNCTION | PARAM | RETURN, (3, 2);
    26 SSP "ssp" Flag, FUNCTION, (3, 2);
    27 SSPREQ "sspreq" Flag, FUNCTION, (3, 2);
    28 SSPSTRONG "sspstrong" Flag, FUNCTION, (3, 3);
    29 SRET "sret" Type, PARAM, (3, 2);
    30 SANITIZE_ADDRESS "sanitize_address" Flag, FUNCTION, (3, 2);
    31 SANITIZE_THREAD "sanitize_thread" Flag, FUNCTION, (3, 3);
    32 SANITIZE_MEMORY "sanitize_memory" Flag, FUNCTION, (3, 3);
    33 UWTABLE "uwtable" Int, FUNCTION, (3, 2);
    34 ZEROEXT "zeroext" Flag, PARAM | RETURN, (3, 2);
    35 BUILTIN "builtin" Flag, FUNCTION, (3, 4);
    36 COLD "cold" Flag, FUNCTION, (3, 4);
    37 OPTNONE "optnone" Flag, FUNCTION, (3, 4);
    38 INALLOCA "inalloca" Type, PARAM, (3, 5);
    39 NONNULL "nonnull" Flag, PARAM | RETURN, (3, 5);
    40 JUMPTABLE "jumptable" Flag, FUNCTION, (3, 5);
    41 DEREFERENCEABLE "dereferenceable" Int, PARAM | RETURN, (3, 5);
    42 DEREFERENCEABLE_OR_NULL "dereferenceable_or_null" Int, PARAM | RETURN, (3, 7);
    43 CONVERGENT "convergent" Flag, FUNCTION, (3, 7);
    44 SAFESTACK "safestack" Flag, FUNCTION, (3, 7);
    45 ARGMEMONLY "argmemonly" Flag, FUNCTION, (3, 7);
    46 SWIFTSELF "swiftself" Flag, PARAM, (3, 9);
    47 SWIFTERROR "swifterror" Flag, PARAM, (3, 9);
    48 NORECURSE "norecurse" Flag, FUNCTION, (3, 8);
    49 INACCESSIBLEMEMONLY "inaccessiblememonly" Flag, FUNCTION, (3, 8);
    50 INACCESSIBLEMEM_OR_ARGMEMONLY "inaccessiblemem_or_argmemonly" Flag, FUNCTION, (3, 8);
    51 ALLOCSIZE "allocsize" Int, FUNCTION, (3, 9);
    52 WRITEONLY "writeonly" Flag, FUNCTION | PARAM, (3, 9);
    53 SPECULATABLE "speculatable" Flag, FUNCTION, (5, 0);
    54 STRICTFP "strictfp" Flag, FUNCTION, (6, 0);
    55 SANITIZE_HWADDRESS "sanitize_hwaddress" Flag, FUNCTION, (6, 0);
    56 NOCF_CHECK "nocf_check" Flag, FUNCTION, (7, 0);
    57 OPTFORFUZZING "optforfuzzing" Flag, FUNCTION, (7, 0);
    58 SHADOWCALLSTACK "shadowcallstack" Flag, FUNCTION, (7, 0);
    59 SPECULATIVE_LOAD_HARDENING "speculative_load_hardening" Flag, FUNCTION, (8, 0);
    60 IMMARG "immarg" Flag, PARAM, (9, 0);
    61 WILLRETURN "willreturn" Flag, FUNCTION, (9, 0);
    62 NOFREE "nofree" Flag, FUNCTION | PARAM, (9, 0);
    63 NOSYNC "nosync" Flag, FUNCTION, (9, 0);
    64 SANITIZE_MEMTAG "sanitize_memtag" Flag, FUNCTION, (9, 0);
    65 PREALLOCATED "preallocated" Type, FUNCTION | PARAM, (11, 0);
    66 NOMERGE "nomerge" Flag, FUNCTION, (11, 0);
    67 NULL_POINTER_IS_VALID "null_pointer_is_valid" Flag, FUNCTION, (11, 0);
    68 NOUNDEF "noundef" Flag, PARAM | RETURN, (11, 0);
    69 BYREF "byref" Type, PARAM, (12, 0);
    70 MUSTPROGRESS "mustprogress" Flag, FUNCTION, (12, 0);
    71 NOCALLBACK "nocallback" Flag, FUNCTION, (12, 0);
    72 HOT "hot" Flag, FUNCTION, (12, 0);
    73 NOPROFILE "noprofile" Flag, FUNCTION, (13, 0);
    74 VSCALE_RANGE "vscale_range" Int, FUNCTION, (13, 0);
    75 SWIFTASYNC "swiftasync" Flag, PARAM, (13, 0);
    76 NOSANITIZE_COVERAGE "nosanitize_coverage" Flag, FUNCTION, (13, 0);
    77 ELEMENTTYPE "elementtype" Type, PARAM, (13, 0);
    78 DISABLE_SANITIZER_INSTRUMENTATION "disable_sanitizer_instrumentation" Flag, FUNCTION, (14, 0);
    79 NOSANITIZE_BOUNDS "nosanitize_bounds" Flag, FUNCTION, (15, 0);
    80 ALLOCALIGN "allocalign" Flag, PARAM, (15, 0);
    81 ALLOCPTR "allocptr" Flag, PARAM, (15, 0);
    82 ALLOCKIND "allockind" Int, FUNCTION, (15, 0);
    83 PRESPLITCOROUTINE "presplitcoroutine" Flag, FUNCTION, (15, 0);
    84 FN_RET_THUNK_EXTERN "fn_ret_thunk_extern" Flag, FUNCTION, (15, 0);
    85 SKIPPROFILE "skipprofile" Flag, FUNCTION, (16, 0);
    86 MEMORY "memory" Int, FUNCTION, (16, 0);
    87 NOFPCLASS "nofpclass" Int, PARAM | RETURN, (17, 0);
    88 OPTDEBUG "optdebug" Flag, FUNCTION, (18, 0);
    89 WRITABLE "writable" Flag, PARAM, (18, 0);
    90 CORO_ONLY_DESTROY_WHEN_COMPLETE "coro_only_destroy_when_complete" Flag, FUNCTION, (18, 0);
    91 DEAD_ON_UNWIND "dead_on_unwind" Flag, PARAM, (18, 0);
    92 RANGE "range" Range, PARAM | RETURN, (19, 0);
    93 SANITIZE_NUMERICAL_STABILITY "sanitize_numerical_stability" Flag, FUNCTION, (19, 0);
    94 INITIALIZES "initializes" RangeList, PARAM, (19, 0);
    95 HYBRID_PATCHABLE "hybrid_patchable" Flag, FUNCTION, (19, 0);
    96 SANITIZE_REALTIME "sanitize_realtime" Flag, FUNCTION, (20, 0);
    97 SANITIZE_REALTIME_BLOCKING "sanitize_realtime_blocking" Flag, FUNCTION, (20, 0);
    98 CORO_ELIDE_SAFE "coro_elide_safe" Flag, FUNCTION, (20, 0);
    99 NOEXT "noext" Flag, PARAM | RETURN, (20, 0);
    100 NODIVERGENCESOURCE "nodivergencesource" Flag, FUNCTION, (20, 0);
    101 SANITIZE_TYPE "sanitize_type" Flag, FUNCTION, (20, 0);
    102 CAPTURES "captures" Int, PARAM, (21, 0);
    103 DEAD_ON_RETURN "dead_on_return" Flag, PARAM, (21, 0);
    104 SANITIZE_ALLOC_TOKEN "sanitize_alloc_token" Flag, FUNCTION, (22, 0);
    105 NOCREATEUNDEFORPOISON "nocreateundeforpoison" Flag, FUNCTION, (22, 0);
}
