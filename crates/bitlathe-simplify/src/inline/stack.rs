//! The stack frame of an inlined callee: its static allocas, and its copies of `byval` arguments.

use alloc::vec::Vec;

use bitlathe_ir::datalayout::TypeLayouts;
use bitlathe_ir::edit::Editor;
use bitlathe_ir::{Align, AttrKind, Body, GlobalId, InstId, IntrinsicError, Module, Op, Slot, TypeId, Value};

/// The number of elements, if `inst` is a static alloca: one of constant size in the entry block, which is part of the frame.
pub(super) fn static_alloca_count(module: &Module, body: &Body, inst: InstId) -> Option<u64> {
    match (body.inst(inst).op, body.operands(inst)) {
        (Op::Alloca(alloca), &[count]) if !alloca.inalloca && body.block_of(inst) == body.entry() => {
            module.as_int(count)
        }
        _ => None,
    }
}

/// The static allocas of a body, in order.
pub(super) fn static_allocas(module: &Module, body: &Body) -> Vec<InstId> {
    let entry = body.entry().into_iter().flat_map(|entry| body.block_insts(entry));
    entry.filter(|&inst| static_alloca_count(module, body, inst).is_some()).collect()
}

/// Moves allocas to the start of the entry block, in the order given. There they are static, and no split can part them
/// from the entry.
pub(super) fn hoist(editor: &mut Editor<'_>, allocas: impl DoubleEndedIterator<Item = InstId>) {
    for alloca in allocas.rev() {
        let first = editor.body().insts().next();
        if let Some(first) = first.filter(|&first| first != alloca) {
            editor.move_before(alloca, first);
        }
    }
}

/// Makes the copy that `call` would have made of a `byval` argument, and returns its address. Any other is returned as it is.
pub(super) fn copy_if_byval(
    editor: &mut Editor<'_>,
    layouts: &mut TypeLayouts,
    call: InstId,
    (callee, position): (GlobalId, u32),
    argument: Value,
) -> Result<Value, IntrinsicError> {
    let module = editor.module();
    let Some(ty) = module.param_pointee(callee, position, AttrKind::BYVAL) else { return Ok(argument) };
    let Some(layout) = layouts.of(module, ty) else { return Ok(argument) };
    let stated = module.find_int_attr(module.global(callee).attrs, Slot::Param(position), AttrKind::ALIGN).unwrap_or(1);
    let (align, space) =
        (Align::from_bytes(stated.max(layout.preferred_align)), layouts.data_layout().alloca_address_space());
    let slot = editor.before(call).with_location(None).alloca(ty, align, space);
    hoist(editor, slot.as_inst().into_iter());
    let mut build = editor.before(call);
    let size = build.int(TypeId::I64, layout.size);
    build.memcpy(slot, argument, size)?;
    Ok(slot)
}
