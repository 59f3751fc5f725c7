//! The rules on constants.
//!
//! Each constant is checked once, after its operands. A module keeps constants that nothing uses any more, so a faulty
//! constant is reported only when a global or an instruction is found to use it.

use alloc::vec::Vec;

use super::cause::{Check, FaultLists, FaultSite, cause, ensure, same_type};
use super::constant_facts::{ConstantFacts, Holds};
use super::context::{GlobalRole, VerifyContext};
use super::release::Rule;
use super::type_facts::TypeClass;
use crate::{BlockId, Const, ConstId, GlobalId, GlobalKind, Misfit, Module, Type, TypeId, Value, ValueKind};

/// Checks each of `ids` once. They must ascend, which puts the operands of a constant before the constant.
pub(super) fn summarise(
    cx: &VerifyContext<'_>,
    ids: impl Iterator<Item = ConstId>,
    findings: &mut FaultLists,
) -> ConstantFacts {
    let (mut facts, mut operand_types) = (ConstantFacts::default(), Vec::new());
    for id in ids {
        let constant = cx.module.constant(id);
        findings.note_misfit(FaultSite::default(), Misfit::of_const(constant, cx.newest_allowed));
        for child in constant.children() {
            inherit(cx, &mut facts, id, child);
        }
        facts.note(id, Holds::MALFORMED, cx.check_constant(id, constant, &mut operand_types));
        match constant {
            Const::InlineAsm(_) => {
                facts.note(id, Holds::UNADDRESSABLE, Err(cause!("inline assembly can only be called")))
            }
            Const::Expr(op, _) if !cx.module.dialect().release().has_constant_expression(&op) => {
                facts.note(id, Holds::RETIRED, Err(cause!("this release has no constant `{}`", op.mnemonic())));
            }
            Const::Aggregate(_) | Const::Data(_) => facts.note_if_long_vector(cx.module, id),
            _ => {}
        }
    }
    facts
}

/// Passes what is known about an operand on to the constant `id` that holds it.
fn inherit(cx: &VerifyContext<'_>, facts: &mut ConstantFacts, id: ConstId, child: Value) {
    match child.kind() {
        ValueKind::Global(global) => {
            facts.note(id, Holds::UNADDRESSABLE, cx.check_address(global));
            facts.add(id, Holds::ADDRESS);
            if cx.is_defined_elsewhere(global) && !matches!(cx.module.global(global).kind, GlobalKind::Alias(_)) {
                facts.add(id, Holds::DECLARATION);
            }
        }
        ValueKind::Const(child) => {
            let holds = facts.holds(child);
            for flag in (holds & Holds::BAD_INITIALIZER).iter() {
                facts.note(id, flag, facts.check(child, flag));
            }
            facts.add(id, holds);
        }
        _ => facts.note(id, Holds::MALFORMED, Err(cause!("a constant has an operand that is not constant"))),
    }
}

impl VerifyContext<'_> {
    /// Whether an instruction or a constant may take the address of this global.
    #[inline]
    pub(super) fn check_address(&self, id: GlobalId) -> Check {
        match self.globals[id].role {
            GlobalRole::Ordinary => {}
            GlobalRole::Intrinsic(_) => return Err(cause!("the intrinsic {} can only be called", id)),
            GlobalRole::UsedList | GlobalRole::ConstructorList => {
                ensure!(!self.enforces(Rule::ListsHaveNoUsers), "nothing may refer to {}", id)
            }
            GlobalRole::Deleted => return Err(cause!("{} was deleted but is still used", id)),
        }
        Ok(())
    }

    /// Checks a constant that a global holds, outside any body.
    pub(super) fn check_initializer(&self, value: Value) -> Check {
        match value.kind() {
            ValueKind::Global(id) => self.check_address(id),
            ValueKind::Const(id) => self.constants.check(id, Holds::BAD_INITIALIZER),
            _ => Err(cause!("a global holds something that is not constant")),
        }
    }

    fn check_constant(&self, id: ConstId, constant: Const<'_>, types: &mut Vec<TypeId>) -> Check {
        let (module, ty) = (self.module, self.module.const_type(id));
        let facts = &self.types[ty];
        types.clear();
        let operands = constant.operands().iter();
        types.extend(
            operands.map(|&operand| if operand.is_constant() { module.type_of(operand) } else { TypeId::VOID }),
        );
        let fits = match constant {
            Const::Zero | Const::Undef | Const::Poison => facts.is_storable() || facts.class == TypeClass::Token,
            Const::Int(_) | Const::WideInt(_) => matches!(facts.class, TypeClass::Int | TypeClass::Byte),
            Const::Float(_) => facts.class == TypeClass::Float,
            Const::Data(bytes) => data_size(module, ty) == Some(module.str(bytes).len() as u64),
            Const::Aggregate(_) => match module.sequence(ty) {
                Some((element, len)) => len == types.len() as u64 && types.iter().all(|&ty| ty == element),
                None => module.struct_fields(ty) == Some(types),
            },
            Const::Expr(op, operands) => return self.check_operation(&op, ty, operands, types),
            Const::BlockAddress(function, block) => {
                check_block_address(module, function, block)?;
                facts.is_scalar(TypeClass::Pointer)
            }
            Const::DsoLocalEquivalent(global) | Const::NoCfi(global) => ty == module.global(global).pointer_type(),
            Const::PtrAuth(operands) => return self.check_signed_pointer(ty, operands, types),
            Const::InlineAsm(asm) => facts.is_scalar(TypeClass::Pointer) && module.signature(asm.signature).is_some(),
        };
        ensure!(fits, "the contents of a constant do not fit its type, {}", ty);
        Ok(())
    }

    fn check_signed_pointer(&self, ty: TypeId, operands: &[Value], types: &[TypeId]) -> Check {
        let (&[_, key, discriminator, ..], &[pointer, TypeId::I32, TypeId::I64, ref addresses @ ..]) =
            (operands, types)
        else {
            return Err(cause!("ptrauth needs an i32 key and an i64 discriminator"));
        };
        ensure!(
            self.module.as_int(key).and(self.module.as_int(discriminator)).is_some(),
            "ptrauth needs plain integers"
        );
        let is_pointer = |&ty: &TypeId| matches!(self.module.ty(ty), Type::Pointer { .. });
        ensure!(
            is_pointer(&pointer) && !addresses.is_empty() && addresses.iter().all(is_pointer),
            "ptrauth needs pointers"
        );
        same_type("the signed pointer", pointer, ty)
    }
}

fn data_size(module: &Module, ty: TypeId) -> Option<u64> {
    let (element, len) = module.sequence(ty)?;
    len.checked_mul(module.data_element_bytes(element)? as u64)
}

fn check_block_address(module: &Module, function: GlobalId, block: BlockId) -> Check {
    match module.body(function) {
        Some(body) => {
            ensure!(body.has_block(block), "a blockaddress names a block that {} lacks", function);
            ensure!(body.entry() != Some(block), "a blockaddress names the entry block of {}", function);
        }
        None => ensure!(module.is_pending(function), "a blockaddress names {}, which has no body", function),
    }
    Ok(())
}
