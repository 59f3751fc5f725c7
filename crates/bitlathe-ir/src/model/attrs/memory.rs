//! What a function or a call may do to memory, whichever way its release spells that.

use core::fmt;
use core::ops::{BitAnd, BitOr};

use crate::model::storage::keyword::{dated_keywords, keywords};
use crate::{Attr, AttrKind, AttrsId, BundlesId, Call, GlobalId, Module, Release, ReleaseRange, Slot, Value};

keywords! {
    /// Whether some memory may be modified or referenced (read). The name is LLVM's.
    ModRef { None = "none", Read = "read", Write = "write", ReadWrite = "readwrite" }
}

impl ModRef {
    /// Whether the memory may be read.
    pub fn reads(self) -> bool {
        matches!(self, Self::Read | Self::ReadWrite)
    }

    /// Whether the memory may be written.
    pub fn writes(self) -> bool {
        matches!(self, Self::Write | Self::ReadWrite)
    }
}

dated_keywords! {
    /// A kind of memory that `memory(..)` describes on its own.
    MemoryLocation {
        /// is what the pointer arguments point to.
        Arguments = "argmem",
        /// is memory that no code in the module can name.
        Inaccessible = "inaccessiblemem",
        /// is C's `errno`. Older releases count it as other memory.
        Errno = "errnomem" (21..),
        /// is all remaining memory, such as global variables. IR text has no word for it.
        Other = "other",
        /// is state that the target defines. Older releases count it as inaccessible memory.
        Target0 = "target_mem0" (22..),
        /// is a second such state.
        Target1 = "target_mem1" (22..),
    }
}

impl MemoryLocation {
    /// The locations that `release` tells apart, in the order that it stores and prints them.
    pub fn all_in(release: Release) -> impl DoubleEndedIterator<Item = Self> + Clone {
        Self::ALL.iter().copied().filter(move |location| location.releases().contains(release))
    }

    /// The location under which `release` counts this one.
    fn counted_as(self, release: Release) -> Self {
        match self {
            _ if self.releases().contains(release) => self,
            Self::Errno => Self::Other,
            _ => Self::Inaccessible,
        }
    }
}

/// What a function or a call may do to each [`MemoryLocation`].
///
/// LLVM 16 and later spell this as `memory(..)`, and older releases as `readnone`, `argmemonly` and their like.
/// [`Module::memory_effects`] and [`Module::with_memory_effects`] translate from and to the module's own spelling.
/// `a | b` allows what either allows, and `a & b` what both allow.
///
/// ```
/// use bitlathe_ir::{AttrKind, Dialect, Global, MemoryEffects, MemoryLocation, ModRef, Module, Release, Slot, TypeId};
///
/// let mut module = Module::new(Dialect::new(Release::major(14)));
/// let (name, signature) = (module.intern_str("f"), module.function_type(TypeId::VOID, &[]));
/// let function = module.add_global(Global::function(name, signature));
///
/// module.set_memory_effects(function, MemoryEffects::NONE);
/// assert!(module.has_attr(function, Slot::Function, AttrKind::READNONE));
///
/// // A pass has added a load of a global variable.
/// module.add_memory_effects(function, MemoryEffects::only(MemoryLocation::Other, ModRef::Read));
/// assert!(module.has_attr(function, Slot::Function, AttrKind::READONLY));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct MemoryEffects(
    /// Two bits for each location, in the order of [`MemoryLocation::ALL`]. The lower bit is for reading.
    u32,
);

/// The top byte of the number in `memory(..)` is the version of its layout.
const VERSION_SHIFT: u32 = 56;
/// The first release that writes each version after version 0.
const VERSIONS: [Release; 2] = [Release::major(21), Release::major(23)];

/// The attributes that state memory effects in releases before 16. Within each list, a stronger promise comes before a
/// weaker one.
const ACCESS_FLAGS: [AttrKind; 3] = [AttrKind::READNONE, AttrKind::READONLY, AttrKind::WRITEONLY];
const LOCATION_FLAGS: [AttrKind; 3] =
    [AttrKind::ARGMEMONLY, AttrKind::INACCESSIBLEMEMONLY, AttrKind::INACCESSIBLEMEM_OR_ARGMEMONLY];

impl MemoryEffects {
    /// No memory is touched: `memory(none)`, or `readnone`.
    pub const NONE: Self = Self(0);
    /// Any memory may be read: `memory(read)`, or `readonly`.
    pub const READ: Self = Self::everywhere(ModRef::Read);
    /// Any memory may be written: `memory(write)`, or `writeonly`.
    pub const WRITE: Self = Self::everywhere(ModRef::Write);
    /// Any memory may be read and written. This is what a function without attributes may do.
    pub const ANY: Self = Self::everywhere(ModRef::ReadWrite);

    /// The same access to every location.
    pub const fn everywhere(access: ModRef) -> Self {
        Self((0x5555_5555 * access as u32) & !(u32::MAX << (2 * MemoryLocation::ALL.len())))
    }

    /// An access to one location, and none to any other.
    pub const fn only(location: MemoryLocation, access: ModRef) -> Self {
        Self::NONE.with(location, access)
    }

    /// The same effects, but with `access` to `location`.
    #[must_use]
    pub const fn with(self, location: MemoryLocation, access: ModRef) -> Self {
        let shift = 2 * location as u32;
        Self(self.0 & !(3 << shift) | (access as u32) << shift)
    }

    /// What may be done to `location`.
    pub const fn at(self, location: MemoryLocation) -> ModRef {
        ModRef::ALL[(self.0 >> (2 * location as u32) & 3) as usize]
    }

    /// Whether any memory may be read.
    pub fn reads(self) -> bool {
        self & Self::READ != Self::NONE
    }

    /// Whether any memory may be written.
    pub fn writes(self) -> bool {
        self & Self::WRITE != Self::NONE
    }

    /// Whether these effects allow everything that `other` allows.
    pub fn contains(self, other: Self) -> bool {
        self & other == other
    }

    /// Decodes the number in a `memory(..)` attribute of any release, as LLVM's reader does: target memory that the
    /// number does not mention is not touched.
    pub fn from_word(word: u64) -> Self {
        let stored = Self(word as u32) & Self::ANY;
        // Version 0 has no place for `errno`. Other memory, which included it, is stored where `errno` is now.
        if word >> VERSION_SHIFT == 0 {
            stored.with(MemoryLocation::Other, stored.at(MemoryLocation::Errno))
        } else {
            stored
        }
    }

    /// The number that `release` stores in `memory(..)`. An access to a location that the release lacks is added to
    /// the location under which the release counts it.
    pub fn to_word(self, release: Release) -> u64 {
        let effects = self.coarsened_for(release);
        let accesses =
            MemoryLocation::all_in(release).rfold(0, |word, location| word << 2 | effects.at(location) as u64);
        let version = VERSIONS.iter().filter(|&&first| first <= release).count() as u64;
        version << VERSION_SHIFT | accesses
    }

    /// The releases that understand this number in `memory(..)`.
    pub(super) fn releases_of_word(word: u64) -> ReleaseRange {
        let version = usize::from((word >> VERSION_SHIFT) as u8).min(VERSIONS.len());
        let of_version = version.checked_sub(1).map_or(AttrKind::MEMORY.since(), |index| VERSIONS[index]);
        let touched =
            MemoryLocation::ALL.iter().filter(|&&at| version > 0 && Self::from_word(word).at(at) != ModRef::None);
        touched.map(|location| location.releases()).fold(ReleaseRange::since(of_version), ReleaseRange::intersection)
    }

    /// What one attribute of a function or a call allows, or `None` if the attribute is not about memory.
    pub fn from_attr(attr: Attr) -> Option<Self> {
        let arguments = Self::only(MemoryLocation::Arguments, ModRef::ReadWrite);
        let inaccessible = Self::only(MemoryLocation::Inaccessible, ModRef::ReadWrite);
        Some(match attr {
            Attr::Int(AttrKind::MEMORY, word) => Self::from_word(word),
            Attr::Flag(AttrKind::READNONE) => Self::NONE,
            Attr::Flag(AttrKind::READONLY) => Self::READ,
            Attr::Flag(AttrKind::WRITEONLY) => Self::WRITE,
            Attr::Flag(AttrKind::ARGMEMONLY) => arguments,
            Attr::Flag(AttrKind::INACCESSIBLEMEMONLY) => inaccessible,
            Attr::Flag(AttrKind::INACCESSIBLEMEM_OR_ARGMEMONLY) => arguments | inaccessible,
            _ => return None,
        })
    }

    /// The attributes with which `release` states these effects. If the release cannot state them exactly, the
    /// attributes state the smallest effects that include them.
    pub fn to_attrs(self, release: Release) -> impl Iterator<Item = Attr> {
        let effects = self.coarsened_for(release);
        let strongest = |kinds: [AttrKind; 3]| {
            let flags = kinds.into_iter().filter(|kind| kind.releases().contains(release)).map(Attr::Flag);
            { flags }
                .find(|&flag| Self::from_attr(flag).is_some_and(|own| own.coarsened_for(release).contains(effects)))
        };
        let attrs = if AttrKind::MEMORY.releases().contains(release) {
            [(effects != Self::ANY).then(|| Attr::Int(AttrKind::MEMORY, self.to_word(release))), None]
        } else {
            [strongest(ACCESS_FLAGS), strongest(LOCATION_FLAGS).filter(|_| self != Self::NONE)]
        };
        attrs.into_iter().flatten()
    }

    /// Gives the locations that `release` cannot tell apart the union of their accesses.
    fn coarsened_for(self, release: Release) -> Self {
        let locations = || MemoryLocation::ALL.iter().map(|&location| (location, location.counted_as(release)));
        let joined = locations().fold(self, |all, (location, parent)| all | Self::only(parent, self.at(location)));
        locations().fold(joined, |all, (location, parent)| all.with(location, joined.at(parent)))
    }
}

impl BitOr for MemoryEffects {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for MemoryEffects {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl fmt::Debug for MemoryEffects {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(MemoryLocation::ALL.iter().map(|&location| (location, self.at(location)))).finish()
    }
}

/// Memory effects.
impl Module {
    /// What the attributes of a function or a call allow it to do to memory, in any release's spelling.
    ///
    /// For a call, [`call_memory_effects`](Self::call_memory_effects) also looks at the callee.
    pub fn memory_effects(&self, attrs: AttrsId) -> MemoryEffects {
        let known = self.attr_set(self.slot_set(attrs, Slot::Function)).iter().take_while(|attr| attr.kind().is_some());
        let stated = known.filter_map(|&attr| MemoryEffects::from_attr(attr)).reduce(BitAnd::bitand);
        stated.map_or(MemoryEffects::ANY, |effects| effects.coarsened_for(self.dialect().release()))
    }

    /// What a call may do to memory, by its own attributes and by those of its callee.
    pub fn call_memory_effects(&self, call: &Call, callee: Value) -> MemoryEffects {
        // An operand bundle can have effects that the callee's attributes do not mention.
        let function = callee.as_global().map(|id| self.global(id)).filter(|_| call.bundles == BundlesId::EMPTY);
        let of_callee = function.filter(|global| global.is_function()).map_or(AttrsId::EMPTY, |global| global.attrs);
        self.memory_effects(call.attrs) & self.memory_effects(of_callee)
    }

    /// The attributes of a function or a call with their memory effects replaced, in the module's own spelling.
    pub fn with_memory_effects(&mut self, attrs: AttrsId, effects: MemoryEffects) -> AttrsId {
        let others =
            self.filter_attrs(attrs, |slot, &attr| slot != Slot::Function || MemoryEffects::from_attr(attr).is_none());
        let stated: smallvec::SmallVec<[Attr; 2]> = effects.to_attrs(self.dialect().release()).collect();
        self.with_attrs(others, Slot::Function, &stated)
    }

    /// The attributes of a function or a call that now has `more` effects besides those that it states.
    ///
    /// `speculatable` goes too, since the new access may not be safe to make early.
    pub fn with_more_memory_effects(&mut self, attrs: AttrsId, more: MemoryEffects) -> AttrsId {
        if more == MemoryEffects::NONE {
            return attrs;
        }
        let stated = self.memory_effects(attrs);
        let attrs = self.without_attr(attrs, Slot::Function, AttrKind::SPECULATABLE);
        if stated.contains(more) { attrs } else { self.with_memory_effects(attrs, stated | more) }
    }

    /// Replaces what a function states about its memory effects. Its calls keep their own attributes.
    pub fn set_memory_effects(&mut self, function: GlobalId, effects: MemoryEffects) {
        self.global_mut(function).attrs = self.with_memory_effects(self.global(function).attrs, effects);
    }

    /// States that a function now has `more` effects, as [`with_more_memory_effects`](Self::with_more_memory_effects)
    /// does. The calls of the function, and the functions that hold them, need the same update.
    pub fn add_memory_effects(&mut self, function: GlobalId, more: MemoryEffects) {
        self.global_mut(function).attrs = self.with_more_memory_effects(self.global(function).attrs, more);
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use super::MemoryLocation::{Arguments, Errno, Target1};
    use super::*;
    use crate::Dialect;

    #[test]
    fn each_release_gets_its_own_number() {
        let effects =
            MemoryEffects::only(Arguments, ModRef::Read).with(Errno, ModRef::Write).with(Target1, ModRef::Read);
        let words = [16, 21, 22, 23].map(|major| effects.to_word(Release::major(major)));
        assert_eq!(words, [0b10_01_01, 1 << 56 | 0b10_01_01, 1 << 56 | 0x421, 2 << 56 | 0x421]);
        assert_eq!(MemoryEffects::from_word(words[3]), effects);
    }

    #[test]
    fn old_releases_get_the_strongest_flags_that_they_have() {
        let flags = |effects: MemoryEffects, release: &str| {
            effects.to_attrs(release.parse().unwrap()).filter_map(|attr| attr.kind()).collect::<Vec<_>>()
        };
        let writes_arguments = MemoryEffects::only(Arguments, ModRef::Write);
        assert_eq!(flags(writes_arguments, "15"), [AttrKind::WRITEONLY, AttrKind::ARGMEMONLY]);
        assert_eq!(flags(writes_arguments, "3.8"), [AttrKind::ARGMEMONLY]);
        assert_eq!(flags(writes_arguments, "3.6"), []);
        assert_eq!(flags(MemoryEffects::NONE, "15"), [AttrKind::READNONE]);
    }

    #[test]
    fn stated_effects_never_allow_less_than_was_asked_for() {
        for release in ["3.2", "3.8", "15", "16", "21", "23"] {
            let mut module = Module::new(Dialect::new(release.parse().unwrap()));
            for effects in (0..1 << 12).step_by(7).map(MemoryEffects) {
                let attrs = module.with_memory_effects(AttrsId::EMPTY, effects);
                let stated = module.memory_effects(attrs);
                assert!(stated.contains(effects) && (release != "23" || stated == effects), "{release}: {effects:?}");
            }
        }
    }
}
