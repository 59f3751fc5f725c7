//! Constant pointers: making them, finding what they point into, and comparing them.

use crate::datalayout::{DataLayout, TypeLayout, TypeLayouts};
use crate::{CastOp, Const, Flags, GlobalId, GlobalKind, IntPredicate, Linkage, Module, Op, TypeId, Value};

/// The deepest constant expression that is made or looked into. A chain of instructions could nest without end.
const MAX_DEPTH: u32 = 8;

/// The layouts of a module's types.
#[derive(Debug)]
pub(super) struct Layouts {
    pub(super) types: TypeLayouts,
}

/// A place relative to the start of a global.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Address {
    pub(super) global: GlobalId,
    /// In bytes.
    pub(super) offset: i64,
    /// Whether an `addrspacecast` lies between the global and the pointer.
    changes_space: bool,
}

impl Layouts {
    pub(super) fn new(layout: DataLayout) -> Self {
        Self { types: TypeLayouts::new(layout) }
    }

    pub(super) fn data_layout(&self) -> &DataLayout {
        self.types.data_layout()
    }

    pub(super) fn of(&mut self, module: &Module, ty: TypeId) -> Option<TypeLayout> {
        self.types.of(module, ty)
    }

    /// Where a constant pointer points.
    pub(super) fn resolve(&mut self, module: &Module, mut pointer: Value) -> Option<Address> {
        let (mut offset, mut changes_space) = (0i64, false);
        for _ in 0..=MAX_DEPTH {
            if let Some(global) = pointer.as_global() {
                return Some(Address { global, offset, changes_space });
            }
            let space = module.address_space(module.const_type(pointer.as_const()?))?;
            pointer = match module.as_constant(pointer)? {
                Const::Expr(Op::Cast(op @ (CastOp::BitCast | CastOp::AddrSpaceCast), _), &[inner]) => {
                    changes_space |= op == CastOp::AddrSpaceCast;
                    inner
                }
                Const::Expr(Op::Gep(gep), [base, indices @ ..]) => {
                    let step = self.types.gep_offset(module, gep.source, indices);
                    offset = offset.checked_add(step.filter(|step| step.is_exact && step.scaled.is_empty())?.fixed)?;
                    // A larger offset would wrap around.
                    let unused = 64u32.saturating_sub(self.data_layout().index_bits(space).max(1));
                    (offset << unused >> unused == offset).then_some(*base)?
                }
                _ => return None,
            };
        }
        None
    }

    /// Whether two constant pointers are equal, where no linker or loader can make it otherwise.
    fn are_equal(&mut self, module: &Module, left: Value, right: Value) -> Option<bool> {
        if module.is_zero(left) || module.is_zero(right) {
            let other = if module.is_zero(left) { right } else { left };
            return if module.is_zero(other) { Some(true) } else { self.is_never_null(module, other).then_some(false) };
        }
        let (left, right) = (self.resolve(module, left)?, self.resolve(module, right)?);
        if left.changes_space || right.changes_space {
            return None;
        }
        if left.global == right.global {
            return Some(left.offset == right.offset);
        }
        // A global whose address carries no meaning may be merged with another that has the same contents.
        let mut is_unique = |address: Address| {
            let global = module.global(address.global);
            (global.linkage.is_local() || global.linkage == Linkage::External)
                && global.unnamed_addr.is_none()
                && !module.is_declaration(address.global)
                && self.is_inside(module, address)
        };
        (is_unique(left) && is_unique(right)).then_some(false)
    }

    /// Outside address space 0, a global can lie at address 0.
    fn is_never_null(&mut self, module: &Module, pointer: Value) -> bool {
        self.resolve(module, pointer).is_some_and(|address| {
            let global = module.global(address.global);
            !address.changes_space
                && global.address_space() == 0
                && global.linkage != Linkage::ExternWeak
                && module.find_attachment(global.attachments, "absolute_symbol").is_none()
                && self.is_inside(module, address)
        })
    }

    /// The address just past one variable can be that of the next.
    fn is_inside(&mut self, module: &Module, Address { global, offset, .. }: Address) -> bool {
        let global = module.global(global);
        match global.kind {
            GlobalKind::Function(_) => offset == 0,
            GlobalKind::Variable(_) => {
                let size = self.of(module, global.value_type()).map_or(0, |layout| layout.size);
                u64::try_from(offset).is_ok_and(|offset| offset < size)
            }
            _ => false,
        }
    }

    /// Folds an `icmp` of two pointers.
    pub(super) fn compare(&mut self, module: &Module, test: IntPredicate, left: Value, right: Value) -> Option<bool> {
        match test {
            IntPredicate::Eq => self.are_equal(module, left, right),
            IntPredicate::Ne => self.are_equal(module, left, right).map(|equal| !equal),
            _ => None,
        }
    }

    /// Folds a `getelementptr`, or a cast from or to a pointer, on scalars.
    pub(super) fn fold_pointer(&self, module: &mut Module, op: Op, ty: TypeId, operands: &[Value]) -> Option<Value> {
        let (&base, indices) = operands.split_first()?;
        let is_integral = |ty| module.address_space(ty).is_none_or(|space| !self.data_layout().is_non_integral(space));
        let op = match op {
            Op::Gep(_) if !indices.iter().all(|&index| module.as_int(index).is_some()) => return None,
            Op::Gep(_) if module.type_of(base) == ty && indices.iter().all(|&index| module.is_zero(index)) => {
                return Some(base);
            }
            Op::Cast(CastOp::PtrToInt | CastOp::IntToPtr, _)
                if !is_integral(ty) || !is_integral(module.type_of(base)) =>
            {
                return None;
            }
            // The null pointer of one address space need not be that of another, so `addrspacecast` is not here.
            Op::Cast(CastOp::BitCast | CastOp::PtrToInt | CastOp::IntToPtr, _) if module.is_zero(base) => {
                return Some(module.zero(ty));
            }
            Op::Cast(op, _) => Op::Cast(op, Flags::empty()),
            _ => op,
        };
        let can_be_made = module.dialect().release().has_constant_expression(&op)
            && module.const_depth(base) < MAX_DEPTH
            && matches!(
                module.as_constant(base),
                None | Some(Const::Zero | Const::Int(_) | Const::Expr(Op::Gep(_) | Op::Cast(..), _))
            );
        can_be_made.then(|| module.intern_const(ty, Const::Expr(op, operands)))
    }
}
