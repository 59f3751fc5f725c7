//! The state of one thread while it checks a run of globals.
//!
//! The files that hold the rules add their methods to [`GlobalChecker`]. Its caches keep faults as well as successes,
//! and report a cached fault at every use. So the faults do not depend on how the globals were shared among threads.

use alloc::vec::Vec;

use super::asm::AsmChecker;
use super::attributes::AttrChecker;
use super::cause::FaultLists;
use super::context::VerifyContext;
use super::debug::roots::DebugTracker;
use super::flow::LazyFlow;
use super::node_contents::ContentsChecker;
use crate::{BlockId, InstId, TypeId, Value};

pub(super) struct GlobalChecker<'c> {
    pub(super) cx: &'c VerifyContext<'c>,
    pub(super) findings: FaultLists,
    pub(super) attributes: AttrChecker<'c>,
    pub(super) contents: ContentsChecker,
    pub(super) asm: AsmChecker,
    pub(super) debug: DebugTracker,
    pub(super) scratch: BodyScratch,
}

/// Buffers that are reused from one body to the next.
#[derive(Default)]
pub(super) struct BodyScratch {
    pub(super) flow: LazyFlow,
    /// The funclet pads and catchswitches of this body.
    pub(super) pads: Vec<InstId>,
    /// The type of the first `landingpad` or `resume` in this body. All the others must have the same type.
    pub(super) exception: Option<TypeId>,
    /// Whether this body has a `swifterror` value, so that the uses of its values need a second pass.
    pub(super) has_swift_error: bool,
    /// The block and the type of each instruction that has been checked. Within one block, those are the earlier ones.
    pub(super) passed: Vec<Option<(BlockId, TypeId)>>,
    pub(super) operand_types: Vec<TypeId>,
    /// The cases of a switch or the entries of a phi, which are sorted to find repeats.
    pub(super) sorted: Vec<(u32, Value)>,
}

impl<'c> GlobalChecker<'c> {
    pub(super) fn new(cx: &'c VerifyContext<'c>) -> Self {
        Self {
            cx,
            findings: FaultLists::default(),
            attributes: AttrChecker::new(cx),
            contents: ContentsChecker::default(),
            asm: AsmChecker::default(),
            debug: DebugTracker::default(),
            scratch: BodyScratch::default(),
        }
    }
}
