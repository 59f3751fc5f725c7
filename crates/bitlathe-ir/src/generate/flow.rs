//! The control flow of a body. It is chosen first, so that each block knows which values dominate it.

use alloc::format;
use alloc::vec::Vec;

use super::Generator;
use super::code::Code;
use crate::edit::Editor;
use crate::{BlockId, Call, CallForm, Feature, Global, GlobalId, GlobalKind, Op, Signature, Type, TypeId, Value};

/// A set of blocks is one bit for each.
type Blocks = u8;
const MAX_BLOCKS: usize = Blocks::BITS as usize;

/// The successors of each block, with repeats. Block 0 is the entry.
struct Graph(Vec<Vec<usize>>);

impl Graph {
    fn predecessors(&self, block: usize) -> impl Iterator<Item = usize> {
        let edges = self.0.iter().enumerate().flat_map(|(source, targets)| targets.iter().map(move |&to| (source, to)));
        edges.filter(move |&(_, target)| target == block).map(|(source, _)| source)
    }

    fn dominators(&self) -> Vec<Blocks> {
        let mut dominators = alloc::vec![Blocks::MAX; self.0.len()];
        dominators[0] = 1;
        for _round in 0..self.0.len() {
            for block in 1..self.0.len() {
                let shared = self.predecessors(block).fold(Blocks::MAX, |shared, source| shared & dominators[source]);
                dominators[block] = shared | 1 << block;
            }
        }
        dominators
    }
}

impl Generator<'_> {
    /// Chooses the edges. Each block gets one predecessor among the earlier blocks, so all its dominators come before
    /// it. The remaining edges may lead anywhere.
    fn graph(&mut self) -> Graph {
        let count = 1 + self.choices.below(MAX_BLOCKS);
        let mut successors = alloc::vec![Vec::new(); count];
        for block in 1..count {
            successors[self.choices.below(block)].push(block);
        }
        for _ in 1..count {
            if !self.choices.one_in(3) {
                successors[self.choices.below(count)].push(1 + self.choices.below(count - 1));
            }
        }
        Graph(successors)
    }

    pub(super) fn fill_body(&mut self, editor: &mut Editor<'_>) {
        let graph = self.graph();
        let blocks: Vec<BlockId> = graph.0.iter().map(|_| editor.append_block()).collect();
        let params = editor.module().signature(editor.body().signature()).map_or(0, |signature| signature.params.len());
        // For each block, the values that it may use at its end, and its phis.
        let (mut visible, mut phis): (Vec<Vec<Value>>, Vec<Vec<Value>>) = (Vec::new(), Vec::new());
        for (index, dominators) in graph.dominators().into_iter().enumerate() {
            let nearest = (0..index).rfind(|earlier| dominators >> earlier & 1 != 0);
            let values = nearest.map_or_else(|| (0..params as u32).map(Value::arg).collect(), |it| visible[it].clone());
            let mut code = Code { generator: self, editor, block: blocks[index], values };
            phis.push(if index == 0 { Vec::new() } else { code.phis() });
            code.instructions();
            code.terminator(&graph.0[index].iter().map(|&target| blocks[target]).collect::<Vec<_>>());
            visible.push(code.values);
        }
        for (source, targets) in graph.0.iter().enumerate() {
            let values = core::mem::take(&mut visible[source]);
            let mut code = Code { generator: self, editor, block: blocks[source], values };
            for (target, phis) in phis.iter().enumerate() {
                code.feed(phis, targets.iter().filter(|&&other| other == target).count());
            }
        }
        if self.choices.one_in(3) {
            name_locals(editor, &blocks);
        }
    }
}

fn name_locals(editor: &mut Editor<'_>, blocks: &[BlockId]) {
    let body = editor.body();
    let results = body.insts().filter(|&inst| body.inst(inst).ty != TypeId::VOID).map(Value::from);
    let locals: Vec<Value> = results.chain(blocks.iter().map(|&block| block.into())).collect();
    locals.into_iter().enumerate().for_each(|(number, local)| editor.set_name(local, format!("local.{number}")));
}

impl Code<'_, '_, '_> {
    fn phis(&mut self) -> Vec<Value> {
        let types = self.generator.any_types(2);
        let phis: Vec<Value> = types.into_iter().map(|ty| self.build().phi(ty, &[])).collect();
        self.values.extend(&phis);
        phis
    }

    /// Gives each phi its entries for the `edges` that come from this block.
    fn feed(&mut self, phis: &[Value], edges: usize) {
        for &phi in phis.iter().filter(|_| edges > 0) {
            let value = self.operand(self.editor.type_of(phi));
            (0..edges).for_each(|_| self.editor.add_incoming(phi, value, self.block));
        }
    }

    fn terminator(&mut self, targets: &[BlockId]) {
        match *targets {
            [] if self.generator.choices.one_in(8) => _ = self.build().unreachable(),
            [] => {
                let signature = self.editor.module().signature(self.editor.body().signature());
                let result = signature.map(|signature| signature.result).filter(|&ty| ty != TypeId::VOID);
                let value = result.map(|ty| self.operand(ty));
                self.build().ret(value);
            }
            [target] if self.generator.dialect.has(Feature::DebugNodes) && self.generator.choices.one_in(5) => {
                self.invoke(target);
            }
            [target] => _ = self.build().br(target),
            [then, otherwise] if !self.generator.choices.one_in(4) => {
                let condition = self.operand(TypeId::I1);
                self.build().cond_br(condition, then, otherwise);
            }
            [default, ref others @ ..] => {
                let cases = (0..).zip(others).map(|(case, &target)| (self.build().int(TypeId::I32, case * 3), target));
                let (cases, value) = (cases.collect::<Vec<_>>(), self.operand(TypeId::I32));
                self.build().switch(value, default, &cases);
            }
        }
    }

    /// Goes on to `normal` by an `invoke`, which unwinds to a new block.
    fn invoke(&mut self, normal: BlockId) {
        let Some((callee, args)) = self.callee_and_arguments() else {
            self.build().br(normal);
            return;
        };
        let (pad, global) = (self.editor.append_block(), *self.editor.module().global(callee));
        let conv = global.as_function().map(|function| function.conv).unwrap_or_default();
        let call = Call { conv, form: CallForm::Invoke, ..Call::new(global.value_type) };
        let result = self.editor.module().signature(call.signature).map_or(TypeId::VOID, |signature| signature.result);
        self.build().insert(
            Op::Call(call),
            result,
            &[&[callee.into()], &args[..], &[normal.into(), pad.into()]].concat(),
        );

        let (function, personality) = (self.editor.function(), self.personality());
        let module = self.editor.module_mut();
        if let GlobalKind::Function(function) = &mut module.global_mut(function).kind {
            function.personality = Some(personality.into());
        }
        let bytes = module.pointer_type(TypeId::I8, 0);
        let exception = module.intern_type(Type::Struct { fields: &[bytes, TypeId::I32], packed: false });
        let caught = self.generator.constant(module, bytes);
        let mut build = self.editor.at_end(pad);
        let landed = build.insert(Op::LandingPad { cleanup: true }, exception, &[caught]);
        build.insert(Op::Resume, TypeId::VOID, &[landed.into()]);
    }

    fn personality(&mut self) -> GlobalId {
        let module = self.editor.module_mut();
        let signature =
            module.intern_type(Type::Function(Signature { result: TypeId::I32, params: &[], variadic: true }));
        let name = module.intern_str("__gxx_personality_v0");
        module.global_named(name).unwrap_or_else(|| module.add_global(Global::function(name, signature)))
    }
}
