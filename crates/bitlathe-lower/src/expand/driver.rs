//! Finding what the caller wants expanded, paying for it, and putting the results in place.

use alloc::vec::Vec;

use bitlathe_ir::edit::{Editor, GrowthBudget};
use bitlathe_ir::{Body, GlobalId, IdMap, IdSet, InstId, Intrinsic, Limits, Module, Op, RmwOp, TypeId, Value};
use bitlathe_passes::Result;
use hashbrown::HashMap;
use smallvec::SmallVec;

use super::emitter::{Emitter, FunctionEdits, TargetFacts};
use super::{atomic, bits, float, freeze, hints, integer, libm, memory, vector};

/// Something that [`expand`] can be asked to rewrite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Expandable {
    /// The calls of this declaration of a generic intrinsic.
    Intrinsic(Intrinsic, GlobalId),
    /// Every `fneg`.
    FNeg,
    /// Every `freeze`.
    Freeze,
    /// Every `atomicrmw` with this operation on a value of this type.
    AtomicRmw(RmwOp, TypeId),
}

/// Rewrites what `should_expand` picks, and deletes the picked declarations that are then unused.
///
/// `should_expand` is asked once about each distinct [`Expandable`] in the module, before anything changes. What it
/// picks but has no expansion stays in the module; the [module's page](super) lists the expansions.
///
/// # Errors
/// If the new code would pass [`Limit::Expansion`](bitlathe_ir::Limit::Expansion). The module is then partly expanded,
/// and still behaves the same.
pub fn expand(
    module: &mut Module,
    mut should_expand: impl FnMut(&Module, Expandable) -> bool,
    limits: &Limits,
) -> Result<()> {
    let picked = Picked::of(module, &mut should_expand);
    let (target, mut budget) = (TargetFacts::of(module), GrowthBudget::new(limits));
    // This comes first, so that the module is right even if the limit ends the work early.
    hints::drop_dependent_metadata(module, picked.declarations.iter().filter_map(|&id| picked.intrinsics[id]));
    for (function, insts) in &picked.work {
        let outcome = module.edit(*function, |editor| {
            let mut edits = FunctionEdits::default();
            freeze::withdraw_promises(editor, insts);
            // Going backwards, splitting a block never moves an instruction twice.
            let outcome = insts.iter().rev().try_for_each(|&inst| {
                let intrinsic = callee(editor.body(), inst).and_then(|callee| picked.intrinsics[callee]);
                let (size, before) = (operand_size(editor, inst, intrinsic), editor.body().inst_count());
                // The exact cost is known only afterwards, so a huge vector or integer is refused by an estimate.
                budget.clone().spend(size.saturating_mul(8))?;
                expand_one(&mut Emitter::new(editor, inst, &target, &mut edits), intrinsic);
                budget.spend(size + (editor.body().inst_count() - before) as u64)
            });
            edits.finish(editor);
            outcome
        });
        outcome.map_err(|exceeded| bitlathe_passes::Error::from(exceeded).about(module.global_name(*function)))?;
    }
    module.delete_unused_globals(&picked.declarations);
    Ok(())
}

/// The caller's choices.
struct Picked {
    declarations: Vec<GlobalId>,
    /// The intrinsic that each of `declarations` stands for.
    intrinsics: IdMap<GlobalId, Option<Intrinsic>>,
    /// The instructions to expand in each function, in layout order.
    work: Vec<(GlobalId, Vec<InstId>)>,
}

impl Picked {
    fn of(module: &Module, should_expand: &mut dyn FnMut(&Module, Expandable) -> bool) -> Self {
        let mut picked = Self { declarations: Vec::new(), intrinsics: IdMap::default(), work: Vec::new() };
        for function in module.functions().filter(|&function| module.is_declaration(function)) {
            let is_wanted = |&intrinsic: &_| should_expand(module, Expandable::Intrinsic(intrinsic, function));
            if let Some(intrinsic) = module.intrinsic(function).filter(is_wanted) {
                picked.intrinsics[function] = Some(intrinsic);
                picked.declarations.push(function);
            }
        }
        let (declared, mut answers) = (picked.declarations.iter().copied().collect::<IdSet<_>>(), HashMap::new());
        picked.work = module.find_insts(|module, body, inst| {
            let what = match body.inst(inst).op {
                Op::FNeg(_) => Expandable::FNeg,
                Op::Freeze => Expandable::Freeze,
                Op::AtomicRmw(op, _) => Expandable::AtomicRmw(op, body.inst(inst).ty),
                _ => return callee(body, inst).is_some_and(|callee| declared.contains(callee)),
            };
            *answers.entry(what).or_insert_with(|| should_expand(module, what))
        });
        picked
    }
}

/// The global that a `call` names. An `invoke` is never expanded.
fn callee(body: &Body, inst: InstId) -> Option<GlobalId> {
    let op = &body.inst(inst).op;
    body.operands(inst).first()?.as_global().filter(|_| matches!(op, Op::Call(_)) && !op.is_terminator())
}

/// The types that an instruction takes and gives, with the members of a struct that it gives.
fn involved_types(editor: &Editor<'_>, inst: InstId) -> SmallVec<[TypeId; 8]> {
    let ty = editor.body().inst(inst).ty;
    let members = editor.module().struct_fields(ty).unwrap_or_default().iter().copied().take(8);
    editor.body().operands(inst).iter().map(|&operand| editor.type_of(operand)).chain([ty]).chain(members).collect()
}

/// The words in the largest value that an instruction handles, times the steps of an expansion that goes bit by bit.
fn operand_size(editor: &Editor<'_>, inst: InstId, intrinsic: Option<Intrinsic>) -> u64 {
    let module = editor.module();
    let size = |ty| {
        let bits = u64::from(module.int_bits(module.scalar_type(ty)).unwrap_or(1));
        let steps = if intrinsic.is_some_and(bits::goes_bit_by_bit) { bits } else { 1 };
        (u64::from(module.vector_len(ty).map_or(1, |(len, _)| len)) * bits.div_ceil(64)).saturating_mul(steps)
    };
    involved_types(editor, inst).into_iter().map(size).max().unwrap_or(1)
}

fn expand_one(emit: &mut Emitter<'_, '_>, intrinsic: Option<Intrinsic>) {
    let (editor, inst) = (&*emit.editor, emit.inst);
    let is_scalable = |ty| editor.module().vector_len(ty).is_some_and(|(_, scalable)| scalable);
    let is_fixed = !involved_types(editor, inst).into_iter().any(is_scalable);
    let op = editor.body().inst(inst).op;
    let operands: SmallVec<[Value; 8]> = match intrinsic {
        Some(_) => editor.body().call_args(editor.module(), inst).into(),
        None => editor.body().operands(inst).into(),
    };
    let result = match (intrinsic, op, &operands[..]) {
        (Some(intrinsic), _, args) => {
            hints::expand(emit, intrinsic, args).or_else(|| is_fixed.then(|| expand_call(emit, intrinsic, args))?)
        }
        (_, Op::Freeze, &[value]) => Some(freeze::without_undef(emit.editor.module_mut(), value)),
        (_, Op::FNeg(_), &[value]) if is_fixed => Some(float::negate(emit, value)),
        (_, Op::AtomicRmw(op, access), &[pointer, value]) if is_fixed => {
            atomic::expand(emit, op, access, pointer, value)
        }
        _ => None,
    };
    if let Some(result) = result {
        emit.replace_with(result);
    }
}

fn expand_call(emit: &mut Emitter<'_, '_>, intrinsic: Intrinsic, args: &[Value]) -> Option<Value> {
    memory::expand(emit, intrinsic, args).or_else(|| {
        // An expansion reads an argument several times, and `undef` could be another number each time.
        let args: SmallVec<[Value; 8]> =
            args.iter().map(|&arg| freeze::without_undef(emit.editor.module_mut(), arg)).collect();
        let families = [integer::expand, bits::expand, float::expand, vector::expand, libm::expand];
        families.into_iter().find_map(|family| family(emit, intrinsic, &args))
    })
}
