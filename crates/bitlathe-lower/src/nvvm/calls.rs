//! What functions and calls may say about themselves: no exceptions, one calling convention, and few attributes.

use alloc::vec::Vec;

use bitlathe_ir::edit::AddressedBlocks;
use bitlathe_ir::{Attr, AttrKind, AttrsId, CallConv, CallForm, GlobalId, GlobalKind, IdMap, Module, Op, Slot};

/// Nothing throws on a GPU, so each `invoke` becomes a `call`, as in LLVM's own back end.
pub(super) fn remove_unwinding(module: &mut Module) {
    let has_personality = |&id: &GlobalId| module.global(id).as_function().is_some_and(|it| it.personality.is_some());
    let functions: Vec<GlobalId> = module.functions().filter(has_personality).collect();
    if functions.is_empty() {
        return;
    }
    let addressed = AddressedBlocks::of(module);
    for function in functions {
        module.edit(function, |editor| {
            let body = editor.body();
            let unwind_edge =
                |block| Some((block, body.as_call(editor.module(), body.terminator(block)?)?.unwind_target()?));
            for (block, pad) in body.blocks().filter_map(unwind_edge).collect::<Vec<_>>() {
                editor.remove_edges(block, pad);
            }
            editor.erase_unreachable_blocks(|block| addressed.contains(function, block));
        });
        if let GlobalKind::Function(function) = &mut module.global_mut(function).kind {
            function.personality = None;
        }
    }
}

/// Whether an attribute stays. libNVVM refuses those that concern a CPU's stack, linker or sanitisers.
///
/// It also infers `readnone` without removing `writeonly` or the `inaccessiblemem` attributes, and then finds its own
/// result broken. For Blackwell it skips a pass that it needs in an `optnone` function, and fails on a checked product.
fn is_kept(slot: Slot, attr: &Attr) -> bool {
    use AttrKind as A;
    let Some(kind) = attr.kind() else { return true };
    let on_functions = [
        A::ALWAYSINLINE,
        A::ARGMEMONLY,
        A::COLD,
        A::CONVERGENT,
        A::INLINEHINT,
        A::MINSIZE,
        A::NODUPLICATE,
        A::NOINLINE,
        A::NORECURSE,
        A::NORETURN,
        A::NOUNWIND,
        A::OPTSIZE,
        A::READNONE,
        A::READONLY,
        A::SPECULATABLE,
        A::STRICTFP,
    ];
    if slot == Slot::Function { on_functions.contains(&kind) } else { kind != A::WRITEONLY }
}

/// Filters all attributes, and gives every function and call the C convention. PTX has only one.
pub(super) fn simplify_attributes(module: &mut Module) {
    let mut known = IdMap::<AttrsId, Option<AttrsId>>::default();
    let mut filtered =
        |module: &mut Module, attrs| *known[attrs].get_or_insert_with(|| module.filter_attrs(attrs, is_kept));
    for function in module.functions().collect::<Vec<_>>() {
        let attrs = filtered(module, module.global(function).attrs);
        let global = module.global_mut(function);
        global.attrs = attrs;
        if let GlobalKind::Function(function) = &mut global.kind {
            function.conv = CallConv::C;
        }
        module.change_insts_of(function, |module, body, inst| {
            if let Op::Call(call) = &mut body.inst_mut(inst).op {
                (call.attrs, call.conv) = (filtered(module, call.attrs), CallConv::C);
                if call.form == CallForm::MustTail {
                    call.form = CallForm::Plain;
                }
            }
        });
    }
}
