//! Turning calls of debug intrinsics into debug records. LLVM refuses a module that has both.

use bitlathe_ir::{AttachmentsId, DebugForm, DebugRecord, GlobalId, Op, Source, Value};
use smallvec::SmallVec;

use crate::Result;
use crate::raise::state::Raising;

pub(in crate::raise) fn convert_calls(raising: &mut Raising, source: &mut dyn Source, id: GlobalId) -> Result<()> {
    if raising.target.debug_form() != DebugForm::Records {
        return Ok(());
    }
    source.module_mut().change_insts_of(id, |module, body, inst| {
        let (Op::Call(call), [callee, args @ ..]) = (body.inst(inst).op, body.operands(inst)) else { return };
        let Some(callee) = callee.as_global().filter(|_| call.form.successor_count() == 0) else { return };
        let record = DebugRecord::of_intrinsic(module.global_name(callee));
        if let Some(record) = record.filter(|record| record.operand_count() == args.len()) {
            let args: SmallVec<[Value; 6]> = args.into();
            body.inst_mut(inst).op = Op::DebugRecord(record);
            body.inst_mut(inst).attachments = AttachmentsId::EMPTY;
            body.set_operands(inst, &args);
        }
    });
    Ok(())
}
