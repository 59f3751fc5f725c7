//! Attributes that a release respelled, or moved elsewhere.
//!
//! LLVM's text parser converts none of the old string attributes. It keeps them as strings that no pass reads, so their
//! meaning would be lost silently.

use alloc::vec::Vec;

use bitlathe_ir::analysis::DenormalModes;
use bitlathe_ir::{
    Attr, AttrKind, AttrsId, GlobalId, MemoryEffects, MemoryLocation, Module, Op, Release, ReleaseRange, RmwOp, Slot,
    Source, StrId, TypeId,
};
use smallvec::SmallVec;

use super::branch_protection;
use super::state::{Raising, since};
use crate::Result;
use crate::triple::Triple;

/// The first release in [`STRINGS`].
pub(super) const FIRST_CHANGE: Release = STRINGS[0].releases.first();

/// From this release the verifier refuses each attribute that `fits` rejects. Older ones let some of them pass.
pub(super) const CHECKED_AGAINST_TYPES: Release = Release::major(14);

/// The release from which AArch64's registers ZA and FPMR count as target memory, and no longer as inaccessible memory.
const AARCH64_TARGET_MEMORY: Release = Release::major(23);

/// A string attribute that a release replaced.
struct OldString {
    /// The releases that replace it.
    releases: ReleaseRange,
    key: &'static str,
    becomes: Becomes,
    /// Whether LLVM also converts it on a call. If not, it never had a meaning there.
    on_calls: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Becomes {
    /// `"frame-pointer"="all"` if its value is `"true"`, and otherwise `"frame-pointer"="none"`.
    FramePointer,
    /// `"frame-pointer"="non-leaf"`, unless the previous variant has already given `"frame-pointer"="all"`.
    NonLeafFramePointer,
    /// This attribute, whatever its value.
    Flag(AttrKind),
    /// This attribute if its value is `"true"`, and otherwise nothing.
    FlagIfTrue(AttrKind),
    /// The same key with no value if its value is `"true"`, and otherwise nothing.
    BareKeyIfTrue,
    /// The two modes of `denormal_fpenv` that start at this bit.
    DenormalModes(u32),
    /// The section of the function.
    Section,
    /// [`UNSAFE_ATOMIC_ATTACHMENTS`] on each floating-point `atomicrmw` of the function, if its value is `"true"`.
    AtomicAttachments,
}

const fn old(first: u8, key: &'static str, becomes: Becomes, on_calls: bool) -> OldString {
    OldString { releases: since(first), key, becomes, on_calls }
}

/// They apply in this order.
const STRINGS: &[OldString] = &[
    old(10, "no-frame-pointer-elim", Becomes::FramePointer, true),
    old(10, "no-frame-pointer-elim-non-leaf", Becomes::NonLeafFramePointer, true),
    old(11, "null-pointer-is-valid", Becomes::FlagIfTrue(AttrKind::NULL_POINTER_IS_VALID), true),
    old(19, "implicit-section-name", Becomes::Section, false),
    old(20, "amdgpu-unsafe-fp-atomics", Becomes::AtomicAttachments, false),
    old(23, "nooutline", Becomes::Flag(AttrKind::NOOUTLINE), false),
    old(23, "uniform-work-group-size", Becomes::BareKeyIfTrue, true),
    old(23, "denormal-fp-math", Becomes::DenormalModes(0), false),
    old(23, "denormal-fp-math-f32", Becomes::DenormalModes(4), false),
];

const UNSAFE_ATOMIC_ATTACHMENTS: [&str; 3] =
    ["amdgpu.no.fine.grained.host.memory", "amdgpu.no.remote.memory.access", "amdgpu.ignore.denormal.mode"];

fn strings_replaced_by(release: Release) -> impl Iterator<Item = &'static OldString> + Clone {
    STRINGS.iter().filter(move |row| row.releases.contains(release))
}

pub(super) fn any_string_is_outdated(module: &Module, to: Release) -> bool {
    strings_replaced_by(to).filter(|row| module.find_str(row.key).is_some()).any(|row| {
        let is_in = |attrs| {
            let value = module.find_string_attr(attrs, Slot::Function, row.key);
            value.is_some_and(|value| row.becomes != Becomes::BareKeyIfTrue || !value.is_empty())
        };
        let mut ops = module.bodies().flat_map(|(_, body)| body.insts().map(|inst| &body.inst(inst).op));
        module.functions().any(|id| is_in(module.global(id).attrs))
            || (row.on_calls && ops.any(|op| matches!(op, Op::Call(call) if is_in(call.attrs))))
    })
}

pub(super) fn upgrade_function(raising: &mut Raising, module: &mut Module, id: GlobalId) {
    let (old, to) = (module.global(id).attrs, raising.to());
    if old == AttrsId::EMPTY || !module.global(id).is_function() {
        return;
    }
    let memory = &mut raising.attributes;
    let new = *memory.upgraded_for_functions[old].get_or_insert_with(|| upgrade_list(module, old, to, false));
    module.global_mut(id).attrs = new;
    for row in
        strings_replaced_by(to).filter(|row| matches!(row.becomes, Becomes::Section | Becomes::AtomicAttachments))
    {
        let Some(value) = module.find_string_attr(new, Slot::Function, row.key) else { continue };
        match row.becomes {
            Becomes::Section => module.global_mut(id).section = value,
            // LLVM leaves this one on a declaration.
            _ if module.is_declaration(id) => continue,
            _ if module.str(value) == b"true" => _ = memory.unsafe_atomics.insert(id),
            _ => {}
        }
        module.remove_string_attr(id, Slot::Function, row.key);
    }
}

pub(super) fn upgrade_body(raising: &mut Raising, source: &mut dyn Source, id: GlobalId) -> Result<()> {
    let (to, memory) = (raising.to(), &mut raising.attributes);
    let has_unsafe_atomics = memory.unsafe_atomics.contains(id);
    source.module_mut().change_insts_of(id, |module, body, inst| {
        let inst = body.inst_mut(inst);
        match &mut inst.op {
            Op::Call(call) => {
                let old = call.attrs;
                call.attrs = *memory.upgraded[old].get_or_insert_with(|| upgrade_list(module, old, to, true));
            }
            Op::AtomicRmw(RmwOp::FAdd | RmwOp::FSub | RmwOp::FMax | RmwOp::FMin, _) if has_unsafe_atomics => {
                for kind in UNSAFE_ATOMIC_ATTACHMENTS {
                    let (kind, empty) = (module.intern_str(kind), module.add_tuple([]));
                    inst.attachments = module.with_attachment(inst.attachments, kind, Some(empty));
                }
            }
            _ => {}
        }
    });
    Ok(())
}

fn upgrade_list(module: &mut Module, list: AttrsId, to: Release, is_call: bool) -> AttrsId {
    let mut sets: SmallVec<[_; 8]> = module.attrs(list).into();
    for (slot, set) in &mut sets {
        let mut attrs = module.attr_set(*set).to_vec();
        if *slot == Slot::Function {
            attrs.iter_mut().for_each(|attr| upgrade_memory(module, attr, to));
            let rows = strings_replaced_by(to).filter(|row| row.on_calls || !is_call);
            replace_strings(module, &mut attrs, rows);
        }
        Attr::upgrade_all(&mut attrs, *slot, to);
        if attrs != module.attr_set(*set) {
            *set = module.intern_attr_set(&attrs);
        }
    }
    module.intern_attrs(&sets)
}

/// Stores a `memory(..)` attribute as release `to` does.
fn upgrade_memory(module: &Module, attr: &mut Attr, to: Release) {
    let is_older = attr.releases().first() < AARCH64_TARGET_MEMORY;
    let Attr::Int(AttrKind::MEMORY, word) = attr else { return };
    let mut effects = MemoryEffects::from_word(*word);
    if is_older && to >= AARCH64_TARGET_MEMORY && Triple::of(module).is_any(&["aarch64"]) {
        let access = effects.at(MemoryLocation::Inaccessible);
        let in_target_memory = |location| MemoryEffects::only(location, access);
        effects = effects | in_target_memory(MemoryLocation::Target0) | in_target_memory(MemoryLocation::Target1);
    }
    *word = effects.to_word(to);
}

fn replace_strings(module: &mut Module, attrs: &mut Vec<Attr>, rows: impl Iterator<Item = &'static OldString>) {
    let (mut frame_pointer, mut denormal_modes) = (None, None);
    for row in rows {
        let found = attrs.iter().enumerate().find_map(|(position, attr)| match *attr {
            Attr::String(key, value) if module.str(key) == row.key.as_bytes() => Some((position, key, value)),
            _ => None,
        });
        let Some((position, key, value)) = found else { continue };
        let is_true = module.str(value) == b"true";
        match row.becomes {
            Becomes::FramePointer => frame_pointer = Some(if is_true { "all" } else { "none" }),
            Becomes::NonLeafFramePointer if frame_pointer == Some("all") => {}
            Becomes::NonLeafFramePointer => frame_pointer = Some("non-leaf"),
            Becomes::Flag(kind) => attrs.push(Attr::Flag(kind)),
            Becomes::FlagIfTrue(kind) => attrs.extend(is_true.then_some(Attr::Flag(kind))),
            Becomes::BareKeyIfTrue if value.is_empty() => continue,
            Becomes::BareKeyIfTrue => attrs.extend(is_true.then_some(Attr::String(key, StrId::EMPTY))),
            Becomes::DenormalModes(shift) => {
                let Some(modes) = DenormalModes::parse_pair(module.str(value)) else { continue };
                // The modes for all types also hold for `float`, until a later row replaces the upper half.
                let others = denormal_modes.unwrap_or(0) & 0xF;
                denormal_modes = Some(if shift == 0 { modes << 4 | modes } else { modes << shift | others });
            }
            Becomes::Section | Becomes::AtomicAttachments => continue,
        }
        attrs.remove(position);
    }
    if let Some(which) = frame_pointer {
        attrs.push(Attr::String(module.intern_str("frame-pointer"), module.intern_str(which)));
    }
    attrs.extend(denormal_modes.map(|modes| Attr::Int(AttrKind::DENORMAL_FPENV, modes)));
}

/// `strictfp` on a call used to be allowed in any function, where it only kept the call from being folded.
pub(super) fn replace_stray_strictfp(_: &mut Raising, source: &mut dyn Source, id: GlobalId) -> Result<()> {
    if source.module().has_attr(id, Slot::Function, AttrKind::STRICTFP) {
        return Ok(());
    }
    source.module_mut().change_insts_of(id, |module, body, inst| {
        let is_constrained = |callee| module.global_name(callee).starts_with(b"llvm.experimental.constrained.");
        if !body.direct_callee(module, inst).is_some_and(is_constrained)
            && let Op::Call(call) = &mut body.inst_mut(inst).op
            && module.find_attr(call.attrs, Slot::Function, AttrKind::STRICTFP).is_some()
        {
            let others = module.without_attr(call.attrs, Slot::Function, AttrKind::STRICTFP);
            call.attrs = module.with_attrs(others, Slot::Function, &[Attr::Flag(AttrKind::NOBUILTIN)]);
        }
    });
    Ok(())
}

/// Drops the attributes that make no sense for the type of their parameter or result, as LLVM's reader does.
pub(super) fn fit_to_signature(_: &mut Raising, module: &mut Module, id: GlobalId) {
    let global = *module.global(id);
    let Some(signature) = module.signature(global.value_type()).filter(|_| global.attrs != AttrsId::EMPTY) else {
        return;
    };
    let (result, params) = (signature.result, SmallVec::<[TypeId; 8]>::from_slice(signature.params));
    module.global_mut(id).attrs = fitted(module, global.attrs, result, &params);
}

/// Does the same as [`fit_to_signature`] for each call.
pub(super) fn fit_to_arguments(_: &mut Raising, source: &mut dyn Source, id: GlobalId) -> Result<()> {
    source.module_mut().change_insts_of(id, |module, body, inst| {
        if let Op::Call(mut call) = body.inst(inst).op {
            let args = body.call_args(module, inst).iter();
            let types: SmallVec<[TypeId; 8]> = args.map(|&arg| body.type_of(module, arg)).collect();
            call.attrs = fitted(module, call.attrs, body.inst(inst).ty, &types);
            body.inst_mut(inst).op = Op::Call(call);
        }
    });
    Ok(())
}

fn fitted(module: &mut Module, list: AttrsId, result: TypeId, params: &[TypeId]) -> AttrsId {
    let mut misfits = Vec::new();
    // A longer list than this is invalid. Many calls could share one long list, so the rest of it is not read.
    for &(slot, set) in module.attrs(list).iter().take(params.len() + 2) {
        let ty = match slot {
            Slot::Function => None,
            Slot::Return => Some(result),
            Slot::Param(position) => params.get(position as usize).copied(),
        };
        let Some(ty) = ty else { continue };
        let kinds = module.attr_set(set).iter().map_while(Attr::kind);
        misfits.extend(kinds.filter(|&kind| !fits(module, kind, ty)).map(|kind| (slot, kind.code())));
    }
    if misfits.is_empty() || module.attrs(list).len() > params.len() + 2 {
        return list;
    }
    // The slots and the kinds within each are in order already.
    module.filter_attrs(list, |slot, attr| {
        attr.kind().is_none_or(|kind| misfits.binary_search(&(slot, kind.code())).is_err())
    })
}

fn fits(module: &Module, kind: AttrKind, ty: TypeId) -> bool {
    use AttrKind as K;
    match kind {
        K::SIGNEXT | K::ZEROEXT => module.int_bits(ty).is_some(),
        K::ALIGN => module.address_space(module.scalar_type(ty)).is_some(),
        K::NOUNDEF => ty != TypeId::VOID,
        K::BYREF | K::BYVAL | K::DEREFERENCEABLE | K::DEREFERENCEABLE_OR_NULL | K::INALLOCA | K::NEST | K::NOALIAS => {
            module.address_space(ty).is_some()
        }
        K::NOCAPTURE | K::CAPTURES | K::NONNULL | K::READNONE | K::READONLY | K::SRET | K::SWIFTERROR => {
            module.address_space(ty).is_some()
        }
        _ => true,
    }
}

/// Respells, as the older `release` does, those attributes of a function or a call that were strings in it.
///
/// For example, `denormal_fpenv` becomes `"denormal-fp-math"` again. All other attributes stay as they are.
pub fn restore_function_attrs(module: &mut Module, attrs: &mut Vec<Attr>, release: Release) {
    let mut strings: Vec<(&str, Vec<u8>)> = Vec::new();
    attrs.retain_mut(|attr| {
        let (key, value) = match *attr {
            Attr::String(key, value) => (module.str(key), module.str(value)),
            _ => (&b""[..], &b""[..]),
        };
        let mut is_replaced = false;
        for row in STRINGS.iter().filter(|row| !row.releases.contains(release)) {
            let old_value: Option<Vec<u8>> = match (row.becomes, *attr) {
                (Becomes::FramePointer, _) if key == b"frame-pointer" => {
                    Some(if value == b"all" { "true" } else { "false" }.into())
                }
                (Becomes::NonLeafFramePointer, _) if key == b"frame-pointer" => (value != b"none").then(Vec::new),
                (Becomes::Flag(kind), Attr::Flag(own)) if kind == own => Some(Vec::new()),
                (Becomes::FlagIfTrue(kind), Attr::Flag(own)) if kind == own => Some("true".into()),
                (Becomes::BareKeyIfTrue, _) if key == row.key.as_bytes() && value.is_empty() => Some("true".into()),
                (Becomes::DenormalModes(shift), Attr::Int(AttrKind::DENORMAL_FPENV, all)) => {
                    // The modes for all types default to `ieee`, and those for `float` to the modes for all types.
                    let (modes, implied) =
                        (all as usize >> shift & 0xF, if shift == 0 { 0 } else { all as usize & 0xF });
                    (modes != implied)
                        .then(|| [modes & 3, modes >> 2].map(|mode| DenormalModes::NAMES[mode]).join(&b','))
                }
                _ => continue,
            };
            strings.extend(old_value.map(|value| (row.key, value)));
            is_replaced = true;
        }
        if let Attr::String(id, StrId::EMPTY) = *attr
            && branch_protection::switch_needs_value(key, release)
        {
            *attr = Attr::String(id, module.intern_str("true"));
        }
        !is_replaced
    });
    attrs
        .extend(strings.into_iter().map(|(key, value)| Attr::String(module.intern_str(key), module.intern_str(value))));
}
