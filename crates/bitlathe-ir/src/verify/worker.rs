//! The state of one thread as it checks a run of globals.
//!
//! Its memos hold results, faults included, so that what it reports does not depend on where the runs are cut.

use super::cause::{Findings, Site};
use super::context::Context;
use super::{asm, attachments, attributes, body, debug};
use crate::GlobalId;

pub(super) struct Worker<'c> {
    pub(super) cx: &'c Context<'c>,
    pub(super) findings: Findings,
    pub(super) attributes: attributes::Memo,
    pub(super) attachments: attachments::Memo,
    pub(super) asm: asm::Memo,
    pub(super) debug: debug::Tracker,
    pub(super) scratch: body::Scratch,
}

impl<'c> Worker<'c> {
    pub(super) fn run(cx: &'c Context<'c>, globals: &[GlobalId]) -> (Findings, debug::Roots) {
        let mut worker = Self {
            cx,
            findings: Findings::default(),
            attributes: attributes::Memo::default(),
            attachments: attachments::Memo::default(),
            asm: asm::Memo::default(),
            debug: debug::Tracker::default(),
            scratch: body::Scratch::default(),
        };
        for &id in globals {
            let check = worker.check_global(id);
            worker.findings.fatal(Site::global(id), check);
            worker.check_global_attachments(id);
            if let Some(body) = cx.module.body(id) {
                worker.check_body(id, body);
            }
        }
        (worker.findings, worker.debug.roots)
    }
}
