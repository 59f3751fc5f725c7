//! Inlining one call.

use alloc::vec::Vec;

use bitlathe_ir::datalayout::TypeLayouts;
use bitlathe_ir::edit::{AddressedBlocks, Editor, ValueMap};
use bitlathe_ir::{AttrKind, BlockId, CallForm, CastOp, Const, Flags, InstId, IntrinsicError, Op, TypeId, Value};

use super::metadata::MetadataAdapter;
use super::site::Candidate;
use super::{stack, unwind};

/// What inlining one call has left for its caller to do.
pub(super) struct Spliced {
    /// The copies of the callee's calls, in order.
    pub(super) calls: Vec<InstId>,
    /// A cast without effect that stands for the call's result, and must be replaced by its operand in the end.
    ///
    /// It is left when the result comes from another call, which may be inlined next. Replacing at once would move the same
    /// uses again for each link of a chain of calls.
    pub(super) placeholder: Option<InstId>,
}

/// Puts a copy of the callee's code in the place of the call.
///
/// # Errors
/// If an intrinsic that is needed cannot be declared. The function is still valid then, and still has the call.
pub(super) fn splice(
    editor: &mut Editor<'_>,
    layouts: &mut TypeLayouts,
    site: &Candidate,
) -> Result<Spliced, IntrinsicError> {
    let mut map = pass_arguments(editor, layouts, site)?;
    // The callee's dynamic allocas were freed when it returned. Without this, a call in a loop would exhaust the stack.
    let space = layouts.data_layout().alloca_address_space();
    let mut restore = None;
    if site.summary.has_dynamic_alloca {
        let mut build = editor.before(site.inst);
        let saved = build.stack_save(space)?;
        restore = build.stack_restore(saved)?.as_inst();
    }

    let (module, callee) = (editor.module(), editor.module().body(site.callee));
    let allocas = callee.map_or(Vec::new(), |callee| stack::static_allocas(module, callee));
    let is_straight = site.call.form != CallForm::Invoke
        && callee.is_some_and(|callee| match (callee.entry(), callee.blocks().nth(1)) {
            (Some(only), None) => callee.terminator(only).is_some_and(|last| callee.inst(last).op == Op::Ret),
            _ => false,
        });
    // Straight code needs no blocks of its own. Other code goes between the two halves of the call's block.
    let head = editor.body().block_of(site.inst);
    let continuation = (!is_straight).then(|| editor.split_block(site.inst));
    let blocks = editor.copy_body(site.callee, &mut map, continuation);
    let copies: Vec<InstId> = blocks.iter().flat_map(|&block| editor.body().block_insts(block)).collect();
    adapt_copies(editor, site, &copies);
    if let Some(head) = head.filter(|_| !is_straight) {
        editor.replace_with_branch(head, blocks[0]);
    }
    if site.call.form == CallForm::Invoke {
        unwind::connect(editor, site.inst, &copies);
    }
    let result = match continuation {
        None => move_before_call(editor, blocks[0], site.inst),
        Some(continuation) => join_returns(editor, site, &copies, continuation),
    };
    stack::hoist(editor, allocas.into_iter().filter_map(|alloca| map.get(alloca)?.as_inst()));
    if let Some(restore) = restore {
        editor.move_before(restore, site.inst);
    }
    let placeholder = retire_call(editor, site.inst, result);
    if let Some(continuation) = continuation {
        merge_ends(editor, blocks[0], continuation, copies.len());
    }
    let calls = copies.into_iter().filter(|&copy| matches!(editor.body().inst(copy).op, Op::Call(_))).collect();
    Ok(Spliced { calls, placeholder })
}

/// Says what stands for each of the callee's parameters.
fn pass_arguments(
    editor: &mut Editor<'_>,
    layouts: &mut TypeLayouts,
    site: &Candidate,
) -> Result<ValueMap, IntrinsicError> {
    let (module, mut map) = (editor.module(), ValueMap::default());
    let params = module.params_of(site.callee);
    let arguments = editor.body().call_args(module, site.inst).iter().copied();
    for (position, (argument, ty)) in (0..).zip(arguments.zip(params.iter().copied()).collect::<Vec<_>>()) {
        let passed = stack::copy_if_byval(editor, layouts, site.inst, (site.callee, position), argument)?;
        map.insert(Value::arg(position), editor.before(site.inst).pointer_cast(passed, ty));
    }
    Ok(map)
}

/// Makes the copied instructions' metadata and `tail` markers true in their new function.
fn adapt_copies(editor: &mut Editor<'_>, site: &Candidate, copies: &[InstId]) {
    // A `tail` call promises not to touch its function's allocas. The callee's promise says nothing about the caller's
    // allocas, unless the inlined call made the same promise, and nothing about the new copies of `byval` arguments.
    let count = editor.module().params_of(site.callee).len() as u32;
    let keeps_tail = matches!(site.call.form, CallForm::Tail | CallForm::MustTail)
        && (0..count).all(|position| editor.module().param_pointee(site.callee, position, AttrKind::BYVAL).is_none());
    let mut metadata = MetadataAdapter::new(editor.body().inst(site.inst).location, site.summary.has_subprogram);
    for &copy in copies {
        metadata.adapt(editor, copy);
        // The callee may have called a function that it was passed.
        editor.settle_direct_call(copy);
        if let Op::Call(call) = &mut editor.inst_mut(copy).op
            && call.form == CallForm::Tail
            && !keeps_tail
        {
            call.form = CallForm::Plain;
        }
    }
}

/// Moves the only copied block's code ahead of the call, and returns the value that it returned.
fn move_before_call(editor: &mut Editor<'_>, block: BlockId, call: InstId) -> Option<Value> {
    let ret = editor.body().terminator(block)?;
    let result = editor.body().operands(ret).first().copied();
    while let Some(inst) = editor.body().first_inst(block).filter(|&inst| inst != ret) {
        editor.move_before(inst, call);
    }
    editor.erase_block(block);
    result
}

/// Makes each copied `ret` a branch to `continuation`, and returns the value that they return, if any.
fn join_returns(editor: &mut Editor<'_>, site: &Candidate, copies: &[InstId], continuation: BlockId) -> Option<Value> {
    let mut returned = Vec::new();
    for &copy in copies {
        if let (Op::Ret, Some(block)) = (editor.body().inst(copy).op, editor.body().block_of(copy)) {
            returned.extend(editor.body().operands(copy).first().map(|&value| (value, block)));
            editor.replace_with_branch(block, continuation);
        }
    }
    match returned[..] {
        [] => None,
        [(value, _)] => Some(value),
        [(first, _), ..] => {
            let ty = editor.type_of(first);
            Some(editor.before(site.inst).phi(ty, &returned))
        }
    }
}

/// Erases the call and gives its users `result`, or else makes the call a placeholder and returns it.
fn retire_call(editor: &mut Editor<'_>, call: InstId, result: Option<Value>) -> Option<InstId> {
    let ty = editor.body().inst(call).ty;
    if ty == TypeId::VOID {
        editor.erase(call);
        return None;
    }
    // Without a result the callee never returns, so the call's users cannot be reached.
    let result = result.unwrap_or_else(|| editor.module_mut().intern_const(ty, Const::Undef));
    let result = editor.before(call).pointer_cast(result, ty);
    if result.as_inst().is_some_and(|inst| matches!(editor.body().inst(inst).op, Op::Call(_))) {
        editor.inst_mut(call).op = Op::Cast(CastOp::BitCast, Flags::empty());
        editor.set_operands(call, &[result]);
        return Some(call);
    }
    editor.replace(call, result);
    None
}

/// Merges the callee's entry into the first half of the call's block, and the second half into the only block that returns.
fn merge_ends(editor: &mut Editor<'_>, entry: BlockId, continuation: BlockId, copied: usize) {
    // Both blocks are new, so their addresses are not taken.
    let addressed = AddressedBlocks::default();
    editor.merge_into_predecessor(entry, &addressed);
    // A long continuation could be moved again for each call in a chain, so it stays a block of its own.
    if editor.body().block_insts(continuation).nth(copied).is_none() {
        editor.merge_into_predecessor(continuation, &addressed);
    }
}
