//! `sub_group_barrier(flags [, scope])` as SPIR-V's `ControlBarrier(execution scope, memory scope, semantics)`.

use bitlathe_ir::edit::{Builder, Editor};
use bitlathe_ir::{BinOp, IntPredicate, TypeId, Value};

use super::refusal::RefusalReason;

/// SPIR-V's scope for each of OpenCL's: work item, work group, device, all devices and sub-group.
const SCOPES: [u64; 5] = [4, 2, 1, 0, 3];
const WORK_GROUP: usize = 1;
const SUB_GROUP: usize = 4;

/// OpenCL's fence flags for local, global and image memory, each with SPIR-V's semantics for it. Any fence makes the
/// barrier sequentially consistent.
const FENCES: [(u64, u64); 3] = [(1, 0x100 | SEQUENTIAL), (2, 0x200 | SEQUENTIAL), (4, 0x800 | SEQUENTIAL)];
const SEQUENTIAL: u64 = 0x10;

pub(super) fn check(editor: &Editor<'_>, args: &[Value]) -> Result<(), RefusalReason> {
    if !matches!(args.len(), 1 | 2) || args.iter().any(|&arg| editor.type_of(arg) != TypeId::I32) {
        return Err("it takes one or two i32 arguments");
    }
    match args.get(1).and_then(|&scope| editor.module().as_int(scope)) {
        Some(scope) if scope >= SCOPES.len() as u64 => Err("the memory scope must be from 0 to 4"),
        _ => Ok(()),
    }
}

/// The three arguments of `ControlBarrier`. The old arguments `args` must have passed [`check`].
pub(super) fn arguments(build: &mut Builder<'_, '_>, args: &[Value]) -> [Value; 3] {
    let memory_scope = match args.get(1) {
        Some(&scope) => memory_scope(build, scope),
        None => build.int(TypeId::I32, SCOPES[WORK_GROUP]),
    };
    [build.int(TypeId::I32, SCOPES[SUB_GROUP]), memory_scope, semantics(build, args[0])]
}

fn memory_scope(build: &mut Builder<'_, '_>, scope: Value) -> Value {
    if let Some(known) = build.module().as_int(scope) {
        return build.int(TypeId::I32, SCOPES[known as usize]);
    }
    let first = build.int(TypeId::I32, SCOPES[0]);
    (0..).zip(SCOPES).skip(1).fold(first, |otherwise, (opencl, spirv)| {
        let [opencl, spirv] = [opencl, spirv].map(|number| build.int(TypeId::I32, number));
        let matches = build.icmp(IntPredicate::Eq, scope, opencl);
        build.select(matches, spirv, otherwise)
    })
}

fn semantics(build: &mut Builder<'_, '_>, flags: Value) -> Value {
    if let Some(known) = build.module().as_int(flags) {
        let set = FENCES.into_iter().filter(|(flag, _)| known & flag != 0);
        return build.int(TypeId::I32, set.fold(0, |all, (_, bits)| all | bits));
    }
    let zero = build.int(TypeId::I32, 0);
    let [local, global, image] = FENCES.map(|fence| {
        let [flag, bits] = [fence.0, fence.1].map(|number| build.int(TypeId::I32, number));
        let masked = build.binary(BinOp::And, flags, flag);
        let is_set = build.icmp(IntPredicate::Ne, masked, zero);
        build.select(is_set, bits, zero)
    });
    let memory = build.binary(BinOp::Or, local, global);
    build.binary(BinOp::Or, memory, image)
}
