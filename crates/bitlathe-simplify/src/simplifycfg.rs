//! `simplifycfg`: folds constant branches, and removes unreachable, empty and needlessly split blocks.
//!
//! No instruction is moved or copied to where it would run under other conditions, so `convergent` and `noduplicate`
//! calls need no care of their own.

use alloc::vec::Vec;

use bitlathe_ir::analysis::{Branch, ControlFlowGraph};
use bitlathe_ir::edit::{AddressedBlocks, Editor};
use bitlathe_ir::{AttachmentsId, BlockId, CallForm, Const, IdMap, InstId, Module, Op, TypeId, Value};
use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::functions::optimisable_functions;

/// Bypassing a block gives each phi of its target an entry for each edge into it. This bounds the entries added.
const MAX_NEW_ENTRIES: usize = 64;

/// Tidies the control-flow graph of each function, as the basic steps of LLVM's `simplifycfg` do.
///
/// A branch that can go only one way becomes unconditional, and the blocks that cannot be reached are erased. A block
/// that only branches is bypassed, and a block with one way in is merged with the block before it.
pub fn simplify_cfg(module: &mut Module) {
    let addressed = AddressedBlocks::of(module);
    for function in optimisable_functions(module) {
        module.edit(function, |editor| run(editor, &addressed));
    }
}

/// Runs on one function, and says whether it changed.
pub(crate) fn run(editor: &mut Editor<'_>, addressed: &AddressedBlocks) -> bool {
    let blocks: Vec<BlockId> = editor.body().blocks().collect();
    if blocks.len() < 2 {
        return false;
    }
    let mut changed = false;
    for &block in &blocks {
        changed |= fold_terminator(editor, block);
    }

    let order = ControlFlowGraph::of(editor.body()).reverse_post_order();
    let mut positions = IdMap::<BlockId, Option<usize>>::default();
    order.iter().enumerate().for_each(|(position, &block)| positions[block] = Some(position));
    if order.len() < blocks.len() {
        let function = editor.function();
        changed |= blocks.iter().any(|&block| positions[block].is_none() && !addressed.contains(function, block));
        editor.erase_unreachable_blocks(|block| addressed.contains(function, block));
    }

    // Going forwards, each block of a chain joins the first, so no instruction moves twice.
    for &block in &order {
        changed |=
            !starts_convergence_region(editor, block) && editor.merge_into_predecessor(block, addressed).is_some();
    }
    // Going backwards, a chain of empty blocks is bypassed from its end, so no edge moves twice.
    let mut bypass = Bypass { addressed, positions, incoming: HashMap::new() };
    for &block in order.iter().skip(1).rev() {
        changed |= bypass.try_block(editor, block);
    }
    changed
}

/// Makes a terminator unconditional if it can go only one way.
fn fold_terminator(editor: &mut Editor<'_>, block: BlockId) -> bool {
    let (module, body) = (editor.module(), editor.body());
    let Some(terminator) = body.terminator(block) else { return false };
    let target = if let Some(Branch::Conditional { condition, then, otherwise }) = body.as_branch(terminator) {
        let decided = module.as_int(condition).map(|holds| if holds != 0 { then } else { otherwise });
        decided.or((then == otherwise).then_some(then))
    } else if let Some(switch) = body.as_switch(terminator) {
        let is_number = matches!(module.as_constant(switch.value), Some(Const::Int(_) | Const::WideInt(_)));
        let is_decided = is_number || switch.cases().all(|(_, target)| target == switch.default);
        is_decided.then(|| switch.target_for(switch.value))
    } else {
        None
    };
    target.map(|target| editor.replace_with_branch(block, target)).is_some()
}

/// The intrinsics that make convergence tokens must come before the other convergent operations of their block.
fn starts_convergence_region(editor: &Editor<'_>, block: BlockId) -> bool {
    let (module, body) = (editor.module(), editor.body());
    body.block_insts(block).any(|inst| {
        body.inst(inst).ty == TypeId::TOKEN
            && body.as_call(module, inst).and_then(|site| site.intrinsic_name())
                == Some(b"experimental.convergence.loop")
    })
}

/// Sends the edges into an empty block straight to its target.
struct Bypass<'a> {
    addressed: &'a AddressedBlocks,
    /// Each block's position in reverse post-order.
    positions: IdMap<BlockId, Option<usize>>,
    /// The value of a phi on the edges from a block, where it has been looked up. It is cached because every arm of a
    /// large `switch` needs it.
    incoming: HashMap<(InstId, BlockId), Option<Value>>,
}

impl Bypass<'_> {
    fn try_block(&mut self, editor: &mut Editor<'_>, block: BlockId) -> bool {
        let Some(target) = self.target_if_empty(editor, block) else { return false };
        let mut sources: SmallVec<[BlockId; 4]> = editor.predecessors(block).collect();
        let phis: SmallVec<[InstId; 4]> = editor.body().phis(target).collect();
        // A loop with several back edges can be taken for a nest of loops, in which a GPU's threads meet at other points.
        let is_back_edge = self.positions[target] <= self.positions[block];
        if sources.len() > 1 && (is_back_edge || phis.len() * sources.len() > MAX_NEW_ENTRIES) {
            return false;
        }
        sources.sort_unstable();
        sources.dedup();
        let values = phis.iter().map(|&phi| Some((phi, editor.incoming_value(phi, block)?)));
        let Some(values) = values.collect::<Option<SmallVec<[_; 4]>>>() else { return false };
        if !sources.iter().all(|&source| self.can_redirect(editor, source, &values)) {
            return false;
        }
        for source in sources {
            // The editor asks for the values in the order of the phis.
            let mut in_order = values.iter();
            editor.redirect_edges(source, block, target, |_, phi| in_order.next().map_or(phi.into(), |entry| entry.1));
            self.incoming.extend(values.iter().map(|&(phi, value)| ((phi, source), Some(value))));
        }
        editor.erase_block(block);
        true
    }

    /// Where `block` branches to, if it does nothing else. Debug info must not change the code, so it does not count.
    fn target_if_empty(&self, editor: &Editor<'_>, block: BlockId) -> Option<BlockId> {
        let (module, body) = (editor.module(), editor.body());
        let first = body.block_insts(block).find(|&inst| !body.is_debug_inst(module, inst))?;
        let Branch::Always(target) = body.as_branch(first)? else { return None };
        // The branch can carry the hints of a loop, such as `#pragma unroll`.
        let is_plain = body.inst(first).attachments == AttachmentsId::EMPTY;
        (is_plain && target != block && !self.addressed.contains(editor.function(), block)).then_some(target)
    }

    /// All edges from one block must give a phi the same value, so `source` must not already lead to the target with
    /// other values for its phis.
    fn can_redirect(&mut self, editor: &Editor<'_>, source: BlockId, values: &[(InstId, Value)]) -> bool {
        let has_ordinary_edges = match editor.body().terminator(source).map(|inst| editor.body().inst(inst).op) {
            Some(Op::Br | Op::Switch) => true,
            Some(Op::Call(call)) => call.form == CallForm::Invoke,
            _ => false,
        };
        has_ordinary_edges
            && values.iter().all(|&(phi, value)| {
                let present = *self.incoming.entry((phi, source)).or_insert_with(|| editor.incoming_value(phi, source));
                present.is_none_or(|present| present == value)
            })
    }
}
