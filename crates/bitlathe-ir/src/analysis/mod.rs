//! Questions that a pass asks about code: control flow, dominance, loops, calls, and what an instruction does.
//!
//! | Question | Answered by |
//! | --- | --- |
//! | Which blocks lead here? In what order should I visit blocks? | [`ControlFlowGraph`] |
//! | Is this value available there? | [`DominatorTree`] |
//! | Where does a variable need phis? | [`DominanceFrontiers`] |
//! | Which loop holds this block? | [`Loops`] |
//! | Who calls whom? Is this function recursive? | [`CallGraph`] |
//! | Which operand is the pointer, the condition or the callee? | [`Phi`], [`Branch`], [`Switch`], [`CallSite`], [`MemoryAccess`], [`DebugVariable`] |
//! | May this instruction be deleted? | [`Body::is_removable_when_unused`](crate::Body::is_removable_when_unused) and the methods beside it |
//!
//! ```
//! use bitlathe_ir::analysis::{ControlFlowGraph, DominatorTree, Loops};
//!
//! let module = bitlathe_ir::text::parse(b"
//!     define void @spin(ptr %flag) {
//!     entry:
//!       br label %wait
//!     wait:
//!       %set = load volatile i1, ptr %flag
//!       br i1 %set, label %done, label %wait
//!     done:
//!       ret void
//!     }")?;
//! let (_, body) = module.bodies().next().unwrap();
//! let [entry, wait, done] = body.blocks().collect::<Vec<_>>()[..] else { unreachable!() };
//!
//! let graph = ControlFlowGraph::of(body);
//! let tree = DominatorTree::of(&graph);
//! let loops = Loops::of(&graph, &tree);
//! assert_eq!(graph.predecessors(wait), [entry, wait]);
//! assert_eq!(tree.immediate_dominator(done), Some(wait));
//! assert_eq!((loops.depth_of(wait), loops.depth_of(done)), (1, 0));
//!
//! let load = body.first_inst(wait).unwrap();
//! assert!(body.as_memory_access(load).is_some_and(|access| access.access.volatile));
//! assert!(!body.is_removable_when_unused(&module, load));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Each analysis is a snapshot. It borrows nothing, so it can be kept while the code is edited, and it does not follow
//! the edits: a block that was added later counts as unreachable. All of them take near-linear time, use no
//! recursion, and accept bodies that have not been verified.

mod call_graph;
mod cfg;
mod denormals;
mod dominators;
mod effects;
mod frontiers;
mod functions;
mod groups;
mod loops;
#[cfg(test)]
mod tests;
mod values;
mod views;

pub use call_graph::CallGraph;
pub use cfg::ControlFlowGraph;
pub use denormals::DenormalModes;
pub use dominators::DominatorTree;
pub use frontiers::DominanceFrontiers;
pub use loops::{LoopId, Loops};
pub use views::{Branch, CallSite, DebugVariable, MemoryAccess, Phi, Switch};
