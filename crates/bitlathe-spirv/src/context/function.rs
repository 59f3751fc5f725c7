//! The state of writing one function, and the small steps that instructions and builtins are made of.

use bitlathe_ir::{Body, IdMap, InstId, Module, TypeId, Value, ValueKind};
use smallvec::SmallVec;
use spirv::{BuiltIn, Op, OpenclStd100Op, StorageClass, Word};

use super::module::ModuleEmitter;
use crate::assembler::{Assembler, SpirvType, SpirvValue};
use crate::refusal::{Written, refuse};

/// Appends instructions to the function that is being written.
///
/// A pointer has whichever pointee came naturally, such as the type of a variable. Wherever the pointee matters, ask
/// for the one you need with [`pointer_to`](Self::pointer_to).
pub(crate) struct FunctionEmitter<'e, 'm> {
    pub(crate) module: &'m Module,
    pub(crate) body: &'m Body,
    pub(crate) shared: &'e mut ModuleEmitter<'m>,
    /// What each instruction has become. An id of 0 stands for one that is not written yet.
    pub(crate) results: IdMap<InstId, SpirvValue>,
    pub(crate) params: SmallVec<[SpirvValue; 8]>,
    /// The builtin variables that the function reads, which its entry points must list.
    pub(crate) builtin_variables: SmallVec<[Word; 4]>,
}

impl<'e, 'm> FunctionEmitter<'e, 'm> {
    pub(crate) fn new(shared: &'e mut ModuleEmitter<'m>, body: &'m Body) -> Self {
        let (params, builtin_variables) = Default::default();
        Self { module: shared.module, body, shared, results: IdMap::default(), params, builtin_variables }
    }

    /// The module's types, constants, capabilities and decorations.
    #[inline]
    pub(crate) fn out(&mut self) -> &mut Assembler {
        &mut self.shared.out
    }

    /// The IR type of an operand.
    #[inline]
    pub(crate) fn type_of(&self, value: Value) -> TypeId {
        self.body.type_of(self.module, value)
    }

    /// The id of an IR type. A pointer points to bytes.
    #[inline]
    pub(crate) fn ty(&mut self, ty: TypeId) -> Written<Word> {
        self.shared.ty(ty)
    }

    /// An operand. A pointer has its natural pointee.
    #[inline]
    pub(crate) fn operand(&mut self, value: Value) -> Written<SpirvValue> {
        let known = match value.kind() {
            ValueKind::Inst(inst) => self.results[inst],
            ValueKind::Arg(position) => self.params.get(position as usize).copied().unwrap_or_default(),
            _ => return self.shared.constant(value),
        };
        if known.id == 0 {
            refuse!("a value is used where it is not defined");
        }
        Ok(known)
    }

    /// An operand with the type that [`ty`](Self::ty) gives for it, so that a pointer points to bytes.
    pub(crate) fn plain_operand(&mut self, value: Value) -> Written<SpirvValue> {
        let (operand, ty) = (self.operand(value)?, self.ty(self.type_of(value))?);
        self.convert(operand, ty)
    }

    /// A value as type `ty`, from which its own type may differ only in what it points to.
    #[inline]
    pub(crate) fn convert(&mut self, value: SpirvValue, ty: Word) -> Written<SpirvValue> {
        if value.ty == ty {
            return Ok(value);
        }
        match (self.out().type_of_id(value.ty), self.out().type_of_id(ty)) {
            (SpirvType::Pointer(from, _), SpirvType::Pointer(to, _)) if from == to => Ok(self.bitcast(value, ty)),
            (SpirvType::Pointer(StorageClass::UniformConstant, _), SpirvType::Pointer(StorageClass::Function, _)) => {
                refuse!("a global constant in address space 0 can be read, but its address cannot be passed on")
            }
            _ => refuse!("a value is used as another type, which SPIR-V does not allow here"),
        }
    }

    /// The storage class of a pointer.
    pub(crate) fn storage_class(&self, pointer: SpirvValue) -> Written<StorageClass> {
        match self.shared.out.type_of_id(pointer.ty) {
            SpirvType::Pointer(class, _) => Ok(class),
            _ => refuse!("something that is not a pointer, such as an image, is used as one"),
        }
    }

    /// A pointer operand, cast if need be so that it points to the type with id `pointee`.
    pub(crate) fn pointer_to(&mut self, pointer: Value, pointee: Word) -> Written<SpirvValue> {
        let pointer = self.operand(pointer)?;
        let class = self.storage_class(pointer)?;
        let ty = self.out().ty(SpirvType::Pointer(class, pointee));
        Ok(self.bitcast(pointer, ty))
    }

    /// Appends an instruction with a result of type `ty`.
    #[inline]
    pub(crate) fn emit(&mut self, op: Op, ty: Word, operands: &[Word]) -> SpirvValue {
        let result = self.out().new_value(ty);
        self.out().code.push(op, &[ty, result.id], operands);
        result
    }

    /// Appends an instruction that has neither a result nor a result type.
    #[inline]
    pub(crate) fn emit_void(&mut self, op: Op, operands: &[Word]) {
        self.out().code.push(op, operands, &[]);
    }

    /// Appends an instruction of `OpenCL.std`. One that returns nothing has the type `void`.
    pub(crate) fn emit_opencl(&mut self, op: OpenclStd100Op, ty: Word, operands: &[Word]) -> SpirvValue {
        let (result, set) = (self.out().new_value(ty), self.out().opencl_std());
        self.out().code.push(Op::ExtInst, &[ty, result.id, set, op as Word], operands);
        result
    }

    /// `OpCopyMemorySized`, ending in the operands `access`. A size that is the constant zero is not valid, so such a
    /// copy is left out.
    pub(crate) fn copy_memory(&mut self, target: SpirvValue, source: SpirvValue, size: SpirvValue, access: &[Word]) {
        if size != self.out().number(size.ty, 0) {
            self.out().code.push(Op::CopyMemorySized, &[target.id, source.id, size.id], access);
        }
    }

    /// `OpBitcast`, unless the value has that type already.
    #[inline]
    pub(crate) fn bitcast(&mut self, value: SpirvValue, ty: Word) -> SpirvValue {
        if value.ty == ty { value } else { self.emit(Op::Bitcast, ty, &[value.id]) }
    }

    /// A scalar repeated in as many lanes as the type `shape` has. A vector is returned as it is.
    pub(crate) fn splat(&mut self, value: SpirvValue, shape: Word) -> SpirvValue {
        let lanes = self.out().lane_count(shape);
        if lanes == 1 || self.out().lane_count(value.ty) > 1 {
            return value;
        }
        let ty = self.out().ty(SpirvType::Vector(value.ty, lanes));
        self.emit(Op::CompositeConstruct, ty, &[value.id; 16][..lanes as usize])
    }

    /// Loads a builtin variable, which must always be given the same type.
    pub(crate) fn load_builtin(&mut self, builtin: BuiltIn, ty: Word) -> SpirvValue {
        let variable = self.out().builtin_variable(builtin, ty).id;
        if !self.builtin_variables.contains(&variable) {
            self.builtin_variables.push(variable);
        }
        self.emit(Op::Load, ty, &[variable])
    }
}
