//! Which shared variables each kernel uses, in its own body or in the functions that it calls.

use alloc::vec::Vec;

use bitlathe_ir::analysis::CallGraph;
use bitlathe_ir::datalayout::{TypeLayout, TypeLayouts};
use bitlathe_ir::edit::{Expansion, GlobalUses};
use bitlathe_ir::{Body, GlobalId, GlobalKind, IdMap, IdSet, Module, Value};
use hashbrown::HashSet;

use super::back_end::SHARED_SPACE;

/// If many kernels each reach many variables, the answer itself is of quadratic size. So the search has a budget of
/// steps, which is this number plus [`STEPS_PER_INSTRUCTION`] for each instruction of the module.
const FREE_STEPS: usize = 1 << 22;
const STEPS_PER_INSTRUCTION: usize = 16;

/// A variable in the shared address space.
pub(super) struct SharedVariable {
    pub(super) global: GlobalId,
    /// It is `None` if the type has no size, or if another module defines the variable.
    pub(super) layout: Option<TypeLayout>,
    /// The number of functions whose own bodies use it.
    pub(super) user_count: usize,
    /// The last of those functions.
    pub(super) last_user: Option<GlobalId>,
}

impl SharedVariable {
    /// An array without elements, such as `extern __shared__ float pool[]`, gets its size from the launch.
    pub(super) fn is_dynamic(&self) -> bool {
        self.layout.is_some_and(|layout| layout.size == 0)
    }
}

/// The variables that one kernel uses, as positions in [`SharedUses::variables`]. Both lists are sorted.
pub(super) struct KernelUses {
    pub(super) function: GlobalId,
    pub(super) in_body: Vec<usize>,
    pub(super) in_callees: Vec<usize>,
}

impl KernelUses {
    /// Each variable once.
    pub(super) fn all(&self) -> impl Iterator<Item = usize> {
        let only_in_body = self.in_body.iter().filter(|variable| self.in_callees.binary_search(variable).is_err());
        only_in_body.chain(&self.in_callees).copied()
    }
}

pub(super) struct SharedUses {
    /// In module order.
    pub(super) variables: Vec<SharedVariable>,
    pub(super) kernels: Vec<KernelUses>,
}

impl SharedUses {
    /// Gives `None` if the search runs out of its budget.
    pub(super) fn of(module: &Module, kernels: &[GlobalId], types: &mut TypeLayouts) -> Option<Self> {
        let is_shared = |&id: &GlobalId| {
            module.global(id).as_variable().is_some() && module.global(id).address_space() == SHARED_SPACE
        };
        let describe = |global| {
            let layout = types.of(module, module.global(global).value_type());
            let layout = layout.filter(|layout| layout.size == 0 || !module.is_declaration(global));
            SharedVariable { global, layout, user_count: 0, last_user: None }
        };
        let mut variables: Vec<SharedVariable> = module.globals().filter(is_shared).map(describe).collect();
        if variables.is_empty() {
            let unused = |&function| KernelUses { function, in_body: Vec::new(), in_callees: Vec::new() };
            return Some(Self { variables, kernels: kernels.iter().map(unused).collect() });
        }

        let instructions: usize = module.bodies().map(|(_, body)| body.insts().count()).sum();
        let mut steps = StepBudget(FREE_STEPS.saturating_add(instructions.saturating_mul(STEPS_PER_INSTRUCTION)));
        let in_bodies = find_in_bodies(module, &mut variables, &mut steps)?;
        let graph = UseGraph::new(module, kernels, &in_bodies);
        let search = |&function: &GlobalId| {
            let in_callees = graph.search_callees(function, &mut steps)?;
            Some(KernelUses { function, in_body: in_bodies[function].clone(), in_callees })
        };
        Some(Self { variables, kernels: kernels.iter().map(search).collect::<Option<_>>()? })
    }
}

struct StepBudget(usize);

impl StepBudget {
    fn spend(&mut self, steps: usize) -> Option<()> {
        self.0 = self.0.checked_sub(steps)?;
        Some(())
    }
}

/// The variables that each function's own body uses, through constant expressions and aliases too.
fn find_in_bodies(
    module: &Module,
    variables: &mut [SharedVariable],
    steps: &mut StepBudget,
) -> Option<IdMap<GlobalId, Vec<usize>>> {
    let mut positions = IdMap::<GlobalId, Option<usize>>::default();
    variables.iter().enumerate().for_each(|(position, variable)| positions[variable.global] = Some(position));
    let mentions =
        Expansion::of_globals(module, module.globals().filter(|&id| module.global(id).address_space() == SHARED_SPACE));

    let mut in_bodies = IdMap::<GlobalId, Vec<usize>>::default();
    for (function, body) in module.bodies() {
        let operands = body.insts().flat_map(|inst| body.operands(inst).iter().copied());
        let mut pending: Vec<Value> = operands.filter(|&operand| mentions.covers(operand)).collect();
        let mut seen = HashSet::new();
        while let Some(value) = pending.pop() {
            steps.spend(1)?;
            if !mentions.covers(value) || !seen.insert(value) {
                continue;
            }
            let Some(global) = value.as_global() else {
                pending.extend(module.as_constant(value).iter().flat_map(|constant| constant.operands()));
                continue;
            };
            if let Some(position) = positions[global] {
                in_bodies[function].push(position);
                variables[position].user_count += 1;
                variables[position].last_user = Some(function);
            } else if let GlobalKind::Alias(target) = module.global(global).kind {
                pending.extend(target);
            }
        }
        in_bodies[function].sort_unstable();
    }
    Some(in_bodies)
}

/// The call graph, cut down to the functions that matter for shared memory.
///
/// A node stands for a strongly connected component. A component that leads to no variable has no node, and one that
/// only passes on to a single node is represented by that node. So a long chain of calls is walked once, and not once
/// for each kernel.
struct UseGraph {
    calls: CallGraph,
    nodes: Vec<UseNode>,
    node_of: IdMap<GlobalId, Option<usize>>,
    /// The functions that may call through a pointer, by themselves or through their callees.
    call_pointers: IdSet<GlobalId>,
    /// The node for all functions that a call through a pointer may reach.
    address_taken: Option<usize>,
}

struct UseNode {
    variables: Vec<usize>,
    children: Vec<usize>,
}

impl UseGraph {
    fn new(module: &Module, kernels: &[GlobalId], in_bodies: &IdMap<GlobalId, Vec<usize>>) -> Self {
        let calls = CallGraph::of(module);
        let (mut nodes, mut node_of, mut call_pointers) = (Vec::new(), IdMap::default(), IdSet::default());
        for component in calls.components() {
            let callees = || component.iter().flat_map(|&function| calls.callees(function).iter().copied());
            let variables = component.iter().flat_map(|&function| in_bodies[function].iter().copied());
            let node =
                add_node(&mut nodes, variables.collect(), callees().filter_map(|callee| node_of[callee]).collect());
            let calls_pointer = callees().any(|callee| call_pointers.contains(callee))
                || component
                    .iter()
                    .filter_map(|&function| module.body(function))
                    .any(|body| has_indirect_call(module, body));
            for &function in component {
                node_of[function] = node;
                if calls_pointer {
                    call_pointers.insert(function);
                }
            }
        }

        let mut address_taken = None;
        if kernels.iter().any(|&kernel| call_pointers.contains(kernel)) {
            // A kernel's address serves to launch it, and never to call it.
            let (uses, kernels) = (GlobalUses::of(module), kernels.iter().copied().collect::<IdSet<_>>());
            let candidates =
                module.functions().filter(|&function| node_of[function].is_some() && !kernels.contains(function));
            let taken = candidates.filter(|&function| uses.has_address_taken(module, function));
            address_taken = add_node(&mut nodes, Vec::new(), taken.filter_map(|function| node_of[function]).collect());
        }
        Self { calls, nodes, node_of, call_pointers, address_taken }
    }

    /// The variables of every function that `kernel` may call, directly or not.
    fn search_callees(&self, kernel: GlobalId, steps: &mut StepBudget) -> Option<Vec<usize>> {
        let direct = self.calls.callees(kernel).iter().filter_map(|&callee| self.node_of[callee]);
        let mut pending: Vec<usize> =
            direct.chain(self.address_taken.filter(|_| self.call_pointers.contains(kernel))).collect();
        let (mut seen, mut found) = (HashSet::new(), Vec::new());
        while let Some(number) = pending.pop() {
            if seen.insert(number) {
                let node = &self.nodes[number];
                steps.spend(node.variables.len() + node.children.len())?;
                found.extend(&node.variables);
                pending.extend(&node.children);
            }
        }
        found.sort_unstable();
        found.dedup();
        Some(found)
    }
}

/// The node for these variables and children. No new one is needed where there is nothing but a single child.
fn add_node(nodes: &mut Vec<UseNode>, variables: Vec<usize>, mut children: Vec<usize>) -> Option<usize> {
    children.sort_unstable();
    children.dedup();
    if variables.is_empty() && children.len() <= 1 {
        return children.pop();
    }
    nodes.push(UseNode { variables, children });
    Some(nodes.len() - 1)
}

fn has_indirect_call(module: &Module, body: &Body) -> bool {
    body.insts().any(|inst| {
        body.as_call(module, inst)
            .is_some_and(|call| body.direct_callee(module, inst).is_none() && !call.is_inline_asm())
    })
}
