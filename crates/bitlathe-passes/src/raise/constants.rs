//! Finding constant expressions that a release has removed, where they cannot become instructions.

use alloc::vec::Vec;

use bitlathe_ir::{Const, ConstId, Escaped, GlobalId, IdSet, Module, Release, Value};

use crate::{Error, ErrorKind, Result};

#[derive(Default)]
pub(super) struct Checker {
    seen: IdSet<ConstId>,
}

impl Checker {
    /// Refuses a global whose initializer, target, prefix or prologue `release` could not read.
    pub(super) fn check(&mut self, module: &Module, id: GlobalId, release: Release) -> Result<()> {
        let global = module.global(id);
        let data = global.as_function().into_iter().flat_map(|function| [function.prefix, function.prologue]);
        let mut stack: Vec<Value> = data.chain([global.initializer()]).flatten().collect();
        while let Some(value) = stack.pop() {
            let Some(constant) = value.as_const().filter(|&constant| self.seen.insert(constant)) else { continue };
            let constant = module.constant(constant);
            if let Const::Expr(op, _) = constant
                && !release.has_constant_expression(&op)
            {
                let (name, op) = (module.global_name(id), op.mnemonic());
                let message = format_args!(
                    "the initializer of @{} holds a constant '{op}', which LLVM {release} no longer has; \
                     compile this input again with the newer compiler",
                    Escaped(name),
                );
                return Err(Error::new(ErrorKind::Release, message).about(name));
            }
            stack.extend(constant.operands());
        }
        Ok(())
    }
}
