//! Stating the alignments that an old module left to its data layout, which the output may not share.

use bitlathe_ir::datalayout::TypeLayouts;
use bitlathe_ir::{Align, Body, InstId, Module, Op};

use super::release::{Change, Span};
use crate::{Error, ErrorKind, Result};

pub(super) struct Aligner {
    layouts: TypeLayouts,
    atomics: bool,
}

impl Aligner {
    /// There is none if the module already states all that the newer release would.
    pub(super) fn new(module: &Module, span: Span) -> Result<Option<Self>> {
        let atomics = span.crosses(Change::StatedAtomicAlignment);
        if !atomics && !span.crosses(Change::StatedAlignment) {
            return Ok(None);
        }
        let layout = module.data_layout().map_err(|fault| Error::new(ErrorKind::Malformed, fault))?;
        Ok(Some(Self { layouts: TypeLayouts::new(layout), atomics }))
    }

    pub(super) fn state(&mut self, module: &Module, body: &mut Body, inst: InstId) {
        let mut op = body.inst(inst).op;
        let operand = |position: usize| body.operands(inst).get(position).map(|&value| body.type_of(module, value));
        let mut layout = |ty: Option<_>| self.layouts.of(module, ty?);
        let (align, bytes) = match &mut op {
            Op::Load(access) => (&mut access.align, layout(Some(body.inst(inst).ty)).map(|layout| layout.align)),
            Op::Store(access) => (&mut access.align, layout(operand(0)).map(|layout| layout.align)),
            Op::Alloca(alloca) => {
                (&mut alloca.align, layout(Some(alloca.allocated)).map(|layout| layout.preferred_align))
            }
            Op::AtomicRmw(_, access) if self.atomics => {
                (&mut access.align, layout(operand(1)).map(|layout| layout.store_size))
            }
            Op::CmpXchg(exchange) if self.atomics => {
                (&mut exchange.access.align, layout(operand(1)).map(|layout| layout.store_size))
            }
            _ => return,
        };
        *align = align.or(bytes.and_then(Align::from_bytes));
        body.inst_mut(inst).op = op;
    }
}
