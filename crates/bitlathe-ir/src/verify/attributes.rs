//! Attributes. Each set is summed up once as a mask of kinds, so that a list costs a few bit tests for each slot.

use hashbrown::HashMap;

use super::cause::{Cause, Check, cause, ensure};
use super::context::Context;
use super::release::Rule;
use super::types::Class;
use super::worker::Worker;
use crate::datalayout::Extent;
use crate::{Attr, AttrKind as K, AttrPayload, AttrSetId, AttrsId, IdMap, Pointers, Signature, Slot, StrId, TypeId};

/// A set of attribute kinds, by code.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Kinds(u128);

impl Kinds {
    #[inline]
    pub(super) fn of(kinds: &[K]) -> Self {
        Self(kinds.iter().fold(0, |bits, kind| bits | 1u128.unbounded_shl(kind.code() as u32)))
    }

    #[inline]
    pub(super) fn has(self, kind: K) -> bool {
        self.among(&[kind]) != Self(0)
    }

    #[inline]
    pub(super) fn among(self, kinds: &[K]) -> Self {
        Self(self.0 & Self::of(kinds).0)
    }

    #[inline]
    pub(super) fn first(self) -> Option<K> {
        (self.0 != 0).then(|| K::from_code(self.0.trailing_zeros().into()))?
    }

    #[inline]
    fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Requires at most one of `rivals`.
    #[inline]
    fn at_most_one(self, rivals: &[K]) -> Check {
        let present = self.among(rivals);
        match (present.first(), Self(present.0 & present.0.wrapping_sub(1)).first()) {
            (Some(one), Some(other)) => Err(cause!("`{}` and `{}` exclude each other", one, other)),
            _ => Ok(()),
        }
    }
}

/// The kinds that each slot allows.
pub(super) struct Slots {
    function: Kinds,
    result: Kinds,
    param: Kinds,
}

impl Slots {
    pub(super) fn new() -> Self {
        let allowed = |slot| {
            let kinds = (1..).map_while(K::from_code).filter(|kind| kind.applies_to(slot));
            Kinds(kinds.fold(0, |bits, kind| bits | Kinds::of(&[kind]).0))
        };
        Self { function: allowed(Slot::Function), result: allowed(Slot::Return), param: allowed(Slot::Param(0)) }
    }
}

/// What has the attributes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holder {
    Ordinary,
    Intrinsic,
    InlineAsm,
}

#[derive(Default)]
pub(super) struct Memo {
    sets: IdMap<AttrSetId, Option<Summary>>,
    causes: HashMap<AttrSetId, Cause>,
}

#[derive(Clone, Copy)]
struct Summary {
    kinds: Kinds,
    is_faulty: bool,
}

/// LLVM's reader drops these from a value that is no pointer, so there they are no fault.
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
/// These pass the pointee in memory, and name its type.
const IN_MEMORY: &[K] = &[K::BYREF, K::BYVAL, K::INALLOCA, K::PREALLOCATED];
const ONCE_PER_LIST: &[K] = &[K::NEST, K::RETURNED, K::SRET, K::SWIFTASYNC, K::SWIFTERROR, K::SWIFTSELF];

impl Worker<'_> {
    #[inline]
    fn summary(&mut self, set: AttrSetId) -> Summary {
        self.attributes.sets[set].unwrap_or_else(|| self.summarise(set))
    }

    #[cold]
    fn summarise(&mut self, set: AttrSetId) -> Summary {
        let attrs = self.cx.module.attr_set(set);
        let kinds = Kinds(attrs.iter().filter_map(Attr::kind).fold(0, |bits, kind| bits | Kinds::of(&[kind]).0));
        let check = attrs
            .iter()
            .try_for_each(|&attr| check_payload(self.cx, attr))
            .and_then(|()| check_function_kinds(self.cx, kinds));
        self.attributes.causes.extend(check.err().map(|cause| (set, cause)));
        *self.attributes.sets[set].insert(Summary { kinds, is_faulty: check.is_err() })
    }

    pub(super) fn kinds_at(&mut self, list: AttrsId, slot: Slot) -> Kinds {
        self.summary(self.cx.module.slot_set(list, slot)).kinds
    }

    pub(super) fn kinds_anywhere(&mut self, list: AttrsId) -> Kinds {
        Kinds(self.cx.module.attrs(list).iter().fold(0, |bits, &(_, set)| bits | self.summary(set).kinds.0))
    }

    /// Checks the list of a function, or of a call with arguments of `types`. Gives the kinds that are in force anywhere.
    pub(super) fn check_attrs(
        &mut self,
        list: AttrsId,
        signature: Signature<'_>,
        types: &[TypeId],
        holder: Holder,
    ) -> Check<Kinds> {
        let (cx, mut all) = (self.cx, Kinds::default());
        for &(slot, set) in cx.module.attrs(list) {
            let Summary { mut kinds, is_faulty } = self.summary(set);
            if is_faulty {
                return Err(self.attributes.causes[&set]);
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
                    let repeated = Kinds(kinds.0 & all.0).among(ONCE_PER_LIST).first();
                    repeated.map_or(Ok(()), |kind| Err(cause!("only one parameter may be `{}`", kind)))?;
                    Param { cx, list, set, index, ty, kinds }.check(signature, types.len(), holder)?;
                }
            }
            all.0 |= kinds.0;
        }
        Ok(all)
    }
}

#[inline]
fn in_force(cx: &Context<'_>, kinds: Kinds, ty: TypeId) -> Kinds {
    let facts = &cx.types[ty];
    let kinds = if facts.is_scalar(Class::Pointer) { kinds } else { kinds.without(Kinds::of(OF_POINTERS)) };
    if facts.is_scalar(Class::Int) { kinds } else { kinds.without(Kinds::of(&[K::SIGNEXT, K::ZEROEXT])) }
}

#[inline]
fn check_slot(kinds: Kinds, allowed: Kinds, slot: &'static str) -> Check {
    kinds.without(allowed).first().map_or(Ok(()), |kind| Err(cause!("`{}` does not apply to {}", kind, slot)))
}

/// LLVM's reader drops a range from a value that is no integer.
#[inline]
fn check_range(cx: &Context<'_>, kinds: Kinds, list: AttrsId, slot: Slot, ty: TypeId) -> Check {
    if kinds.has(K::RANGE)
        && cx.types[ty].class == Class::Int
        && let Some(Attr::Ranges(_, range)) = cx.module.find_attr(list, slot, K::RANGE)
    {
        ensure!(cx.module.ranges(range).bits() == cx.types[ty].scalar, "`range` must be as wide as {}", ty);
    }
    Ok(())
}

struct Param<'c> {
    cx: &'c Context<'c>,
    list: AttrsId,
    set: AttrSetId,
    index: u32,
    ty: TypeId,
    kinds: Kinds,
}

impl Param<'_> {
    #[inline]
    fn check(&self, signature: Signature<'_>, count: usize, holder: Holder) -> Check {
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
        ensure!(!kinds.has(K::IMMARG) || holder == Holder::Intrinsic, "`immarg` is only for intrinsics");
        ensure!(
            !kinds.has(K::IMMARG) || kinds.without(Kinds::of(&[K::RANGE])) == Kinds::of(&[K::IMMARG]),
            "`immarg` excludes other attributes"
        );
        ensure!(
            !kinds.has(K::ELEMENTTYPE) || holder != Holder::Ordinary,
            "`elementtype` is only for intrinsics and inline assembly"
        );
        ensure!(!kinds.has(K::INALLOCA) || index + 1 == count, "`inalloca` must be on the last parameter");
        let is_early = index < signature.params.len().min(2) || holder == Holder::Intrinsic;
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
        let same_space = from.is_scalar(Class::Pointer) && to.is_scalar(Class::Pointer) && from.scalar == to.scalar;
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

/// These kinds apply only to functions, so the rules need not know the slot.
fn check_function_kinds(cx: &Context<'_>, kinds: Kinds) -> Check {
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

/// The number packs the index of the size above that of the count, which is all ones if absent.
fn check_alloc_size(cx: &Context<'_>, list: AttrsId, signature: Signature<'_>) -> Check {
    let Some(Attr::Int(_, packed)) = cx.module.find_attr(list, Slot::Function, K::ALLOCSIZE) else { return Ok(()) };
    let is_integer =
        |index: u32| signature.params.get(index as usize).is_some_and(|&ty| cx.types[ty].is_scalar(Class::Int));
    let (size, count) = ((packed >> 32) as u32, packed as u32);
    ensure!(is_integer(size) && (count == u32::MAX || is_integer(count)), "`allocsize` must name integer parameters");
    Ok(())
}

fn check_payload(cx: &Context<'_>, attr: Attr) -> Check {
    let (kind, fits) = match attr {
        Attr::String(key, value) => return check_string(cx, key, value),
        Attr::Flag(kind) => {
            let pointer_has_type =
                kind.payload() == AttrPayload::Type && cx.module.dialect().pointers() == Pointers::Typed;
            (kind, kind.payload() == AttrPayload::Flag || kind == K::UWTABLE || pointer_has_type)
        }
        Attr::Int(kind, number) => (kind, kind.payload() == AttrPayload::Int && is_valid_number(cx, kind, number)),
        Attr::Type(kind, _) => (kind, kind.payload() == AttrPayload::Type),
        Attr::Ranges(kind, words) => {
            let ranges = cx.module.ranges(words).iter();
            let count = ranges.len();
            let bounds = ranges.flat_map(|(lower, upper)| [lower[0] as i64, upper[0] as i64]);
            let fits = match kind.payload() {
                AttrPayload::Range => count == 1,
                payload => payload == AttrPayload::RangeList && count > 0 && bounds.is_sorted_by(|a, b| a < b),
            };
            (kind, fits)
        }
    };
    ensure!(fits, "`{}` has an invalid argument", kind);
    Ok(())
}

fn is_valid_number(cx: &Context<'_>, kind: K, number: u64) -> bool {
    match kind {
        K::ALIGN => number < 1 << 33,
        K::NOFPCLASS => (1..1 << 10).contains(&number),
        K::ALLOCKIND => {
            const FREE: u64 = 4;
            let (family, contents, modifiers) = (number & 7, number >> 3 & 3, number >> 3 & 7);
            family.is_power_of_two() && contents != 3 && (family != FREE || modifiers == 0)
        }
        K::VSCALE_RANGE => {
            let (least, most) = ((number >> 32) as u32, number as u32);
            let are_powers = least.is_power_of_two() && (most == 0 || most.is_power_of_two());
            (most == 0 || least <= most)
                && (least != 0 || !cx.enforces(Rule::VscaleStartsAtOne))
                && (are_powers || !cx.enforces(Rule::VscaleIsPowerOfTwo))
        }
        _ => true,
    }
}

fn check_string(cx: &Context<'_>, key: StrId, value: StrId) -> Check {
    let text = cx.module.str(value);
    let mut items = text.split(|&byte| byte == b',');
    let is_number = || str::from_utf8(text).is_ok_and(|text| text.parse::<u32>().is_ok() && !text.starts_with('+'));
    let is_boolean = matches!(text, b"" | b"true" | b"false");
    let (rule, valid) = match cx.module.str(key) {
        b"less-precise-fpmad"
        | b"no-infs-fp-math"
        | b"no-nans-fp-math"
        | b"no-signed-zeros-fp-math"
        | b"no-jump-tables"
        | b"no-inline-line-tables"
        | b"profile-sample-accurate"
        | b"use-sample-profile" => (Rule::BooleanAttributesAreChecked, is_boolean),
        b"frame-pointer" => (
            Rule::StringAttributesAreChecked,
            matches!(text, b"all" | b"non-leaf" | b"non-leaf-no-reserve" | b"none" | b"reserved"),
        ),
        b"patchable-function-entry" | b"patchable-function-prefix" => (Rule::StringAttributesAreChecked, is_number()),
        b"warn-stack-size" => (Rule::StackSizeIsNumber, is_number()),
        b"sign-return-address" => (Rule::ReturnSigningIsChecked, matches!(text, b"all" | b"non-leaf" | b"none")),
        b"sign-return-address-key" => (Rule::ReturnSigningIsChecked, matches!(text, b"a_key" | b"b_key")),
        b"branch-target-enforcement" | b"branch-protection-pauth-lr" | b"guarded-control-stack" => {
            (Rule::ReturnSigningIsChecked, is_boolean)
        }
        b"denormal-fp-math" | b"denormal-fp-math-f32" => {
            let is_mode =
                |mode: &[u8]| matches!(mode, b"" | b"ieee" | b"preserve-sign" | b"positive-zero" | b"dynamic");
            (Rule::DenormalModesAreChecked, text.splitn(2, |&byte| byte == b',').all(is_mode))
        }
        b"target-features" => {
            (Rule::FeaturesAreNotEmpty, text.is_empty() || items.all(|feature| matches!(feature, [b'+' | b'-', ..])))
        }
        _ => return Ok(()),
    };
    ensure!(valid || !cx.enforces(rule), "the attribute \"{}\" cannot be \"{}\"", key, value);
    Ok(())
}
