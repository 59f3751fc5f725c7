//! Short ways to declare a function and to look at a call.

use crate::{Body, Global, GlobalId, InstId, Module, Op, TypeId, Value};

impl Module {
    /// Adds the declaration of an external function, to call or to [`edit`](Self::edit). A taken name gets a suffix.
    pub fn declare_function(&mut self, name: impl AsRef<[u8]>, result: TypeId, params: &[TypeId]) -> GlobalId {
        let (name, signature) = (self.intern_str(name), self.function_type(result, params));
        self.add_global(Global::function(name, signature))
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
