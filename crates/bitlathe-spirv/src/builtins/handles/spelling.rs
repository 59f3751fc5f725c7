//! Reads the kind of a handle from an IR type, or from the name that a type has in the source.

use alloc::vec::Vec;

use bitlathe_ir::{Escaped, Module, Type, TypeId};
use spirv::{AccessQualifier, Dim};

use crate::assembler::{ImageShape, SpirvType};
use crate::refusal::{Written, refuse};

/// What is known about a handle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum HandleKind {
    Image(ImageGeometry, Option<AccessQualifier>),
    Sampler,
    Event,
    /// One of the types of pipes, of device-side enqueue or of an extension.
    Unsupported(&'static str),
}

/// An image's type, apart from its access qualifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ImageGeometry {
    dim: Dim,
    depth: bool,
    arrayed: bool,
}

pub(super) const PIPE: HandleKind = HandleKind::Unsupported("pipes");
const ENQUEUE: HandleKind = HandleKind::Unsupported("device-side enqueue");
const EXTENSION: HandleKind = HandleKind::Unsupported("an extension");

/// The SPIR-V type of an image, a sampler or an event. Any other pointer gives `None`.
pub(crate) fn handle_type(module: &Module, ty: TypeId) -> Written<Option<SpirvType>> {
    Ok(Some(match (HandleKind::of_type(module, ty), type_name(module, ty)) {
        (Some(HandleKind::Image(ImageGeometry { dim, depth, arrayed }, access)), _) => {
            SpirvType::Image(ImageShape { dim, depth, arrayed, access: access.unwrap_or(AccessQualifier::ReadOnly) })
        }
        (Some(HandleKind::Sampler), _) => SpirvType::Sampler,
        (Some(HandleKind::Event), _) => SpirvType::Event,
        (Some(HandleKind::Unsupported(feature)), name) => {
            refuse!("the type {} belongs to {feature}, which is not supported", Escaped(name.unwrap_or_default()))
        }
        (None, Some(name)) if matches!(module.ty(ty), Type::Target { .. }) => {
            refuse!("the target type {} is not supported", Escaped(name))
        }
        (None, _) => return Ok(None),
    }))
}

/// Whether `ty` is that of an image together with a sampler. No value of this type is ever read, because the call that
/// samples goes back to the two parts. So [`handle_type`] can treat it as the type of the image.
pub(crate) fn is_sampled_image(module: &Module, ty: TypeId) -> bool {
    type_name(module, ty).is_some_and(|name| name.starts_with(b"spirv.SampledImage"))
}

/// The name of a target type, or of the opaque struct that a pointer points to.
fn type_name(module: &Module, ty: TypeId) -> Option<&[u8]> {
    match module.ty(module.pointee(ty).unwrap_or(ty)) {
        Type::Target { name, .. } if module.pointee(ty).is_none() => Some(module.str(name)),
        Type::Named(named) if named.fields.is_none() && module.pointee(ty).is_some() => Some(module.str(named.name)),
        _ => None,
    }
}

impl HandleKind {
    pub(super) fn of_type(module: &Module, ty: TypeId) -> Option<Self> {
        let name = str::from_utf8(type_name(module, ty)?).ok()?;
        if let Type::Target { ints, .. } = module.ty(ty) {
            return Some(Self::from_spirv(name.strip_prefix("spirv.")?, module.words(ints)));
        }
        if let Some(name) = name.strip_prefix("spirv.") {
            return Some(Self::from_spirv_name(name));
        }
        // A link may have added a suffix, as in `opencl.event_t.3`.
        let name = name.strip_prefix("opencl.")?.split('.').next()?;
        Some(name.strip_suffix("_t").and_then(Self::from_opencl_name).unwrap_or(EXTENSION))
    }

    /// The handle that a named type in a mangled name stands for.
    pub(super) fn from_mangled_name(name: &[u8]) -> Option<Self> {
        let name = str::from_utf8(name).ok()?;
        match name.strip_prefix("ocl_") {
            Some(name) => Some(Self::from_opencl_name(name).unwrap_or(EXTENSION)),
            None => name.strip_prefix("__spirv_").map(Self::from_spirv_name),
        }
    }

    /// Reads a name such as `image2d_array_ro`. SPIR 1.2 mangles that without underscores, as `image2darray`.
    pub(super) fn from_opencl_name(name: &str) -> Option<Self> {
        let mut rest = match name {
            "sampler" => return Some(Self::Sampler),
            "event" => return Some(Self::Event),
            "queue" | "clk_event" | "clkevent" => return Some(ENQUEUE),
            "pipe" | "pipe_ro" | "pipe_wo" | "reserve_id" | "reserveid" => return Some(PIPE),
            _ => name.strip_prefix("image")?,
        };
        let mut take = |word: &str| {
            let after = rest.strip_prefix('_').unwrap_or(rest).strip_prefix(word);
            rest = after.unwrap_or(rest);
            after.is_some()
        };
        let dims = [("1d", Dim::Dim1D), ("2d", Dim::Dim2D), ("3d", Dim::Dim3D)];
        let (_, dim) = dims.into_iter().find(|(word, _)| take(word))?;
        let dim = if dim == Dim::Dim1D && take("buffer") { Dim::DimBuffer } else { dim };
        let (arrayed, multisampled, depth) = (take("array"), take("msaa"), take("depth"));
        let access = (0..).zip(["ro", "wo", "rw"]).find(|(_, word)| take(word));
        let access = access.and_then(|(number, _)| AccessQualifier::from_u32(number));
        rest.is_empty().then(|| Self::image(ImageGeometry { dim, depth, arrayed }, multisampled, access))
    }

    /// Reads a name that spells out a SPIR-V type and its operands, such as `Image._void_1_0_0_0_0_0_0`.
    fn from_spirv_name(name: &str) -> Self {
        let mut parts = name.split(['.', '_']);
        let kind = parts.next().unwrap_or_default();
        Self::from_spirv(kind, &parts.filter_map(|part| part.parse().ok()).take(7).collect::<Vec<_>>())
    }

    /// The operands of an image are those of `OpTypeImage`, after the sampled type.
    fn from_spirv(kind: &str, operands: &[u64]) -> Self {
        match (kind, operands) {
            ("Sampler", _) => Self::Sampler,
            ("Event", _) => Self::Event,
            ("Queue" | "DeviceEvent", _) => ENQUEUE,
            ("Pipe" | "ReserveId" | "PipeStorage", _) => PIPE,
            (
                "Image" | "SignedImage" | "SampledImage",
                &[dim @ (0..=2 | 5), depth @ 0..=1, arrayed @ 0..=1, multisampled, 0, 0, access @ 0..=2],
            ) => Dim::from_u32(dim as u32).map_or(EXTENSION, |dim| {
                let geometry = ImageGeometry { dim, depth: depth == 1, arrayed: arrayed == 1 };
                Self::image(geometry, multisampled != 0, AccessQualifier::from_u32(access as u32))
            }),
            _ => EXTENSION,
        }
    }

    fn image(geometry: ImageGeometry, multisampled: bool, access: Option<AccessQualifier>) -> Self {
        let ImageGeometry { dim, depth, arrayed } = geometry;
        let exists = matches!((dim, depth, arrayed), (Dim::Dim2D, ..) | (Dim::Dim1D, false, _) | (_, false, false));
        if exists && !multisampled { Self::Image(geometry, access) } else { EXTENSION }
    }

    /// Whether a value of type `ty` says all there is to know about its handle.
    pub(super) fn is_spelled_by(module: &Module, ty: TypeId) -> bool {
        !matches!(Self::of_type(module, ty), None | Some(Self::Image(_, None)))
    }

    /// What both say about one handle, or `None` if they disagree.
    pub(super) fn merge(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::Image(first, None), Self::Image(second, access))
            | (Self::Image(first, access), Self::Image(second, None)) => {
                (first == second).then_some(Self::Image(first, access))
            }
            _ => (self == other).then_some(self),
        }
    }

    /// The target type that stands for this handle.
    pub(super) fn to_type(self, module: &mut Module) -> Written<TypeId> {
        let (name, types, ints): (_, &[TypeId], &[u64]) = match self {
            Self::Image(ImageGeometry { dim, depth, arrayed }, access) => {
                let access = access.unwrap_or(AccessQualifier::ReadOnly) as u64;
                ("spirv.Image", &[TypeId::VOID], &[dim as u64, depth.into(), arrayed.into(), 0, 0, 0, access])
            }
            Self::Sampler => ("spirv.Sampler", &[], &[]),
            Self::Event => ("spirv.Event", &[], &[]),
            Self::Unsupported(feature) => refuse!("it uses a type that belongs to {feature}, which is not supported"),
        };
        let (name, ints) = (module.intern_str(name), module.intern_words(ints));
        Ok(module.intern_type(Type::Target { name, types, ints }))
    }
}
