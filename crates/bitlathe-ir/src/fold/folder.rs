//! The folder: it knows what a module and a function allow, and hands each operation to the code for its kind.

use super::address::Layouts;
use super::aggregate::{fold_elements, is_number, map_lanes, pack, unpack};
use super::float::FloatMode;
use super::intrinsics::fold_intrinsic;
use super::load::fold_load;
use super::scalar::{absorbs, fold_floats, fold_integers};
use crate::analysis::DenormalModes;
use crate::{AttrKind, BundlesId, Call, CastOp, GlobalId, Module, Op, Slot, TypeId, Value};

/// Computes the results of operations on the constants of one module.
///
/// It folds integers, floating-point numbers and vectors of them; casts, comparisons and `select`; the instructions on
/// aggregates; addresses; loads from constant variables; and the generic intrinsics that have one exact result. An
/// address becomes a constant expression only if the module's release has that expression.
///
/// It declines:
/// - arithmetic on `undef` or `poison`, and arithmetic whose result is undefined, such as a division by zero;
/// - floating-point arithmetic that yields a NaN, since targets differ in which NaN that is;
/// - floating-point arithmetic in a `strictfp` function, and denormal numbers in a function that may flush them;
/// - `ppc_fp128` arithmetic that would round;
/// - loads that are volatile or atomic, or whose variable the linker, the loader or the host may change;
/// - scalable vectors, and values of more than 65,536 bits or 1,024 elements.
#[derive(Debug)]
pub struct Folder {
    /// Absent if the data layout is malformed. Nothing that depends on it is folded then.
    layouts: Option<Layouts>,
    semantic_interposition: bool,
    mode: FloatMode,
}

impl Folder {
    /// A folder for `module`. Until it [enters a function](Self::enter_function), floating point follows IEEE 754.
    pub fn new(module: &Module) -> Self {
        Self {
            layouts: module.data_layout().ok().map(Layouts::new),
            semantic_interposition: module.has_semantic_interposition(),
            mode: FloatMode::default(),
        }
    }

    /// From now on, folds as the floating-point attributes of `function` allow.
    pub fn enter_function(&mut self, module: &Module, function: GlobalId) {
        let attrs = module.slot_set(module.global(function).attrs, Slot::Function);
        self.mode = FloatMode {
            strict: module.has_attr(function, Slot::Function, AttrKind::STRICTFP),
            may_flush: !DenormalModes::of(module, attrs).is_ieee(),
        };
    }

    /// The constant that an instruction with this operation, result type and operands always yields.
    ///
    /// Operands need not be constant: `and %x, 0` is 0. An instruction that is folded has no side effects, so it may be
    /// erased.
    pub fn fold(&mut self, module: &mut Module, op: Op, ty: TypeId, operands: &[Value]) -> Option<Value> {
        let result = match op {
            _ if operands.iter().all(|operand| operand.is_constant()) => self.fold_constants(module, op, ty, operands),
            _ => None,
        };
        let absorbing = || match op {
            Op::Binary(op, _) => operands.iter().copied().find(|&operand| absorbs(module, op, operand)),
            _ => None,
        };
        // The module may not have been verified.
        result.or_else(absorbing).filter(|&result| module.type_of(result) == ty)
    }

    fn fold_constants(&mut self, module: &mut Module, op: Op, ty: TypeId, operands: &[Value]) -> Option<Value> {
        let (&first, mode) = (operands.first()?, self.mode);
        let has_pointers = [ty, module.type_of(first)].into_iter().any(|ty| module.address_space(ty).is_some());
        match (op, operands) {
            (Op::Load(access), _) if !access.volatile && access.atomic.is_none() => {
                fold_load(module, self.layouts.as_mut()?, self.semantic_interposition, ty, first)
            }
            (Op::Call(call), [callee, args @ ..]) => self.fold_call(module, &call, ty, callee.as_global()?, args),
            (Op::Select(_), &[condition, then, otherwise]) => match module.as_int(condition) {
                Some(holds) => Some(if holds != 0 { then } else { otherwise }),
                None => map_lanes(module, ty, operands, |module, _, lanes| {
                    Some(if module.as_int(lanes[0])? != 0 { lanes[1] } else { lanes[2] })
                }),
            },
            (Op::Freeze, _) => is_number(module, first).then_some(first),
            (Op::ICmp(test, _), &[left, right]) if has_pointers => {
                let holds = self.layouts.as_mut()?.compare(module, test, left, right)?;
                Some(module.int(TypeId::I1, holds.into()))
            }
            (Op::Gep(_) | Op::Cast(..), _) if has_pointers => {
                self.layouts.as_ref()?.fold_pointer(module, op, ty, operands)
            }
            (Op::Cast(CastOp::BitCast, _), _) => {
                let big_endian = self.layouts.as_ref()?.data_layout().is_big_endian();
                let bits = pack(module, first, big_endian)?;
                unpack(module, &bits, ty, big_endian)
            }
            (Op::Binary(..) | Op::FNeg(_) | Op::Cast(..) | Op::ICmp(..) | Op::FCmp(..), _) => {
                map_lanes(module, ty, operands, |module, ty, lanes| {
                    fold_integers(module, op, ty, lanes).or_else(|| fold_floats(module, mode, op, ty, lanes))
                })
            }
            _ => fold_elements(module, op, ty, operands),
        }
    }

    fn fold_call(
        &self,
        module: &mut Module,
        call: &Call,
        ty: TypeId,
        callee: GlobalId,
        args: &[Value],
    ) -> Option<Value> {
        let is_plain = call.form.successor_count() == 0 && call.bundles == BundlesId::EMPTY;
        let name = module.intrinsic(callee).filter(|_| is_plain)?.name().trim_start_matches("llvm.");
        let strict = self.mode.strict || module.find_attr(call.attrs, Slot::Function, AttrKind::STRICTFP).is_some();
        fold_intrinsic(module, FloatMode { strict, ..self.mode }, name, ty, args)
    }
}
