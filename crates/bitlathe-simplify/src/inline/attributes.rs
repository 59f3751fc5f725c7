//! Whether two functions' attributes allow one to be inlined into the other, and what the caller's become.

use alloc::vec::Vec;

use bitlathe_ir::analysis::DenormalModes;
use bitlathe_ir::{Attr, AttrKind, AttrSetId, Function, GlobalId, GlobalKind, Module, Slot};
use hashbrown::HashMap;

/// These say how a function's code is instrumented or behaves. Optional inlining does not move code across a difference.
const MATCHING_KINDS: [AttrKind; 14] = [
    AttrKind::SANITIZE_ADDRESS,
    AttrKind::SANITIZE_HWADDRESS,
    AttrKind::SANITIZE_MEMORY,
    AttrKind::SANITIZE_MEMTAG,
    AttrKind::SANITIZE_THREAD,
    AttrKind::SANITIZE_TYPE,
    AttrKind::SANITIZE_NUMERICAL_STABILITY,
    AttrKind::SANITIZE_REALTIME,
    AttrKind::SANITIZE_REALTIME_BLOCKING,
    AttrKind::DISABLE_SANITIZER_INSTRUMENTATION,
    AttrKind::SAFESTACK,
    AttrKind::SHADOWCALLSTACK,
    AttrKind::NOPROFILE,
    AttrKind::SANITIZE_ALLOC_TOKEN,
];
const MATCHING_KEYS: [&str; 5] =
    ["sign-return-address", "use-soft-float", "amdgpu-ieee", "amdgpu-dx10-clamp", "instrument-function-entry"];

/// Calling these functions switches the processor's mode, which inlined code would not do.
const MODE_SWITCHING_KEYS: [&[u8]; 3] = [b"aarch64_pstate_", b"aarch64_new_", b"cmse_nonsecure_"];

/// Permissions that hold for the caller afterwards only if both functions gave them.
const PERMISSION_KEYS: [&str; 6] = [
    "less-precise-fpmad",
    "no-infs-fp-math",
    "no-nans-fp-math",
    "no-signed-zeros-fp-math",
    "approx-func-fp-math",
    "unsafe-fp-math",
];

/// Restrictions that hold for the caller afterwards if either function had them.
const RESTRICTION_KINDS: [AttrKind; 3] =
    [AttrKind::NOIMPLICITFLOAT, AttrKind::NULL_POINTER_IS_VALID, AttrKind::SPECULATIVE_LOAD_HARDENING];
const RESTRICTION_KEYS: [&str; 2] = ["no-jump-tables", "null-pointer-is-valid"];

/// The levels of stack protection, the strongest first.
const STACK_PROTECTION: [AttrKind; 3] = [AttrKind::SSPREQ, AttrKind::SSPSTRONG, AttrKind::SSP];

/// A vector of up to this many bits is passed in the same way with and without AVX.
pub(super) const NARROW_VECTOR_BITS: u64 = 128;

/// What follows from the function attributes of a caller and a callee.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pairing {
    /// Whether the callee's code is correct in the caller.
    pub(super) is_possible: bool,
    /// Whether it is also compiled there as it was in the callee.
    pub(super) is_harmless: bool,
    /// Whether the callee's own calls would pass wide vectors in the same registers there.
    pub(super) keeps_vector_registers: bool,
    /// Whether the callee's arithmetic would treat denormal numbers in the same way there.
    pub(super) keeps_denormals: bool,
}

/// Remembers the answers by attribute set, since a module's functions share a few sets with long lists of features.
#[derive(Default)]
pub(super) struct Pairings {
    pairings: HashMap<[AttrSetId; 2], Pairing>,
    merged: HashMap<[AttrSetId; 2], AttrSetId>,
}

impl Pairings {
    /// Compares two functions. `needs_personality` says whether the callee handles exceptions.
    pub(super) fn of(
        &mut self,
        module: &Module,
        caller: GlobalId,
        callee: GlobalId,
        needs_personality: bool,
    ) -> Pairing {
        let sets = [caller, callee].map(|function| function_set(module, function));
        let pairing = *self.pairings.entry(sets).or_insert_with(|| compare(sets.map(|set| Attrs { module, set })));
        let [outer, inner] = [caller, callee].map(|function| parts(module, function));
        let personalities = outer.personality.zip(inner.personality).filter(|_| needs_personality);
        let runtimes_agree = (outer.gc.is_empty() || inner.gc.is_empty() || outer.gc == inner.gc)
            && personalities.is_none_or(|(a, b)| module.strip_pointer_casts(a) == module.strip_pointer_casts(b));
        Pairing { is_possible: pairing.is_possible && runtimes_agree, ..pairing }
    }

    /// Gives the caller what the code of the callee needs, now that the code is part of it.
    pub(super) fn merge(&mut self, module: &mut Module, caller: GlobalId, callee: GlobalId, needs_personality: bool) {
        let sets = [caller, callee].map(|function| function_set(module, function));
        let merged = *self.merged.entry(sets).or_insert_with(|| {
            let attrs = merge(sets.map(|set| Attrs { module, set }));
            module.intern_attr_set(&attrs)
        });
        if merged != sets[0] {
            let others = module.attrs(module.global(caller).attrs).iter().filter(|&&(slot, _)| slot != Slot::Function);
            let list: Vec<_> = others.copied().chain([(Slot::Function, merged)]).collect();
            module.global_mut(caller).attrs = module.intern_attrs(&list);
        }
        let inner = parts(module, callee);
        if let GlobalKind::Function(outer) = &mut module.global_mut(caller).kind {
            outer.personality = outer.personality.or(inner.personality.filter(|_| needs_personality));
            if outer.gc.is_empty() {
                outer.gc = inner.gc;
            }
        }
    }
}

fn function_set(module: &Module, function: GlobalId) -> AttrSetId {
    module.slot_set(module.global(function).attrs, Slot::Function)
}

fn parts(module: &Module, function: GlobalId) -> Function {
    module.global(function).as_function().copied().unwrap_or_default()
}

/// One function's attributes.
#[derive(Clone, Copy)]
struct Attrs<'m> {
    module: &'m Module,
    set: AttrSetId,
}

impl<'m> Attrs<'m> {
    fn all(self) -> impl Iterator<Item = Attr> + use<'m> {
        self.module.attr_set(self.set).iter().copied()
    }

    fn find(self, kind: AttrKind) -> Option<Attr> {
        self.all().find(|attr| attr.kind() == Some(kind))
    }

    /// The key and the value of a string attribute. Both are empty for any other.
    fn text_of(self, attr: Attr) -> (&'m [u8], &'m [u8]) {
        match attr {
            Attr::String(key, value) => (self.module.str(key), self.module.str(value)),
            _ => (&[], &[]),
        }
    }

    fn value(self, key: impl AsRef<[u8]>) -> Option<&'m [u8]> {
        self.all().map(|attr| self.text_of(attr)).find_map(|(other, value)| (other == key.as_ref()).then_some(value))
    }

    /// The value for `key`, unless it only states the default, as older releases of clang do.
    fn setting(self, key: &str) -> Option<&'m [u8]> {
        self.value(key).filter(|value| !matches!(*value, b"false" | b"none") || key.starts_with("amdgpu"))
    }

    fn number(self, key: impl AsRef<[u8]>) -> Option<u64> {
        core::str::from_utf8(self.value(key)?).ok()?.parse().ok()
    }

    /// Each target feature, and whether it is on. The last mention of a feature counts.
    fn features(self) -> HashMap<&'m [u8], bool> {
        let list = self.value("target-features").unwrap_or_default().split(|&byte| byte == b',');
        list.filter_map(<[u8]>::split_first).map(|(&sign, name)| (name, sign == b'+')).collect()
    }
}

fn compare([caller, callee]: [Attrs<'_>; 2]) -> Pairing {
    let (available, wanted) = (caller.features(), callee.features());
    let is_available = |name: &[u8]| available.get(name) == Some(&true);
    let has_features = wanted.iter().all(|(name, &is_on)| !is_on || is_available(name));
    // A function may turn a feature off because its code is wrong with it, as ARM assembly is under `thumb-mode`.
    let gains_refused_feature = wanted.iter().any(|(name, &is_on)| !is_on && is_available(name));
    let switches_mode = |attr| MODE_SWITCHING_KEYS.iter().any(|start| callee.text_of(attr).0.starts_with(start));
    let is_possible = has_features
        && caller.find(AttrKind::STRICTFP) == callee.find(AttrKind::STRICTFP)
        && caller.find(AttrKind::NAKED).is_none()
        && !callee.all().any(switches_mode);

    // A processor's name implies features that the list need not mention.
    let suits_processor = callee
        .value("target-cpu")
        .is_none_or(|name| matches!(name, b"generic" | b"x86-64") || caller.value("target-cpu") == Some(name));
    let keeps_denormals =
        DenormalModes::of(callee.module, callee.set).suit(DenormalModes::of(caller.module, caller.set));
    let is_harmless = suits_processor
        && !gains_refused_feature
        && keeps_denormals
        && MATCHING_KINDS.iter().all(|&kind| caller.find(kind) == callee.find(kind))
        && MATCHING_KEYS.iter().all(|key| caller.setting(key) == callee.setting(key));
    let keeps_vector_registers = vector_register_bits(&available) == vector_register_bits(&wanted);
    Pairing { is_possible, is_harmless, keeps_vector_registers, keeps_denormals }
}

/// The width of the registers in which x86 code with these features passes vectors. Other targets have only one width.
fn vector_register_bits(features: &HashMap<&[u8], bool>) -> u64 {
    let bits = |name: &[u8]| match name {
        _ if name.starts_with(b"avx512") || name.starts_with(b"avx10") => 512,
        _ if name.starts_with(b"avx") || matches!(name, b"fma" | b"fma4" | b"f16c" | b"xop") => 256,
        _ => NARROW_VECTOR_BITS,
    };
    features.iter().filter(|&(_, &is_on)| is_on).map(|(name, _)| bits(name)).max().unwrap_or(NARROW_VECTOR_BITS)
}

/// The caller's attributes after inlining. Of two with one kind or key, the later counts.
fn merge([caller, callee]: [Attrs<'_>; 2]) -> Vec<Attr> {
    let is_one_of = |keys: &[&str], key: &[u8]| keys.iter().any(|other| other.as_bytes() == key);
    let stays = |&attr: &Attr| match (attr.kind(), caller.text_of(attr)) {
        // The callee may hold a loop that is allowed to run for ever.
        (Some(AttrKind::MUSTPROGRESS), _) => callee.find(AttrKind::MUSTPROGRESS).is_some(),
        (Some(kind), _) => !STACK_PROTECTION.contains(&kind),
        (_, (key, b"true")) if is_one_of(&PERMISSION_KEYS, key) => callee.value(key) == Some(b"true"),
        // A function without this attribute may use vectors of any width.
        (_, (key @ b"min-legal-vector-width", _)) => callee.value(key).is_some(),
        _ => true,
    };
    let is_inherited = |&attr: &Attr| match (attr.kind(), callee.text_of(attr)) {
        (Some(kind), _) => RESTRICTION_KINDS.contains(&kind),
        (_, (key, b"true")) if is_one_of(&RESTRICTION_KEYS, key) => true,
        (_, (key @ b"min-legal-vector-width", _)) => {
            caller.number(key).is_some_and(|own| Some(own) < callee.number(key))
        }
        (_, (key @ b"stack-probe-size", _)) => caller.number(key).is_none_or(|own| Some(own) > callee.number(key)),
        (_, (key @ b"probe-stack", _)) => caller.value(key).is_none(),
        (_, (key, _)) => key.starts_with(b"no-builtin"),
    };
    let protection = STACK_PROTECTION.iter().find_map(|&kind| caller.find(kind).or(callee.find(kind)));
    caller.all().filter(stays).chain(callee.all().filter(is_inherited)).chain(protection).collect()
}
