//! Metadata other than debug info: the marks of kernels, and nodes of no meaning.

use alloc::vec::Vec;

use super::Generator;
use super::globals::Definitions;
use crate::{Feature, GlobalId, InstId, Meta, MetaId, Module, Node, Shape, TypeId};

pub(super) fn number(module: &mut Module, value: u64) -> MetaId {
    let constant = module.int(TypeId::I32, value);
    module.add_meta(Meta::Value(constant))
}

/// Adds the tuple of `operands` to a named list.
pub(super) fn list(module: &mut Module, name: &str, operands: &[MetaId]) {
    let (name, entry) = (module.intern_str(name), module.add_tuple(operands.iter().copied().map(Some)));
    module.named_metadata_mut(name).push(entry);
}

pub(super) fn attach(module: &mut Module, global: GlobalId, kind: &str, node: MetaId) {
    let kind = module.intern_str(kind);
    module.global_mut(global).attachments = module.with_attachment(module.global(global).attachments, kind, Some(node));
}

impl Generator<'_> {
    pub(super) fn add_metadata(&mut self, module: &mut Module, definitions: &Definitions) {
        if !self.choices.one_in(4) {
            let opencl_cpp = [number(module, 4), number(module, 201_000)];
            list(module, "spirv.Source", &opencl_cpp);
        }
        definitions.kernels.iter().for_each(|&kernel| self.mark_kernel(module, kernel));
        let nodes = self.add_nodes(module);
        if let Some(node) = self.choices.try_pick(&nodes) {
            list(module, "notes", &[node]);
            definitions.functions.iter().for_each(|&function| self.attach_to_instructions(module, function, &nodes));
        }
    }

    fn mark_kernel(&mut self, module: &mut Module, kernel: GlobalId) {
        let function = module.add_meta(Meta::Value(kernel.into()));
        match self.choices.below(3) {
            1 => {
                let annotation = [function, module.add_meta_str("kernel"), number(module, 1)];
                list(module, "nvvm.annotations", &annotation);
            }
            2 if self.dialect.has(Feature::DebugNodes) => {
                let params = module.signature(module.global(kernel).value_type()).map_or(0, |ty| ty.params.len());
                let private = number(module, 0);
                let spaces = module.add_tuple(alloc::vec![Some(private); params]);
                attach(module, kernel, "kernel_arg_addr_space", spaces);
            }
            _ => list(module, "opencl.kernels", &[function]),
        }
    }

    fn add_nodes(&mut self, module: &mut Module) -> Vec<MetaId> {
        let mut nodes = Vec::new();
        for _ in 0..self.choices.below(5) {
            let operands: Vec<_> = (0..self.choices.below(4)).map(|_| self.node_operand(module, &nodes)).collect();
            nodes.push(if self.dialect.has(Feature::DistinctNodes) && self.choices.one_in(3) {
                let circle = module.reserve_node();
                let words: Vec<u64> = [Some(circle)].into_iter().chain(operands).map(MetaId::to_word).collect();
                module.set_meta(circle, Meta::Node(Node::new(Shape::TUPLE, true, &words)));
                circle
            } else {
                module.add_tuple(operands)
            });
        }
        nodes
    }

    fn node_operand(&mut self, module: &mut Module, earlier: &[MetaId]) -> Option<MetaId> {
        if self.choices.one_in(2) {
            return self.choices.try_pick(earlier);
        }
        if self.choices.one_in(2) {
            return Some(module.add_meta_str(self.choices.pick(&["note", "caf\u{e9}", "\"\\\n"])));
        }
        let ty = self.any_type();
        let constant = self.constant(module, ty);
        Some(module.add_meta(Meta::Value(constant)))
    }

    fn attach_to_instructions(&mut self, module: &mut Module, function: GlobalId, nodes: &[MetaId]) {
        let kind = module.intern_str("note");
        module.edit(function, |editor| {
            let chosen: Vec<InstId> = editor.body().insts().filter(|_| self.choices.one_in(10)).collect();
            for inst in chosen {
                let (others, node) = (editor.body().inst(inst).attachments, self.choices.pick(nodes));
                editor.inst_mut(inst).attachments = editor.module_mut().with_attachment(others, kind, Some(node));
            }
        });
    }
}
