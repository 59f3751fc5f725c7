//! What the expansions are written with: short forms of the builder's methods, constants, branches and loops.

use alloc::vec::Vec;
use core::cell::RefCell;

use bitlathe_ir::datalayout::TypeLayouts;
use bitlathe_ir::edit::{Builder, Editor};
use bitlathe_ir::{
    BinOp, BlockId, CastOp, Const, Flags, FloatPredicate, InstId, IntPredicate, Intrinsic, MetaId, Module, Op, Type,
    TypeId, Value,
};
use bitlathe_passes::Triple;
use smallvec::SmallVec;

/// What the expansions need to know about the module's target.
pub(super) struct TargetFacts {
    /// Absent if the data layout is malformed. Nothing that depends on it is expanded then.
    pub(super) layouts: Option<RefCell<TypeLayouts>>,
    /// The address space that overlaps the others, if the target is a GPU.
    pub(super) flat_space: Option<u32>,
    pub(super) has_c_library: bool,
    /// Whether `fp128` is C's `long double`, and not `_Float128` beside it.
    pub(super) has_quad_long_double: bool,
}

impl TargetFacts {
    pub(super) fn of(module: &Module) -> Self {
        let triple = Triple::of(module);
        let flat_space = match () {
            () if triple.is_any(&["spir"]) => Some(4),
            () if triple.is_any(&["nvptx", "amdg", "r600", "dxil", "air"]) => Some(0),
            () => None,
        };
        Self {
            layouts: module.data_layout().ok().map(TypeLayouts::new).map(RefCell::new),
            flat_space,
            has_c_library: flat_space.is_none() && !triple.is_any(&["bpf"]),
            has_quad_long_double: !triple.is_x86() && !triple.is_any(&["powerpc", "ppc"]),
        }
    }
}

/// The changes to one function that wait until all its expansions are made.
#[derive(Default)]
pub(super) struct FunctionEdits {
    replacements: Vec<(InstId, Value)>,
    has_hoisted_allocas: bool,
}

impl FunctionEdits {
    pub(super) fn finish(self, editor: &mut Editor<'_>) {
        editor.replace_all(self.replacements);
    }
}

/// Adds the code for one instruction ahead of it, with its debug location.
pub(super) struct Emitter<'e, 'm> {
    pub(super) editor: &'e mut Editor<'m>,
    pub(super) target: &'e TargetFacts,
    /// The instruction that is being expanded, its result type, and its fast-math flags.
    pub(super) inst: InstId,
    pub(super) ty: TypeId,
    pub(super) flags: Flags,
    location: Option<MetaId>,
    /// New code goes ahead of this.
    next: InstId,
    edits: &'e mut FunctionEdits,
}

macro_rules! binary_methods {
    ($($name:ident $op:ident),*) => {$(
        pub(super) fn $name(&mut self, left: Value, right: Value) -> Value {
            self.build().binary(BinOp::$op, left, right)
        }
    )*};
}

/// Instructions.
impl<'e, 'm> Emitter<'e, 'm> {
    pub(super) fn new(
        editor: &'e mut Editor<'m>,
        inst: InstId,
        target: &'e TargetFacts,
        edits: &'e mut FunctionEdits,
    ) -> Self {
        let original = editor.body().inst(inst);
        let (ty, flags, location) = (original.ty, original.op.flags(), original.location);
        Self { editor, target, inst, ty, flags, location, next: inst, edits }
    }

    pub(super) fn replace_with(&mut self, value: Value) {
        self.edits.replacements.push((self.inst, value));
    }

    pub(super) fn build(&mut self) -> Builder<'_, 'm> {
        self.editor.before(self.next).with_location(self.location)
    }

    binary_methods!(add Add, sub Sub, mul Mul, and And, or Or, xor Xor, shl Shl, lshr LShr, ashr AShr);
    binary_methods!(fadd FAdd, fsub FSub, fmul FMul);

    /// An operation whose right operand is a number.
    pub(super) fn with_number(&mut self, op: BinOp, left: Value, right: u64) -> Value {
        let right = self.int(self.type_of(left), right);
        self.build().binary(op, left, right)
    }

    pub(super) fn not(&mut self, value: Value) -> Value {
        let ones = self.signed_int(self.type_of(value), -1);
        self.xor(value, ones)
    }

    pub(super) fn icmp(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        self.build().icmp(predicate, left, right)
    }

    pub(super) fn compare_with_zero(&mut self, predicate: IntPredicate, value: Value) -> Value {
        let zero = self.zero(self.type_of(value));
        self.icmp(predicate, value, zero)
    }

    pub(super) fn fcmp(&mut self, predicate: FloatPredicate, left: Value, right: Value) -> Value {
        self.build().fcmp(predicate, left, right)
    }

    pub(super) fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        self.build().select(condition, then, otherwise)
    }

    /// `left` if the predicate holds between the two, or else `right`.
    pub(super) fn pick(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        let holds = self.icmp(predicate, left, right);
        self.select(holds, left, right)
    }

    pub(super) fn cast(&mut self, op: CastOp, value: Value, ty: TypeId) -> Value {
        self.build().cast(op, value, ty)
    }

    /// An integer, or each lane of a vector, extended or truncated to `bits`.
    pub(super) fn resize(&mut self, value: Value, bits: u32, signed: bool) -> Value {
        self.build().with_bits(value, bits, signed)
    }

    pub(super) fn lane(&mut self, vector: Value, lane: u32) -> Value {
        self.build().extract_lane(vector, lane)
    }

    pub(super) fn with_lane(&mut self, vector: Value, lane: u32, element: Value) -> Value {
        self.build().insert_lane(vector, lane, element)
    }

    /// Calls an intrinsic that is overloaded on the type of its only argument.
    pub(super) fn call_unary(&mut self, intrinsic: Intrinsic, value: Value) -> Option<Value> {
        let (ty, flags) = (self.type_of(value), self.flags);
        let call = self.build().call_intrinsic(intrinsic, &[ty], &[value]).ok()?;
        let inst = self.editor.inst_mut(call.as_inst()?);
        inst.op = inst.op.with_flags(flags);
        Some(call)
    }

    /// The struct that the instruction gives. Users that only take it apart get the members, and need no struct.
    pub(super) fn members(&mut self, members: &[Value]) -> Value {
        let (body, module) = (self.editor.body(), self.editor.module());
        let mut needs_struct = false;
        for used in self.editor.uses(self.inst) {
            let member = match body.inst(used.user).op {
                Op::ExtractValue(path) => module.words(path).first().and_then(|&index| members.get(index as usize)),
                _ => None,
            };
            needs_struct |= member.is_none();
            self.edits.replacements.extend(member.map(|&member| (used.user, member)));
        }
        let mut whole = self.undef(self.ty);
        for (index, &member) in (0..).zip(members).filter(|_| needs_struct) {
            whole = self.build().insert_value(whole, member, &[index]);
        }
        whole
    }
}

/// Types and constants.
impl Emitter<'_, '_> {
    pub(super) fn module(&self) -> &Module {
        self.editor.module()
    }

    pub(super) fn type_of(&self, value: Value) -> TypeId {
        self.editor.type_of(value)
    }

    /// The width of an integer type, or of the lanes of a vector of integers.
    pub(super) fn bits(&self, ty: TypeId) -> Option<u32> {
        self.module().int_bits(self.module().scalar_type(ty))
    }

    pub(super) fn width(&self, value: Value) -> Option<u32> {
        self.bits(self.type_of(value))
    }

    pub(super) fn lane_count(&self, ty: TypeId) -> Option<u32> {
        self.module().vector_len(ty).map(|(len, _)| len)
    }

    /// The integer type of this width, as a vector if `shape` is one.
    pub(super) fn ints_like(&mut self, shape: TypeId, bits: u32) -> TypeId {
        self.build().ints_like(shape, bits)
    }

    pub(super) fn zero(&mut self, ty: TypeId) -> Value {
        self.editor.module_mut().zero(ty)
    }

    pub(super) fn undef(&mut self, ty: TypeId) -> Value {
        self.editor.module_mut().intern_const(ty, Const::Undef)
    }

    /// What an expansion returns for an instruction that has no result.
    pub(super) fn nothing(&mut self) -> Value {
        self.undef(TypeId::I1)
    }

    /// A scalar, or a vector with it in every lane. The lanes are spelled out, because `splat` is a recent form.
    pub(super) fn splat(&mut self, ty: TypeId, contents: Const<'_>) -> Value {
        crate::constants::splat(self.editor.module_mut(), ty, contents)
    }

    pub(super) fn int(&mut self, ty: TypeId, value: u64) -> Value {
        self.splat(ty, Const::Int(value))
    }

    pub(super) fn signed_int(&mut self, ty: TypeId, value: i64) -> Value {
        self.bit_pattern(ty, |bit| value >> bit.min(63) & 1 == 1)
    }

    /// The integer that has the bits for which `is_set` holds.
    pub(super) fn bit_pattern(&mut self, ty: TypeId, is_set: impl Fn(u32) -> bool) -> Value {
        let bits = self.bits(ty).unwrap_or(1);
        let mut words: SmallVec<[u64; 2]> = SmallVec::from_elem(0, bits.div_ceil(64).max(1) as usize);
        (0..bits).filter(|&bit| is_set(bit)).for_each(|bit| words[bit as usize / 64] |= 1 << (bit % 64));
        let contents = match words[..] {
            [word] => Const::Int(word),
            _ => Const::WideInt(self.editor.module_mut().intern_words(&words)),
        };
        self.splat(ty, contents)
    }

    /// The least and the greatest integer of a type.
    pub(super) fn range_of(&mut self, ty: TypeId, signed: bool) -> [Value; 2] {
        let sign = self.bits(ty).filter(|_| signed).map(|bits| bits - 1);
        [true, false].map(|is_least| self.bit_pattern(ty, |bit| (Some(bit) == sign) == is_least))
    }

    /// A constant vector of integers.
    pub(super) fn int_vector(&mut self, element: TypeId, lanes: impl Iterator<Item = u64>) -> Value {
        let module = self.editor.module_mut();
        let lanes: Vec<Value> = lanes.map(|lane| module.int(element, lane)).collect();
        let ty = module.intern_type(Type::Vector { len: lanes.len() as u32, element, scalable: false });
        module.intern_const(ty, Const::Aggregate(&lanes))
    }
}

/// Control flow.
impl Emitter<'_, '_> {
    /// Emits `then` so that it runs only if `condition` holds. Gives its result if it ran, or else `otherwise`.
    pub(super) fn when(
        &mut self,
        condition: Value,
        otherwise: Option<Value>,
        then: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        match self.module().as_int(condition) {
            Some(0) => return otherwise.unwrap_or_else(|| self.nothing()),
            Some(_) => return then(self),
            None => self.detach(),
        }
        let (after, fork) = (self.next, self.block());
        self.next = self.editor.insert_if_then(condition, after);
        let (result, arm) = (then(self), self.block());
        self.next = after;
        let ty = self.type_of(result);
        otherwise.map_or(result, |otherwise| self.build().phi(ty, &[(result, arm), (otherwise, fork)]))
    }

    /// Emits a loop that runs at least once. `step` takes the state, and gives the next one and whether to stop.
    ///
    /// The result is the state that the last round gave.
    pub(super) fn repeat(&mut self, first: Value, step: impl FnOnce(&mut Self, Value) -> (Value, Value)) -> Value {
        self.detach();
        let (after, entrance, ty) = (self.next, self.block(), self.type_of(first));
        let header = self.editor.split_block(after);
        let exit = self.editor.split_block(after);
        self.next = self.editor.body().last_inst(header).unwrap_or(after);
        let state = self.build().phi(ty, &[(first, entrance)]);
        let (next_state, is_done) = step(self, state);
        let latch = self.block();
        self.editor.add_incoming(state, next_state, latch);
        self.editor.set_operands(self.next, &[is_done, exit.into(), header.into()]);
        self.next = after;
        next_state
    }

    fn block(&self) -> BlockId {
        self.editor.body().block_of(self.next).expect("the instruction to add before is in a block")
    }

    /// Moves the instruction and what follows it to a block of their own, so that later splits move only one branch.
    fn detach(&mut self) {
        if self.next == self.inst {
            let head = self.block();
            if self.editor.body().entry() == Some(head) {
                self.hoist_allocas(head);
            }
            self.editor.split_block(self.inst);
            self.next = self.editor.body().last_inst(head).unwrap_or(self.inst);
        }
    }

    /// A stack slot has a fixed place only if it is in the entry block, so a split must not move one out of there.
    fn hoist_allocas(&mut self, entry: BlockId) {
        if core::mem::replace(&mut self.edits.has_hoisted_allocas, true) {
            return;
        }
        let body = self.editor.body();
        let is_fixed_slot = |&inst: &InstId| {
            matches!(body.inst(inst).op, Op::Alloca(slot) if !slot.inalloca)
                && body.operands(inst).iter().all(|count| count.is_constant())
        };
        let mut rest = body.block_insts(entry).skip_while(is_fixed_slot);
        let Some(first) = rest.next() else { return };
        for slot in rest.filter(is_fixed_slot).collect::<Vec<_>>() {
            self.editor.move_before(slot, first);
        }
    }
}
