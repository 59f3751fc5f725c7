//! Faults as the checks produce them: a message template and a few ids.
//!
//! They are cheap to make, copy and cache. Only the faults that get listed are put into words, by `report`.

use alloc::vec::Vec;

use crate::datalayout::DataLayoutError;
use crate::{AttrKind, Field, GlobalId, InstId, MetaId, Misfit, Op, Release, ReleaseRange, StrId, TypeId, Value};

/// How many faults of each severity are kept. The rest are only counted.
pub(super) const MAX_LISTED: usize = 1000;

/// The result of a check. A check stops at its first fault, since further faults would mostly be consequences.
pub(super) type Check<T = ()> = Result<T, FaultCause>;

/// A message in which each `{}` stands for the next detail.
#[derive(Clone, Copy)]
pub(super) struct FaultCause {
    pub(super) text: &'static str,
    pub(super) details: [Option<CauseDetail>; 3],
}

impl FaultCause {
    #[cold]
    pub(super) fn new(text: &'static str, details: &[CauseDetail]) -> Self {
        Self { text, details: core::array::from_fn(|index| details.get(index).copied()) }
    }
}

#[derive(Clone, Copy)]
pub(super) enum CauseDetail {
    Type(TypeId),
    Value(Value),
    Str(StrId),
    Word(&'static str),
    Number(u64),
    Releases(ReleaseRange),
}

macro_rules! details {
    ($($source:ty => $make:expr,)*) => {$(
        impl From<$source> for CauseDetail {
            fn from(source: $source) -> Self {
                ($make)(source)
            }
        }
    )*};
}

details! {
    TypeId => CauseDetail::Type,
    Value => CauseDetail::Value,
    GlobalId => |id: GlobalId| CauseDetail::Value(id.into()),
    StrId => CauseDetail::Str,
    &'static str => CauseDetail::Word,
    AttrKind => |kind: AttrKind| CauseDetail::Word(kind.keyword()),
    Field => |field: Field| CauseDetail::Word(field.keyword()),
    ReleaseRange => CauseDetail::Releases,
    Release => |release| CauseDetail::Releases(ReleaseRange::new(release, release)),
    u64 => CauseDetail::Number,
    u32 => |number: u32| CauseDetail::Number(number.into()),
    usize => |number: usize| CauseDetail::Number(number as u64),
}

macro_rules! cause {
    ($text:literal $(, $detail:expr)* $(,)?) => {
        $crate::verify::cause::FaultCause::new($text, &[$($detail.into()),*])
    };
}

/// Returns a [`FaultCause`] unless the condition holds.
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

/// The fault of a construct that only later releases have. `what` is a short phrase, with a `{}` for `name`.
macro_rules! too_new {
    ($module:expr, $releases:expr, $what:literal $(, $name:expr)?) => {
        $crate::verify::cause::FaultCause::new(
            concat!($what, " needs {}, but the module is for {}"),
            &[$($name.into(),)? $releases.into(), $module.dialect().release().into()],
        )
    };
}
pub(super) use too_new;

pub(super) fn wrong_operands(op: &Op) -> FaultCause {
    cause!("`{}` has the wrong number or kind of operands", op.mnemonic())
}

/// Where a fault is. If no field is set, the fault is in the module as a whole.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct FaultSite {
    pub(super) global: Option<GlobalId>,
    pub(super) inst: Option<InstId>,
    pub(super) node: Option<MetaId>,
}

impl FaultSite {
    pub(super) fn global(global: GlobalId) -> Self {
        Self { global: Some(global), ..Self::default() }
    }

    pub(super) fn node(node: MetaId) -> Self {
        Self { node: Some(node), ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FaultSeverity {
    Fatal,
    /// The module is valid once its debug info is stripped.
    DebugInfo,
}

/// The faults found so far.
#[derive(Default)]
pub(super) struct FaultLists {
    pub(super) data_layout: Option<DataLayoutError>,
    /// The constructs that are too new for the release. They are fatal too.
    pub(super) misfits: Vec<Misfit>,
    pub(super) fatal: FaultListing,
    pub(super) debug_info: FaultListing,
}

#[derive(Default)]
pub(super) struct FaultListing {
    pub(super) listed: Vec<(FaultSite, FaultCause)>,
    pub(super) count: usize,
}

impl FaultListing {
    #[cold]
    fn extend(&mut self, faults: &[(FaultSite, FaultCause)], count: usize) {
        self.listed.extend(faults.iter().take(MAX_LISTED - self.listed.len()));
        self.count += count;
    }
}

impl FaultLists {
    /// Records the fault, if the check failed.
    #[inline]
    pub(super) fn note(&mut self, severity: FaultSeverity, site: FaultSite, check: Check) {
        if let Err(cause) = check {
            let listing = if severity == FaultSeverity::Fatal { &mut self.fatal } else { &mut self.debug_info };
            listing.extend(&[(site, cause)], 1);
        }
    }

    #[inline]
    pub(super) fn fatal(&mut self, site: FaultSite, check: Check) {
        self.note(FaultSeverity::Fatal, site, check);
    }

    /// Records a construct that is too new for the release, if there is one.
    #[inline]
    pub(super) fn note_misfit(&mut self, site: FaultSite, misfit: Option<Misfit>) {
        if let Some(mut misfit) = misfit
            && self.misfits.len() < MAX_LISTED
        {
            (misfit.global, misfit.inst) = (site.global, site.inst);
            self.misfits.push(misfit);
        }
    }

    pub(super) fn append(&mut self, later: Self) {
        self.misfits.extend(later.misfits);
        self.fatal.extend(&later.fatal.listed, later.fatal.count);
        self.debug_info.extend(&later.debug_info.listed, later.debug_info.count);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.data_layout.is_none() && self.misfits.is_empty() && self.fatal.count == 0 && self.debug_info.count == 0
    }
}
