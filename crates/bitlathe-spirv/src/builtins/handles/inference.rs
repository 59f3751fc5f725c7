//! Finds every value that holds a handle, by sorting values into classes that must have one type.
//!
//! Two values are in one class if one can flow into the other: through a phi, a select, a call or a return. Memory is
//! handled as in Steensgaard's analysis. The class of an address has one class of contents, which every value that is
//! loaded or stored there joins. OpenCL allows no handle in a struct, so fields need not be told apart.

use alloc::vec::Vec;

use bitlathe_ir::{Body, CastOp, GlobalId, Id, IdMap, InstId, Module, Op, Value, ValueKind};
use bitlathe_passes::Result;
use spirv::AccessQualifier;

use super::evidence::{HandleClue, HeaderClues, HeaderReader, may_hide_handle};
use super::spelling::HandleKind;
use crate::builtins::names::{self, Meaning};
use crate::refusal::{Written, refuse};

/// The position of a value, a result or some memory's contents in [`HandleClasses`].
pub(super) type FlowNode = usize;

/// A node of the union-find forest. All but `parent` counts only in a root.
#[derive(Clone, Copy, Default)]
struct FlowClass {
    parent: Option<FlowNode>,
    contents: Option<FlowNode>,
    kind: Option<HandleKind>,
    is_image: bool,
    is_read: bool,
    is_written: bool,
}

/// Where a function's nodes lie: first its result, then its parameters, then its instructions.
#[derive(Clone, Copy, Default)]
struct FunctionNodes {
    result: FlowNode,
    param_count: usize,
}

/// An operand that is a constant, and the node that it flows into.
#[derive(Clone, Copy)]
pub(super) struct ConstantFlow {
    pub(super) user: InstId,
    pub(super) position: usize,
    pub(super) into: FlowNode,
}

#[derive(Default)]
pub(super) struct HandleClasses {
    classes: Vec<FlowClass>,
    functions: IdMap<GlobalId, FunctionNodes>,
    /// The clues of each builtin. They apply to each call apart, since one declaration can serve several image types.
    builtins: IdMap<GlobalId, Option<HeaderClues>>,
    pub(super) constant_flows: IdMap<GlobalId, Vec<ConstantFlow>>,
}

impl HandleClasses {
    pub(super) fn of(module: &Module) -> Result<Self> {
        let (mut classes, headers) = (Self::default(), HeaderReader::new(module));
        for function in module.functions() {
            classes.add_header(module, &headers, function).map_err(|reason| reason.within(module, function))?;
        }
        for (function, body) in module.bodies() {
            let mut flows = BodyFlows { classes: &mut classes, module, function, body };
            body.insts().try_for_each(|inst| flows.add(inst)).map_err(|reason| reason.within(module, function))?;
        }
        Ok(classes)
    }

    fn add_header(&mut self, module: &Module, headers: &HeaderReader<'_>, function: GlobalId) -> Written<()> {
        let clues = headers.clues(function);
        let is_supplied = || !matches!(names::look_up(module.global_name(function)), Meaning::Ordinary);
        if module.is_declaration(function) && (module.is_intrinsic(function) || is_supplied()) {
            self.builtins[function] = Some(clues);
            return Ok(());
        }
        let param_count = module.params_of(function).len();
        let nodes = FunctionNodes { result: self.classes.len(), param_count };
        let count = 1 + param_count + module.body(function).map_or(0, Body::inst_count);
        self.classes.resize(nodes.result + count, FlowClass::default());
        self.functions[function] = nodes;
        for (position, clue) in clues {
            self.learn(position.map_or(nodes.result, |position| nodes.result + 1 + position), clue)?;
        }
        Ok(())
    }

    /// Whether `function` has no nodes, because it is a builtin or an intrinsic.
    pub(super) fn is_builtin(&self, function: GlobalId) -> bool {
        self.builtins[function].is_some()
    }

    pub(super) fn result(&self, function: GlobalId) -> FlowNode {
        self.functions[function].result
    }

    /// The node of a parameter or an instruction of `function`.
    pub(super) fn node(&self, function: GlobalId, value: Value) -> Option<FlowNode> {
        let FunctionNodes { result, param_count } = self.functions[function];
        match value.kind() {
            ValueKind::Arg(position) if (position as usize) < param_count => Some(result + 1 + position as usize),
            ValueKind::Inst(inst) => Some(result + 1 + param_count + inst.index()),
            _ => None,
        }
    }

    /// The handle that a node holds, if any. An image with no access qualifier gets the one that its uses need.
    pub(super) fn kind(&mut self, node: FlowNode) -> Written<Option<HandleKind>> {
        let root = self.root(node);
        Ok(match self.classes[root] {
            FlowClass { kind: None, is_image: true, .. } => refuse!("it takes an image whose type cannot be found"),
            FlowClass { kind: Some(HandleKind::Image(geometry, None)), is_read, is_written: true, .. } => {
                let access = if is_read { AccessQualifier::ReadWrite } else { AccessQualifier::WriteOnly };
                Some(HandleKind::Image(geometry, Some(access)))
            }
            class => class.kind,
        })
    }

    /// The node for what is stored at the addresses in `node`.
    pub(super) fn contents(&mut self, node: FlowNode) -> FlowNode {
        let root = self.root(node);
        let contents = self.classes[root].contents.unwrap_or_else(|| self.new_node());
        *self.classes[root].contents.insert(contents)
    }

    fn new_node(&mut self) -> FlowNode {
        self.classes.push(FlowClass::default());
        self.classes.len() - 1
    }

    /// Finds the root, and halves the path to it so that later searches are short.
    fn root(&mut self, mut node: FlowNode) -> FlowNode {
        while let Some(parent) = self.classes[node].parent {
            let next = self.classes[parent].parent.unwrap_or(parent);
            self.classes[node].parent = Some(next);
            node = next;
        }
        node
    }

    fn learn(&mut self, node: FlowNode, clue: HandleClue) -> Written<()> {
        let root = self.root(node);
        let class = &mut self.classes[root];
        match clue {
            HandleClue::Is(kind) => match class.kind.map_or(Some(kind), |known| known.merge(kind)) {
                None => refuse!("one value is used as images, samplers or events of different types"),
                merged => class.kind = merged,
            },
            HandleClue::IsImage => class.is_image = true,
            HandleClue::IsRead => class.is_read = true,
            HandleClue::IsWritten => class.is_written = true,
        }
        Ok(())
    }

    /// Joins two classes, and then the classes of their contents.
    fn join(&mut self, first: FlowNode, second: FlowNode) -> Written<()> {
        let mut pending = Some((first, second));
        while let Some((first, second)) = pending {
            let (kept, gone) = (self.root(first), self.root(second));
            if kept == gone {
                break;
            }
            let other = self.classes[gone];
            self.classes[gone].parent = Some(kept);
            let class = &mut self.classes[kept];
            pending = class.contents.zip(other.contents);
            class.contents = class.contents.or(other.contents);
            class.is_image |= other.is_image;
            class.is_read |= other.is_read;
            class.is_written |= other.is_written;
            other.kind.map_or(Ok(()), |kind| self.learn(kept, HandleClue::Is(kind)))?;
        }
        Ok(())
    }
}

/// Adds the flows of one body to the classes.
struct BodyFlows<'a> {
    classes: &'a mut HandleClasses,
    module: &'a Module,
    function: GlobalId,
    body: &'a Body,
}

impl BodyFlows<'_> {
    /// The node of a value whose type can hide a handle.
    fn node(&self, value: Value) -> Option<FlowNode> {
        let is_followed = may_hide_handle(self.module, self.body.type_of(self.module, value));
        self.classes.node(self.function, value).filter(|_| is_followed)
    }

    fn contents(&mut self, address: Value) -> Option<FlowNode> {
        self.node(address).map(|address| self.classes.contents(address))
    }

    /// Lets an operand flow into a node.
    fn flow(&mut self, user: InstId, position: usize, into: Option<FlowNode>) -> Written<()> {
        let (Some(into), Some(&value)) = (into, self.body.operands(user).get(position)) else { return Ok(()) };
        if !value.is_local() && may_hide_handle(self.module, self.module.type_of(value)) {
            self.classes.constant_flows[self.function].push(ConstantFlow { user, position, into });
        }
        self.node(value).map_or(Ok(()), |node| self.classes.join(into, node))
    }

    fn add(&mut self, inst: InstId) -> Written<()> {
        let (own, operands, ty) = (self.node(inst.into()), self.body.operands(inst), self.body.inst(inst).ty);
        if let Some((own, kind)) = own.zip(HandleKind::of_type(self.module, ty)) {
            self.classes.learn(own, HandleClue::Is(kind))?;
        }
        match (self.body.inst(inst).op, operands) {
            (Op::Phi(_), _) => (0..operands.len()).step_by(2).try_for_each(|position| self.flow(inst, position, own)),
            (Op::Select(_), _) => (1..3).try_for_each(|position| self.flow(inst, position, own)),
            (Op::Freeze | Op::Gep(_) | Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast, _), _) => {
                self.flow(inst, 0, own)
            }
            (Op::Ret, _) => self.flow(inst, 0, Some(self.classes.result(self.function))),
            (Op::Load(_), &[address]) => {
                own.zip(self.contents(address)).map_or(Ok(()), |(own, contents)| self.classes.join(contents, own))
            }
            (Op::Store(_), &[_, address]) => {
                let contents = self.contents(address);
                self.flow(inst, 0, contents)
            }
            (Op::Call(_), _) => self.add_call(inst, own),
            _ => Ok(()),
        }
    }

    fn add_call(&mut self, inst: InstId, own: Option<FlowNode>) -> Written<()> {
        let callee = self.body.direct_callee(self.module, inst).filter(|&id| self.module.global(id).is_function());
        let Some(callee) = callee else { return Ok(()) };
        // The callee is the first operand, so the arguments start at 1.
        let args = self.body.call_args(self.module, inst);
        let Some(clues) = self.classes.builtins[callee].clone() else {
            for position in 0..args.len() {
                self.flow(inst, 1 + position, self.classes.node(callee, Value::arg(position as u32)))?;
            }
            return own.map_or(Ok(()), |own| self.classes.join(self.classes.result(callee), own));
        };
        for (position, clue) in clues {
            let node = self.classes.new_node();
            self.classes.learn(node, clue)?;
            match (position, own) {
                (Some(position), _) => self.flow(inst, 1 + position, Some(node))?,
                (None, Some(own)) => self.classes.join(own, node)?,
                (None, None) => {}
            }
        }
        Ok(())
    }
}
