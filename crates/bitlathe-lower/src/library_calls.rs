//! Calling a function of a library or of the target in place of an instruction, once for each lane of a vector.

use bitlathe_ir::edit::{Builder, Editor, GrowthBudget};
use bitlathe_ir::{CastOp, GlobalId, InstId, Module, Op, TypeId, Value};
use bitlathe_passes::{Error, ErrorKind, Result};
use smallvec::SmallVec;

fn declare(module: &mut Module, name: &str, result: TypeId, params: &[TypeId]) -> Result<GlobalId> {
    let declared = module.get_or_declare_function(name, result, params);
    declared.map_err(|conflict| Error::new(ErrorKind::Duplicate, conflict).about(name.as_bytes()))
}

/// Calls a function or an intrinsic of the target, and declares it if need be.
pub(crate) fn call_by_name(build: &mut Builder<'_, '_>, name: &str, result: TypeId, args: &[Value]) -> Result<Value> {
    let params: SmallVec<[TypeId; 4]> = args.iter().map(|&arg| build.type_of(arg)).collect();
    let function = declare(build.module_mut(), name, result, &params)?;
    Ok(build.call(function, args))
}

/// Calls the function `name` with the operands of an instruction, or the arguments of a call, for each lane. A `half` is
/// computed as a `float`.
pub(crate) fn call_instead(
    editor: &mut Editor<'_>,
    inst: InstId,
    name: &str,
    budget: &mut GrowthBudget,
) -> Result<Value> {
    let (module, original) = (editor.module(), *editor.body().inst(inst));
    budget.spend(module.vector_len(original.ty).map_or(0, |(lanes, _)| 4 * u64::from(lanes)))?;
    let args = SmallVec::<[Value; 2]>::from(match original.op {
        Op::Call(_) => editor.body().call_args(module, inst),
        _ => editor.body().operands(inst),
    });
    let computed = |ty| if module.scalar_type(ty) == TypeId::HALF { TypeId::FLOAT } else { module.scalar_type(ty) };
    let params: SmallVec<[TypeId; 2]> = args.iter().map(|&arg| computed(editor.type_of(arg))).collect();
    let result = computed(original.ty);
    let function = declare(editor.module_mut(), name, result, &params)?;
    Ok(call_for_each_lane(&mut editor.before(inst), function, original.ty, &args))
}

/// Computes a value of type `ty` by a function of scalars, whose floats may be wider than the lanes.
pub(crate) fn call_for_each_lane(build: &mut Builder<'_, '_>, function: GlobalId, ty: TypeId, args: &[Value]) -> Value {
    let params = SmallVec::<[TypeId; 2]>::from(build.module().params_of(function));
    build.gather(ty, |build, lane| {
        let mut scalars: SmallVec<[Value; 2]> = args.iter().map(|&arg| build.extract_lane(arg, lane)).collect();
        for (scalar, &param) in scalars.iter_mut().zip(&params) {
            *scalar = build.cast(CastOp::FpExt, *scalar, param);
        }
        let result = build.call(function, &scalars);
        build.cast(CastOp::FpTrunc, result, build.module().scalar_type(ty))
    })
}
