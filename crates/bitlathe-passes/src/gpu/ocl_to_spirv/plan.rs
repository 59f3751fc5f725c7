//! Decides what becomes of each builtin call, or refuses, without changing anything.
//!
//! A call and the `Decorate`s stacked on it form a chain of links, which may fork. A decoration belongs to one value, so
//! a conversion is emitted anew for each link that is used, with the decorations up to there.

use alloc::vec::Vec;

use bitlathe_ir::edit::Editor;
use bitlathe_ir::{GlobalId, IdMap, InstId, TypeId, Value};
use hashbrown::HashMap;

use super::names::Overload;
use super::recognize::{Builtin, Decorations, Postfix};
use super::{Reason, barrier, refusal};
use crate::Result;
use crate::gpu::symbols::{DirectCall, FIRST_ARGUMENT};

// SPIR-V's numbers for the two decorations.
const SATURATED_CONVERSION: u64 = 28;
const FP_ROUNDING_MODE: u64 = 39;

/// A function to call instead of a builtin.
pub(super) struct Callee {
    pub(super) symbol: Vec<u8>,
    pub(super) overload: Overload,
    /// The first builtin that it replaces, which lends its attributes.
    pub(super) old: GlobalId,
    /// How many leading arguments carry over.
    pub(super) kept: usize,
}

/// One change to a body. A `callee` is a position in [`Planner::into_callees`].
pub(super) enum Step {
    /// `inst` becomes a call of `callee`, made like the call `model`.
    Call { inst: InstId, model: InstId, callee: usize },
    /// `inst` becomes a control barrier.
    Barrier { inst: InstId, callee: usize },
    /// `inst` is erased. Its users take the result of `heir`, if there is one.
    Erase { inst: InstId, heir: Option<InstId> },
}

/// A builtin call, as a link of its chain.
#[derive(Clone, Copy)]
struct Link {
    /// The call at the start of the chain, which is no `Decorate`.
    root: (DirectCall, Builtin),
    decorations: Decorations,
}

#[derive(Default)]
pub(super) struct Planner {
    callees: Vec<Callee>,
    positions: HashMap<Overload, usize>,
}

impl Planner {
    /// The functions to call, in the order they were first needed.
    pub(super) fn into_callees(self) -> Vec<Callee> {
        self.callees
    }

    /// The steps for the builtin calls of one body.
    pub(super) fn plan(&mut self, editor: &Editor<'_>, calls: &[(DirectCall, Builtin)]) -> Result<Vec<Step>> {
        let mut chains = Chains { editor, calls: IdMap::default(), links: IdMap::default() };
        calls.iter().for_each(|&call| chains.calls[call.0.inst] = Some(call));
        let mut steps = Vec::new();
        for &(call, builtin) in calls {
            let link = chains.link(call, builtin)?;
            let users = chains.users(call.inst);
            let (inst, (root, root_builtin)) = (call.inst, link.root);
            let mut callee =
                || self.callee(editor, link).map_err(|reason| refusal(editor.module(), root.callee, reason));
            match root_builtin {
                Builtin::Barrier => steps.push(Step::Barrier { inst, callee: callee()? }),
                Builtin::Conversion(..) if users.decorations > 0 && users.others == 0 => {
                    steps.push(Step::Erase { inst, heir: None });
                }
                Builtin::Conversion(..) => steps.push(Step::Call { inst, model: root.inst, callee: callee()? }),
                // Anything else may have effects, so it runs once, where it is, with the whole chain's decorations.
                _ if users.decorations > 0 && users.decorations + users.others > 1 => {
                    return Err(refusal(
                        editor.module(),
                        call.callee,
                        "its result is decorated, and has a second user",
                    ));
                }
                _ => {
                    if users.decorations == 0 {
                        steps.push(Step::Call { inst: root.inst, model: root.inst, callee: callee()? });
                    }
                    if inst != root.inst {
                        steps.push(Step::Erase { inst, heir: Some(root.inst) });
                    }
                }
            }
        }
        Ok(steps)
    }

    fn callee(&mut self, editor: &Editor<'_>, link: Link) -> Result<usize, Reason> {
        let Link { root: (call, builtin), decorations } = link;
        let args = editor.body().call_args(editor.module(), call.inst);
        let (instruction, postfix, kept) = match builtin {
            Builtin::Barrier => barrier::check(editor, args).map(|()| ("ControlBarrier", Postfix::None, 0))?,
            // What follows a conversion's operands is at most a dummy that selects the overload.
            Builtin::Conversion(name, Postfix::AddressSpace, _) => (name, Postfix::AddressSpace, 2),
            Builtin::Conversion(name, postfix, _) => (name, postfix, 1),
            Builtin::Other(name) => (name, Postfix::None, args.len()),
            Builtin::Decorate => return Err(NOT_A_BUILTIN),
            Builtin::Refused(reason) => return Err(reason),
        };
        let params = match builtin {
            Builtin::Barrier => alloc::vec![TypeId::I32; 3],
            _ => args.get(..kept).ok_or("it has too few arguments")?.iter().map(|&arg| editor.type_of(arg)).collect(),
        };
        let overload = Overload { instruction, decorations, result: editor.body().inst(call.inst).ty, params };
        if let Some(&known) = self.positions.get(&overload) {
            return Ok(known);
        }
        let symbol = overload.symbol(editor.module(), postfix)?;
        self.positions.insert(overload.clone(), self.callees.len());
        self.callees.push(Callee { symbol, overload, old: call.callee, kept });
        Ok(self.callees.len() - 1)
    }
}

const NOT_A_BUILTIN: Reason = "only the result of a cl::__spirv builtin can be decorated";

/// How many users a link has. Debug info is not one: it must not change the code.
#[derive(Default)]
struct Users {
    decorations: usize,
    others: usize,
}

struct Chains<'a, 'm> {
    editor: &'a Editor<'m>,
    calls: IdMap<InstId, Option<(DirectCall, Builtin)>>,
    links: IdMap<InstId, Option<Link>>,
}

impl Chains<'_, '_> {
    fn args(&self, call: DirectCall) -> &[Value] {
        self.editor.body().call_args(self.editor.module(), call.inst)
    }

    fn users(&self, inst: InstId) -> Users {
        let mut users = Users::default();
        for operand in self.editor.uses(inst).filter(|&operand| !self.editor.is_metadata_use(operand)) {
            match self.calls[operand.user] {
                Some((_, Builtin::Decorate)) => users.decorations += usize::from(operand.position == FIRST_ARGUMENT),
                _ => users.others += 1,
            }
        }
        users
    }

    /// Walks up to the root or to a known link, then back down. A link may come later in the layout than its `Decorate`.
    fn link(&mut self, mut call: DirectCall, mut builtin: Builtin) -> Result<Link> {
        let module = self.editor.module();
        let mut decorates = Vec::new();
        let mut link = loop {
            match (self.links[call.inst], builtin) {
                (Some(known), _) => break known,
                (None, Builtin::Decorate) => decorates.push(call),
                (None, Builtin::Conversion(_, _, decorations)) => break Link { root: (call, builtin), decorations },
                (None, _) => break Link { root: (call, builtin), decorations: Decorations::default() },
            }
            // Unreachable code may go in a circle, which has no root.
            let is_circle = decorates.len() > self.editor.body().inst_count();
            let decorated = self.args(call).first().and_then(|value| self.calls[value.as_inst()?]);
            (call, builtin) = decorated
                .filter(|&(_, builtin)| builtin != Builtin::Barrier && !is_circle)
                .ok_or_else(|| refusal(module, call.callee, NOT_A_BUILTIN))?;
        };
        for call in decorates.into_iter().rev() {
            link.decorations = self.decorate(call, link).map_err(|reason| refusal(module, call.callee, reason))?;
            self.links[call.inst] = Some(link);
        }
        Ok(link)
    }

    /// The decorations of `Decorate(x, kind, value, ...)`, where `x` is `link`.
    fn decorate(&self, call: DirectCall, link: Link) -> Result<Decorations, Reason> {
        let body = self.editor.body();
        if body.inst(call.inst).ty != body.inst(link.root.0.inst).ty {
            return Err("its result must have the type of the value that it decorates");
        }
        let constant = |position: usize| self.editor.module().as_int(*self.args(call).get(position)?);
        match constant(1) {
            Some(SATURATED_CONVERSION) => Ok(Decorations { saturated: true, ..link.decorations }),
            Some(FP_ROUNDING_MODE) => link.decorations.with_rounding(constant(2)),
            _ => Err("the decoration must be the constant 28 (saturation) or 39 (rounding mode)"),
        }
    }
}
