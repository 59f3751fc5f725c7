//! Calls of the generic intrinsics that compute an exact function of their arguments.
//!
//! Functions such as `llvm.sin` are not here: their last bits depend on the target's math library.

use num_bigint::BigInt;
use rustc_apfloat::{Float, Round, Status};

use super::aggregate::{is_number, lanes_of, map_lanes};
use super::float::{FloatMode, Real, has_sign, negate};
use super::integer::{Integer, power_of_two, width_of};
use crate::{BinOp, Const, Module, TypeId, Value};

/// Folds a call. `name` is the intrinsic's, without `llvm.` and without the types at its end.
pub(super) fn fold_intrinsic(
    module: &mut Module,
    mode: FloatMode,
    name: &str,
    ty: TypeId,
    args: &[Value],
) -> Option<Value> {
    if !args.iter().all(|&arg| is_number(module, arg)) {
        return None;
    }
    if let Some(operation) = name.strip_prefix("vector.reduce.") {
        return reduce(module, operation, *args.first()?)?.to_constant(module, ty);
    }
    if let Some(operation) = name.strip_suffix(".with.overflow") {
        return with_overflow(module, operation, ty, args);
    }
    if name == "is.constant" {
        return Integer::wrapping(1, true).to_constant(module, ty);
    }
    map_lanes(module, ty, args, |module, ty, args| {
        let result = match Integer::of(module, *args.first()?) {
            Some(first) => of_integers(module, name, ty, &first, &args[1..]),
            None => of_floats(module, mode, name, ty, args),
        };
        result?.to_constant(module, ty)
    })
}

/// The unbounded result of an operation such as `sadd` or `umul`, and whether it is signed.
fn unbounded(operation: &str, left: &Integer, right: &Integer) -> Option<(BigInt, bool)> {
    let signed = operation.starts_with('s');
    let (left, right) = (left.number(signed), right.number(signed));
    let result = match operation {
        "sadd" | "uadd" => left + right,
        "ssub" | "usub" => left - right,
        "smul" | "umul" => left * right,
        _ => return None,
    };
    Some((result, signed))
}

fn with_overflow(module: &mut Module, operation: &str, ty: TypeId, args: &[Value]) -> Option<Value> {
    let &[number_type, flag_type] = module.struct_fields(ty)? else { return None };
    let mut field = |ty, pick: fn(u32, BigInt, bool) -> Integer| {
        map_lanes(module, ty, args, |module, ty, args| {
            let &[left, right] = args else { return None };
            let (left, right) = (Integer::of(module, left)?, Integer::of(module, right)?);
            let (result, signed) = unbounded(operation, &left, &right)?;
            pick(left.bits(), result, signed).to_constant(module, ty)
        })
    };
    let number = field(number_type, |bits, result, _| Integer::wrapping(bits, result))?;
    let flag =
        field(flag_type, |bits, result, signed| Integer::wrapping(1, Integer::exact(bits, signed, &result).is_none()))?;
    Some(module.intern_const(ty, Const::Aggregate(&[number, flag])))
}

fn reduce(module: &mut Module, operation: &str, vector: Value) -> Option<Integer> {
    let (_, len) = lanes_of(module, module.type_of(vector))?;
    let lanes = module.const_elements(vector, len)?;
    let mut lanes = lanes.into_iter().map(|lane| Integer::of(module, lane));
    let first = lanes.next()??;
    lanes.try_fold(first, |so_far, lane| {
        let op = match operation {
            "add" => BinOp::Add,
            "mul" => BinOp::Mul,
            "and" => BinOp::And,
            "or" => BinOp::Or,
            "xor" => BinOp::Xor,
            _ => return extreme(operation, &so_far, &lane?),
        };
        so_far.binary(op, &lane?)
    })
}

/// The result of `smin`, `smax`, `umin` or `umax`.
fn extreme(name: &str, left: &Integer, right: &Integer) -> Option<Integer> {
    let order = left.order(name.starts_with('s'), right);
    let is_left = match name {
        "smin" | "umin" => order.is_le(),
        "smax" | "umax" => order.is_ge(),
        _ => return None,
    };
    Some(if is_left { left } else { right }.clone())
}

/// The intrinsics whose first argument is an integer.
///
/// The flag of `abs`, `ctlz` and `cttz` only allows poison as a result, so the ordinary result is right either way.
fn of_integers(module: &Module, name: &str, ty: TypeId, first: &Integer, rest: &[Value]) -> Option<Integer> {
    let (bits, number) = (first.bits(), first.unsigned());
    let other = |position: usize| Integer::of(module, *rest.get(position)?).filter(|other| other.bits() == bits);
    let reversed = |unit: u32| {
        let units = (0..bits / unit).map(|index| first.slice(index * unit, unit));
        units.reduce(|high, low| high.concatenate(&low))
    };
    match name {
        "expect" | "expect.with.probability" => Some(first.clone()),
        "abs" => Some(Integer::wrapping(bits, first.signed().into_parts().1)),
        "ctpop" => Some(Integer::wrapping(bits, first.count_ones())),
        "ctlz" => Some(Integer::wrapping(bits, u64::from(bits) - number.bits())),
        "cttz" => Some(Integer::wrapping(bits, number.trailing_zeros().unwrap_or(bits.into()))),
        "bswap" => reversed(8),
        "bitreverse" => reversed(1),
        "fshl" | "fshr" => {
            let shift = u32::try_from(other(1)?.unsigned() % bits).ok()?;
            Some(first.concatenate(&other(0)?).slice(if name == "fshl" { bits - shift } else { shift }, bits))
        }
        "smin" | "smax" | "umin" | "umax" => extreme(name, first, &other(0)?),
        "scmp" | "ucmp" => {
            Some(Integer::wrapping(width_of(module, ty)?, first.order(name == "scmp", &other(0)?) as i8))
        }
        "sadd.sat" | "uadd.sat" | "ssub.sat" | "usub.sat" => {
            let (result, signed) = unbounded(name.strip_suffix(".sat")?, first, &other(0)?)?;
            Some(Integer::saturating(bits, signed, result))
        }
        _ => None,
    }
}

/// The intrinsics whose first argument is a floating-point number.
fn of_floats(module: &Module, mode: FloatMode, name: &str, ty: TypeId, args: &[Value]) -> Option<Integer> {
    let real = |position: usize| Real::of(module, *args.get(position)?, mode);
    let bits = |position: usize| Integer::bits_of(module, *args.get(position)?);
    let integral = |round| real(0)?.apply(|value, _| Status::OK.and(value.round_to_integral(round).value));
    let fused = || {
        let (factor, addend) = (real(1)?.value(), real(2)?.value());
        real(0)?.apply(|value, round| value.mul_add_r(factor, addend, round))
    };
    match name {
        "fabs" | "copysign" => {
            let (kind, value) = (module.float_kind(ty)?, bits(0)?);
            let wants_sign = name == "copysign" && has_sign(kind, &bits(1)?);
            Some(if has_sign(kind, &value) == wants_sign { value } else { negate(kind, &value) })
        }
        "floor" => integral(Round::TowardNegative),
        "ceil" => integral(Round::TowardPositive),
        "trunc" => integral(Round::TowardZero),
        "round" => integral(Round::NearestTiesToAway),
        "rint" | "nearbyint" | "roundeven" => integral(Round::NearestTiesToEven),
        "sqrt" => real(0)?.square_root(),
        "canonicalize" => real(0)?.convert(module.float_kind(ty)?),
        "fma" => fused(),
        "fmuladd" => {
            // The target may or may not round the product, so the result is certain only if the product is exact.
            let (factor, other) = (real(0)?, real(1)?);
            fused().filter(|_| factor.has_exact_product(other))
        }
        "minnum" | "maxnum" | "minimum" | "maximum" => {
            let (left, right) = (real(0)?, real(1)?.value());
            // Of two zeros, `minnum` and `maxnum` may return either.
            let is_open = name.ends_with("num") && left.value() == right && !left.value().bitwise_eq(right);
            let chosen =
                if name.starts_with("min") { left.value().minimum(right) } else { left.value().maximum(right) };
            left.apply(|_, _| Status::OK.and(chosen)).filter(|_| !is_open)
        }
        "ldexp" => real(0)?.scale(i32::try_from(Integer::of(module, *args.get(1)?)?.signed()).ok()?),
        "fptosi.sat" | "fptoui.sat" => {
            let (value, width) = (real(0)?, width_of(module, ty)?);
            let number = value.truncate().unwrap_or_else(|| match value.value() {
                nan if nan.is_nan() => BigInt::ZERO,
                infinity if infinity.is_negative() => -power_of_two(width),
                _ => power_of_two(width),
            });
            Some(Integer::saturating(width, name == "fptosi.sat", number))
        }
        "is.fpclass" => Some(Integer::wrapping(1, is_in_class(real(0)?, module.as_int(*args.get(1)?)?)?)),
        _ => None,
    }
}

/// The mask has two bits for NaNs, and then one for each class from negative to positive infinity.
fn is_in_class(real: Real, mask: u64) -> Option<bool> {
    let value = real.value();
    if value.is_nan() {
        // A `Real` does not tell a signalling NaN from a quiet one.
        return matches!(mask & 3, 0 | 3).then_some(mask & 3 == 3);
    }
    let classes = [value.is_zero(), real.is_denormal(), value.is_finite(), true];
    let from_zero = classes.iter().position(|&holds| holds)?;
    Some(mask >> (if value.is_negative() { 5 - from_zero } else { 6 + from_zero }) & 1 == 1)
}
