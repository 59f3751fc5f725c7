//! Declaring an intrinsic with the name, the signature and the attributes that the module's release gives it.

use alloc::format;
use alloc::vec::Vec;

use super::notation::{Declaration, TypePattern, items};
use super::table::Intrinsic;
use crate::{Attr, AttrsId, Global, GlobalId, Module, Release, Signature, Slot, Type, TypeId};

/// Why an intrinsic could not be declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IntrinsicError {
    /// The module's release does not have the intrinsic.
    #[error("`{intrinsic}` is in {}, not in LLVM {release}", .intrinsic.releases())]
    NotInRelease {
        /// What was asked for.
        intrinsic: Intrinsic,
        /// The module's release.
        release: Release,
    },
    /// There are too many or too few overloaded types, or one is of the wrong kind.
    #[error("these types do not suit `{intrinsic}`, which LLVM {release} declares as `{}`", .intrinsic.shown_in(*.release))]
    WrongOverloads {
        /// What was asked for.
        intrinsic: Intrinsic,
        /// The module's release.
        release: Release,
    },
    /// A global of another type already has the intrinsic's name.
    #[error("a global of another type already has the name of `{intrinsic}`")]
    NameTaken {
        /// What was asked for.
        intrinsic: Intrinsic,
        /// The global that has the name.
        holder: GlobalId,
    },
}

impl Intrinsic {
    /// How many types it is overloaded on in `release`, or `None` if that release lacks it.
    ///
    /// The number can change: `llvm.stacksave` has no overloaded type before LLVM 18, and one since.
    pub fn overload_count(self, release: Release) -> Option<usize> {
        Some(Declaration::parse(self.form_in(release)?.declaration).constraints.len())
    }

    /// The attributes of its declaration in `release`, or `None` if that release lacks it.
    ///
    /// From LLVM 14 on, they are those that LLVM gives it, except for `range(..)`. A release before 14 gets the
    /// attributes that a later release gives the intrinsic, as far as the older release can spell them.
    pub fn attrs(self, release: Release) -> Option<Vec<(Slot, Attr)>> {
        Some(Declaration::parse(self.form_in(release)?.declaration).attrs(release))
    }

    fn shown_in(self, release: Release) -> &'static str {
        self.form_in(release).map_or("", |form| form.declaration)
    }
}

/// Declaring intrinsics.
impl Module {
    /// The declaration of an intrinsic for these overloaded types. It is added unless the module already has it.
    ///
    /// The overloaded types are those that the intrinsic's name ends with, in that order. For `llvm.memcpy.p0.p0.i64`
    /// they are the types of the destination, the source and the length. Each constant of [`Intrinsic`] lists them as
    /// `A`, `B` and so on.
    ///
    /// # Errors
    /// If the module's release lacks the intrinsic, if the types do not suit it, or if its name is taken.
    pub fn declare_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        overloads: &[TypeId],
    ) -> Result<GlobalId, IntrinsicError> {
        let (signature, release) = (self.intrinsic_signature(intrinsic, overloads)?, self.dialect().release());
        let stem =
            self.intrinsic_name(intrinsic, overloads).ok_or(IntrinsicError::WrongOverloads { intrinsic, release })?;
        // Structs without a name are all spelled `s_s`, so LLVM tells such declarations apart by a number.
        let mut numbers = stem.windows(3).any(|part| part == b"s_s").then_some(0u32..);
        let mut name = stem.clone();
        while let Some(holder) = self.find_global(&name) {
            if self.global(holder).is_function() && self.global(holder).value_type() == signature {
                return Ok(holder);
            }
            let number =
                numbers.as_mut().and_then(Iterator::next).ok_or(IntrinsicError::NameTaken { intrinsic, holder })?;
            name = [&stem, format!(".{number}").as_bytes()].concat();
        }
        let space = self.data_layout().map_or(0, |layout| layout.program_address_space());
        let mut function = Global::function(self.intern_str(name), signature).in_address_space(space);
        function.attrs = self.intrinsic_attrs(intrinsic);
        Ok(self.add_global(function))
    }

    /// The function type that the module's release gives an intrinsic for these overloaded types.
    ///
    /// # Errors
    /// If the module's release lacks the intrinsic, or if the types do not suit it.
    pub fn intrinsic_signature(
        &mut self,
        intrinsic: Intrinsic,
        overloads: &[TypeId],
    ) -> Result<TypeId, IntrinsicError> {
        let release = self.dialect().release();
        let form = intrinsic.form_in(release).ok_or(IntrinsicError::NotInRelease { intrinsic, release })?;
        let (declaration, wrong) =
            (Declaration::parse(form.declaration), IntrinsicError::WrongOverloads { intrinsic, release });
        if !self.meets_constraints(&declaration, overloads) {
            return Err(wrong);
        }
        let types =
            self.fill_patterns(declaration.values.iter().map(|&(pattern, _)| pattern), overloads).ok_or(wrong)?;
        let signature = Signature { result: types[0], params: &types[1..], variadic: declaration.variadic };
        Ok(self.intern_type(Type::Function(signature)))
    }

    /// The interned [attributes](Intrinsic::attrs) of an intrinsic in the module's release. There are none if the
    /// release lacks the intrinsic.
    pub fn intrinsic_attrs(&mut self, intrinsic: Intrinsic) -> AttrsId {
        let attrs = intrinsic.attrs(self.dialect().release()).unwrap_or_default();
        let sets: Vec<_> = attrs.into_iter().map(|(slot, attr)| (slot, self.intern_attr_set(&[attr]))).collect();
        self.intern_attrs(&sets)
    }

    fn fill_patterns(
        &mut self,
        patterns: impl Iterator<Item = &'static str>,
        overloads: &[TypeId],
    ) -> Option<Vec<TypeId>> {
        patterns.map(|pattern| self.fill_pattern(pattern, overloads)).collect()
    }

    fn fill_pattern(&mut self, pattern: &'static str, overloads: &[TypeId]) -> Option<TypeId> {
        Some(match TypePattern::parse(pattern) {
            TypePattern::Fixed(ty) => ty,
            TypePattern::Overload(position) => overloads[position],
            TypePattern::Element(position) => self.scalar_type(overloads[position]),
            TypePattern::Pointer(pointee) => {
                let pointee = self.fill_pattern(pointee, overloads)?;
                self.pointer_type(pointee, 0)
            }
            TypePattern::Struct(fields) => {
                let fields = self.fill_patterns(items(fields, b','), overloads)?;
                self.intern_type(Type::Struct { fields: &fields, packed: false })
            }
            TypePattern::Like(position, element) => {
                let element = self.fill_pattern(element, overloads)?;
                self.shaped_like(overloads[position], element)
            }
            TypePattern::Part(position, divisor) => {
                self.intern_type(self.part_of_vector(overloads[position], divisor)?)
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{AttrKind, Dialect, MemoryEffects};

    fn module_of(release: &str) -> Module {
        Module::new(Dialect::new(release.parse().unwrap()))
    }

    /// A type that meets a constraint. 840 elements can be split into any number of parts up to 8.
    fn example(module: &mut Module, constraint: &str) -> TypeId {
        let pointer = module.pointer_type(TypeId::I32, 0);
        let kinds = [("pointer", pointer), ("float", TypeId::FLOAT)];
        let element = kinds.iter().find(|(word, _)| constraint.contains(word)).map_or(TypeId::I32, |kind| kind.1);
        let is_vector = constraint.ends_with("vector") || constraint.starts_with("pointers_for");
        if is_vector { module.intern_type(Type::Vector { len: 840, element, scalable: false }) } else { element }
    }

    #[test]
    fn every_form_can_be_declared_and_is_recognised_again() {
        assert!(Intrinsic::all().map(Intrinsic::name).is_sorted());
        for intrinsic in Intrinsic::all() {
            for form in intrinsic.forms() {
                for release in [form.releases.first(), form.releases.last().unwrap_or(Release::NEWEST)] {
                    let mut module = Module::new(Dialect::new(release));
                    let constraints = Declaration::parse(form.declaration).constraints;
                    let overloads: Vec<_> = constraints.iter().map(|word| example(&mut module, word)).collect();
                    let function = module.declare_intrinsic(intrinsic, &overloads).unwrap();
                    assert_eq!(module.declare_intrinsic(intrinsic, &overloads), Ok(function));
                    assert_eq!(module.intrinsic(function), Some(intrinsic));
                    let found = module.match_intrinsic(intrinsic, module.global(function).value_type()).unwrap();
                    assert_eq!((found.releases(), found.overloads()), (form.releases, &overloads[..]), "{intrinsic}");
                }
            }
        }
    }

    #[test]
    fn memcpy_follows_the_release() {
        for (release, name, params) in [("6", "llvm.memcpy.p0i8.p1i8.i64", 5), ("23", "llvm.memcpy.p0.p1.i64", 4)] {
            let mut module = module_of(release);
            let overloads = [module.pointer_type(TypeId::I8, 0), module.pointer_type(TypeId::I8, 1), TypeId::I64];
            let function = module.declare_intrinsic(Intrinsic::MEMCPY, &overloads).unwrap();
            let global = *module.global(function);
            assert_eq!(module.global_name(function), name.as_bytes());
            assert_eq!(module.signature(global.value_type()).unwrap().params.len(), params);
            assert_eq!(module.has_attr(function, Slot::Param(0), AttrKind::CAPTURES), release == "23");
            assert!(!module.memory_effects(global.attrs).contains(MemoryEffects::READ));
            let found = module.match_intrinsic(Intrinsic::MEMCPY, global.value_type()).unwrap();
            assert_eq!([2, 3].map(|param| found.is_immediate(param)), [false, release == "23"]);
        }
    }

    #[test]
    fn refusals_say_why() {
        use alloc::string::ToString;

        let mut module = module_of("11");
        let mut refusal = |intrinsic, types| module.declare_intrinsic(intrinsic, types).unwrap_err().to_string();
        assert_eq!(refusal(Intrinsic::SMAX, &[TypeId::I32]), "`llvm.smax` is in LLVM 12 and later, not in LLVM 11");
        assert!(refusal(Intrinsic::SQRT, &[TypeId::I32]).contains("<A: float> A (A)"));
        assert_eq!(Intrinsic::from_name("llvm.trap.1"), None);
    }
}
