//! Math, integer, common and geometric functions. Nearly all are one instruction of `OpenCL.std`.

use smallvec::SmallVec;
use spirv::{Op, OpenclStd100Op as Std, Word};

use crate::assembler::{SpirvType, SpirvValue};
use crate::builtins::call::BuiltinCall;
use crate::refusal::Written;

/// A function of numbers.
#[derive(Clone, Copy, Debug)]
pub(crate) enum NumberFunction {
    /// An instruction of `OpenCL.std`, with the call's arguments as its operands.
    Extended(Std),
    /// The same for `llvm.abs`, `llvm.ctlz` and `llvm.cttz`, whose last argument only says when the result is poison.
    WithoutFlag(Std),
    /// A core instruction whose operands have the type of its result.
    Core(Op, Domain, usize),
    Dot,
    /// `llvm.lround` and its kin: an instruction that rounds, and then a conversion to an integer.
    RoundToInt(Std),
    Canonicalize,
}

/// The types for which a function is overloaded. OpenCL's specification calls such a type `gentype`.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Domain {
    Floats,
    /// `float` and its vectors, but neither `half` nor `double`.
    SinglePrecision,
    /// Floats of up to four lanes.
    Points,
    /// Floats of three or four lanes.
    PointsInSpace,
    Integers,
    /// `int` and its vectors.
    Integers32,
    /// Integers of 16 bits or more.
    WideIntegers,
    Numbers,
    Booleans,
}

/// The type of a parameter or a result, in terms of the `gentype`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    /// The `gentype`. A scalar argument is repeated in each lane.
    Gentype,
    /// One lane of it.
    Scalar,
    /// An `int` for each lane. A scalar argument is repeated.
    Ints,
    /// An integer for each lane, as wide as the lane.
    Bits,
    /// An integer for each lane, half as wide as the lane.
    HalfBits,
    GentypePointer,
    IntsPointer,
}

/// The overloads of an instruction.
#[derive(Clone, Copy)]
struct Prototype {
    domain: Domain,
    result: Role,
    params: &'static [Role],
}

/// Defines the lookup of instructions by name, and of their prototypes, from rows `names => domain result(params);`.
macro_rules! extended_instructions {
    ($($($op:ident)+ => $domain:ident $result:ident $params:tt;)*) => {
        /// The instruction of `OpenCL.std` with this name, if it is a function of numbers.
        pub(crate) fn extended_instruction(name: &str) -> Option<Std> {
            match name {
                $($(stringify!($op) => Some(Std::$op),)+)*
                _ => None,
            }
        }

        fn prototype(op: Std) -> Option<Prototype> {
            use Role::*;
            match op {
                $($(Std::$op)|+ => Some(Prototype { domain: Domain::$domain, result: $result, params: &$params }),)*
                _ => None,
            }
        }
    };
}

extended_instructions! {
    // Math functions.
    acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi erf erfc exp exp2 exp10 expm1 fabs
    floor lgamma log log2 log10 log1p logb rint round rsqrt sin sinh sinpi sqrt tan tanh tanpi tgamma trunc
        => Floats Gentype [Gentype];
    atan2 atan2pi copysign fdim fmax fmin fmod hypot maxmag minmag nextafter pow powr remainder
        => Floats Gentype [Gentype, Gentype];
    fma mad => Floats Gentype [Gentype, Gentype, Gentype];
    ldexp pown rootn => Floats Gentype [Gentype, Ints];
    fract modf sincos => Floats Gentype [Gentype, GentypePointer];
    frexp lgamma_r => Floats Gentype [Gentype, IntsPointer];
    remquo => Floats Gentype [Gentype, Gentype, IntsPointer];
    ilogb => Floats Ints [Gentype];
    nan => Floats Gentype [Bits];
    half_cos half_exp half_exp2 half_exp10 half_log half_log2 half_log10 half_recip half_rsqrt half_sin half_sqrt
    half_tan native_cos native_exp native_exp2 native_exp10 native_log native_log2 native_log10 native_recip
    native_rsqrt native_sin native_sqrt native_tan
        => SinglePrecision Gentype [Gentype];
    half_divide half_powr native_divide native_powr => SinglePrecision Gentype [Gentype, Gentype];

    // Integer functions.
    s_abs u_abs clz ctz popcount => Integers Gentype [Gentype];
    s_abs_diff u_abs_diff s_add_sat u_add_sat s_sub_sat u_sub_sat s_hadd u_hadd s_rhadd u_rhadd s_max u_max s_min u_min
    s_mul_hi u_mul_hi rotate
        => Integers Gentype [Gentype, Gentype];
    s_clamp u_clamp s_mad_hi u_mad_hi s_mad_sat u_mad_sat => Integers Gentype [Gentype, Gentype, Gentype];
    s_mul24 u_mul24 => Integers32 Gentype [Gentype, Gentype];
    s_mad24 u_mad24 => Integers32 Gentype [Gentype, Gentype, Gentype];
    s_upsample u_upsample => WideIntegers Gentype [HalfBits, HalfBits];

    // Common functions.
    degrees radians sign => Floats Gentype [Gentype];
    fmax_common fmin_common step => Floats Gentype [Gentype, Gentype];
    fclamp mix smoothstep => Floats Gentype [Gentype, Gentype, Gentype];

    // Geometric functions.
    length fast_length => Points Scalar [Gentype];
    distance fast_distance => Points Scalar [Gentype, Gentype];
    normalize fast_normalize => Points Gentype [Gentype];
    cross => PointsInSpace Gentype [Gentype, Gentype];

    // The two relational functions that yield no truth value.
    bitselect => Numbers Gentype [Gentype, Gentype, Gentype];
    select => Numbers Gentype [Gentype, Gentype, Bits];
}

impl Domain {
    fn contains(self, lane: SpirvType, lanes: u32) -> bool {
        match self {
            Self::Floats => matches!(lane, SpirvType::Float(_)),
            Self::SinglePrecision => lane == SpirvType::Float(32),
            Self::Points => matches!((lane, lanes), (SpirvType::Float(_), ..=4)),
            Self::PointsInSpace => matches!((lane, lanes), (SpirvType::Float(_), 3 | 4)),
            Self::Integers => matches!(lane, SpirvType::Int(_)),
            Self::Integers32 => lane == SpirvType::Int(32),
            Self::WideIntegers => matches!(lane, SpirvType::Int(16..)),
            Self::Numbers => matches!(lane, SpirvType::Int(_) | SpirvType::Float(_)),
            Self::Booleans => lane == SpirvType::Bool,
        }
    }
}

impl NumberFunction {
    pub(super) fn emit(self, call: &mut BuiltinCall<'_, '_, '_>) -> Written<SpirvValue> {
        match self {
            Self::Extended(op) => extended(call, op),
            Self::WithoutFlag(op) => {
                call.arguments::<2>()?;
                call.args = &call.args[..1];
                extended(call, op)
            }
            Self::Core(op, domain, count) => {
                let params = &[Role::Gentype; 2][..count];
                let (ty, operands) = operands(call, Prototype { domain, result: Role::Gentype, params })?;
                Ok(call.code.emit(op, ty, &operands))
            }
            Self::Dot => {
                let params = &[Role::Gentype; 2];
                let (ty, operands) =
                    operands(call, Prototype { domain: Domain::Floats, result: Role::Scalar, params })?;
                let is_scalar = call.code.ty(call.code.type_of(call.args[0]))? == ty;
                Ok(call.code.emit(if is_scalar { Op::FMul } else { Op::Dot }, ty, &operands))
            }
            Self::RoundToInt(op) => {
                let [arg] = call.arguments()?;
                let (value, ty) = (call.value(arg)?, call.result);
                call.ensure(call.has_float_lanes(value.ty) && call.has_int_lanes(ty))?;
                call.ensure(call.lanes(value.ty) == call.lanes(ty))?;
                let rounded = call.code.emit_opencl(op, value.ty, &[value.id]);
                Ok(call.code.emit(Op::ConvertFToS, ty, &[rounded.id]))
            }
            Self::Canonicalize => {
                let [arg] = call.arguments()?;
                let value = call.value(arg)?;
                // LLVM's reference defines the intrinsic by a product with 1.0.
                let one = match call.lane(value.ty) {
                    SpirvType::Float(16) => 0x3C00,
                    SpirvType::Float(32) => 1f32.to_bits().into(),
                    SpirvType::Float(_) => 1f64.to_bits(),
                    _ => return Err(call.mismatch()),
                };
                Ok(call.with_constant(Op::FMul, value, one))
            }
        }
    }
}

fn extended(call: &mut BuiltinCall<'_, '_, '_>, op: Std) -> Written<SpirvValue> {
    let prototype = prototype(op).ok_or_else(|| call.mismatch())?;
    let (ty, operands) = operands(call, prototype)?;
    Ok(call.code.emit_opencl(op, ty, &operands))
}

/// Checks a call against a prototype, and returns the type and the operands of its instruction.
fn operands(call: &mut BuiltinCall<'_, '_, '_>, prototype: Prototype) -> Written<(Word, SmallVec<[Word; 3]>)> {
    call.ensure(call.args.len() == prototype.params.len())?;
    let gentype = match prototype.result {
        Role::Gentype => call.result,
        _ => call.code.ty(call.code.type_of(call.args[0]))?,
    };
    call.ensure(prototype.domain.contains(call.lane(gentype), call.lanes(gentype)))?;

    let mut operands = SmallVec::new();
    for (&arg, &role) in call.args.iter().zip(prototype.params) {
        let ty = type_in_role(call, role, gentype)?;
        let operand = match role {
            Role::Gentype | Role::Ints => call.splatted(arg, ty)?,
            Role::Scalar | Role::Bits | Role::HalfBits => call.typed(arg, ty)?,
            Role::GentypePointer | Role::IntsPointer => call.writable(arg, ty)?,
        };
        operands.push(operand.id);
    }
    Ok((type_in_role(call, prototype.result, gentype)?, operands))
}

/// The type that a role stands for. For a pointer, it is the pointee.
fn type_in_role(call: &mut BuiltinCall<'_, '_, '_>, role: Role, gentype: Word) -> Written<Word> {
    let bits = match role {
        Role::Gentype | Role::GentypePointer => return Ok(gentype),
        Role::Scalar => return Ok(call.lane_id(gentype)),
        Role::Ints | Role::IntsPointer => 32,
        Role::Bits => call.lane_bits(gentype)?,
        Role::HalfBits => call.lane_bits(gentype)? / 2,
    };
    Ok(call.code.out().shaped_like(gentype, SpirvType::Int(bits)))
}
