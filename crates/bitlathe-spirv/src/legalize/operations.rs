//! Finds the operations on types that SPIR-V lacks, and has each rewritten in terms of its [`Carrier`].
//!
//! Each rewrite is local, and may make further operations that need one. Those are visited in turn. Vectors with
//! separate lanes become scalars, wide integers become 64-bit ones, and narrow ones are widened, so this ends.

use bitlathe_ir::edit::{Editor, GrowthBudget};
use bitlathe_ir::{BinOp, Body, CastOp, Id, InstId, IntPredicate, Limits, Module, Op, Type, TypeId, Value};
use bitlathe_passes::{Error, Result};
use smallvec::SmallVec;

use super::wide_division::WideDivision;
use super::{bit_casts, narrow, vectors, wide};
use crate::carrier::{Carrier, is_vector_length};
use crate::refusal::{Written, refuse};

/// The ways in which an operation is rewritten.
#[derive(Clone, Copy, Debug)]
enum Rewrite {
    /// An operand that is an index, or the value of a `switch`, gets a plain type.
    Index(usize),
    BitCast,
    MemoryAccess,
    EachLane,
    Wide,
    Narrow,
    /// The operation is on a vector of this many lanes, which SPIR-V lacks.
    Refuse(u32),
}

pub(super) fn rewrite_operations(module: &mut Module, limits: &Limits) -> Result<()> {
    let mut pending = module.defined_functions();
    let (mut division, mut budget) = (WideDivision::default(), GrowthBudget::new(limits));
    while let Some(function) = pending.pop().or_else(|| division.take_new_function(module)) {
        module.edit(function, |editor| {
            let mut next = 0;
            // New instructions get the highest ids, so this loop reaches them too.
            while next < editor.body().inst_count() {
                let inst = InstId::from_index(next);
                next += 1;
                let Some(rewrite) = choose(editor.module(), editor.body(), inst) else { continue };
                let before = editor.body().inst_count();
                apply(editor, inst, rewrite, &mut division)
                    .map_err(|reason| reason.within(editor.module(), function))?;
                budget.spend((editor.body().inst_count() - before) as u64)?;
            }
            Ok::<_, Error>(())
        })?;
    }
    Ok(())
}

fn choose(module: &Module, body: &Body, inst: InstId) -> Option<Rewrite> {
    use Carrier::{Bool, Itself, Padded, TwoWords};
    let (op, operands) = (body.inst(inst).op, body.operands(inst));
    let is_only_moved =
        matches!(op, Op::Phi(_) | Op::Freeze | Op::ExtractValue(_) | Op::InsertValue(_) | Op::Alloca(_));
    if is_only_moved || matches!(op, Op::Br | Op::Ret | Op::DebugRecord(_) | Op::ArgList) {
        return None;
    }
    let carrier = |value: &Value| Carrier::of(module, body.type_of(module, *value));
    let result = Carrier::of(module, body.inst(inst).ty);
    if (result == Itself && operands.iter().all(|operand| carrier(operand) == Itself)) || body.block_of(inst).is_none()
    {
        return None;
    }
    let types = || operands.iter().map(|&operand| body.type_of(module, operand)).chain([body.inst(inst).ty]);
    let involves = |test: fn(Carrier) -> bool| types().any(|ty| test(Carrier::of(module, ty)));
    let first = operands.first().map_or(Itself, carrier);

    // Casts between vectors leave lengths such as 6 or 12, and these operations are all that is done to those.
    match (op, operands) {
        (Op::Cast(CastOp::BitCast, _), _) if module.address_space(module.scalar_type(body.inst(inst).ty)).is_some() => {
            return involves(Carrier::has_separate_lanes).then_some(Rewrite::EachLane);
        }
        (Op::Cast(CastOp::BitCast, _), &[value]) => {
            let (from, to) = (body.type_of(module, value), body.inst(inst).ty);
            let is_whole = |integer, pair| module.int_bits(integer) == Some(128) && is_two_words(module, pair);
            return (!is_whole(from, to) && !is_whole(to, from)).then_some(Rewrite::BitCast);
        }
        (Op::ExtractElement | Op::InsertElement, [.., index]) => {
            return match (first, carrier(index)) {
                (_, Bool | TwoWords) => Some(Rewrite::Index(operands.len() - 1)),
                (Carrier::Array, _) if module.as_int(*index).is_none() => Some(Rewrite::EachLane),
                _ => None,
            };
        }
        (Op::ShuffleVector, _) => return involves(Carrier::has_separate_lanes).then_some(Rewrite::EachLane),
        _ => {}
    }
    // The vectorisers compute at any length that is a power of two.
    let is_odd = |&(lanes, _): &(u32, bool)| !lanes.is_power_of_two() && !is_vector_length(lanes);
    if let Some((lanes, _)) = types().filter_map(|ty| module.vector_len(ty)).find(is_odd) {
        return (!body.is_debug_inst(module, inst)).then_some(Rewrite::Refuse(lanes));
    }
    // What is left here has a type that is refused when it is written.
    let is_too_wide = |ty| module.int_bits(module.scalar_type(ty)).is_some_and(|bits| bits > 128);
    let is_too_long = |ty| {
        Carrier::of(module, ty) == Itself
            && module.vector_len(ty).is_some_and(|(n, grows)| grows || !is_vector_length(n))
    };
    if types().any(|ty| is_too_wide(ty) || is_too_long(ty)) {
        return None;
    }
    match op {
        Op::Gep(_) if result.has_separate_lanes() => Some(Rewrite::EachLane),
        Op::Gep(_) => operands.iter().position(|index| carrier(index) != Itself).map(Rewrite::Index),
        Op::Switch => matches!(first, Bool | TwoWords).then_some(Rewrite::Index(0)),
        Op::Load(access) | Op::Store(access) => access.atomic.is_none().then_some(Rewrite::MemoryAccess),
        Op::Call(_) => {
            let is_intrinsic = body.direct_callee(module, inst).is_some_and(|callee| module.is_intrinsic(callee));
            (is_intrinsic && result.has_separate_lanes()).then_some(Rewrite::EachLane)
        }
        Op::AtomicRmw(..) | Op::CmpXchg(_) | Op::VaArg | Op::Resume | Op::LandingPad { .. } => None,
        Op::CatchPad | Op::CleanupPad => None,
        _ if involves(Carrier::has_separate_lanes) => Some(Rewrite::EachLane),
        Op::Select(_) => None,
        Op::Cast(CastOp::Trunc | CastOp::ZExt, _) => {
            ((first == TwoWords) != (result == TwoWords)).then_some(Rewrite::Wide)
        }
        Op::Binary(BinOp::And | BinOp::Or | BinOp::Xor, _) => None,
        _ if involves(|carrier| carrier == TwoWords) => Some(Rewrite::Wide),
        Op::Cast(CastOp::SExt, _) if first == Bool && result == Itself => None,
        Op::Cast(CastOp::UiToFp | CastOp::IntToPtr, _) if first == Padded => None,
        Op::ICmp(IntPredicate::Eq | IntPredicate::Ne, _) | Op::FCmp(..) => None,
        Op::ICmp(predicate, _) if first == Itself || (first == Padded && !narrow::is_signed(predicate)) => None,
        _ => Some(Rewrite::Narrow),
    }
}

fn is_two_words(module: &Module, ty: TypeId) -> bool {
    module.ty(ty) == Type::Vector { len: 2, element: TypeId::I64, scalable: false }
}

fn apply(editor: &mut Editor<'_>, inst: InstId, rewrite: Rewrite, division: &mut WideDivision) -> Written<()> {
    let (op, ty) = (editor.body().inst(inst).op, editor.body().inst(inst).ty);
    let mut operands = SmallVec::<[Value; 4]>::from_slice(editor.body().operands(inst));
    let build = &mut editor.before(inst);
    let result = match (rewrite, op, &operands[..]) {
        (Rewrite::Refuse(lanes), ..) => refuse!("SPIR-V has no vectors of {lanes} lanes"),
        (Rewrite::Index(_), Op::Switch, _) => {
            wide::number_cases(build, &mut operands);
            editor.set_operands(inst, &operands);
            return Ok(());
        }
        (Rewrite::Index(_), Op::Gep(_), _) => {
            for index in &mut operands[1..] {
                if Carrier::of(build.module(), build.type_of(*index)) != Carrier::Itself {
                    *index = build.with_bits(*index, 64, true);
                }
            }
            editor.set_operands(inst, &operands);
            return Ok(());
        }
        (Rewrite::Index(position), ..) => {
            operands[position] = build.with_bits(operands[position], 32, false);
            build.insert(op, ty, &operands).into()
        }
        (Rewrite::BitCast, _, &[value]) => bit_casts::bit_cast(build, value, ty)?,
        (Rewrite::MemoryAccess, Op::Load(access), &[pointer]) => bit_casts::load(build, access, pointer, ty)?,
        (Rewrite::MemoryAccess, Op::Store(access), &[value, pointer]) => {
            bit_casts::store(build, access, value, pointer)?;
            editor.erase(inst);
            return Ok(());
        }
        (Rewrite::EachLane, ..) => vectors::each_lane(build, op, ty, &operands)?,
        (Rewrite::Wide, ..) => wide::rewrite(build, op, ty, &operands, division)?,
        _ => narrow::rewrite(build, op, ty, &operands)?,
    };
    // Only code that cannot be reached can be its own operand.
    let result = if result == inst.into() { editor.module_mut().zero(ty) } else { result };
    editor.replace(inst, result);
    Ok(())
}
