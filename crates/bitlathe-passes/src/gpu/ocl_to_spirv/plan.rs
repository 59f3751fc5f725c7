//! Decides what becomes of each builtin call, or refuses, without changing anything.
//!
//! `Decorate` takes the result of a builtin, or of another `Decorate`, so these calls form a chain:
//!
//! ```llvm
//! %a = ConvertFToS(%x)      ; the root
//! %b = Decorate(%a, 28)     ; saturated
//! %c = Decorate(%b, 39, 0)  ; saturated, and rounded to even
//! ```
//!
//! Each call is a link of the chain, and a chain forks where two `Decorate`s take one result. A decoration applies only
//! to the value that its `Decorate` returns. So each link whose result the program uses becomes a conversion of its
//! own, with the decorations from the root up to that link.

use alloc::vec::Vec;

use bitlathe_ir::edit::Editor;
use bitlathe_ir::{GlobalId, IdMap, InstId, TypeId, Value};
use hashbrown::HashMap;

use super::barrier;
use super::names::Overload;
use super::recognize::{ClBuiltin, Decorations, Postfix, first_pointee};
use super::refusal::{RefusalReason, refusal};
use crate::Result;
use crate::gpu::symbols::{DirectCall, FIRST_ARGUMENT};

// SPIR-V's numbers for the two decorations.
const SATURATED_CONVERSION: u64 = 28;
const FP_ROUNDING_MODE: u64 = 39;

/// A function to call instead of a builtin.
pub(super) struct NewCallee {
    pub(super) symbol: Vec<u8>,
    pub(super) overload: Overload,
    /// The first builtin that it replaces. The new declaration copies that builtin's attributes.
    pub(super) old: GlobalId,
    /// How many of the old call's arguments, counted from the first, the new call keeps.
    pub(super) kept: usize,
}

/// One change to a body. A `callee` is a position in [`CallPlanner::into_callees`].
pub(super) enum RewriteStep {
    /// `inst` becomes a call of `callee`, with the arguments and attributes of the call `model`.
    Call { inst: InstId, model: InstId, callee: usize },
    /// `inst` becomes a control barrier.
    Barrier { inst: InstId, callee: usize },
    /// `inst` is erased. Its users take the result of `replacement`, if there is one.
    Erase { inst: InstId, replacement: Option<InstId> },
}

/// A builtin call, as a link of its chain.
#[derive(Clone, Copy)]
struct ChainLink {
    /// The call at the start of the chain, which is never a `Decorate`.
    root: (DirectCall, ClBuiltin),
    decorations: Decorations,
}

#[derive(Default)]
pub(super) struct CallPlanner {
    callees: Vec<NewCallee>,
    positions: HashMap<Overload, usize>,
}

impl CallPlanner {
    /// The functions to call, in the order they were first needed.
    pub(super) fn into_callees(self) -> Vec<NewCallee> {
        self.callees
    }

    /// The steps for the builtin calls of one body.
    pub(super) fn plan(&mut self, editor: &Editor<'_>, calls: &[(DirectCall, ClBuiltin)]) -> Result<Vec<RewriteStep>> {
        let mut chains = DecorationChains { editor, calls: IdMap::default(), links: IdMap::default() };
        calls.iter().for_each(|&call| chains.calls[call.0.inst] = Some(call));
        let mut steps = Vec::new();
        for &(call, builtin) in calls {
            let link = chains.link(call, builtin)?;
            let users = chains.users(call.inst);
            let (inst, (root, root_builtin)) = (call.inst, link.root);
            let mut callee =
                || self.callee(editor, link).map_err(|reason| refusal(editor.module(), root.callee, reason));
            match root_builtin {
                ClBuiltin::Barrier => steps.push(RewriteStep::Barrier { inst, callee: callee()? }),
                ClBuiltin::Conversion(..) if users.decorations > 0 && users.others == 0 => {
                    steps.push(RewriteStep::Erase { inst, replacement: None });
                }
                ClBuiltin::Conversion(..) => {
                    steps.push(RewriteStep::Call { inst, model: root.inst, callee: callee()? })
                }
                // Any other builtin may have side effects, so it cannot be repeated for each link. It stays where
                // it is, and takes the decorations of the whole chain.
                _ if users.decorations > 0 && users.decorations + users.others > 1 => {
                    return Err(refusal(
                        editor.module(),
                        call.callee,
                        "its result is decorated, and has a second user",
                    ));
                }
                _ => {
                    if users.decorations == 0 {
                        steps.push(RewriteStep::Call { inst: root.inst, model: root.inst, callee: callee()? });
                    }
                    if inst != root.inst {
                        steps.push(RewriteStep::Erase { inst, replacement: Some(root.inst) });
                    }
                }
            }
        }
        Ok(steps)
    }

    /// The position of the function that a link becomes a call of. It is added to the list if it is new.
    fn callee(&mut self, editor: &Editor<'_>, link: ChainLink) -> Result<usize, RefusalReason> {
        let ChainLink { root: (call, builtin), decorations } = link;
        let args = editor.body().call_args(editor.module(), call.inst);
        let (instruction, postfix, kept) = match builtin {
            ClBuiltin::Barrier => barrier::check(editor, args).map(|()| ("ControlBarrier", Postfix::None, 0))?,
            // A conversion may have one more argument after its operands. That is a dummy which only selects the
            // overload, so it is dropped.
            ClBuiltin::Conversion(name, Postfix::AddressSpace, _) => (name, Postfix::AddressSpace, 2),
            ClBuiltin::Conversion(name, postfix, _) => (name, postfix, 1),
            ClBuiltin::Other(name) => (name, Postfix::None, args.len()),
            ClBuiltin::Decorate => return Err(NOT_A_BUILTIN),
            ClBuiltin::Refused(reason) => return Err(reason),
        };
        let params: Vec<TypeId> = match builtin {
            ClBuiltin::Barrier => alloc::vec![TypeId::I32; 3],
            _ => args.get(..kept).ok_or("it has too few arguments")?.iter().map(|&arg| editor.type_of(arg)).collect(),
        };
        // An asynchronous copy counts in elements, and between opaque pointers only the old name says how large one is.
        let module = editor.module();
        let is_opaque = |&ty: &TypeId| module.address_space(ty).is_some() && module.pointee(ty).is_none();
        let copied = (instruction == "GroupAsyncCopy" && params.get(1).is_some_and(is_opaque))
            .then(|| first_pointee(module.global_name(call.callee)).ok_or("its name does not say what type it copies"))
            .transpose()?;
        let overload = Overload { instruction, decorations, result: editor.body().inst(call.inst).ty, params, copied };
        if let Some(&known) = self.positions.get(&overload) {
            return Ok(known);
        }
        let symbol = overload.symbol(editor.module(), postfix)?;
        self.positions.insert(overload.clone(), self.callees.len());
        self.callees.push(NewCallee { symbol, overload, old: call.callee, kept });
        Ok(self.callees.len() - 1)
    }
}

const NOT_A_BUILTIN: RefusalReason = "only the result of a cl::__spirv builtin can be decorated";

/// How many users a link has. Uses by debug info are not counted, since debug info must not change the code.
#[derive(Default)]
struct LinkUsers {
    decorations: usize,
    others: usize,
}

/// The builtin calls of one body, and the links that have been worked out so far.
struct DecorationChains<'a, 'm> {
    editor: &'a Editor<'m>,
    calls: IdMap<InstId, Option<(DirectCall, ClBuiltin)>>,
    links: IdMap<InstId, Option<ChainLink>>,
}

impl DecorationChains<'_, '_> {
    fn args(&self, call: DirectCall) -> &[Value] {
        self.editor.body().call_args(self.editor.module(), call.inst)
    }

    fn users(&self, inst: InstId) -> LinkUsers {
        let mut users = LinkUsers::default();
        for operand in self.editor.uses(inst).filter(|&operand| !self.editor.is_metadata_use(operand)) {
            match self.calls[operand.user] {
                Some((_, ClBuiltin::Decorate)) => users.decorations += usize::from(operand.position == FIRST_ARGUMENT),
                _ => users.others += 1,
            }
        }
        users
    }

    /// Finds a call's root and decorations.
    ///
    /// In layout order, a `Decorate` may come before the call that it decorates. So this walks up the chain to the root
    /// or to a link that is already known, and then back down.
    fn link(&mut self, mut call: DirectCall, mut builtin: ClBuiltin) -> Result<ChainLink> {
        let module = self.editor.module();
        let mut decorates = Vec::new();
        let mut link = loop {
            match (self.links[call.inst], builtin) {
                (Some(known), _) => break known,
                (None, ClBuiltin::Decorate) => decorates.push(call),
                (None, ClBuiltin::Conversion(_, _, decorations)) => {
                    break ChainLink { root: (call, builtin), decorations };
                }
                (None, _) => break ChainLink { root: (call, builtin), decorations: Decorations::default() },
            }
            // In unreachable code, `Decorate`s can form a cycle, which has no root.
            let is_circle = decorates.len() > self.editor.body().inst_count();
            let decorated = self.args(call).first().and_then(|value| self.calls[value.as_inst()?]);
            (call, builtin) = decorated
                .filter(|&(_, builtin)| builtin != ClBuiltin::Barrier && !is_circle)
                .ok_or_else(|| refusal(module, call.callee, NOT_A_BUILTIN))?;
        };
        for call in decorates.into_iter().rev() {
            link.decorations = self.decorate(call, link).map_err(|reason| refusal(module, call.callee, reason))?;
            self.links[call.inst] = Some(link);
        }
        Ok(link)
    }

    /// The decorations of `Decorate(x, kind, value, ...)`, where `x` is `link`.
    fn decorate(&self, call: DirectCall, link: ChainLink) -> Result<Decorations, RefusalReason> {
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
