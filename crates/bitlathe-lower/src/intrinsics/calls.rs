//! Rewriting the calls of intrinsics into their older forms, and refusing the calls that have none.

use alloc::format;
use alloc::vec::Vec;

use bitlathe_ir::{
    AttachmentsId, AttrsId, CastOp, Escaped, Feature, Flags, GlobalId, IdSet, IntPredicate, Intrinsic, Module, Op,
    Release, TypeId,
};
use bitlathe_passes::{Error, Result, older};

use super::catalog;
use crate::refusal::refusal;

/// `from` is the release that the module was written for.
pub(crate) fn restore_older_forms(module: &mut Module, from: Release) -> Result<()> {
    restore_lifetime_sizes(module)?;
    restore_reducing_barriers(module, from);
    older::restore_calls(module, module.dialect().release(), |module, name, signature| {
        // The experimental reductions changed their meaning on the way, and few back ends compiled them.
        !name.starts_with(b"llvm.experimental.vector.reduce.") && is_known(module, name, signature, from)
    });
    Ok(())
}

fn is_known(module: &Module, name: &[u8], signature: TypeId, from: Release) -> bool {
    match Intrinsic::from_name(name) {
        Some(generic) => {
            let found = module.match_intrinsic(generic, signature);
            // LLVM's reader converts a signature that is older than its release.
            found.is_some_and(|found| found.releases().first() <= module.dialect().release())
        }
        None => catalog::find(module, name, signature, from).is_some(),
    }
}

/// A size of -1 stands for the whole object, which is what a marker without a size covers.
fn restore_lifetime_sizes(module: &mut Module) -> Result<()> {
    let mut markers = IdSet::default();
    for id in module.functions().filter(|_| !module.dialect().has(Feature::PtrToAddr)).collect::<Vec<_>>() {
        let marker = *module.global(id);
        if module.global_name(id).starts_with(b"llvm.lifetime.")
            && let Some(&[pointer]) = module.signature(marker.value_type()).map(|signature| signature.params)
        {
            let signature = module.function_type(TypeId::VOID, &[TypeId::I64, pointer]);
            module.set_global(id, marker.with_value_type(signature));
            markers.insert(id);
        }
    }
    if markers.is_empty() {
        return Ok(());
    }
    let whole = module.int(TypeId::I64, u64::MAX);
    module.change_all_insts(|module, _, body, inst| {
        if let Some(marker) = body.direct_callee(module, inst).filter(|&callee| markers.contains(callee))
            && let (Op::Call(mut call), &[callee, pointer, ..]) = (body.inst(inst).op, body.operands(inst))
        {
            (call.signature, call.attrs) = (module.global(marker).value_type(), AttrsId::EMPTY);
            call.bundles = bitlathe_ir::BundlesId::EMPTY;
            body.inst_mut(inst).op = Op::Call(call);
            body.set_operands(inst, &[callee, whole, pointer]);
        }
        Ok(())
    })
}

/// NVPTX's barriers that count or combine a predicate were only for barrier 0, and took and gave an `i32`.
fn restore_reducing_barriers(module: &mut Module, from: Release) {
    for reduction in ["popc", "and", "or"] {
        let name = format!("llvm.nvvm.barrier.cta.red.{reduction}.aligned.all");
        let Some(newer) = module.find_global(&name) else { continue };
        if is_known(module, name.as_bytes(), module.global(newer).value_type(), from) {
            continue;
        }
        let older = module.declare_function(format!("llvm.nvvm.barrier0.{reduction}"), TypeId::I32, &[TypeId::I32]);
        module.global_mut(older).attrs = module.global(newer).attrs;
        let (signature, zero) = (module.global(older).value_type(), module.int(TypeId::I32, 0));
        for function in module.defined_functions() {
            module.change_insts_of(function, |_, body, inst| {
                let (Op::Call(mut call), &[callee, barrier, predicate]) = (body.inst(inst).op, body.operands(inst))
                else {
                    return;
                };
                if callee != newer.into() || barrier != zero {
                    return;
                }
                (call.signature, call.attrs) = (signature, AttrsId::EMPTY);
                let wide = body.insert_before(inst, Op::Cast(CastOp::ZExt, Flags::empty()), TypeId::I32, &[predicate]);
                let (op, operands) = match body.inst(inst).ty {
                    TypeId::I32 => (Op::Call(call), [older.into(), wide]),
                    _ => {
                        let result = body.insert_before(inst, Op::Call(call), TypeId::I32, &[older.into(), wide]);
                        (Op::ICmp(IntPredicate::Ne, Flags::empty()), [result, zero])
                    }
                };
                (body.inst_mut(inst).op, body.inst_mut(inst).attachments) = (op, AttachmentsId::EMPTY);
                body.set_operands(inst, &operands);
            });
        }
    }
}

/// Refuses the first use of an intrinsic that the release lacks, and deletes the unused declarations of those.
///
/// With `trusts_target`, only generic intrinsics are refused. A target's intrinsic that was not yet overloaded in the
/// release loses the names of its types.
pub(crate) fn refuse_unknown(module: &mut Module, from: Release, trusts_target: bool) -> Result<()> {
    let (mut unknown, mut stems) = (IdSet::default(), Vec::new());
    for id in module.functions().filter(|&id| module.is_intrinsic(id)).collect::<Vec<_>>() {
        let (name, signature) = (module.global_name(id), module.global(id).value_type());
        let entry = module.intrinsic(id).is_none().then(|| catalog::find(module, name, signature, from));
        match entry {
            Some(Some(entry)) if !entry.is_overloaded && entry.stem_len < name.len() => {
                stems.push((id, name[..entry.stem_len].to_vec()));
            }
            Some(Some(_)) => {}
            // The step for debug info replaces the calls of `llvm.dbg.assign`.
            None if name == b"llvm.dbg.assign" || is_known(module, name, signature, from) => {}
            _ => _ = unknown.insert(id),
        }
    }
    super::names::rename_or_merge(module, stems);
    if unknown.is_empty() {
        return Ok(());
    }
    let mut unused = unknown.clone();
    for (function, body) in module.bodies() {
        let globals = body.insts().flat_map(|inst| body.operands(inst)).filter_map(|operand| operand.as_global());
        for callee in globals.filter(|&global| unknown.contains(global)) {
            if unused.remove(callee) && !(trusts_target && module.intrinsic(callee).is_none()) {
                return Err(unknown_intrinsic(module, function, callee, from));
            }
        }
    }
    module.delete_globals(unused.iter());
    Ok(())
}

fn unknown_intrinsic(module: &Module, caller: GlobalId, callee: GlobalId, from: Release) -> Error {
    let (name, release) = (module.global_name(callee), module.dialect().release());
    let entries = catalog::entries(name, &[from]);
    let fitting = entries.iter().filter(|entry| entry.fits(module, module.global(callee).value_type()));
    let first = fitting.map(|entry| entry.releases.first()).filter(|&first| first > release).min();
    let cause = match (module.intrinsic_misfit(callee, release), first) {
        (Some(misfit), _) => format!("{misfit}"),
        (None, Some(first)) => format!("`{}` needs LLVM {first} or later", Escaped(name)),
        (None, None) => format!("`{}` is not known to be an intrinsic of that release", Escaped(name)),
    };
    refusal(module, Some(caller), cause).about(name)
}
