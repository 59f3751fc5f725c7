//! Module flags as a release spells them, so that one flag from two releases is no conflict.

use alloc::vec::Vec;

use bitlathe_ir::{Meta, MetaId, Module, Release, TypeId};

use super::release::Change;
use crate::module_flags::{Behavior, FLAGS, Flag};

pub(crate) fn modernize(module: &mut Module, release: Release) {
    let Some(nodes) = module.find_named_metadata(FLAGS) else { return };
    let mut nodes = nodes.to_vec();
    for node in &mut nodes {
        if let Some(flag) = Flag::parse(module, *node) {
            let modern = modern_form(module, flag, release);
            *node = if modern == flag { *node } else { modern.to_node(module) };
        }
    }
    // LLVM's reader adds this to an Objective-C module that predates it, which it can no longer tell after a link.
    let class_properties = "Objective-C Class Properties";
    if module.module_flag("Objective-C Image Info Version").is_some() && module.module_flag(class_properties).is_none()
    {
        let zero = module.int(TypeId::I32, 0);
        let (key, value) = (module.add_meta_str(class_properties), module.add_meta(Meta::Value(zero)));
        nodes.push(Flag { behavior: Behavior::Override, key, value: Some(value) }.to_node(module));
    }
    set(module, nodes);
}

pub(super) fn remove(module: &mut Module, key: &str) {
    let Some(nodes) = module.find_named_metadata(FLAGS) else { return };
    let has_key = |node| Flag::parse(module, node).is_some_and(|flag| flag.name(module) == key.as_bytes());
    let nodes = nodes.iter().copied().filter(|&node| !has_key(node)).collect();
    set(module, nodes);
}

fn set(module: &mut Module, nodes: Vec<MetaId>) {
    let name = module.intern_str(FLAGS);
    *module.named_metadata_mut(name) = nodes;
}

fn modern_form(module: &mut Module, flag: Flag, release: Release) -> Flag {
    let name = flag.name(module);
    let protects_branches = name == b"branch-target-enforcement" || name.starts_with(b"sign-return-address");
    let behavior = match (name, flag.behavior) {
        (b"PIC Level", Behavior::Error | Behavior::Max) if Change::LowestPicLevel.is_in(release) => Behavior::Min,
        (b"PIC Level" | b"PIE Level", Behavior::Error) if Change::HighestCodeLevel.is_in(release) => Behavior::Max,
        (_, Behavior::Error) if protects_branches && Change::LowestBranchProtection.is_in(release) => Behavior::Min,
        (b"amdgpu_code_object_version", _) if Change::AmdhsaFlagName.is_in(release) => {
            return Flag { key: module.add_meta_str("amdhsa_code_object_version"), ..flag };
        }
        (b"Objective-C Image Info Section", _) => {
            let Some(section) = flag.value.and_then(|value| module.meta_str(value)) else { return flag };
            let unspaced: Vec<u8> = section.iter().copied().filter(|&byte| byte != b' ').collect();
            return Flag { value: Some(module.add_meta_str(unspaced)), ..flag };
        }
        (_, behavior) => behavior,
    };
    Flag { behavior, ..flag }
}
