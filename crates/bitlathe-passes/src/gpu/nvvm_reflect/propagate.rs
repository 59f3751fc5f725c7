//! What follows from the answers: sparse conditional constant propagation, seeded with them alone.
//!
//! Every value starts unseen and every block unreached. Each only ever rises, at most twice, so this takes linear time.

use alloc::vec::Vec;

use bitlathe_ir::edit::{Editor, Use};
use bitlathe_ir::{BlockId, IdMap, IdSet, InstId, Op, Value};

use super::fold::Int;

/// What is known about a value, or about which operand a branch or `select` chooses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum State<T> {
    #[default]
    Unseen,
    Always(T),
    Varies,
}

impl<T: Copy + Eq> State<T> {
    /// Takes in another possibility, and says whether that changed anything.
    fn rise(&mut self, other: Self) -> bool {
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

    fn and_then<U>(self, next: impl FnOnce(T) -> State<U>) -> State<U> {
        match self {
            Self::Unseen => State::Unseen,
            Self::Always(known) => next(known),
            Self::Varies => State::Varies,
        }
    }
}

impl<T> From<Option<T>> for State<T> {
    fn from(known: Option<T>) -> Self {
        known.map_or(Self::Varies, Self::Always)
    }
}

/// What the answers decide in one body.
#[derive(Default)]
pub(super) struct Known {
    numbers: IdMap<InstId, State<u64>>,
    choices: IdMap<InstId, State<usize>>,
}

impl Known {
    pub(super) fn propagate(editor: &Editor<'_>, answers: &[(InstId, u64)]) -> Self {
        let mut solver = Solver {
            editor,
            known: Self::default(),
            answered: answers.iter().map(|&(call, _)| call).collect(),
            reached: IdSet::default(),
            pending: Vec::new(),
        };
        answers.iter().for_each(|&(call, answer)| solver.set_number(call, State::Always(answer)));
        editor.body().entry().into_iter().for_each(|entry| solver.reach(entry));
        while let Some(operand) = solver.pending.pop() {
            solver.visit(operand);
        }
        solver.known
    }

    /// The number that an instruction always yields.
    pub(super) fn number(&self, inst: InstId) -> Option<u64> {
        self.numbers[inst].always()
    }

    /// The position of the operand that a branch, `switch` or `select` always chooses.
    pub(super) fn choice(&self, inst: InstId) -> Option<usize> {
        self.choices[inst].always()
    }
}

struct Solver<'a, 'm> {
    editor: &'a Editor<'m>,
    known: Known,
    answered: IdSet<InstId>,
    reached: IdSet<BlockId>,
    /// The instructions to look at again. The position says which entry of a phi, as phis can be long.
    pending: Vec<Use>,
}

impl Solver<'_, '_> {
    fn reach(&mut self, block: BlockId) {
        if self.reached.insert(block) {
            self.pending.extend(self.editor.body().block_insts(block).map(|user| Use { user, position: 0 }));
        }
    }

    fn set_number(&mut self, inst: InstId, state: State<u64>) {
        let bits = self.editor.module().int_bits(self.editor.body().inst(inst).ty);
        let state = state.and_then(|number| bits.and_then(|bits| Int::new(number, bits)).map(|int| int.value).into());
        if self.known.numbers[inst].rise(state) {
            self.pending.extend(self.editor.uses(inst));
        }
    }

    fn number(&self, value: Value) -> State<u64> {
        value.as_inst().map_or_else(|| self.editor.module().as_int(value).into(), |inst| self.known.numbers[inst])
    }

    fn int(&self, value: Value) -> State<Int> {
        let bits = self.editor.module().int_bits(self.editor.type_of(value));
        self.number(value).and_then(|number| bits.and_then(|bits| Int::new(number, bits)).into())
    }

    fn visit(&mut self, Use { user: inst, position }: Use) {
        let body = self.editor.body();
        let Some(block) = body.block_of(inst).filter(|&block| self.reached.contains(block)) else { return };
        let (op, operands) = (body.inst(inst).op, body.operands(inst));
        let number = match (op, operands) {
            _ if self.answered.contains(inst) => return,
            (Op::Phi(_), _) => self.incoming(block, operands.get(position & !1..).unwrap_or_default()),
            (Op::Select(_), _) => self.select(inst, operands),
            // Arithmetic on literals alone has nothing to do with the answers.
            (Op::Binary(..) | Op::ICmp(..) | Op::Cast(..), _) if operands.iter().any(|value| value.is_local()) => {
                self.arithmetic(op, operands)
            }
            _ => State::Varies,
        };
        self.set_number(inst, number);
        if op.is_terminator() && position == 0 {
            self.branch(block, inst);
        }
    }

    /// The value of the first of a phi's `entries`, if control can come that way.
    fn incoming(&self, block: BlockId, entries: &[Value]) -> State<u64> {
        let body = self.editor.body();
        let [value, source, ..] = *entries else { return State::Unseen };
        let Some(terminator) = source.as_block().and_then(|source| body.terminator(source)) else {
            return State::Unseen;
        };
        match self.known.choices[terminator] {
            State::Always(target) if body.operands(terminator)[target] == block.into() => self.number(value),
            State::Varies => self.number(value),
            _ => State::Unseen,
        }
    }

    fn arithmetic(&self, op: Op, operands: &[Value]) -> State<u64> {
        match (op, operands) {
            (Op::Cast(op, _), &[value]) => self.int(value).and_then(|value| value.cast(op).into()),
            (_, &[left, right]) => match (op, self.int(left), self.int(right)) {
                (_, State::Unseen, _) | (_, _, State::Unseen) => State::Unseen,
                (Op::Binary(op, _), State::Always(left), State::Always(right)) => left.binary(op, right).into(),
                (Op::ICmp(test, _), State::Always(left), State::Always(right)) => left.compare(test, right).into(),
                (Op::Binary(op, _), State::Always(one), _) if left.is_local() => one.absorbs(op).into(),
                (Op::Binary(op, _), _, State::Always(one)) if right.is_local() => one.absorbs(op).into(),
                _ => State::Varies,
            },
            _ => State::Varies,
        }
    }

    /// A condition, as far as it follows from the answers: a literal does not.
    fn condition(&self, value: Value) -> State<u64> {
        value.as_inst().map_or(State::Varies, |inst| self.known.numbers[inst])
    }

    fn select(&mut self, inst: InstId, operands: &[Value]) -> State<u64> {
        let &[condition, then, otherwise] = operands else { return State::Varies };
        let choice = self.condition(condition).and_then(|holds| State::Always(if holds != 0 { 1 } else { 2 }));
        self.known.choices[inst].rise(choice);
        match self.known.choices[inst] {
            State::Unseen => State::Unseen,
            State::Always(position) => self.number(operands[position]),
            State::Varies => {
                let mut either = self.number(then);
                either.rise(self.number(otherwise));
                either
            }
        }
    }

    fn branch(&mut self, block: BlockId, terminator: InstId) {
        let (body, module) = (self.editor.body(), self.editor.module());
        let operands = body.operands(terminator);
        let choice = match (body.inst(terminator).op, operands) {
            (Op::Br, &[condition, _, _]) => {
                self.condition(condition).and_then(|holds| State::Always(if holds != 0 { 1 } else { 2 }))
            }
            (Op::Switch, [value, _, cases @ ..]) => self.condition(*value).and_then(|value| {
                let matching = cases.iter().step_by(2).position(|&case| module.as_int(case) == Some(value));
                Some(matching.map_or(1, |case| 2 * case + 3)).filter(|&target| target < operands.len()).into()
            }),
            _ => State::Varies,
        };
        if !self.known.choices[terminator].rise(choice) {
            return;
        }
        match self.known.choices[terminator] {
            State::Always(target) => operands[target].as_block().into_iter().for_each(|target| self.reach(target)),
            _ => body.successors(block).for_each(|target| self.reach(target)),
        }
        let is_phi = |operand: &Use| matches!(body.inst(operand.user).op, Op::Phi(_));
        self.pending.extend(self.editor.uses(block).filter(is_phi));
    }
}
