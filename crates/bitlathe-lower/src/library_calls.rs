//! Changing chosen instructions with the toolkit's editor. Only the functions that have one pay for use-lists.

use alloc::vec::Vec;

use bitlathe_ir::edit::{Builder, Editor};
use bitlathe_ir::{Body, CastOp, Const, InstId, Module, Op, TypeId, Value};
use bitlathe_passes::{Error, ErrorKind, Result};
use smallvec::SmallVec;

/// Shows `rewrite` each instruction that `wanted` accepts. If it gives a value, that replaces the instruction.
pub(crate) fn rewrite_insts(
    module: &mut Module,
    wanted: impl Fn(&Module, &Body, InstId) -> bool,
    mut rewrite: impl FnMut(&mut Editor<'_>, InstId) -> Result<Option<Value>>,
) -> Result<()> {
    for function in module.functions().collect::<Vec<_>>() {
        let Some(body) = module.body(function) else { continue };
        let insts: Vec<InstId> = body.insts().filter(|&inst| wanted(module, body, inst)).collect();
        if insts.is_empty() {
            continue;
        }
        module.edit(function, |editor| {
            let mut replacements = Vec::new();
            for inst in insts {
                replacements.extend(rewrite(editor, inst)?.map(|value| (inst, value)));
            }
            editor.replace_all(replacements);
            Ok::<_, Error>(())
        })?;
    }
    Ok(())
}

/// Calls a function or an intrinsic of the target, and declares it if need be.
pub(crate) fn call_by_name(build: &mut Builder<'_, '_>, name: &str, result: TypeId, args: &[Value]) -> Result<Value> {
    let params: SmallVec<[TypeId; 4]> = args.iter().map(|&arg| build.type_of(arg)).collect();
    let function = (build.module_mut().get_or_declare_function(name, result, &params))
        .map_err(|conflict| Error::new(ErrorKind::Duplicate, conflict).about(name.as_bytes()))?;
    Ok(build.call(function, args))
}

/// Calls a function of scalar floats with the operands of an instruction, or the arguments of a call, for each lane.
/// A `half` is computed as a `float`.
pub(crate) fn call_for_each_lane(editor: &mut Editor<'_>, inst: InstId, name: &str) -> Result<Value> {
    let (module, original) = (editor.module(), *editor.body().inst(inst));
    let (element, lanes) = (module.scalar_type(original.ty), module.vector_len(original.ty));
    let args = SmallVec::<[Value; 2]>::from(match original.op {
        Op::Call(_) => editor.body().call_args(module, inst),
        _ => editor.body().operands(inst),
    });
    let mut build = editor.before(inst);
    let Some((lanes, _)) = lanes else { return call_for_scalars(&mut build, name, element, args) };
    let mut vector = build.module_mut().intern_const(original.ty, Const::Undef);
    for lane in 0..lanes {
        let (lane, mut scalars) = (build.int(TypeId::I32, lane.into()), args.clone());
        for arg in &mut scalars {
            // The exponent of `powi` is a scalar.
            if build.module().vector_len(build.type_of(*arg)).is_some() {
                *arg = build.extract_element(*arg, lane);
            }
        }
        let result = call_for_scalars(&mut build, name, element, scalars)?;
        vector = build.insert_element(vector, result, lane);
    }
    Ok(vector)
}

fn call_for_scalars(
    build: &mut Builder<'_, '_>,
    name: &str,
    ty: TypeId,
    mut args: SmallVec<[Value; 2]>,
) -> Result<Value> {
    let computed = if ty == TypeId::HALF { TypeId::FLOAT } else { ty };
    for arg in &mut args {
        if build.type_of(*arg) == ty {
            *arg = build.cast(CastOp::FpExt, *arg, computed);
        }
    }
    let result = call_by_name(build, name, computed, &args)?;
    Ok(build.cast(CastOp::FpTrunc, result, ty))
}
