//! Calls of the builtins that the GPU rewrites look for.

use alloc::vec::Vec;

use super::code::Code;
use crate::{Const, Global, GlobalKind, IntPredicate, Linkage, Module, Type, TypeId, Value};

impl Code<'_, '_, '_> {
    pub(super) fn builtin(&mut self) -> Option<Value> {
        let number = self.operand(TypeId::I32);
        Some(match self.generator.choices.below(5) {
            0 => {
                let sampler = self.editor.module_mut().pointer_type(TypeId::I8, 0);
                self.call_named("__translate_sampler_initializer", sampler, &[number])
            }
            1 => {
                let key = reflect_key(self.editor.module_mut());
                let answer = self.call_named("__nvvm_reflect", TypeId::I32, &[key]);
                self.values.push(answer);
                self.build().icmp(IntPredicate::Sge, answer, number)
            }
            2 => self.call_named("_Z17sub_group_barrierj", TypeId::VOID, &[number]),
            3 => self.call_named("_ZN2cl7__spirv10OpBitCountEi", TypeId::I32, &[number]),
            _ => self.decorated_conversion(number),
        })
    }

    fn decorated_conversion(&mut self, dummy: Value) -> Value {
        let float = self.operand(TypeId::FLOAT);
        let mut link = self.call_named("_ZN2cl7__spirv13OpConvertFToSEfi", TypeId::I32, &[float, dummy]);
        // These are the arguments of `Decorate` that ask for saturation, and then those that ask for a rounding mode.
        for decoration in [[28, 0], [39, self.generator.choices.below(4) as u64]] {
            if self.generator.choices.one_in(2) {
                self.values.push(link);
                let [kind, value] = decoration.map(|number| self.build().int(TypeId::I32, number));
                link = self.call_named("_ZN2cl7__spirv10OpDecorateEiii", TypeId::I32, &[link, kind, value]);
            }
        }
        link
    }

    fn call_named(&mut self, name: &str, result: TypeId, args: &[Value]) -> Value {
        let params: Vec<TypeId> = args.iter().map(|&arg| self.editor.type_of(arg)).collect();
        let module = self.editor.module_mut();
        let callee = module.find_global(name).unwrap_or_else(|| module.declare_function(name, result, &params));
        self.build().call(callee, args)
    }
}

fn reflect_key(module: &mut Module) -> Value {
    const KEY: &[u8] = b"__CUDA_ARCH\0";
    let (name, bytes) = (module.intern_str(".reflect.key"), module.intern_str(KEY));
    let key = module.global_named(name).unwrap_or_else(|| {
        let ty = module.intern_type(Type::Array { len: KEY.len() as u64, element: TypeId::I8 });
        let mut global = Global::variable(name, ty);
        global.linkage = Linkage::Private;
        if let GlobalKind::Variable(variable) = &mut global.kind {
            variable.constant = true;
            variable.initializer = Some(module.intern_const(ty, Const::Data(bytes)));
        }
        module.add_global(global)
    });
    let pointer = module.pointer_type(TypeId::I8, 0);
    module.const_pointer_cast(key.into(), pointer)
}
