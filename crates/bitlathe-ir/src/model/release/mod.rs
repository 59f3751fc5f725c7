//! Releases of LLVM, and what the IR of each can say. Code elsewhere asks for a [`Feature`], never for a number.

use core::fmt;
use core::str::FromStr;

use crate::{BinOp, CastOp, Op};

/// A release of LLVM: 3.2 to 3.9, then whole numbers.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Release {
    major: u8,
    minor: u8,
}

impl Release {
    /// The oldest release that is supported.
    pub const OLDEST: Self = Self::new(3, 2);
    /// The newest release that is supported. A newer one is read as far as its records are known.
    pub const NEWEST: Self = Self::major(22);

    /// The release with this version. From 4 on, the minor version does not change the format and is ignored.
    pub const fn new(major: u8, minor: u8) -> Self {
        Self { major, minor: if major < 4 { minor } else { 0 } }
    }

    /// A release from 4 on.
    pub const fn major(major: u8) -> Self {
        Self::new(major, 0)
    }

    /// The major and minor version.
    pub const fn version(self) -> (u8, u8) {
        (self.major, self.minor)
    }

    /// Whether this release has `feature`.
    #[inline]
    pub fn has(self, feature: Feature) -> bool {
        self >= feature.since()
    }

    /// Whether this release has `op` as a constant expression.
    pub fn has_constant_expression(self, op: &Op) -> bool {
        let removed_in = match op {
            Op::Gep(_) | Op::ExtractElement | Op::InsertElement | Op::ShuffleVector => return true,
            Op::Binary(BinOp::Add | BinOp::Sub | BinOp::Xor, _) => return true,
            Op::Cast(CastOp::Trunc | CastOp::PtrToInt | CastOp::PtrToAddr | CastOp::IntToPtr, _) => return true,
            Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast, _) => return true,
            Op::Binary(BinOp::Mul, _) => 21,
            Op::Binary(BinOp::Shl, _) | Op::ICmp(..) | Op::FCmp(..) => 19,
            Op::Binary(BinOp::And | BinOp::Or | BinOp::LShr | BinOp::AShr, _) | Op::Cast(..) => 18,
            Op::Select(_) => 17,
            Op::FNeg(_) => 16,
            Op::Binary(..) => 15,
            _ => return false,
        };
        self.major < removed_in
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.major < 4 { write!(f, "{}.{}", self.major, self.minor) } else { write!(f, "{}", self.major) }
    }
}

impl fmt::Debug for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "LLVM {self}")
    }
}

/// Text that does not name a supported release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected an LLVM release from {} to {}", Release::OLDEST, Release::NEWEST)]
#[non_exhaustive]
pub struct ParseReleaseError;

impl FromStr for Release {
    type Err = ParseReleaseError;

    /// Reads `19`, `3.8` or `19.1.7`.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut numbers = text.splitn(3, '.').map(|part| part.parse::<u8>().map_err(|_| ParseReleaseError));
        let mut next = || numbers.next().unwrap_or(Ok(0));
        let (release, _patch) = (Self::new(next()?, next()?), next()?);
        let known = (Self::OLDEST..=Self::NEWEST).contains(&release) && release.minor <= 9;
        known.then_some(release).ok_or(ParseReleaseError)
    }
}

macro_rules! features {
    ($($(#[$doc:meta])* $name:ident = ($major:literal, $minor:literal),)*) => {
        /// Something that the IR gained in one release and has had since.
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
}

/// Whether pointer types say what they point to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pointers {
    /// `i8*`
    Typed,
    /// `ptr`
    Opaque,
}

/// How a module tracks source variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DebugForm {
    /// Calls to `llvm.dbg.*`.
    Intrinsics,
    /// `#dbg_` records.
    Records,
}

/// What a module's IR can say. A release is not enough: 15 has both forms of pointer, and 19 both forms of debug info.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dialect {
    release: Release,
    pointers: Pointers,
    debug_form: DebugForm,
}

impl Dialect {
    /// The dialect that `release` writes by default.
    pub fn new(release: Release) -> Self {
        Self {
            release,
            pointers: if release.has(Feature::OpaquePointers) { Pointers::Opaque } else { Pointers::Typed },
            debug_form: if release.has(Feature::DebugRecords) { DebugForm::Records } else { DebugForm::Intrinsics },
        }
    }

    /// The same with another form of pointer.
    #[must_use]
    pub fn with_pointers(self, pointers: Pointers) -> Self {
        Self { pointers, ..self }
    }

    /// The same with another form of debug info.
    #[must_use]
    pub fn with_debug_form(self, debug_form: DebugForm) -> Self {
        Self { debug_form, ..self }
    }

    /// The release.
    #[inline]
    pub fn release(self) -> Release {
        self.release
    }

    /// The form of pointers.
    #[inline]
    pub fn pointers(self) -> Pointers {
        self.pointers
    }

    /// The form of debug info.
    pub fn debug_form(self) -> DebugForm {
        self.debug_form
    }

    /// Whether the release has `feature`.
    #[inline]
    pub fn has(self, feature: Feature) -> bool {
        self.release.has(feature)
    }
}

impl Default for Dialect {
    /// The dialect of the newest release.
    fn default() -> Self {
        Self::new(Release::NEWEST)
    }
}
