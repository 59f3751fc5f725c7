//! Attributes. A hint becomes the nearest one that the release has, and one that changes the code is never dropped.

use alloc::vec::Vec;

use bitlathe_ir::{
    Attr, AttrKind as K, AttrPayload, AttrSetId, AttrsId, Escaped, GlobalId, IdMap, MemoryEffects, Misfit, Module,
    Release, Slot, StrId,
};
use bitlathe_passes::{Result, older};
use smallvec::SmallVec;

use crate::refusal::require;
use crate::release::{Ability, is_before};

/// The attributes that can be left out. Any other that the release lacks stays, and is refused as a misfit.
#[rustfmt::skip]
const HINTS: &[K] = &[
    K::ALLOCALIGN, K::ALLOCKIND, K::ALLOCPTR, K::CAPTURES, K::CORO_ELIDE_SAFE, K::CORO_ONLY_DESTROY_WHEN_COMPLETE,
    K::DEAD_ON_RETURN, K::DEAD_ON_UNWIND, K::ELEMENTTYPE, K::FLATTEN, K::HOT, K::IMMARG, K::INITIALIZES,
    K::MUSTPROGRESS, K::NOCALLBACK, K::NOCREATEUNDEFORPOISON, K::NODIVERGENCESOURCE, K::NOEXT, K::NOFPCLASS, K::NOFREE,
    K::NOMERGE, K::NOPROFILE, K::NOSANITIZE_BOUNDS, K::NOSANITIZE_COVERAGE, K::NOSYNC, K::NOUNDEF, K::OPTDEBUG,
    K::RANGE, K::SKIPPROFILE, K::VSCALE_RANGE, K::WILLRETURN, K::WRITABLE, K::DISABLE_SANITIZER_INSTRUMENTATION,
];

/// Values that a string attribute gained: the key, the value, its first release, and an older value that is as safe.
/// Where there is none, the attribute is refused.
const NEWER_VALUES: &[(&str, &str, u8, Option<&str>)] = &[
    ("frame-pointer", "reserved", 19, Some("all")),
    ("frame-pointer", "non-leaf-no-reserve", 22, Some("non-leaf")),
    ("nvvm.blocksareclusters", "", 22, None),
];

/// Lowers lists of attributes, and remembers the results, because calls share few lists and lists share few sets.
#[derive(Default)]
pub(crate) struct OlderAttrs {
    lists: IdMap<AttrsId, Option<AttrsId>>,
    /// For a set on a function, on a result and on a parameter.
    sets: IdMap<AttrSetId, [Option<AttrSetId>; 3]>,
}

impl OlderAttrs {
    /// The list as the module's release has it. `user` is named if the list is refused.
    pub(crate) fn of(&mut self, module: &mut Module, list: AttrsId, user: GlobalId) -> Result<AttrsId> {
        if let Some(known) = self.lists[list] {
            return Ok(known);
        }
        let mut sets: SmallVec<[(Slot, AttrSetId); 8]> = module.attrs(list).into();
        for (slot, set) in &mut sets {
            let known = &mut self.sets[*set][usize::from(*slot != Slot::Function) + usize::from(*slot > Slot::Return)];
            *set = match *known {
                Some(older) => older,
                None => *known.insert(lower_set(module, *set, *slot, user)?),
            };
        }
        let older = if sets[..] == *module.attrs(list) { list } else { module.intern_attrs(&sets) };
        Ok(*self.lists[list].insert(older))
    }
}

fn lower_set(module: &mut Module, set: AttrSetId, slot: Slot, user: GlobalId) -> Result<AttrSetId> {
    let (release, mut attrs) = (module.dialect().release(), module.attr_set(set).to_vec());
    if slot == Slot::Function {
        attrs.iter_mut().try_for_each(|attr| replace_newer_value(module, attr, user))?;
        older::restore_function_attrs(module, &mut attrs, release);
        attrs.iter_mut().for_each(|attr| simplify_denormal_modes(module, attr, release));
    }
    let has = |kind| attrs.iter().any(|attr| attr.kind() == Some(kind));
    let mut older = Vec::with_capacity(attrs.len());
    for &attr in &attrs {
        let Some(kind) = attr.kind() else {
            older.push(attr);
            continue;
        };
        let fits = Misfit::of_attr(attr, slot, release).is_none();
        match attr {
            Attr::Int(K::MEMORY, word) if !fits => older.extend(MemoryEffects::from_word(word).to_attrs(release)),
            Attr::Int(K::CAPTURES, captured) if K::NOCAPTURE.releases().contains(release) => {
                older.extend((captured == 0).then_some(Attr::Flag(K::NOCAPTURE)));
            }
            Attr::Int(K::UWTABLE, table) if !fits => older.extend((table != 0).then_some(Attr::Flag(kind))),
            // Without a size, which is all ones, the promise covers the whole object.
            Attr::Int(K::DEAD_ON_RETURN, u64::MAX) if !fits && kind.releases().contains(release) => {
                older.push(Attr::Flag(kind));
            }
            Attr::Int(K::ALIGN, bytes) if !Ability::HugeAlignments.is_in(release) => {
                older.push(Attr::Int(kind, bytes.min(1 << 29)));
            }
            // The pointee now says what the attribute said.
            Attr::Type(K::BYVAL | K::SRET | K::INALLOCA, _) if kind.payload_in(release) == AttrPayload::Flag => {
                older.push(Attr::Flag(kind));
            }
            Attr::Flag(K::NOIPA) if !fits => older.extend((!has(K::ALWAYSINLINE)).then_some(Attr::Flag(K::NOINLINE))),
            Attr::Flag(K::NONNULL) if !Ability::PoisonFromNonnull.is_in(release) && !has(K::NOUNDEF) => {}
            Attr::Int(K::NOFPCLASS, _) if slot == Slot::Return && !Ability::FloatAggregates.is_in(release) => {}
            Attr::Ranges(K::RANGE, _) if has(K::IMMARG) && !Ability::ImmediateRanges.is_in(release) => {}
            _ if !fits && HINTS.contains(&kind) => {}
            _ => older.push(attr),
        }
    }
    Ok(if older == module.attr_set(set) { set } else { module.intern_attr_set(&older) })
}

fn replace_newer_value(module: &mut Module, attr: &mut Attr, user: GlobalId) -> Result<()> {
    let Attr::String(key, value) = *attr else { return Ok(()) };
    let spelled = (module.str(key), module.str(value));
    match NEWER_VALUES.iter().find(|row| (row.0.as_bytes(), row.1.as_bytes()) == spelled) {
        Some(&(.., since, Some(older))) if is_before(module.dialect().release(), since) => {
            *attr = Attr::String(key, module.intern_str(older));
            Ok(())
        }
        Some(&(.., since, None)) => {
            let construct = format_args!("the attribute \"{}\"=\"{}\"", Escaped(spelled.0), Escaped(spelled.1));
            require(module, Some(user), Release::major(since), construct)
        }
        _ => Ok(()),
    }
}

/// An older release takes `ieee` for code that must work in any mode, and before 11 has one mode for both directions.
fn simplify_denormal_modes(module: &mut Module, attr: &mut Attr, release: Release) {
    let Attr::String(key, value) = *attr else { return };
    if !Ability::DynamicDenormals.is_in(release) && module.str(key).starts_with(b"denormal-fp-math") {
        let count = if Ability::DenormalInputModes.is_in(release) { 2 } else { 1 };
        let modes = module.str(value).split(|&byte| byte == b',').take(count);
        let modes = modes.map(|mode| if mode == b"dynamic" { b"ieee" } else { mode }).collect::<Vec<_>>().join(&b',');
        let modes: StrId = module.intern_str(modes);
        *attr = Attr::String(key, modes);
    }
}
