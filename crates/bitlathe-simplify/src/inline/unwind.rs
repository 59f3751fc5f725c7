//! Inlining an `invoke`: an exception that would have left the callee must reach the invoke's landing pad.

use alloc::vec::Vec;

use bitlathe_ir::edit::Editor;
use bitlathe_ir::{BlockId, CallForm, Const, InstId, Op, Value};
use hashbrown::HashSet;

/// Connects the `copies` of the callee's instructions to the landing pad of `invoke`, which then becomes a plain call.
///
/// `invoke` must be alone in its block.
pub(super) fn connect(editor: &mut Editor<'_>, invoke: InstId, copies: &[InstId]) -> Option<()> {
    let (body, block) = (editor.body(), editor.body().block_of(invoke)?);
    let handler = body.as_call(editor.module(), invoke)?.unwind_target()?;
    let pad = body.block_insts(handler).find(|&inst| body.inst(inst).op.is_exception_pad())?;
    let entries = phi_entries(editor, handler, block);
    let mut resumes = Vec::new();
    // Backwards, so that each split moves only the instructions up to the previous one.
    for &copy in copies.iter().rev() {
        match editor.body().inst(copy).op {
            Op::LandingPad { .. } => inherit_clauses(editor, copy, pad),
            Op::Resume => resumes.push(copy),
            Op::Call(_) if needs_unwind_edge(editor, copy) => {
                let source = make_invoke(editor, copy, handler)?;
                entries.iter().for_each(|&(phi, value)| editor.add_incoming(phi.into(), value, source));
            }
            _ => {}
        }
    }
    if !resumes.is_empty() {
        forward_resumes(editor, &resumes, pad, block)?;
    }
    editor.remove_edges(block, handler).then_some(())
}

/// Each phi of `target` with the value that it takes from `source`.
fn phi_entries(editor: &Editor<'_>, target: BlockId, source: BlockId) -> Vec<(InstId, Value)> {
    editor.body().phis(target).filter_map(|phi| Some((phi, editor.incoming_value(phi, source)?))).collect()
}

fn needs_unwind_edge(editor: &Editor<'_>, call: InstId) -> bool {
    let (module, body) = (editor.module(), editor.body());
    let can_throw =
        body.as_call(module, call).is_some_and(|site| match (site.intrinsic_name(), module.as_constant(site.callee)) {
            // Other intrinsics either cannot throw or keep their caller from being inlined.
            (Some(name), _) => matches!(name, b"coro.resume" | b"coro.destroy"),
            (_, Some(Const::InlineAsm(asm))) => asm.unwind,
            _ => true,
        });
    can_throw && !body.inst(call).op.is_terminator() && body.may_unwind(module, call)
}

/// Makes `call` an `invoke` that unwinds to `handler`, and returns its block.
fn make_invoke(editor: &mut Editor<'_>, call: InstId, handler: BlockId) -> Option<BlockId> {
    let block = editor.body().block_of(call)?;
    let normal = editor.split_block(editor.body().next_inst(call)?);
    editor.erase(editor.body().terminator(block)?);
    let operands = [editor.body().operands(call), &[normal.into(), handler.into()]].concat();
    editor.set_operands(call, &operands);
    if let Op::Call(call) = &mut editor.inst_mut(call).op {
        call.form = CallForm::Invoke;
    }
    Some(block)
}

/// The unwinder asks only the innermost pad of a frame what that frame catches, so `inner` must now answer for `outer` too.
fn inherit_clauses(editor: &mut Editor<'_>, inner: InstId, outer: InstId) {
    let (body, mut seen) = (editor.body(), HashSet::new());
    let all = body.operands(inner).iter().chain(body.operands(outer));
    let clauses: Vec<Value> = all.copied().filter(|&clause| seen.insert(clause)).collect();
    let cleanup = [inner, outer].iter().any(|&pad| body.inst(pad).op == Op::LandingPad { cleanup: true });
    editor.set_operands(inner, &clauses);
    editor.inst_mut(inner).op = Op::LandingPad { cleanup };
}

/// Makes each `resume` a branch to the code after `pad`, as only an unwind edge may lead to the pad itself.
fn forward_resumes(editor: &mut Editor<'_>, resumes: &[InstId], pad: InstId, invoke_block: BlockId) -> Option<()> {
    let (handler, first) = (editor.body().block_of(pad)?, editor.body().next_inst(pad)?);
    let rest = editor.split_block(first);
    // The pad and each phi before it get a phi in the new block, which takes over their users.
    let join = |editor: &mut Editor<'_>, original: InstId| {
        let ty = editor.body().inst(original).ty;
        let phi = editor.before(first).with_location(None).phi(ty, &[]);
        editor.replace_all_uses(original, phi);
        editor.add_incoming(phi, original.into(), handler);
        phi
    };
    let phis: Vec<InstId> = editor.body().phis(handler).collect();
    let joined: Vec<Value> = phis.into_iter().map(|phi| join(editor, phi)).collect();
    let exception = join(editor, pad);
    let entries = phi_entries(editor, handler, invoke_block);
    for &resume in resumes {
        let (source, thrown) = (editor.body().block_of(resume)?, *editor.body().operands(resume).first()?);
        editor.add_incoming(exception, thrown, source);
        joined.iter().zip(&entries).for_each(|(&phi, &(_, value))| editor.add_incoming(phi, value, source));
        editor.replace_with_branch(source, rest);
    }
    Some(())
}
