//! The table of attribute kinds, shared by the reader, the writer, the printer, the parser and the verifier.

use core::fmt;

use crate::model::release::range::releases;
use crate::{Release, ReleaseRange, Slot};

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

struct AttrKindRow {
    keyword: &'static str,
    sort_key: &'static str,
    payload: AttrPayload,
    slots: u8,
    releases: ReleaseRange,
    /// The releases that write the attribute as a bare flag. Some kinds, such as `byval`, gained their payload later.
    as_flag: ReleaseRange,
    /// The releases that write the payload.
    with_payload: ReleaseRange,
    /// The slots that only some of `releases` allow, each with the releases that do.
    dated_slots: &'static [(u8, ReleaseRange)],
}

macro_rules! kinds {
    ($(
        $code:literal $name:ident $word:literal $sort_key:literal
        $payload:ident $(($($with_payload:tt)*) or Flag($($as_flag:tt)*))?,
        $($slot:ident $(($($in_slot:tt)*))?)|+, ($($releases:tt)*);
    )*) => {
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
        const ROWS: &[AttrKindRow] = &[
            $(AttrKindRow {
                keyword: $word,
                sort_key: $sort_key,
                payload: AttrPayload::$payload,
                slots: $($slot)|+,
                releases: releases!($($releases)*),
                as_flag: releases!($($($as_flag)*)?),
                with_payload: releases!($($($with_payload)*)?),
                dated_slots: &[$($(($slot, releases!($($in_slot)*)),)?)+],
            }),*
        ];
    };
}

impl AttrKind {
    fn row(self) -> &'static AttrKindRow {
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

    /// LLVM's internal name for the kind. IR text sorts attributes with the same sort of payload by this name.
    #[cfg_attr(not(feature = "text"), allow(dead_code))]
    pub(crate) fn sort_key(self) -> &'static str {
        self.row().sort_key
    }

    /// What it carries.
    pub fn payload(self) -> AttrPayload {
        self.row().payload
    }

    /// The first release that has it.
    pub fn since(self) -> Release {
        self.row().releases.first()
    }

    /// The releases that have it, in any form and in any slot.
    pub fn releases(self) -> ReleaseRange {
        self.row().releases
    }

    /// The releases that allow it in `slot`.
    pub fn releases_in(self, slot: Slot) -> ReleaseRange {
        let dated = self.row().dated_slots.iter().find(|&&(bit, _)| bit == slot_bit(slot));
        match dated {
            Some(&(_, releases)) => self.releases().intersection(releases),
            None if self.applies_to(slot) => self.releases(),
            None => ReleaseRange::NONE,
        }
    }

    /// What it carries in `release`. For example, `byval` carries nothing before LLVM 9.
    pub fn payload_in(self, release: Release) -> AttrPayload {
        if release >= self.row().with_payload.first() { self.payload() } else { AttrPayload::Flag }
    }

    pub(super) fn releases_as_flag(self) -> ReleaseRange {
        self.releases().intersection(self.row().as_flag)
    }

    pub(super) fn releases_with_payload(self) -> ReleaseRange {
        self.releases().intersection(self.row().with_payload)
    }

    /// Whether some release allows it in `slot`.
    pub fn applies_to(self, slot: Slot) -> bool {
        self.row().slots & slot_bit(slot) != 0
    }
}

fn slot_bit(slot: Slot) -> u8 {
    match slot {
        Slot::Function => FUNCTION,
        Slot::Return => RETURN,
        Slot::Param(_) => PARAM,
    }
}

impl fmt::Debug for AttrKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.keyword())
    }
}

// Each row gives the code in bitcode, the constant, the keyword, the sort key, the payload, the slots and the releases.
// A payload or a slot that only some of those releases have is followed by its own releases in brackets.
kinds! {
    1 ALIGN "align" "Alignment" Int, PARAM | RETURN, (..);
    2 ALWAYSINLINE "alwaysinline" "AlwaysInline" Flag, FUNCTION, (..);
    3 BYVAL "byval" "ByVal" Type(9..) or Flag(..=8), PARAM, (..);
    4 INLINEHINT "inlinehint" "InlineHint" Flag, FUNCTION, (..);
    5 INREG "inreg" "InReg" Flag, PARAM | RETURN, (..);
    6 MINSIZE "minsize" "MinSize" Flag, FUNCTION, (..);
    7 NAKED "naked" "Naked" Flag, FUNCTION, (..);
    8 NEST "nest" "Nest" Flag, PARAM, (..);
    9 NOALIAS "noalias" "NoAlias" Flag, PARAM | RETURN, (..);
    10 NOBUILTIN "nobuiltin" "NoBuiltin" Flag, FUNCTION, (3.3..);
    11 NOCAPTURE "nocapture" "NoCapture" Flag, PARAM, (..=20);
    12 NODUPLICATE "noduplicate" "NoDuplicate" Flag, FUNCTION, (3.3..);
    13 NOIMPLICITFLOAT "noimplicitfloat" "NoImplicitFloat" Flag, FUNCTION, (..);
    14 NOINLINE "noinline" "NoInline" Flag, FUNCTION, (..);
    15 NONLAZYBIND "nonlazybind" "NonLazyBind" Flag, FUNCTION, (..);
    16 NOREDZONE "noredzone" "NoRedZone" Flag, FUNCTION, (..);
    17 NORETURN "noreturn" "NoReturn" Flag, FUNCTION, (..);
    18 NOUNWIND "nounwind" "NoUnwind" Flag, FUNCTION, (..);
    19 OPTSIZE "optsize" "OptimizeForSize" Flag, FUNCTION, (..);
    20 READNONE "readnone" "ReadNone" Flag, FUNCTION(..=15) | PARAM(3.4..), (..);
    21 READONLY "readonly" "ReadOnly" Flag, FUNCTION(..=15) | PARAM(3.4..), (..);
    22 RETURNED "returned" "Returned" Flag, PARAM, (3.3..);
    23 RETURNS_TWICE "returns_twice" "ReturnsTwice" Flag, FUNCTION, (..);
    24 SIGNEXT "signext" "SExt" Flag, PARAM | RETURN, (..);
    25 ALIGNSTACK "alignstack" "StackAlignment" Int, FUNCTION | PARAM(13..) | RETURN(21..), (..);
    26 SSP "ssp" "StackProtect" Flag, FUNCTION, (..);
    27 SSPREQ "sspreq" "StackProtectReq" Flag, FUNCTION, (..);
    28 SSPSTRONG "sspstrong" "StackProtectStrong" Flag, FUNCTION, (3.3..);
    29 SRET "sret" "StructRet" Type(12..) or Flag(..=11), PARAM, (..);
    30 SANITIZE_ADDRESS "sanitize_address" "SanitizeAddress" Flag, FUNCTION, (..);
    31 SANITIZE_THREAD "sanitize_thread" "SanitizeThread" Flag, FUNCTION, (3.3..);
    32 SANITIZE_MEMORY "sanitize_memory" "SanitizeMemory" Flag, FUNCTION, (3.3..);
    33 UWTABLE "uwtable" "UWTable" Int(15..) or Flag(..=14), FUNCTION, (..);
    34 ZEROEXT "zeroext" "ZExt" Flag, PARAM | RETURN, (..);
    35 BUILTIN "builtin" "Builtin" Flag, FUNCTION, (3.4..);
    36 COLD "cold" "Cold" Flag, FUNCTION, (3.4..);
    37 OPTNONE "optnone" "OptimizeNone" Flag, FUNCTION, (3.4..);
    38 INALLOCA "inalloca" "InAlloca" Type(13..) or Flag(..=12), PARAM, (3.5..);
    39 NONNULL "nonnull" "NonNull" Flag, PARAM | RETURN, (3.5..);
    40 JUMPTABLE "jumptable" "JumpTable" Flag, FUNCTION, (3.5..);
    41 DEREFERENCEABLE "dereferenceable" "Dereferenceable" Int, PARAM | RETURN, (3.5..);
    42 DEREFERENCEABLE_OR_NULL "dereferenceable_or_null" "DereferenceableOrNull" Int, PARAM | RETURN, (3.7..);
    43 CONVERGENT "convergent" "Convergent" Flag, FUNCTION, (3.7..);
    44 SAFESTACK "safestack" "SafeStack" Flag, FUNCTION, (3.7..);
    45 ARGMEMONLY "argmemonly" "ArgMemOnly" Flag, FUNCTION, (3.7..=15);
    46 SWIFTSELF "swiftself" "SwiftSelf" Flag, PARAM, (3.9..);
    47 SWIFTERROR "swifterror" "SwiftError" Flag, PARAM, (3.9..);
    48 NORECURSE "norecurse" "NoRecurse" Flag, FUNCTION, (3.8..);
    49 INACCESSIBLEMEMONLY "inaccessiblememonly" "InaccessibleMemOnly" Flag, FUNCTION, (3.8..=15);
    50 INACCESSIBLEMEM_OR_ARGMEMONLY "inaccessiblemem_or_argmemonly" "InaccessibleMemOrArgMemOnly" Flag, FUNCTION, (3.8..=15);
    51 ALLOCSIZE "allocsize" "AllocSize" Int, FUNCTION, (3.9..);
    52 WRITEONLY "writeonly" "WriteOnly" Flag, FUNCTION(..=15) | PARAM, (3.9..);
    53 SPECULATABLE "speculatable" "Speculatable" Flag, FUNCTION, (5..);
    54 STRICTFP "strictfp" "StrictFP" Flag, FUNCTION, (6..);
    55 SANITIZE_HWADDRESS "sanitize_hwaddress" "SanitizeHWAddress" Flag, FUNCTION, (6..);
    56 NOCF_CHECK "nocf_check" "NoCfCheck" Flag, FUNCTION, (7..);
    57 OPTFORFUZZING "optforfuzzing" "OptForFuzzing" Flag, FUNCTION, (7..);
    58 SHADOWCALLSTACK "shadowcallstack" "ShadowCallStack" Flag, FUNCTION, (7..);
    59 SPECULATIVE_LOAD_HARDENING "speculative_load_hardening" "SpeculativeLoadHardening" Flag, FUNCTION, (8..);
    60 IMMARG "immarg" "ImmArg" Flag, PARAM, (9..);
    61 WILLRETURN "willreturn" "WillReturn" Flag, FUNCTION, (9..);
    62 NOFREE "nofree" "NoFree" Flag, FUNCTION | PARAM(10..), (9..);
    63 NOSYNC "nosync" "NoSync" Flag, FUNCTION, (9..);
    64 SANITIZE_MEMTAG "sanitize_memtag" "SanitizeMemTag" Flag, FUNCTION, (9..);
    65 PREALLOCATED "preallocated" "Preallocated" Type, FUNCTION | PARAM, (11..);
    66 NOMERGE "nomerge" "NoMerge" Flag, FUNCTION, (11..);
    67 NULL_POINTER_IS_VALID "null_pointer_is_valid" "NullPointerIsValid" Flag, FUNCTION, (11..);
    68 NOUNDEF "noundef" "NoUndef" Flag, PARAM | RETURN, (11..);
    69 BYREF "byref" "ByRef" Type, PARAM, (12..);
    70 MUSTPROGRESS "mustprogress" "MustProgress" Flag, FUNCTION, (12..);
    71 NOCALLBACK "nocallback" "NoCallback" Flag, FUNCTION, (12..);
    72 HOT "hot" "Hot" Flag, FUNCTION, (12..);
    73 NOPROFILE "noprofile" "NoProfile" Flag, FUNCTION, (12..);
    74 VSCALE_RANGE "vscale_range" "VScaleRange" Int, FUNCTION, (13..);
    75 SWIFTASYNC "swiftasync" "SwiftAsync" Flag, PARAM, (13..);
    76 NOSANITIZE_COVERAGE "nosanitize_coverage" "NoSanitizeCoverage" Flag, FUNCTION, (13..);
    77 ELEMENTTYPE "elementtype" "ElementType" Type, PARAM | RETURN(23..), (13..);
    78 DISABLE_SANITIZER_INSTRUMENTATION "disable_sanitizer_instrumentation" "DisableSanitizerInstrumentation" Flag, FUNCTION, (14..);
    79 NOSANITIZE_BOUNDS "nosanitize_bounds" "NoSanitizeBounds" Flag, FUNCTION, (15..);
    80 ALLOCALIGN "allocalign" "AllocAlign" Flag, PARAM, (15..);
    81 ALLOCPTR "allocptr" "AllocatedPointer" Flag, PARAM, (15..);
    82 ALLOCKIND "allockind" "AllocKind" Int, FUNCTION, (15..);
    83 PRESPLITCOROUTINE "presplitcoroutine" "PresplitCoroutine" Flag, FUNCTION, (15..);
    84 FN_RET_THUNK_EXTERN "fn_ret_thunk_extern" "FnRetThunkExtern" Flag, FUNCTION, (15..);
    85 SKIPPROFILE "skipprofile" "SkipProfile" Flag, FUNCTION, (16..);
    86 MEMORY "memory" "Memory" Int, FUNCTION, (16..);
    87 NOFPCLASS "nofpclass" "NoFPClass" Int, PARAM | RETURN, (17..);
    88 OPTDEBUG "optdebug" "OptimizeForDebugging" Flag, FUNCTION, (18..);
    89 WRITABLE "writable" "Writable" Flag, PARAM, (18..);
    90 CORO_ONLY_DESTROY_WHEN_COMPLETE "coro_only_destroy_when_complete" "CoroDestroyOnlyWhenComplete" Flag, FUNCTION, (18..);
    91 DEAD_ON_UNWIND "dead_on_unwind" "DeadOnUnwind" Flag, PARAM, (18..);
    92 RANGE "range" "Range" Range, PARAM | RETURN, (19..);
    93 SANITIZE_NUMERICAL_STABILITY "sanitize_numerical_stability" "SanitizeNumericalStability" Flag, FUNCTION, (19..);
    94 INITIALIZES "initializes" "Initializes" RangeList, PARAM, (19..);
    95 HYBRID_PATCHABLE "hybrid_patchable" "HybridPatchable" Flag, FUNCTION, (19..);
    96 SANITIZE_REALTIME "sanitize_realtime" "SanitizeRealtime" Flag, FUNCTION, (20..);
    97 SANITIZE_REALTIME_BLOCKING "sanitize_realtime_blocking" "SanitizeRealtimeBlocking" Flag, FUNCTION, (20..);
    98 CORO_ELIDE_SAFE "coro_elide_safe" "CoroElideSafe" Flag, FUNCTION, (20..);
    99 NOEXT "noext" "NoExt" Flag, PARAM | RETURN, (20..);
    100 NODIVERGENCESOURCE "nodivergencesource" "NoDivergenceSource" Flag, FUNCTION, (20..);
    101 SANITIZE_TYPE "sanitize_type" "SanitizeType" Flag, FUNCTION, (20..);
    102 CAPTURES "captures" "Captures" Int, PARAM, (20..);
    103 DEAD_ON_RETURN "dead_on_return" "DeadOnReturn" Int(23..) or Flag(..=22), PARAM, (21..);
    104 SANITIZE_ALLOC_TOKEN "sanitize_alloc_token" "SanitizeAllocToken" Flag, FUNCTION, (22..);
    105 NOCREATEUNDEFORPOISON "nocreateundeforpoison" "NoCreateUndefOrPoison" Flag, FUNCTION, (22..);
    106 DENORMAL_FPENV "denormal_fpenv" "DenormalFPEnv" Int, FUNCTION, (23..);
    107 NOOUTLINE "nooutline" "NoOutline" Flag, FUNCTION, (23..);
    108 FLATTEN "flatten" "Flatten" Flag, FUNCTION, (23..);
    109 NOIPA "noipa" "NoIPA" Flag, FUNCTION, (23..);
}
