//! SPIR-V's types, and values that know theirs.

use spirv::{AccessQualifier, Capability, Dim, StorageClass, Word};

/// The id of a value, with the id of its type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SpirvValue {
    pub(crate) id: Word,
    pub(crate) ty: Word,
}

/// The structure of a type. The types inside it are given by their ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SpirvType {
    Void,
    Bool,
    /// An integer of 8, 16, 32 or 64 bits.
    Int(u32),
    /// A float of 16, 32 or 64 bits.
    Float(u32),
    /// The type of a lane, and 2, 3, 4, 8 or 16 lanes.
    Vector(Word, u32),
    /// The type of an element, and the id of a constant that is the length.
    Array(Word, Word),
    /// The storage class and the pointee.
    Pointer(StorageClass, Word),
    Image(ImageShape),
    /// An image of this type together with a sampler.
    SampledImage(Word),
    Sampler,
    Event,
    /// A struct or a function type. Those hold lists, so the assembler has a method for each.
    Listed,
}

/// What distinguishes OpenCL's image types. Their sampled type is `void`, and their format is unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ImageShape {
    pub(crate) dim: Dim,
    pub(crate) depth: bool,
    pub(crate) arrayed: bool,
    pub(crate) access: AccessQualifier,
}

impl SpirvType {
    /// The capabilities that a module needs in order to declare this type.
    pub(super) fn capabilities(self) -> impl Iterator<Item = Capability> {
        let needed = match self {
            Self::Int(8) => Some(Capability::Int8),
            Self::Int(16) => Some(Capability::Int16),
            Self::Int(64) => Some(Capability::Int64),
            Self::Float(16) => Some(Capability::Float16Buffer),
            Self::Float(64) => Some(Capability::Float64),
            Self::Vector(_, 8 | 16) => Some(Capability::Vector16),
            Self::Pointer(StorageClass::Generic, _) => Some(Capability::GenericPointer),
            Self::Image(_) | Self::Sampler => Some(Capability::ImageBasic),
            _ => None,
        };
        let for_dimension = match self {
            Self::Image(ImageShape { dim: Dim::Dim1D, .. }) => Some(Capability::Sampled1D),
            Self::Image(ImageShape { dim: Dim::DimBuffer, .. }) => Some(Capability::SampledBuffer),
            _ => None,
        };
        let reads_and_writes = matches!(self, Self::Image(ImageShape { access: AccessQualifier::ReadWrite, .. }));
        [needed, for_dimension, reads_and_writes.then_some(Capability::ImageReadWrite)].into_iter().flatten()
    }
}
