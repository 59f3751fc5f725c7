//! Debug info: nodes in the layouts of the older release, and debug records as calls.
//!
//! Nodes are changed in place, so the cycles among them need no care. What the release cannot hold is left out, and one
//! warning lists it. Lines, scopes and variables stay.

mod expressions;
mod lists;
mod losses;
mod nodes;
mod records;
mod values;

use alloc::vec::Vec;

use bitlathe_ir::{IdSet, MetaId, Module, NodeKind};
use bitlathe_passes::{Result, Warning};

/// Returns the descriptions of global variables that were dropped, which are still attached to their variables.
pub(crate) fn lower(module: &mut Module, warnings: &mut Vec<Warning>) -> Result<IdSet<MetaId>> {
    let (release, mut losses) = (module.dialect().release(), losses::Losses::default());
    let (mut unreadable, mut owners) = (IdSet::default(), lists::ListOwners::default());
    let mut reshaping = nodes::Reshaping::new(release);
    for id in module.metas() {
        match module.node(id).map(|node| node.kind()) {
            None | Some(NodeKind::Tuple) => continue,
            Some(NodeKind::Expression) => {
                if expressions::clear_if_too_new(module, id) {
                    unreadable.insert(id);
                }
                continue;
            }
            Some(kind) => owners.note(kind, id),
        }
        reshaping.lower_node(module, id, &mut losses);
    }
    let lost_variables = owners.lower_lists(module, &unreadable, &mut losses);
    records::lower(module, &unreadable, &mut losses)?;
    warnings.extend(losses.warning(release));
    Ok(lost_variables)
}
