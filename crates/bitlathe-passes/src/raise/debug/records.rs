//! Turning calls of debug intrinsics into debug records. LLVM refuses a module that has both.

use bitlathe_ir::{AttachmentsId, DebugForm, DebugRecord, GlobalId, Op, Source, Value};
use smallvec::SmallVec;

use crate::Result;
use crate::raise::state::{Raising, for_each_inst};

/// Each intrinsic, its number of arguments, and the record that has the same operands.
const RECORDS: [(&str, usize, DebugRecord); 4] = [
    ("llvm.dbg.value", 3, DebugRecord::Value),
    ("llvm.dbg.declare", 3, DebugRecord::Declare),
    ("llvm.dbg.assign", 6, DebugRecord::Assign),
    ("llvm.dbg.label", 1, DebugRecord::Label),
];

pub(in crate::raise) fn convert_calls(raising: &mut Raising, source: &mut dyn Source, id: GlobalId) -> Result<()> {
    if raising.target.debug_form() != DebugForm::Records {
        return Ok(());
    }
    for_each_inst(source.module_mut(), id, |module, body, inst| {
        let (Op::Call(call), [callee, args @ ..]) = (body.inst(inst).op, body.operands(inst)) else { return };
        let Some(callee) = callee.as_global().filter(|_| call.form.successor_count() == 0) else { return };
        let name = module.global_name(callee);
        if let Some(&(_, _, record)) = RECORDS.iter().find(|row| row.1 == args.len() && row.0.as_bytes() == name) {
            let args: SmallVec<[Value; 6]> = args.into();
            body.inst_mut(inst).op = Op::DebugRecord(record);
            body.inst_mut(inst).attachments = AttachmentsId::EMPTY;
            body.set_operands(inst, &args);
        }
    });
    Ok(())
}
