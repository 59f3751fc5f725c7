//! Variables, functions, aliases and the lists that LLVM gives a meaning.

use alloc::format;
use alloc::vec::Vec;

use super::Generator;
use crate::{
    Align, Attr, AttrKind, CallConv, Const, Feature, Global, GlobalId, GlobalKind, Linkage, MemoryEffects, Misfit,
    Module, Slot, StrId, TlsModel, Type, TypeId, UnnamedAddr, Value, Visibility,
};

/// What the module defines. The functions have no bodies yet.
#[derive(Default)]
pub(super) struct Definitions {
    pub(super) variables: Vec<GlobalId>,
    pub(super) functions: Vec<GlobalId>,
    /// Those of the functions that are to be kernels.
    pub(super) kernels: Vec<GlobalId>,
}

impl Generator<'_> {
    pub(super) fn add_globals(&mut self, module: &mut Module) -> Definitions {
        let (mut definitions, most) = (Definitions::default(), self.options.max_definitions);
        for number in 0..self.choices.below(most.saturating_add(1)) {
            definitions.variables.push(self.add_variable(module, number));
        }
        for number in 0..most.min(1 + self.choices.below(most)) {
            let is_kernel = self.choices.one_in(3);
            let function = self.add_function(module, number, is_kernel);
            definitions.functions.push(function);
            definitions.kernels.extend(is_kernel.then_some(function));
        }
        for number in 0..self.choices.below(3) {
            self.add_declaration(module, number);
        }
        self.add_alias(module, &[&definitions.variables[..], &definitions.functions].concat());
        // Initializers come last, so that they can refer to every global, even in a cycle.
        for &variable in &definitions.variables {
            let Global { value_type, linkage, .. } = *module.global(variable);
            let value =
                if linkage == Linkage::Common { module.zero(value_type) } else { self.constant(module, value_type) };
            module.global_mut(variable).set_initializer(Some(value));
        }
        self.add_used_list(module);
        definitions
    }

    fn name(&self, module: &mut Module, kind: &str, number: usize) -> StrId {
        module.intern_str(format!("{}{kind}{number}", self.options.prefix))
    }

    fn set_linkage(&mut self, module: &mut Module, global: &mut Global) {
        use Linkage::{External, Internal, LinkOnceOdr, Private, Weak, WeakOdr};
        global.linkage =
            self.choices.pick(&[External, External, Internal, Internal, Private, LinkOnceOdr, Weak, WeakOdr]);
        if !global.linkage.is_local() && self.choices.one_in(6) {
            global.visibility = Visibility::Hidden;
        }
        global.dso_local = self.dialect.has(Feature::DsoLocal) && global.is_implicitly_dso_local();
        global.unnamed_addr = self.choices.one_in(5).then_some(UnnamedAddr::Global);
        if global.linkage == LinkOnceOdr && self.dialect.has(Feature::Comdats) {
            global.comdat = Some(module.intern_comdat(global.name));
        }
    }

    fn add_variable(&mut self, module: &mut Module, number: usize) -> GlobalId {
        let name = self.name(module, "variable", number);
        let mut global = Global::variable(name, self.any_type()).in_address_space(self.address_space());
        self.set_linkage(module, &mut global);
        global.align = self.choices.one_in(2).then(|| Align::from_log2(self.choices.below(7) as u32)).flatten();
        match (self.choices.below(10), &mut global.kind) {
            (6 | 7, GlobalKind::Variable(variable)) => variable.constant = true,
            (8, _) => global.section = module.intern_str(".data.placed"),
            (9, _) if global.linkage == Linkage::External => global.linkage = Linkage::Common,
            (9, _) => global.thread_local = Some(TlsModel::GeneralDynamic),
            _ => {}
        }
        self.add_addressable(module, global)
    }

    fn add_function(&mut self, module: &mut Module, number: usize, is_kernel: bool) -> GlobalId {
        let result = if is_kernel || self.choices.one_in(3) { TypeId::VOID } else { self.any_type() };
        let signature = module.function_type(result, &self.any_types(4));
        let mut global = Global::function(self.name(module, "function", number), signature);
        let conv = if is_kernel {
            self.choices.pick(&[CallConv::SPIR_KERNEL, CallConv::PTX_KERNEL, CallConv::C])
        } else {
            self.set_linkage(module, &mut global);
            self.choices.pick(&[CallConv::C, CallConv::FAST, CallConv::SPIR_FUNC])
        };
        if let GlobalKind::Function(function) = &mut global.kind {
            function.conv = conv;
            function.preferred_align = Align::from_bytes(64).filter(|_| self.choices.one_in(4));
        }
        if let (Some(_), GlobalKind::Function(function)) =
            (Misfit::of_global(&global, self.dialect.release()).next(), &mut global.kind)
        {
            function.preferred_align = None;
        }
        let attrs = self.function_attrs(module);
        global.attrs = module.with_attrs(global.attrs, Slot::Function, &attrs);
        let function = self.add_addressable(module, global);
        // Newer releases forbid calls in a kernel's convention.
        self.callable.extend((!is_kernel || conv == CallConv::C).then_some(function));
        function
    }

    fn function_attrs(&mut self, module: &mut Module) -> Vec<Attr> {
        let flags = [AttrKind::NOUNWIND, AttrKind::NOINLINE, AttrKind::NORETURN, AttrKind::NOIPA, AttrKind::NOOUTLINE];
        let mut attrs = Vec::from(flags.map(Attr::Flag));
        attrs.push(Attr::Int(AttrKind::DENORMAL_FPENV, self.choices.pick(&[0x55, 0x50, 0xff])));
        attrs.push(Attr::String(module.intern_str("origin"), module.intern_str("generated")));
        attrs.retain(|attr| self.has(attr.releases()) && self.choices.one_in(3));
        let effects =
            self.choices.pick(&[MemoryEffects::ANY, MemoryEffects::ANY, MemoryEffects::NONE, MemoryEffects::READ]);
        attrs.extend(effects.to_attrs(self.dialect.release()));
        attrs
    }

    fn add_declaration(&mut self, module: &mut Module, number: usize) {
        let (name, ty) = (module.intern_str(format!("outside{number}")), self.any_type());
        if self.choices.one_in(3) {
            self.add_addressable(module, Global::variable(name, ty));
        } else {
            let signature = module.function_type(ty, &self.any_types(3));
            let function = self.add_addressable(module, Global::function(name, signature));
            self.callable.push(function);
        }
    }

    fn add_alias(&mut self, module: &mut Module, definitions: &[GlobalId]) {
        let Some(target) = self.choices.try_pick(definitions).filter(|_| self.choices.one_in(3)) else { return };
        let Global { value_type, address_space, linkage, thread_local, .. } = *module.global(target);
        if linkage != Linkage::Common && thread_local.is_none() {
            let alias = Global::new(self.name(module, "alias", 0), value_type, GlobalKind::Alias(Some(target.into())));
            self.add_addressable(module, alias.in_address_space(address_space));
        }
    }

    fn add_addressable(&mut self, module: &mut Module, global: Global) -> GlobalId {
        let id = module.add_global(global);
        self.addressable.push(id);
        id
    }

    fn add_used_list(&mut self, module: &mut Module) {
        let Some(member) = self.choices.try_pick(&self.addressable).filter(|_| self.choices.one_in(4)) else { return };
        let element = module.pointer_type(TypeId::I8, 0);
        let entry: Value = module.const_pointer_cast(member.into(), element);
        let array = module.intern_type(Type::Array { len: 1, element });
        let mut list =
            Global::variable(module.intern_str(self.choices.pick(&["llvm.used", "llvm.compiler.used"])), array);
        list.linkage = Linkage::Appending;
        list.section = module.intern_str("llvm.metadata");
        list.set_initializer(Some(module.intern_const(array, Const::Aggregate(&[entry]))));
        module.add_global(list);
    }
}
