//! Faults before they are put into words: cheap to make, to copy and to remember.

use alloc::vec::Vec;

use crate::datalayout::DataLayoutError;
use crate::{AttrKind, Field, GlobalId, InstId, MetaId, StrId, TypeId, Value};

/// How many faults of each severity are kept. The rest are only counted.
const MAX_LISTED: usize = 1000;

/// The first fault in what was checked. Whatever follows from it is not reported.
pub(super) type Check<T = ()> = Result<T, Cause>;

/// A message in which each `{}` stands for the next detail.
#[derive(Clone, Copy)]
pub(super) struct Cause {
    pub(super) text: &'static str,
    pub(super) details: [Option<Detail>; 3],
}

impl Cause {
    #[cold]
    pub(super) fn new(text: &'static str, details: &[Detail]) -> Self {
        Self { text, details: core::array::from_fn(|index| details.get(index).copied()) }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Detail {
    Type(TypeId),
    Value(Value),
    Str(StrId),
    Word(&'static str),
    Number(u64),
}

macro_rules! details {
    ($($source:ty => $make:expr,)*) => {$(
        impl From<$source> for Detail {
            fn from(source: $source) -> Self {
                ($make)(source)
            }
        }
    )*};
}

details! {
    TypeId => Detail::Type,
    Value => Detail::Value,
    GlobalId => |id: GlobalId| Detail::Value(id.into()),
    StrId => Detail::Str,
    &'static str => Detail::Word,
    AttrKind => |kind: AttrKind| Detail::Word(kind.keyword()),
    Field => |field: Field| Detail::Word(field.keyword()),
    u64 => Detail::Number,
    u32 => |number: u32| Detail::Number(number.into()),
    usize => |number: usize| Detail::Number(number as u64),
}

macro_rules! cause {
    ($text:literal $(, $detail:expr)* $(,)?) => {
        $crate::verify::cause::Cause::new($text, &[$($detail.into()),*])
    };
}

/// Returns a [`Cause`] unless the condition holds.
macro_rules! ensure {
    ($holds:expr, $($cause:tt)*) => {
        if !$holds {
            return Err($crate::verify::cause::cause!($($cause)*));
        }
    };
}
pub(super) use {cause, ensure};

/// Requires `what` to have type `wanted`.
#[inline]
pub(super) fn same_type(what: &'static str, got: TypeId, wanted: TypeId) -> Check {
    ensure!(got == wanted, "{} has type {}, not {}", what, got, wanted);
    Ok(())
}

/// Where a fault is. With no part, it is in the module as a whole.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Site {
    pub(super) global: Option<GlobalId>,
    pub(super) inst: Option<InstId>,
    pub(super) node: Option<MetaId>,
}

impl Site {
    pub(super) fn global(global: GlobalId) -> Self {
        Self { global: Some(global), ..Self::default() }
    }

    pub(super) fn node(node: MetaId) -> Self {
        Self { node: Some(node), ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Severity {
    Fatal,
    /// Stripping the debug info cures it.
    DebugInfo,
}

#[derive(Default)]
pub(super) struct Findings {
    pub(super) data_layout: Option<DataLayoutError>,
    pub(super) fatal: Listing,
    pub(super) debug_info: Listing,
}

#[derive(Default)]
pub(super) struct Listing {
    pub(super) listed: Vec<(Site, Cause)>,
    pub(super) count: usize,
}

impl Listing {
    #[cold]
    fn extend(&mut self, faults: &[(Site, Cause)], count: usize) {
        self.listed.extend(faults.iter().take(MAX_LISTED - self.listed.len()));
        self.count += count;
    }
}

impl Findings {
    /// Keeps the fault, if there is one.
    #[inline]
    pub(super) fn note(&mut self, severity: Severity, site: Site, check: Check) {
        if let Err(cause) = check {
            let listing = if severity == Severity::Fatal { &mut self.fatal } else { &mut self.debug_info };
            listing.extend(&[(site, cause)], 1);
        }
    }

    #[inline]
    pub(super) fn fatal(&mut self, site: Site, check: Check) {
        self.note(Severity::Fatal, site, check);
    }

    pub(super) fn append(&mut self, later: Self) {
        self.fatal.extend(&later.fatal.listed, later.fatal.count);
        self.debug_info.extend(&later.debug_info.listed, later.debug_info.count);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.data_layout.is_none() && self.fatal.count == 0 && self.debug_info.count == 0
    }
}
