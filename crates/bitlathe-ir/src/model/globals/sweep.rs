//! Replacing and deleting globals. Each is one pass over the module for a whole batch.
//!
//! There is no form for a single global, because calling it in a loop would take quadratic time.

use alloc::vec::Vec;

use crate::model::storage::entity::{Id, IdMap, IdSet};
use crate::{Const, ConstId, GlobalId, InstId, Mapper, Meta, MetaId, Module, Op, Value, ValueKind};

impl Module {
    /// Makes every use of each global, in code, constants and metadata, a use of the constant or global given for it.
    ///
    /// A replacement must have the type of the address it replaces. It is taken as it is: globals inside it are not
    /// replaced in turn. The replaced globals stay in the module.
    pub fn replace_globals(&mut self, replacements: impl IntoIterator<Item = (GlobalId, Value)>) {
        let mut replacer = GlobalReplacer::default();
        let mut any = false;
        for (global, value) in replacements {
            replacer.globals[global] = Some((value, self.strip_pointer_casts(value).as_global()));
            any = true;
        }
        if !any {
            return;
        }
        let mut buffer = Vec::new();
        for id in self.constants() {
            if self.constant(id).children().any(|child| replacer.value(child) != child) {
                let contents = self.constant(id).map_refs(&mut replacer, &mut buffer);
                replacer.constants[id] = Some(self.intern_const(self.const_type(id), contents));
            }
        }
        for id in self.metas() {
            if let Some(new) = self.meta_value(id).and_then(|value| replacer.replacement(value)) {
                self.set_meta(id, Meta::Value(new));
            }
        }
        for slot in &mut self.globals {
            slot.global = slot.global.map_refs(&mut replacer);
            if let Some(body) = &mut slot.body {
                body.map_refs(&mut replacer);
            }
        }
    }

    /// Deletes globals. They may still be used by metadata and by each other, but by nothing else.
    ///
    /// Uses in metadata are cleared as LLVM clears them. A node that referred to a deleted global becomes distinct and
    /// holds null in that place. In a debug record the global becomes `poison`, and as an intrinsic's argument it
    /// becomes `!{}`. The verifier refuses a module in which any other use remains.
    pub fn delete_globals(&mut self, doomed: impl IntoIterator<Item = GlobalId>) {
        for id in doomed {
            let slot = &mut self.globals[id.index()];
            if !core::mem::replace(&mut slot.deleted, true) {
                slot.body = None;
                self.symbols.release(slot.global.name);
            }
        }
        let before = self.order.len();
        self.order.retain(|id| !self.globals[id.index()].deleted);
        if self.order.len() < before {
            let dangling = self.dangling_metadata();
            if !dangling.is_empty() {
                self.clear_in_nodes(&dangling);
                self.clear_in_bodies(&dangling);
            }
        }
    }

    /// The wrapped constants that mention a deleted global.
    fn dangling_metadata(&self) -> IdSet<MetaId> {
        let is_dead = |dead: &IdSet<ConstId>, value: Value| match value.kind() {
            ValueKind::Global(id) => self.is_deleted(id),
            ValueKind::Const(id) => dead.contains(id),
            _ => false,
        };
        let mut dead = IdSet::default();
        for id in self.constants() {
            if self.constant(id).children().any(|child| is_dead(&dead, child)) {
                dead.insert(id);
            }
        }
        self.metas().filter(|&id| self.meta_value(id).is_some_and(|value| is_dead(&dead, value))).collect()
    }

    fn clear_in_nodes(&mut self, dangling: &IdSet<MetaId>) {
        for id in self.metas() {
            if let Some(node) = self.node(id).filter(|node| node.references().any(|target| dangling.contains(target))) {
                let mut node = node.to_buf();
                node.map_references(|target| (!dangling.contains(target)).then_some(target));
                node.set_distinct(true);
                self.set_meta(id, node.as_meta());
            }
        }
    }

    fn clear_in_bodies(&mut self, dangling: &IdSet<MetaId>) {
        for index in 0..self.globals.len() {
            let Some(mut body) = self.globals[index].body.take() else { continue };
            for user in (0..body.inst_count()).map(InstId::from_index) {
                let op = body.inst(user).op;
                for operand in body.operands_mut(user) {
                    if let Some(id) = operand.as_meta().filter(|&id| dangling.contains(id)) {
                        *operand = self.stand_in(id, &op).into();
                    }
                }
            }
            self.globals[index].body = Some(body);
        }
    }

    fn stand_in(&mut self, dangling: MetaId, user: &Op) -> MetaId {
        match (user, self.meta_value(dangling)) {
            (Op::DebugRecord(_) | Op::ArgList, Some(value)) => {
                let poison = self.intern_const(self.type_of(value), Const::Poison);
                self.add_meta(Meta::Value(poison))
            }
            _ => self.add_tuple([]),
        }
    }
}

#[derive(Default)]
struct GlobalReplacer {
    /// Each replacement, and the global under its casts.
    globals: IdMap<GlobalId, Option<(Value, Option<GlobalId>)>>,
    constants: IdMap<ConstId, Option<Value>>,
}

impl GlobalReplacer {
    #[inline]
    fn replacement(&self, value: Value) -> Option<Value> {
        match value.kind() {
            ValueKind::Global(id) => self.globals[id].map(|(value, _)| value),
            ValueKind::Const(id) => self.constants[id],
            _ => None,
        }
    }
}

impl Mapper for GlobalReplacer {
    #[inline]
    fn value(&mut self, value: Value) -> Value {
        self.replacement(value).unwrap_or(value)
    }

    fn global(&mut self, global: GlobalId) -> GlobalId {
        self.globals[global].and_then(|(_, bare)| bare).unwrap_or(global)
    }
}
