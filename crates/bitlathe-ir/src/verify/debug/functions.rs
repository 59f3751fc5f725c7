//! Debug info inside a body: locations, and the records and intrinsic calls that track variables.

use super::expression;
use crate::debug_info::dwarf::FLAG_ARTIFICIAL;
use crate::verify::cause::{Check, FaultSeverity, cause, ensure};
use crate::verify::checker::GlobalChecker;
use crate::verify::context::GlobalRole;
use crate::verify::position::At;
use crate::verify::release::Rule;
use crate::verify::type_facts::TypeClass;
use crate::{
    AttrKind, Call, Const, DebugRecord, Field, GlobalId, Intrinsic, MetaId, Node, NodeKind, Op, Slot, TypeId, Value,
};

/// The operands of an `!llvm.loop` node that can be locations: after the node itself come the loop's start and end.
const MAX_LOOP_OPERANDS: usize = 3;

impl<'c> GlobalChecker<'c> {
    pub(in crate::verify) fn check_record_operands(&mut self, record: DebugRecord, types: &[TypeId]) -> Check {
        self.debug.roots.has_records = true;
        let count = match record {
            DebugRecord::Label => 1,
            DebugRecord::Assign => 6,
            _ => 3,
        };
        ensure!(
            types.len() == count && types.iter().all(|&ty| ty == TypeId::METADATA),
            "`{}` takes {} metadata operands",
            record.keyword(),
            count
        );
        Ok(())
    }

    #[inline]
    pub(in crate::verify) fn check_inst_debug_info(&mut self, at: &At<'_>) {
        let tracked = match &at.inst.op {
            Op::DebugRecord(record) => Some((*record, at.operands)),
            Op::Call(call) => self.visit_call(at, call),
            _ => None,
        };
        if !self.cx.checks_debug_info {
            return;
        }
        let mut check = at
            .inst
            .location
            .map_or(Ok(()), |location| self.check_location(at, location).and_then(|()| self.check_atom(at, location)));
        if let Some((record, operands)) = tracked {
            for id in operands.iter().filter_map(|operand| operand.as_meta()) {
                self.debug.roots.add(id, at.site(), FaultSeverity::DebugInfo);
            }
            check = check.and_then(|()| self.check_tracking(at, record, operands));
        }
        self.findings.note(FaultSeverity::DebugInfo, at.site(), check);
    }

    /// Checks what debug info requires of a call. If the callee is a debug intrinsic, returns the record that the call
    /// is equivalent to, with its operands.
    fn visit_call<'a>(&mut self, at: &At<'a>, call: &Call) -> Option<(DebugRecord, &'a [Value])> {
        let (cx, module) = (self.cx, self.cx.module);
        let callee = at.operands.first()?.as_global()?;
        let GlobalRole::Intrinsic(known) = cx.globals[callee].role else {
            let can_be_inlined =
                || !cx.is_defined_elsewhere(callee) && !module.global(callee).linkage.is_interposable();
            let needs_location = at.inst.location.is_none()
                && cx.globals[at.function.id].subprogram.and(cx.globals[callee].subprogram).is_some();
            if needs_location
                && can_be_inlined()
                && module.global(callee).value_type() == call.signature
                && cx.enforces(Rule::InlinableCallsHaveLocations)
            {
                self.findings.note(
                    FaultSeverity::DebugInfo,
                    at.site(),
                    Err(cause!("a call that can be inlined needs a location")),
                );
            }
            return None;
        };
        let args = module.call_operands(call, at.operands)?.args;
        let record = match known.and_then(|known| known.generic) {
            Some(Intrinsic::DBG_ASSIGN) => DebugRecord::Assign,
            Some(Intrinsic::DBG_DECLARE) => DebugRecord::Declare,
            Some(Intrinsic::DBG_LABEL) => DebugRecord::Label,
            Some(Intrinsic::DBG_VALUE | Intrinsic::DBG_ADDR) => DebugRecord::Value,
            _ => {
                let is_stripped = module.global_name(callee).starts_with(b"llvm.dbg.");
                let severity = if is_stripped { FaultSeverity::DebugInfo } else { FaultSeverity::Fatal };
                for id in args.iter().filter_map(|arg| arg.as_meta()) {
                    self.debug.roots.add(id, at.site(), severity);
                }
                return None;
            }
        };
        self.debug.roots.first_debug_call.get_or_insert(at.site());
        Some((record, args))
    }

    #[inline]
    fn check_location(&mut self, at: &At<'_>, id: MetaId) -> Check {
        let module = self.cx.module;
        ensure!(module.node(id).is_some_and(|node| node.kind() == NodeKind::Location), "!dbg must be a DILocation");
        self.debug.roots.add(id, at.site(), FaultSeverity::DebugInfo);
        let found = self.debug.chains.subprogram(module, Some(id))?;
        let own = self.cx.globals[at.function.id].subprogram;
        // LLVM does not apply this rule to the location of a debug record.
        let is_exempt = || matches!(at.inst.op, Op::DebugRecord(_)) || !self.cx.enforces(Rule::LocationsAreOwn);
        ensure!(
            own.and(found).is_none() || own == found || is_exempt(),
            "the location is in another function's subprogram"
        );
        Ok(())
    }

    /// Checks the `atomGroup` of a location, which LLVM's key instructions use.
    #[inline]
    fn check_atom(&mut self, at: &At<'_>, id: MetaId) -> Check {
        let module = self.cx.module;
        let is_set = |node: Node<'_>, field| node.number(field).is_some_and(|number| number != 0);
        let Some(location) = module.node(id).filter(|&node| is_set(node, Field::AtomGroup)) else { return Ok(()) };
        let owner = self.debug.chains.subprogram(module, location.reference(Field::Scope))?;
        let has_atoms = owner.and_then(|id| module.node(id)).is_none_or(|node| is_set(node, Field::KeyInstructions));
        ensure!(
            has_atoms || matches!(at.inst.op, Op::DebugRecord(_)),
            "`atomGroup` needs a subprogram with `keyInstructions`"
        );
        Ok(())
    }

    pub(in crate::verify) fn check_debug_attachment(&mut self, at: &At<'_>, kind: &[u8], id: MetaId) {
        let module = self.cx.module;
        let Some(node) = module.node(id).filter(|_| self.cx.checks_debug_info) else { return };
        let check = match kind {
            b"dbg" => self.check_location(at, id),
            b"llvm.loop" => {
                let is_location = |&id: &MetaId| module.node(id).is_some_and(|node| node.kind() == NodeKind::Location);
                node.operands()
                    .take(MAX_LOOP_OPERANDS)
                    .flatten()
                    .filter(is_location)
                    .try_for_each(|id| self.check_location(at, id))
            }
            b"DIAssignID" => {
                self.debug.roots.assignments.push((id, at.site(), false));
                let assigns = matches!(at.inst.op, Op::Alloca(_) | Op::Store(_))
                    || (matches!(at.inst.op, Op::Call(_))
                        && at.operands.first().is_some_and(|&callee| self.cx.is_intrinsic(callee)));
                if assigns && node.kind() == NodeKind::AssignId {
                    Ok(())
                } else {
                    Err(cause!("!DIAssignID must link a store or a stack slot to its records"))
                }
            }
            _ => Ok(()),
        };
        self.findings.note(FaultSeverity::DebugInfo, at.site(), check);
    }

    fn operand_node(&self, operand: Value, kind: NodeKind) -> Check<(MetaId, Node<'c>)> {
        let found =
            operand.as_meta().and_then(|id| Some((id, self.cx.module.node(id).filter(|node| node.kind() == kind)?)));
        found.ok_or_else(|| cause!("an operand that must be a {} is not", kind.keyword()))
    }

    /// Checks a debug record, or a call of the intrinsic that it replaced.
    fn check_tracking(&mut self, at: &At<'_>, record: DebugRecord, operands: &[Value]) -> Check {
        let module = self.cx.module;
        let location = at
            .inst
            .location
            .and_then(|id| module.node(id))
            .ok_or_else(|| cause!("a variable or label needs a location here"))?;
        let (id, entity) = match (record, operands) {
            (DebugRecord::Label, &[label]) => self.operand_node(label, NodeKind::Label)?,
            (DebugRecord::Assign, &[value, variable, expression, assignment, address, address_expression]) => {
                let (assignment, _) = self.operand_node(assignment, NodeKind::AssignId)?;
                self.debug.roots.assignments.push((assignment, at.site(), true));
                self.operand_node(address_expression, NodeKind::Expression)?;
                self.check_tracked_value(at, address)?;
                self.check_variable(at, value, variable, expression)?
            }
            // Before LLVM 6, `llvm.dbg.value` had an offset as its second argument.
            (_, &[value, variable, expression] | &[value, _, variable, expression]) => {
                if record == DebugRecord::Declare && self.cx.enforces(Rule::DeclaresTakeAddresses) {
                    let class = self
                        .tracked_value(at, value)
                        .map(|value| self.cx.types[at.function.body.type_of(module, value)].class);
                    ensure!(
                        matches!(class, None | Some(TypeClass::Pointer | TypeClass::Int)),
                        "a variable's address must be a pointer or an integer"
                    );
                }
                self.check_variable(at, value, variable, expression)?
            }
            _ => return Ok(()),
        };
        let declared_in = self.debug.chains.subprogram(module, entity.reference(Field::Scope))?;
        let located_in = self.debug.chains.subprogram(module, location.reference(Field::Scope))?;
        ensure!(
            declared_in.and(located_in).is_none() || declared_in == located_in,
            "the variable or label is not of its location's subprogram"
        );
        if location.reference(Field::InlinedAt).is_none() {
            self.check_argument(at.function.id, id, entity)
        } else {
            Ok(())
        }
    }

    /// Checks the operand that holds the value of a variable.
    ///
    /// An empty node means that the value was optimised away. In a call, LLVM also unwraps a node that holds just one
    /// constant or one null.
    fn check_tracked_value(&self, at: &At<'_>, operand: Value) -> Check {
        let module = self.cx.module;
        let is_unwrapped = |node: Node<'_>| {
            matches!(at.inst.op, Op::Call(_))
                && node.operands().len() == 1
                && node.operand(0).is_none_or(|only| module.meta_value(only).is_some())
        };
        let is_gone = |node: Node<'_>| match node.kind() {
            NodeKind::Tuple => node.words().is_empty(),
            kind => matches!(kind, NodeKind::Expression | NodeKind::AssignId),
        };
        let is_value = |id| {
            module.meta_value(id).is_some() || module.node(id).is_some_and(|node| is_gone(node) || is_unwrapped(node))
        };
        ensure!(operand.as_meta().is_none_or(is_value), "what is tracked must be a value");
        Ok(())
    }

    /// The value that an operand wraps, unless it is a node or a `!DIArgList`.
    fn tracked_value(&self, at: &At<'_>, operand: Value) -> Option<Value> {
        match operand.as_meta() {
            Some(id) => self.cx.module.meta_value(id).filter(|value| value.is_constant()),
            None => (at.function.op_of(operand) != Some(&Op::ArgList)).then_some(operand),
        }
    }

    fn check_variable(
        &mut self,
        at: &At<'_>,
        value: Value,
        variable: Value,
        expression: Value,
    ) -> Check<(MetaId, Node<'c>)> {
        let module = self.cx.module;
        self.check_tracked_value(at, value)?;
        let (id, variable) = self.operand_node(variable, NodeKind::LocalVariable)?;
        let (expression_id, expression) = self.operand_node(expression, NodeKind::Expression)?;
        if expression.tail().len() < 2 {
            return Ok((id, variable));
        }
        let summary = *self
            .debug
            .expressions
            .entry(expression_id)
            .or_insert_with(|| expression::summarise(expression).unwrap_or_default());
        // Clang describes each member of an anonymous union as an artificial variable of its own.
        if let Some(fragment) =
            summary.fragment.filter(|_| variable.number(Field::Flags).unwrap_or(0) & FLAG_ARTIFICIAL == 0)
        {
            expression::check_fragment(fragment, self.debug.chains.size(module, variable))?;
        }
        if summary.is_entry_value && self.cx.enforces(Rule::NoEntryValues) {
            let is_async = |index| {
                module
                    .find_attr(module.global(at.function.id).attrs, Slot::Param(index), AttrKind::SWIFTASYNC)
                    .is_some()
            };
            let may_be_entry = |value: Value| {
                value.as_arg().is_some_and(is_async)
                    || matches!(module.as_constant(value), Some(Const::Undef | Const::Poison))
            };
            ensure!(
                self.tracked_value(at, value).is_some_and(may_be_entry),
                "only a `swiftasync` argument has an entry value"
            );
        }
        Ok((id, variable))
    }

    /// Requires each of a function's arguments to be described by only one variable.
    fn check_argument(&mut self, function: GlobalId, id: MetaId, variable: Node<'_>) -> Check {
        let (cx, arguments) = (self.cx, &mut self.debug.arguments);
        // LLVM keeps 16 bits of the number.
        let number = usize::from(variable.number(Field::Arg).unwrap_or(0) as u16);
        if number == 0 || cx.globals[function].subprogram.is_none() || !cx.enforces(Rule::ArgumentsHaveOneVariable) {
            return Ok(());
        }
        arguments.resize(arguments.len().max(number + 1), None);
        let earlier = arguments[number].replace((function, id)).filter(|&(owner, _)| owner == function);
        let is_same = |(_, other)| other == id || (!variable.is_distinct() && cx.module.node(other) == Some(variable));
        ensure!(earlier.is_none_or(is_same), "two variables describe argument {}", number);
        Ok(())
    }
}
