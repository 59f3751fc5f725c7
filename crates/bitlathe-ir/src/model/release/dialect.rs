//! A release together with the forms of pointers and debug info that a module uses.

use super::feature::Feature;
use super::number::Release;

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

/// The variety of IR that a module is written in: a release, a form of pointers and a form of debug info.
///
/// The release alone does not settle the other two. LLVM 15 has both forms of pointers, and 19 both forms of debug
/// info.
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
