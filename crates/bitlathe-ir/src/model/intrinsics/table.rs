//! The table of generic intrinsics: for each, its signatures and attributes in every release.
//!
//! The rows are in the folder `rows`.
//!
//! A row gives the constant, the name without `llvm.`, and one *form* for each signature that the intrinsic has had.
//! A form is its releases and then a declaration, written much as in IR text:
//!
//! ```text
//! CTLZ "ctlz" (..) "<A: int> A (A, i1 immarg) pure";
//! ```
//!
//! | In a declaration | Means |
//! | --- | --- |
//! | `<A: int, B: pointer>` | The overloaded types, in the order that they are appended to the name |
//! | `int`, `float` | Such a scalar, or a vector of them. `scalar_int` and `int_vector` allow only the one or the other |
//! | `pointer`, `vector`, `any` | A pointer, a vector, any type |
//! | `pointers_for(A)` | A vector of as many pointers as `A` has elements |
//! | `ptr`, `ptr(T)` | `ptr`, or where pointers are typed `i8*` and `T*` |
//! | `like(A, T)` | `T`, or if `A` is a vector, a vector of as many `T` |
//! | `element(A)`, `part(A, N)` | The element type of the vector `A`; a vector with an Nth of its elements |
//! | `default` | `nocallback nofree nosync nounwind willreturn` |
//! | `pure` | `default speculatable memory(none)` |
//! | `noundef[16..]` | An attribute that the intrinsic has only in these releases |
//!
//! A release gets only the attributes that it has, in its own spelling. From LLVM 14 on, they are those that LLVM
//! gives the declaration, except for `range(..)`. Older releases get those of 14, or of the form's last release.
//! That does no harm, because LLVM replaces the attributes of an intrinsic whenever it reads a module.

use core::fmt;

use super::rows::experimental::add_experimental_rows;
use super::rows::general::add_general_rows;
use super::rows::vector::add_vector_rows;
use crate::{Release, ReleaseRange};

/// An intrinsic that every target shares. Those of one target, such as `llvm.nvvm.*`, are not among these.
///
/// Each has a constant, which can be matched on.
///
/// ```
/// use bitlathe_ir::{Dialect, Intrinsic, Module, Release, TypeId};
///
/// let mut module = Module::new(Dialect::default());
/// let function = module.declare_intrinsic(Intrinsic::SMAX, &[TypeId::I32])?;
/// assert_eq!(module.global_name(function), b"llvm.smax.i32");
/// assert!(matches!(module.intrinsic(function), Some(Intrinsic::SMAX | Intrinsic::SMIN)));
/// assert_eq!(Intrinsic::SMAX.releases().first(), Release::major(12));
/// # Ok::<(), bitlathe_ir::IntrinsicError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Intrinsic(u16);

/// One signature of an intrinsic, with the releases in which the intrinsic has that signature.
#[derive(Clone, Copy)]
pub(super) struct IntrinsicForm {
    pub(super) releases: ReleaseRange,
    pub(super) declaration: &'static str,
}

impl Intrinsic {
    /// Every intrinsic of every release, in the order of their names.
    pub fn all() -> impl ExactSizeIterator<Item = Self> {
        (0..NAME_ENDS.len() as u16).map(Self)
    }

    /// The intrinsic that a function with this name stands for, in some release.
    ///
    /// As in LLVM, whatever follows the name of an overloaded intrinsic is taken for the names of its types, so both
    /// `llvm.fshl` and `llvm.fshl.i32` are [`FSHL`](Self::FSHL).
    pub fn from_name(name: impl AsRef<[u8]>) -> Option<Self> {
        let name = name.as_ref().strip_prefix(b"llvm.")?;
        // No intrinsic has a name of 64 bytes, so the search for its end stops there, however long the suffix is.
        let dots = (0..name.len().min(64)).filter(|&position| name[position] == b'.');
        let is_overloaded = |found: &Self| found.forms().any(|form| form.declaration.starts_with('<'));
        Self::with_exact_name(name)
            .or_else(|| dots.rev().find_map(|end| Self::with_exact_name(&name[..end])).filter(is_overloaded))
    }

    fn with_exact_name(name: &[u8]) -> Option<Self> {
        let position = IN_ORDER.binary_search_by_key(&name, |intrinsic| intrinsic.name().as_bytes()).ok()?;
        Some(IN_ORDER[position])
    }

    /// Its name without `llvm.` and without the names of its types: `fshl`, or `sadd.with.overflow`.
    pub fn name(self) -> &'static str {
        &NAMES[span(&NAME_ENDS, self.0.into())]
    }

    /// The releases that know it. Any other release takes its name for that of an ordinary external function, unless
    /// that release's reader converts the intrinsic.
    pub fn releases(self) -> ReleaseRange {
        let all = self.forms().map(|form| form.releases).reduce(ReleaseRange::through);
        all.unwrap_or(ReleaseRange::NONE)
    }

    /// The forms, oldest first.
    pub(super) fn forms(self) -> impl DoubleEndedIterator<Item = IntrinsicForm> + Clone {
        let form = |index: usize| IntrinsicForm { releases: FORM_RELEASES[index], declaration: declaration(index) };
        span(&FORM_ENDS, self.0.into()).map(form)
    }

    /// Whether a later release gave it another signature.
    pub(crate) fn changes_after(self, release: Release) -> bool {
        self.forms().any(|form| form.releases.first() > release)
    }

    pub(super) fn form_in(self, release: Release) -> Option<IntrinsicForm> {
        self.forms().find(|form| form.releases.contains(release))
    }
}

impl fmt::Display for Intrinsic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "llvm.{}", self.name())
    }
}

impl fmt::Debug for Intrinsic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Where each of several items ends when they are laid end to end.
const fn ends<const N: usize>(lengths: [usize; N]) -> [u32; N] {
    let (mut ends, mut index, mut end) = ([0; N], 0, 0);
    while index < N {
        end += lengths[index] as u32;
        ends[index] = end;
        index += 1;
    }
    ends
}

fn span(ends: &[u32], index: usize) -> core::ops::Range<usize> {
    index.checked_sub(1).map_or(0, |previous| ends[previous] as usize)..ends[index] as usize
}

fn declaration(form: usize) -> &'static str {
    // WebAssembly relocates nothing when it starts, and references let the many equal declarations share their bytes.
    if cfg!(target_family = "wasm") { EACH_DECLARATION[form] } else { &DECLARATIONS[span(&DECLARATION_ENDS, form)] }
}

/// The strings are joined and found by offset. A table of references would have two thousand addresses for the
/// dynamic loader to relocate each time that a program starts.
macro_rules! intrinsics {
    ($($constant:ident $name:literal $(($($releases:tt)*) $declaration:literal)+;)*) => {
        #[expect(non_camel_case_types, clippy::upper_case_acronyms, reason = "the variants only number the constants")]
        enum IntrinsicNumber { $($constant),* }

        impl Intrinsic {
            $(
                #[doc = concat!("`llvm.", $name, "`")]
                $(#[doc = concat!("\n- LLVM `", stringify!($($releases)*), "`: `", $declaration, "`")])+
                pub const $constant: Self = Self(IntrinsicNumber::$constant as u16);
            )*
        }

        const COUNT: usize = [$($name),*].len();
        const FORM_COUNT: usize = [$($($declaration),+),*].len();

        static IN_ORDER: [Intrinsic; COUNT] = [$(Intrinsic::$constant),*];
        static NAMES: &str = concat!($($name),*);
        static NAME_ENDS: [u32; COUNT] = ends([$($name.len()),*]);
        static FORM_ENDS: [u32; COUNT] = ends([$([$($declaration),+].len()),*]);
        static FORM_RELEASES: [ReleaseRange; FORM_COUNT] =
            [$($(ReleaseRange::from_notation(stringify!($($releases)*))),+),*];
        static DECLARATIONS: &str = concat!($($($declaration),+),*);
        static EACH_DECLARATION: [&str; FORM_COUNT] = [$($($declaration),+),*];
        static DECLARATION_ENDS: [u32; FORM_COUNT] = ends([$($($declaration.len()),+),*]);
    };
}

// Each macro adds its rows and calls the next. The last gets all rows, sorted by name.
add_experimental_rows! { add_vector_rows add_general_rows intrinsics }
