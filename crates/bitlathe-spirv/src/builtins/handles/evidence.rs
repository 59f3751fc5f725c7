//! What the header of a function tells about the handles that it takes and returns.

use alloc::vec::Vec;

use bitlathe_ir::{AttrKind, GlobalId, Module, Slot, TypeId};
use bitlathe_passes::gpu::KernelLists;
use bitlathe_passes::mangle::{MangledSignature, Parameter, ParameterId};
use spirv::AccessQualifier;

use super::spelling::{HandleKind, PIPE};
use crate::builtins::families::Family;
use crate::builtins::families::copies::CopyFunction;
use crate::builtins::families::images::ImageFunction;
use crate::builtins::names::{self, Meaning};

/// One fact about a parameter, or about the result.
#[derive(Clone, Copy, Debug)]
pub(super) enum HandleClue {
    Is(HandleKind),
    /// It is some image. The type has to be found elsewhere.
    IsImage,
    IsRead,
    IsWritten,
}

/// The clues in the header of one function, each with the position of its parameter, or `None` for the result.
pub(super) type HeaderClues = Vec<(Option<usize>, HandleClue)>;

/// Whether a value of this type may be a handle, or the address of one. Target types need no inference.
pub(super) fn may_hide_handle(module: &Module, ty: TypeId) -> bool {
    ty == TypeId::I32 || module.address_space(ty).is_some()
}

/// Whether the module has a handle whose type does not say all about it.
pub(crate) fn are_untyped(module: &Module) -> bool {
    let headers = HeaderReader::new(module);
    module.functions().any(|function| {
        let Some(signature) = module.signature_of(function) else { return false };
        headers.clues(function).into_iter().any(|(position, _)| {
            let ty = position.map_or(Some(signature.result), |position| signature.params.get(position).copied());
            ty.is_some_and(|ty| may_hide_handle(module, ty) && !HandleKind::is_spelled_by(module, ty))
        })
    })
}

pub(super) struct HeaderReader<'m> {
    module: &'m Module,
    lists: KernelLists,
}

impl<'m> HeaderReader<'m> {
    pub(super) fn new(module: &'m Module) -> Self {
        Self { module, lists: KernelLists::of(module) }
    }

    pub(super) fn clues(&self, function: GlobalId) -> HeaderClues {
        let (module, mut clues) = (self.module, Vec::new());
        let Some(signature) = module.signature_of(function) else { return clues };
        for (position, &ty) in signature.params.iter().enumerate() {
            clues.extend(HandleKind::of_type(module, ty).map(|kind| (Some(position), HandleClue::Is(kind))));
        }
        let symbol = module.global_name(function);
        // Parsing is slow beside a search, and few names mention a handle.
        if symbol.windows(4).any(|word| word == b"ocl_" || word == b"__sp" || word == b"__tr") {
            from_mangled_name(symbol, signature.params.len(), &mut clues);
            if module.is_declaration(function) {
                from_builtin(symbol, &mut clues);
            }
        }
        self.add_kernel_metadata(function, signature.params, &mut clues);
        clues
    }

    fn add_kernel_metadata(&self, kernel: GlobalId, params: &[TypeId], clues: &mut HeaderClues) {
        let [mut base_types, mut types, mut accesses, mut qualifiers] =
            ["kernel_arg_base_type", "kernel_arg_type", "kernel_arg_access_qual", "kernel_arg_type_qual"]
                .map(|list| self.strings(kernel, list));
        for (position, &ty) in params.iter().enumerate() {
            let (base_type, access, qualifiers) = (base_types.next(), accesses.next(), qualifiers.next());
            let Some(name) = base_type.or(types.next()) else { return };
            // A struct that is passed by value may have any name.
            if self.module.has_attr(kernel, Slot::Param(position as u32), AttrKind::BYVAL) {
                continue;
            }
            let access = match access {
                Some("read_only") => Some(AccessQualifier::ReadOnly),
                Some("write_only") => Some(AccessQualifier::WriteOnly),
                Some("read_write") => Some(AccessQualifier::ReadWrite),
                _ => None,
            };
            // Some releases put the access qualifier before the name.
            let name = name.rsplit(' ').next().and_then(|name| name.strip_suffix("_t"));
            let is_pointer = self.module.address_space(ty).is_some();
            let clue = match name.and_then(HandleKind::from_opencl_name) {
                _ if qualifiers.is_some_and(|words| words.contains("pipe")) => HandleClue::Is(PIPE),
                Some(HandleKind::Image(geometry, _)) if is_pointer => {
                    HandleClue::Is(HandleKind::Image(geometry, access))
                }
                Some(HandleKind::Sampler) => HandleClue::Is(HandleKind::Sampler),
                Some(kind @ HandleKind::Unsupported(_)) if is_pointer => HandleClue::Is(kind),
                _ if access.is_some() && is_pointer && self.module.pointee(ty).is_none() => HandleClue::IsImage,
                _ => continue,
            };
            clues.push((Some(position), clue));
        }
    }

    fn strings(&self, kernel: GlobalId, list: &str) -> impl Iterator<Item = &'m str> + use<'m> {
        let texts = self.lists.strings(self.module, kernel, list);
        texts.map(|text| text.and_then(|text| str::from_utf8(text).ok()).unwrap_or_default())
    }
}

fn from_mangled_name(symbol: &[u8], param_count: usize, clues: &mut HeaderClues) {
    let Some(signature) = names::source_signature(symbol) else { return };
    // A struct that is returned in memory adds a first parameter, which the name does not have.
    let Some(hidden @ (0 | 1)) = param_count.checked_sub(signature.parameters().len()) else { return };
    for (position, &param) in (hidden..).zip(signature.parameters()) {
        clues.extend(mangled_handle(&signature, param).map(|kind| (Some(position), HandleClue::Is(kind))));
    }
}

/// OpenCL's handles are mangled by name, and SPIR-V's as pointers to a named struct.
fn mangled_handle(signature: &MangledSignature, param: ParameterId) -> Option<HandleKind> {
    match signature.get(param) {
        Parameter::Named(name) if name.starts_with(b"ocl_") => HandleKind::from_mangled_name(name),
        &Parameter::Pointer(pointee) => match signature.unqualified(pointee) {
            Parameter::Named(name) if name.starts_with(b"__spirv_") => HandleKind::from_mangled_name(name),
            _ => None,
        },
        _ => None,
    }
}

/// What a builtin does with its handles. A mangled name has no result, and that of a template cannot be read at all.
fn from_builtin(symbol: &[u8], clues: &mut HeaderClues) {
    let Meaning::Builtin(family) = names::look_up(symbol) else { return };
    clues.push(match family {
        Family::Image(ImageFunction::Read) => (Some(0), HandleClue::IsRead),
        Family::Image(ImageFunction::Write) => (Some(0), HandleClue::IsWritten),
        Family::Image(ImageFunction::Pair) => (Some(1), HandleClue::Is(HandleKind::Sampler)),
        Family::Image(ImageFunction::SamplerLiteral | ImageFunction::ConstantSampler) => {
            (None, HandleClue::Is(HandleKind::Sampler))
        }
        Family::Copy(CopyFunction::Contiguous(_) | CopyFunction::Strided(_), _) => {
            (None, HandleClue::Is(HandleKind::Event))
        }
        _ => return,
    });
}
