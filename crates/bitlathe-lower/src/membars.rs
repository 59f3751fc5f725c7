//! Turning the ordering of NVPTX's atomic operations into `membar` calls.
//!
//! For GPUs before Blackwell, libNVVM ignores orderings without a word, and it refuses `fence` and atomic loads and
//! stores. LLVM's own back end long did the same. A `membar` is a sequentially consistent fence, and in PTX a volatile
//! access is a relaxed one of the system.

use bitlathe_ir::datalayout::TypeLayouts;
use bitlathe_ir::{Atomic, Body, InstId, Module, Op, Ordering, StrId, TypeId};
use bitlathe_passes::Result;

use crate::library_calls::call_by_name;

/// The threads with which an operation synchronises.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum ThreadScope {
    Block,
    Device,
    System,
}

impl ThreadScope {
    /// The narrowest scope that holds the named one. A name that is not known is safe as the system.
    pub(crate) fn named(module: &Module, name: StrId) -> Self {
        match module.str(name) {
            b"singlethread" | b"block" => Self::Block,
            b"cluster" | b"device" => Self::Device,
            _ => Self::System,
        }
    }

    fn membar(self) -> &'static str {
        match self {
            Self::Block => "llvm.nvvm.membar.cta",
            Self::Device => "llvm.nvvm.membar.gl",
            Self::System => "llvm.nvvm.membar.sys",
        }
    }
}

/// Whether an instruction is an atomic access that is misaligned or wider than 64 bits.
pub(crate) fn has_no_relaxed_form(module: &Module, body: &Body, inst: InstId, layouts: &mut TypeLayouts) -> bool {
    let Some(memory) = body.as_memory_access(inst).filter(|memory| memory.access.atomic.is_some()) else {
        return false;
    };
    let size = layouts.of(module, memory.value_type(module, body)).map_or(0, |layout| layout.store_size);
    size > 8 || memory.access.align.is_some_and(|align| align.bytes() < size)
}

/// Makes each operation that `is_picked` a volatile access, or a `monotonic` `atomicrmw` or `cmpxchg`, between `membar`s.
/// One that [has no relaxed form](has_no_relaxed_form) stays as it is.
pub(crate) fn make_orderings_explicit(module: &mut Module, is_picked: impl Fn(Op) -> bool) -> Result<()> {
    use Ordering::{AcqRel, Acquire, Monotonic, Release, SeqCst};
    let mut layouts = TypeLayouts::new(module.data_layout().unwrap_or_default());
    let is_atomic =
        |_: &Module, body: &Body, inst| body.inst(inst).op.atomic().is_some() && is_picked(body.inst(inst).op);
    module.rewrite_insts(is_atomic, |editor, inst| {
        let (mut op, module) = (editor.body().inst(inst).op, editor.module());
        let Some(Atomic { ordering, scope, .. }) = op.atomic() else { return Ok(None) };
        let membar = ThreadScope::named(module, scope).membar();
        if let Op::Fence(_) = op {
            return call_by_name(&mut editor.before(inst), membar, TypeId::VOID, &[]).map(Some);
        }
        if has_no_relaxed_form(module, editor.body(), inst, &mut layouts) {
            return Ok(None);
        }
        let (relaxed, mut failure) = (Some(Atomic::new(Monotonic, scope)), Monotonic);
        match &mut op {
            Op::Load(access) | Op::Store(access) => (access.atomic, access.volatile) = (None, true),
            Op::AtomicRmw(_, access) => access.atomic = relaxed,
            Op::CmpXchg(exchange) => {
                exchange.access.atomic = relaxed;
                failure = core::mem::replace(&mut exchange.failure, Monotonic);
            }
            _ => {}
        }
        editor.inst_mut(inst).op = op;
        let has = |wanted: [Ordering; 3]| wanted.contains(&ordering) || wanted.contains(&failure);
        if has([Release, AcqRel, SeqCst]) {
            call_by_name(&mut editor.before(inst), membar, TypeId::VOID, &[])?;
        }
        if has([Acquire, AcqRel, SeqCst]) && !matches!(op, Op::Store(_)) {
            call_by_name(&mut editor.after(inst), membar, TypeId::VOID, &[])?;
        }
        Ok(None)
    })
}
