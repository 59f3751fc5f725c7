//! Instructions by the roles of their operands, so that a pass need not know operand positions.
//!
//! Each `as_` method answers `None` for another kind of instruction, and for one whose operands are malformed.

use crate::{
    Access, Attr, AttrKind, BlockId, Body, Call, CallForm, Const, DebugRecord, GlobalId, InstId, MetaId, Module, Op,
    Slot, StrId, TypeId, Value,
};

/// A `phi`, from [`Body::as_phi`].
#[derive(Clone, Copy, Debug)]
pub struct Phi<'b> {
    entries: &'b [[Value; 2]],
}

impl<'b> Phi<'b> {
    /// Each value with the block that it comes from. A block appears once for each edge from it.
    pub fn incoming(self) -> impl DoubleEndedIterator<Item = (Value, BlockId)> + Clone + use<'b> {
        value_block_pairs(self.entries)
    }

    /// The value that comes from `source`. This searches the entries.
    pub fn value_from(self, source: BlockId) -> Option<Value> {
        self.incoming().find_map(|(value, block)| (block == source).then_some(value))
    }
}

/// A `br`, from [`Body::as_branch`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Branch {
    /// `br label %target`
    Always(BlockId),
    /// `br i1 %condition, label %then, label %otherwise`
    Conditional {
        /// The `i1` that decides.
        condition: Value,
        /// Where control goes if the condition is true.
        then: BlockId,
        /// Where control goes if the condition is false.
        otherwise: BlockId,
    },
}

/// A `switch`, from [`Body::as_switch`].
#[derive(Clone, Copy, Debug)]
pub struct Switch<'b> {
    /// The integer that is compared with the cases.
    pub value: Value,
    /// Where control goes if no case matches.
    pub default: BlockId,
    cases: &'b [[Value; 2]],
}

impl<'b> Switch<'b> {
    /// Each case's constant with its target.
    pub fn cases(self) -> impl DoubleEndedIterator<Item = (Value, BlockId)> + Clone + use<'b> {
        value_block_pairs(self.cases)
    }

    /// Where control goes when the value is `constant`, which must be a plain integer of the same type.
    pub fn target_for(self, constant: Value) -> BlockId {
        self.cases().find(|&(case, _)| case == constant).map_or(self.default, |(_, target)| target)
    }
}

fn value_block_pairs(pairs: &[[Value; 2]]) -> impl DoubleEndedIterator<Item = (Value, BlockId)> + Clone {
    pairs.iter().filter_map(|&[value, block]| Some((value, block.as_block()?)))
}

/// A `call`, `invoke` or `callbr`, from [`Body::as_call`].
#[derive(Clone, Copy, Debug)]
pub struct CallSite<'a> {
    /// The signature, attributes, calling convention and form.
    pub call: Call,
    /// What is called: a function, a pointer or inline assembly.
    pub callee: Value,
    /// The arguments. Argument `n` is operand `n + 1` of the instruction.
    pub args: &'a [Value],
    bundled: &'a [Value],
    successors: &'a [Value],
    module: &'a Module,
}

impl<'a> CallSite<'a> {
    /// The function that is called, if the call names it without a cast and has the function's own signature.
    ///
    /// [`Body::direct_callee`] also looks through casts.
    pub fn function(&self) -> Option<GlobalId> {
        self.callee.as_global().filter(|&callee| {
            let callee = self.module.global(callee);
            callee.is_function() && callee.value_type() == self.call.signature
        })
    }

    /// The name of the intrinsic that is called, without `llvm.`, such as `memcpy.p0.p0.i64`.
    pub fn intrinsic_name(&self) -> Option<&'a [u8]> {
        self.module.global_name(self.function()?).strip_prefix(b"llvm.")
    }

    /// An attribute of the call or, if the call lacks it, of the [function](Self::function) that is called.
    pub fn attr(&self, slot: Slot, kind: AttrKind) -> Option<Attr> {
        let of_callee = || self.module.find_attr(self.module.global(self.function()?).attrs, slot, kind);
        self.module.find_attr(self.call.attrs, slot, kind).or_else(of_callee)
    }

    /// The alignment in bytes that the call, or else the function that is called, states for an argument.
    pub fn arg_align(&self, position: u32) -> Option<u64> {
        match self.attr(Slot::Param(position), AttrKind::ALIGN)? {
            Attr::Int(_, bytes) => Some(bytes),
            _ => None,
        }
    }

    /// Whether the callee is inline assembly.
    pub fn is_inline_asm(&self) -> bool {
        matches!(self.module.as_constant(self.callee), Some(Const::InlineAsm(_)))
    }

    /// Whether the call as a whole, or the function that is called, has an attribute such as `nounwind`.
    pub fn has_function_attr(&self, kind: AttrKind) -> bool {
        self.attr(Slot::Function, kind).is_some()
    }

    /// Each operand bundle's tag with its operands.
    pub fn bundles(&self) -> impl Iterator<Item = (StrId, &'a [Value])> + use<'a> {
        let mut rest = self.bundled;
        let bundles = self.module.bundles(self.call.bundles).iter();
        bundles.map_while(move |bundle| Some((bundle.tag, rest.split_off(..bundle.len as usize)?)))
    }

    /// Where an `invoke` goes when the callee returns, or where a `callbr` goes by default.
    pub fn normal_target(&self) -> Option<BlockId> {
        self.successors.first()?.as_block()
    }

    /// Where an `invoke` goes when the callee unwinds.
    pub fn unwind_target(&self) -> Option<BlockId> {
        self.successors.last().filter(|_| self.call.form == CallForm::Invoke)?.as_block()
    }
}

/// A `load`, `store`, `atomicrmw` or `cmpxchg`, from [`Body::as_memory_access`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemoryAccess {
    /// The address.
    pub pointer: Value,
    /// The position of the address among the operands, for [`Editor::set_operand`](crate::edit::Editor::set_operand).
    pub pointer_position: usize,
    /// The value that is stored, or that `atomicrmw` combines with memory. Only a `load` has none.
    pub stored: Option<Value>,
    /// The alignment, `volatile` and the atomic ordering.
    pub access: Access,
    result: TypeId,
}

impl MemoryAccess {
    /// The type of the value in memory.
    pub fn value_type(&self, module: &Module, body: &Body) -> TypeId {
        self.stored.map_or(self.result, |stored| body.type_of(module, stored))
    }

    /// Whether the access is neither volatile nor atomic.
    pub fn is_simple(&self) -> bool {
        !self.access.volatile && self.access.atomic.is_none()
    }
}

/// A debug record or a call of `llvm.dbg.*` that says where a source variable is, from [`Body::as_debug_variable`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DebugVariable {
    /// The kind of the record. For a call, this is the kind of record that replaced the intrinsic. `llvm.dbg.addr`
    /// counts as a declare.
    pub kind: DebugRecord,
    /// The variable's value or, for a declare, its address: a local value, metadata, or an [`Op::ArgList`].
    pub value: Value,
    /// The position of `value` among the operands.
    pub value_position: usize,
    /// The `DILocalVariable`.
    pub variable: MetaId,
    /// The `DIExpression`.
    pub expression: MetaId,
}

/// Instructions by role. Each method answers `None` for another kind of instruction.
impl Body {
    /// The instruction as a `phi`.
    pub fn as_phi(&self, inst: InstId) -> Option<Phi<'_>> {
        matches!(self.inst(inst).op, Op::Phi(_)).then(|| Phi { entries: self.operands(inst).as_chunks().0 })
    }

    /// The instruction as a `br`.
    pub fn as_branch(&self, inst: InstId) -> Option<Branch> {
        match (&self.inst(inst).op, self.operands(inst)) {
            (Op::Br, [target]) => target.as_block().map(Branch::Always),
            (Op::Br, &[condition, then, otherwise]) => {
                Some(Branch::Conditional { condition, then: then.as_block()?, otherwise: otherwise.as_block()? })
            }
            _ => None,
        }
    }

    /// The instruction as a `switch`.
    pub fn as_switch(&self, inst: InstId) -> Option<Switch<'_>> {
        let (Op::Switch, [value, default, cases @ ..]) = (&self.inst(inst).op, self.operands(inst)) else {
            return None;
        };
        Some(Switch { value: *value, default: default.as_block()?, cases: cases.as_chunks().0 })
    }

    /// The instruction as a `call`, `invoke` or `callbr`.
    #[inline]
    pub fn as_call<'a>(&'a self, module: &'a Module, inst: InstId) -> Option<CallSite<'a>> {
        let Op::Call(call) = self.inst(inst).op else { return None };
        let split = module.call_operands(&call, self.operands(inst))?;
        let (callee, args, bundled, successors) = (split.callee, split.args, split.bundled, split.successors);
        Some(CallSite { call, callee, args, bundled, successors, module })
    }

    /// The instruction as a `load`, `store`, `atomicrmw` or `cmpxchg`.
    pub fn as_memory_access(&self, inst: InstId) -> Option<MemoryAccess> {
        let (pointer, pointer_position, stored, access) = match (self.inst(inst).op, self.operands(inst)) {
            (Op::Load(access), &[pointer]) => (pointer, 0, None, access),
            (Op::Store(access), &[value, pointer]) => (pointer, 1, Some(value), access),
            (Op::AtomicRmw(_, access), &[pointer, value]) => (pointer, 0, Some(value), access),
            (Op::CmpXchg(exchange), &[pointer, _, new]) => (pointer, 0, Some(new), exchange.access),
            _ => return None,
        };
        Some(MemoryAccess { pointer, pointer_position, stored, access, result: self.inst(inst).ty })
    }

    /// The instruction as the location of a source variable, whether it is a debug record or calls a debug intrinsic.
    ///
    /// Debug info from before release 3.6 has no expressions, and is not recognised.
    pub fn as_debug_variable(&self, module: &Module, inst: InstId) -> Option<DebugVariable> {
        let (kind, operands, value_position) = match self.inst(inst).op {
            Op::DebugRecord(kind) => (kind, self.operands(inst), 0),
            _ => {
                let site = self.as_call(module, inst)?;
                let kind = match module.global_name(site.function()?) {
                    b"llvm.dbg.addr" => DebugRecord::Declare,
                    name => DebugRecord::of_intrinsic(name).filter(|&kind| kind != DebugRecord::Label)?,
                };
                (kind, site.args, 1)
            }
        };
        // Before release 6, `llvm.dbg.value` has four arguments, of which the second is an offset.
        let (&[value, _, variable, expression] | &[value, variable, expression, ..]) = operands else { return None };
        let (variable, expression) = (variable.as_meta()?, expression.as_meta()?);
        Some(DebugVariable { kind, value, value_position, variable, expression })
    }

    /// Whether the instruction is a debug record or calls a [debug intrinsic](Module::is_debug_intrinsic). A pass should
    /// make the same changes to the code whether or not such instructions are present.
    #[inline]
    pub fn is_debug_inst(&self, module: &Module, inst: InstId) -> bool {
        match &self.inst(inst).op {
            Op::DebugRecord(_) => true,
            Op::Call(call) if call.form.successor_count() == 0 => {
                let callee = self.operands(inst).first().and_then(|callee| callee.as_global());
                callee.is_some_and(|callee| module.is_debug_intrinsic(callee))
            }
            _ => false,
        }
    }

    /// The phis at the start of `block`.
    pub fn phis(&self, block: BlockId) -> impl Iterator<Item = InstId> {
        self.block_insts(block).take_while(|&inst| matches!(self.inst(inst).op, Op::Phi(_)))
    }

    /// The first instruction of `block` that other code may be inserted before: the one after its phis and its pad.
    ///
    /// There is none if nothing follows those yet, or if the block is a `catchswitch`, which allows no other code.
    pub fn first_insertion_point(&self, block: BlockId) -> Option<InstId> {
        let first = self.block_insts(block).find(|&inst| !matches!(self.inst(inst).op, Op::Phi(_)))?;
        let mut from_first = core::iter::successors(Some(first), |&inst| self.next_inst(inst));
        // Debug records may stand between the phis and the pad.
        match from_first.find(|&inst| !matches!(self.inst(inst).op, Op::DebugRecord(_))) {
            Some(pad) if self.inst(pad).op.is_exception_pad() => self.next_inst(pad),
            _ => Some(first),
        }
    }
}
