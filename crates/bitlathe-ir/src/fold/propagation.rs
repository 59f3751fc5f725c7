//! Sparse conditional constant propagation: which values of a function are constant, and which way its branches go.
//!
//! The solver is optimistic. It assumes that a block never runs, and that a value is constant, until a block that does
//! run shows otherwise. So it finds a constant even where a phi also has an entry from a dead branch, or from a loop
//! that never changes the value. Each fact changes at most twice, which makes the time linear.

use alloc::vec::Vec;

use smallvec::SmallVec;

use super::folder::Folder;
use super::scalar::{absorbs, fold_integers};
use crate::edit::{AddressedBlocks, Editor, Use};
use crate::{BlockId, Const, IdMap, IdSet, Inst, InstId, Module, Op, Value};

/// An instruction is evaluated again for each operand that changes, so one with more operands than this is left alone.
const MAX_OPERANDS: usize = 16;

/// What is known about a value, or about which operand a branch or a `select` chooses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Fact<T> {
    #[default]
    Unseen,
    Always(T),
    Varies,
}

impl<T: Copy + Eq> Fact<T> {
    /// Takes in another possibility, and says whether that changed anything.
    fn join(&mut self, other: Self) -> bool {
        let old = *self;
        *self = match (old, other) {
            (Self::Unseen, new) | (new, Self::Unseen) => new,
            _ if old == other => old,
            _ => Self::Varies,
        };
        *self != old
    }

    fn always(self) -> Option<T> {
        match self {
            Self::Always(known) => Some(known),
            _ => None,
        }
    }
}

impl<T> From<Option<T>> for Fact<T> {
    fn from(known: Option<T>) -> Self {
        known.map_or(Self::Varies, Self::Always)
    }
}

/// The constants of one function, found by sparse conditional constant propagation (SCCP).
///
/// It describes the body as it was when it was solved.
///
/// ```
/// use bitlathe_ir::edit::AddressedBlocks;
/// use bitlathe_ir::fold::{Folder, Propagation};
///
/// let text = b"define i32 @f() {  %sum = add i32 1, 2  %twice = mul i32 %sum, 2  ret i32 %twice }";
/// let mut module = bitlathe_ir::text::parse(text).unwrap();
/// let (function, mut folder) = (module.find_global("f").unwrap(), Folder::new(&module));
/// let addressed = AddressedBlocks::of(&module);
/// module.edit(function, |editor| {
///     assert!(Propagation::solve(editor, &mut folder).apply(editor, &addressed));
///     assert_eq!(editor.body().insts().count(), 1);
/// });
/// ```
#[derive(Debug, Default)]
pub struct Propagation {
    values: IdMap<InstId, Fact<Value>>,
    /// For a terminator or a `select`, the position of the operand that it chooses.
    choices: IdMap<InstId, Fact<usize>>,
    /// The blocks that can run, each after those that dominate it.
    reached: Vec<BlockId>,
    is_reached: IdSet<BlockId>,
}

impl Propagation {
    /// Finds every constant that `folder` can compute. It [enters](Folder::enter_function) the function itself.
    pub fn solve(editor: &mut Editor<'_>, folder: &mut Folder) -> Self {
        folder.enter_function(editor.module(), editor.function());
        Solver::new(editor, folder).run(&[])
    }

    /// Finds only the integers and branches that follow when each instruction in `seeds` yields its integer constant.
    ///
    /// Arithmetic on literals alone and branches on literals are left as they are. This is for a pass that must remove
    /// the code that an answer rules out, in a function that is otherwise not to be optimised.
    pub fn solve_from(editor: &mut Editor<'_>, seeds: &[(InstId, Value)]) -> Self {
        Solver::new(editor, SeedsOnly).run(seeds)
    }

    /// The constant that an instruction yields whenever it runs.
    pub fn constant(&self, inst: InstId) -> Option<Value> {
        self.values[inst].always()
    }

    /// Replaces the constant instructions, and the branches and `select`s that always choose one way, and erases the
    /// blocks that cannot run. Says whether anything changed.
    pub fn apply(&self, editor: &mut Editor<'_>, addressed: &AddressedBlocks) -> bool {
        let (mut replaced_value, mut removed_edge) = (false, false);
        // In this order an operand is replaced before its users, so no use is moved twice.
        for &block in &self.reached {
            let mut next = editor.body().first_inst(block);
            while let Some(inst) = next {
                next = editor.body().next_inst(inst);
                let chosen = self.choices[inst].always().map(|position| editor.body().operands(inst)[position]);
                let Some(new) = self.constant(inst).or(chosen) else { continue };
                if editor.body().inst(inst).op.is_terminator() {
                    editor.inst_mut(inst).op = Op::Br;
                    editor.set_operands(inst, &[new]);
                    // Its branch weights were for more than one target.
                    editor.set_attachment(inst, "prof", None);
                    removed_edge = true;
                } else {
                    editor.replace(inst, new);
                    replaced_value = true;
                }
            }
        }
        let function = editor.function();
        let has_address = |block| addressed.contains(function, block);
        let is_dead = |block| !self.is_reached.contains(block);
        let erases_block = editor.body().blocks().any(|block| is_dead(block) && !has_address(block));
        if removed_edge || editor.body().blocks().any(is_dead) {
            editor.erase_unreachable_blocks(has_address);
        }
        replaced_value || removed_edge || erases_block
    }
}

/// Which constants the solver follows, and how it computes with them.
trait Rules {
    /// Whether a branch or a `select` on a literal condition counts as decided.
    const TRUSTS_LITERALS: bool;

    fn tracks(module: &Module, constant: Value) -> bool;

    /// The result of `inst` when its operands are `known`. An operand that is not constant appears there unchanged.
    fn evaluate(&mut self, editor: &mut Editor<'_>, inst: InstId, known: &[Value]) -> Option<Value>;
}

impl Rules for &mut Folder {
    const TRUSTS_LITERALS: bool = true;

    fn tracks(_: &Module, _: Value) -> bool {
        true
    }

    fn evaluate(&mut self, editor: &mut Editor<'_>, inst: InstId, known: &[Value]) -> Option<Value> {
        let inst = *editor.body().inst(inst);
        self.fold(editor.module_mut(), inst.op, inst.ty, known)
    }
}

struct SeedsOnly;

impl Rules for SeedsOnly {
    const TRUSTS_LITERALS: bool = false;

    fn tracks(module: &Module, constant: Value) -> bool {
        module.as_int(constant).is_some()
    }

    fn evaluate(&mut self, editor: &mut Editor<'_>, inst: InstId, known: &[Value]) -> Option<Value> {
        let (&Inst { op, ty, .. }, written) = (editor.body().inst(inst), editor.body().operands(inst));
        let mut derived =
            known.iter().zip(written).filter(|(known, written)| known != written).map(|(&known, _)| known);
        match op {
            _ if known == written => None,
            Op::Binary(op, _) if known.iter().any(|operand| operand.is_local()) => {
                derived.find(|&operand| absorbs(editor.module(), op, operand))
            }
            _ => fold_integers(editor.module_mut(), op, ty, known),
        }
    }
}

struct Solver<'a, 'm, R> {
    editor: &'a mut Editor<'m>,
    rules: R,
    facts: Propagation,
    seeded: IdSet<InstId>,
    /// The operands whose facts have changed since their users were visited.
    pending: Vec<Use>,
}

impl<'a, 'm, R: Rules> Solver<'a, 'm, R> {
    fn new(editor: &'a mut Editor<'m>, rules: R) -> Self {
        Self { editor, rules, facts: Propagation::default(), seeded: IdSet::default(), pending: Vec::new() }
    }

    fn run(mut self, seeds: &[(InstId, Value)]) -> Propagation {
        for &(inst, constant) in seeds {
            self.seeded.insert(inst);
            self.facts.values[inst] = Fact::Always(constant);
        }
        self.editor.body().entry().into_iter().for_each(|entry| self.reach(entry));
        let mut visited = 0;
        while let Some(&block) = self.facts.reached.get(visited) {
            visited += 1;
            let mut next = self.editor.body().first_inst(block);
            while let Some(inst) = next {
                next = self.editor.body().next_inst(inst);
                self.visit(inst, None);
            }
            while let Some(Use { user, position }) = self.pending.pop() {
                // An instruction that has not been visited yet needs no update: it reads all its operands when its
                // block is visited.
                if self.facts.values[user] != Fact::Unseen {
                    self.visit(user, Some(position));
                }
            }
        }
        self.facts
    }

    fn reach(&mut self, block: BlockId) {
        if self.facts.is_reached.insert(block) {
            self.facts.reached.push(block);
        }
    }

    /// Updates the facts about `inst`: for the first time, or because the operand at position `changed` has changed.
    fn visit(&mut self, inst: InstId, changed: Option<usize>) {
        let (op, old) = (self.editor.body().inst(inst).op, self.facts.values[inst]);
        let new = match op {
            _ if self.seeded.contains(inst) => return,
            Op::Select(_) => self.select(inst),
            _ if old == Fact::Varies || op.is_terminator() => Fact::Varies,
            Op::Phi(_) => self.phi(inst, changed),
            _ => self.evaluate(inst).into(),
        };
        if self.facts.values[inst].join(new) && old != Fact::Unseen {
            self.pending.extend(self.editor.uses(inst));
        }
        if op.is_terminator() && changed.is_none_or(|position| position == 0) {
            self.branch(inst);
        }
    }

    /// The constant that an operand is. Its definition has been visited, since that dominates the use.
    fn constant(&self, value: Value) -> Option<Value> {
        match value.as_inst() {
            Some(inst) => self.facts.constant(inst),
            None => Some(value).filter(|&value| value.is_constant() && R::tracks(self.editor.module(), value)),
        }
    }

    /// The constant that the condition of a branch or a `select` is.
    fn condition(&self, value: Value) -> Option<Value> {
        self.constant(value).filter(|_| R::TRUSTS_LITERALS || value.is_local())
    }

    fn evaluate(&mut self, inst: InstId) -> Option<Value> {
        let operands = Some(self.editor.body().operands(inst)).filter(|operands| operands.len() <= MAX_OPERANDS)?;
        let known: SmallVec<[Value; 4]> = operands.iter().map(|&value| self.constant(value).unwrap_or(value)).collect();
        self.rules.evaluate(self.editor, inst, &known)
    }

    /// Joins the entries whose edges can be taken. Phis can be long, so after the first visit that is one entry.
    fn phi(&self, phi: InstId, changed: Option<usize>) -> Fact<Value> {
        let body = self.editor.body();
        let (entries, _) = body.operands(phi).as_chunks();
        let entries = changed.map_or(entries, |position| entries.get(position / 2..=position / 2).unwrap_or_default());
        let mut joined = Fact::Unseen;
        for &[value, source] in entries {
            let Some(terminator) = source.as_block().and_then(|source| body.terminator(source)) else { continue };
            let can_be_taken = match self.facts.choices[terminator] {
                Fact::Unseen => false,
                Fact::Always(position) => body.operands(terminator)[position].as_block() == body.block_of(phi),
                Fact::Varies => true,
            };
            if can_be_taken {
                joined.join(self.constant(value).into());
            }
        }
        joined
    }

    /// The position of the operand that a condition chooses: `then` comes before `otherwise`.
    fn side(&self, condition: Value) -> Option<usize> {
        self.editor.module().as_int(self.condition(condition)?).map(|holds| if holds != 0 { 1 } else { 2 })
    }

    fn select(&mut self, inst: InstId) -> Fact<Value> {
        let &[condition, then, otherwise] = self.editor.body().operands(inst) else { return Fact::Varies };
        let side = self.side(condition);
        self.facts.choices[inst].join(side.into());
        match self.facts.choices[inst].always() {
            Some(position) => self.constant(self.editor.body().operands(inst)[position]),
            None => self.constant(then).filter(|&then| self.constant(otherwise) == Some(then)),
        }
        .into()
    }

    fn branch(&mut self, terminator: InstId) {
        let (body, module) = (self.editor.body(), self.editor.module());
        let (Some(block), operands) = (body.block_of(terminator), body.operands(terminator)) else { return };
        let choice = match (body.inst(terminator).op, operands) {
            (Op::Br, &[condition, _, _]) => self.side(condition),
            (Op::Switch, [value, _, cases @ ..]) => {
                let is_number =
                    |&value: &Value| matches!(module.as_constant(value), Some(Const::Int(_) | Const::WideInt(_)));
                self.condition(*value)
                    .filter(is_number)
                    .map(|value| cases.iter().step_by(2).position(|&case| case == value).map_or(1, |case| 2 * case + 3))
            }
            _ => None,
        };
        let target = choice.and_then(|position| operands.get(position)?.as_block());
        if !self.facts.choices[terminator].join(target.and(choice).into()) {
            return;
        }
        let targets: SmallVec<[BlockId; 4]> = match self.facts.choices[terminator] {
            Fact::Always(_) => target.into_iter().collect(),
            _ => body.successors(block).collect(),
        };
        if targets.iter().any(|&target| self.facts.is_reached.contains(target)) {
            self.pending.extend(self.editor.uses(block).filter(|operand| body.as_phi(operand.user).is_some()));
        }
        targets.into_iter().for_each(|target| self.reach(target));
    }
}
