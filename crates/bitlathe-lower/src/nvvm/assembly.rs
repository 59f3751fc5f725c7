//! Inline PTX for the intrinsics that libNVVM lacks, or knows with another signature.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use bitlathe_ir::edit::Editor;
use bitlathe_ir::{Body, CastOp, Const, GlobalId, InstId, Module, Type, TypeId, Value};
use bitlathe_passes::{Error, Result};
use hashbrown::HashMap;
use smallvec::SmallVec;

use super::rewriting::{call_ptx, register_class};

/// Each intrinsic without `llvm.`, and its PTX. The results come first among the operands, and an `i1` is 32 bits wide.
#[rustfmt::skip]
const INSTRUCTIONS: &[(&str, &str)] = &[
    ("readcyclecounter", "mov.u64 $0, %clock64;"),
    ("readsteadycounter", "mov.u64 $0, %globaltimer;"),
    ("nvvm.read.ptx.sreg.globaltimer", "mov.u64 $0, %globaltimer;"),
    ("nvvm.read.ptx.sreg.globaltimer.lo", "mov.u32 $0, %globaltimer_lo;"),
    ("nvvm.is_explicit_cluster", "{ .reg .pred p; mov.pred p, %is_explicit_cluster; selp.u32 $0, 1, 0, p; }"),
    ("nvvm.activemask", "activemask.b32 $0;"),
    ("nvvm.nanosleep", "nanosleep.u32 $0;"),
    ("nvvm.exit", "exit;"),
    ("nvvm.bar.sync", "bar.sync $0;"),
    ("nvvm.barrier", "bar.sync $0, $1;"),
    ("nvvm.barrier.cta.sync.aligned.count", "bar.sync $0, $1;"),
    ("nvvm.barrier.cta.arrive.aligned.count", "bar.arrive $0, $1;"),
    ("nvvm.barrier.cta.arrive.count", "barrier.arrive $0, $1;"),
    ("nvvm.barrier.cluster.arrive", "barrier.cluster.arrive;"),
    ("nvvm.barrier.cluster.arrive.aligned", "barrier.cluster.arrive.aligned;"),
    ("nvvm.barrier.cluster.arrive.relaxed", "barrier.cluster.arrive.relaxed;"),
    ("nvvm.barrier.cluster.arrive.relaxed.aligned", "barrier.cluster.arrive.relaxed.aligned;"),
    ("nvvm.barrier.cluster.wait", "barrier.cluster.wait;"),
    ("nvvm.barrier.cluster.wait.aligned", "barrier.cluster.wait.aligned;"),
    ("nvvm.fence.sc.cluster", "fence.sc.cluster;"),
    ("nvvm.griddepcontrol.launch.dependents", "griddepcontrol.launch_dependents;"),
    ("nvvm.griddepcontrol.wait", "griddepcontrol.wait;"),
    ("nvvm.redux.sync.add", "redux.sync.add.s32 $0, $1, $2;"),
    ("nvvm.redux.sync.and", "redux.sync.and.b32 $0, $1, $2;"),
    ("nvvm.redux.sync.or", "redux.sync.or.b32 $0, $1, $2;"),
    ("nvvm.redux.sync.xor", "redux.sync.xor.b32 $0, $1, $2;"),
    ("nvvm.redux.sync.min", "redux.sync.min.s32 $0, $1, $2;"),
    ("nvvm.redux.sync.max", "redux.sync.max.s32 $0, $1, $2;"),
    ("nvvm.redux.sync.umin", "redux.sync.min.u32 $0, $1, $2;"),
    ("nvvm.redux.sync.umax", "redux.sync.max.u32 $0, $1, $2;"),
    // Older releases give the mask of these two as an `i64`. Unlike `match`, `cvt` can write to a wider register.
    ("nvvm.match.any.sync.i64", "{ .reg .b32 m; match.any.sync.b64 m, $2, $1; cvt.u32.u32 $0, m; }"),
    ("nvvm.match.all.sync.i64p",
        "{ .reg .b32 m; .reg .pred p; match.all.sync.b64 m|p, $3, $2; cvt.u32.u32 $0, m; selp.u32 $1, 1, 0, p; }"),
    ("nvvm.cp.async.ca.shared.global.4", "cp.async.ca.shared.global [$0], [$1], 4;"),
    ("nvvm.cp.async.ca.shared.global.8", "cp.async.ca.shared.global [$0], [$1], 8;"),
    ("nvvm.cp.async.ca.shared.global.16", "cp.async.ca.shared.global [$0], [$1], 16;"),
    ("nvvm.cp.async.cg.shared.global.16", "cp.async.cg.shared.global [$0], [$1], 16;"),
    ("nvvm.cp.async.commit.group", "cp.async.commit_group;"),
    ("nvvm.cp.async.wait.all", "cp.async.wait_all;"),
    ("nvvm.cp.async.wait.group", WAIT_GROUP),
];

/// The one instruction whose operand must be a number, and not a register.
const WAIT_GROUP: &str = "cp.async.wait_group $0;";

/// The special registers that never change, by the start of their names.
const REGISTERS: [&str; 6] =
    ["clusterid.", "nclusterid.", "cluster.", "aggr_smem_size", "dynamic_smem_size", "total_smem_size"];

/// The PTX for an intrinsic, and whether it only computes a value.
fn ptx_for(name: &str) -> Option<(String, bool)> {
    let name = name.strip_prefix("llvm.")?;
    if let Some(&(_, text)) = INSTRUCTIONS.iter().find(|&&(known, _)| known == name) {
        return Some((text.into(), false));
    }
    if let Some(register) = name.strip_prefix("nvvm.read.ptx.sreg.") {
        let is_plain = register.bytes().all(|byte| byte.is_ascii_lowercase() || b"._".contains(&byte));
        let is_known = is_plain && REGISTERS.iter().any(|start| register.starts_with(start));
        return is_known.then(|| (format!("mov.u32 $0, %{};", register.replace("cluster.", "cluster_")), true));
    }
    // These shuffles also tell whether the source lane was in range.
    let (mode, "i32p" | "f32p") = name.strip_prefix("nvvm.shfl.sync.")?.split_once('.')? else { return None };
    let text = format!("{{ .reg .pred p; shfl.sync.{mode}.b32 $0|p, $3, $4, $5, $2; selp.u32 $1, 1, 0, p; }}");
    matches!(mode, "up" | "down" | "bfly" | "idx").then_some((text, false))
}

pub(super) fn replace_intrinsics(module: &mut Module) -> Result<()> {
    let with_ptx = |function| Some((function, ptx_for(str::from_utf8(module.global_name(function)).ok()?)?));
    let intrinsics = module.functions().filter(|&function| module.is_intrinsic(function));
    let replaced: HashMap<GlobalId, (String, bool)> = intrinsics.filter_map(with_ptx).collect();
    if replaced.is_empty() {
        return Ok(());
    }
    let lookup = |module: &Module, body: &Body, inst| replaced.get(&body.direct_callee(module, inst)?);
    module.rewrite_insts(
        |module, body, inst| lookup(module, body, inst).is_some(),
        |editor, inst| {
            let found = lookup(editor.module(), editor.body(), inst);
            Ok::<_, Error>(found.map(|(text, is_pure)| call_instead(editor, inst, text, *is_pure)))
        },
    )?;
    let declarations: Vec<GlobalId> = module.functions().filter(|function| replaced.contains_key(function)).collect();
    module.delete_unused_globals(&declarations);
    Ok(())
}

/// libNVVM takes no `i1` in inline assembly, so such a result is widened there and narrowed again here.
fn call_instead(editor: &mut Editor<'_>, inst: InstId, text: &str, is_pure: bool) -> Value {
    let (module, ty) = (editor.module(), editor.body().inst(inst).ty);
    let args = SmallVec::<[Value; 4]>::from(editor.body().call_args(module, inst));
    let results = SmallVec::<[TypeId; 2]>::from(module.struct_fields(ty).unwrap_or(&[ty]));
    let widened: SmallVec<[TypeId; 2]> =
        results.iter().map(|&result| if result == TypeId::I1 { TypeId::I32 } else { result }).collect();
    let outputs = widened.iter().filter(|_| ty != TypeId::VOID).map(|&ty| format!("={}", register_class(module, ty)));
    let input = |&arg: &Value| if text == WAIT_GROUP { 'n' } else { register_class(module, editor.type_of(arg)) };
    let constraints = outputs.chain(args.iter().map(input).map(String::from)).collect::<Vec<_>>().join(",");

    let mut build = editor.before(inst);
    if let [wide] = widened[..] {
        let result = call_ptx(&mut build, (text, &constraints), is_pure, wide, &args);
        return build.cast(CastOp::Trunc, result, ty);
    }
    let wide = build.module_mut().intern_type(Type::Struct { fields: &widened, packed: false });
    let all = call_ptx(&mut build, (text, &constraints), is_pure, wide, &args);
    let empty = build.module_mut().intern_const(ty, Const::Undef);
    (0..).zip(results).fold(empty, |so_far, (index, result)| {
        let member = build.extract_value(all, &[index]);
        let member = build.cast(CastOp::Trunc, member, result);
        build.insert_value(so_far, member, &[index])
    })
}
