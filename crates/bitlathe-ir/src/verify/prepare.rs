//! The first step of verifying: fills a [`VerifyContext`] with facts about types, globals and constants.

use super::cause::{FaultLists, FaultSite};
use super::constants;
use super::context::VerifyContext;
use super::mentions::Mentions;
use super::type_facts::TypeFacts;
use crate::datalayout::{DataLayout, TypeLayouts};
use crate::{ConstId, GlobalId, Misfit, Module, TypeId};

/// Prepares to check all of a module.
///
/// Types that nothing uses are checked too. Finding out which are unused would cost more than checking them, and no
/// edit leaves a malformed type behind.
pub(super) fn for_module<'m>(module: &'m Module, findings: &mut FaultLists) -> VerifyContext<'m> {
    prepare(module, || module.types(), module.globals(), module.constants(), findings)
}

/// Prepares to check one global, with facts about only what that global mentions.
pub(super) fn for_global<'m>(module: &'m Module, global: GlobalId, findings: &mut FaultLists) -> VerifyContext<'m> {
    let mut mentions = Mentions::new(module);
    // The checks give these types to blocks and to metadata operands, which do not store a type.
    mentions.types.ids.extend([TypeId::LABEL, TypeId::METADATA]);
    mentions.collect(global);
    mentions.constants.ids.sort_unstable();
    let globals = mentions.globals.ids.into_iter().filter(|&id| !module.is_deleted(id));
    prepare(module, || mentions.types.ids.iter().copied(), globals, mentions.constants.ids.into_iter(), findings)
}

fn prepare<'m, T: Iterator<Item = TypeId>>(
    module: &'m Module,
    types: impl Fn() -> T,
    globals: impl Iterator<Item = GlobalId>,
    constants: impl Iterator<Item = ConstId>,
    findings: &mut FaultLists,
) -> VerifyContext<'m> {
    let mut cx = VerifyContext::new(module, data_layout(module, findings));
    let mut layouts = TypeLayouts::new(cx.layout.clone());
    for id in types() {
        cx.types[id] = TypeFacts::of(module, &mut layouts, id);
    }
    for id in types() {
        findings.fatal(FaultSite::default(), cx.check_type(id));
        findings.note_misfit(FaultSite::default(), Misfit::of_type(module, module.ty(id), cx.newest_allowed));
    }
    for id in globals {
        cx.globals[id] = cx.global_facts(id);
    }
    cx.constants = constants::summarise(&cx, constants, findings);
    cx
}

/// The module's data layout. If it cannot be parsed, that is a fault, and the other checks go on with the default
/// layout.
fn data_layout(module: &Module, findings: &mut FaultLists) -> DataLayout {
    match module.data_layout() {
        Ok(layout) => {
            findings.data_layout = layout.fault_in(module.dialect().release()).cloned();
            layout
        }
        Err(error) => {
            findings.data_layout = Some(error);
            DataLayout::default()
        }
    }
}
