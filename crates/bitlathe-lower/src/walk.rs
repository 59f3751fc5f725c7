//! Two ways to change a whole module in place: instruction by instruction, and constant by constant.
//!
//! Neither builds use-lists. A step that must change what an instruction yields adds new instructions ahead of it, and
//! turns the original into the last of them.

use alloc::vec::Vec;

use bitlathe_ir::{Body, Const, ConstId, GlobalId, Id, IdMap, Inst, InstId, Mapper, Meta, Module, Op, TypeId, Value};
use bitlathe_passes::Result;

/// Lends `change` the body of each function that has one.
pub(crate) fn each_body(
    module: &mut Module,
    mut change: impl FnMut(&mut Module, GlobalId, &mut Body) -> Result<()>,
) -> Result<()> {
    for function in module.functions().collect::<Vec<_>>() {
        if let Some(mut body) = module.take_body(function) {
            let outcome = change(module, function, &mut body);
            module.set_body(function, body);
            outcome?;
        }
    }
    Ok(())
}

/// The ids of all instructions that the body has made so far. An erased one is an `unreachable` without operands.
pub(crate) fn inst_ids(body: &Body) -> impl Iterator<Item = InstId> + use<> {
    (0..body.inst_count()).map(InstId::from_index)
}

/// Adds an instruction ahead of `next`, with its debug location.
pub(crate) fn insert_before(body: &mut Body, next: InstId, op: Op, ty: TypeId, operands: &[Value]) -> Value {
    let mut inst = Inst::new(op, ty);
    inst.location = body.inst(next).location;
    let id = body.create(inst, operands);
    body.place_before(id, next);
    id.into()
}

/// The global that a call names. Unlike [`Body::direct_callee`], this does not look under casts.
pub(crate) fn callee_of(body: &Body, inst: InstId) -> Option<GlobalId> {
    matches!(body.inst(inst).op, Op::Call(_)).then(|| body.operands(inst).first()?.as_global())?
}

/// What stands for each constant that has changed.
#[derive(Default)]
pub(crate) struct ChangedConstants(pub(crate) IdMap<ConstId, Option<Value>>);

impl Mapper for ChangedConstants {
    fn value(&mut self, value: Value) -> Value {
        value.as_const().and_then(|id| self.0[id]).unwrap_or(value)
    }
}

impl ChangedConstants {
    /// Puts the new constants into the metadata that wraps the old ones.
    pub(crate) fn apply_to_metadata(&self, module: &mut Module) {
        for id in module.metas() {
            if let Some(new) = module.meta_value(id).and_then(|old| self.0[old.as_const()?]) {
                module.set_meta(id, Meta::Value(new));
            }
        }
    }
}

/// Replaces each constant that `is_affected` picks, and each that holds such a one, wherever it is used.
///
/// `rebuild` gets the type and the contents, whose operands are already replaced, and gives a constant of that type.
pub(crate) fn rewrite_constants(
    module: &mut Module,
    mut is_affected: impl FnMut(&Module, ConstId) -> bool,
    mut rebuild: impl FnMut(&mut Module, TypeId, Const<'_>) -> Result<Value>,
) -> Result<()> {
    let (mut changed, mut buffer, mut has_any) = (ChangedConstants::default(), Vec::new(), false);
    for id in module.constants() {
        let mut holds_one = || module.const_operands(id).iter().any(|&operand| changed.value(operand) != operand);
        if (has_any && holds_one()) || is_affected(module, id) {
            let contents = module.constant(id).map_refs(&mut changed, &mut buffer);
            changed.0[id] = Some(rebuild(module, module.const_type(id), contents)?);
            has_any = true;
        }
    }
    if has_any {
        changed.apply_to_metadata(module);
        for id in module.globals().collect::<Vec<_>>() {
            module.global_mut(id).kind = module.global(id).map_refs(&mut changed).kind;
            module.body_mut(id).into_iter().for_each(|body| body.map_refs(&mut changed));
        }
    }
    Ok(())
}
