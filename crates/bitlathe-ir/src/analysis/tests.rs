//! The graph analyses against their definitions, on seeded random graphs.

use alloc::vec;
use alloc::vec::Vec;

use proptest::prelude::*;

use super::*;
use crate::{BlockId, Dialect, Id, Module, TypeId};

const SIZE: usize = 14;

fn block(index: usize) -> BlockId {
    BlockId::from_index(index)
}

fn blocks() -> impl Iterator<Item = BlockId> + Clone {
    (0..SIZE).map(block)
}

fn graph_of(edges: &[Vec<usize>]) -> ControlFlowGraph {
    let mut graph = ControlFlowGraph::default();
    graph.set_edges(Some(block(0)), edges.iter().map(|targets| targets.iter().copied().map(block)));
    graph
}

/// Whether a path leads from `start` to `goal` without entering `avoided`.
fn reaches(edges: &[Vec<usize>], start: usize, goal: usize, avoided: Option<usize>) -> bool {
    let (mut seen, mut stack) = (vec![false; edges.len()], vec![start]);
    while let Some(next) = stack.pop() {
        if Some(next) != avoided && !core::mem::replace(&mut seen[next], true) {
            stack.extend(&edges[next]);
        }
    }
    seen[goal]
}

fn random_edges() -> impl Strategy<Value = Vec<Vec<usize>>> {
    // Most edges go to a near block, since uniform ones make flat trees with hardly any nested loops.
    let target = |from: usize| prop_oneof![3 => from.saturating_sub(3)..SIZE.min(from + 3), 1 => 0..SIZE];
    let onward = |from: usize| prop::option::weighted(0.9, Just((from + 1) % SIZE));
    let targets = |from| (onward(from), prop::collection::vec(target(from), 0..3));
    let joined = |(next, others): (Option<usize>, Vec<usize>)| next.into_iter().chain(others).collect();
    (0..SIZE).map(|from| targets(from).prop_map(joined)).collect::<Vec<_>>()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_dominator_is_on_every_path(edges in random_edges()) {
        let tree = DominatorTree::of(&graph_of(&edges));
        for (outer, inner) in blocks().flat_map(|outer| blocks().map(move |inner| (outer, inner))) {
            let dominates = !reaches(&edges, 0, inner.index(), Some(outer.index()));
            prop_assert_eq!(tree.dominates(outer, inner), dominates);
            prop_assert_eq!(tree.dominated_by(outer).contains(&inner), dominates && tree.is_reachable(inner));
            let is_between = |other| other != outer && other != inner && tree.dominates(outer, other) && tree.dominates(other, inner);
            let is_parent = dominates && outer != inner && tree.is_reachable(inner) && !blocks().any(is_between);
            prop_assert_eq!(tree.immediate_dominator(inner) == Some(outer), is_parent);
            prop_assert_eq!(tree.children(outer).any(|child| child == inner), is_parent);
        }
    }

    #[test]
    fn a_dominating_edge_is_on_every_path(edges in random_edges()) {
        let tree = DominatorTree::of(&graph_of(&edges));
        for (source, position) in (0..SIZE).flat_map(|source| (0..edges[source].len()).map(move |at| (source, at))) {
            let mut without = edges.clone();
            let target = without[source].remove(position);
            for goal in blocks() {
                prop_assert_eq!(tree.edge_dominates(block(source), block(target), goal), !reaches(&without, 0, goal.index(), None));
            }
        }
    }

    #[test]
    fn reverse_post_order_puts_dominators_first(edges in random_edges()) {
        let graph = graph_of(&edges);
        let (order, tree) = (graph.reverse_post_order(), DominatorTree::of(&graph));
        prop_assert_eq!(order.len(), tree.preorder().len());
        for (position, &source) in order.iter().enumerate() {
            prop_assert!(tree.immediate_dominator(source).is_none_or(|parent| order[..position].contains(&parent)));
            for target in graph.successors(source).iter().filter(|target| order[..position].contains(target)) {
                prop_assert!(reaches(&edges, target.index(), source.index(), None));
            }
        }
    }

    #[test]
    fn frontiers_are_where_dominance_ends(edges in random_edges(), starts in prop::collection::vec(0..SIZE, 1..4)) {
        let graph = graph_of(&edges);
        let tree = DominatorTree::of(&graph);
        let mut frontiers = DominanceFrontiers::of(&graph, &tree);
        let ends_at = |outer, end| {
            graph.predecessors(end).iter().any(|source| tree.dominated_by(outer).contains(source))
                && (outer == end || !tree.dominates(outer, end))
        };
        let starts: Vec<_> = starts.into_iter().map(block).collect();
        let mut iterated = Vec::new();
        for _ in 0..SIZE {
            iterated = blocks().filter(|&end| starts.iter().chain(&iterated).any(|&from| ends_at(from, end))).collect();
        }
        prop_assert_eq!(frontiers.iterated(starts, |_| true), iterated);
        for outer in blocks() {
            prop_assert_eq!(frontiers.frontier(outer), blocks().filter(|&end| ends_at(outer, end)).collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_loop_holds_what_reaches_a_latch_without_passing_the_header(edges in random_edges()) {
        let graph = graph_of(&edges);
        let tree = DominatorTree::of(&graph);
        let (loops, mut depths) = (Loops::of(&graph, &tree), [0; SIZE]);
        for header in blocks() {
            let is_latch = |latch: &BlockId| tree.dominated_by(header).contains(latch) && graph.successors(*latch).contains(&header);
            let latches: Vec<_> = blocks().filter(is_latch).collect();
            let found = loops.iter().find(|&id| loops.header(id) == header);
            prop_assert_eq!(found.map_or(&[][..], |id| loops.latches(id)), &latches);
            let Some(id) = found else { continue };
            prop_assert_eq!(loops.blocks(id)[0], header);
            prop_assert_eq!(loops.parent(id).map_or(0, |outer| loops.depth_of(loops.header(outer))), loops.depth_of(header) - 1);
            for member in blocks() {
                let leads_back = latches.iter().any(|latch| reaches(&edges, member.index(), latch.index(), Some(header.index())));
                let is_inside = member == header || (leads_back && tree.is_reachable(member));
                prop_assert_eq!((loops.contains(id, member), loops.blocks(id).contains(&member)), (is_inside, is_inside));
                depths[member.index()] += u32::from(is_inside);
            }
        }
        prop_assert_eq!(blocks().map(|member| loops.depth_of(member)).collect::<Vec<_>>(), depths);
    }

    #[test]
    fn components_are_the_functions_that_reach_each_other(edges in prop::collection::vec(prop::collection::vec(0..SIZE, 0..3), SIZE)) {
        let mut module = Module::new(Dialect::default());
        let functions: Vec<_> = (0..SIZE).map(|_| module.declare_function("", TypeId::VOID, &[])).collect();
        for (&caller, callees) in functions.iter().zip(&edges) {
            module.edit(caller, |editor| {
                let entry = editor.append_block();
                callees.iter().for_each(|&callee| _ = editor.at_end(entry).call(functions[callee], &[]));
            });
        }
        let graph = CallGraph::of(&module);
        let rank = |index: usize| graph.components().position(|members| members.contains(&functions[index])).unwrap();
        for (from, to) in (0..SIZE).flat_map(|from| (0..SIZE).map(move |to| (from, to))) {
            let (down, up) = (reaches(&edges, from, to, None), reaches(&edges, to, from, None));
            prop_assert_eq!(graph.in_same_component(functions[from], functions[to]), down && up);
            prop_assert!(!down || rank(to) <= rank(from));
        }
        for (index, &function) in functions.iter().enumerate() {
            let is_recursive = edges[index].iter().any(|&callee| reaches(&edges, callee, index, None));
            let cycle = graph.cycle_through(function).unwrap_or_default();
            prop_assert_eq!((graph.is_recursive(function), !cycle.is_empty()), (is_recursive, is_recursive));
            let next = cycle.iter().cycle().skip(1);
            prop_assert!(cycle.iter().zip(next).all(|(&caller, callee)| graph.callees(caller).contains(callee)));
        }
    }
}

#[test]
fn deeply_nested_loops_need_no_stack_and_no_quadratic_time() {
    let depth = 50_000;
    let opening = (0..=depth).map(|header| vec![header + 1]);
    let closing = (0..depth).map(|level| vec![depth - level, depth + level + 2]);
    let graph = graph_of(&opening.chain(closing).chain([vec![]]).collect::<Vec<_>>());
    let tree = DominatorTree::of(&graph);
    assert_eq!(graph.reverse_post_order(), tree.preorder());
    assert_eq!(Loops::of(&graph, &tree).depth_of(block(depth)), depth as u32);
    assert_eq!(DominanceFrontiers::of(&graph, &tree).iterated([block(depth)], |_| true).len(), depth);
}
