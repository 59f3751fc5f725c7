//! Gives a target type to each value that holds a handle, and refuses code that looks into one.

use alloc::vec::Vec;

use bitlathe_ir::{
    Body, Call, CastOp, Const, GlobalId, IdMap, Inst, InstId, Module, Op, Signature, Type, TypeId, Value,
};
use bitlathe_passes::Result;

use super::evidence::may_hide_handle;
use super::inference::{ConstantFlow, FlowNode, HandleClasses};
use super::spelling::HandleKind;
use crate::builtins::families::images::SAMPLER_INITIALIZER;
use crate::refusal::{Written, refuse};

/// The address spaces in which a handle can be kept: private memory, and the generic space that contains it.
const HANDLE_SPACES: [u32; 2] = [0, 4];

/// Retypes the handles of a module. The declarations of builtins stay as they are, since they are never written.
pub(crate) fn retype(module: &mut Module) -> Result<()> {
    let classes = HandleClasses::of(module)?;
    let functions: Vec<GlobalId> = module.functions().filter(|&function| !classes.is_builtin(function)).collect();
    let mut retyper = Retyper { module, classes, signatures: IdMap::default(), initializer: None };
    for &function in &functions {
        retyper.plan_signature(function).map_err(|reason| reason.within(retyper.module, function))?;
    }
    for &function in &functions {
        retyper.retype_body(function).map_err(|reason| reason.within(retyper.module, function))?;
    }
    for function in functions {
        if let Some(signature) = retyper.signatures[function] {
            let global = retyper.module.global(function).with_value_type(signature);
            retyper.module.set_global(function, global);
        }
    }
    Ok(())
}

struct Retyper<'m> {
    module: &'m mut Module,
    classes: HandleClasses,
    /// The new signature of each function whose signature changes.
    signatures: IdMap<GlobalId, Option<TypeId>>,
    /// Our own declaration of the function that makes a sampler from a literal.
    initializer: Option<GlobalId>,
}

impl Retyper<'_> {
    /// The new type for a node whose type was `old`, if it holds a handle.
    fn new_type(&mut self, node: Option<FlowNode>, old: TypeId) -> Written<Option<TypeId>> {
        let Some(node) = node.filter(|_| may_hide_handle(self.module, old)) else { return Ok(None) };
        self.classes.kind(node)?.map(|kind| kind.to_type(self.module)).transpose()
    }

    fn plan_signature(&mut self, function: GlobalId) -> Written<()> {
        let old = self.module.global(function).value_type();
        let Some(Signature { result, params, variadic }) = self.module.signature(old) else { return Ok(()) };
        let mut params = params.to_vec();
        for (position, param) in (0..).zip(&mut params) {
            *param = self.new_type(self.classes.node(function, Value::arg(position)), *param)?.unwrap_or(*param);
        }
        let result = self.new_type(Some(self.classes.result(function)), result)?.unwrap_or(result);
        let new = self.module.intern_type(Type::Function(Signature { result, params: &params, variadic }));
        self.signatures[function] = (new != old).then_some(new);
        Ok(())
    }

    fn retype_body(&mut self, function: GlobalId) -> Written<()> {
        let Some(mut body) = self.module.take_body(function) else { return Ok(()) };
        for inst in body.insts().collect::<Vec<_>>() {
            self.check_operands(function, &body, inst)?;
        }
        for inst in body.insts().collect::<Vec<_>>() {
            self.retype_inst(function, &mut body, inst)?;
        }
        for flow in core::mem::take(&mut self.classes.constant_flows[function]) {
            self.retype_constant(&mut body, &flow)?;
        }
        if let Some(signature) = self.signatures[function] {
            body.set_signature(signature);
        }
        self.module.set_body(function, body);
        Ok(())
    }

    /// Refuses an instruction that does more with a handle than to pass it on.
    fn check_operands(&mut self, function: GlobalId, body: &Body, inst: InstId) -> Written<()> {
        if body.is_debug_inst(self.module, inst) {
            return Ok(());
        }
        let operands = body.operands(inst);
        for (position, &operand) in operands.iter().enumerate() {
            let node = self.classes.node(function, operand);
            if self.new_type(node, body.type_of(self.module, operand))?.is_none() {
                continue;
            }
            let passes_on = match body.inst(inst).op {
                Op::Store(_) => position == 0 && self.can_hold_handle(body, operands.last()),
                _ => self.only_passes_values(body, inst) || body.inst(inst).op == Op::Ret,
            };
            if !passes_on {
                refuse!(
                    "an image, a sampler or an event is cast to a number or a pointer, which SPIR-V does not allow"
                );
            }
        }
        Ok(())
    }

    /// Whether an instruction takes its operands and makes its result without regard to their bits.
    fn only_passes_values(&self, body: &Body, inst: InstId) -> bool {
        match body.inst(inst).op {
            Op::Phi(_) | Op::Select(_) | Op::Freeze => true,
            Op::Cast(CastOp::BitCast, _) => self.module.address_space(body.inst(inst).ty).is_some(),
            Op::Call(_) => body.direct_callee(self.module, inst).is_none_or(|callee| !self.module.is_intrinsic(callee)),
            _ => false,
        }
    }

    fn can_hold_handle(&self, body: &Body, address: Option<&Value>) -> bool {
        let space = address.and_then(|&address| self.module.address_space(body.type_of(self.module, address)));
        address.is_some_and(|address| address.is_local()) && space.is_some_and(|space| HANDLE_SPACES.contains(&space))
    }

    fn retype_inst(&mut self, function: GlobalId, body: &mut Body, inst: InstId) -> Written<()> {
        let (node, callee) = (self.classes.node(function, inst.into()), body.direct_callee(self.module, inst));
        if let Some(ty) = self.new_type(node, body.inst(inst).ty)? {
            match (body.inst(inst).op, self.loaded_literal(body, inst)) {
                // SPIR 1.2 keeps a sampler at program scope in a constant `i32`.
                (_, Some(literal)) => {
                    let (call, callee) = self.initializer_call(ty);
                    body.inst_mut(inst).op = call.op;
                    body.set_operands(inst, &[callee, literal]);
                }
                (Op::Load(_), _) if self.can_hold_handle(body, body.operands(inst).first()) => {}
                _ if self.only_passes_values(body, inst) => {}
                _ => refuse!(
                    "an image, a sampler or an event is cast from a number or a pointer, which SPIR-V does not allow"
                ),
            }
            body.inst_mut(inst).ty = ty;
        }
        match &mut body.inst_mut(inst).op {
            Op::Alloca(alloca) => {
                let contents = node.map(|node| self.classes.contents(node));
                alloca.allocated = self.slot_type(contents, alloca.allocated)?;
            }
            Op::Call(call) => {
                // A call through another signature than the callee's keeps it, and is dealt with as any such call is.
                let callee = callee.filter(|&callee| self.module.global(callee).value_type() == call.signature);
                call.signature = callee.and_then(|callee| self.signatures[callee]).unwrap_or(call.signature);
            }
            _ => {}
        }
        Ok(())
    }

    /// The integer that `inst` loads from a constant variable.
    fn loaded_literal(&self, body: &Body, inst: InstId) -> Option<Value> {
        let (Op::Load(_), TypeId::I32, &[address]) = (body.inst(inst).op, body.inst(inst).ty, body.operands(inst))
        else {
            return None;
        };
        let variable = self.module.global(address.as_global()?).as_variable().filter(|variable| variable.constant)?;
        variable.initializer.filter(|&value| self.module.as_int(value).is_some())
    }

    /// The type of a stack slot that holds `contents`, alone or in arrays.
    fn slot_type(&mut self, contents: Option<FlowNode>, old: TypeId) -> Written<TypeId> {
        let (mut lengths, mut innermost) = (Vec::new(), old);
        while let Type::Array { len, element } = self.module.ty(innermost) {
            lengths.push(len);
            innermost = element;
        }
        let Some(handle) = self.new_type(contents, innermost)? else { return Ok(old) };
        Ok(lengths.into_iter().rfold(handle, |element, len| self.module.intern_type(Type::Array { len, element })))
    }

    fn retype_constant(&mut self, body: &mut Body, flow: &ConstantFlow) -> Written<()> {
        let old = body.operands(flow.user)[flow.position];
        let Some(ty) = self.new_type(Some(flow.into), self.module.type_of(old))? else { return Ok(()) };
        let is_sampler = self.classes.kind(flow.into)? == Some(HandleKind::Sampler);
        let new = match (self.module.as_constant(old), body.entry().and_then(|entry| body.first_inst(entry))) {
            (Some(Const::Zero), _) => self.module.intern_const(ty, Const::Zero),
            (Some(Const::Undef | Const::Poison), _) => self.module.intern_const(ty, Const::Undef),
            // The start of the function dominates every user, even a phi.
            (Some(Const::Int(_)), Some(start)) if is_sampler => {
                let (call, callee) = self.initializer_call(ty);
                let call = body.create(call, &[callee, old]);
                body.place_before(call, start);
                call.into()
            }
            _ => refuse!("a constant that is not null is used as an image, a sampler or an event"),
        };
        body.operands_mut(flow.user)[flow.position] = new;
        Ok(())
    }

    /// An instruction that makes a sampler from a literal, and its callee.
    fn initializer_call(&mut self, sampler: TypeId) -> (Inst, Value) {
        let declare = || self.module.declare_function(SAMPLER_INITIALIZER, sampler, &[TypeId::I32]);
        let callee = *self.initializer.get_or_insert_with(declare);
        (Inst::new(Op::Call(Call::new(self.module.global(callee).value_type())), sampler), callee.into())
    }
}
