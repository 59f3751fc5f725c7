//! Debug records, and the calls of `llvm.dbg.*` that stand for them in older releases.

use bitlathe_ir::{
    Body, Call, CallForm, Const, DebugForm, DebugRecord, Feature, Field, GlobalId, IdSet, InstId, Intrinsic, Meta,
    MetaId, Module, Op, TypeId, Value,
};
use bitlathe_passes::Result;
use hashbrown::HashSet;
use smallvec::SmallVec;

use super::losses::{Loss, Losses};
use crate::refusal::refusal;
use crate::release::Ability;

const INTRINSICS: [(DebugRecord, Intrinsic); 4] = [
    (DebugRecord::Value, Intrinsic::DBG_VALUE),
    (DebugRecord::Declare, Intrinsic::DBG_DECLARE),
    (DebugRecord::Assign, Intrinsic::DBG_ASSIGN),
    (DebugRecord::Label, Intrinsic::DBG_LABEL),
];

/// A variable, and the call at which its function was inlined.
type VariableInstance = (Value, Option<MetaId>);

struct RecordLowering<'a> {
    unreadable: &'a IdSet<MetaId>,
    losses: &'a mut Losses,
    /// The declaration of each of [`INTRINSICS`], once the module has it.
    declarations: [Option<GlobalId>; 4],
}

/// `unreadable` are the expressions that have lost their operations.
pub(super) fn lower(module: &mut Module, unreadable: &IdSet<MetaId>, losses: &mut Losses) -> Result<()> {
    let dialect = module.dialect();
    if !dialect.has(Feature::DebugRecords) {
        module.set_dialect(dialect.with_debug_form(DebugForm::Intrinsics));
    }
    let declarations = INTRINSICS.map(|(_, intrinsic)| module.find_global(alloc::format!("{intrinsic}")));
    let mut lowering = RecordLowering { unreadable, losses, declarations };
    let tracks_assignments = Ability::AssignmentTracking.is_in(dialect.release());
    for function in module.defined_functions() {
        let lower_body = |module: &mut Module, body: &mut Body| {
            let declared =
                if tracks_assignments { HashSet::new() } else { lowering.declare_tracked_slots(module, body) };
            body.inst_ids().try_for_each(|inst| lowering.lower_record(module, function, body, inst, &declared))
        };
        module.with_body(function, lower_body).transpose()?;
    }
    if !tracks_assignments {
        module.remove_module_flag("debug-info-assignment-tracking");
        if let Some(assign) = module.find_global("llvm.dbg.assign") {
            module.delete_globals([assign]);
        }
    }
    Ok(())
}

impl RecordLowering<'_> {
    /// The kind and the operands of a debug record, or of the call that stands for one.
    fn record<'b>(&self, body: &'b Body, inst: InstId) -> Option<(DebugRecord, &'b [Value])> {
        match (&body.inst(inst).op, body.operands(inst)) {
            (&Op::DebugRecord(record), operands) => Some((record, operands)),
            (Op::Call(_), [callee, args @ ..]) => {
                let callee = callee.as_global()?;
                Some((INTRINSICS[self.declarations.iter().position(|&known| known == Some(callee))?].0, args))
            }
            _ => None,
        }
    }

    /// Tracking assignments replaces a variable's declare with an assignment that is tied to the `alloca`. This turns
    /// that back into a declare, so that a variable in memory stays visible. Returns the variables that were declared.
    fn declare_tracked_slots(&self, module: &Module, body: &mut Body) -> HashSet<VariableInstance> {
        let is_empty = |expression: Value| {
            expression.as_meta().and_then(|id| module.node(id)).is_some_and(|it| it.tail().is_empty())
        };
        let mut declared = HashSet::new();
        for inst in body.inst_ids() {
            if let Some((DebugRecord::Assign, &[_, variable, expression, id, address, offset])) =
                self.record(body, inst)
                && let Some(slot) = address.as_inst().map(|slot| body.inst(slot))
                && matches!(slot.op, Op::Alloca(_))
                && module.find_attachment(slot.attachments, "DIAssignID") == id.as_meta()
                && [expression, offset].into_iter().all(|it| is_empty(it) && !self.is_unreadable(it))
                && declared.insert(instance(module, body, inst, variable))
            {
                body.inst_mut(inst).op = Op::DebugRecord(DebugRecord::Declare);
                body.set_operands(inst, &[address, variable, expression]);
            }
        }
        declared
    }

    fn is_unreadable(&self, expression: Value) -> bool {
        expression.as_meta().is_some_and(|id| self.unreadable.contains(id))
    }

    fn lower_record(
        &mut self,
        module: &mut Module,
        function: GlobalId,
        body: &mut Body,
        inst: InstId,
        declared: &HashSet<VariableInstance>,
    ) -> Result<()> {
        let Some((mut record, operands)) = self.record(body, inst) else { return Ok(()) };
        let (dialect, mut operands) = (module.dialect(), SmallVec::<[Value; 8]>::from(operands));
        let as_calls = dialect.debug_form() == DebugForm::Intrinsics;
        let list = operands.first().and_then(|value| value.as_inst()).filter(|&it| body.block_of(it).is_none());
        let is_assign = record == DebugRecord::Assign;
        if (is_assign
            && (!Ability::AssignmentTracking.is_in(dialect.release())
                || operands.get(5).is_none_or(|&address| self.is_unreadable(address))))
            || (record == DebugRecord::DeclareValue && !record.releases().contains(dialect.release()))
        {
            record = DebugRecord::Value;
            operands.truncate(3);
        }
        let mut is_dropped = as_calls && follows_tail_call(body, inst);
        if let [value, variable, expression, ..] = &mut operands[..] {
            is_dropped |= record == DebugRecord::Value
                && !declared.is_empty()
                && declared.contains(&instance(module, body, inst, *variable));
            if self.is_unreadable(*expression)
                || (list.is_some() && !Op::ArgList.releases().contains(dialect.release()))
            {
                self.losses.note(Loss::Described("the values of some variables at some points"));
                is_dropped |= record == DebugRecord::Declare;
                let undef = module.intern_const(TypeId::I32, Const::Undef);
                *value = module.add_meta(Meta::Value(undef)).into();
                // A list can have several users, but then each has an expression that takes it apart.
                list.filter(|_| !Op::ArgList.releases().contains(dialect.release()))
                    .into_iter()
                    .for_each(|list| body.erase(list));
            }
        }
        if is_dropped {
            body.erase(inst);
            return Ok(());
        }
        body.inst_mut(inst).op = Op::DebugRecord(record);
        if as_calls {
            let callee = self.declaration(module, function, record)?;
            operands.insert(0, callee.into());
            body.inst_mut(inst).op = Op::Call(Call::new(module.global(callee).value_type()));
        }
        body.set_operands(inst, &operands);
        Ok(())
    }

    fn declaration(&mut self, module: &mut Module, user: GlobalId, record: DebugRecord) -> Result<GlobalId> {
        let position = INTRINSICS.iter().position(|row| row.0 == record).unwrap_or(0);
        if let Some(known) = self.declarations[position] {
            return Ok(known);
        }
        let declared = module.declare_intrinsic(INTRINSICS[position].1, &[]);
        Ok(*self.declarations[position].insert(declared.map_err(|fault| refusal(module, Some(user), fault))?))
    }
}

fn instance(module: &Module, body: &Body, inst: InstId, variable: Value) -> VariableInstance {
    (variable, body.inst(inst).location.and_then(|location| module.node(location)?.reference(Field::InlinedAt)))
}

/// Nothing that is an instruction may come between a `musttail` call and its `ret`. Records before this one are gone.
fn follows_tail_call(body: &Body, inst: InstId) -> bool {
    let before = core::iter::successors(body.prev_inst(inst), |&inst| body.prev_inst(inst));
    before.take(2).any(|inst| matches!(body.inst(inst).op, Op::Call(call) if call.form == CallForm::MustTail))
}
