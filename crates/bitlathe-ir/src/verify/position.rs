//! The function and the instruction that are being checked, which every check of a body is given.

use alloc::vec::Vec;
use core::cell::OnceCell;

use super::attr_kinds::AttrKindSet;
use super::cause::{Check, FaultSite, cause, ensure};
use crate::{BlockId, Body, Call, CallForm, GlobalId, Id, Inst, InstId, Module, Op, Signature, Value};

/// The function that is being checked.
pub(super) struct FunctionScope<'m> {
    pub(super) id: GlobalId,
    pub(super) body: &'m Body,
    pub(super) signature: Signature<'m>,
    /// The kinds of attribute that appear anywhere on the function.
    pub(super) attrs: AttrKindSet,
    /// For each block, the exception pad that it starts with. Filled on first use.
    pub(super) pads: OnceCell<Vec<Option<InstId>>>,
    pub(super) entry: BlockId,
    /// Whether the function is `naked`, in a release where such a function cannot use its arguments.
    pub(super) hides_args: bool,
}

/// The instruction that is being checked.
pub(super) struct At<'m> {
    pub(super) function: &'m FunctionScope<'m>,
    pub(super) block: BlockId,
    pub(super) id: InstId,
    pub(super) inst: &'m Inst,
    pub(super) operands: &'m [Value],
}

impl FunctionScope<'_> {
    pub(super) fn site(&self, inst: InstId) -> FaultSite {
        FaultSite { global: Some(self.id), inst: Some(inst), node: None }
    }

    /// The operation that defines a value, if an instruction does.
    pub(super) fn op_of(&self, value: Value) -> Option<&Op> {
        value.as_inst().map(|inst| &self.body.inst(inst).op)
    }
}

impl At<'_> {
    pub(super) fn site(&self) -> FaultSite {
        self.function.site(self.id)
    }
}

impl FunctionScope<'_> {
    /// The exception pad that opens a block.
    pub(super) fn pad_of(&self, block: Value) -> Option<InstId> {
        let body = self.body;
        let opening_pad = |block| {
            let first =
                body.block_insts(block).find(|&inst| !matches!(body.inst(inst).op, Op::Phi(_) | Op::DebugRecord(_)))?;
            body.inst(first).op.is_exception_pad().then_some(first)
        };
        let pads =
            self.pads.get_or_init(|| (0..body.block_count()).map(BlockId::from_index).map(opening_pad).collect());
        *pads.get(block.as_block()?.index())?
    }

    /// The block that a terminator unwinds to.
    pub(super) fn unwind_target(&self, inst: InstId) -> Option<Value> {
        match (&self.body.inst(inst).op, self.body.operands(inst)) {
            (Op::Call(call), &[.., target]) if call.form == CallForm::Invoke => Some(target),
            (Op::CleanupRet | Op::CatchSwitch { unwinds: true }, &[_, .., target]) => Some(target),
            _ => None,
        }
    }
}

/// Checks that the successors of a terminator are blocks, and that none is the entry block.
#[inline]
pub(super) fn check_targets(at: &At<'_>, targets: &[Value]) -> Check {
    for target in targets {
        let block = target.as_block().ok_or_else(|| cause!("a target is not a block"))?;
        ensure!(block != at.function.entry, "nothing may branch to the entry block");
    }
    Ok(())
}

/// Splits the bundled operands of a call into each bundle's tag and operands.
pub(super) fn bundles<'a>(
    module: &'a Module,
    call: &Call,
    mut bundled: &'a [Value],
) -> impl Iterator<Item = (&'a [u8], &'a [Value])> + use<'a> {
    module
        .bundles(call.bundles)
        .iter()
        .map_while(move |bundle| Some((module.str(bundle.tag), bundled.split_off(..bundle.len as usize)?)))
}
