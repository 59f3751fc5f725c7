//! The module's header, its list of kernels, and the names and properties of its globals.

use alloc::format;
use alloc::vec::Vec;

use bitlathe_ir::datalayout::{DataLayout, TypeLayouts};
use bitlathe_ir::{Const, Escaped, GlobalId, GlobalKind, Linkage, Module, StrId, Type, TypeId, Value};
use bitlathe_passes::gpu::kernels;
use bitlathe_passes::{Error, ErrorKind, Result, Warning, WarningKind};

use super::rewriting::{CONSTANT_SPACE, GENERIC_SPACE, GLOBAL_SPACE, SHARED_SPACE, lacks};
use crate::nvptx::{annotate, annotated_kernels};

const TRIPLE: &str = "nvptx64-nvidia-cuda";
const DATA_LAYOUT: &str = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-\
                           v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64";
/// The major and minor version of NVVM IR, and then of its debug info.
const VERSIONS: [u64; 4] = [2, 0, 3, 1];

/// libNVVM knows a kernel only by its entry in `!nvvm.annotations`.
pub(super) fn annotate_kernels(module: &mut Module) {
    let annotated = annotated_kernels(module);
    for kernel in kernels(module).into_iter().filter(|&kernel| !annotated.contains(kernel)) {
        let one = module.add_meta_int(TypeId::I32, 1);
        annotate(module, kernel, "kernel", one);
    }
}

pub(super) fn rewrite(module: &mut Module, warnings: &mut Vec<Warning>) -> Result<()> {
    check_layout(module)?;
    write_header(module);
    let (mut empty_lists, mut renamed) = (Vec::new(), 0);
    for id in module.globals().collect::<Vec<_>>() {
        match module.global_name(id) {
            b"llvm.global_ctors" | b"llvm.global_dtors" => match module.sequence(module.global(id).value_type()) {
                Some((_, 0)) => empty_lists.push(id),
                _ => return Err(lacks(module, id, "global constructors or destructors")),
            },
            name if name.starts_with(b"llvm.") => {}
            _ => {
                check(module, id)?;
                drop_properties(module, id, warnings);
                make_name_valid(module, id, &mut renamed, warnings);
            }
        }
    }
    if !empty_lists.is_empty() {
        module.delete_globals(empty_lists);
    }
    Ok(())
}

/// Replacing the layout string must not move any field. A module that states no layout has its target's.
fn check_layout(module: &Module) -> Result<()> {
    let stated = &module.header().data_layout[..];
    let (Ok(own), Ok(nvvm)) = (DataLayout::parse(stated), DataLayout::parse(DATA_LAYOUT.as_bytes())) else {
        return Ok(());
    };
    let (is_big_endian, mut own, mut nvvm) = (own.is_big_endian(), TypeLayouts::new(own), TypeLayouts::new(nvvm));
    let is_moved = |ty| match module.ty(ty) {
        Type::Array { .. } | Type::Struct { .. } | Type::Named(_) | Type::Int(_) | Type::Vector { .. } => {
            own.of(module, ty).map(|layout| layout.size) != nvvm.of(module, ty).map(|layout| layout.size)
                || own.offsets(module, ty) != nvvm.offsets(module, ty)
        }
        _ => false,
    };
    if is_big_endian || (!stated.is_empty() && module.types().any(is_moved)) {
        let message = format_args!("the data layout \"{}\" places data differently from NVVM's", Escaped(stated));
        return Err(Error::new(ErrorKind::Unsupported, message));
    }
    Ok(())
}

fn write_header(module: &mut Module) {
    let header = module.header_mut();
    (header.triple, header.data_layout) = (TRIPLE.into(), DATA_LAYOUT.into());
    let has_debug_info = module.find_named_metadata("llvm.dbg.cu").is_some();
    let versions = VERSIONS.map(|version| Some(module.add_meta_int(TypeId::I32, version)));
    let version = module.add_tuple(versions.into_iter().take(if has_debug_info { 4 } else { 2 }));
    module.set_named_metadata("nvvmir.version", [version].into());
}

fn check(module: &Module, id: GlobalId) -> Result<()> {
    let (global, space) = (module.global(id), module.global(id).address_space());
    let is_set = |value: Value| !module.is_zero(value) && module.as_constant(value) != Some(Const::Undef);
    let lacking = match global.kind {
        _ if global.thread_local.is_some() => "thread-local variables",
        _ if global.linkage == Linkage::ExternWeak => "extern_weak linkage",
        _ if ![GENERIC_SPACE, GLOBAL_SPACE, SHARED_SPACE, CONSTANT_SPACE].contains(&space) => {
            return Err(lacks(module, id, format_args!("globals in address space {space}")));
        }
        GlobalKind::Variable(variable) if space == SHARED_SPACE && variable.initializer.is_some_and(is_set) => {
            "initial values in shared memory"
        }
        GlobalKind::IFunc(_) => "ifunc",
        GlobalKind::Function(function) if function.gc != StrId::EMPTY => "garbage collection",
        GlobalKind::Function(function) if function.prefix.or(function.prologue).is_some() => "prefix or prologue data",
        _ => return Ok(()),
    };
    Err(lacks(module, id, lacking))
}

fn warn(warnings: &mut Vec<Warning>, name: &[u8], message: impl core::fmt::Display) {
    warnings.push(Warning::new(WarningKind::Lowered, format_args!("@{}: {message}", Escaped(name))));
}

/// Drops what PTX cannot say, and what LLVM's own back end ignores too.
fn drop_properties(module: &mut Module, id: GlobalId, warnings: &mut Vec<Warning>) {
    let global = *module.global(id);
    if global.section != StrId::EMPTY && module.str(global.section) != b"llvm.metadata" {
        warn(warnings, module.global_name(id), "its section is dropped, because PTX has none");
        module.global_mut(id).section = StrId::EMPTY;
    }
    if global.address_space() == SHARED_SPACE && global.initializer().is_some_and(|value| module.is_zero(value)) {
        warn(warnings, module.global_name(id), "it does not start as zero, because nothing initialises shared memory");
        let undef = module.intern_const(global.value_type(), Const::Undef);
        module.global_mut(id).set_initializer(Some(undef));
    }
    let global = module.global_mut(id);
    global.comdat = None;
    if global.is_function() {
        global.align = None;
    }
}

/// A name in PTX has only letters, digits, `_` and `$`, and starts with no digit. Like LLVM, this writes `_$_` for the rest.
fn make_name_valid(module: &mut Module, id: GlobalId, renamed: &mut usize, warnings: &mut Vec<Warning>) {
    let old = module.global_name(id);
    let is_allowed = |byte: &u8| byte.is_ascii_alphanumeric() || b"_$".contains(byte);
    let starts_with_digit = old.first().is_some_and(u8::is_ascii_digit);
    if old.iter().all(is_allowed) && !starts_with_digit {
        return;
    }
    let mut name = if starts_with_digit { b"_$_".to_vec() } else { Vec::new() };
    name.extend(old.split(|byte| !is_allowed(byte)).collect::<Vec<_>>().join(&b"_$_"[..]));
    let stem = name.len();
    while module.find_global(&name).is_some() {
        *renamed += 1;
        name.truncate(stem);
        name.extend(format!("${renamed}").bytes());
    }
    if !module.global(id).linkage.is_local() {
        warn(warnings, old, format_args!("it is renamed to {}, which PTX can spell", Escaped(&name)));
    }
    let name = module.intern_str(name);
    module.rename_global(id, name);
}
