//! Copying the blocks of one function into another.

use alloc::vec::Vec;

use hashbrown::HashMap;

use super::editor::Editor;
use crate::{BlockId, Body, GlobalId, Id, InstId, Op, Value};

/// Says what stands for each value in a copy of code.
#[derive(Clone, Debug, Default)]
pub struct ValueMap {
    values: HashMap<Value, Value>,
}

impl ValueMap {
    /// Makes `copy` stand for `original`.
    pub fn insert(&mut self, original: impl Into<Value>, copy: impl Into<Value>) {
        self.values.insert(original.into(), copy.into());
    }

    /// What stands for `original`, if anything was said about it.
    pub fn get(&self, original: impl Into<Value>) -> Option<Value> {
        self.values.get(&original.into()).copied()
    }
}

/// Copying code.
impl Editor<'_> {
    /// Copies the blocks of `source` into this body, ahead of `next` or at the end, and returns the copies in order.
    ///
    /// Each operand that is in `map` is replaced by what stands for it. So put the arguments of `source` there first;
    /// otherwise the copy uses this function's arguments. The map then gains each instruction and block of `source`.
    ///
    /// Nothing branches to the copy yet, and it still has its `ret`s. Constants, block addresses among them, are not
    /// looked into, and metadata is shared with the original. [`Module::clone_function`](crate::Module::clone_function)
    /// takes care of block addresses and metadata, and a [`NodeMap`](super::NodeMap) helps in other cases. `source` may
    /// be the function that is being edited.
    ///
    /// ```
    /// use bitlathe_ir::edit::ValueMap;
    /// use bitlathe_ir::{TypeId, Value};
    ///
    /// let mut module = bitlathe_ir::text::parse(b"define i32 @square(i32 %x) { %y = mul i32 %x, %x ret i32 %y }")?;
    /// let (square, nine) = (module.find_global("square").unwrap(), module.declare_function("nine", TypeId::I32, &[]));
    /// let mut map = ValueMap::default();
    /// map.insert(Value::arg(0), module.int(TypeId::I32, 3));
    /// module.edit(nine, |editor| editor.copy_body(square, &mut map, None));
    /// assert!(bitlathe_ir::text::print(&module)?.contains("%y = mul i32 3, 3"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Panics
    /// If `next` is not in this body.
    pub fn copy_body(&mut self, source: GlobalId, map: &mut ValueMap, next: Option<BlockId>) -> Vec<BlockId> {
        if source == self.function() {
            return self.copy_blocks(&self.body.clone(), map, next);
        }
        // Copying adds metadata to the module, so the body cannot stay borrowed from it.
        let Some(body) = self.module_mut().take_body(source) else { return Vec::new() };
        let blocks = self.copy_blocks(&body, map, next);
        self.module_mut().set_body(source, body);
        blocks
    }

    fn copy_blocks(&mut self, source: &Body, map: &mut ValueMap, next: Option<BlockId>) -> Vec<BlockId> {
        let mut blocks = Vec::new();
        for original in source.blocks() {
            let block = self.body.create_block();
            self.body.place_block(block, next);
            self.body.set_name(block.into(), source.name(original.into()));
            map.insert(original, block);
            blocks.push(block);
        }

        // An operand may be defined further down. Ids are given out in order, so each copy's id is known in advance.
        let originals = insts_with_argument_lists(source);
        map.values.reserve(originals.len());
        for (&original, index) in originals.iter().zip(self.body.inst_count()..) {
            map.insert(original, InstId::from_index(index));
        }
        let mut operands = Vec::new();
        for original in originals {
            let inst = *source.inst(original);
            operands.clear();
            for (position, &operand) in source.operands(original).iter().enumerate() {
                let value = map.get(operand).unwrap_or_else(|| self.unmapped(source, operand));
                operands.push(self.operand_for(&inst.op, position, value));
            }
            let copy = self.create(inst, &operands);
            self.body.set_name(copy.into(), source.name(original.into()));
            if let Some(block) = source.block_of(original).and_then(|block| map.get(block)?.as_block()) {
                self.body.place_at_end(copy, block);
            }
        }
        blocks
    }

    /// What stands for an operand that is not in the map. Only a malformed body names a block or an instruction that it
    /// does not hold, and such an id would mean something else in this body.
    fn unmapped(&mut self, source: &Body, operand: Value) -> Value {
        if !operand.is_local() || operand.as_arg().is_some() {
            return operand;
        }
        let ty = source.type_of(self.module(), operand);
        self.module_mut().intern_const(ty, crate::Const::Undef)
    }
}

/// The instructions of a body in order, and then the argument lists that they use, which are in no block.
fn insts_with_argument_lists(body: &Body) -> Vec<InstId> {
    let mut insts: Vec<InstId> = body.insts().collect();
    let users = insts.iter().filter(|&&inst| matches!(body.inst(inst).op, Op::Call(_) | Op::DebugRecord(_)));
    let operands = users.flat_map(|&user| body.operands(user)).filter_map(|operand| operand.as_inst());
    let mut lists: Vec<InstId> = operands.filter(|&operand| matches!(body.inst(operand).op, Op::ArgList)).collect();
    lists.sort_unstable();
    lists.dedup();
    insts.append(&mut lists);
    insts
}
