//! Source variables, and how a function or a global leads to them.

use alloc::vec::Vec;

use super::metadata::Metadata;
use super::types::Type;
use super::view::view;
use crate::{Body, Field, GlobalId, IdSet, Module, Op, Value};

/// Reading source variables.
impl Module {
    /// The source variables that a global holds. Optimisation can merge several into one global.
    pub fn variables_in(&self, global: GlobalId) -> impl Iterator<Item = Variable<'_>> {
        self.attached(self.global(global).attachments, "dbg").filter_map(Variable::described_by)
    }

    /// Each variable that a function tracks or retains, once. Those of inlined callees are included.
    pub fn variables_of(&self, function: GlobalId) -> Vec<Variable<'_>> {
        let tracked = self.body(function).into_iter().flat_map(metadata_operands).filter_map(Value::as_meta);
        let tracked = tracked.filter_map(|id| Variable::new(self.metadata(id)));
        let retained = self.subprogram_of(function).into_iter().flat_map(|subprogram| subprogram.retained_variables());
        let mut seen = IdSet::default();
        tracked.chain(retained).filter(|variable| seen.insert(variable.0.id())).collect()
    }

    /// A function's own parameters in the source, in order. They need not match its parameters in the IR one for one.
    pub fn parameters_of(&self, function: GlobalId) -> Vec<Variable<'_>> {
        let own = self.subprogram_of(function).map(|subprogram| subprogram.metadata());
        let mut parameters = self.variables_of(function);
        parameters.retain(|variable| variable.argument_number().is_some() && variable.0.field(Field::Scope) == own);
        parameters.sort_by_key(|parameter| parameter.argument_number());
        parameters
    }
}

/// The operands of the instructions that can name a variable: debug records, and calls of the debug intrinsics.
fn metadata_operands(body: &Body) -> impl Iterator<Item = Value> {
    let tracking = body.insts().filter(|&inst| matches!(body.inst(inst).op, Op::DebugRecord(_) | Op::Call(_)));
    tracking.flat_map(|inst| body.operands(inst)).copied()
}

view! {
    /// A variable or a parameter in the source.
    Variable = LocalVariable | GlobalVariable
}

impl<'m> Variable<'m> {
    /// From release 4, a global's variable comes paired with an expression.
    pub(super) fn described_by(node: Metadata<'m>) -> Option<Self> {
        Self::new(node.field(Field::Var).unwrap_or(node))
    }

    /// Its name.
    pub fn name(self) -> &'m [u8] {
        self.0.text(Field::Name)
    }

    /// Its type.
    pub fn ty(self) -> Option<Type<'m>> {
        Type::new(self.0.type_field(Field::Type)?)
    }

    /// Its position among the parameters, from 1, if it is one.
    pub fn argument_number(self) -> Option<u32> {
        Some(self.0.small(Field::Arg)).filter(|&number| number != 0)
    }
}
