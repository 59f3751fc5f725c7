//! What a thread gathers about metadata while it checks bodies.

use alloc::vec::Vec;

use super::chains::ChainEnds;
use super::expression::ExpressionSummary;
use crate::verify::cause::{FaultSeverity, FaultSite};
use crate::{GlobalId, IdSet, MetaId};

#[derive(Default)]
pub(in crate::verify) struct DebugTracker {
    pub(in crate::verify) roots: MetadataRoots,
    pub(super) chains: ChainEnds,
    pub(super) expressions: hashbrown::HashMap<MetaId, ExpressionSummary>,
    /// For each argument number, the last function that had a variable for that argument, and the variable.
    pub(super) arguments: Vec<Option<(GlobalId, MetaId)>>,
}

/// The metadata that globals and instructions refer to, which is checked once all bodies are done.
#[derive(Default)]
pub(in crate::verify) struct MetadataRoots {
    pub(super) fatal: RootList,
    pub(super) debug_info: RootList,
    /// Each use of a `DIAssignID`, and whether the user is a debug record and not the instruction that it describes.
    pub(super) assignments: Vec<(MetaId, FaultSite, bool)>,
    pub(super) has_records: bool,
    pub(super) first_debug_call: Option<FaultSite>,
}

#[derive(Default)]
pub(super) struct RootList {
    /// Each node, with the place that first used it.
    pub(super) roots: Vec<(MetaId, FaultSite)>,
    seen: IdSet<MetaId>,
}

impl MetadataRoots {
    #[inline]
    pub(in crate::verify) fn add(&mut self, id: MetaId, site: FaultSite, severity: FaultSeverity) {
        let list = if severity == FaultSeverity::Fatal { &mut self.fatal } else { &mut self.debug_info };
        if list.seen.insert(id) {
            list.roots.push((id, site));
        }
    }

    pub(in crate::verify) fn append(&mut self, mut later: Self) {
        self.fatal.roots.append(&mut later.fatal.roots);
        self.debug_info.roots.append(&mut later.debug_info.roots);
        self.assignments.append(&mut later.assignments);
        self.has_records |= later.has_records;
        self.first_debug_call = self.first_debug_call.or(later.first_debug_call);
    }
}
