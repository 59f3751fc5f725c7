//! ARM's and AArch64's branch protection, which moved from module flags to the attributes of each function.
//!
//! This has to happen before a link. Afterwards the flags of all inputs are merged, and no longer say which functions
//! had asked for protection.

use bitlathe_ir::{FlagBehavior, GlobalId, Module, Release, Slot, Source};

use super::state::{BranchProtection, Raising};
use crate::triple::Triple;

/// The release from which the back ends look only at attributes.
///
/// LLVM's reader does not convert the flags until [`BY_READER`], and so loses the protection in between. bitlathe does
/// not copy that fault.
pub(super) const BY_ATTRIBUTES: Release = Release::major(19);

/// The release from which LLVM's reader converts the flags. It then sets them to [`CONVERTED`].
const BY_READER: Release = Release::major(22);
const CONVERTED: u32 = 2;

/// The flags that become an attribute of the same name, which has no value.
const SWITCHES: [&str; 3] = ["branch-target-enforcement", "branch-protection-pauth-lr", "guarded-control-stack"];
/// The name of a flag, and of the attribute that says which functions sign.
const SIGN: &str = "sign-return-address";
const SIGN_ALL: &str = "sign-return-address-all";
const SIGN_WITH_B_KEY: &str = "sign-return-address-with-bkey";
const KEY_ATTRIBUTE: &str = "sign-return-address-key";

/// What the flags ask for, unless the target is another or the flags have been converted.
fn requested(module: &Module) -> Option<BranchProtection> {
    if !Triple::of(module).is_any(&["arm", "aarch64"]) {
        return None;
    }
    let mut flags = SWITCHES.into_iter().chain([SIGN, SIGN_ALL, SIGN_WITH_B_KEY]);
    if flags.any(|flag| module.module_flag_int(flag) == Some(CONVERTED.into())) {
        return None;
    }
    let is_on = |flag| module.module_flag_int(flag) == Some(1);
    let functions = if is_on(SIGN_ALL) { "all" } else { "non-leaf" };
    let key = if is_on(SIGN_WITH_B_KEY) { "b_key" } else { "a_key" };
    Some(BranchProtection { switches: SWITCHES.map(is_on), signing: is_on(SIGN).then_some((functions, key)) })
}

pub(super) fn is_in_flags(module: &Module, to: Release) -> bool {
    to >= BY_READER && requested(module).is_some_and(|asked| asked.signing.is_some() || asked.switches.contains(&true))
}

pub(super) fn read_flags(raising: &mut Raising, source: &mut dyn Source) {
    let is_by_reader = raising.to() >= BY_READER;
    raising.branch_protection = requested(source.module()).filter(|_| is_by_reader || raising.crosses(BY_ATTRIBUTES));
    let Some(asked) = raising.branch_protection.filter(|_| is_by_reader) else { return };
    let signing = [SIGN, SIGN_ALL, SIGN_WITH_B_KEY].into_iter().filter(|_| asked.signing.is_some());
    let module = source.module_mut();
    for flag in SWITCHES.into_iter().chain(signing) {
        if module.module_flag_int(flag) == Some(1) {
            module.set_module_flag_int(FlagBehavior::Min, flag, CONVERTED);
        }
    }
}

/// What a function says for itself takes priority over the flags.
pub(super) fn mark_function(raising: &mut Raising, module: &mut Module, id: GlobalId) {
    let Some(asked) = raising.branch_protection else { return };
    if !module.global(id).is_function() || module.is_declaration(id) {
        return;
    }
    if let Some((functions, key)) = asked.signing {
        for (attribute, value) in [(SIGN, functions), (KEY_ATTRIBUTE, key)] {
            if module.string_attr(id, Slot::Function, attribute).is_none() {
                module.set_string_attr(id, Slot::Function, attribute, value);
            }
        }
    } else if module.string_attr(id, Slot::Function, SIGN) == Some(b"none") {
        module.remove_string_attr(id, Slot::Function, SIGN);
        module.remove_string_attr(id, Slot::Function, KEY_ATTRIBUTE);
    }
    for (attribute, is_on) in SWITCHES.into_iter().zip(asked.switches) {
        match module.string_attr(id, Slot::Function, attribute) {
            Some(b"false") => module.remove_string_attr(id, Slot::Function, attribute),
            Some(b"true") => module.set_string_attr(id, Slot::Function, attribute, ""),
            None if is_on => module.set_string_attr(id, Slot::Function, attribute, ""),
            _ => {}
        }
    }
}

/// Whether a flag has the value that means "on, and converted", and `release` does not know that value.
pub(super) fn was_converted(flag: &[u8], value: Option<u64>, release: Release) -> bool {
    let is_ours = flag.starts_with(SIGN.as_bytes()) || SWITCHES.iter().any(|switch| switch.as_bytes() == flag);
    release < BY_READER && is_ours && value == Some(CONVERTED.into())
}

/// Whether `release` wants the value `"true"` on the attribute with this key, where later ones want no value.
pub(super) fn switch_needs_value(key: &[u8], release: Release) -> bool {
    release < BY_ATTRIBUTES && SWITCHES.iter().any(|switch| switch.as_bytes() == key)
}
