//! Short descriptions of types and metadata for messages.
//!
//! The IR printer is not used, because it is an optional feature and its output has no bound.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use bitlathe_ir::{CallConv, Escaped, Meta, MetaId, Module, NodeKind, Type, TypeId};

/// A description shows this many levels of nesting, and this many entries of a list. The rest becomes `..`.
const DEPTH: u32 = 3;
const ENTRIES: usize = 12;

pub(super) fn ty(module: &Module, id: TypeId) -> String {
    nested_type(module, id, DEPTH)
}

fn nested_type(module: &Module, id: TypeId, depth: u32) -> String {
    let Some(depth) = depth.checked_sub(1) else { return "..".into() };
    let inner = |id: &TypeId| nested_type(module, *id, depth);
    match module.ty(id) {
        Type::Void => "void".into(),
        Type::Int(bits) => format!("i{bits}"),
        Type::Byte(bits) => format!("b{bits}"),
        Type::Float(kind) => format!("{kind}"),
        Type::Pointer { space: 0, .. } => "ptr".into(),
        Type::Pointer { space, .. } => format!("ptr addrspace({space})"),
        Type::Array { len, element } => format!("[{len} x {}]", inner(&element)),
        Type::Vector { len, element, scalable } => {
            format!("<{}{len} x {}>", if scalable { "vscale x " } else { "" }, inner(&element))
        }
        Type::Struct { fields, .. } => format!("{{ {} }}", list(fields.iter().map(inner))),
        Type::Named(named) => format!("%{}", Escaped(module.str(named.name))),
        Type::Function(signature) => {
            let params = signature.params.iter().map(inner).chain(signature.variadic.then(|| "...".into()));
            format!("{} ({})", inner(&signature.result), list(params))
        }
        Type::Target { name, .. } => format!("target(\"{}\")", Escaped(module.str(name))),
        other => format!("{other:?}").to_ascii_lowercase(),
    }
}

pub(super) fn convention(conv: CallConv) -> String {
    match conv {
        CallConv::C => "ccc".into(),
        CallConv::FAST => "fastcc".into(),
        CallConv::COLD => "coldcc".into(),
        CallConv::PTX_KERNEL => "ptx_kernel".into(),
        CallConv::SPIR_FUNC => "spir_func".into(),
        CallConv::SPIR_KERNEL => "spir_kernel".into(),
        CallConv::AMDGPU_KERNEL => "amdgpu_kernel".into(),
        CallConv(number) => format!("cc {number}"),
    }
}

pub(super) fn metadata(module: &Module, id: Option<MetaId>) -> String {
    nested_metadata(module, id, DEPTH)
}

fn nested_metadata(module: &Module, id: Option<MetaId>, depth: u32) -> String {
    let Some(depth) = depth.checked_sub(1) else { return "..".into() };
    match id.map(|id| module.meta(id)) {
        Some(Meta::String(text)) => format!("\"{}\"", Escaped(module.str(text))),
        Some(Meta::Value(value)) => match (module.as_int(value), value.as_global()) {
            (Some(number), _) => format!("{} {number}", ty(module, module.type_of(value))),
            (_, Some(global)) => format!("@{}", Escaped(module.global_name(global))),
            _ => format!("a constant {}", ty(module, module.type_of(value))),
        },
        Some(Meta::Node(node)) if node.kind() == NodeKind::Tuple => {
            format!("!{{{}}}", list(node.operands().map(|operand| nested_metadata(module, operand, depth))))
        }
        Some(Meta::Node(node)) => format!("!{}", node.kind()),
        _ => "null".into(),
    }
}

fn list(mut entries: impl Iterator<Item = String>) -> String {
    let mut shown: Vec<String> = entries.by_ref().take(ENTRIES).collect();
    shown.extend(entries.next().map(|_| "..".into()));
    shown.join(", ")
}
