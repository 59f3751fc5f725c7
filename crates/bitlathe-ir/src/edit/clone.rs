//! Copying a whole function, with the same signature or another.

use alloc::vec::Vec;

use hashbrown::HashMap;

use super::addressed::AddressedBlocks;
use super::builder::Builder;
use super::copy::ValueMap;
use super::editor::Editor;
use super::nodes::NodeMap;
use crate::{
    AttrKind, BlockId, Const, Field, GlobalId, InstId, Linkage, MemoryEffects, Meta, MetaId, Module, NodeKind, Op,
    Slot, TypeId, Value, Visibility,
};

/// The attachments of a function that describe its signature, by the start of their names.
const SIGNATURE_ATTACHMENTS: [&[u8]; 5] = [b"kernel_arg_", b"type", b"kcfi_type", b"func_sanitize", b"callback"];

/// The attachments of an instruction that can lead to debug info, or that loop hints refer to.
const LOCAL_ATTACHMENTS: [&str; 4] = ["llvm.loop", "llvm.access.group", "llvm.mem.parallel_loop_access", "DIAssignID"];

impl Module {
    /// Adds a copy of the function `source` that has type `signature`, and returns it. A taken name gets a suffix.
    ///
    /// `argument` is called with the position of each parameter of `source`, and gives the value that stands for it: one of
    /// the copy's own arguments, a constant, or the result of instructions that it adds at the start of the copy. If the
    /// copy returns `void`, returned values are dropped. For any other new result type, the caller must rewrite each `ret`.
    ///
    /// - The copy of a definition is `internal` and in no comdat. Recursive calls still go to `source`.
    /// - A parameter's name and attributes follow it to an argument of the same type. Attributes and attachments that the
    ///   new signature could make untrue are left out.
    /// - The copy gets its own subprogram, scopes and variables in the debug info.
    /// - A `blockaddress` of `source` in the copied code names the copied block. One in a variable's initializer does not.
    ///
    /// ```
    /// use bitlathe_ir::{TypeId, Value};
    ///
    /// let mut module = bitlathe_ir::text::parse(b"
    ///     define i32 @scale(i32 %factor, i32 noundef %x) {
    ///       %y = mul i32 %x, %factor
    ///       ret i32 %y
    ///     }")?;
    /// let (scale, signature) = (module.find_global("scale").unwrap(), module.function_type(TypeId::I32, &[TypeId::I32]));
    /// module.clone_function(scale, "triple", signature, |build, position| match position {
    ///     0 => build.int(TypeId::I32, 3),
    ///     _ => Value::arg(0),
    /// });
    /// let text = bitlathe_ir::text::print(&module)?;
    /// assert!(text.contains("define internal i32 @triple(i32 noundef %x) {\n  %y = mul i32 %x, 3"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Panics
    /// If `source` is not a function.
    pub fn clone_function(
        &mut self,
        source: GlobalId,
        name: impl AsRef<[u8]>,
        signature: TypeId,
        mut argument: impl FnMut(&mut Builder<'_, '_>, u32) -> Value,
    ) -> GlobalId {
        let mut global = self.global(source).with_value_type(signature);
        let is_definition = self.body(source).is_some();
        if is_definition {
            (global.linkage, global.visibility) = (Linkage::Internal, Visibility::Default);
            (global.dll_storage, global.comdat) = (None, None);
        }
        let name = self.intern_str(name);
        let copy = self.add_global(global.with_name(name));
        let count = self.params_of(source).len();
        self.edit(copy, |editor| {
            let start = editor.append_block();
            let arguments: Vec<Value> = (0..count as u32).map(|old| argument(&mut editor.at_end(start), old)).collect();
            adapt_header(editor, source, &arguments);
            let mut map = ValueMap::default();
            (0..).zip(arguments).for_each(|(old, value)| map.insert(Value::arg(old), value));
            if let Some(&entry) = editor.copy_body(source, &mut map, None).first() {
                join_start(editor, start, entry);
                adapt_code(editor, source, &map);
            }
        });
        if !is_definition {
            self.take_body(copy);
        }
        copy
    }
}

/// Gives the copy the attributes, attachments and parameter names of `source` that still apply.
fn adapt_header(editor: &mut Editor<'_>, source: GlobalId, arguments: &[Value]) {
    let (module, copy) = (editor.module(), editor.function());
    let (old, new) = (*module.global(source), *module.global(copy));
    let (Some(old_type), Some(new_type)) = (module.signature(old.value_type()), module.signature(new.value_type()))
    else {
        return;
    };
    let new_position = |old: u32| {
        let new = arguments.get(old as usize)?.as_arg()?;
        (new_type.params.get(new as usize) == old_type.params.get(old as usize)).then_some(new)
    };
    let moves: Vec<Option<u32>> = (0..arguments.len() as u32).map(new_position).collect();
    let is_same = old.value_type() == new.value_type() && (0..).zip(&moves).all(|(old, &new)| new == Some(old));
    let keeps_result = old_type.result == new_type.result;
    // Memory that was reached through an argument may now be reached another way, and the added code may touch more.
    let is_lost_pointer = |(&ty, new): (&TypeId, &Option<u32>)| new.is_none() && module.address_space(ty).is_some();
    let keeps_effects = !old_type.params.iter().zip(&moves).any(is_lost_pointer)
        && editor
            .body()
            .insts()
            .all(|inst| !editor.body().may_read_memory(module, inst) && !editor.body().has_side_effects(module, inst));

    for (old, new) in (0..).zip(&moves) {
        if let (Some(new), Some(body)) = (*new, editor.module().body(source)) {
            let name = body.name(Value::arg(old));
            editor.body.set_name(Value::arg(new), name);
        }
    }
    let module = editor.module_mut();
    let new_slot = |slot| match slot {
        Slot::Function => Some(slot),
        Slot::Return => keeps_result.then_some(slot),
        Slot::Param(old) => moves.get(old as usize).copied().flatten().map(Slot::Param),
    };
    let sets: Vec<_> = module.attrs(old.attrs).iter().filter_map(|&(slot, set)| Some((new_slot(slot)?, set))).collect();
    let attrs = module.intern_attrs(&sets);
    let attrs = module.filter_attrs(attrs, |slot, attr| match (attr.kind(), slot) {
        (Some(AttrKind::ALLOCSIZE | AttrKind::ALLOCKIND), _) => is_same,
        (Some(AttrKind::RETURNED), _) => keeps_result,
        // Only the first two parameters may be `sret`, and then the result must be `void`.
        (Some(AttrKind::SRET), Slot::Param(position)) => position < 2 && keeps_result,
        _ => true,
    });
    let more = if keeps_effects { MemoryEffects::NONE } else { MemoryEffects::ANY };
    module.global_mut(copy).attrs = module.with_more_memory_effects(attrs, more);
    let applies = |kind: &[u8]| is_same || !SIGNATURE_ATTACHMENTS.iter().any(|start| kind.starts_with(start));
    module.global_mut(copy).attachments = module.filter_attachments(old.attachments, applies);
}

/// Makes one block of the code that computes the arguments and the copied entry, so that its allocas stay static.
fn join_start(editor: &mut Editor<'_>, start: BlockId, entry: BlockId) {
    let name = editor.body().name(entry.into());
    editor.body.set_name(start.into(), name);
    editor.at_end(start).br(entry);
    // The address of an entry block cannot be taken.
    editor.merge_into_predecessor(entry, &AddressedBlocks::default());
}

/// Makes the copied code refer to the copy, where it referred to the blocks or the debug info of `source`.
fn adapt_code(editor: &mut Editor<'_>, source: GlobalId, map: &ValueMap) {
    let (module, copy) = (editor.module(), editor.function());
    let returns_void = module.signature(editor.body().signature()).is_some_and(|new| new.result == TypeId::VOID);
    let subprogram = module.subprogram_of(source).map(|subprogram| subprogram.metadata().id());
    let mut debug_info = DebugInfoCopy { subprogram, nodes: NodeMap::default(), is_local: HashMap::new() };
    let mut addresses = AddressCopy { source, copy, map, constants: HashMap::new() };
    debug_info.attach_subprogram(editor.module_mut(), copy);
    for inst in editor.body().insts().collect::<Vec<_>>() {
        if returns_void && editor.body().inst(inst).op == Op::Ret {
            editor.set_operands(inst, &[]);
        }
        debug_info.adapt(editor, inst);
        for position in 0..editor.body().operands(inst).len() {
            let operand = editor.body().operands(inst)[position];
            let adapted = addresses.of(editor.module_mut(), operand);
            if adapted != operand {
                editor.set_operand(inst, position, adapted);
            }
        }
    }
}

/// Rewrites the constants that hold a `blockaddress` of the source function.
struct AddressCopy<'a> {
    source: GlobalId,
    copy: GlobalId,
    map: &'a ValueMap,
    constants: HashMap<Value, Value>,
}

impl AddressCopy<'_> {
    fn of(&mut self, module: &mut Module, root: Value) -> Value {
        let mut stack: Vec<_> = root.as_const().map(|id| (id, false)).into_iter().collect();
        while let Some((id, has_operands_done)) = stack.pop() {
            let (constant, ty) = (module.constant(id), module.const_type(id));
            let adapted = match constant {
                _ if self.constants.contains_key(&Value::from(id)) => continue,
                Const::BlockAddress(function, block) if function == self.source => {
                    let block = self.map.get(block).and_then(Value::as_block).unwrap_or(block);
                    module.intern_const(ty, Const::BlockAddress(self.copy, block))
                }
                _ if constant.operands().is_empty() => continue,
                _ if !has_operands_done => {
                    stack.push((id, true));
                    stack.extend(constant.operands().iter().filter_map(|operand| Some((operand.as_const()?, false))));
                    continue;
                }
                _ => {
                    let operands: Vec<Value> = constant.operands().iter().map(|&operand| self.known(operand)).collect();
                    let contents = constant.with_operands(&operands);
                    module.intern_const(ty, contents)
                }
            };
            self.constants.insert(id.into(), adapted);
        }
        self.known(root)
    }

    fn known(&self, value: Value) -> Value {
        self.constants.get(&value).copied().unwrap_or(value)
    }
}

/// Copies the debug info that belongs to one function. Types, units and the scopes of inlined callees stay shared.
struct DebugInfoCopy {
    subprogram: Option<MetaId>,
    nodes: NodeMap,
    /// Whether a node's chain of scopes leads to the subprogram.
    is_local: HashMap<MetaId, bool>,
}

impl DebugInfoCopy {
    fn attach_subprogram(&mut self, module: &mut Module, function: GlobalId) {
        let Some(original) = self.subprogram else { return };
        let copy = self.copy(module, original);
        let Some(mut node) = module.node(copy).map(|node| node.to_buf()) else { return };
        node.set_distinct(true);
        // A subprogram may retain only what lies in its own scopes, and local types stay with the original.
        if let Some(retained) = node.as_node().reference(Field::RetainedNodes).and_then(|list| module.node(list)) {
            let is_copied = |&entry: &Option<MetaId>| entry.is_some_and(|entry| self.nodes.get(entry) != Some(entry));
            let own: Vec<_> = retained.operands().filter(is_copied).collect();
            node.set_reference(Field::RetainedNodes, Some(module.add_tuple(own)));
        }
        // In release 3.7 the subprogram points to its function. Later it is the other way round.
        if node.as_node().reference(Field::Function).is_some() {
            node.set_reference(Field::Function, Some(module.add_meta(Meta::Value(function.into()))));
        } else {
            let (kind, attachments) = (module.intern_str("dbg"), module.global(function).attachments);
            module.global_mut(function).attachments = module.with_attachment(attachments, kind, Some(copy));
        }
        module.set_meta(copy, node.as_meta());
        self.list_in_unit(module, original, copy);
    }

    /// Before release 3.9, a compile unit lists its subprograms.
    fn list_in_unit(&self, module: &mut Module, original: MetaId, copy: MetaId) {
        for unit in module.find_named_metadata("llvm.dbg.cu").unwrap_or_default().to_vec() {
            let list = module.node(unit).and_then(|unit| module.node(unit.reference(Field::Subprograms)?));
            if let Some(list) = list.filter(|list| list.operands().any(|entry| entry == Some(original))) {
                let longer: Vec<_> = list.operands().chain([Some(copy)]).collect();
                let longer = module.add_tuple(longer);
                module.set_node_reference(unit, Field::Subprograms, Some(longer));
            }
        }
    }

    fn adapt(&mut self, editor: &mut Editor<'_>, inst: InstId) {
        let location = editor.body().inst(inst).location;
        editor.inst_mut(inst).location = location.map(|location| self.copy(editor.module_mut(), location));
        editor.map_attachments(inst, &LOCAL_ATTACHMENTS, |module, node| self.copy(module, node));
        if editor.body().is_debug_inst(editor.module(), inst) {
            editor.map_metadata_operands(inst, |module, node| self.copy(module, node));
        }
    }

    fn copy(&mut self, module: &mut Module, root: MetaId) -> MetaId {
        // Debug info from before release 3.7 is all tuples, in which nothing tells a local scope from a type.
        let has_debug_nodes = module.dialect().has(crate::Feature::DebugNodes);
        self.nodes.copy(module, root, |module, id| {
            let is_own = match module.node(id)?.kind() {
                NodeKind::Tuple | NodeKind::Location | NodeKind::AssignId => has_debug_nodes,
                _ => leads_to(module, id, self.subprogram, &mut self.is_local),
            };
            (!is_own).then_some(id)
        })
    }
}

/// Whether `start` is `subprogram`, or a local scope, variable, label or import inside it.
fn leads_to(module: &Module, start: MetaId, subprogram: Option<MetaId>, known: &mut HashMap<MetaId, bool>) -> bool {
    use NodeKind::{ImportedEntity, Label, LexicalBlock, LexicalBlockFile, LocalVariable};
    let (mut chain, mut next) = (Vec::new(), Some(start));
    let answer = loop {
        let Some(id) = next else { break false };
        if let Some(&answer) = known.get(&id).or((next == subprogram).then_some(&true)) {
            break answer;
        }
        // Each scope is recorded as not local before it is followed, so that the walk ends if the scopes form a cycle.
        known.insert(id, false);
        chain.push(id);
        let node = module.node(id);
        let local = node.filter(|node| {
            matches!(node.kind(), LexicalBlock | LexicalBlockFile | LocalVariable | Label | ImportedEntity)
        });
        next = local.and_then(|node| node.reference(Field::Scope));
    };
    known.extend(chain.into_iter().map(|id| (id, answer)));
    answer
}
