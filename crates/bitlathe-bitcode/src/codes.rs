//! The numbers of blocks and records, and their names. LLVM defines the numbers in `LLVMBitCodes.h`.
//!
//! A name that starts with `OLD_` is a record that a later release replaced. It is still read, and is written for the
//! releases that had it.

use bitlathe_ir::Shape;

macro_rules! codes {
    ($(#[$doc:meta])* $group:ident { $($name:ident = $code:literal),* $(,)? }) => {
        $(#[$doc])*
        pub(crate) mod $group {
            $(pub(crate) const $name: u32 = $code;)*

            pub(crate) fn name(code: u32) -> Option<&'static str> {
                match code {
                    $($name => Some(stringify!($name)),)*
                    _ => None,
                }
            }
        }
    };
}

codes! {
    /// Block ids.
    block {
        BLOCKINFO = 0, MODULE = 8, ATTRIBUTE_LISTS = 9, ATTRIBUTE_GROUPS = 10, CONSTANTS = 11, FUNCTION = 12,
        IDENTIFICATION = 13, VALUE_NAMES = 14, METADATA = 15, ATTACHMENTS = 16, TYPES = 17, USE_LISTS = 18,
        SUMMARY_PATHS = 19, SUMMARY = 20, BUNDLE_TAGS = 21, METADATA_KINDS = 22, STRTAB = 23, FULL_LTO_SUMMARY = 24,
        SYMTAB = 25, SYNC_SCOPES = 26,
    }
}

codes! {
    /// Records of the identification block.
    identification {
        PRODUCER = 1, EPOCH = 2,
    }
}

codes! {
    /// Records of the module block.
    module {
        VERSION = 1, TRIPLE = 2, DATA_LAYOUT = 3, ASM = 4, SECTION_NAME = 5, DEPENDENT_LIBRARY = 6, VARIABLE = 7,
        FUNCTION = 8, OLD_ALIAS = 9, GC_NAME = 11, COMDAT = 12, VALUE_NAMES_OFFSET = 13, ALIAS = 14,
        METADATA_COUNT = 15, SOURCE_FILENAME = 16, HASH = 17, IFUNC = 18, ASM_PROPERTY = 19, GUIDS = 20,
    }
}

codes! {
    /// Records of both attribute blocks.
    attribute {
        MASKS = 1, LIST = 2, GROUP = 3,
    }
}

codes! {
    /// Records of the type block.
    ty {
        COUNT = 1, VOID = 2, FLOAT = 3, DOUBLE = 4, LABEL = 5, OPAQUE_STRUCT = 6, INTEGER = 7, POINTER = 8,
        OLD_FUNCTION = 9, HALF = 10, ARRAY = 11, VECTOR = 12, X86_FP80 = 13, FP128 = 14, PPC_FP128 = 15, METADATA = 16,
        X86_MMX = 17, STRUCT = 18, NAME = 19, NAMED_STRUCT = 20, FUNCTION = 21, TOKEN = 22, BFLOAT = 23, X86_AMX = 24,
        OPAQUE_POINTER = 25, TARGET = 26, BYTE = 27,
    }
}

codes! {
    /// Records of a constants block.
    constant {
        SET_TYPE = 1, NULL = 2, UNDEF = 3, INTEGER = 4, WIDE_INTEGER = 5, FLOAT = 6, AGGREGATE = 7, STRING = 8,
        C_STRING = 9, BINARY = 10, CAST = 11, OLD_GEP = 12, SELECT = 13, EXTRACT_ELEMENT = 14, INSERT_ELEMENT = 15,
        SHUFFLE = 16, COMPARE = 17, ASM_WITHOUT_DIALECT = 18, RESIZING_SHUFFLE = 19, OLD_INBOUNDS_GEP = 20,
        BLOCK_ADDRESS = 21, DATA = 22, ASM_WITHOUT_UNWIND = 23, OLD_INRANGE_GEP = 24, UNARY = 25, POISON = 26,
        DSO_LOCAL_EQUIVALENT = 27, ASM_WITHOUT_TYPE = 28, NO_CFI = 29, ASM = 30, INRANGE_GEP = 31, GEP = 32,
        OLD_PTRAUTH = 33, PTRAUTH = 34, BYTE = 35, WIDE_BYTE = 36,
    }
}

codes! {
    /// Records of the metadata, kind and attachment blocks. The codes of debug-info nodes are in the table behind `Shape`.
    metadata {
        STRING = 1, VALUE = 2, TUPLE = 3, NAME = 4, DISTINCT_TUPLE = 5, KIND = 6, OLD_TUPLE = 8, OLD_LOCAL_TUPLE = 9,
        NAMED_LIST = 10, ATTACHMENT = 11, STRINGS = 35, GLOBAL_ATTACHMENT = 36, INDEX_OFFSET = 38, INDEX = 39,
        ARG_LIST = 46,
    }
}

codes! {
    /// Records of a function block.
    function {
        BLOCK_COUNT = 1, BINARY = 2, CAST = 3, OLD_GEP = 4, OLD_SELECT = 5, EXTRACT_ELEMENT = 6, INSERT_ELEMENT = 7,
        SHUFFLE = 8, OLD_COMPARE = 9, RET = 10, BR = 11, SWITCH = 12, INVOKE = 13, UNREACHABLE = 15, PHI = 16,
        ALLOCA = 19, LOAD = 20, VA_ARG = 23, OLD_STORE = 24, EXTRACT_VALUE = 26, INSERT_VALUE = 27, COMPARE = 28,
        SELECT = 29, OLD_INBOUNDS_GEP = 30, INDIRECT_BR = 31, SAME_LOCATION = 33, CALL = 34, LOCATION = 35, FENCE = 36,
        OLD_CMPXCHG = 37, OLD_ATOMIC_RMW = 38, RESUME = 39, OLD_LANDING_PAD = 40, ATOMIC_LOAD = 41,
        OLD_ATOMIC_STORE = 42, GEP = 43, STORE = 44, ATOMIC_STORE = 45, CMPXCHG = 46, LANDING_PAD = 47,
        CLEANUP_RET = 48, CATCH_RET = 49, CATCH_PAD = 50, CLEANUP_PAD = 51, CATCH_SWITCH = 52, BUNDLE = 55, UNARY = 56,
        CALL_BR = 57, FREEZE = 58, ATOMIC_RMW = 59, BLOCK_ADDRESS_USERS = 60, DEBUG_VALUE = 61, DEBUG_DECLARE = 62,
        DEBUG_ASSIGN = 63, DEBUG_PLAIN_VALUE = 64, DEBUG_LABEL = 65, DEBUG_DECLARE_VALUE = 66,
    }
}

codes! {
    /// Records of a block of value names.
    value_name {
        VALUE = 1, BLOCK = 2, FUNCTION = 3,
    }
}

codes! {
    /// The only kind of record in STRTAB, in SYMTAB, and in the blocks of bundle tags and of sync scopes.
    table {
        ENTRY = 1,
    }
}

/// The first operand of each attribute in a group, which says what the following operands are.
pub(crate) mod attribute_form {
    pub(crate) const FLAG: u64 = 0;
    pub(crate) const INT: u64 = 1;
    pub(crate) const KEY: u64 = 3;
    pub(crate) const KEY_AND_VALUE: u64 = 4;
    pub(crate) const TYPE_OMITTED: u64 = 5;
    pub(crate) const TYPE: u64 = 6;
    pub(crate) const RANGE: u64 = 7;
    pub(crate) const RANGE_LIST: u64 = 8;
}

/// The bits around the calling convention in a `call` or `callbr` record.
pub(crate) mod call_bit {
    pub(crate) const TAIL: u64 = 1;
    pub(crate) const MUST_TAIL: u64 = 1 << 14;
    pub(crate) const EXPLICIT_TYPE: u64 = 1 << 15;
    pub(crate) const NO_TAIL: u64 = 1 << 16;
    pub(crate) const FAST_MATH: u64 = 1 << 17;
    /// An `invoke` has its calling convention in the lowest bits, and this bit in place of `EXPLICIT_TYPE`.
    pub(crate) const INVOKE_EXPLICIT_TYPE: u64 = 1 << 13;
}

/// The bits between the two parts of an `alloca` record's alignment.
pub(crate) mod alloca_bit {
    pub(crate) const INALLOCA: u64 = 1 << 5;
    pub(crate) const EXPLICIT_TYPE: u64 = 1 << 6;
    pub(crate) const SWIFTERROR: u64 = 1 << 7;
}

/// From release 23, this bit beside the operation of an `atomicrmw` means `elementwise`.
pub(crate) const ELEMENTWISE_RMW: u64 = 1 << 5;

/// From release 22, this precedes a metadata id among the operands of a bundle.
pub(crate) const METADATA_IN_BUNDLE: u64 = 0x8000_0000;

/// The name of the blocks with this id.
pub fn block_name(id: u32) -> Option<&'static str> {
    block::name(id)
}

/// The name of the records with this code, in blocks with this id.
pub fn record_name(block: u32, code: u32) -> Option<&'static str> {
    match block {
        block::IDENTIFICATION => identification::name(code),
        block::MODULE => module::name(code),
        block::ATTRIBUTE_LISTS | block::ATTRIBUTE_GROUPS => attribute::name(code),
        block::TYPES => ty::name(code),
        block::CONSTANTS => constant::name(code),
        block::METADATA | block::METADATA_KINDS | block::ATTACHMENTS => {
            metadata::name(code).or_else(|| Shape::kind_of_record(code).map(|kind| kind.keyword()))
        }
        block::FUNCTION => function::name(code),
        block::VALUE_NAMES => value_name::name(code),
        block::STRTAB | block::SYMTAB | block::BUNDLE_TAGS | block::SYNC_SCOPES => table::name(code),
        _ => None,
    }
}
