//! Module flags whose name, behavior or value changed. One flag from two releases must not look like a conflict.

use alloc::vec::Vec;

use bitlathe_ir::{FlagBehavior, Meta, MetaId, Module, Release, ReleaseRange, Source, TypeId};

use super::branch_protection;
use super::state::{Raising, since};
use crate::module_flags::{FLAGS, Flag, integer};

/// The releases, how the flag's key starts, its old behavior, and its new one. They apply in this order.
const BEHAVIORS: &[(ReleaseRange, &str, FlagBehavior, FlagBehavior)] = &[
    (since(5), "PIC Level", FlagBehavior::Error, FlagBehavior::Max),
    (since(5), "PIE Level", FlagBehavior::Error, FlagBehavior::Max),
    (since(15), "branch-target-enforcement", FlagBehavior::Error, FlagBehavior::Min),
    (since(15), "sign-return-address", FlagBehavior::Error, FlagBehavior::Min),
    (since(16), "PIC Level", FlagBehavior::Max, FlagBehavior::Min),
];

/// The releases, the old key, and the new one.
const KEYS: &[(ReleaseRange, &str, &str)] = &[(since(19), "amdgpu_code_object_version", "amdhsa_code_object_version")];

/// Its value is a section name, which used to have spaces after the commas.
const IMAGE_INFO_SECTION: &str = "Objective-C Image Info Section";
/// Its value was an `i32` whose upper three bytes held Swift's versions, and is an `i8` from this release.
const GARBAGE_COLLECTION: (&str, Release) = ("Objective-C Garbage Collection", Release::major(11));
/// An Objective-C module without this flag counts as having 0. After a link, LLVM could no longer tell.
const CLASS_PROPERTIES: &str = "Objective-C Class Properties";

const LINKER_OPTIONS_FLAG: &str = "Linker Options";
const LINKER_OPTIONS_LIST: &str = "llvm.linker.options";

/// What a release makes of one flag.
struct Upgrade<'m> {
    behavior: FlagBehavior,
    key: &'m [u8],
    value: NewValue,
}

enum NewValue {
    Same(MetaId),
    Text(Vec<u8>),
    /// The old value of [`GARBAGE_COLLECTION`].
    Unpacked(u32),
}

/// There is none if `node` is no flag, or already has the form of release `to`.
fn upgrade_of(module: &Module, node: MetaId, to: Release) -> Option<Upgrade<'_>> {
    let flag = Flag::parse(module, node)?;
    let (old_behavior, old_key, old_value) = (flag.behavior, flag.name(module), flag.value?);
    let behavior = BEHAVIORS.iter().fold(old_behavior, |behavior, &(releases, start, old, new)| {
        let applies = behavior == old && releases.contains(to) && old_key.starts_with(start.as_bytes());
        if applies { new } else { behavior }
    });
    let renamed = KEYS.iter().find(|&&(releases, old, _)| releases.contains(to) && old.as_bytes() == old_key);
    let key = renamed.map_or(old_key, |row| row.2.as_bytes());
    let value = match module.meta(old_value) {
        Meta::String(text) if key == IMAGE_INFO_SECTION.as_bytes() && module.str(text).contains(&b' ') => {
            NewValue::Text(module.str(text).iter().copied().filter(|&byte| byte != b' ').collect())
        }
        Meta::Value(packed)
            if key == GARBAGE_COLLECTION.0.as_bytes()
                && GARBAGE_COLLECTION.1 <= to
                && module.type_of(packed) != TypeId::I8 =>
        {
            let value = NewValue::Unpacked(module.as_int(packed)? as u32);
            return Some(Upgrade { behavior: FlagBehavior::Error, key, value });
        }
        _ if behavior == old_behavior && renamed.is_none() => return None,
        _ => NewValue::Same(old_value),
    };
    Some(Upgrade { behavior, key, value })
}

fn lacks_class_properties(module: &Module) -> bool {
    module.module_flag("Objective-C Image Info Version").is_some() && module.module_flag(CLASS_PROPERTIES).is_none()
}

pub(super) fn any_is_outdated(module: &Module, to: Release) -> bool {
    let Some(nodes) = module.find_named_metadata(FLAGS) else { return false };
    nodes.iter().any(|&node| upgrade_of(module, node, to).is_some()) || lacks_class_properties(module)
}

/// Gives the module flags the form that the target release gives them.
pub(super) fn upgrade(raising: &mut Raising, source: &mut dyn Source) {
    let (module, to) = (source.module_mut(), raising.to());
    let Some(mut nodes) = module.find_named_metadata(FLAGS).map(<[_]>::to_vec) else { return };
    let mut swift_versions = None;
    for node in &mut nodes {
        let Some(Upgrade { behavior, key, value }) = upgrade_of(module, *node, to) else { continue };
        let key = key.to_vec();
        let value = match value {
            NewValue::Same(value) => value,
            NewValue::Text(text) => module.add_meta_str(text),
            NewValue::Unpacked(packed) => {
                let [collection, versions @ ..] = packed.to_le_bytes();
                swift_versions = Some(versions).filter(|versions| *versions != [0; 3]);
                module.add_meta_int(TypeId::I8, collection.into())
            }
        };
        *node = Flag { behavior, key: module.add_meta_str(key), value: Some(value) }.to_node(module);
    }
    module.set_named_metadata(FLAGS, nodes);

    if lacks_class_properties(module) {
        module.set_module_flag_int(FlagBehavior::Override, CLASS_PROPERTIES, 0);
    }
    if let Some([abi, minor, major]) = swift_versions {
        module.set_module_flag_int(FlagBehavior::Error, "Swift ABI Version", abi.into());
        for (key, version) in [("Swift Major Version", major), ("Swift Minor Version", minor)] {
            let version = module.add_meta_int(TypeId::I8, version.into());
            module.set_module_flag(FlagBehavior::Error, key, version);
        }
    }
}

/// LLVM ignores the flag in a module that has the list, so after a link with a newer module it would lose the options.
pub(super) fn hold_linker_options(module: &Module, _: Release) -> bool {
    module.module_flag(LINKER_OPTIONS_FLAG).is_some() && module.find_named_metadata(LINKER_OPTIONS_LIST).is_none()
}

/// Copies the options from the flag to the list. The flag stays, as it does in LLVM.
pub(super) fn list_linker_options(raising: &mut Raising, source: &mut dyn Source) {
    let module = source.module();
    if hold_linker_options(module, raising.to())
        && let Some(options) = module.module_flag(LINKER_OPTIONS_FLAG).and_then(|options| module.node(options))
    {
        let options = options.operands().flatten().filter(|&option| module.node(option).is_some()).collect();
        source.module_mut().set_named_metadata(LINKER_OPTIONS_LIST, options);
    }
}

/// Gives the module flags the keys, behaviors and values that they have in the older `release`.
///
/// A flag whose behavior the release lacks gets `error`, so that a later link refuses two values and does not pick one.
pub fn restore_module_flags(module: &mut Module, release: Release) {
    let Some(mut nodes) = module.find_named_metadata(FLAGS).map(<[_]>::to_vec) else { return };
    for node in &mut nodes {
        let Some(original) = Flag::parse(module, *node) else { continue };
        let (mut flag, key) = (original, original.name(module));
        for &(_, _, old, new) in
            BEHAVIORS.iter().rev().filter(|row| !row.0.contains(release) && key.starts_with(row.1.as_bytes()))
        {
            flag.behavior = if flag.behavior == new { old } else { flag.behavior };
        }
        if !flag.behavior.releases().contains(release) {
            flag.behavior = FlagBehavior::Error;
        }
        if let Some(&(_, old_key, _)) = KEYS.iter().find(|row| !row.0.contains(release) && row.2.as_bytes() == key) {
            flag.key = module.add_meta_str(old_key);
        }
        if branch_protection::was_converted(flag.name(module), integer(module, flag.value), release) {
            flag.value = Some(module.add_meta_int(TypeId::I32, 1));
        }
        if flag != original {
            *node = flag.to_node(module);
        }
    }
    module.set_named_metadata(FLAGS, nodes);
}
