//! Turning the ordering of every atomic operation into `membar` calls.
//!
//! For GPUs before Blackwell, libNVVM ignores orderings without a word, and it refuses `fence` and atomic loads and
//! stores. A `membar` is a sequentially consistent fence, and in PTX a volatile access is a relaxed one of the system.

use bitlathe_ir::datalayout::TypeLayouts;
use bitlathe_ir::{Atomic, Body, Module, Op, Ordering, StrId, TypeId};
use bitlathe_passes::Result;

use super::rewriting::{call_by_name, lacks, rewrite_insts};

/// The threads with which an operation synchronises.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum ThreadScope {
    Block,
    Device,
    System,
}

impl ThreadScope {
    /// The narrowest scope that holds the named one. A name that is not known is safe as the system.
    pub(super) fn named(module: &Module, name: StrId) -> Self {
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

fn atomic_part(op: Op) -> Option<Atomic> {
    match op {
        Op::Fence(atomic) => Some(atomic),
        Op::Load(access) | Op::Store(access) | Op::AtomicRmw(_, access) => access.atomic,
        Op::CmpXchg(exchange) => exchange.access.atomic,
        _ => None,
    }
}

/// Afterwards the only atomic operations are `monotonic` forms of `atomicrmw` and `cmpxchg`.
pub(super) fn make_orderings_explicit(module: &mut Module) -> Result<()> {
    use Ordering::{AcqRel, Acquire, Monotonic, Release, SeqCst};
    let mut layouts = TypeLayouts::new(module.data_layout().unwrap_or_default());
    let is_atomic = |_: &Module, body: &Body, inst| atomic_part(body.inst(inst).op).is_some();
    rewrite_insts(module, is_atomic, |editor, inst| {
        let (mut op, module) = (editor.body().inst(inst).op, editor.module());
        let Some(Atomic { ordering, scope, .. }) = atomic_part(op) else { return Ok(None) };
        let membar = ThreadScope::named(module, scope).membar();
        let Some(memory) = editor.body().as_memory_access(inst) else {
            return call_by_name(&mut editor.before(inst), membar, TypeId::VOID, &[]).map(Some);
        };
        let size = layouts.of(module, memory.value_type(module, editor.body())).map_or(0, |layout| layout.store_size);
        if size > 8 || memory.access.align.is_some_and(|align| align.bytes() < size) {
            return Err(lacks(module, editor.function(), "atomic access that is misaligned or wider than 64 bits"));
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
