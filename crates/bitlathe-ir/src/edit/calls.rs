//! Declaring a function, looking at a call, and keeping a call valid when its callee changes.

use alloc::vec::Vec;

use super::editor::Editor;
use crate::{AttachmentsId, Body, Escaped, Global, GlobalId, InstId, Module, Op, TypeId, Value};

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
    #[inline]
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

impl Editor<'_> {
    /// Keeps a call valid that was indirect and has come to name a function. [`set_operand`](Self::set_operand) does this
    /// by itself, so it is needed only for a call that [`copy_body`](Self::copy_body) has made direct.
    ///
    /// If both functions have debug info, the call needs a location, and gets line 0 if it has none. A call with a
    /// `"ptrauth"` bundle must stay indirect, so that its callee is still authenticated, and goes through a `freeze`.
    pub fn settle_direct_call(&mut self, call: InstId) {
        let (module, body) = (self.module(), self.body());
        let callee = body.direct_callee(module, call).filter(|&callee| module.global(callee).is_function());
        let (Some(callee), Some(site), Some(_)) = (callee, body.as_call(module, call), body.block_of(call)) else {
            return;
        };
        if site.bundles().any(|(tag, _)| module.str(tag) == b"ptrauth") {
            let pointer = site.callee;
            let pointer = self.before(call).freeze(pointer);
            self.set_operand(call, 0, pointer);
        } else if body.inst(call).location.is_none()
            && module.global(callee).attachments != AttachmentsId::EMPTY
            && let Some((own, _)) = module.subprogram_of(self.function()).zip(module.subprogram_of(callee))
        {
            let scope = own.metadata().id();
            self.inst_mut(call).location = Some(self.module_mut().add_location(0, 0, scope, None));
        }
    }
}
