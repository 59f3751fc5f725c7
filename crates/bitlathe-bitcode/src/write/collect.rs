//! The pass that finds everything a module uses, and numbers it.
//!
//! Numbers follow the order of first use, and never the module's own ids. Equal modules therefore give equal bytes,
//! however they were built.
//!
//! A constant is *shared* if it goes in the module's constants block. Any other is written in each body that uses it.

use alloc::vec::Vec;

use bitlathe_ir::{
    AttachmentsId, AttrsId, Body, BundlesId, Const, ConstId, Field, Global, GlobalId, GlobalKind, IdMap, IdSet, Inst,
    Mapper, Meta, MetaId, Module, Node, Op, StrId, TypeId, Value,
};

use super::body::arg_list;
use super::globals::has_implied_comdat;
use super::numbering::{FIXED_SCOPES, Numbering};
use super::type_order::TypeOrder;
use crate::error::{Result, error};
use crate::release::RecordForms;

/// A constant with more bytes than this is written once for the module if several functions use it.
const SHARED_BYTES: usize = 256;

pub(super) fn number(module: &Module, forms: RecordForms) -> Result<Numbering> {
    let mut collector = Collector {
        module,
        forms,
        numbering: Numbering::default(),
        function: None,
        first_users: IdMap::default(),
        last_users: IdMap::default(),
        attachments: IdSet::default(),
        open_nodes: IdSet::default(),
        unvisited_nodes: Vec::new(),
        unvisited_constants: Vec::new(),
        type_order: TypeOrder::default(),
        meta_stack: Vec::new(),
        meta_groups: Default::default(),
        operands: Vec::new(),
    };
    collector.everything()?;
    Ok(collector.finish())
}

/// The order of metadata in the file. LLVM's reader is fastest if only distinct nodes refer forward.
enum MetaGroup {
    Strings,
    Values,
    DistinctNodes,
    UniquedNodes,
}

struct Collector<'a> {
    module: &'a Module,
    forms: RecordForms,
    numbering: Numbering,
    /// The function whose body is being visited.
    function: Option<GlobalId>,
    /// For each constant that is not shared, the first function that uses it.
    first_users: IdMap<ConstId, Option<GlobalId>>,
    /// For each constant, the last function that had it as an operand.
    last_users: IdMap<ConstId, Option<GlobalId>>,
    /// The lists of attachments that have been visited.
    attachments: IdSet<AttachmentsId>,
    /// The uniqued nodes whose operands have been put on `meta_stack`.
    open_nodes: IdSet<MetaId>,
    /// Distinct nodes are numbered when met and visited later, which breaks cycles.
    unvisited_nodes: Vec<MetaId>,
    /// Constants whose operands are still to be visited, each with whether it is shared.
    unvisited_constants: Vec<(ConstId, bool)>,
    type_order: TypeOrder,
    /// Metadata to visit, each with whether its operands have been numbered.
    meta_stack: Vec<(MetaId, bool)>,
    /// The numbered metadata, by [`MetaGroup`].
    meta_groups: [Vec<MetaId>; 4],
    /// The operands of a body that does not have them in one run.
    operands: Vec<Value>,
}

impl Collector<'_> {
    fn everything(&mut self) -> Result<()> {
        let module = self.module;
        module.globals().for_each(|global| _ = self.numbering.globals.add(global));
        self.numbering.globals.sort_by_key(|global| match module.global(global).kind {
            GlobalKind::Variable(_) => 0,
            GlobalKind::Function(_) => 1,
            GlobalKind::Alias(_) => 2,
            _ => 3,
        });
        let globals = self.numbering.globals.list().to_vec();
        if let Some(&pending) = globals.iter().find(|&&global| module.is_pending(global)) {
            return Err(error!(Unwritable, "its definition was never loaded").in_global(module.global_name(pending)));
        }
        if !self.forms.metadata_values {
            self.ty(TypeId::VOID);
            self.ty(TypeId::METADATA);
        }
        globals.iter().for_each(|&global| self.visit_global(module.global(global)));
        module.named_metadata().flat_map(|(_, nodes)| nodes).for_each(|&node| self.meta(node));
        self.drain();
        for (function, body) in globals.iter().filter_map(|&global| Some((global, module.body(global)?))) {
            self.function = Some(function);
            let first = self.numbering.constant_operands.len();
            self.visit_body(body);
            self.numbering.constant_runs[function] = first..self.numbering.constant_operands.len();
            self.drain();
        }
        Ok(())
    }

    fn finish(self) -> Numbering {
        let Self { module, mut numbering, meta_groups, .. } = self;
        numbering.constants.sort_by_key(|id| super::constants::order(module, &numbering.types, id));
        numbering.metadata.reorder(meta_groups.concat());
        numbering.kinds.sort_by_key(|kind| module.attachment_kind_position(kind).unwrap_or_default() as u64);
        numbering
    }

    fn visit_global(&mut self, global: &Global) {
        let _ = global.map_refs(self);
        self.ty(global.pointer_type());
        if !global.section.is_empty() {
            self.numbering.sections.add(global.section);
        }
        if let Some(function) = global.as_function().filter(|function| !function.gc.is_empty()) {
            self.numbering.collectors.add(function.gc);
        }
        if let Some(comdat) = global.comdat.filter(|_| !has_implied_comdat(self.module, self.forms, global)) {
            self.numbering.comdats.add(comdat);
        }
    }

    fn visit_body(&mut self, body: &Body) {
        self.numbering.inst_count += body.inst_count();
        self.ty(body.signature());
        let mut last_location = None;
        // All instructions come before all operands, because most bodies have their operands in one run.
        if let Some(operands) = body.operands_in_order() {
            body.insts().for_each(|id| self.visit_inst(body.inst(id), &mut last_location));
            return self.visit_operands(operands);
        }
        let mut operands = core::mem::take(&mut self.operands);
        for id in body.insts() {
            self.visit_inst(body.inst(id), &mut last_location);
            let may_pass_lists = matches!(body.inst(id).op, Op::Call(_) | Op::DebugRecord(_));
            for &operand in body.operands(id) {
                if !operand.is_local() {
                    operands.push(operand);
                } else if may_pass_lists && let Some(members) = arg_list(body, operand) {
                    operands.extend_from_slice(members);
                }
            }
        }
        self.visit_operands(&operands);
        operands.clear();
        self.operands = operands;
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn visit_inst(&mut self, inst: &Inst, last_location: &mut Option<MetaId>) {
        let _ = inst.op.map_refs(self);
        self.ty(inst.ty);
        if let Some(location) = inst.location {
            if matches!(inst.op, Op::DebugRecord(_)) {
                self.meta(location);
            } else if last_location.replace(location) != Some(location) {
                self.location(location);
            }
        }
        if inst.attachments != AttachmentsId::EMPTY {
            self.attachments(inst.attachments);
        }
    }

    fn visit_operands(&mut self, operands: &[Value]) {
        for &operand in operands.iter().filter(|operand| !operand.is_local()) {
            if let Some(id) = operand.as_const() {
                if { &self.last_users }[id] != self.function {
                    self.first_use_in_body(id);
                }
            } else if let Some(id) = operand.as_meta() {
                self.meta(id);
            }
        }
    }

    #[inline(never)]
    fn add_groups(&mut self, attrs: AttrsId) {
        for &group in self.module.attrs(attrs) {
            let next_id = self.numbering.attribute_groups.len() as u64 + 1;
            if *self.numbering.group_ids.entry(group).or_insert(next_id) == next_id {
                self.numbering.attribute_groups.push(group);
                let kinded = self.module.attr_set(group.1).iter().take_while(|attr| attr.kind().is_some());
                kinded.for_each(|&attr| _ = attr.map_refs(self));
            }
        }
    }

    /// Visits the distinct nodes and the constants that are waiting.
    fn drain(&mut self) {
        let module = self.module;
        while let Some(id) = self.unvisited_nodes.pop() {
            module.node(id).into_iter().flat_map(|node| node.references()).for_each(|child| self.meta_in_node(child));
        }
        while let Some((id, is_shared)) = self.unvisited_constants.pop() {
            self.visit_constant(id, is_shared);
        }
    }

    /// Notes a use of a constant. It is shared if a global or metadata uses it, or if it is large and a second function
    /// uses it. Writing the others in each body keeps their relative ids small.
    #[inline]
    fn constant(&mut self, id: ConstId, is_shared: bool) {
        let first_user = self.first_users[id];
        if is_shared || (first_user.is_some() && first_user != self.function && self.is_bulky(id)) {
            if self.numbering.constants.add(id) {
                self.unvisited_constants.push((id, true));
            }
        } else if first_user.is_none() && !self.numbering.constants.contains(id) {
            self.first_users[id] = self.function;
            self.unvisited_constants.push((id, false));
        }
    }

    #[inline(never)]
    fn first_use_in_body(&mut self, id: ConstId) {
        self.last_users[id] = self.function;
        self.numbering.constant_operands.push(id);
        self.constant(id, false);
    }

    fn is_bulky(&self, id: ConstId) -> bool {
        let module = self.module;
        match module.constant(id) {
            Const::Data(bytes) => module.str(bytes).len() > SHARED_BYTES,
            Const::WideInt(words) => 8 * module.words(words).len() > SHARED_BYTES,
            Const::InlineAsm(asm) => module.str(asm.text).len() + module.str(asm.constraints).len() > SHARED_BYTES,
            contents => contents.children().next().is_some(),
        }
    }

    fn visit_constant(&mut self, id: ConstId, is_shared: bool) {
        self.ty(self.module.const_type(id));
        if self.module.self_contained(id).is_some() {
            return;
        }
        let contents = self.module.constant(id);
        match contents {
            Const::Expr(op, _) => _ = op.map_refs(self),
            Const::InlineAsm(asm) => _ = self.ty(asm.signature),
            Const::BlockAddress(function, _) => self.address_taken(function, is_shared),
            _ => {}
        }
        contents
            .operands()
            .iter()
            .filter_map(|operand| operand.as_const())
            .for_each(|child| self.constant(child, is_shared));
    }

    /// Notes a `blockaddress` into `function`. LLVM's lazy reader finds such a constant by itself if it is shared, but
    /// must be told which other bodies have one.
    fn address_taken(&mut self, function: GlobalId, is_shared: bool) {
        let addressed = self.numbering.addressed.entry(function).or_default();
        if addressed.blocks.len() == 0 {
            self.module
                .body(function)
                .into_iter()
                .flat_map(Body::blocks)
                .for_each(|block| _ = addressed.blocks.add(block));
        }
        let user =
            self.function.filter(|&user| !is_shared && user != function && addressed.users.last() != Some(&user));
        addressed.users.extend(user);
    }

    #[inline]
    fn meta(&mut self, id: MetaId) {
        if !self.numbering.metadata.contains(id) {
            self.add_meta(id, true);
        }
    }

    fn meta_in_node(&mut self, id: MetaId) {
        if !self.numbering.metadata.contains(id) {
            self.add_meta(id, false);
        }
    }

    /// Numbers uniqued nodes after their operands. Before release 3.6, a constant inside a node has no number.
    #[inline(never)]
    fn add_meta(&mut self, root: MetaId, is_operand: bool) {
        self.meta_stack.push((root, false));
        while let Some((id, children_done)) = self.meta_stack.pop() {
            if children_done {
                self.number_meta(id, MetaGroup::UniquedNodes);
                continue;
            }
            match self.module.meta(id) {
                Meta::Node(node) if may_refer_ahead(node) => {
                    if self.number_meta(id, MetaGroup::DistinctNodes) {
                        self.unvisited_nodes.push(id);
                    }
                }
                Meta::Node(node) => {
                    if self.open_nodes.insert(id) {
                        self.meta_stack.push((id, true));
                        let first = self.meta_stack.len();
                        let missing = node.references().filter(|&child| !self.numbering.metadata.contains(child));
                        missing.for_each(|child| self.meta_stack.push((child, false)));
                        self.meta_stack[first..].reverse();
                    }
                }
                Meta::Value(value) => {
                    value.as_const().into_iter().for_each(|constant| self.constant(constant, true));
                    if self.forms.metadata_values || (is_operand && id == root) {
                        self.number_meta(id, MetaGroup::Values);
                    }
                }
                _ => _ = self.number_meta(id, MetaGroup::Strings),
            }
        }
    }

    /// Says whether `id` had no number yet.
    #[inline]
    fn number_meta(&mut self, id: MetaId, group: MetaGroup) -> bool {
        let is_new = self.numbering.metadata.add(id);
        if is_new {
            self.meta_groups[group as usize].push(id);
        }
        is_new
    }
}

/// Whether a node can be written before its operands. A distinct node can, except for a compile unit of release 3.8:
/// LLVM's reader follows its list of subprograms at once, and crashes if that list has not been read yet.
fn may_refer_ahead(node: Node<'_>) -> bool {
    node.is_distinct() && node.reference(Field::Subprograms).is_none()
}

impl Mapper for Collector<'_> {
    #[inline]
    fn ty(&mut self, ty: TypeId) -> TypeId {
        if !self.numbering.types.contains(ty) {
            self.type_order.add(self.module, &mut self.numbering.types, ty);
        }
        ty
    }

    /// An initializer, or another constant of a global.
    fn value(&mut self, value: Value) -> Value {
        value.as_const().into_iter().for_each(|id| self.constant(id, true));
        value
    }

    /// The only strings of an instruction are sync scopes.
    fn string(&mut self, string: StrId) -> StrId {
        if self.function.is_some() && !FIXED_SCOPES.contains(&self.module.str(string)) {
            self.numbering.named_scopes.add(string);
        }
        string
    }

    /// An instruction's location is spelled out in its body, and only what it refers to is numbered.
    #[inline]
    fn location(&mut self, location: MetaId) -> Option<MetaId> {
        let node = self.module.node(location)?;
        [Field::Scope, Field::InlinedAt]
            .into_iter()
            .filter_map(|field| node.reference(field))
            .for_each(|id| self.meta(id));
        Some(location)
    }

    #[inline]
    fn attachments(&mut self, attachments: AttachmentsId) -> AttachmentsId {
        if attachments != AttachmentsId::EMPTY && self.attachments.insert(attachments) {
            for attachment in self.module.attachments(attachments) {
                self.numbering.kinds.add(attachment.kind);
                self.meta(attachment.node);
            }
        }
        attachments
    }

    #[inline]
    fn attrs(&mut self, attrs: AttrsId) -> AttrsId {
        if attrs != AttrsId::EMPTY && self.numbering.attribute_lists.add(attrs) {
            self.add_groups(attrs);
        }
        attrs
    }

    #[inline]
    fn bundles(&mut self, bundles: BundlesId) -> BundlesId {
        if bundles != BundlesId::EMPTY {
            self.module.bundles(bundles).iter().for_each(|bundle| _ = self.numbering.bundle_tags.add(bundle.tag));
        }
        bundles
    }
}
