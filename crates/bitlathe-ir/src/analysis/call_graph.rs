//! Which functions call which, and the cycles among them.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use hashbrown::HashMap;

use super::groups::Groups;
use crate::{GlobalId, GlobalKind, Id, IdMap, IdSet, Module};

/// The direct calls between a module's functions, declarations included.
///
/// A call through constant casts or aliases counts as a call of the function behind them. A call through any other
/// pointer is no edge; [`GlobalUses::has_address_taken`](crate::edit::GlobalUses::has_address_taken) says which
/// functions such a call could reach.
///
/// ```
/// use bitlathe_ir::analysis::CallGraph;
///
/// let module = bitlathe_ir::text::parse(b"
///     define void @main() { call void @even() ret void }
///     define void @even() { call void @odd() ret void }
///     define void @odd() { call void @even() ret void }")?;
/// let [main, even, odd] = module.functions().collect::<Vec<_>>()[..] else { unreachable!() };
///
/// let graph = CallGraph::of(&module);
/// assert_eq!(graph.components().collect::<Vec<_>>(), [&[odd, even][..], &[main]]);
/// assert_eq!(graph.cycle_through(even), Some(vec![even, odd]));
/// assert!(!graph.is_recursive(main));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct CallGraph {
    callees: Groups<GlobalId>,
    callers: Groups<GlobalId>,
    components: Groups<GlobalId>,
    component_of: IdMap<GlobalId, Option<usize>>,
    behind: IdMap<GlobalId, Option<GlobalId>>,
}

impl CallGraph {
    /// The call graph of `module`.
    pub fn of(module: &Module) -> Self {
        let count = module.globals().map(|global| global.index() + 1).max().unwrap_or(0);
        let (behind, mut last_caller, mut edges) = (functions_behind(module), alloc::vec![None; count], Vec::new());
        for (caller, body) in module.bodies() {
            for callee in body.insts().filter_map(|inst| behind[body.direct_callee(module, inst)?]) {
                if last_caller[callee.index()].replace(caller) != Some(caller) {
                    edges.push((caller, callee));
                }
            }
        }
        let mut graph = Self {
            callees: Groups::sorted(count, edges.iter().map(|&(caller, callee)| (caller.index(), callee))),
            callers: Groups::sorted(count, edges.iter().map(|&(caller, callee)| (callee.index(), caller))),
            components: Groups::default(),
            component_of: IdMap::default(),
            behind,
        };
        graph.find_components(module);
        graph
    }

    /// The function that a call of `global` runs: `global` itself, or the function at the end of its chain of aliases.
    pub fn function_behind(&self, global: GlobalId) -> Option<GlobalId> {
        self.behind[global]
    }

    /// The functions that `function` calls, each once, in the order of their first calls.
    pub fn callees(&self, function: GlobalId) -> &[GlobalId] {
        self.callees.get(function.index())
    }

    /// The functions that call `function`, each once, in the module's order.
    pub fn callers(&self, function: GlobalId) -> &[GlobalId] {
        self.callers.get(function.index())
    }

    /// The strongly connected components, each after all those that it calls.
    ///
    /// A component is a largest group of functions that can all reach one another by calls. A function that is in no
    /// cycle is a component of its own.
    pub fn components(&self) -> impl DoubleEndedIterator<Item = &[GlobalId]> + ExactSizeIterator {
        (0..self.components.count()).map(|number| self.components.get(number))
    }

    /// Whether two functions are in the same [component](Self::components).
    pub fn in_same_component(&self, first: GlobalId, second: GlobalId) -> bool {
        self.component_of[first].is_some() && self.component_of[first] == self.component_of[second]
    }

    /// Whether `function` can reach itself by direct calls.
    pub fn is_recursive(&self, function: GlobalId) -> bool {
        self.callees(function).iter().any(|&callee| self.in_same_component(function, callee))
    }

    /// A shortest cycle that starts at `function`: each function in it calls the next, and the last calls `function`.
    pub fn cycle_through(&self, function: GlobalId) -> Option<Vec<GlobalId>> {
        let (mut reached_from, mut queue) = (HashMap::new(), VecDeque::from([function]));
        while let Some(caller) = queue.pop_front() {
            for &callee in self.callees(caller).iter().filter(|&&callee| self.in_same_component(function, callee)) {
                if callee == function {
                    let mut cycle: Vec<_> =
                        core::iter::successors(Some(caller), |step| reached_from.get(step).copied()).collect();
                    cycle.reverse();
                    return Some(cycle);
                }
                reached_from.entry(callee).or_insert_with(|| {
                    queue.push_back(callee);
                    caller
                });
            }
        }
        None
    }

    /// Gabow's path-based algorithm, which finishes a component only after all that it calls.
    fn find_components(&mut self, module: &Module) {
        // `open` holds the functions that have been met and have no component yet, and `positions` says where. `starts`
        // divides `open` into runs that are each known to be strongly connected.
        let (mut open, mut starts, mut positions) =
            (Vec::new(), Vec::new(), IdMap::<GlobalId, Option<usize>>::default());
        let roots: Vec<GlobalId> = module.functions().collect();
        let mut path = alloc::vec![(None, roots.iter())];
        while let Some((function, callees)) = path.last_mut() {
            match callees.next().map(|&callee| (callee, positions[callee])) {
                Some((callee, None)) => {
                    positions[callee] = Some(open.len());
                    starts.push(open.len());
                    open.push(callee);
                    path.push((Some(callee), self.callees.get(callee.index()).iter()));
                }
                Some((callee, Some(position))) => {
                    if self.component_of[callee].is_none() {
                        starts.truncate(starts.partition_point(|&start| start <= position));
                    }
                }
                None => {
                    let position = function.and_then(|function| positions[function]);
                    if let Some(start) = starts.pop_if(|start| Some(*start) == position) {
                        let number = self.components.count();
                        open[start..].iter().for_each(|&member| self.component_of[member] = Some(number));
                        self.components.push(open.drain(start..).rev());
                    }
                    path.pop();
                }
            }
        }
    }
}

/// For each function, itself. For each alias, the function at the end of its chain of aliases, if there is one.
fn functions_behind(module: &Module) -> IdMap<GlobalId, Option<GlobalId>> {
    let (mut behind, mut seen, mut chain) = (IdMap::default(), IdSet::default(), Vec::new());
    module.functions().for_each(|function| behind[function] = Some(function));
    for mut global in module.globals() {
        while let GlobalKind::Alias(Some(target)) = module.global(global).kind
            && seen.insert(global)
            && let Some(next) = module.strip_pointer_casts(target).as_global()
        {
            chain.push(core::mem::replace(&mut global, next));
        }
        let function = behind[global];
        chain.drain(..).for_each(|alias| behind[alias] = function);
    }
    behind
}
