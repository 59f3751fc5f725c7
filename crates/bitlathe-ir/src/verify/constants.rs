//! Constants. Each is judged once, after its operands; a fault counts only where the constant is used.

use alloc::vec::Vec;

use hashbrown::HashMap;

use super::cause::{Cause, Check, cause, ensure, same_type};
use super::context::{Context, Role};
use super::release::Rule;
use super::types::Class;
use crate::{BlockId, Const, ConstId, GlobalId, GlobalKind, Id, Module, Type, TypeId, Value, ValueKind};

bitflags::bitflags! {
    /// What a constant holds, at any depth.
    #[derive(Clone, Copy, PartialEq, Eq, Hash)]
    pub(super) struct Holds: u8 {
        const MALFORMED = 1;
        /// Something whose address only metadata may mention.
        const UNADDRESSABLE = 1 << 1;
        /// An expression that the release has removed. LLVM expands those in instructions, and refuses them in initializers.
        const RETIRED = 1 << 2;
        /// A variable or function that is defined elsewhere.
        const DECLARATION = 1 << 3;
        /// The address of any global. Without one, LLVM folds an expression to a literal as it reads.
        const ADDRESS = 1 << 4;

        const BAD_OPERAND = Self::MALFORMED.bits() | Self::UNADDRESSABLE.bits();
        const BAD_INITIALIZER = Self::BAD_OPERAND.bits() | Self::RETIRED.bits();
    }
}

#[derive(Default)]
pub(super) struct Constants {
    holds: Vec<Holds>,
    /// The first cause of each flag in `BAD_INITIALIZER`.
    causes: HashMap<(ConstId, Holds), Cause>,
}

impl Constants {
    pub(super) fn new(cx: &Context<'_>) -> Self {
        let (mut all, mut operand_types) = (Self::default(), Vec::new());
        for id in cx.module.constants() {
            let constant = cx.module.constant(id);
            all.holds.push(Holds::empty());
            for child in constant.children() {
                all.inherit(cx, id, child);
            }
            all.note(id, Holds::MALFORMED, cx.check_constant(id, constant, &mut operand_types));
            match constant {
                Const::InlineAsm(_) => {
                    all.note(id, Holds::UNADDRESSABLE, Err(cause!("inline assembly can only be called")))
                }
                Const::Expr(op, _) if !cx.module.dialect().release().has_constant_expression(&op) => {
                    all.note(id, Holds::RETIRED, Err(cause!("this release has no constant `{}`", op.mnemonic())));
                }
                _ => {}
            }
        }
        all
    }

    fn inherit(&mut self, cx: &Context<'_>, id: ConstId, child: Value) {
        match child.kind() {
            ValueKind::Global(global) => {
                self.note(id, Holds::UNADDRESSABLE, cx.check_address(global));
                self.holds[id.index()] |= Holds::ADDRESS;
                if cx.is_defined_elsewhere(global) && !matches!(cx.module.global(global).kind, GlobalKind::Alias(_)) {
                    self.holds[id.index()] |= Holds::DECLARATION;
                }
            }
            ValueKind::Const(child) => {
                let holds = self.holds(child);
                for flag in (holds & Holds::BAD_INITIALIZER).iter() {
                    self.note(id, flag, self.check(child, flag));
                }
                self.holds[id.index()] |= holds;
            }
            _ => self.note(id, Holds::MALFORMED, Err(cause!("a constant has an operand that is not constant"))),
        }
    }

    #[inline]
    fn note(&mut self, id: ConstId, flag: Holds, check: Check) {
        if let Err(cause) = check {
            self.holds[id.index()] |= flag;
            self.causes.entry((id, flag)).or_insert(cause);
        }
    }

    #[inline]
    pub(super) fn holds(&self, id: ConstId) -> Holds {
        self.holds[id.index()]
    }

    /// Requires a constant to hold none of `banned`.
    #[inline]
    pub(super) fn check(&self, id: ConstId, banned: Holds) -> Check {
        let found = self.holds(id) & banned;
        if found.is_empty() {
            return Ok(());
        }
        found.iter().find_map(|flag| self.causes.get(&(id, flag))).map_or(Ok(()), |&cause| Err(cause))
    }
}

impl Context<'_> {
    /// Whether an instruction or a constant may take the address of this global.
    #[inline]
    pub(super) fn check_address(&self, id: GlobalId) -> Check {
        match self.globals[id].role {
            Role::Ordinary => {}
            Role::Intrinsic(_) => return Err(cause!("the intrinsic {} can only be called", id)),
            Role::UsedList | Role::ConstructorList => {
                ensure!(!self.enforces(Rule::ListsHaveNoUsers), "nothing may refer to {}", id)
            }
            Role::Deleted => return Err(cause!("{} was deleted but is still used", id)),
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
            Const::Zero | Const::Undef | Const::Poison => facts.is_storable() || facts.class == Class::Token,
            Const::Int(_) | Const::WideInt(_) => facts.class == Class::Int,
            Const::Float(_) => facts.class == Class::Float,
            Const::Data(bytes) => data_size(module, ty) == Some(module.str(bytes).len() as u64),
            Const::Aggregate(_) => match module.sequence(ty) {
                Some((element, len)) => len == types.len() as u64 && types.iter().all(|&ty| ty == element),
                None => module.struct_fields(ty) == Some(types),
            },
            Const::Expr(op, operands) => return self.check_operation(&op, ty, operands, types),
            Const::BlockAddress(function, block) => {
                check_block_address(module, function, block)?;
                facts.is_scalar(Class::Pointer)
            }
            Const::DsoLocalEquivalent(global) | Const::NoCfi(global) => ty == module.global(global).pointer_type(),
            Const::PtrAuth(operands) => return self.check_signed_pointer(ty, operands, types),
            Const::InlineAsm(asm) => facts.is_scalar(Class::Pointer) && module.signature(asm.signature).is_some(),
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
