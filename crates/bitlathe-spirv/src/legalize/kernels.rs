//! What an entry point may not do: be called, or write to a struct that it is passed by value.

use alloc::vec::Vec;

use bitlathe_ir::datalayout::TypeLayouts;
use bitlathe_ir::edit::{Editor, Use};
use bitlathe_ir::{
    Align, AttachmentsId, AttrKind, Body, CallConv, GlobalId, GlobalKind, IdMap, Intrinsic, Linkage, Module, Op, Slot,
    TypeId, Value, Visibility,
};

use super::symbols::calls_of;
use crate::refusal::{KERNEL_BODY_SUFFIX, Unwritable, Written, refuse};

/// Moves the body of each kernel that is called into an ordinary function, which the kernel and its callers then call.
pub(super) fn split_called_kernels(module: &mut Module, kernels: &[GlobalId]) {
    let (mut functions, mut called) = (IdMap::<GlobalId, Option<GlobalId>>::default(), Vec::new());
    for (caller, call, kernel) in calls_of(module, kernels) {
        let function = *functions[kernel].get_or_insert_with(|| {
            called.push(kernel);
            declare_like(module, kernel)
        });
        if let Some(body) = module.body_mut(caller) {
            body.operands_mut(call)[0] = function.into();
            if let Op::Call(call) = &mut body.inst_mut(call).op {
                call.conv = CallConv::SPIR_FUNC;
            }
        }
    }
    for kernel in called {
        let (Some(function), Some(body)) = (functions[kernel], module.take_body(kernel)) else { continue };
        let count = module.params_of(kernel).len();
        module.set_body(kernel, Body::new(body.signature()));
        module.set_body(function, body);
        module.edit(kernel, |editor| {
            let entry = editor.append_block();
            let mut build = editor.at_end(entry);
            build.call(function, &(0..count as u32).map(Value::arg).collect::<Vec<_>>());
            build.ret(None);
        });
    }
}

/// Adds an internal function with the type and the attributes of `kernel`.
fn declare_like(module: &mut Module, kernel: GlobalId) -> GlobalId {
    // Intel's CPU driver crashes if an entry point calls a function of its own name that must not be inlined.
    let name = module.intern_str([module.global_name(kernel), KERNEL_BODY_SUFFIX].concat());
    let mut function = module.global(kernel).with_name(name);
    (function.linkage, function.visibility, function.dll_storage) = (Linkage::Internal, Visibility::Default, None);
    (function.attachments, function.comdat) = (AttachmentsId::EMPTY, None);
    if let GlobalKind::Function(details) = &mut function.kind {
        details.conv = CallConv::SPIR_FUNC;
    }
    module.add_global(function)
}

/// Gives a kernel its own copy of each `byval` argument that it may write to. A driver may let work-items share one.
pub(super) fn copy_written_arguments(module: &mut Module, kernel: GlobalId) -> Written<()> {
    module.edit(kernel, |editor| {
        for position in 0..editor.module().params_of(kernel).len() as u32 {
            if let Some(ty) = editor.module().param_pointee(kernel, position, AttrKind::BYVAL)
                && may_be_written(editor, Value::arg(position))
            {
                copy_argument(editor, position, ty)?;
            }
        }
        Ok(())
    })
}

fn may_be_written(editor: &Editor<'_>, pointer: Value) -> bool {
    let (module, body, mut pending) = (editor.module(), editor.body(), alloc::vec![pointer]);
    while let Some(pointer) = pending.pop() {
        for operand @ Use { user, position } in editor.uses(pointer) {
            let intrinsic = || module.intrinsic(body.direct_callee(module, user)?);
            match body.inst(user).op {
                Op::Gep(_) | Op::Cast(..) if module.address_space(body.inst(user).ty).is_some() => {
                    pending.push(user.into());
                }
                Op::Load(_) => {}
                // The callee is operand 0, so this is the source of the copy.
                Op::Call(_) if position == 2 && intrinsic() == Some(Intrinsic::MEMCPY) => {}
                _ if editor.is_metadata_use(operand) => {}
                _ => return true,
            }
        }
    }
    false
}

fn copy_argument(editor: &mut Editor<'_>, position: u32, ty: TypeId) -> Written<()> {
    let (module, argument) = (editor.module(), Value::arg(position));
    let layout = module.data_layout().ok().and_then(|rules| TypeLayouts::new(rules).of(module, ty));
    let (Some(layout), Some(first)) = (layout, editor.body().insts().next()) else {
        refuse!("argument {position} has no fixed size")
    };
    let attrs = module.global(editor.function()).attrs;
    let stated = module.find_int_attr(attrs, Slot::Param(position), AttrKind::ALIGN).unwrap_or(1);
    let space = module.address_space(editor.type_of(argument)).unwrap_or(0);
    let copy = editor.before(first).alloca(ty, Align::from_bytes(layout.align.max(stated)), space);
    editor.replace_all_uses(argument, copy);
    let mut build = editor.before(first);
    let size = build.int(TypeId::I64, layout.size);
    build.memcpy(copy, argument, size).map(drop).map_err(Unwritable::new)
}
