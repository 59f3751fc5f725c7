//! Whether a callee is small once its constant arguments are folded into it.
//!
//! A device library's `get_global_id(0)` has a branch for every dimension, of which one remains.

use alloc::vec::Vec;

use bitlathe_ir::analysis::{Branch, ControlFlowGraph};
use bitlathe_ir::fold::Folder;
use bitlathe_ir::{BlockId, Body, Const, GlobalId, InstId, Module, Op, Value};
use hashbrown::{HashMap, HashSet};

use super::policy::SMALL_SIZE;

/// Remembers the answer for each callee and set of constants.
pub(super) struct Residues {
    folder: Folder,
    known: HashMap<(GlobalId, Vec<Option<Value>>), bool>,
}

impl Residues {
    pub(super) fn new(module: &Module) -> Self {
        Self { folder: Folder::new(module), known: HashMap::new() }
    }

    /// Whether little is left of `callee` when the arguments that are `Some` have those values.
    pub(super) fn is_small(&mut self, module: &mut Module, callee: GlobalId, constants: Vec<Option<Value>>) -> bool {
        *self.known.entry((callee, constants)).or_insert_with_key(|(_, constants)| {
            self.folder.enter_function(module, callee);
            // Folding adds constants to the module, so the body cannot stay borrowed from it.
            let Some(body) = module.take_body(callee) else { return false };
            let values = (0..).zip(constants).filter_map(|(position, &value)| Some((Value::arg(position), value?)));
            let walk =
                ResidueWalk { body: &body, values: values.collect(), edges: HashSet::new(), visited: HashSet::new() };
            let is_small = walk.leaves_little(module, &mut self.folder);
            module.set_body(callee, body);
            is_small
        })
    }
}

/// One pass over a body in reverse post-order, which follows only the edges that can be taken.
struct ResidueWalk<'b> {
    body: &'b Body,
    /// The arguments and instructions that are known to equal another value.
    values: HashMap<Value, Value>,
    edges: HashSet<(BlockId, BlockId)>,
    visited: HashSet<BlockId>,
}

impl ResidueWalk<'_> {
    fn leaves_little(mut self, module: &mut Module, folder: &mut Folder) -> bool {
        let (body, graph) = (self.body, ControlFlowGraph::of(self.body));
        let (mut size, mut calls_with_constants) = (0, 0);
        for block in graph.reverse_post_order() {
            let is_entered = |&source: &BlockId| self.edges.contains(&(source, block));
            let is_live = Some(block) == graph.entry() || graph.predecessors(block).iter().any(is_entered);
            for inst in body.block_insts(block).filter(|_| is_live) {
                if body.is_debug_inst(module, inst) || self.disappears(module, folder, block, inst) {
                    continue;
                }
                size += 1 + body.operands(inst).len() as u64 / 8;
                let has_constant = body.call_args(module, inst).iter().any(|&arg| self.value_of(arg).is_constant());
                let is_defined = |callee| !module.is_declaration(callee);
                calls_with_constants +=
                    u32::from(has_constant && body.direct_callee(module, inst).is_some_and(is_defined));
                // The calls that remain in the callee may in turn be inlined for their constant arguments. Two such
                // calls at each level would double the code each time.
                if size > SMALL_SIZE || calls_with_constants > 1 {
                    return false;
                }
            }
            self.visited.insert(block);
        }
        true
    }

    fn value_of(&self, value: Value) -> Value {
        self.values.get(&value).copied().unwrap_or(value)
    }

    /// Records what `inst` gives or where it leads, and says whether simplifying will remove it.
    fn disappears(&mut self, module: &mut Module, folder: &mut Folder, block: BlockId, inst: InstId) -> bool {
        let (body, op) = (self.body, self.body.inst(inst).op);
        if op.is_terminator() {
            let decided = self.decided_target(module, inst);
            let targets = body.successors(block).filter(|&target| decided.is_none_or(|only| only == target));
            self.edges.extend(targets.map(|target| (block, target)));
            return decided.is_some();
        }
        let operands: Vec<Value> = body.operands(inst).iter().map(|&operand| self.value_of(operand)).collect();
        let result = match (op, &operands[..]) {
            (Op::Phi(_), _) => self.sole_incoming(block, inst),
            (Op::Select(_), &[condition, then, otherwise]) if condition.is_constant() => {
                module.as_int(condition).map(|truth| if truth != 0 { then } else { otherwise })
            }
            _ => folder.fold(module, op, body.inst(inst).ty, &operands),
        };
        result.map(|result| self.values.insert(inst.into(), result)).is_some()
    }

    fn decided_target(&self, module: &Module, terminator: InstId) -> Option<BlockId> {
        if let Some(switch) = self.body.as_switch(terminator) {
            let value = self.value_of(switch.value);
            return matches!(module.as_constant(value)?, Const::Int(_)).then(|| switch.target_for(value));
        }
        match self.body.as_branch(terminator)? {
            Branch::Always(target) => Some(target),
            Branch::Conditional { condition, then, otherwise } => {
                module.as_int(self.value_of(condition)).map(|truth| if truth != 0 { then } else { otherwise })
            }
        }
    }

    /// The value of a phi, if it is the same on all edges that can be taken. An edge that closes a loop is not known yet.
    fn sole_incoming(&self, block: BlockId, phi: InstId) -> Option<Value> {
        let incoming = self.body.as_phi(phi)?.incoming();
        let is_live =
            |&(_, source): &(Value, BlockId)| self.edges.contains(&(source, block)) || !self.visited.contains(&source);
        let mut values = incoming.filter(is_live).map(|(value, _)| self.value_of(value));
        values.next().filter(|&first| values.all(|other| other == first))
    }
}
