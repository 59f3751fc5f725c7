//! Named changes to the IR, for behaviour that is not a row of one of the tables.

use super::number::Release;

macro_rules! features {
    ($($(#[$doc:meta])* $name:ident = ($major:literal, $minor:literal),)*) => {
        /// A change that one release of LLVM made, and that all later releases keep.
        ///
        /// To ask about one operation, flag, type, attribute, intrinsic or debug-info field, use its own `releases()`,
        /// which gives a [`ReleaseRange`](crate::ReleaseRange). Features are for changes of behaviour and of form.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Feature {
            $($(#[$doc])* $name,)*
        }

        impl Feature {
            /// The first release that has it.
            #[inline]
            pub const fn since(self) -> Release {
                match self {
                    $(Self::$name => Release::new($major, $minor),)*
                }
            }
        }
    };
}

features! {
    /// `addrspacecast`. Before it, `bitcast` may change the address space.
    AddrSpaceCast = (3, 4),
    /// Comdats. Before them, weak and linkonce linkage imply one.
    Comdats = (3, 5),
    /// Metadata is no longer a value, and nodes can be distinct.
    DistinctNodes = (3, 6),
    /// Debug info has nodes of its own, and is at version 3. Functions have attachments.
    DebugNodes = (3, 7),
    /// Operand bundles, tokens and funclet pads.
    OperandBundles = (3, 8),
    /// `source_filename` and ifuncs. A subprogram points to its unit, and types are no longer referred to by name.
    SubprogramUnits = (3, 9),
    /// Attachments on variables, and `DIGlobalVariableExpression`.
    VariableAttachments = (4, 0),
    /// Sync scopes other than `singlethread`.
    NamedSyncScopes = (5, 0),
    /// `dso_local`. `llvm.dbg.value` loses its offset.
    DsoLocal = (6, 0),
    /// `llvm.memcpy` and its kin lose their alignment argument.
    MemcpyWithoutAlignment = (7, 0),
    /// `fneg`, and functions outside address space 0.
    FNeg = (8, 0),
    /// `byval(T)`, `callbr`, scalable vectors and partitions.
    TypedByVal = (9, 0),
    /// `freeze`
    Freeze = (10, 0),
    /// `poison` and `sret(T)`.
    Poison = (12, 0),
    /// `inalloca(T)`, `elementtype`, `!DIArgList`, and alignment on `atomicrmw` and `cmpxchg`.
    ElementType = (13, 0),
    /// `ptr` on request, before it is the default.
    OptionalOpaquePointers = (13, 0),
    /// `ptr`. An `alloca` can leave the data layout's address space.
    OpaquePointers = (15, 0),
    /// Typed pointers are gone. `memory(..)` and target types.
    OnlyOpaquePointers = (16, 0),
    /// `nneg` and `disjoint`.
    Disjoint = (18, 0),
    /// Debug records, `nuw` and `nusw` on `getelementptr`, `inrange(..)`, and flags on `trunc`.
    DebugRecords = (19, 0),
    /// `samesign`, and fast-math flags on `fpext` and `fptrunc`. `x86_mmx` is gone.
    SameSign = (20, 0),
    /// `captures(..)`. Debug intrinsics are gone, and sizes in debug info can be references.
    Captures = (21, 0),
    /// `ptrtoaddr`. The lifetime intrinsics lose their size.
    PtrToAddr = (22, 0),
    /// When a link appends to a module flag, the flag becomes a distinct node.
    DistinctAppendedFlags = (15, 0),
    /// When a comdat loses in a link, its private members become `available_externally`.
    DropsPrivateComdatLosers = (18, 0),
    /// A link keeps an opaque struct apart from a defined struct of the same name.
    OpaqueStructsStayOpaque = (21, 0),
    /// A link lists each node of named metadata only once.
    UniqueNamedMetadata = (22, 0),
    /// In the name of an intrinsic, the name of a struct stands between `s_` and `s`.
    DelimitedStructNames = (5, 0),
    /// An entry of `llvm.global_ctors` or `llvm.global_dtors` has a third field, for the global that it belongs to.
    ConstructorKeys = (3, 5),
    /// Debug intrinsics are gone, so only debug records track variables.
    OnlyDebugRecords = (21, 0),
}
