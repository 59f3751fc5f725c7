//! The tables of the LLVM intrinsics that SPIR-V has instructions for. The others are expanded or refused.

use bitlathe_ir::Intrinsic;
use spirv::OpenclStd100Op as Std;

use crate::builtins::families::Family;
use crate::builtins::families::math::NumberFunction::{Canonicalize, Extended, RoundToInt, WithoutFlag};
use crate::builtins::families::math::extended_instruction;
use crate::builtins::families::pointers::PointerFunction;
use crate::builtins::families::work_items::WorkItemQuery;

pub(crate) fn for_intrinsic(intrinsic: Intrinsic) -> Option<Family> {
    Some(Family::Math(match intrinsic.name() {
        "smin" => Extended(Std::s_min),
        "smax" => Extended(Std::s_max),
        "umin" => Extended(Std::u_min),
        "umax" => Extended(Std::u_max),
        "sadd.sat" => Extended(Std::s_add_sat),
        "uadd.sat" => Extended(Std::u_add_sat),
        "ssub.sat" => Extended(Std::s_sub_sat),
        "usub.sat" => Extended(Std::u_sub_sat),
        "ctpop" => Extended(Std::popcount),
        "abs" => WithoutFlag(Std::s_abs),
        "ctlz" => WithoutFlag(Std::clz),
        "cttz" => WithoutFlag(Std::ctz),

        "fmuladd" => Extended(Std::mad),
        "minnum" => Extended(Std::fmin),
        "maxnum" => Extended(Std::fmax),
        "powi" => Extended(Std::pown),
        // OpenCL always rounds to the nearest even number, and raises no exceptions.
        "nearbyint" | "roundeven" => Extended(Std::rint),
        "lrint" | "llrint" => RoundToInt(Std::rint),
        "lround" | "llround" => RoundToInt(Std::round),
        "canonicalize" => Canonicalize,
        name @ ("fabs" | "copysign" | "floor" | "ceil" | "trunc" | "rint" | "round" | "fma" | "sqrt" | "pow"
        | "ldexp" | "exp" | "exp2" | "exp10" | "log" | "log2" | "log10" | "sin" | "cos" | "tan" | "asin"
        | "acos" | "atan" | "atan2" | "sinh" | "cosh" | "tanh") => Extended(extended_instruction(name)?),
        _ => return None,
    }))
}

/// The intrinsic of LLVM's own SPIR-V target whose name is `llvm.spv.` and then `name`. For `spirv32` and `spirv64`,
/// Clang turns some `__spirv_*` functions into these.
pub(super) fn for_target_intrinsic(name: &str) -> Option<Family> {
    if name.starts_with("generic.cast.to.ptr.explicit.") {
        return Some(Family::Pointer(PointerFunction::CheckedCast));
    }
    let variable = match name.strip_suffix(".i32").or_else(|| name.strip_suffix(".i64")).unwrap_or(name) {
        "thread.id" => "GlobalInvocationId",
        "thread.id.in.group" => "LocalInvocationId",
        "group.id" => "WorkgroupId",
        "global.offset" => "GlobalOffset",
        "global.size" => "GlobalSize",
        "workgroup.size" => "WorkgroupSize",
        "num.workgroups" => "NumWorkgroups",
        "subgroup.size" => "SubgroupSize",
        "subgroup.max.size" => "SubgroupMaxSize",
        "num.subgroups" => "NumSubgroups",
        "subgroup.id" => "SubgroupId",
        "subgroup.local.invocation.id" => "SubgroupLocalInvocationId",
        _ => return None,
    };
    WorkItemQuery::of_variable(variable).map(Family::WorkItem)
}
