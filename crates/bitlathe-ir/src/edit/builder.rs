//! The builder: adds instructions at one place, and works out their types.

use smallvec::SmallVec;

use super::editor::Editor;
use crate::{
    Access, Align, Alloca, Atomic, BinOp, BlockId, Call, CallForm, CastOp, CmpXchg, Flags, FloatPredicate, Gep,
    GlobalId, Inst, InstId, IntPredicate, MetaId, Module, Op, Ordering, RmwOp, TypeId, Value,
};

type Operands = SmallVec<[Value; 8]>;

/// Adds instructions at one place in a body. [`Editor::before`] and [`Editor::at_end`] make one.
///
/// It neither folds nor checks. Operands of the wrong type make an instruction that the verifier refuses.
#[derive(Debug)]
pub struct Builder<'e, 'm> {
    editor: &'e mut Editor<'m>,
    place: InsertionPoint,
    location: Option<MetaId>,
}

#[derive(Clone, Copy, Debug)]
enum InsertionPoint {
    Before(InstId),
    End(BlockId),
}

/// Adding instructions.
impl<'m> Editor<'m> {
    /// A builder that adds ahead of `inst`, with its debug location. `inst` must be in a block.
    pub fn before(&mut self, inst: InstId) -> Builder<'_, 'm> {
        Builder { location: self.body.inst(inst).location, editor: self, place: InsertionPoint::Before(inst) }
    }

    /// A builder that adds just after `inst`, with its debug location. `inst` must be in a block, and not its terminator.
    ///
    /// For the place after all of a block's phis, see [`Body::first_insertion_point`](crate::Body::first_insertion_point).
    ///
    /// # Panics
    /// If `inst` is in no block.
    pub fn after(&mut self, inst: InstId) -> Builder<'_, 'm> {
        let end = InsertionPoint::End(self.body.block_of(inst).expect("the instruction to add after is in a block"));
        let place = self.body.next_inst(inst).map_or(end, InsertionPoint::Before);
        Builder { location: self.body.inst(inst).location, editor: self, place }
    }

    /// A builder that adds to the end of `block`, with no debug location.
    pub fn at_end(&mut self, block: BlockId) -> Builder<'_, 'm> {
        Builder { editor: self, place: InsertionPoint::End(block), location: None }
    }
}

/// The basics.
impl Builder<'_, '_> {
    /// The same builder with another debug location.
    #[must_use]
    pub fn with_location(self, location: Option<MetaId>) -> Self {
        Self { location, ..self }
    }

    /// The module.
    pub fn module(&self) -> &Module {
        self.editor.module()
    }

    /// The module, to add types, constants and globals to.
    pub fn module_mut(&mut self) -> &mut Module {
        self.editor.module_mut()
    }

    /// The type of any operand.
    pub fn type_of(&self, value: Value) -> TypeId {
        self.editor.type_of(value)
    }

    /// An integer constant, cut to the width of `ty`.
    pub fn int(&mut self, ty: TypeId, value: u64) -> Value {
        self.module_mut().int(ty, value)
    }

    /// Adds any instruction, with the operands that [`Op`] lists. The other methods are short ways to call this.
    pub fn insert(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> InstId {
        let inst = self.editor.create(Inst { location: self.location, ..Inst::new(op, ty) }, operands);
        match self.place {
            InsertionPoint::Before(next) => self.editor.body.place_before(inst, next),
            InsertionPoint::End(block) => self.editor.body.place_at_end(inst, block),
        }
        inst
    }

    fn value(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Value {
        self.insert(op, ty, operands).into()
    }
}

/// Arithmetic and conversions.
impl Builder<'_, '_> {
    /// `add`, `fmul` and the like.
    pub fn binary(&mut self, op: BinOp, left: Value, right: Value) -> Value {
        self.binary_with_flags(op, Flags::empty(), left, right)
    }

    /// The same with flags, such as `nsw` or `fast`.
    pub fn binary_with_flags(&mut self, op: BinOp, flags: Flags, left: Value, right: Value) -> Value {
        self.value(Op::Binary(op, flags), self.type_of(left), &[left, right])
    }

    /// `fneg`, which needs release 8.
    pub fn fneg(&mut self, value: Value) -> Value {
        self.value(Op::FNeg(Flags::empty()), self.type_of(value), &[value])
    }

    /// `freeze`, which needs release 10.
    pub fn freeze(&mut self, value: Value) -> Value {
        self.value(Op::Freeze, self.type_of(value), &[value])
    }

    /// `icmp`
    pub fn icmp(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        self.compare(Op::ICmp(predicate, Flags::empty()), left, right)
    }

    /// `fcmp`
    pub fn fcmp(&mut self, predicate: FloatPredicate, left: Value, right: Value) -> Value {
        self.compare(Op::FCmp(predicate, Flags::empty()), left, right)
    }

    fn compare(&mut self, op: Op, left: Value, right: Value) -> Value {
        let shape = self.type_of(left);
        let ty = self.module_mut().shaped_like(shape, TypeId::I1);
        self.value(op, ty, &[left, right])
    }

    /// `select`
    pub fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        self.value(Op::Select(Flags::empty()), self.type_of(then), &[condition, then, otherwise])
    }

    /// A conversion to `ty`. A value that has that type already is returned as it is.
    pub fn cast(&mut self, op: CastOp, value: Value, ty: TypeId) -> Value {
        if self.type_of(value) == ty { value } else { self.value(Op::Cast(op, Flags::empty()), ty, &[value]) }
    }

    /// An integer as integer type `ty`: itself, a `zext` or a `trunc`.
    pub fn zext_or_trunc(&mut self, value: Value, ty: TypeId) -> Value {
        self.resize(CastOp::ZExt, value, ty)
    }

    /// An integer as integer type `ty`: itself, a `sext` or a `trunc`.
    pub fn sext_or_trunc(&mut self, value: Value, ty: TypeId) -> Value {
        self.resize(CastOp::SExt, value, ty)
    }

    fn resize(&mut self, extension: CastOp, value: Value, ty: TypeId) -> Value {
        let bits = |ty| self.module().int_bits(self.module().scalar_type(ty));
        self.cast(if bits(self.type_of(value)) < bits(ty) { extension } else { CastOp::Trunc }, value, ty)
    }

    /// A pointer as pointer type `ty`: itself, a `bitcast` or an `addrspacecast`.
    pub fn pointer_cast(&mut self, pointer: Value, ty: TypeId) -> Value {
        let same_space = self.module().address_space(self.type_of(pointer)) == self.module().address_space(ty);
        self.cast(if same_space { CastOp::BitCast } else { CastOp::AddrSpaceCast }, pointer, ty)
    }
}

/// Aggregates and vectors.
impl Builder<'_, '_> {
    /// `extractvalue`
    pub fn extract_value(&mut self, aggregate: Value, path: &[u64]) -> Value {
        let ty = self.module().member_type(self.type_of(aggregate), path).unwrap_or(TypeId::VOID);
        let path = self.module_mut().intern_words(path);
        self.value(Op::ExtractValue(path), ty, &[aggregate])
    }

    /// `insertvalue`
    pub fn insert_value(&mut self, aggregate: Value, member: Value, path: &[u64]) -> Value {
        let path = self.module_mut().intern_words(path);
        self.value(Op::InsertValue(path), self.type_of(aggregate), &[aggregate, member])
    }

    /// `extractelement`
    pub fn extract_element(&mut self, vector: Value, index: Value) -> Value {
        self.value(Op::ExtractElement, self.module().scalar_type(self.type_of(vector)), &[vector, index])
    }

    /// `insertelement`
    pub fn insert_element(&mut self, vector: Value, element: Value, index: Value) -> Value {
        self.value(Op::InsertElement, self.type_of(vector), &[vector, element, index])
    }

    /// `shufflevector`. The mask is a constant vector of `i32`, whose length is that of the result.
    pub fn shuffle_vector(&mut self, left: Value, right: Value, mask: Value) -> Value {
        let (shape, element) = (self.type_of(mask), self.module().scalar_type(self.type_of(left)));
        let ty = self.module_mut().shaped_like(shape, element);
        self.value(Op::ShuffleVector, ty, &[left, right, mask])
    }
}

/// Memory. Without an alignment, the data layout's for the type applies.
impl Builder<'_, '_> {
    /// `alloca` of one `ty` in `address_space`, which is the data layout's for the stack: 0 on most targets.
    pub fn alloca(&mut self, ty: TypeId, align: Option<Align>, address_space: u32) -> Value {
        let (pointer, one) = (self.module_mut().pointer_type(ty, address_space), self.int(TypeId::I32, 1));
        self.value(Op::Alloca(Alloca::new(ty, align)), pointer, &[one])
    }

    /// `load`
    pub fn load(&mut self, ty: TypeId, pointer: Value, align: Option<Align>) -> Value {
        self.value(Op::Load(Access::new(align)), ty, &[pointer])
    }

    /// `store`
    pub fn store(&mut self, value: Value, pointer: Value, align: Option<Align>) -> InstId {
        self.insert(Op::Store(Access::new(align)), TypeId::VOID, &[value, pointer])
    }

    /// `atomicrmw`, aligned to the size of the value. It returns what the memory held before.
    pub fn atomic_rmw(&mut self, op: RmwOp, pointer: Value, value: Value, atomic: Atomic) -> Value {
        let access = Access { atomic: Some(atomic), ..Access::default() };
        self.value(Op::AtomicRmw(op, access), self.type_of(value), &[pointer, value])
    }

    /// A strong `cmpxchg`, aligned to the size of the value. It returns the old value and whether that was `expected`.
    pub fn cmpxchg(
        &mut self,
        pointer: Value,
        expected: Value,
        new: Value,
        success: Atomic,
        failure: Ordering,
    ) -> Value {
        let (access, stored) = (Access { atomic: Some(success), ..Access::default() }, self.type_of(new));
        let ty = self.module_mut().cmpxchg_type(stored);
        self.value(Op::CmpXchg(CmpXchg::new(access, failure)), ty, &[pointer, expected, new])
    }

    /// `fence`
    pub fn fence(&mut self, atomic: Atomic) -> InstId {
        self.insert(Op::Fence(atomic), TypeId::VOID, &[])
    }

    /// `getelementptr inbounds`, where `base` points to a `source`.
    pub fn gep(&mut self, source: TypeId, base: Value, indices: &[Value]) -> Value {
        self.gep_with_flags(source, Flags::INBOUNDS, base, indices)
    }

    /// `getelementptr` with other flags. With none, the address may lie outside the object.
    pub fn gep_with_flags(&mut self, source: TypeId, flags: Flags, base: Value, indices: &[Value]) -> Value {
        let operands: Operands = [base].into_iter().chain(indices.iter().copied()).collect();
        let types: SmallVec<[TypeId; 8]> = operands.iter().map(|&operand| self.type_of(operand)).collect();
        let ty = self.module_mut().gep_type(source, &types, indices).unwrap_or(TypeId::VOID);
        self.value(Op::Gep(Gep::new(source, flags)), ty, &operands)
    }

    /// The address of one field of the struct that `base` points to.
    pub fn field_address(&mut self, struct_type: TypeId, base: Value, field: u32) -> Value {
        let indices = [0, field.into()].map(|index| self.int(TypeId::I32, index));
        self.gep(struct_type, base, &indices)
    }
}

/// Calls and control flow.
impl Builder<'_, '_> {
    /// `call`, with the function's own type and calling convention.
    pub fn call(&mut self, function: GlobalId, args: &[Value]) -> Value {
        self.call_with(self.plain_call_of(function), function.into(), args)
    }

    /// `invoke`, with the function's own type and calling convention.
    pub fn invoke(&mut self, function: GlobalId, args: &[Value], normal: BlockId, unwind: BlockId) -> Value {
        let call = Call { form: CallForm::Invoke, ..self.plain_call_of(function) };
        self.call_with(call, function.into(), &[args, &[normal.into(), unwind.into()]].concat())
    }

    /// Any call, such as one through a pointer or with attributes. `rest` holds the operands after the callee; see [`Call`].
    pub fn call_with(&mut self, call: Call, callee: Value, rest: &[Value]) -> Value {
        let result = self.module().signature(call.signature).map_or(TypeId::VOID, |signature| signature.result);
        let operands: Operands = [callee].into_iter().chain(rest.iter().copied()).collect();
        self.value(Op::Call(call), result, &operands)
    }

    fn plain_call_of(&self, function: GlobalId) -> Call {
        let callee = self.module().global(function);
        let conv = callee.as_function().map(|function| function.conv).unwrap_or_default();
        Call { conv, ..Call::new(callee.value_type()) }
    }

    /// `phi`. [`Editor::add_incoming`] adds further entries.
    pub fn phi(&mut self, ty: TypeId, incoming: &[(Value, BlockId)]) -> Value {
        let operands: Operands = incoming.iter().flat_map(|&(value, source)| [value, source.into()]).collect();
        self.value(Op::Phi(Flags::empty()), ty, &operands)
    }

    /// `br` to one block.
    pub fn br(&mut self, target: BlockId) -> InstId {
        self.insert(Op::Br, TypeId::VOID, &[target.into()])
    }

    /// `br` on a condition.
    pub fn cond_br(&mut self, condition: Value, then: BlockId, otherwise: BlockId) -> InstId {
        self.insert(Op::Br, TypeId::VOID, &[condition, then.into(), otherwise.into()])
    }

    /// `switch`
    pub fn switch(&mut self, value: Value, default: BlockId, cases: &[(Value, BlockId)]) -> InstId {
        let cases = cases.iter().flat_map(|&(case, target)| [case, target.into()]);
        let operands: Operands = [value, default.into()].into_iter().chain(cases).collect();
        self.insert(Op::Switch, TypeId::VOID, &operands)
    }

    /// `ret`
    pub fn ret(&mut self, value: Option<Value>) -> InstId {
        self.insert(Op::Ret, TypeId::VOID, value.as_slice())
    }

    /// `unreachable`
    pub fn unreachable(&mut self) -> InstId {
        self.insert(Op::Unreachable, TypeId::VOID, &[])
    }
}
