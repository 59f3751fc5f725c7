//! The types of globals: plain, except for the parameters whose pointee is known or is demanded.

use alloc::vec::Vec;

use bitlathe_ir::{
    Attr, AttrKind, AttrsId, Escaped, GlobalId, IdMap, IdSet, Intrinsic, Module, Pointers, Signature, Slot, Type,
    TypeId,
};
use bitlathe_passes::Result;
use bitlathe_passes::gpu::{KernelLists, kernels};
use bitlathe_passes::mangle::Language;
use smallvec::SmallVec;

use super::opencl;
use super::plain::PlainTypes;
use crate::intrinsics::catalog;
use crate::refusal::refusal;

/// The value type that each global had before.
pub(super) type DeclaredTypes = IdMap<GlobalId, Option<TypeId>>;

/// The positions of parameters, each with the pointee that it must have.
pub(super) type DemandedPointees = SmallVec<[(usize, TypeId); 2]>;

/// A function type that is being made more exact.
pub(super) struct SignatureDraft {
    result: TypeId,
    pub(super) params: SmallVec<[TypeId; 8]>,
    variadic: bool,
}

impl SignatureDraft {
    pub(super) fn of(module: &Module, ty: TypeId) -> Option<Self> {
        let Signature { result, params, variadic } = module.signature(ty)?;
        Some(Self { result, params: params.into(), variadic })
    }

    pub(super) fn intern(&self, module: &mut Module) -> TypeId {
        module.intern_type(Type::Function(Signature {
            result: self.result,
            params: &self.params,
            variadic: self.variadic,
        }))
    }
}

pub(super) fn retype_globals(
    module: &mut Module,
    globals: &[GlobalId],
    types: &mut PlainTypes,
) -> Result<DeclaredTypes> {
    let is_typed = module.dialect().pointers() == Pointers::Typed;
    let kernels: IdSet<GlobalId> = kernels(module).into_iter().collect();
    let (is_opencl, lists, mut declared) =
        (opencl::is_opencl(module), KernelLists::of(module), DeclaredTypes::default());
    for &id in globals {
        let mut global = *module.global(id);
        declared[id] = Some(global.value_type());
        global.attrs = types.attrs(module, global.attrs);
        let mut ty = types.get(global.value_type());
        match SignatureDraft::of(module, ty).filter(|_| is_typed) {
            Some(_) if module.is_intrinsic(id) && ty == global.value_type() => {}
            Some(_) if module.is_intrinsic(id) && module.intrinsic(id).is_some() => {
                ty = generic_intrinsic(module, id, types).unwrap_or(ty);
            }
            Some(mut draft) if ty != global.value_type() => {
                if module.is_intrinsic(id) {
                    global = global.with_name(target_intrinsic(module, id, &mut draft, types)?);
                } else if kernels.contains(id) || (is_opencl && module.is_declaration(id)) {
                    let language = if is_opencl { Language::OpenCl } else { Language::C };
                    use_source_types(module, id, &lists, language, &mut draft, types);
                }
                for (position, pointee) in demanded_pointees(module, global.attrs) {
                    if let Some(param) = draft.params.get_mut(position) {
                        *param = types.pointing_to(module, *param, pointee);
                    }
                }
                ty = draft.intern(module);
            }
            _ if is_structor_list(module, id) => ty = structor_list(module, ty, types).unwrap_or(ty),
            _ => {}
        }
        module.set_global(id, global.with_value_type(ty));
    }
    Ok(declared)
}

/// The position and the pointee of each parameter whose attributes, which hold plain types, demand a pointee.
pub(super) fn demanded_pointees(module: &mut Module, attrs: AttrsId) -> DemandedPointees {
    let mut found = SmallVec::<[(usize, Option<TypeId>); 2]>::new();
    for &(slot, set) in module.attrs(attrs) {
        let Slot::Param(position) = slot else { continue };
        found.extend(module.attr_set(set).iter().find_map(|attr| match *attr {
            Attr::Type(_, pointee) => Some((position as usize, Some(pointee))),
            Attr::Flag(AttrKind::SWIFTERROR) => Some((position as usize, None)),
            _ => None,
        }));
    }
    found.into_iter().map(|(at, pointee)| (at, pointee.unwrap_or_else(|| module.pointer_type(TypeId::I8, 0)))).collect()
}

fn use_source_types(
    module: &mut Module,
    id: GlobalId,
    lists: &KernelLists,
    language: Language,
    draft: &mut SignatureDraft,
    types: &mut PlainTypes,
) {
    let pointees =
        opencl::pointees_in_metadata(module, lists, id).or_else(|| opencl::pointees_in_name(module, id, language));
    // If the counts differ, the ABI has split, joined or added parameters.
    let Some(pointees) = pointees.filter(|pointees| pointees.len() == draft.params.len()) else { return };
    for (param, pointee) in draft.params.iter_mut().zip(pointees) {
        if let Some(pointee) = pointee.filter(|_| module.pointee(*param) == Some(TypeId::I8)) {
            *param = types.pointing_to(module, *param, pointee);
        }
    }
}

fn generic_intrinsic(module: &mut Module, id: GlobalId, types: &mut PlainTypes) -> Option<TypeId> {
    use Intrinsic as I;
    let intrinsic = module.intrinsic(id)?;
    let found = module.match_intrinsic(intrinsic, module.global(id).value_type())?;
    found.releases().contains(module.dialect().release()).then_some(())?;
    let mut overloads: Vec<TypeId> = found.overloads().iter().map(|&ty| types.get(ty)).collect();
    if let [data, pointer, ..] = &mut overloads[..] {
        match intrinsic {
            I::MASKED_LOAD | I::MASKED_STORE | I::VP_LOAD | I::VP_STORE => {
                *pointer = types.pointing_to(module, *pointer, *data)
            }
            I::MASKED_GATHER | I::MASKED_SCATTER | I::VP_GATHER | I::VP_SCATTER => {
                *pointer = types.pointing_to(module, *pointer, module.scalar_type(*data));
            }
            _ => {}
        }
    }
    module.intrinsic_signature(intrinsic, &overloads).ok()
}

/// Gives the pointers of a target's intrinsic their pointees, and returns the name that spells those out.
fn target_intrinsic(
    module: &mut Module,
    id: GlobalId,
    draft: &mut SignatureDraft,
    types: &mut PlainTypes,
) -> Result<bitlathe_ir::StrId> {
    let (name, release) = (module.global_name(id).to_vec(), module.dialect().release());
    let entry = catalog::find(module, &name, module.global(id).value_type(), release);
    // The GPUs' own atomics and loads take a pointer to their result. Any other free pointer may be `i8*`.
    let stems = [
        "nvvm.atomic.",
        "nvvm.ldg.",
        "nvvm.ldu.",
        "amdgcn.atomic.",
        "amdgcn.ds.f",
        "amdgcn.flat.atomic.",
        "amdgcn.global.atomic.",
    ];
    let accesses_result = stems.iter().any(|stem| name["llvm.".len()..].starts_with(stem.as_bytes()));
    let free_pointee = if accesses_result && draft.result != TypeId::VOID { draft.result } else { TypeId::I8 };
    if let Some(pointer) = draft.params.first_mut() {
        *pointer = types.pointing_to(module, *pointer, free_pointee);
    }
    let all = [&mut draft.result].into_iter().chain(&mut draft.params);
    for (ty, (_, pointee)) in all.zip(entry.into_iter().flat_map(catalog::CatalogEntry::types)) {
        let pointee = match pointee {
            None => continue,
            Some("i16") => TypeId::I16,
            Some("i32") => TypeId::I32,
            Some("i64") => TypeId::I64,
            Some("f16") => TypeId::HALF,
            Some("f32") => TypeId::FLOAT,
            Some("f64") => TypeId::DOUBLE,
            Some(_) => {
                let cause = format_args!("the pointees that `{}` takes are not known", Escaped(&name));
                return Err(refusal(module, None, cause).about(&name));
            }
        };
        *ty = types.pointing_to(module, *ty, pointee);
    }
    let (stem, suffix) = name.split_at(entry.map_or(name.len(), |entry| entry.stem_len));
    let mut spelled = stem.to_vec();
    for part in suffix.split(|&byte| byte == b'.').skip(1) {
        spelled.extend([b".", part].concat());
        let digits = part.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        if part[..part.len() - digits].ends_with(b"p") {
            let is_result = spelled.len() == stem.len() + 1 + part.len() && module.pointee(draft.result).is_some();
            _ = module.mangle_type(if is_result { TypeId::I8 } else { free_pointee }, &mut spelled);
        }
    }
    Ok(module.intern_str(spelled))
}

pub(super) fn is_structor_list(module: &Module, id: GlobalId) -> bool {
    matches!(module.global_name(id), b"llvm.global_ctors" | b"llvm.global_dtors")
}

/// The second field of each entry must point to a function without parameters.
fn structor_list(module: &mut Module, plain: TypeId, types: &mut PlainTypes) -> Option<TypeId> {
    let (entry, len) = module.sequence(plain)?;
    let (mut fields, procedure) = (module.struct_fields(entry)?.to_vec(), module.function_type(TypeId::VOID, &[]));
    let function = fields.get_mut(1)?;
    *function = types.pointing_to(module, *function, procedure);
    let element = module.intern_type(Type::Struct { fields: &fields, packed: false });
    Some(module.intern_type(Type::Array { len, element }))
}
