//! Stating the alignments that an old module left to its data layout, because the output may have another layout.

use alloc::string::ToString;

use bitlathe_ir::datalayout::TypeLayouts;
use bitlathe_ir::{Align, GlobalId, Op, Release, Source};

use super::state::{OldLayout, Raising};
use crate::{Error, ErrorKind, Result};

/// The release from which loads, stores and allocas always state their alignment. Atomic operations followed in 13.
pub(super) const STATED: Release = Release::major(11);

pub(super) fn keep_layout(raising: &mut Raising, source: &mut dyn Source) {
    raising.alignment.get_or_insert_with(|| {
        let layouts = source.module().data_layout().map(TypeLayouts::new).map_err(|fault| fault.to_string());
        OldLayout { layouts, includes_atomics: false }
    });
}

pub(super) fn keep_layout_for_atomics(raising: &mut Raising, source: &mut dyn Source) {
    keep_layout(raising, source);
    raising.alignment.iter_mut().for_each(|old| old.includes_atomics = true);
}

pub(super) fn state(raising: &mut Raising, source: &mut dyn Source, id: GlobalId) -> Result<()> {
    let Some(OldLayout { layouts, includes_atomics }) = &mut raising.alignment else { return Ok(()) };
    let layouts = layouts.as_mut().map_err(|fault| Error::new(ErrorKind::Malformed, fault))?;
    source.module_mut().change_insts_of(id, |module, body, inst| {
        let mut op = body.inst(inst).op;
        let operand = |position: usize| body.operands(inst).get(position).map(|&value| body.type_of(module, value));
        let mut layout = |ty: Option<_>| layouts.of(module, ty?);
        let (align, bytes) = match &mut op {
            Op::Load(access) => (&mut access.align, layout(Some(body.inst(inst).ty)).map(|layout| layout.align)),
            Op::Store(access) => (&mut access.align, layout(operand(0)).map(|layout| layout.align)),
            Op::Alloca(alloca) => {
                (&mut alloca.align, layout(Some(alloca.allocated)).map(|layout| layout.preferred_align))
            }
            Op::AtomicRmw(_, access) if *includes_atomics => {
                (&mut access.align, layout(operand(1)).map(|layout| layout.store_size))
            }
            Op::CmpXchg(exchange) if *includes_atomics => {
                (&mut exchange.access.align, layout(operand(1)).map(|layout| layout.store_size))
            }
            _ => return,
        };
        *align = align.or(bytes.and_then(Align::from_bytes));
        body.inst_mut(inst).op = op;
    });
    Ok(())
}
