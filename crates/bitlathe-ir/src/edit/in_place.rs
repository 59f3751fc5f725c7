//! Changing bodies in place, without use-lists. This is the cheapest way to visit a whole module.
//!
//! The users of an instruction cannot be found here. So a change that must alter what an instruction yields adds new
//! instructions ahead of it, and turns the original into the last of them.

use alloc::vec::Vec;

use crate::{Body, GlobalId, Id, Inst, InstId, Module, Op, TypeId, Value};

/// Changing a body in place.
impl Body {
    /// The ids of all instructions made so far, in no particular order. An erased one is an `unreachable` in no block.
    pub fn inst_ids(&self) -> impl Iterator<Item = InstId> + use<> {
        (0..self.inst_count()).map(InstId::from_index)
    }

    /// Adds an instruction ahead of `next`, with its debug location.
    ///
    /// # Panics
    /// If `next` is in no block.
    pub fn insert_before(&mut self, next: InstId, op: Op, ty: TypeId, operands: &[Value]) -> Value {
        let inst = self.create(Inst { location: self.inst(next).location, ..Inst::new(op, ty) }, operands);
        self.place_before(inst, next);
        inst.into()
    }

    /// Gives the arguments the types of another function type. The caller adapts their users and the function itself.
    pub fn set_signature(&mut self, signature: TypeId) {
        self.signature = signature;
    }
}

/// Changing bodies in place. While a closure runs, the body that it is given is not in the module.
impl Module {
    /// The functions that have a body, collected so that the module can be changed while they are visited.
    pub fn defined_functions(&self) -> Vec<GlobalId> {
        self.bodies().map(|(function, _)| function).collect()
    }

    /// Lends `change` the module and the body of `function` together, if it has a body.
    pub fn with_body<R>(&mut self, function: GlobalId, change: impl FnOnce(&mut Self, &mut Body) -> R) -> Option<R> {
        let mut body = self.take_body(function)?;
        let result = change(self, &mut body);
        self.set_body(function, body);
        Some(result)
    }

    /// Shows `change` each of the [instructions](Body::inst_ids) of one function. It is not shown those that it adds.
    pub fn change_insts_of(&mut self, function: GlobalId, mut change: impl FnMut(&mut Self, &mut Body, InstId)) {
        self.with_body(function, |module, body| body.inst_ids().for_each(|inst| change(module, body, inst)));
    }

    /// Does the same for every function, until `change` fails.
    pub fn change_all_insts<E>(
        &mut self,
        mut change: impl FnMut(&mut Self, GlobalId, &mut Body, InstId) -> Result<(), E>,
    ) -> Result<(), E> {
        self.defined_functions().into_iter().try_for_each(|function| {
            let each = |module: &mut Self, body: &mut Body| {
                body.inst_ids().try_for_each(|inst| change(module, function, body, inst))
            };
            self.with_body(function, each).unwrap_or(Ok(()))
        })
    }
}
