//! Short ways to declare a function and to look at a call.

use alloc::vec::Vec;

use crate::{Body, Escaped, Global, GlobalId, InstId, Module, Op, TypeId, Value};

/// A function could not be declared, because its name belongs to a global of another kind or type.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot declare @{}: the module has a global of that name with another type", Escaped(name))]
pub struct NameConflict {
    name: Vec<u8>,
}

/// Declaring functions.
impl Module {
    /// Adds the declaration of an external function, to call or to [`edit`](Self::edit). A taken name gets a suffix.
    ///
    /// The name of an intrinsic says what it does, so one that is already declared with this type is returned instead.
    /// [`declare_intrinsic`](Self::declare_intrinsic) also finds an intrinsic's full name, its type and its attributes.
    pub fn declare_function(&mut self, name: impl AsRef<[u8]>, result: TypeId, params: &[TypeId]) -> GlobalId {
        let (name, signature) = (self.intern_str(name), self.function_type(result, params));
        let declared =
            self.global_named(name).filter(|&id| self.is_intrinsic(id) && self.global(id).value_type() == signature);
        declared.unwrap_or_else(|| self.add_global(Global::function(name, signature)))
    }

    /// The function with this name and type. It is declared if the module has no global of that name.
    ///
    /// # Errors
    /// If the name belongs to a variable, an alias or a function of another type.
    pub fn get_or_declare_function(
        &mut self,
        name: impl AsRef<[u8]>,
        result: TypeId,
        params: &[TypeId],
    ) -> Result<GlobalId, NameConflict> {
        let signature = self.function_type(result, params);
        match self.find_global(&name) {
            None => Ok(self.declare_function(name, result, params)),
            Some(id) if self.global(id).is_function() && self.global(id).value_type() == signature => Ok(id),
            Some(_) => Err(NameConflict { name: name.as_ref().to_vec() }),
        }
    }
}

impl Body {
    /// The global that a `call`, `invoke` or `callbr` names as its callee, under any constant casts.
    pub fn direct_callee(&self, module: &Module, inst: InstId) -> Option<GlobalId> {
        let Op::Call(_) = self.inst(inst).op else { return None };
        module.strip_pointer_casts(*self.operands(inst).first()?).as_global()
    }

    /// The arguments of a `call`, `invoke` or `callbr`. Other instructions have none.
    pub fn call_args(&self, module: &Module, inst: InstId) -> &[Value] {
        let Op::Call(call) = &self.inst(inst).op else { return &[] };
        module.call_operands(call, self.operands(inst)).map_or(&[], |operands| operands.args)
    }
}
