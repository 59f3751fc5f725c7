//! Which globals a set of roots keeps alive.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use crate::model::storage::entity::{IdMap, IdSet};
use crate::{ConstId, GlobalId, Mapper, Module, Value, ValueKind};

/// Marks the globals that others refer to, breadth first, through initializers, bodies and constants.
///
/// Metadata keeps nothing alive. The caller drives the search, so it can add rules of its own, such as comdats:
///
/// ```
/// # use bitlathe_ir::{GlobalId, Module, Reach};
/// fn reachable(module: &Module, root: GlobalId) -> Reach {
///     let mut reach = Reach::default();
///     reach.mark(root, None);
///     while let Some(global) = reach.pop() {
///         reach.scan(module, global);
///     }
///     reach
/// }
/// ```
#[derive(Clone, Debug, Default)]
pub struct Reach {
    globals: IdSet<GlobalId>,
    constants: IdSet<ConstId>,
    referrers: IdMap<GlobalId, Option<GlobalId>>,
    queue: VecDeque<GlobalId>,
    unscanned: Vec<ConstId>,
}

impl Reach {
    /// Marks a global as kept by `referrer`, or as a root, unless it is marked already.
    #[inline]
    pub fn mark(&mut self, global: GlobalId, referrer: Option<GlobalId>) {
        if self.globals.insert(global) {
            self.referrers[global] = referrer;
            self.queue.push_back(global);
        }
    }

    /// The next marked global that an earlier call has not returned.
    pub fn pop(&mut self) -> Option<GlobalId> {
        self.queue.pop_front()
    }

    /// Marks everything that `global` refers to.
    pub fn scan(&mut self, module: &Module, global: GlobalId) {
        let mut marker = Marker { reach: self, referrer: global };
        let _ = module.global(global).map_refs(&mut marker);
        if let Some(body) = module.body(global) {
            body.visit_refs(&mut marker);
        }
        while let Some(constant) = marker.reach.unscanned.pop() {
            if module.self_contained(constant).is_none() {
                module.constant(constant).children().for_each(|child| _ = marker.value(child));
            }
        }
    }

    /// Whether a global is marked.
    pub fn contains(&self, global: GlobalId) -> bool {
        self.globals.contains(global)
    }

    /// The global that first marked this one. Following these gives a shortest chain from a root.
    pub fn referrer(&self, global: GlobalId) -> Option<GlobalId> {
        self.referrers[global]
    }
}

struct Marker<'a> {
    reach: &'a mut Reach,
    referrer: GlobalId,
}

impl Mapper for Marker<'_> {
    #[inline(always)]
    fn value(&mut self, value: Value) -> Value {
        match value.kind() {
            ValueKind::Global(global) => self.reach.mark(global, Some(self.referrer)),
            ValueKind::Const(constant) if self.reach.constants.insert(constant) => self.reach.unscanned.push(constant),
            _ => {}
        }
        value
    }
}
