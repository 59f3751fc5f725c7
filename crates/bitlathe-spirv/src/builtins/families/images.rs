//! Reads, writes and queries of images, and sampler literals.

use bitlathe_ir::Value;
use spirv::{AccessQualifier, Capability, Dim, ImageOperands, Op, SamplerAddressingMode, SamplerFilterMode, Word};

use crate::assembler::{ImageShape, SpirvType, SpirvValue};
use crate::builtins::call::BuiltinCall;
use crate::refusal::Written;

/// The function that Clang calls to make a sampler from a literal.
pub(crate) const SAMPLER_INITIALIZER: &str = "__translate_sampler_initializer";

/// `CLK_R` and `CLK_SNORM_INT8`, the first channel order and the first channel type. SPIR-V numbers both from zero.
pub(crate) const FIRST_CHANNEL_ORDER: u32 = 0x10B0;
pub(crate) const FIRST_CHANNEL_TYPE: u32 = 0x10D0;

/// A function of images or samplers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ImageFunction {
    /// A read, with or without a sampler.
    Read,
    Write,
    /// The width, height or depth, by its position among the dimensions.
    Extent(u32),
    ArraySize,
    /// `get_image_dim`
    Dimensions,
    /// A query of the channels, and a number to add to its answer.
    Channels(Op, u32),
    /// `__spirv_ImageQuerySize` and `__spirv_ImageQuerySizeLod`.
    Sizes,
    /// `__spirv_SampledImage`
    Pair,
    /// `__spirv_ImageSampleExplicitLod`
    SamplePair,
    /// A sampler from the bits of OpenCL's literal.
    SamplerLiteral,
    /// `__spirv_ConstantSampler`
    ConstantSampler,
}

/// An argument that is an image.
#[derive(Clone, Copy)]
struct ImageOperand {
    value: SpirvValue,
    shape: ImageShape,
}

impl ImageOperand {
    fn of(call: &mut BuiltinCall<'_, '_, '_>, arg: Value) -> Written<Self> {
        let value = call.value(arg)?;
        match call.describe(value.ty) {
            SpirvType::Image(shape) => Ok(Self { value, shape }),
            _ => Err(call.refusal("with an image whose type cannot be found")),
        }
    }

    /// The number of dimensions, without the layers of an array.
    fn dimensions(self) -> u32 {
        match self.shape.dim {
            Dim::Dim3D => 3,
            Dim::Dim2D => 2,
            _ => 1,
        }
    }

    /// The number of coordinates that select a pixel.
    fn coordinates(self) -> u32 {
        self.dimensions() + u32::from(self.shape.arrayed)
    }

    /// Checks the position and the type of a pixel, and returns the id of the position.
    fn access(
        self,
        call: &mut BuiltinCall<'_, '_, '_>,
        position: Value,
        pixel: Word,
        is_sampled: bool,
    ) -> Written<Word> {
        let position = call.value(position)?;
        let lane = call.lane(position.ty);
        call.ensure(lane == SpirvType::Int(32) || is_sampled && lane == SpirvType::Float(32))?;
        call.ensure(call.lanes(position.ty) >= self.coordinates())?;
        call.ensure(match (call.lane(pixel), call.lanes(pixel)) {
            (SpirvType::Float(32), 1) => self.shape.depth,
            (SpirvType::Int(32) | SpirvType::Float(16 | 32), 4) => true,
            _ => false,
        })?;
        Ok(position.id)
    }

    /// A 32-bit integer for each coordinate.
    fn sizes(self, call: &mut BuiltinCall<'_, '_, '_>) -> SpirvValue {
        let ty = call.vector_type(SpirvType::Int(32), self.coordinates());
        if self.shape.dim == Dim::DimBuffer {
            return call.code.emit(Op::ImageQuerySize, ty, &[self.value.id]);
        }
        let level = call.uint(0);
        call.code.emit(Op::ImageQuerySizeLod, ty, &[self.value.id, level])
    }

    fn size(self, call: &mut BuiltinCall<'_, '_, '_>, coordinate: u32) -> Written<SpirvValue> {
        let mut size = self.sizes(call);
        if self.coordinates() > 1 {
            size = call.code.emit(Op::CompositeExtract, call.lane_id(size.ty), &[size.id, coordinate]);
        }
        call.resized(size, call.result)
    }
}

impl ImageFunction {
    pub(super) fn emit(self, call: &mut BuiltinCall<'_, '_, '_>) -> Written<SpirvValue> {
        match (self, call.args) {
            (Self::Read, &[image, position]) => read(call, image, None, position),
            (Self::Read, &[image, sampler, position]) => read(call, image, Some(sampler), position),
            (Self::Write, &[image, position, pixel]) => write(call, image, position, pixel),
            (Self::Read | Self::Write, [_, _, _, _, ..]) => Err(call.refusal(MIPMAPS)),
            // An `OpSampledImage` must be in the block of its user, so each user writes its own.
            (Self::Pair, [_, _]) if call.describe(call.result) != SpirvType::Void => {
                Ok(call.code.out().constant(Op::Undef, call.result, &[]))
            }
            (Self::SamplePair, &[pair, position, operands, level]) => {
                call.ensure(call.known(operands) == Some(ImageOperands::LOD.bits().into()))?;
                require_first_level(call, level)?;
                let [image, sampler] = parts_of_pair(call, pair)?;
                read(call, image, Some(sampler), position)
            }
            (Self::SamplerLiteral, &[bits]) => {
                // Bit 0 says that coordinates are normalised, bits 1 to 3 are the addressing mode, and bit 5 is linear.
                let bits = call.literal(bits, "argument")?;
                constant_sampler(call, [bits >> 1 & 7, bits & 1, bits >> 5 & 1])
            }
            (Self::ConstantSampler, &[addressing, normalized, filter]) => {
                let [addressing, normalized, filter] =
                    [addressing, normalized, filter].map(|arg| call.literal(arg, "mode"));
                constant_sampler(call, [addressing?, normalized?, filter?])
            }
            (Self::Sizes, &[image, level]) => {
                require_first_level(call, level)?;
                self.query(call, image)
            }
            (_, &[image]) => self.query(call, image),
            _ => Err(call.mismatch()),
        }
    }

    fn query(self, call: &mut BuiltinCall<'_, '_, '_>, image: Value) -> Written<SpirvValue> {
        let image = ImageOperand::of(call, image)?;
        match self {
            Self::Extent(dimension) if dimension < image.dimensions() => image.size(call, dimension),
            Self::ArraySize if image.shape.arrayed => image.size(call, image.dimensions()),
            Self::Dimensions if image.dimensions() > 1 => {
                // The answer for three dimensions has a fourth lane of zero, which is the first lane of `zeros`.
                let lanes: &[Word] = if image.dimensions() == 2 { &[0, 1] } else { &[0, 1, 2, 3] };
                let (sizes, ty) = (image.sizes(call), call.vector_type(SpirvType::Int(32), lanes.len() as u32));
                let zeros = call.code.out().number(sizes.ty, 0);
                Ok(call.code.emit(Op::VectorShuffle, ty, &[&[sizes.id, zeros.id], lanes].concat()))
            }
            Self::Sizes => {
                let sizes = image.sizes(call);
                call.resized(sizes, call.result)
            }
            Self::Channels(op, first) => {
                let int = call.code.out().ty(SpirvType::Int(32));
                let answer = call.code.emit(op, int, &[image.value.id]);
                Ok(if first == 0 { answer } else { call.with_constant(Op::IAdd, answer, first.into()) })
            }
            _ => Err(call.mismatch()),
        }
    }
}

const MIPMAPS: &str = "in a form that belongs to an extension, such as cl_khr_mipmap_image";

fn require_first_level(call: &BuiltinCall<'_, '_, '_>, level: Value) -> Written<()> {
    if call.code.module.is_zero(level) { Ok(()) } else { Err(call.refusal(MIPMAPS)) }
}

fn read(call: &mut BuiltinCall<'_, '_, '_>, image: Value, sampler: Option<Value>, at: Value) -> Written<SpirvValue> {
    let (image, ty) = (ImageOperand::of(call, image)?, call.result);
    if image.shape.access == AccessQualifier::WriteOnly {
        return Err(call.refusal("with an image that is write-only"));
    }
    let position = image.access(call, at, ty, sampler.is_some())?;
    let Some(sampler) = sampler else { return Ok(call.code.emit(Op::ImageRead, ty, &[image.value.id, position])) };

    call.ensure(image.shape.dim != Dim::DimBuffer)?;
    let types = [SpirvType::Sampler, SpirvType::SampledImage(image.value.ty), SpirvType::Float(32)];
    let [sampler_type, pair_type, float] = types.map(|ty| call.code.out().ty(ty));
    let (sampler, level) = (call.typed(sampler, sampler_type)?, call.code.out().number(float, 0));
    let pair = call.code.emit(Op::SampledImage, pair_type, &[image.value.id, sampler.id]);
    // Sampling always yields four channels. A depth is the first of them.
    let channels = call.vector_type(call.lane(ty), 4);
    let operands = [pair.id, position, ImageOperands::LOD.bits(), level.id];
    let pixel = call.code.emit(Op::ImageSampleExplicitLod, channels, &operands);
    Ok(if ty == channels { pixel } else { call.code.emit(Op::CompositeExtract, ty, &[pixel.id, 0]) })
}

fn write(call: &mut BuiltinCall<'_, '_, '_>, image: Value, at: Value, pixel: Value) -> Written<SpirvValue> {
    let (image, pixel) = (ImageOperand::of(call, image)?, call.value(pixel)?);
    if image.shape.access == AccessQualifier::ReadOnly {
        return Err(call.refusal("with an image that is read-only"));
    }
    let position = image.access(call, at, pixel.ty, false)?;
    Ok(call.effect(Op::ImageWrite, &[image.value.id, position, pixel.id]))
}

/// The image and the sampler that `__spirv_SampledImage` made into `pair`.
fn parts_of_pair(call: &BuiltinCall<'_, '_, '_>, pair: Value) -> Written<[Value; 2]> {
    let (module, body) = (call.code.module, call.code.body);
    let parts = pair.as_inst().and_then(|inst| {
        let name = module.global_name(body.direct_callee(module, inst)?);
        let is_pair = name.starts_with(b"_Z20__spirv_SampledImage") || name == b"__spirv_SampledImage";
        body.call_args(module, inst).try_into().ok().filter(|_| is_pair)
    });
    parts.ok_or_else(|| call.refusal("whose first argument must come straight from __spirv_SampledImage"))
}

fn constant_sampler(call: &mut BuiltinCall<'_, '_, '_>, modes: [Word; 3]) -> Written<SpirvValue> {
    let [addressing, normalized, filter] = modes;
    let exists = SamplerAddressingMode::from_u32(addressing).is_some() && SamplerFilterMode::from_u32(filter).is_some();
    if !exists || normalized > 1 {
        return Err(call.refusal("with a mode that no sampler has"));
    }
    let out = call.code.out();
    out.require(Capability::LiteralSampler);
    let ty = out.ty(SpirvType::Sampler);
    Ok(out.constant(Op::ConstantSampler, ty, &modes))
}
