//! `musttail` calls, whose result must now be returned as it is.

use bitlathe_ir::{CallForm, CastOp, GlobalId, Op, Source};

use super::state::Raising;
use crate::Result;

/// Drops the `bitcast` between a `musttail` call and its `ret`. It was allowed for the sake of typed pointers.
pub(super) fn return_directly(_: &mut Raising, source: &mut dyn Source, id: GlobalId) -> Result<()> {
    source.module_mut().change_insts_of(id, |_, body, call| {
        if matches!(body.inst(call).op, Op::Call(call) if call.form == CallForm::MustTail)
            && let Some(cast) = body.next_inst(call).filter(|&cast| body.operands(cast) == [call.into()])
            && matches!(body.inst(cast).op, Op::Cast(CastOp::BitCast, _))
            && let Some(ret) = body.next_inst(cast).filter(|&ret| body.operands(ret) == [cast.into()])
            && body.inst(ret).op == Op::Ret
        {
            body.set_operands(ret, &[call.into()]);
            body.erase(cast);
        }
    });
    Ok(())
}
