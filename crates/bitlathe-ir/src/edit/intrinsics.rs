//! Building calls of intrinsics, in the form that the module's release has.

use alloc::vec;

use super::builder::Builder;
use crate::{DebugForm, DebugRecord, Intrinsic, IntrinsicError, Meta, MetaId, Op, TypeId, Value};

/// Intrinsics.
///
/// # Errors
/// A method that returns a `Result` fails if [`Module::declare_intrinsic`](crate::Module::declare_intrinsic) does.
impl Builder<'_, '_> {
    /// Calls an intrinsic for these overloaded types, and declares it if need be.
    ///
    /// ```
    /// use bitlathe_ir::{Dialect, Intrinsic, Module, TypeId, Value};
    ///
    /// let mut module = Module::new(Dialect::default());
    /// let function = module.declare_function("larger", TypeId::I32, &[TypeId::I32; 2]);
    /// module.edit(function, |editor| {
    ///     let entry = editor.append_block();
    ///     let mut build = editor.at_end(entry);
    ///     let larger = build.call_intrinsic(Intrinsic::SMAX, &[TypeId::I32], &[Value::arg(0), Value::arg(1)])?;
    ///     Ok::<_, bitlathe_ir::IntrinsicError>(build.ret(Some(larger)))
    /// })?;
    /// assert!(module.find_global("llvm.smax.i32").is_some());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn call_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        overloads: &[TypeId],
        args: &[Value],
    ) -> Result<Value, IntrinsicError> {
        let function = self.module_mut().declare_intrinsic(intrinsic, overloads)?;
        Ok(self.call(function, args))
    }

    /// Copies `bytes` bytes between two places that do not overlap, with `llvm.memcpy`. It assumes no alignment.
    pub fn memcpy(&mut self, destination: Value, source: Value, bytes: Value) -> Result<Value, IntrinsicError> {
        let mut args = vec![self.byte_pointer(destination), self.byte_pointer(source), bytes];
        let overloads = [args[0], args[1], bytes].map(|arg| self.type_of(arg));
        let function = self.module_mut().declare_intrinsic(Intrinsic::MEMCPY, &overloads)?;
        // Before release 7 the alignment is an argument, ahead of the one that says `volatile`.
        if self.module().params_of(function).len() == 5 {
            args.push(self.int(TypeId::I32, 1));
        }
        args.push(self.int(TypeId::I1, 0));
        Ok(self.call(function, &args))
    }

    /// `llvm.stacksave`. `address_space` is the data layout's for the stack: 0 on most targets.
    pub fn stack_save(&mut self, address_space: u32) -> Result<Value, IntrinsicError> {
        let pointer = self.module_mut().pointer_type(TypeId::I8, address_space);
        self.call_stack_intrinsic(Intrinsic::STACKSAVE, pointer, &[])
    }

    /// `llvm.stackrestore`, which frees the dynamic allocas that were made since the [`stack_save`](Self::stack_save).
    pub fn stack_restore(&mut self, saved: Value) -> Result<Value, IntrinsicError> {
        self.call_stack_intrinsic(Intrinsic::STACKRESTORE, self.type_of(saved), &[saved])
    }

    /// These are overloaded on the pointer's type from release 18 on.
    fn call_stack_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        pointer: TypeId,
        args: &[Value],
    ) -> Result<Value, IntrinsicError> {
        let is_overloaded = intrinsic.overload_count(self.module().dialect().release()) == Some(1);
        self.call_intrinsic(intrinsic, is_overloaded.then_some(pointer).as_slice(), args)
    }

    /// Says that a source variable has `value` from here on, by a `#dbg_value` record or a call of `llvm.dbg.value`.
    ///
    /// The builder needs a [debug location](Self::with_location) in the variable's scope. If the intrinsic cannot be
    /// declared, because its name is taken, the verifier refuses the result.
    pub fn debug_value(&mut self, value: Value, variable: MetaId, expression: MetaId) -> Value {
        let value = if value.is_constant() { self.module_mut().add_meta(Meta::Value(value)).into() } else { value };
        let mut args = vec![value, variable.into(), expression.into()];
        if self.module().dialect().debug_form() == DebugForm::Records {
            return self.insert(Op::DebugRecord(DebugRecord::Value), TypeId::VOID, &args).into();
        }
        let module = self.module_mut();
        // Looking the name up first saves reading the table of intrinsics for each of very many values.
        let function = (module.find_global("llvm.dbg.value"))
            .or_else(|| module.declare_intrinsic(Intrinsic::DBG_VALUE, &[]).ok())
            .unwrap_or_else(|| module.declare_function("llvm.dbg.value", TypeId::VOID, &[TypeId::METADATA; 3]));
        // Before release 6 the second argument is an offset.
        if self.module().params_of(function).len() == 4 {
            args.insert(1, self.int(TypeId::I64, 0));
        }
        self.call(function, &args)
    }

    fn byte_pointer(&mut self, pointer: Value) -> Value {
        let space = self.module().address_space(self.type_of(pointer)).unwrap_or(0);
        let ty = self.module_mut().pointer_type(TypeId::I8, space);
        self.pointer_cast(pointer, ty)
    }
}
