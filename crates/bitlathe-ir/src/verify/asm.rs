//! Calls of inline assembly: the arguments must suit the constraint string.

use alloc::vec::Vec;

use hashbrown::HashMap;

use super::cause::{Check, ensure, same_type};
use super::context::VerifyContext;
use super::release::Rule;
use super::type_facts::TypeClass;
use crate::{AttrKind, Call, CallForm, InlineAsm, Pointers, Slot, StrId, TypeId};

/// Checks calls of inline assembly, and parses each constraint string only once.
#[derive(Default)]
pub(super) struct AsmChecker(HashMap<StrId, AsmConstraints>);

#[derive(Default)]
struct AsmConstraints {
    /// For each argument, whether its constraint is indirect (`*m`): the argument then points to the real operand.
    indirect: Vec<bool>,
    labels: usize,
}

impl AsmConstraints {
    fn parse(text: &[u8]) -> Self {
        let mut all = Self::default();
        for constraint in text.split(|&byte| byte == b',') {
            match constraint {
                [b'=', b'*', ..] | [b'*', ..] => all.indirect.push(true),
                [b'!', ..] => all.labels += 1,
                // Results and clobbers take no argument.
                [] | [b'=' | b'~', ..] => {}
                _ => all.indirect.push(false),
            }
        }
        all
    }
}

impl AsmChecker {
    pub(super) fn check_call(
        &mut self,
        cx: &VerifyContext<'_>,
        call: &Call,
        asm: &InlineAsm,
        types: &[TypeId],
    ) -> Check {
        let module = cx.module;
        same_type("the assembly", asm.signature, call.signature)?;
        let constraints =
            self.0.entry(asm.constraints).or_insert_with(|| AsmConstraints::parse(module.str(asm.constraints)));
        ensure!(
            constraints.indirect.len() <= types.len(),
            "the constraints need {} arguments",
            constraints.indirect.len()
        );
        for (index, (&indirect, &ty)) in (0..).zip(constraints.indirect.iter().zip(types)) {
            let is_typed = module.find_attr(call.attrs, Slot::Param(index), AttrKind::ELEMENTTYPE).is_some();
            ensure!(indirect || !is_typed, "`elementtype` is only for indirect constraints");
            ensure!(
                !indirect || cx.types[ty].is_scalar(TypeClass::Pointer),
                "an indirect constraint needs a pointer, not {}",
                ty
            );
            ensure!(
                !indirect || is_typed || module.dialect().pointers() == Pointers::Typed,
                "an indirect constraint needs `elementtype`"
            );
        }
        if let CallForm::CallBr(targets) = call.form {
            ensure!(!asm.unwind, "the assembly of `callbr` cannot unwind");
            // Before LLVM 15 the indirect targets were passed as `blockaddress` arguments, and later releases still
            // convert that form.
            let counted = constraints.labels > 0 && cx.enforces(Rule::AsmLabelsAreCounted);
            let fits = if counted { constraints.labels == targets.into() } else { types.len() >= targets.into() };
            ensure!(fits, "`callbr` needs one label constraint for each indirect target");
        } else {
            ensure!(constraints.labels == 0, "label constraints are only for `callbr`");
        }
        Ok(())
    }
}
