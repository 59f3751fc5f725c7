//! Lifetime markers, which lost their size and must now name an `alloca` itself.
//!
//! LLVM's reader converts them too, but leaves declarations behind that are no intrinsics of any release.

use alloc::format;

use bitlathe_ir::{
    AttachmentsId, Body, Call, CastOp, Global, GlobalId, IdSet, InstId, Module, Op, Slot, TypeId, Value,
};

/// Unreachable code can have a circle of casts. A marker behind more than this is dropped, which is always safe.
const MAX_CASTS: usize = 64;

#[derive(Default)]
pub(super) struct Lifetimes {
    /// The declarations that were made here.
    pub(super) added: IdSet<GlobalId>,
}

/// The name without its types, if this declares a marker that takes a size.
pub(super) fn sized_marker(module: &Module, id: GlobalId) -> Option<&'static str> {
    let stems = ["llvm.lifetime.start", "llvm.lifetime.end"];
    let stem = stems.into_iter().find(|stem| module.global_name(id).starts_with(stem.as_bytes()))?;
    let signature = module.signature(module.global(id).value_type())?;
    (signature.params.len() == 2 && signature.result == TypeId::VOID).then_some(stem)
}

impl Lifetimes {
    /// Converts `inst` if it is a marker. One for anything but an `alloca` had no meaning, and goes.
    ///
    /// A typed pointer is passed without a cast: no release that wants these markers has pointees.
    pub(super) fn raise_call(&mut self, module: &mut Module, body: &mut Body, inst: InstId) {
        let (Op::Call(call), &[callee, _, pointer]) = (body.inst(inst).op, body.operands(inst)) else { return };
        let Some(old) = callee.as_global().filter(|_| call.form.successor_count() == 0) else { return };
        let Some(stem) = sized_marker(module, old) else { return };
        let Some(alloca) = alloca_under(module, body, pointer) else { return body.erase(inst) };
        let space = module.address_space(body.type_of(module, alloca)).unwrap_or_default();
        let new = self.declaration(module, old, stem, space);
        body.inst_mut(inst).op = Op::Call(Call::new(module.global(new).value_type()));
        body.inst_mut(inst).attachments = AttachmentsId::EMPTY;
        body.set_operands(inst, &[new.into(), alloca]);
    }

    fn declaration(&mut self, module: &mut Module, old: GlobalId, stem: &str, space: u32) -> GlobalId {
        let name = module.intern_str(format!("{stem}.p{space}"));
        match module.global_named(name) {
            Some(holder) if self.added.contains(holder) => return holder,
            Some(holder) => module.vacate_name(holder),
            None => {}
        }
        let (old, pointer) = (*module.global(old), module.pointer_type(TypeId::I8, space));
        let signature = module.function_type(TypeId::VOID, &[pointer]);
        let mut new = Global::function(name, signature).in_address_space(old.address_space());
        new.attrs = module.filter_attrs(old.attrs, |slot, _| slot == Slot::Function);
        let id = module.add_global(new);
        self.added.insert(id);
        id
    }
}

fn alloca_under(module: &Module, body: &Body, pointer: Value) -> Option<Value> {
    let uncast = |pointer: &Value| match (body.inst(pointer.as_inst()?).op, body.operands(pointer.as_inst()?)) {
        (Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast, _), &[inner]) => Some(inner),
        (Op::Gep(_), [base, indices @ ..]) => indices.iter().all(|&index| module.is_zero(index)).then_some(*base),
        _ => None,
    };
    let innermost = core::iter::successors(Some(pointer), uncast).take(MAX_CASTS).last()?;
    matches!(body.inst(innermost.as_inst()?).op, Op::Alloca(_)).then_some(innermost)
}
