//! The builder: adds instructions at one place, and works out their types.

use smallvec::SmallVec;

use super::Editor;
use crate::{
    Access, Align, Alloca, BinOp, BlockId, Call, CastOp, Flags, FloatPredicate, Gep, GlobalId, Inst, InstId,
    IntPredicate, MetaId, Module, Op, TypeId, Value,
};

type Operands = SmallVec<[Value; 8]>;

/// Adds instructions at one place in a body. [`Editor::before`] and [`Editor::at_end`] make one.
///
/// It neither folds nor checks. Operands of the wrong type make an instruction that the verifier refuses.
#[derive(Debug)]
pub struct Builder<'e, 'm> {
    editor: &'e mut Editor<'m>,
    place: Place,
    location: Option<MetaId>,
}

#[derive(Clone, Copy, Debug)]
enum Place {
    Before(InstId),
    End(BlockId),
}

/// Adding instructions.
impl<'m> Editor<'m> {
    /// A builder that adds ahead of `inst`, with its debug location. `inst` must be in a block.
    pub fn before(&mut self, inst: InstId) -> Builder<'_, 'm> {
        Builder { location: self.body.inst(inst).location, editor: self, place: Place::Before(inst) }
    }

    /// A builder that adds to the end of `block`, with no debug location.
    pub fn at_end(&mut self, block: BlockId) -> Builder<'_, 'm> {
        Builder { editor: self, place: Place::End(block), location: None }
    }

    /// Adds an entry to a phi, for a value that did not exist yet when the phi was made.
    ///
    /// # Panics
    /// If `phi` is not an instruction.
    pub fn add_incoming(&mut self, phi: Value, value: Value, source: BlockId) {
        let phi = phi.as_inst().expect("a phi is an instruction");
        self.set_operands(phi, &[self.body.operands(phi), &[value, source.into()]].concat());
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
            Place::Before(next) => self.editor.body.place_before(inst, next),
            Place::End(block) => self.editor.body.place_at_end(inst, block),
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
        self.value(Op::Binary(op, Flags::empty()), self.type_of(left), &[left, right])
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
        let bits = |ty| self.module().int_bits(self.module().scalar_type(ty));
        self.cast(if bits(self.type_of(value)) < bits(ty) { CastOp::ZExt } else { CastOp::Trunc }, value, ty)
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

    /// `getelementptr inbounds`, where `base` points to a `source`.
    pub fn gep(&mut self, source: TypeId, base: Value, indices: &[Value]) -> Value {
        let operands: Operands = [base].into_iter().chain(indices.iter().copied()).collect();
        let types: SmallVec<[TypeId; 8]> = operands.iter().map(|&operand| self.type_of(operand)).collect();
        let ty = self.module_mut().gep_type(source, &types, indices).unwrap_or(TypeId::VOID);
        self.value(Op::Gep(Gep::new(source, Flags::INBOUNDS)), ty, &operands)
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
        let callee = self.module().global(function);
        let conv = callee.as_function().map(|function| function.conv).unwrap_or_default();
        let call = Call { conv, ..Call::new(callee.value_type()) };
        let result = self.module().signature(call.signature).map_or(TypeId::VOID, |signature| signature.result);
        let operands: Operands = [function.into()].into_iter().chain(args.iter().copied()).collect();
        self.value(Op::Call(call), result, &operands)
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
