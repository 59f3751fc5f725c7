//! Finding where the instructions that compute a constant operand could be inserted. Some operands must stay constants.

use alloc::vec::Vec;

use super::uses::Use;
use crate::{AttrKind, BinOp, BlockId, Body, Call, CallForm, Const, ConstId, IdSet, InstId, Module, Op, Slot, Value};

/// Intrinsics that need constant arguments without saying so by `immarg`, by the start of their names.
const TAKE_CONSTANTS: [&[u8]; 6] = [
    b"llvm.eh.typeid.for",
    b"llvm.gcroot",
    b"llvm.localrecover",
    b"llvm.init.trampoline",
    b"llvm.coro.id",
    b"llvm.instrprof.",
];

/// Where the instructions for an operand go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum OperandSite {
    /// Nowhere: the operand has to stay a constant.
    Fixed,
    /// Ahead of its user or, for a phi, of the incoming block's terminator.
    Before(InstId),
    /// In a new block on this edge. The instructions can trap, so they must not run when control takes another edge.
    Edge(BlockId, BlockId),
}

/// The operands in a module that have to stay constants, with repeats.
///
/// They are callees, the clauses and arguments of exception pads, operand bundles, `switch` cases, shuffle masks, the
/// arguments of inline assembly, `immarg` arguments and their like, and the few phi entries that have no place for
/// instructions.
pub fn fixed_constants(module: &Module) -> Vec<Value> {
    let (sites, mut fixed) = (OperandSites::new(module), Vec::new());
    for (_, body) in module.bodies() {
        let found = sites.in_body(module, body, Value::is_constant).into_iter();
        let operands = found.filter_map(|(operand, site)| (site == OperandSite::Fixed).then_some(operand));
        fixed.extend(operands.map(|Use { user, position }| body.operands(user)[position]));
    }
    fixed
}

#[derive(Debug)]
pub(super) struct OperandSites {
    /// The constants with an integer division in them.
    trapping: IdSet<ConstId>,
}

impl OperandSites {
    pub(super) fn new(module: &Module) -> Self {
        let mut sites = Self { trapping: IdSet::default() };
        for id in module.constants() {
            let constant = module.constant(id);
            let divides = matches!(
                constant,
                Const::Expr(Op::Binary(BinOp::UDiv | BinOp::SDiv | BinOp::URem | BinOp::SRem, _), _)
            );
            if divides || constant.operands().iter().any(|&operand| sites.can_trap(operand)) {
                sites.trapping.insert(id);
            }
        }
        sites
    }

    fn can_trap(&self, value: Value) -> bool {
        value.as_const().is_some_and(|id| self.trapping.contains(id))
    }

    /// The site of each operand that `wanted` accepts, in layout order.
    pub(super) fn in_body(
        &self,
        module: &Module,
        body: &Body,
        wanted: impl Fn(Value) -> bool,
    ) -> Vec<(Use, OperandSite)> {
        let forks: IdSet<BlockId> = body.blocks().filter(|&block| has_several_successors(body, block)).collect();
        let mut found = Vec::new();
        for user in body.insts() {
            let (op, operands) = (&body.inst(user).op, body.operands(user));
            let mut argument_count = None;
            for (position, &value) in operands.iter().enumerate().filter(|&(_, &value)| wanted(value)) {
                let before_user_if = |is_free| if is_free { OperandSite::Before(user) } else { OperandSite::Fixed };
                let site = match op {
                    Op::Phi(_) => {
                        let source = operands.get(position + 1).and_then(|source| source.as_block());
                        let edge = source.zip(body.block_of(user));
                        let needs_block = |(source, _): (BlockId, _)| self.can_trap(value) && forks.contains(source);
                        edge.and_then(|edge| phi_site(body, edge, needs_block(edge))).unwrap_or(OperandSite::Fixed)
                    }
                    Op::Call(call) => {
                        let count = *argument_count.get_or_insert_with(|| body.call_args(module, user).len());
                        before_user_if(
                            (1..=count).contains(&position)
                                && is_free_argument(module, call, operands[0], position - 1),
                        )
                    }
                    Op::Switch => before_user_if(position == 0),
                    Op::ShuffleVector => before_user_if(position < 2),
                    _ => before_user_if(!op.is_exception_pad() && !matches!(op, Op::DebugRecord(_))),
                };
                found.push((Use { user, position }, site));
            }
        }
        found
    }
}

fn has_several_successors(body: &Body, block: BlockId) -> bool {
    let mut successors = body.successors(block);
    successors.next().is_some_and(|first| successors.any(|other| other != first))
}

fn phi_site(body: &Body, (source, target): (BlockId, BlockId), needs_block: bool) -> Option<OperandSite> {
    let terminator = body.terminator(source)?;
    match body.inst(terminator).op {
        Op::CatchSwitch { .. } => None,
        _ if !needs_block => Some(OperandSite::Before(terminator)),
        Op::IndirectBr | Op::Call(Call { form: CallForm::CallBr(_), .. }) => None,
        Op::Call(_) if body.successors(source).next_back() == Some(target) => None,
        _ => Some(OperandSite::Edge(source, target)),
    }
}

fn is_free_argument(module: &Module, call: &Call, callee: Value, argument: usize) -> bool {
    let is_immediate = |attrs| module.find_attr(attrs, Slot::Param(argument as u32), AttrKind::IMMARG).is_some();
    let callee = module.strip_pointer_casts(callee);
    let callee_fixes = match callee.as_global() {
        Some(function) => {
            let name = module.global_name(function);
            is_immediate(module.global(function).attrs) || TAKE_CONSTANTS.iter().any(|start| name.starts_with(start))
        }
        None => matches!(module.as_constant(callee), Some(Const::InlineAsm(_))),
    };
    !callee_fixes && !is_immediate(call.attrs)
}
