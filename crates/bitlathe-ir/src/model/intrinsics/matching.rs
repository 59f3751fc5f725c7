//! Recognising an intrinsic, and checking a function type against its signatures.

use smallvec::{SmallVec, smallvec};

use super::notation::{Declaration, TypePattern, call, items, overload_position};
use super::table::{Intrinsic, IntrinsicForm};
use crate::{GlobalId, Module, Release, ReleaseRange, Type, TypeId};

/// How a function type fits one of an intrinsic's signatures. [`Module::match_intrinsic`] gives it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IntrinsicMatch {
    releases: ReleaseRange,
    overloads: SmallVec<[TypeId; 4]>,
    immediate_params: u32,
}

impl IntrinsicMatch {
    /// The releases in which the intrinsic has this signature.
    pub fn releases(&self) -> ReleaseRange {
        self.releases
    }

    /// The overloaded types, in the order that [`Module::intrinsic_name`] takes them.
    pub fn overloads(&self) -> &[TypeId] {
        &self.overloads
    }

    /// Whether the parameter at this position is `immarg`, so that its argument must be a literal from LLVM 9 on.
    #[inline]
    pub fn is_immediate(&self, param: u32) -> bool {
        self.immediate_params.checked_shr(param).is_some_and(|bits| bits & 1 != 0)
    }
}

/// Recognising intrinsics.
impl Module {
    /// The generic intrinsic that a function's name stands for.
    ///
    /// Only the name is looked at. The module's release may lack the intrinsic, and unless the module was verified,
    /// the function may have any type.
    pub fn intrinsic(&self, function: GlobalId) -> Option<Intrinsic> {
        Intrinsic::from_name(self.global_name(function)).filter(|_| self.global(function).is_function())
    }

    /// Finds the signature of `intrinsic` that the function type `signature` fits.
    ///
    /// The signature of the module's own release is tried first, then older ones, and then newer ones. Compare
    /// [`IntrinsicMatch::releases`] with the module's release to tell which was found.
    pub fn match_intrinsic(&self, intrinsic: Intrinsic, signature: TypeId) -> Option<IntrinsicMatch> {
        self.match_intrinsic_for(intrinsic, signature, self.dialect().release())
    }

    pub(crate) fn match_intrinsic_for(
        &self,
        intrinsic: Intrinsic,
        signature: TypeId,
        release: Release,
    ) -> Option<IntrinsicMatch> {
        let is_newer = |form: &IntrinsicForm| form.releases.first() > release;
        let older = intrinsic.forms().rev().filter(|form| !is_newer(form));
        older.chain(intrinsic.forms().filter(is_newer)).find_map(|form| self.match_form(form, signature))
    }

    fn match_form(&self, form: IntrinsicForm, signature: TypeId) -> Option<IntrinsicMatch> {
        let (declaration, signature) = (Declaration::parse(form.declaration), self.signature(signature)?);
        if (declaration.values.len(), declaration.variadic) != (1 + signature.params.len(), signature.variadic) {
            return None;
        }
        let types = [signature.result].into_iter().chain(signature.params.iter().copied());
        let pairs = declaration.values.iter().map(|&(pattern, _)| pattern).zip(types);

        // A pattern can refer to an overloaded type that only a later parameter shows, so those are collected first.
        let mut overloads = smallvec![TypeId::VOID; declaration.constraints.len()];
        pairs.clone().for_each(|(pattern, ty)| self.collect_overloads(pattern, ty, &mut overloads));
        let fits = self.meets_constraints(&declaration, &overloads)
            && pairs.clone().all(|(pattern, ty)| self.fits_pattern(pattern, ty, &overloads));
        let immediate_params = declaration.immediate_params(self.dialect().release());
        fits.then_some(IntrinsicMatch { releases: form.releases, overloads, immediate_params })
    }

    fn collect_overloads(&self, pattern: &'static str, ty: TypeId, overloads: &mut [TypeId]) {
        match (TypePattern::parse(pattern), self.struct_fields(ty)) {
            (TypePattern::Overload(position), _) => overloads[position] = ty,
            (TypePattern::Struct(patterns), Some(fields)) => {
                items(patterns, b',')
                    .zip(fields)
                    .for_each(|(pattern, &ty)| self.collect_overloads(pattern, ty, overloads));
            }
            _ => {}
        }
    }

    /// Whether there is one type for each overload of the declaration, and each is of the kind that is asked for.
    pub(super) fn meets_constraints(&self, declaration: &Declaration, overloads: &[TypeId]) -> bool {
        let meets = |(&constraint, &ty): (&&'static str, &TypeId)| {
            let (scalar, is_vector) = (self.ty(self.scalar_type(ty)), self.vector_len(ty).is_some());
            match (call(constraint), scalar) {
                (("any", _), _) | (("int", _), Type::Int(_)) | (("float", _), Type::Float(_)) => true,
                (("scalar_int", _), Type::Int(_)) | (("scalar_float", _), Type::Float(_)) => !is_vector,
                (("pointer", _), Type::Pointer { .. }) => !is_vector,
                (("int_vector", _), Type::Int(_)) | (("float_vector", _), Type::Float(_)) => is_vector,
                (("pointer_vector", _), Type::Pointer { .. }) | (("vector", _), _) => is_vector,
                (("pointers_for", letter), Type::Pointer { pointee, .. }) => {
                    let model = overloads[overload_position(letter)];
                    self.vector_len(ty) == self.vector_len(model)
                        && pointee.is_none_or(|pointee| pointee == self.scalar_type(model))
                }
                _ => false,
            }
        };
        overloads.len() == declaration.constraints.len() && declaration.constraints.iter().zip(overloads).all(meets)
    }

    fn fits_pattern(&self, pattern: &'static str, ty: TypeId, overloads: &[TypeId]) -> bool {
        match TypePattern::parse(pattern) {
            TypePattern::Fixed(fixed) => ty == fixed,
            TypePattern::Overload(position) => ty == overloads[position],
            TypePattern::Element(position) => ty == self.scalar_type(overloads[position]),
            TypePattern::Pointer(pattern) => {
                self.address_space(ty) == Some(0)
                    && self.pointee(ty).is_none_or(|pointee| self.fits_pattern(pattern, pointee, overloads))
            }
            TypePattern::Struct(patterns) => self.struct_fields(ty).is_some_and(|fields| {
                fields.len() == items(patterns, b',').count()
                    && items(patterns, b',').zip(fields).all(|(pattern, &ty)| self.fits_pattern(pattern, ty, overloads))
            }),
            TypePattern::Like(position, element) => {
                self.vector_len(ty) == self.vector_len(overloads[position])
                    && self.fits_pattern(element, self.scalar_type(ty), overloads)
            }
            TypePattern::Part(position, divisor) => {
                self.part_of_vector(overloads[position], divisor) == Some(self.ty(ty))
            }
        }
    }

    /// The vector type with `1 / divisor` of the elements of `whole`.
    pub(super) fn part_of_vector(&self, whole: TypeId, divisor: u32) -> Option<Type<'static>> {
        let (len, scalable) = self.vector_len(whole).filter(|(len, _)| len.is_multiple_of(divisor))?;
        Some(Type::Vector { len: len / divisor, element: self.scalar_type(whole), scalable })
    }
}
