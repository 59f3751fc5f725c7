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
    sort_key: &'static str,
    payload: AttrPayload,
    slots: u8,
    since: Release,
}

macro_rules! kinds {
    ($($code:literal $name:ident $word:literal $sort_key:literal $payload:ident, $slots:expr, ($major:literal, $minor:literal);)*) => {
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
            $(Row {
                keyword: $word,
                sort_key: $sort_key,
                payload: AttrPayload::$payload,
                slots: $slots,
                since: Release::new($major, $minor),
            }),*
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

    /// Text lists the attributes of one payload in order of this, LLVM's own name for the kind.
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

// Code, constant, spelling, sort key, payload, slots, first release.
kinds! {
    1 ALIGN "align" "Alignment" Int, PARAM | RETURN, (3, 2);
    2 ALWAYSINLINE "alwaysinline" "AlwaysInline" Flag, FUNCTION, (3, 2);
    3 BYVAL "byval" "ByVal" Type, PARAM, (3, 2);
    4 INLINEHINT "inlinehint" "InlineHint" Flag, FUNCTION, (3, 2);
    5 INREG "inreg" "InReg" Flag, PARAM | RETURN, (3, 2);
    6 MINSIZE "minsize" "MinSize" Flag, FUNCTION, (3, 2);
    7 NAKED "naked" "Naked" Flag, FUNCTION, (3, 2);
    8 NEST "nest" "Nest" Flag, PARAM, (3, 2);
    9 NOALIAS "noalias" "NoAlias" Flag, PARAM | RETURN, (3, 2);
    10 NOBUILTIN "nobuiltin" "NoBuiltin" Flag, FUNCTION, (3, 3);
    11 NOCAPTURE "nocapture" "NoCapture" Flag, PARAM, (3, 2);
    12 NODUPLICATE "noduplicate" "NoDuplicate" Flag, FUNCTION, (3, 3);
    13 NOIMPLICITFLOAT "noimplicitfloat" "NoImplicitFloat" Flag, FUNCTION, (3, 2);
    14 NOINLINE "noinline" "NoInline" Flag, FUNCTION, (3, 2);
    15 NONLAZYBIND "nonlazybind" "NonLazyBind" Flag, FUNCTION, (3, 2);
    16 NOREDZONE "noredzone" "NoRedZone" Flag, FUNCTION, (3, 2);
    17 NORETURN "noreturn" "NoReturn" Flag, FUNCTION, (3, 2);
    18 NOUNWIND "nounwind" "NoUnwind" Flag, FUNCTION, (3, 2);
    19 OPTSIZE "optsize" "OptimizeForSize" Flag, FUNCTION, (3, 2);
    20 READNONE "readnone" "ReadNone" Flag, FUNCTION | PARAM, (3, 2);
    21 READONLY "readonly" "ReadOnly" Flag, FUNCTION | PARAM, (3, 2);
    22 RETURNED "returned" "Returned" Flag, PARAM, (3, 3);
    23 RETURNS_TWICE "returns_twice" "ReturnsTwice" Flag, FUNCTION, (3, 2);
    24 SIGNEXT "signext" "SExt" Flag, PARAM | RETURN, (3, 2);
    25 ALIGNSTACK "alignstack" "StackAlignment" Int, FUNCTION | PARAM | RETURN, (3, 2);
    26 SSP "ssp" "StackProtect" Flag, FUNCTION, (3, 2);
    27 SSPREQ "sspreq" "StackProtectReq" Flag, FUNCTION, (3, 2);
    28 SSPSTRONG "sspstrong" "StackProtectStrong" Flag, FUNCTION, (3, 3);
    29 SRET "sret" "StructRet" Type, PARAM, (3, 2);
    30 SANITIZE_ADDRESS "sanitize_address" "SanitizeAddress" Flag, FUNCTION, (3, 2);
    31 SANITIZE_THREAD "sanitize_thread" "SanitizeThread" Flag, FUNCTION, (3, 3);
    32 SANITIZE_MEMORY "sanitize_memory" "SanitizeMemory" Flag, FUNCTION, (3, 3);
    33 UWTABLE "uwtable" "UWTable" Int, FUNCTION, (3, 2);
    34 ZEROEXT "zeroext" "ZExt" Flag, PARAM | RETURN, (3, 2);
    35 BUILTIN "builtin" "Builtin" Flag, FUNCTION, (3, 4);
    36 COLD "cold" "Cold" Flag, FUNCTION, (3, 4);
    37 OPTNONE "optnone" "OptimizeNone" Flag, FUNCTION, (3, 4);
    38 INALLOCA "inalloca" "InAlloca" Type, PARAM, (3, 5);
    39 NONNULL "nonnull" "NonNull" Flag, PARAM | RETURN, (3, 5);
    40 JUMPTABLE "jumptable" "JumpTable" Flag, FUNCTION, (3, 5);
    41 DEREFERENCEABLE "dereferenceable" "Dereferenceable" Int, PARAM | RETURN, (3, 5);
    42 DEREFERENCEABLE_OR_NULL "dereferenceable_or_null" "DereferenceableOrNull" Int, PARAM | RETURN, (3, 7);
    43 CONVERGENT "convergent" "Convergent" Flag, FUNCTION, (3, 7);
    44 SAFESTACK "safestack" "SafeStack" Flag, FUNCTION, (3, 7);
    45 ARGMEMONLY "argmemonly" "ArgMemOnly" Flag, FUNCTION, (3, 7);
    46 SWIFTSELF "swiftself" "SwiftSelf" Flag, PARAM, (3, 9);
    47 SWIFTERROR "swifterror" "SwiftError" Flag, PARAM, (3, 9);
    48 NORECURSE "norecurse" "NoRecurse" Flag, FUNCTION, (3, 8);
    49 INACCESSIBLEMEMONLY "inaccessiblememonly" "InaccessibleMemOnly" Flag, FUNCTION, (3, 8);
    50 INACCESSIBLEMEM_OR_ARGMEMONLY "inaccessiblemem_or_argmemonly" "InaccessibleMemOrArgMemOnly" Flag, FUNCTION, (3, 8);
    51 ALLOCSIZE "allocsize" "AllocSize" Int, FUNCTION, (3, 9);
    52 WRITEONLY "writeonly" "WriteOnly" Flag, FUNCTION | PARAM, (3, 9);
    53 SPECULATABLE "speculatable" "Speculatable" Flag, FUNCTION, (5, 0);
    54 STRICTFP "strictfp" "StrictFP" Flag, FUNCTION, (6, 0);
    55 SANITIZE_HWADDRESS "sanitize_hwaddress" "SanitizeHWAddress" Flag, FUNCTION, (6, 0);
    56 NOCF_CHECK "nocf_check" "NoCfCheck" Flag, FUNCTION, (7, 0);
    57 OPTFORFUZZING "optforfuzzing" "OptForFuzzing" Flag, FUNCTION, (7, 0);
    58 SHADOWCALLSTACK "shadowcallstack" "ShadowCallStack" Flag, FUNCTION, (7, 0);
    59 SPECULATIVE_LOAD_HARDENING "speculative_load_hardening" "SpeculativeLoadHardening" Flag, FUNCTION, (8, 0);
    60 IMMARG "immarg" "ImmArg" Flag, PARAM, (9, 0);
    61 WILLRETURN "willreturn" "WillReturn" Flag, FUNCTION, (9, 0);
    62 NOFREE "nofree" "NoFree" Flag, FUNCTION | PARAM, (9, 0);
    63 NOSYNC "nosync" "NoSync" Flag, FUNCTION, (9, 0);
    64 SANITIZE_MEMTAG "sanitize_memtag" "SanitizeMemTag" Flag, FUNCTION, (9, 0);
    65 PREALLOCATED "preallocated" "Preallocated" Type, FUNCTION | PARAM, (11, 0);
    66 NOMERGE "nomerge" "NoMerge" Flag, FUNCTION, (11, 0);
    67 NULL_POINTER_IS_VALID "null_pointer_is_valid" "NullPointerIsValid" Flag, FUNCTION, (11, 0);
    68 NOUNDEF "noundef" "NoUndef" Flag, PARAM | RETURN, (11, 0);
    69 BYREF "byref" "ByRef" Type, PARAM, (12, 0);
    70 MUSTPROGRESS "mustprogress" "MustProgress" Flag, FUNCTION, (12, 0);
    71 NOCALLBACK "nocallback" "NoCallback" Flag, FUNCTION, (12, 0);
    72 HOT "hot" "Hot" Flag, FUNCTION, (12, 0);
    73 NOPROFILE "noprofile" "NoProfile" Flag, FUNCTION, (13, 0);
    74 VSCALE_RANGE "vscale_range" "VScaleRange" Int, FUNCTION, (13, 0);
    75 SWIFTASYNC "swiftasync" "SwiftAsync" Flag, PARAM, (13, 0);
    76 NOSANITIZE_COVERAGE "nosanitize_coverage" "NoSanitizeCoverage" Flag, FUNCTION, (13, 0);
    77 ELEMENTTYPE "elementtype" "ElementType" Type, PARAM, (13, 0);
    78 DISABLE_SANITIZER_INSTRUMENTATION "disable_sanitizer_instrumentation" "DisableSanitizerInstrumentation" Flag, FUNCTION, (14, 0);
    79 NOSANITIZE_BOUNDS "nosanitize_bounds" "NoSanitizeBounds" Flag, FUNCTION, (15, 0);
    80 ALLOCALIGN "allocalign" "AllocAlign" Flag, PARAM, (15, 0);
    81 ALLOCPTR "allocptr" "AllocatedPointer" Flag, PARAM, (15, 0);
    82 ALLOCKIND "allockind" "AllocKind" Int, FUNCTION, (15, 0);
    83 PRESPLITCOROUTINE "presplitcoroutine" "PresplitCoroutine" Flag, FUNCTION, (15, 0);
    84 FN_RET_THUNK_EXTERN "fn_ret_thunk_extern" "FnRetThunkExtern" Flag, FUNCTION, (15, 0);
    85 SKIPPROFILE "skipprofile" "SkipProfile" Flag, FUNCTION, (16, 0);
    86 MEMORY "memory" "Memory" Int, FUNCTION, (16, 0);
    87 NOFPCLASS "nofpclass" "NoFPClass" Int, PARAM | RETURN, (17, 0);
    88 OPTDEBUG "optdebug" "OptimizeForDebugging" Flag, FUNCTION, (18, 0);
    89 WRITABLE "writable" "Writable" Flag, PARAM, (18, 0);
    90 CORO_ONLY_DESTROY_WHEN_COMPLETE "coro_only_destroy_when_complete" "CoroDestroyOnlyWhenComplete" Flag, FUNCTION, (18, 0);
    91 DEAD_ON_UNWIND "dead_on_unwind" "DeadOnUnwind" Flag, PARAM, (18, 0);
    92 RANGE "range" "Range" Range, PARAM | RETURN, (19, 0);
    93 SANITIZE_NUMERICAL_STABILITY "sanitize_numerical_stability" "SanitizeNumericalStability" Flag, FUNCTION, (19, 0);
    94 INITIALIZES "initializes" "Initializes" RangeList, PARAM, (19, 0);
    95 HYBRID_PATCHABLE "hybrid_patchable" "HybridPatchable" Flag, FUNCTION, (19, 0);
    96 SANITIZE_REALTIME "sanitize_realtime" "SanitizeRealtime" Flag, FUNCTION, (20, 0);
    97 SANITIZE_REALTIME_BLOCKING "sanitize_realtime_blocking" "SanitizeRealtimeBlocking" Flag, FUNCTION, (20, 0);
    98 CORO_ELIDE_SAFE "coro_elide_safe" "CoroElideSafe" Flag, FUNCTION, (20, 0);
    99 NOEXT "noext" "NoExt" Flag, PARAM | RETURN, (20, 0);
    100 NODIVERGENCESOURCE "nodivergencesource" "NoDivergenceSource" Flag, FUNCTION, (20, 0);
    101 SANITIZE_TYPE "sanitize_type" "SanitizeType" Flag, FUNCTION, (20, 0);
    102 CAPTURES "captures" "Captures" Int, PARAM, (20, 0);
    103 DEAD_ON_RETURN "dead_on_return" "DeadOnReturn" Flag, PARAM, (21, 0);
    104 SANITIZE_ALLOC_TOKEN "sanitize_alloc_token" "SanitizeAllocToken" Flag, FUNCTION, (22, 0);
    105 NOCREATEUNDEFORPOISON "nocreateundeforpoison" "NoCreateUndefOrPoison" Flag, FUNCTION, (22, 0);
}
