//! The numbers in debug info that bitlathe acts on. `OP_DEREF` is DWARF's `DW_OP_deref`, and so on.

macro_rules! numbers {
    ($(#[$doc:meta] $visibility:vis const { $($name:ident = $number:expr,)* })*) => {
        $($(#[$doc] $visibility const $name: u64 = $number;)*)*
    };
}

numbers! {
    /// An operation of a `DIExpression`.
    pub const {
        OP_DEREF = 0x06, OP_CONSTU = 0x10, OP_CONSTS = 0x11, OP_SWAP = 0x16, OP_XDEREF = 0x18, OP_MINUS = 0x1c,
        OP_PLUS = 0x22, OP_PLUS_UCONST = 0x23, OP_BIT_PIECE = 0x9d, OP_STACK_VALUE = 0x9f, OP_FRAGMENT = 0x1000,
    }
    /// An operation that no other crate needs.
    pub(crate) const {
        OP_REGX = 0x90, OP_BREGX = 0x92, OP_DEREF_SIZE = 0x94, OP_PUSH_OBJECT_ADDRESS = 0x97, OP_CONVERT = 0x1001,
        OP_TAG_OFFSET = 0x1002, OP_ENTRY_VALUE = 0x1003, OP_IMPLICIT_POINTER = 0x1004, OP_ARG = 0x1005,
        OP_EXTRACT_BITS_SEXT = 0x1006, OP_EXTRACT_BITS_ZEXT = 0x1007,
    }
    /// A value of [`Field::Tag`](crate::Field::Tag).
    pub const {
        TAG_ENUMERATION_TYPE = 0x04, TAG_MEMBER = 0x0d, TAG_STRUCTURE_TYPE = 0x13, TAG_TYPEDEF = 0x16,
        TAG_VARIANT_PART = 0x33, TAG_UNSPECIFIED_TYPE = 0x3b,
    }
    /// A tag that no other crate needs.
    pub(crate) const {
        TAG_ARRAY_TYPE = 0x01, TAG_POINTER_TYPE = 0x0f, TAG_REFERENCE_TYPE = 0x10, TAG_VARIANT = 0x19,
        TAG_PTR_TO_MEMBER_TYPE = 0x1f, TAG_SET_TYPE = 0x20, TAG_BASE_TYPE = 0x24, TAG_VARIABLE = 0x34,
        TAG_RVALUE_REFERENCE_TYPE = 0x42, TAG_TEMPLATE_ALIAS = 0x43, TAG_PTRAUTH_TYPE = 0x4300,
    }
    /// A bit of [`Field::Flags`](crate::Field::Flags): one of LLVM's `DIFlag`s.
    pub const { FLAG_FORWARD_DECLARATION = 1 << 2, FLAG_NON_TRIVIAL = 1 << 26, }
    /// Flags that no other crate needs.
    pub(crate) const {
        FLAG_BLOCK_BY_REF = 1 << 4, FLAG_ARTIFICIAL = 1 << 6, FLAG_VECTOR = 1 << 11, FLAG_STATIC_MEMBER = 1 << 12,
        FLAGS_LVALUE_AND_RVALUE = 3 << 13, FLAGS_BY_VALUE_AND_REFERENCE = 3 << 22, FLAG_ALL_CALLS_DESCRIBED = 1 << 29,
    }
    /// A bit of [`Field::SpFlags`](crate::Field::SpFlags): one of LLVM's `DISPFlag`s.
    pub const { SP_FLAG_DEFINITION = 1 << 3, }
}
