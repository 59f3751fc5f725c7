//! The intrinsics that only inform an optimiser, or ask it a question that has a safe answer.

use alloc::vec::Vec;

use bitlathe_ir::{AttachmentsId, Const, IdMap, Intrinsic, Module, Value};

use super::emitter::Emitter;

pub(super) fn expand(emit: &mut Emitter<'_, '_>, intrinsic: Intrinsic, args: &[Value]) -> Option<Value> {
    use Intrinsic as I;
    let ty = emit.ty;
    Some(match intrinsic {
        I::ASSUME
        | I::DONOTHING
        | I::EXPERIMENTAL_NOALIAS_SCOPE_DECL
        | I::FAKE_USE
        | I::INVARIANT_END
        | I::LIFETIME_END
        | I::LIFETIME_START
        | I::PREFETCH
        | I::PSEUDOPROBE
        | I::SIDEEFFECT
        | I::VAR_ANNOTATION => emit.nothing(),
        I::INVARIANT_START => emit.zero(ty),
        I::ANNOTATION
        | I::EXPECT
        | I::EXPECT_WITH_PROBABILITY
        | I::INVARIANT_GROUP_BARRIER
        | I::LAUNDER_INVARIANT_GROUP
        | I::PRESERVE_STATIC_OFFSET
        | I::PTR_ANNOTATION
        | I::SSA_COPY
        | I::STRIP_INVARIANT_GROUP
        | I::THREADLOCAL_ADDRESS => *args.first()?,
        I::ALLOW_RUNTIME_CHECK | I::ALLOW_UBSAN_CHECK | I::EXPERIMENTAL_WIDENABLE_CONDITION => emit.int(ty, 1),
        I::IS_CONSTANT => {
            let constant = emit.module().as_constant(*args.first()?);
            let is_number = matches!(
                constant,
                Some(Const::Zero | Const::Int(_) | Const::WideInt(_) | Const::Float(_) | Const::Data(_))
            );
            emit.int(ty, is_number.into())
        }
        I::OBJECTSIZE => {
            let wants_upper_bound = emit.module().is_zero(*args.get(1)?);
            emit.signed_int(ty, -i64::from(wants_upper_bound))
        }
        I::UBSANTRAP => emit.build().call_intrinsic(I::TRAP, &[], &[]).ok()?,
        _ => return None,
    })
}

/// Drops the attachments whose promise ends at a call of one of the `expanded` intrinsics, and would now go on past it.
pub(super) fn drop_dependent_metadata(module: &mut Module, expanded: impl Iterator<Item = Intrinsic>) {
    use Intrinsic as I;
    let mut kinds: Vec<&[u8]> = Vec::new();
    for intrinsic in expanded {
        match intrinsic {
            I::EXPERIMENTAL_NOALIAS_SCOPE_DECL => kinds.extend([&b"alias.scope"[..], b"noalias"]),
            I::INVARIANT_GROUP_BARRIER | I::LAUNDER_INVARIANT_GROUP | I::STRIP_INVARIANT_GROUP => {
                kinds.push(b"invariant.group");
            }
            _ => {}
        }
    }
    kinds.sort_unstable();
    kinds.dedup();
    if kinds.is_empty() {
        return;
    }
    let mut known = IdMap::<AttachmentsId, Option<AttachmentsId>>::default();
    for function in module.defined_functions() {
        module.change_insts_of(function, |module, body, inst| {
            let list = &mut body.inst_mut(inst).attachments;
            *list =
                *known[*list].get_or_insert_with(|| module.filter_attachments(*list, |kind| !kinds.contains(&kind)));
        });
    }
}
