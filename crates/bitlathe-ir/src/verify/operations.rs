//! The operand and result types of the operations that can be both instructions and constant expressions.

use super::cause::{Check, cause, ensure, same_type, wrong_operands};
use super::context::VerifyContext;
use super::release::Rule;
use super::type_facts::{TypeClass, TypeFacts};
use crate::datalayout::Extent;
use crate::{CastOp, Feature, Gep, Op, Type, TypeId, Value};

impl VerifyContext<'_> {
    /// Checks an operation that yields `ty` from `operands` of these `types`.
    #[inline]
    pub(super) fn check_operation(&self, op: &Op, ty: TypeId, operands: &[Value], types: &[TypeId]) -> Check {
        let module = self.module;
        match (*op, types) {
            (Op::FNeg(_), &[value]) => {
                self.works_on(op, value, &[TypeClass::Float])?;
                same_type("the result", ty, value)
            }
            (Op::Binary(binary, _), &[left, right]) => {
                self.works_on(op, left, &[if binary.is_float() { TypeClass::Float } else { TypeClass::Int }])?;
                same_type("the second operand", right, left)?;
                same_type("the result", ty, left)
            }
            (Op::Cast(cast, _), &[from]) => {
                ensure!(
                    self.can_cast(cast, &self.types[from], &self.types[ty])
                        || (cast == CastOp::BitCast && self.is_target_identity(from, ty)),
                    "`{}` cannot turn {} into {}",
                    cast.keyword(),
                    from,
                    ty
                );
                Ok(())
            }
            (Op::ICmp(..), &[left, right]) => {
                self.check_comparison(op, ty, [left, right], &[TypeClass::Int, TypeClass::Pointer])
            }
            (Op::FCmp(..), &[left, right]) => self.check_comparison(op, ty, [left, right], &[TypeClass::Float]),
            (Op::Select(_), &[condition, then, otherwise]) => {
                let fits = condition == TypeId::I1 || self.is_mask_for(condition, then);
                ensure!(fits, "{} cannot choose between values of type {}", condition, then);
                ensure!(self.types[then].is_storable(), "`select` does not work on {}", then);
                same_type("the second choice", otherwise, then)?;
                same_type("the result", ty, then)
            }
            (Op::Freeze, &[value]) => same_type("the result", ty, value),
            (Op::ExtractElement, &[vector, index]) => same_type("the result", ty, self.element_of(vector, index)?),
            (Op::InsertElement, &[vector, element, index]) => {
                same_type("the new element", element, self.element_of(vector, index)?)?;
                same_type("the result", ty, vector)
            }
            (Op::ShuffleVector, &[left, right, _]) => {
                same_type("the second vector", right, left)?;
                self.check_shuffle(ty, left, operands[2])
            }
            (Op::ExtractValue(path), &[aggregate]) => {
                same_type("the result", ty, self.member_of(aggregate, module.words(path))?)
            }
            (Op::InsertValue(path), &[aggregate, member]) => {
                same_type("the new member", member, self.member_of(aggregate, module.words(path))?)?;
                same_type("the result", ty, aggregate)
            }
            (Op::Gep(gep), &[base, ref index_types @ ..]) => {
                self.check_gep(&gep, ty, base, &operands[1..], index_types)
            }
            _ => Err(wrong_operands(op)),
        }
    }

    #[inline]
    fn works_on(&self, op: &Op, ty: TypeId, classes: &[TypeClass]) -> Check {
        ensure!(classes.contains(&self.types[ty].class), "`{}` does not work on {}", op.mnemonic(), ty);
        Ok(())
    }

    /// Whether `mask` has one `i1` for each element of `values`.
    #[inline]
    fn is_mask_for(&self, mask: TypeId, values: TypeId) -> bool {
        self.module.scalar_type(mask) == TypeId::I1 && self.types[mask].lanes == self.types[values].lanes
    }

    fn check_comparison(&self, op: &Op, ty: TypeId, [left, right]: [TypeId; 2], classes: &[TypeClass]) -> Check {
        self.works_on(op, left, classes)?;
        same_type("the second operand", right, left)?;
        ensure!(self.is_mask_for(ty, left), "comparing values of type {} does not give {}", left, ty);
        Ok(())
    }

    fn is_target_identity(&self, from: TypeId, to: TypeId) -> bool {
        from == to && self.types[from].class == TypeClass::Special
    }

    fn can_cast(&self, cast: CastOp, from: &TypeFacts, to: &TypeFacts) -> bool {
        use TypeClass::{Float, Int, Pointer};
        let (classes, widths_fit) = match cast {
            CastOp::BitCast => return self.can_bitcast(from, to),
            CastOp::Trunc => ((Int, Int), from.scalar > to.scalar),
            CastOp::ZExt | CastOp::SExt => ((Int, Int), from.scalar < to.scalar),
            CastOp::FpTrunc => ((Float, Float), from.scalar > to.scalar),
            CastOp::FpExt => ((Float, Float), from.scalar < to.scalar),
            CastOp::FpToUi | CastOp::FpToSi => ((Float, Int), true),
            CastOp::UiToFp | CastOp::SiToFp => ((Int, Float), true),
            CastOp::PtrToInt => ((Pointer, Int), true),
            CastOp::PtrToAddr => ((Pointer, Int), self.layout.index_bits(from.scalar) == to.scalar),
            CastOp::IntToPtr => ((Int, Pointer), true),
            CastOp::AddrSpaceCast => ((Pointer, Pointer), from.scalar != to.scalar),
        };
        (from.class, to.class) == classes && from.lanes == to.lanes && widths_fit
    }

    fn can_bitcast(&self, from: &TypeFacts, to: &TypeFacts) -> bool {
        let lanes = |facts: &TypeFacts| facts.lanes.unwrap_or((1, false));
        if (from.class, to.class) == (TypeClass::Pointer, TypeClass::Pointer) {
            // `bitcast` could change the address space until `addrspacecast` arrived. Producers of SPIR 1.2 went on
            // doing so after that, and their files do not name a release.
            let may_change_space =
                !self.module.dialect().has(Feature::AddrSpaceCast) || self.module.header().release_is_inferred;
            return lanes(from) == lanes(to) && (from.scalar == to.scalar || may_change_space);
        }
        // Bytes can hold any part of a pointer or several of them, so LLVM does not compare the sizes.
        if matches!(
            (from.class, to.class),
            (TypeClass::Byte, TypeClass::Pointer) | (TypeClass::Pointer, TypeClass::Byte)
        ) {
            return true;
        }
        let bits = |facts: &TypeFacts| {
            let is_plain =
                matches!(facts.class, TypeClass::Int | TypeClass::Byte | TypeClass::Float | TypeClass::Special)
                    && facts.scalar != 0;
            is_plain.then(|| (u64::from(facts.scalar) * u64::from(lanes(facts).0), lanes(facts).1))
        };
        bits(from).is_some() && bits(from) == bits(to)
    }

    /// Whether fast-math flags and `!fpmath` can describe a result of this type: floating-point numbers, in a vector,
    /// in arrays, or in a literal struct whose fields all have one type.
    pub(super) fn is_float_result(&self, ty: TypeId) -> bool {
        let mut inner = match self.module.ty(ty) {
            Type::Struct { fields: [first, rest @ ..], .. } if rest.iter().all(|field| field == first) => *first,
            _ => ty,
        };
        while let Type::Array { element, .. } = self.module.ty(inner) {
            inner = element;
        }
        self.types[inner].class == TypeClass::Float
    }

    fn element_of(&self, vector: TypeId, index: TypeId) -> Check<TypeId> {
        ensure!(self.types[vector].lanes.is_some(), "{} is not a vector", vector);
        ensure!(self.types[index].is_scalar(TypeClass::Int), "the index has type {}, not an integer type", index);
        Ok(self.module.scalar_type(vector))
    }

    fn member_of(&self, aggregate: TypeId, path: &[u64]) -> Check<TypeId> {
        let member = self.module.member_type(aggregate, path).filter(|_| !path.is_empty());
        member.ok_or_else(|| cause!("the indices name no member of {}", aggregate))
    }

    fn check_shuffle(&self, ty: TypeId, source: TypeId, mask: Value) -> Check {
        let module = self.module;
        let (Some((len, scalable)), Some(id)) = (self.types[source].lanes, mask.as_const()) else {
            return Err(cause!("`shufflevector` needs two vectors and a constant mask"));
        };
        let (mask_type, lanes) = (module.const_type(id), self.types[module.const_type(id)].lanes);
        let is_mask = module.scalar_type(mask_type) == TypeId::I32 && lanes.is_some_and(|lanes| lanes.1 == scalable);
        ensure!(is_mask, "{} cannot be the mask for {}", mask_type, source);
        let fits = self.types[ty].lanes == lanes && module.scalar_type(ty) == module.scalar_type(source);
        ensure!(fits, "shuffling {} by {} does not give {}", source, mask_type, ty);

        // A scalable mask can only repeat the first element.
        let limit = if scalable { 1 } else { 2 * u64::from(len) };
        let chooses = self.constants.highest_mask_index(module, id) < limit;
        ensure!(chooses, "the mask picks an element that neither vector has");
        Ok(())
    }

    fn check_gep(&self, gep: &Gep, ty: TypeId, base: TypeId, indices: &[Value], index_types: &[TypeId]) -> Check {
        let (module, pointer, source) = (self.module, &self.types[base], &self.types[gep.source]);
        ensure!(pointer.class == TypeClass::Pointer, "the base has type {}, not a pointer type", base);
        self.check_pointee(module.scalar_type(base), gep.source)?;
        ensure!(source.is_sized(), "`getelementptr` cannot step over {}, which has no size", gep.source);
        if source.extent == Extent::Scalable && self.enforces(Rule::NoGepIntoScalableStruct) {
            ensure!(
                module.struct_fields(gep.source).is_none(),
                "`getelementptr` cannot step over a struct of scalable vectors"
            );
        }
        let mut lanes = pointer.lanes;
        for &index in index_types {
            let facts = &self.types[index];
            ensure!(facts.class == TypeClass::Int, "an index has type {}, not an integer type", index);
            lanes = lanes.or(facts.lanes);
            ensure!(facts.lanes.is_none() || facts.lanes == lanes, "the vector operands differ in length");
        }
        let reached = module
            .indexed_type(gep.source, indices)
            .ok_or_else(|| cause!("the indices name no member of {}", gep.source))?;
        if !self.types[reached].scalar.is_multiple_of(8)
            && indices.len() > 1
            && self.enforces(Rule::NoGepIntoBitVectors)
        {
            let container = module.indexed_type(gep.source, &indices[..indices.len() - 1]);
            let is_lane = container.is_some_and(|container| self.types[container].lanes.is_some());
            ensure!(
                !is_lane || self.types[reached].class == TypeClass::Pointer,
                "an element of type {} in a vector has no address",
                reached
            );
        }
        let result = &self.types[ty];
        ensure!(
            (result.class, result.scalar, result.lanes) == (TypeClass::Pointer, pointer.scalar, lanes),
            "the operands do not give {}",
            ty
        );
        self.check_pointee(module.scalar_type(ty), reached)
    }

    /// A typed pointer must point to the type that it is used with.
    #[inline]
    pub(super) fn check_pointee(&self, pointer: TypeId, used_as: TypeId) -> Check {
        ensure!(
            self.module.pointee(pointer).is_none_or(|pointee| pointee == used_as),
            "{} does not point to {}",
            pointer,
            used_as
        );
        Ok(())
    }
}
