//! Withdrawing what attributes promise about a function, once a pass has made it do more.

use alloc::vec::Vec;

use crate::analysis::CallGraph;
use crate::{AttrsId, GlobalId, IdMap, IdSet, Module, Op};

impl Module {
    /// Applies `weaken` to the attributes of `functions`, of every function that reaches them by direct calls, and of those calls.
    ///
    /// An optimizer infers attributes such as `memory(none)` and `willreturn` from callees to callers, and trusts them later.
    /// So when a pass adds a memory access or a trap, the promise must go from all the callers too. This visits the whole
    /// module, so give it all the changed functions at once.
    ///
    /// ```
    /// use bitlathe_ir::MemoryEffects;
    ///
    /// let mut module = bitlathe_ir::text::parse(b"
    ///     define void @counted() memory(none) { ret void }
    ///     define void @caller() memory(none) { call void @counted() memory(none) ret void }")?;
    /// let counted = module.find_global("counted").unwrap();
    /// module.weaken_attrs([counted], |module, attrs| module.with_more_memory_effects(attrs, MemoryEffects::ANY));
    /// assert!(!bitlathe_ir::text::print(&module)?.contains("memory("));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn weaken_attrs(
        &mut self,
        functions: impl IntoIterator<Item = GlobalId>,
        mut weaken: impl FnMut(&mut Self, AttrsId) -> AttrsId,
    ) {
        let (graph, mut affected) = (CallGraph::of(self), IdSet::default());
        let mut pending: Vec<GlobalId> = functions.into_iter().collect();
        while let Some(function) = pending.pop() {
            if affected.insert(function) {
                pending.extend(graph.callers(function));
            }
        }
        let mut known = IdMap::<AttrsId, Option<AttrsId>>::default();
        let mut weakened = |module: &mut Self, attrs| *known[attrs].get_or_insert_with(|| weaken(module, attrs));
        for function in affected.iter() {
            self.global_mut(function).attrs = weakened(self, self.global(function).attrs);
            let Some(body) = self.body(function) else { continue };
            let calls_affected = |&inst: &_| {
                body.direct_callee(self, inst)
                    .and_then(|callee| graph.function_behind(callee))
                    .is_some_and(|callee| affected.contains(callee))
            };
            for (inst, op) in
                body.insts().filter(calls_affected).map(|inst| (inst, body.inst(inst).op)).collect::<Vec<_>>()
            {
                if let Op::Call(mut call) = op {
                    call.attrs = weakened(self, call.attrs);
                    self.body_mut(function).into_iter().for_each(|body| body.inst_mut(inst).op = Op::Call(call));
                }
            }
        }
    }
}
