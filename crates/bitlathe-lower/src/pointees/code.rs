//! Instructions with their new types, and the casts between what a value is and what its user demands.

use alloc::vec::Vec;

use bitlathe_ir::edit::ConstantMap;
use bitlathe_ir::{
    AttrsId, BlockId, Body, Call, CastOp, Const, GlobalId, Id, IdMap, InstId, Module, Op, TypeId, Value, ValueKind,
};
use hashbrown::HashMap;

use super::constants::{BITCAST, cast, casts_through_integer, plain_type};
use super::plain::PlainTypes;
use super::signatures::{DeclaredTypes, DemandedPointees, SignatureDraft, demanded_pointees};

/// What is known about an argument or an instruction of the body at hand.
#[derive(Clone, Copy)]
struct LocalTypes {
    plain: TypeId,
    /// The type that it has.
    own: TypeId,
    /// Its last cast, with the cast's block and type. Users that follow in that block share the cast.
    last_cast: Option<(BlockId, TypeId, Value)>,
}

pub(super) struct Retyping {
    types: PlainTypes,
    constants: ConstantMap,
    declared: DeclaredTypes,
    demands: IdMap<AttrsId, Option<DemandedPointees>>,
    /// The intrinsics that were declared again for the pointee that a call demands.
    redeclared: Vec<GlobalId>,
    insts: Vec<LocalTypes>,
    args: Vec<LocalTypes>,
    /// The plain form of the values that phis take. A phi must have one value for all edges from one block.
    for_phis: HashMap<Value, Value>,
}

impl Retyping {
    pub(super) fn new(types: PlainTypes, constants: ConstantMap, declared: DeclaredTypes) -> Self {
        let (demands, redeclared, insts, args, for_phis) = Default::default();
        Self { types, constants, declared, demands, redeclared, insts, args, for_phis }
    }

    pub(super) fn retype_body(&mut self, module: &mut Module, function: GlobalId, body: &mut Body) {
        let (old, new) = (body.signature(), module.global(function).value_type());
        let params = |ty| module.signature(ty).map_or(&[][..], |signature| signature.params);
        let pairs = params(self.types.get(old)).iter().zip(params(new));
        self.args.clear();
        self.args.extend(pairs.map(|(&plain, &own)| LocalTypes { plain, own, last_cast: None }));
        self.for_phis.clear();
        self.insts.clear();
        // An operand can be defined after its user, so all results get their types first.
        for id in body.inst_ids() {
            self.retype_result(module, body, id);
        }
        let mut block = body.entry();
        while let Some(current) = block {
            let mut next = body.first_inst(current);
            while let Some(id) = next {
                next = body.next_inst(id);
                if id.index() < self.insts.len() {
                    self.cast_operands(module, body, current, id);
                }
            }
            block = body.next_block(current);
        }
        body.set_signature(new);
    }

    /// Deletes the declarations that have lost all their calls to others.
    pub(super) fn finish(self, module: &mut Module) {
        module.delete_unused_globals(&self.redeclared);
    }

    fn retype_result(&mut self, module: &mut Module, body: &mut Body, id: InstId) {
        let mut inst = *body.inst(id);
        let plain = self.types.get(inst.ty);
        inst.ty = match &mut inst.op {
            Op::Alloca(alloca) => {
                alloca.allocated = self.types.get(alloca.allocated);
                self.types.pointing_to(module, plain, alloca.allocated)
            }
            Op::Gep(gep) => {
                gep.source = self.types.get(gep.source);
                let reached = module.indexed_type(gep.source, body.operands(id).get(1..).unwrap_or_default());
                reached.map_or(plain, |reached| self.types.pointing_to(module, plain, reached))
            }
            Op::Call(call) => {
                if let Some(callee) = body.operands_mut(id).first_mut() {
                    self.retype_call(module, call, callee);
                }
                module.signature(call.signature).map_or(plain, |signature| signature.result)
            }
            _ => plain,
        };
        *body.inst_mut(id) = inst;
        self.insts.push(LocalTypes { plain, own: inst.ty, last_cast: None });
    }

    fn demands_of(&mut self, module: &mut Module, attrs: AttrsId) -> DemandedPointees {
        self.demands[attrs].get_or_insert_with(|| demanded_pointees(module, attrs)).clone()
    }

    fn retype_call(&mut self, module: &mut Module, call: &mut Call, callee: &mut Value) {
        let function = callee.as_global().filter(|&id| self.declared[id] == Some(call.signature));
        call.signature = function.map_or(self.types.get(call.signature), |id| module.global(id).value_type());
        call.attrs = self.types.attrs(module, call.attrs);
        let demands = self.demands_of(module, call.attrs);
        let (Some(&(_, pointee)), Some(mut draft)) = (demands.first(), SignatureDraft::of(module, call.signature))
        else {
            return;
        };
        for (position, pointee) in demands {
            if let Some(param) = draft.params.get_mut(position) {
                *param = self.types.pointing_to(module, *param, pointee);
            }
        }
        call.signature = draft.intern(module);
        // An intrinsic cannot be cast, so each `elementtype` needs a declaration of its own.
        if let Some(id) =
            function.filter(|&id| module.is_intrinsic(id) && module.global(id).value_type() != call.signature)
        {
            let mut name = module.global_name(id).strip_suffix(b"i8").unwrap_or(module.global_name(id)).to_vec();
            _ = module.mangle_type(pointee, &mut name);
            let (name, model) = (module.intern_str(name), module.global(id).with_value_type(call.signature));
            let known = module.global_named(name).filter(|&known| module.global(known).value_type() == call.signature);
            *callee = known.unwrap_or_else(|| module.add_global(model.with_name(name))).into();
            self.redeclared.push(id);
        }
    }

    fn local(&mut self, value: Value) -> Option<&mut LocalTypes> {
        match value.kind() {
            ValueKind::Inst(id) => self.insts.get_mut(id.index()),
            ValueKind::Arg(position) => self.args.get_mut(position as usize),
            _ => None,
        }
    }

    /// The plain type of an operand that has not been replaced yet.
    fn plain_type(&mut self, module: &mut Module, value: Value) -> TypeId {
        match self.local(value) {
            Some(local) => local.plain,
            None if value.is_constant() => plain_type(module, value, &mut self.types),
            None => TypeId::VOID,
        }
    }

    fn cast_operands(&mut self, module: &mut Module, body: &mut Body, block: BlockId, id: InstId) {
        let (op, result) = (body.inst(id).op, self.insts[id.index()].plain);
        // The operand that must point to a certain type, and that type.
        let address = match (op, body.operands(id)) {
            (Op::DebugRecord(_), _) => return,
            (Op::Call(call), _) => return self.cast_arguments(module, body, block, id, &call),
            (Op::Load(_), _) => Some((0, result)),
            (Op::Gep(gep), _) => Some((0, gep.source)),
            (Op::Store(_), &[value, _]) => Some((1, self.plain_type(module, value))),
            (Op::AtomicRmw(..) | Op::CmpXchg(_), &[_, value, ..]) => Some((0, self.plain_type(module, value))),
            _ => None,
        };
        // No instruction can come before a pad, and these casts take any pointer.
        let takes_any = matches!(op, Op::CatchPad | Op::CleanupPad | Op::Cast(CastOp::PtrToInt | CastOp::BitCast, _));
        for position in 0..body.operands(id).len() {
            let value = body.operands(id)[position];
            let plain = self.plain_type(module, value);
            body.operands_mut(id)[position] = match address {
                Some((at, pointee)) if at == position => {
                    let wanted = self.types.pointing_to(module, plain, pointee);
                    self.as_type(module, body, block, id, value, wanted)
                }
                _ if takes_any => self.constants.get(value),
                _ if matches!(op, Op::Phi(_)) && value.is_local() => self.plain_for_phi(body, value),
                _ => self.as_type(module, body, block, id, value, plain),
            };
        }
        if let (Op::Cast(CastOp::BitCast, _), &[value]) = (op, body.operands(id)) {
            let from = self.local(value).map(|local| local.own).unwrap_or_else(|| module.type_of(value));
            if let Some(([first, second], between)) = casts_through_integer(module, from, result) {
                let between = body.insert_before(id, first, between, &[value]);
                body.inst_mut(id).op = second;
                body.set_operands(id, &[between]);
            }
        }
    }

    fn cast_arguments(&mut self, module: &mut Module, body: &mut Body, block: BlockId, id: InstId, call: &Call) {
        let (demands, count) = (self.demands_of(module, call.attrs), body.call_args(module, id).len());
        for position in 0..body.operands(id).len() {
            let value = body.operands(id)[position];
            let param =
                position.checked_sub(1).and_then(|at| module.signature(call.signature)?.params.get(at).copied());
            let demanded = demands.iter().find(|demand| demand.0 + 1 == position && position <= count);
            let wanted = match (param, demanded.map(|demand| demand.1).or((position == 0).then_some(call.signature))) {
                (Some(TypeId::METADATA), _) => continue,
                (Some(param), _) => param,
                (None, Some(pointee)) => {
                    let plain = self.plain_type(module, value);
                    self.types.pointing_to(module, plain, pointee)
                }
                // Variadic arguments and the operands of bundles may have any type.
                (None, None) => {
                    body.operands_mut(id)[position] = self.constants.get(value);
                    continue;
                }
            };
            body.operands_mut(id)[position] = match module.as_constant(value) {
                Some(Const::InlineAsm(mut asm)) => {
                    asm.signature = call.signature;
                    module.intern_const(wanted, Const::InlineAsm(asm))
                }
                _ => self.as_type(module, body, block, id, value, wanted),
            };
        }
    }

    /// The operand `value` of `user` as type `ty`.
    fn as_type(
        &mut self,
        module: &mut Module,
        body: &mut Body,
        block: BlockId,
        user: InstId,
        value: Value,
        ty: TypeId,
    ) -> Value {
        if value.is_constant() {
            return cast(module, self.constants.get(value), ty);
        }
        let Some(local) = self.local(value).filter(|local| local.own != ty) else { return value };
        match local.last_cast {
            Some((at, cast_type, cast)) if (at, cast_type) == (block, ty) => cast,
            _ => local.last_cast.insert((block, ty, body.insert_before(user, BITCAST, ty, &[value]))).2,
        }
    }

    /// The cast goes right after the definition, as the end of an incoming block may have no room for it.
    fn plain_for_phi(&mut self, body: &mut Body, value: Value) -> Value {
        let Some(&mut LocalTypes { plain, .. }) = self.local(value).filter(|local| local.own != local.plain) else {
            return value;
        };
        let start = || body.first_inst(body.entry()?);
        let Some(next) = value.as_inst().map_or_else(start, |definition| body.next_inst(definition)) else {
            return value;
        };
        *self.for_phis.entry(value).or_insert_with(|| body.insert_before(next, BITCAST, plain, &[value]))
    }
}
