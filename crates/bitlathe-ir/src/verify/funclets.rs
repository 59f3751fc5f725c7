//! The rules on how unwind edges may cross the nesting of funclets.
//!
//! Each `catchpad`, `cleanuppad` and `catchswitch` names a parent pad, so the pads of a function form a tree. An unwind
//! edge may leave any number of pads but enter only one, and all edges that leave a pad must have the same target.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use hashbrown::HashMap;

use super::cause::{Check, FaultLists, cause, ensure};
use super::context::VerifyContext;
use super::position::{FunctionScope, bundles};
use crate::{CallForm, InstId, Op, Value};

/// Checks a function whose funclet pads and catchswitches are `pads`.
pub(super) fn check(cx: &VerifyContext<'_>, function: &FunctionScope<'_>, pads: &[InstId], findings: &mut FaultLists) {
    let mut tree = PadTree::new(function, pads);
    if let Some(&pad) = pads.iter().find(|&&pad| tree.spans[tree.number(pad) as usize].is_empty()) {
        return findings.fatal(function.site(pad), Err(cause!("exception pads are nested in a cycle")));
    }
    for terminator in function.body.blocks().filter_map(|block| function.body.terminator(block)) {
        findings.fatal(function.site(terminator), tree.add_edge(cx, terminator));
    }
    if let Some(pad) = tree.find_cycle() {
        findings.fatal(function.site(pad), Err(cause!("exception pads unwind to each other in a cycle")));
    }
}

/// The number of the root of the tree. As a parent it is the function itself, and as an unwind target it is the caller.
const OUTSIDE: u32 = 0;

/// The tree of a function's funclet pads and catchswitches, numbered from 1.
struct PadTree<'a> {
    function: &'a FunctionScope<'a>,
    pads: &'a [InstId],
    numbers: HashMap<InstId, u32>,
    parents: Vec<u32>,
    /// For each pad, the positions that it and the pads inside it take in a depth-first walk from `OUTSIDE`. The span
    /// is empty for a pad that the walk never reaches, because its parents form a cycle.
    spans: Vec<Range<u32>>,
    /// For each pad, the target of the first unwind edge that was seen to leave it.
    exits: Vec<Option<u32>>,
}

impl<'a> PadTree<'a> {
    fn new(function: &'a FunctionScope<'a>, pads: &'a [InstId]) -> Self {
        let numbers = pads.iter().copied().zip(1..).collect();
        let exits = vec![None; pads.len() + 1];
        let mut tree = Self { function, pads, numbers, parents: vec![OUTSIDE], spans: Vec::new(), exits };
        let mut children = vec![Vec::new(); pads.len() + 1];
        for (number, &pad) in (1..).zip(pads) {
            let parent = tree.number_of(function.body.operands(pad).first().copied());
            tree.parents.push(parent);
            children[parent as usize].push(number);
        }
        tree.spans = preorder_spans(&children);
        tree
    }

    /// Whether `inner` is `outer` or is nested inside it.
    fn encloses(&self, outer: u32, inner: u32) -> bool {
        self.spans[outer as usize].contains(&self.spans[inner as usize].start)
    }

    fn number(&self, pad: InstId) -> u32 {
        self.numbers.get(&pad).copied().unwrap_or(OUTSIDE)
    }

    fn number_of(&self, pad: Option<Value>) -> u32 {
        pad.and_then(Value::as_inst).map_or(OUTSIDE, |pad| self.number(pad))
    }

    /// The pad that a terminator unwinds to. It is `None` if the target is a landing pad or is no pad at all.
    fn target(&self, terminator: InstId) -> Option<u32> {
        match self.function.unwind_target(terminator) {
            Some(block) => self.numbers.get(&self.function.pad_of(block)?).copied(),
            None => Some(OUTSIDE),
        }
    }

    /// Checks the unwind edge of a terminator, if it has one, against the edges seen so far.
    fn add_edge(&mut self, cx: &VerifyContext<'_>, terminator: InstId) -> Check {
        let (op, operands) = (&self.function.body.inst(terminator).op, self.function.body.operands(terminator));
        let from = match op {
            Op::CleanupRet => self.number_of(operands.first().copied()),
            // A `catchswitch` that unwinds "to caller" is left out: LLVM allows it inside a funclet that unwinds
            // elsewhere.
            Op::CatchSwitch { unwinds: true } => self.number(terminator),
            Op::Call(call) if call.form == CallForm::Invoke => {
                let Some(split) =
                    cx.module.call_operands(call, operands).filter(|split| !cx.is_intrinsic(split.callee))
                else {
                    return Ok(());
                };
                let funclet = bundles(cx.module, call, split.bundled).find(|&(tag, _)| tag == b"funclet");
                self.number_of(funclet.and_then(|(_, inputs)| inputs.first().copied()))
            }
            _ => return Ok(()),
        };
        let Some(to) = self.target(terminator) else { return Ok(()) };
        let stays_in = self.parents[to as usize];
        if to != OUTSIDE {
            ensure!(!self.encloses(to, from), "a pad cannot handle exceptions raised inside it");
            ensure!(self.encloses(stays_in, from), "an unwind edge can enter only one pad");
            ensure!(*op != Op::CleanupRet || from != stays_in, "a `cleanupret` must leave its cleanup");
        }
        self.leave(from, stays_in, to)
    }

    /// Records that `pad` and its ancestors below `stays_in` unwind to `to`.
    ///
    /// The climb stops at the first pad whose target is already known, so all the calls together take linear time.
    fn leave(&mut self, mut pad: u32, stays_in: u32, to: u32) -> Check {
        while pad != stays_in && pad != OUTSIDE {
            let (inst, parent) = (self.pads[pad as usize - 1], self.parents[pad as usize]);
            if self.function.body.inst(inst).op == Op::CatchPad && parent != OUTSIDE {
                let agrees = self.target(self.pads[parent as usize - 1]).is_none_or(|target| target == to);
                ensure!(agrees, "a catch must unwind to where its `catchswitch` does");
                break;
            }
            if let Some(known) = self.exits[pad as usize] {
                ensure!(known == to, "all unwinding out of a funclet must go to one place");
                break;
            }
            self.exits[pad as usize] = Some(to);
            pad = parent;
        }
        Ok(())
    }

    /// Finds a pad from which unwinding can come back to the same pad.
    fn find_cycle(&self) -> Option<InstId> {
        let mut reached_from = vec![OUTSIDE; self.exits.len()];
        for start in 1..self.exits.len() as u32 {
            let mut pad = start;
            while pad != OUTSIDE && reached_from[pad as usize] == OUTSIDE {
                reached_from[pad as usize] = start;
                pad = self.exits[pad as usize].unwrap_or(OUTSIDE);
            }
            if reached_from[pad as usize] == start {
                return Some(self.pads[pad as usize - 1]);
            }
        }
        None
    }
}

fn preorder_spans(children: &[Vec<u32>]) -> Vec<Range<u32>> {
    let (mut spans, mut position) = (vec![0..0; children.len()], 1);
    let mut open = vec![(OUTSIDE, children[OUTSIDE as usize].iter())];
    while let Some((pad, rest)) = open.last_mut() {
        if let Some(&child) = rest.next() {
            spans[child as usize].start = position;
            position += 1;
            open.push((child, children[child as usize].iter()));
        } else {
            spans[*pad as usize].end = position;
            open.pop();
        }
    }
    spans
}
