//! Calls in all their forms, and debug records.

use super::output::Result;
use super::printer::Printer;
use crate::text::syntax::release::TextChange;
use crate::{
    AttrsId, Body, Call, CallForm, DebugForm, DebugRecord, Feature, Intrinsic, MetaId, Op, Signature, Slot, TypeId,
    Value,
};

impl<'m> Printer<'m> {
    #[inline(never)]
    pub(super) fn call(&mut self, body: &'m Body, call: &Call, operands: &[Value]) -> Result {
        match call.form {
            CallForm::Tail => self.put("tail "),
            CallForm::MustTail => self.put("musttail "),
            CallForm::NoTail => self.put("notail "),
            _ => {}
        }
        self.operation(&Op::Call(*call));
        let Some(parts) = self.module.call_operands(call, operands) else { return self.bracketed(" [", operands) };
        let unsound = Signature { result: call.signature, params: &[], variadic: false };
        let signature = self.module.signature(call.signature).unwrap_or(unsound);
        self.convention(call.conv);
        self.slot_attributes(call.attrs, Slot::Return, signature.result)?;
        if !matches!(call.form, CallForm::CallBr(_)) {
            let space = self.module.address_space(self.type_of(parts.callee)).unwrap_or(0);
            self.address_space(space, self.has_program_space);
        }
        self.put(" ");
        self.ty(if signature.variadic { call.signature } else { signature.result })?;
        self.put(" ");
        self.value(parts.callee)?;
        self.arguments(body, call, parts.callee, signature.params, parts.args)?;
        let group = self.group_number(call.attrs);
        self.group_reference(group);
        self.bundles(body, call, parts.bundled)?;
        self.successors(call.form, parts.successors)
    }

    fn arguments(&mut self, body: &'m Body, call: &Call, callee: Value, params: &[TypeId], args: &[Value]) -> Result {
        let has_attributes = matches!(self.module.attrs(call.attrs).last(), Some((Slot::Param(_), _)));
        let attrs = if has_attributes { call.attrs } else { AttrsId::EMPTY };
        self.put("(");
        self.join(", ", (0u32..).zip(args), |printer, (position, &arg)| {
            if position == 1 && params.get(1) == Some(&TypeId::I32) {
                printer.float_class_comment(callee, arg);
            }
            // A local value that is passed as metadata is stored without a wrapper, so only the parameter shows that it
            // is metadata.
            let wrapped = params.get(position as usize) == Some(&TypeId::METADATA);
            let ty = if wrapped { TypeId::METADATA } else { printer.type_of(arg) };
            printer.ty(ty)?;
            printer.slot_attributes(attrs, Slot::Param(position), ty)?;
            printer.put(" ");
            if ty == TypeId::METADATA { printer.metadata_operand(body, arg) } else { printer.value(arg) }
        })?;
        let passes_on = call.form == CallForm::MustTail
            && self.module.signature(body.signature()).is_some_and(|caller| caller.variadic);
        self.close_parameters(passes_on, args.len());
        Ok(())
    }

    /// Prints `/* (nan inf) */ ` if the callee is `llvm.is.fpclass` and `mask` is a number.
    fn float_class_comment(&mut self, callee: Value, mask: Value) {
        if self.has(TextChange::FloatClassComments)
            && let Some(mask) = self.module.as_int(mask)
            && callee.as_global().and_then(|id| self.module.intrinsic(id)) == Some(Intrinsic::IS_FPCLASS)
        {
            self.put("/* (");
            self.float_classes(mask);
            self.put(") */ ");
        }
    }

    /// Prints an operand of a bundle or of a funclet pad.
    pub(super) fn extra_argument(&mut self, body: &'m Body, operand: Value) -> Result {
        if self.type_of(operand) != TypeId::METADATA {
            return self.typed(operand);
        }
        self.put("metadata ");
        self.metadata_operand(body, operand)
    }

    fn bundles(&mut self, body: &'m Body, call: &Call, mut operands: &[Value]) -> Result {
        let bundles = self.module.bundles(call.bundles);
        if bundles.is_empty() {
            return Ok(());
        }
        self.put(" [ ");
        self.join(", ", bundles, |printer, bundle| {
            printer.string("", printer.module.str(bundle.tag));
            printer.put("(");
            let own = operands.split_off(..bundle.len as usize).unwrap_or_default();
            printer.join(", ", own, |printer, &operand| printer.extra_argument(body, operand))?;
            printer.put(")");
            Ok(())
        })?;
        self.put(" ]");
        Ok(())
    }

    fn successors(&mut self, form: CallForm, successors: &[Value]) -> Result {
        let Some((&normal, others)) = successors.split_first() else { return Ok(()) };
        self.put("\n          to ");
        self.typed(normal)?;
        match (form, others) {
            (CallForm::Invoke, &[unwind]) => {
                self.put(" unwind ");
                self.typed(unwind)
            }
            _ => self.bracketed(" [", others),
        }
    }

    /// Prints metadata, a local value with its type, or a `!DIArgList`.
    fn metadata_operand(&mut self, body: &'m Body, operand: Value) -> Result {
        let Some(list) = operand.as_inst().filter(|&id| matches!(body.inst(id).op, Op::ArgList)) else {
            return self.wrapped(operand);
        };
        self.put("!DIArgList(");
        self.join(", ", body.operands(list), |printer, &value| printer.wrapped(value))?;
        self.put(")");
        Ok(())
    }

    fn wrapped(&mut self, operand: Value) -> Result {
        match operand.as_meta() {
            Some(id) => self.metadata(id),
            None => self.typed(operand),
        }
    }

    /// The debug record that an instruction prints as, with its operands. In a release that has records, llvm-dis
    /// prints a call of a debug intrinsic as a record too.
    #[inline]
    pub(super) fn as_record<'a>(&self, op: &Op, operands: &'a [Value]) -> Option<(DebugRecord, &'a [Value])> {
        match op {
            Op::DebugRecord(record) => Some((*record, operands)),
            Op::Call(_)
                if self.module.dialect().debug_form() == DebugForm::Intrinsics
                    && self.release.has(Feature::DebugRecords) =>
            {
                let (callee, args) = operands.split_first()?;
                Some((DebugRecord::of_intrinsic(self.module.global_name(callee.as_global()?))?, args))
            }
            _ => None,
        }
    }

    pub(super) fn debug_record(
        &mut self,
        body: &'m Body,
        record: DebugRecord,
        operands: &[Value],
        location: Option<MetaId>,
    ) -> Result {
        self.put("  ");
        self.put(record.keyword());
        self.put("(");
        self.join(", ", operands, |printer, &operand| printer.metadata_operand(body, operand))?;
        self.put(", ");
        self.nullable(location)?;
        self.put(")");
        Ok(())
    }
}
