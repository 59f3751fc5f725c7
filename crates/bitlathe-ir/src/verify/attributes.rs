//! The rules on attribute lists: where each attribute may stand, and which exclude each other.

use hashbrown::HashMap;

use super::attr_kinds::AttrKindSet;
use super::attr_values::check_payload;
use super::cause::{Check, FaultCause, cause, ensure};
use super::context::VerifyContext;
use super::release::{Allowance, Rule};
use super::type_facts::TypeClass;
use crate::datalayout::Extent;
use crate::{Attr, AttrKind as K, AttrSetId, AttrsId, IdMap, Misfit, Signature, Slot, TypeId};

/// What kind of function or callee an attribute list belongs to. A few attributes are allowed only on intrinsics or on
/// inline assembly.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum AttrHolder {
    Ordinary,
    Intrinsic,
    InlineAsm,
}

/// Checks attribute lists, and remembers the verdict on each set, since most sets are used many times.
pub(super) struct AttrChecker<'c> {
    cx: &'c VerifyContext<'c>,
    sets: IdMap<AttrSetId, Option<SetSummary>>,
    causes: HashMap<AttrSetId, FaultCause>,
    /// For each set, one bit for each kind of slot. The bit says that the set's attributes have been checked against
    /// the table of releases for that kind of slot.
    dated: IdMap<AttrSetId, u8>,
    /// The first attribute that was found to be too new for the release.
    pub(super) misfit: Option<Misfit>,
}

#[derive(Clone, Copy)]
struct SetSummary {
    kinds: AttrKindSet,
    is_faulty: bool,
}

/// The attributes of pointers. LLVM's reader drops them from a value of any other type, so there they are ignored.
const OF_POINTERS: &[K] = &[
    K::BYREF,
    K::BYVAL,
    K::ELEMENTTYPE,
    K::INALLOCA,
    K::INITIALIZES,
    K::NEST,
    K::PREALLOCATED,
    K::READNONE,
    K::READONLY,
    K::SRET,
    K::SWIFTERROR,
    K::WRITABLE,
];
/// The attributes that pass the value behind a pointer in memory. Each names the type of that value.
const IN_MEMORY: &[K] = &[K::BYREF, K::BYVAL, K::INALLOCA, K::PREALLOCATED];
const ONCE_PER_LIST: &[K] = &[K::NEST, K::RETURNED, K::SRET, K::SWIFTASYNC, K::SWIFTERROR, K::SWIFTSELF];

impl<'c> AttrChecker<'c> {
    pub(super) fn new(cx: &'c VerifyContext<'c>) -> Self {
        Self { cx, sets: IdMap::default(), causes: HashMap::new(), dated: IdMap::default(), misfit: None }
    }

    #[inline]
    fn summary(&mut self, set: AttrSetId) -> SetSummary {
        self.sets[set].unwrap_or_else(|| self.summarise(set))
    }

    #[cold]
    fn summarise(&mut self, set: AttrSetId) -> SetSummary {
        let attrs = self.cx.module.attr_set(set);
        let kinds = attrs.iter().filter_map(Attr::kind).collect();
        let check = attrs
            .iter()
            .try_for_each(|&attr| check_payload(self.cx, attr))
            .and_then(|()| check_function_kinds(self.cx, kinds));
        self.causes.extend(check.err().map(|cause| (set, cause)));
        *self.sets[set].insert(SetSummary { kinds, is_faulty: check.is_err() })
    }

    #[inline]
    pub(super) fn note_misfits(&mut self, slot: Slot, set: AttrSetId) {
        let bit = match slot {
            Slot::Function => 1,
            Slot::Return => 2,
            Slot::Param(_) => 4,
        };
        if self.dated[set] & bit == 0 && self.misfit.is_none() {
            self.dated[set] |= bit;
            let known = self.cx.module.attr_set(set).iter().take_while(|attr| attr.kind().is_some());
            self.misfit = { known }.find_map(|&attr| Misfit::of_attr(attr, slot, self.cx.newest_allowed));
        }
    }

    pub(super) fn kinds_at(&mut self, list: AttrsId, slot: Slot) -> AttrKindSet {
        self.summary(self.cx.module.slot_set(list, slot)).kinds
    }

    pub(super) fn kinds_anywhere(&mut self, list: AttrsId) -> AttrKindSet {
        self.cx
            .module
            .attrs(list)
            .iter()
            .fold(AttrKindSet::default(), |all, &(_, set)| all.with(self.summary(set).kinds))
    }

    /// Checks the attributes of a function, or of a call whose arguments have `types`.
    ///
    /// Returns the kinds that appear anywhere in the list, without those that LLVM would drop.
    pub(super) fn check_list(
        &mut self,
        list: AttrsId,
        signature: Signature<'_>,
        types: &[TypeId],
        holder: AttrHolder,
    ) -> Check<AttrKindSet> {
        let (cx, mut all) = (self.cx, AttrKindSet::default());
        for &(slot, set) in cx.module.attrs(list) {
            self.note_misfits(slot, set);
            let SetSummary { mut kinds, is_faulty } = self.summary(set);
            if is_faulty {
                return Err(self.causes[&set]);
            }
            match slot {
                Slot::Function => {
                    check_slot(kinds, cx.slots.function, "a function")?;
                    if kinds.has(K::ALLOCSIZE) {
                        check_alloc_size(cx, list, signature)?;
                    }
                }
                Slot::Return => {
                    kinds = in_force(cx, kinds, signature.result);
                    check_slot(kinds, cx.slots.result, "a result")?;
                    kinds.at_most_one(&[K::NOEXT, K::SIGNEXT, K::ZEROEXT])?;
                    check_range(cx, kinds, list, slot, signature.result)?;
                }
                Slot::Param(index) => {
                    let ty =
                        *types.get(index as usize).ok_or_else(|| cause!("attributes follow the last parameter"))?;
                    kinds = in_force(cx, kinds, ty);
                    check_slot(kinds, cx.slots.param, "a parameter")?;
                    check_range(cx, kinds, list, slot, ty)?;
                    let repeated = kinds.shared_with(all).among(ONCE_PER_LIST).first();
                    repeated.map_or(Ok(()), |kind| Err(cause!("only one parameter may be `{}`", kind)))?;
                    ParamAttrs { cx, list, set, index, ty, kinds }.check(signature, types.len(), holder)?;
                }
            }
            all = all.with(kinds);
        }
        Ok(all)
    }
}

/// Removes the kinds that LLVM's reader drops from a value of type `ty`.
#[inline]
fn in_force(cx: &VerifyContext<'_>, kinds: AttrKindSet, ty: TypeId) -> AttrKindSet {
    let facts = &cx.types[ty];
    let kinds = if facts.is_scalar(TypeClass::Pointer) { kinds } else { kinds.without(AttrKindSet::of(OF_POINTERS)) };
    if facts.is_scalar(TypeClass::Int) || facts.is_scalar(TypeClass::Byte) {
        kinds
    } else {
        kinds.without(AttrKindSet::of(&[K::SIGNEXT, K::ZEROEXT]))
    }
}

#[inline]
fn check_slot(kinds: AttrKindSet, allowed: AttrKindSet, slot: &'static str) -> Check {
    kinds.without(allowed).first().map_or(Ok(()), |kind| Err(cause!("`{}` does not apply to {}", kind, slot)))
}

/// A `range` must be as wide as its integer. LLVM's reader drops it from a value of any other type.
#[inline]
fn check_range(cx: &VerifyContext<'_>, kinds: AttrKindSet, list: AttrsId, slot: Slot, ty: TypeId) -> Check {
    if kinds.has(K::RANGE)
        && cx.types[ty].class == TypeClass::Int
        && let Some(Attr::Ranges(_, range)) = cx.module.find_attr(list, slot, K::RANGE)
    {
        ensure!(cx.module.ranges(range).bits() == cx.types[ty].scalar, "`range` must be as wide as {}", ty);
    }
    Ok(())
}

/// The attributes of one parameter or argument.
struct ParamAttrs<'c> {
    cx: &'c VerifyContext<'c>,
    list: AttrsId,
    set: AttrSetId,
    index: u32,
    ty: TypeId,
    kinds: AttrKindSet,
}

impl ParamAttrs<'_> {
    #[inline]
    fn check(&self, signature: Signature<'_>, count: usize, holder: AttrHolder) -> Check {
        let (kinds, index) = (self.kinds, self.index as usize);
        kinds.at_most_one(&[K::NOEXT, K::SIGNEXT, K::ZEROEXT])?;
        kinds.at_most_one(&[K::READNONE, K::READONLY, K::WRITEONLY])?;
        let unusual = [
            K::BYREF,
            K::BYVAL,
            K::ELEMENTTYPE,
            K::IMMARG,
            K::INALLOCA,
            K::NEST,
            K::PREALLOCATED,
            K::RETURNED,
            K::SRET,
            K::WRITABLE,
        ];
        if kinds.among(&unusual).first().is_none() {
            return Ok(());
        }
        for passing in [K::SRET, K::INREG] {
            kinds.at_most_one(&[K::BYREF, K::BYVAL, K::INALLOCA, K::NEST, K::PREALLOCATED, passing])?;
        }
        for pair in
            [[K::INALLOCA, K::READONLY], [K::SRET, K::RETURNED], [K::WRITABLE, K::READNONE], [K::WRITABLE, K::READONLY]]
        {
            kinds.at_most_one(&pair)?;
        }
        ensure!(!kinds.has(K::IMMARG) || holder == AttrHolder::Intrinsic, "`immarg` is only for intrinsics");
        ensure!(
            !kinds.has(K::IMMARG) || kinds.without(AttrKindSet::of(&[K::RANGE])) == AttrKindSet::of(&[K::IMMARG]),
            "`immarg` excludes other attributes"
        );
        if kinds.has(K::IMMARG) && kinds.has(K::RANGE) {
            self.cx.require(Allowance::ImmediateRanges, "`range` beside `immarg`")?;
        }
        ensure!(
            !kinds.has(K::ELEMENTTYPE) || holder != AttrHolder::Ordinary,
            "`elementtype` is only for intrinsics and inline assembly"
        );
        ensure!(!kinds.has(K::INALLOCA) || index + 1 == count, "`inalloca` must be on the last parameter");
        let is_early = index < signature.params.len().min(2) || holder == AttrHolder::Intrinsic;
        ensure!(!kinds.has(K::SRET) || is_early, "`sret` must be on the first or second fixed parameter");
        ensure!(
            !kinds.has(K::RETURNED) || self.can_be_returned(signature.result),
            "a `returned` {} cannot be returned as {}",
            self.ty,
            signature.result
        );
        ensure!(
            !kinds.has(K::WRITABLE) || self.may_write_arguments(),
            "`writable` needs a function that may write argument memory"
        );
        self.cx.module.attr_set(self.set).iter().take_while(|attr| attr.kind().is_some()).try_for_each(|attr| {
            match *attr {
                Attr::Type(kind, ty) if kinds.has(kind) => self.check_pointee(kind, ty),
                _ => Ok(()),
            }
        })
    }

    fn check_pointee(&self, kind: K, ty: TypeId) -> Check {
        let facts = &self.cx.types[ty];
        if IN_MEMORY.contains(&kind) {
            ensure!(facts.is_sized(), "`{}` needs a type with a size, not {}", kind, ty);
            let is_huge = matches!(facts.extent, Extent::Fixed(layout) if layout.size >> 32 != 0);
            ensure!(!(is_huge && self.cx.enforces(Rule::ByvalIsBelow4GiB)), "`{}` cannot pass 4 GiB or more", kind);
        }
        self.cx.check_pointee(self.ty, ty)
    }

    fn can_be_returned(&self, result: TypeId) -> bool {
        let (from, to) = (&self.cx.types[self.ty], &self.cx.types[result]);
        let same_space =
            from.is_scalar(TypeClass::Pointer) && to.is_scalar(TypeClass::Pointer) && from.scalar == to.scalar;
        let same_size = match (from.extent, to.extent) {
            (Extent::Fixed(from), Extent::Fixed(to)) => from.bits == to.bits,
            (from, to) => from == to,
        };
        self.ty == result || same_space || (from.lanes.is_some() && to.lanes.is_some() && same_size)
    }

    fn may_write_arguments(&self) -> bool {
        const ARGMEM_WRITE: u64 = 2;
        !matches!(self.cx.module.find_attr(self.list, Slot::Function, K::MEMORY), Some(Attr::Int(_, effects)) if effects & ARGMEM_WRITE == 0)
    }
}

/// Checks the pairs of function attributes that exclude or need each other.
///
/// These kinds are refused on any other slot, so a set can be checked once without knowing where it is used.
fn check_function_kinds(cx: &VerifyContext<'_>, kinds: AttrKindSet) -> Check {
    kinds.at_most_one(&[K::ALWAYSINLINE, K::NOINLINE])?;
    kinds.at_most_one(&[K::SANITIZE_REALTIME, K::SANITIZE_REALTIME_BLOCKING])?;
    kinds.at_most_one(&[K::OPTNONE, K::OPTDEBUG, K::OPTSIZE])?;
    kinds.at_most_one(&[K::OPTNONE, K::OPTDEBUG, K::MINSIZE])?;
    ensure!(
        !kinds.has(K::OPTNONE) || kinds.has(K::NOINLINE) || !cx.enforces(Rule::OptnoneNeedsNoinline),
        "`optnone` needs `noinline`"
    );
    Ok(())
}

/// The high half of the number is the index of the size parameter. The low half is the index of the count parameter, or
/// all ones if there is none.
fn check_alloc_size(cx: &VerifyContext<'_>, list: AttrsId, signature: Signature<'_>) -> Check {
    let Some(Attr::Int(_, packed)) = cx.module.find_attr(list, Slot::Function, K::ALLOCSIZE) else { return Ok(()) };
    let is_integer =
        |index: u32| signature.params.get(index as usize).is_some_and(|&ty| cx.types[ty].is_scalar(TypeClass::Int));
    let (size, count) = ((packed >> 32) as u32, packed as u32);
    ensure!(is_integer(size) && (count == u32::MAX || is_integer(count)), "`allocsize` must name integer parameters");
    Ok(())
}
