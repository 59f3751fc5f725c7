//! A function's instructions, their operands and their names. Their order is in `layout.rs`.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ops::Range;

use crate::model::code::layout::{BlockNode, Ends, Links};
use crate::model::storage::entity::{Id, IdMap, id};
use crate::model::storage::pool::ItemSpan;
use crate::{AttachmentsId, Call, MetaId, Module, Op, StrId, TypeId, Value, ValueKind};

id! {
    /// An instruction of one body.
    InstId
}

id! {
    /// A basic block of one body.
    BlockId
}

/// An instruction, apart from its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Inst {
    /// What it does.
    pub op: Op,
    /// The type of its result, `void` if it has none.
    pub ty: TypeId,
    /// Its `!dbg` attachment, a `DILocation`.
    pub location: Option<MetaId>,
    /// Its other metadata attachments.
    pub attachments: AttachmentsId,
}

impl Inst {
    /// An instruction without metadata.
    #[inline]
    pub fn new(op: Op, ty: TypeId) -> Self {
        Self { op, ty, location: None, attachments: AttachmentsId::EMPTY }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct InstNode {
    pub(crate) inst: Inst,
    /// Where its operands start among those of the body.
    pub(super) first_operand: u32,
    pub(super) block: Option<BlockId>,
}

/// What an instruction needs besides its node, once its body is no longer packed.
#[derive(Clone, Copy, Debug)]
pub(super) struct InstPlace {
    pub(super) operand_count: u32,
    pub(super) links: Links<InstId>,
}

// This guards the size of an instruction's node. The nodes take most of a module's memory, and filling them takes most
// of the time of reading a body.
const _: () = assert!(size_of::<InstNode>() <= 40);

/// The names of local values. Most producers discard them, so a body allocates this only when a value gets a name.
#[derive(Clone, Debug, Default)]
pub(crate) struct NamesOfLocals {
    pub(crate) args: Vec<StrId>,
    pub(crate) insts: IdMap<InstId, StrId>,
    pub(crate) blocks: IdMap<BlockId, StrId>,
}

/// The code of a function.
///
/// Ids stay valid through every change. A body does not know the users of its values. To find or
/// replace those, open the function in the [editor](crate::edit).
#[derive(Clone, Debug)]
pub struct Body {
    pub(crate) signature: TypeId,
    pub(crate) insts: Vec<InstNode>,
    pub(crate) operands: Vec<Value>,
    /// This is empty while the body is *packed*: every instruction was appended after all others, and none has been
    /// moved, erased or resized. The order of the ids is then the order of the code, and an instruction's operands end
    /// where those of the next one start. Most bodies are only read, linked and written, and stay so
    /// (`tools/speed whole`).
    pub(super) places: Vec<InstPlace>,
    pub(crate) blocks: Vec<BlockNode>,
    pub(crate) block_ends: Ends<BlockId>,
    pub(crate) names: Option<Box<NamesOfLocals>>,
}

impl Body {
    /// A body without blocks, for a function of type `signature`.
    pub fn new(signature: TypeId) -> Self {
        Self {
            signature,
            insts: Vec::new(),
            operands: Vec::new(),
            places: Vec::new(),
            blocks: Vec::new(),
            block_ends: Ends::default(),
            names: None,
        }
    }

    /// Empties the body for a function of type `signature`, keeping its allocations.
    ///
    /// To build many functions, build each in the same body and clone it. The clones take no more memory than they
    /// need.
    pub fn reset(&mut self, signature: TypeId) {
        self.signature = signature;
        self.insts.clear();
        self.operands.clear();
        self.places.clear();
        self.blocks.clear();
        self.block_ends = Ends::default();
        self.names = None;
    }

    /// Makes room for about this many more instructions.
    pub fn reserve(&mut self, insts: usize) {
        self.insts.reserve(insts);
        self.operands.reserve(2 * insts);
    }

    /// The type of the function.
    pub fn signature(&self) -> TypeId {
        self.signature
    }

    /// How many instructions were ever made, erased ones included. Every [`InstId`] has a lower index.
    pub fn inst_count(&self) -> usize {
        self.insts.len()
    }

    /// An upper bound on the number of operands of all instructions together, for sizing a buffer.
    pub fn operand_count(&self) -> usize {
        self.operands.len()
    }

    /// How many blocks were ever made, erased ones included. Every [`BlockId`] has a lower index.
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// An instruction.
    #[inline]
    pub fn inst(&self, id: InstId) -> &Inst {
        &self.insts[id.index()].inst
    }

    /// An instruction, to change.
    #[inline]
    pub fn inst_mut(&mut self, id: InstId) -> &mut Inst {
        &mut self.insts[id.index()].inst
    }

    /// An instruction's operands, in the order that [`Op`] gives.
    #[inline]
    pub fn operands(&self, id: InstId) -> &[Value] {
        &self.operands[self.operand_range(id)]
    }

    /// An instruction's operands, to change.
    #[inline]
    pub fn operands_mut(&mut self, id: InstId) -> &mut [Value] {
        let range = self.operand_range(id);
        &mut self.operands[range]
    }

    /// Where an instruction's operands lie among those of the body.
    #[inline(always)]
    pub(crate) fn operand_range(&self, id: InstId) -> Range<usize> {
        let start = self.insts[id.index()].first_operand as usize;
        start..match (self.places.get(id.index()), self.insts.get(id.index() + 1)) {
            (Some(place), _) => start + place.operand_count as usize,
            (None, Some(next)) => next.first_operand as usize,
            (None, None) => self.operands.len(),
        }
    }

    /// Lets an instruction have more or fewer of the operands that follow its first.
    pub(crate) fn set_operand_count(&mut self, id: InstId, count: usize) {
        self.unpack();
        self.places[id.index()].operand_count = count as u32;
    }

    /// The operands of all [instructions](Self::insts) in order, if the body has them side by side. It does while
    /// instructions were only ever appended, from first to last.
    pub fn operands_in_order(&self) -> Option<&[Value]> {
        self.places.is_empty().then_some(&self.operands)
    }

    /// Every `call`, `invoke` and `callbr` that was made and not erased, in the order of their ids.
    #[inline]
    pub fn calls(&self) -> impl Iterator<Item = (InstId, &Call)> {
        (0..).zip(&self.insts).filter_map(|(index, node)| match &node.inst.op {
            Op::Call(call) => Some((InstId::at(index), call)),
            _ => None,
        })
    }

    /// The same [calls](Self::calls), to change.
    #[inline]
    pub fn calls_mut(&mut self) -> impl Iterator<Item = &mut Call> {
        self.insts.iter_mut().filter_map(|node| match &mut node.inst.op {
            Op::Call(call) => Some(call),
            _ => None,
        })
    }

    /// Gives an instruction other operands, of any number.
    pub fn set_operands(&mut self, id: InstId, operands: &[Value]) {
        let old = self.operands_mut(id);
        if old.len() == operands.len() {
            return old.copy_from_slice(operands);
        }
        // `map_refs` walks the whole vector of operands, abandoned ones included, so those must refer to nothing.
        old.fill(Value::arg(0));
        let fits = old.get_mut(..operands.len()).map(|room| room.copy_from_slice(operands)).is_some();
        self.set_operand_count(id, operands.len());
        if !fits {
            self.insts[id.index()].first_operand = ItemSpan::push(&mut self.operands, operands).start();
        }
    }

    /// Makes an instruction that is in no block yet.
    #[inline]
    pub fn create(&mut self, inst: Inst, operands: &[Value]) -> InstId {
        self.unpack();
        self.places.push(InstPlace { operand_count: operands.len() as u32, links: Links::default() });
        self.push_node(inst, operands, None)
    }

    #[inline(always)]
    pub(super) fn push_node(&mut self, inst: Inst, operands: &[Value], block: Option<BlockId>) -> InstId {
        let id = InstId::from_index(self.insts.len());
        let first_operand = ItemSpan::push(&mut self.operands, operands).start();
        self.insts.push(InstNode { inst, first_operand, block });
        id
    }

    /// Takes an instruction out of its block and blanks it, so that it refers to nothing. Its users are left as they
    /// are.
    pub fn erase(&mut self, id: InstId) {
        self.detach(id);
        self.set_operands(id, &[]);
        self.set_name(id.into(), StrId::EMPTY);
        *self.inst_mut(id) = Inst::new(Op::Unreachable, TypeId::VOID);
    }

    /// The type of any operand of this body. An argument that the function lacks has type `void`.
    #[inline]
    pub fn type_of(&self, module: &Module, value: Value) -> TypeId {
        match value.kind() {
            ValueKind::Inst(id) => self.inst(id).ty,
            ValueKind::Arg(position) => {
                let params = module.signature(self.signature).map_or(&[][..], |signature| signature.params);
                params.get(position as usize).copied().unwrap_or(TypeId::VOID)
            }
            _ => module.type_of(value),
        }
    }

    /// Whether any argument, instruction or block was ever given a name.
    pub fn has_names(&self) -> bool {
        self.names.is_some()
    }

    /// Calls `visit` with each argument, instruction and block that has a name, in the order of their ids. That is much
    /// quicker than asking for the [`name`](Self::name) of each, since few have one.
    pub fn visit_names(&self, mut visit: impl FnMut(Value, StrId)) {
        let Some(names) = &self.names else { return };
        let mut visit_all = |names: &[StrId], value: fn(u32) -> Value| {
            (0..).zip(names).filter(|(_, name)| !name.is_empty()).for_each(|(index, &name)| visit(value(index), name));
        };
        visit_all(&names.args, Value::arg);
        visit_all(names.insts.stored(), |index| InstId::at(index).into());
        visit_all(names.blocks.stored(), |index| BlockId::at(index).into());
    }

    /// The name of an argument, an instruction or a block; empty if it has none.
    #[inline]
    pub fn name(&self, value: Value) -> StrId {
        let Some(names) = &self.names else { return StrId::EMPTY };
        match value.kind() {
            ValueKind::Arg(position) => names.args.get(position as usize).copied().unwrap_or_default(),
            ValueKind::Inst(id) => names.insts[id],
            ValueKind::Block(id) => names.blocks[id],
            _ => StrId::EMPTY,
        }
    }

    /// Removes the names of all arguments, instructions and blocks.
    pub fn clear_names(&mut self) {
        self.names = None;
    }

    /// Names an argument, an instruction or a block. Names may repeat: LLVM's reader tells them apart with a suffix.
    ///
    /// # Panics
    /// If `value` is none of those.
    pub fn set_name(&mut self, value: Value, name: StrId) {
        if name == self.name(value) {
            return;
        }
        let names = self.names.get_or_insert_default();
        match value.kind() {
            ValueKind::Arg(position) => {
                let position = position as usize;
                names.args.resize(names.args.len().max(position + 1), StrId::EMPTY);
                names.args[position] = name;
            }
            ValueKind::Inst(id) => names.insts[id] = name,
            ValueKind::Block(id) => names.blocks[id] = name,
            _ => panic!("{value:?} is not local to a body"),
        }
    }
}
