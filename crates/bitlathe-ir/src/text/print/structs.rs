//! Finds the named structs that a module uses. LLVM prints them in the order of its own search, so this search takes
//! the same path.

use alloc::vec::Vec;

use super::numbering::globals_in_order;
use crate::{
    AttachmentsId, Attr, AttrsId, Body, Const, ConstId, GlobalId, GlobalKind, IdMap, IdSet, InstId, Meta, MetaId,
    Module, Op, Type, TypeId, Value, ValueKind,
};

#[derive(Clone)]
pub(super) struct UsedStructs {
    pub numbered: Vec<TypeId>,
    pub named: Vec<TypeId>,
    pub numbers: IdMap<TypeId, Option<u32>>,
}

impl UsedStructs {
    pub(super) fn of(module: &Module) -> Self {
        let missing = module.types().filter(|&id| matches!(module.ty(id), Type::Named(_))).count();
        let mut finder = StructFinder { missing, ..StructFinder::default() };
        finder.module(module);
        let is_numbered = |&id: &TypeId| matches!(module.ty(id), Type::Named(named) if named.name.is_empty());
        let (numbered, named): (Vec<_>, _) = finder.found.into_iter().partition(is_numbered);
        let mut numbers = IdMap::default();
        for (number, &id) in (0..).zip(&numbered) {
            numbers[id] = Some(number);
        }
        Self { numbered, named, numbers }
    }
}

#[derive(Default)]
struct StructFinder {
    found: Vec<TypeId>,
    /// How many of the module's structs have not been found. At 0 the search ends.
    missing: usize,
    types: IdSet<TypeId>,
    constants: IdSet<ConstId>,
    metadata: IdSet<MetaId>,
    attrs: IdSet<AttrsId>,
    attachments: IdSet<AttachmentsId>,
    type_stack: Vec<TypeId>,
    value_stack: Vec<Value>,
}

impl StructFinder {
    fn module(&mut self, module: &Module) {
        for id in globals_in_order(module) {
            if self.missing == 0 {
                return;
            }
            self.global(module, id);
        }
        for (_, nodes) in module.named_metadata() {
            nodes.iter().for_each(|&node| self.value(module, node.into()));
        }
        // LLVM's search ends here. If a struct is used only in one of the places below, LLVM prints text that does not
        // define it. We go on, so that our text can be parsed.
        for id in module.globals() {
            let global = module.global(id);
            self.attached(module, global.attachments);
            self.attributes(module, global.attrs);
            global.initializer().into_iter().for_each(|value| self.value(module, value));
        }
    }

    fn global(&mut self, module: &Module, id: GlobalId) {
        let global = module.global(id);
        self.ty(module, global.value_type());
        let operands = match global.kind {
            GlobalKind::IFunc(_) => [None; 3],
            GlobalKind::Function(function) => {
                self.attributes(module, global.attrs);
                [function.personality, function.prefix, function.prologue]
            }
            _ => [global.initializer(), None, None],
        };
        operands.into_iter().flatten().for_each(|value| self.value(module, value));
        let Some(body) = module.body(id) else { return };
        // LLVM visits debug records after the instruction that follows them.
        let mut records = Vec::new();
        for inst in body.insts() {
            if let Op::DebugRecord(_) = body.inst(inst).op {
                records.push(inst);
                continue;
            }
            self.inst(module, body, inst);
            for record in records.drain(..) {
                let is_value = |operand: &&Value| operand.as_meta().is_none_or(|id| module.meta_value(id).is_some());
                body.operands(record).iter().filter(is_value).for_each(|&operand| self.operand(module, body, operand));
            }
        }
    }

    fn inst(&mut self, module: &Module, body: &Body, id: InstId) {
        let (inst, operands) = (body.inst(id), body.operands(id));
        self.ty(module, inst.ty);
        // LLVM stores the callee as the last operand.
        let (callee, rest) = operands.split_at(usize::from(matches!(inst.op, Op::Call(_))).min(operands.len()));
        rest.iter().chain(callee).for_each(|&operand| self.operand(module, body, operand));
        match inst.op {
            Op::Gep(gep) => self.ty(module, gep.source),
            Op::Alloca(alloca) => self.ty(module, alloca.allocated),
            Op::Call(call) => self.attributes(module, call.attrs),
            _ => {}
        }
        self.attached(module, inst.attachments);
    }

    #[inline]
    fn operand(&mut self, module: &Module, body: &Body, operand: Value) {
        match operand.kind() {
            ValueKind::Const(_) | ValueKind::Meta(_) => self.value(module, operand),
            ValueKind::Inst(list) if matches!(body.inst(list).op, Op::ArgList) => {
                body.operands(list).iter().for_each(|&value| self.value(module, value));
            }
            _ => {}
        }
    }

    #[inline]
    fn attached(&mut self, module: &Module, id: AttachmentsId) {
        if id != AttachmentsId::EMPTY && self.attachments.insert(id) {
            module.attachments(id).iter().for_each(|attachment| self.value(module, attachment.node.into()));
        }
    }

    fn attributes(&mut self, module: &Module, id: AttrsId) {
        if self.attrs.insert(id) {
            let known = module
                .attrs(id)
                .iter()
                .flat_map(|&(_, set)| module.attr_set(set).iter().take_while(|attr| attr.kind().is_some()));
            for attr in known {
                if let Attr::Type(_, ty) = *attr {
                    self.ty(module, ty);
                }
            }
        }
    }

    /// Visits a constant or metadata and all that it holds, depth first.
    fn value(&mut self, module: &Module, root: Value) {
        let mut next = Some(root);
        while let Some(value) = next {
            match value.kind() {
                ValueKind::Const(id) if self.constants.insert(id) => {
                    self.ty(module, module.const_type(id));
                    let constant = module.constant(id);
                    if let Const::Expr(Op::Gep(gep), _) = constant {
                        self.ty(module, gep.source);
                    }
                    self.value_stack.extend(constant.operands().iter().rev());
                }
                ValueKind::Meta(id) if self.metadata.insert(id) => match module.meta(id) {
                    Meta::Node(node) => self.value_stack.extend(node.references().rev().map(Value::from)),
                    Meta::Value(value) => self.value_stack.push(value),
                    Meta::String(_) => {}
                },
                _ => {}
            }
            next = self.value_stack.pop();
        }
    }

    /// Visits a type and its parts. As in LLVM, a type counts as seen when it is pushed on the stack, which affects the
    /// order.
    #[inline]
    fn ty(&mut self, module: &Module, root: TypeId) {
        let mut next = self.types.insert(root).then_some(root);
        while let Some(id) = next {
            let ty = module.ty(id);
            if let Type::Named(_) = ty {
                self.found.push(id);
                self.missing -= 1;
            }
            self.type_stack.extend(ty.children().rev().filter(|&child| self.types.insert(child)));
            next = self.type_stack.pop();
        }
    }
}
