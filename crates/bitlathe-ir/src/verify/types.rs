//! The rules on types themselves: which types may be members, elements, parameters and results.

use super::cause::{Check, cause, ensure};
use super::context::VerifyContext;
use super::release::{Allowance, Rule};
use super::type_facts::TypeClass;
use crate::datalayout::Extent;
use crate::{Module, Type, TypeId};

impl VerifyContext<'_> {
    /// Checks that a type is well formed. The facts about its members must have been worked out already.
    pub(super) fn check_type(&self, id: TypeId) -> Check {
        let ty = self.module.ty(id);
        match ty {
            Type::Int(bits) | Type::Byte(bits) => {
                ensure!((1..=Type::MAX_INT_BITS).contains(&bits), "an integer cannot have {} bits", bits)
            }
            Type::Pointer { pointee, space } => {
                ensure!(space <= Type::MAX_ADDRESS_SPACE, "there is no address space {}", space);
                let reachable = |to| self.types[to].is_storable() || self.module.signature(to).is_some();
                ensure!(pointee.is_none_or(reachable), "the pointer type {} has nothing to point to", id);
            }
            Type::Vector { len, element, .. } => {
                let scalar = matches!(
                    self.module.ty(element),
                    Type::Int(_) | Type::Byte(_) | Type::Float(_) | Type::Pointer { .. } | Type::Target { .. }
                );
                ensure!(len > 0 && scalar, "the vector type {} must hold at least one number or pointer", id);
                if let Type::Target { .. } = self.module.ty(element) {
                    self.require(Allowance::TargetTypeVectors, "a vector of a `target` type")?;
                }
            }
            Type::Array { element, .. } if self.is_reserved_amx(element) => {
                return Err(cause!("an array cannot hold {}", element));
            }
            Type::Array { .. } | Type::Struct { .. } | Type::Named(_) => {
                ensure!(
                    ty.children().all(|member| self.types[member].is_storable()),
                    "a member of {} cannot be stored",
                    id
                );
                ensure!(
                    !(is_named(self.module, id)
                        && self.types[id].extent == Extent::Endless
                        && self.enforces(Rule::NoRecursiveStructs)),
                    "{} holds a struct that contains itself",
                    id
                );
            }
            Type::Function(signature) => {
                let result = self.types[signature.result].class;
                let returnable = signature.result == TypeId::VOID
                    || !matches!(result, TypeClass::Label | TypeClass::Metadata | TypeClass::NoValue);
                ensure!(returnable, "a function cannot return {}", signature.result);
                ensure!(
                    signature.params.iter().all(|&param| self.types[param].class != TypeClass::NoValue),
                    "a parameter of {} is not a value",
                    id
                );
                ensure!(
                    !signature.params.contains(&TypeId::LABEL) || !self.enforces(Rule::NoLabelParameters),
                    "a parameter cannot be a label"
                );
            }
            _ => {}
        }
        Ok(())
    }
}

fn is_named(module: &Module, id: TypeId) -> bool {
    matches!(module.ty(id), Type::Named(_))
}
