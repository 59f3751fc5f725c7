//! What one function holds that matters for inlining it: its size, its stack frame, and any obstacle.

use bitlathe_ir::analysis::CallSite;
use bitlathe_ir::datalayout::TypeLayouts;
use bitlathe_ir::edit::AddressedBlocks;
use bitlathe_ir::{AttrKind, Body, CallForm, CastOp, GlobalId, IdMap, InstId, Module, Op, Slot, TypeId, Value};

use super::attributes::NARROW_VECTOR_BITS;
use super::stack::static_alloca_count;

/// Intrinsics, by the start of their names, that belong to the frame or the control flow of the function that calls them.
const BOUND_TO_FUNCTION: [&[u8]; 21] = [
    b"va_start",
    b"localescape",
    b"frameescape",
    b"frameallocate",
    b"localaddress",
    b"icall.branch.funnel",
    b"call.preallocated.",
    b"coro.id",
    b"coro.suspend",
    b"eh.return",
    b"eh.sjlj.",
    b"eh.unwind.init",
    b"stackprotector",
    b"experimental.convergence.",
    b"experimental.deoptimize",
    b"experimental.guard",
    b"experimental.gc.",
    b"experimental.patchpoint",
    b"seh.",
    b"wasm.throw",
    b"wasm.rethrow",
];

/// Intrinsics that describe the caller's frame, and no longer the callee's, once they are inlined. Code that is marked
/// `alwaysinline` expects that.
const OBSERVING_FRAME: [&[u8]; 5] =
    [b"returnaddress", b"addressofreturnaddress", b"frameaddress", b"sponentry", b"eh.dwarf.cfa"];

/// Facts about one function with a body.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Summary {
    /// Whether nothing in the function itself rules out inlining it.
    pub(super) is_inlinable: bool,
    /// What a copy costs. Each instruction and debug record counts once, and once more for every eight operands.
    pub(super) weight: u64,
    /// The weight without debug info.
    pub(super) size: u64,
    /// The bytes of its static allocas and `byval` parameters.
    pub(super) frame_bytes: u64,
    /// How many calls, landing pads and `resume`s it has. Each must be connected to the landing pad of an `invoke`.
    pub(super) unwind_points: u64,
    /// The type of its landing pads and `resume`s, if it has any.
    pub(super) exception_type: Option<TypeId>,
    pub(super) has_dynamic_alloca: bool,
    pub(super) has_no_duplicate_call: bool,
    /// Whether a call in it passes or returns a wide vector, or an aggregate that is large enough to hold one.
    pub(super) passes_wide_value: bool,
    /// Whether an instruction or an intrinsic in it takes a float and may flush it, as arithmetic does and a move does not.
    pub(super) computes_with_floats: bool,
    pub(super) observes_frame: bool,
    pub(super) has_subprogram: bool,
}

/// Makes summaries when they are first needed, and keeps them.
pub(super) struct Summaries {
    known: IdMap<GlobalId, Option<Summary>>,
    addressed: AddressedBlocks,
    pub(super) layouts: TypeLayouts,
    /// With this module flag, the dynamic linker may replace any function that is not `dso_local`.
    has_semantic_interposition: bool,
}

impl Summaries {
    pub(super) fn new(module: &Module, layouts: TypeLayouts) -> Self {
        let has_semantic_interposition = module.has_semantic_interposition();
        Self { known: IdMap::default(), addressed: AddressedBlocks::of(module), layouts, has_semantic_interposition }
    }

    /// The summary of `function`, unless it has no body.
    pub(super) fn get(&mut self, module: &Module, function: GlobalId) -> Option<Summary> {
        let body = module.body(function)?;
        let summary = self.known[function].unwrap_or_else(|| self.summarize(module, function, body));
        self.known[function] = Some(summary);
        Some(summary)
    }

    /// Drops the summary of a function that has changed.
    pub(super) fn forget(&mut self, function: GlobalId) {
        self.known[function] = None;
    }

    /// Whether a later link may put a different definition in the place of `global`.
    pub(super) fn is_replaceable(&self, module: &Module, global: GlobalId) -> bool {
        module.global(global).is_interposable(self.has_semantic_interposition)
    }

    fn summarize(&mut self, module: &Module, function: GlobalId, body: &Body) -> Summary {
        let mut summary = Summary {
            is_inlinable: header_allows_inlining(module, function)
                && body.entry().is_some()
                && !self.is_replaceable(module, function)
                && !self.addressed.any_in(function),
            has_subprogram: module.subprogram_of(function).is_some(),
            ..Summary::default()
        };
        let parameters = module.params_of(function).len() as u32;
        for ty in (0..parameters).filter_map(|position| module.param_pointee(function, position, AttrKind::BYVAL)) {
            summary.frame_bytes = summary.frame_bytes.saturating_add(self.bytes_of(module, ty, 1));
        }
        for inst in body.insts() {
            let weight = 1 + body.operands(inst).len() as u64 / 8;
            summary.weight += weight;
            if body.is_debug_inst(module, inst) {
                continue;
            }
            summary.size += weight;
            summary.computes_with_floats = summary.computes_with_floats || computes_with_floats(module, body, inst);
            match body.inst(inst).op {
                Op::Alloca(alloca) => match static_alloca_count(module, body, inst) {
                    Some(count) => {
                        let bytes = self.bytes_of(module, alloca.allocated, count);
                        summary.frame_bytes = summary.frame_bytes.saturating_add(bytes);
                    }
                    None => summary.has_dynamic_alloca = true,
                },
                Op::Call(_) => match body.as_call(module, inst) {
                    Some(site) => {
                        summary.add_call(function, &site);
                        summary.passes_wide_value |= self.passes_wide_value(module, body, inst, &site);
                    }
                    None => summary.is_inlinable = false,
                },
                Op::LandingPad { .. } => summary.add_exception(body.inst(inst).ty),
                Op::Resume => {
                    body.operands(inst)
                        .iter()
                        .for_each(|&exception| summary.add_exception(body.type_of(module, exception)));
                }
                Op::IndirectBr | Op::CatchSwitch { .. } | Op::CatchPad | Op::CleanupPad => summary.is_inlinable = false,
                _ => {}
            }
        }
        summary
    }

    /// Intrinsics and inline assembly follow no calling convention.
    fn passes_wide_value(&mut self, module: &Module, body: &Body, call: InstId, site: &CallSite<'_>) -> bool {
        let mut types = site.args.iter().map(|&arg| body.type_of(module, arg)).chain([body.inst(call).ty]);
        site.intrinsic_name().is_none()
            && !site.is_inline_asm()
            && types.any(|ty| self.layouts.of(module, ty).is_some_and(|layout| layout.bits > NARROW_VECTOR_BITS))
    }

    /// The size of `count` values of type `ty`. A size that is not fixed counts as enormous.
    fn bytes_of(&mut self, module: &Module, ty: TypeId, count: u64) -> u64 {
        self.layouts.of(module, ty).map_or(u64::MAX, |layout| layout.size.saturating_mul(count))
    }
}

impl Summary {
    fn add_call(&mut self, function: GlobalId, site: &CallSite<'_>) {
        let is_among = |starts: &[&[u8]]| {
            site.intrinsic_name().is_some_and(|name| starts.iter().any(|start| name.starts_with(start)))
        };
        self.unwind_points += 1;
        self.has_no_duplicate_call |= site.has_function_attr(AttrKind::NODUPLICATE);
        self.observes_frame |= is_among(&OBSERVING_FRAME);
        self.is_inlinable &= !matches!(site.call.form, CallForm::MustTail | CallForm::CallBr(_))
            && site.callee != function.into()
            && !site.has_function_attr(AttrKind::RETURNS_TWICE)
            && !is_among(&BOUND_TO_FUNCTION);
    }

    fn add_exception(&mut self, ty: TypeId) {
        self.unwind_points += 1;
        self.exception_type = Some(ty);
    }
}

fn computes_with_floats(module: &Module, body: &Body, inst: InstId) -> bool {
    let is_float = |&operand: &Value| module.float_kind(module.scalar_type(body.type_of(module, operand))).is_some();
    let computes = match body.inst(inst).op {
        Op::Binary(operator, _) => operator.is_float(),
        Op::Cast(cast, _) => cast != CastOp::BitCast,
        Op::Call(_) => body.direct_callee(module, inst).is_some_and(|callee| module.is_intrinsic(callee)),
        op => matches!(op, Op::FCmp(..) | Op::AtomicRmw(..)),
    };
    computes && body.operands(inst).iter().any(is_float)
}

fn header_allows_inlining(module: &Module, function: GlobalId) -> bool {
    const OBSTACLES: [AttrKind; 6] = [
        AttrKind::NAKED,
        AttrKind::RETURNS_TWICE,
        AttrKind::PRESPLITCOROUTINE,
        AttrKind::INALLOCA,
        AttrKind::PREALLOCATED,
        AttrKind::SWIFTERROR,
    ];
    let global = module.global(function);
    let mut attrs = module.attrs(global.attrs).iter().flat_map(|&(_, set)| module.attr_set(set));
    module.signature(global.value_type()).is_some_and(|signature| !signature.variadic)
        && global.as_function().is_some_and(|parts| parts.prologue.is_none())
        && !attrs.any(|attr| attr.kind().is_some_and(|kind| OBSTACLES.contains(&kind)))
        && module.string_attr(function, Slot::Function, "coroutine.presplit").is_none()
}
