//! Work-item functions, which read the variables that SPIR-V decorates as `BuiltIn`.

use spirv::{BuiltIn, Op};

use crate::assembler::{SpirvType, SpirvValue};
use crate::builtins::call::BuiltinCall;
use crate::refusal::Written;

/// A read of a builtin variable.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WorkItemQuery {
    pub(crate) variable: BuiltIn,
    pub(crate) shape: VariableShape,
    /// The dimension, if it is part of the name. Otherwise a variable with dimensions takes it as an argument.
    pub(crate) dimension: Option<u32>,
}

/// The type of a builtin variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum VariableShape {
    /// A `size_t` for each of three dimensions, with the answer for any higher dimension.
    PerDimension {
        beyond: u8,
    },
    Size,
    Uint,
}

impl WorkItemQuery {
    /// The query of the variable that SPIR-V calls `name`.
    pub(crate) fn of_variable(name: &str) -> Option<Self> {
        const INDEX: VariableShape = VariableShape::PerDimension { beyond: 0 };
        const COUNT: VariableShape = VariableShape::PerDimension { beyond: 1 };
        let (variable, shape) = match name {
            "GlobalInvocationId" => (BuiltIn::GlobalInvocationId, INDEX),
            "LocalInvocationId" => (BuiltIn::LocalInvocationId, INDEX),
            "WorkgroupId" => (BuiltIn::WorkgroupId, INDEX),
            "GlobalOffset" => (BuiltIn::GlobalOffset, INDEX),
            "GlobalSize" => (BuiltIn::GlobalSize, COUNT),
            "WorkgroupSize" => (BuiltIn::WorkgroupSize, COUNT),
            "EnqueuedWorkgroupSize" => (BuiltIn::EnqueuedWorkgroupSize, COUNT),
            "NumWorkgroups" => (BuiltIn::NumWorkgroups, COUNT),
            "GlobalLinearId" => (BuiltIn::GlobalLinearId, VariableShape::Size),
            "LocalInvocationIndex" => (BuiltIn::LocalInvocationIndex, VariableShape::Size),
            "WorkDim" => (BuiltIn::WorkDim, VariableShape::Uint),
            "SubgroupSize" => (BuiltIn::SubgroupSize, VariableShape::Uint),
            "SubgroupMaxSize" => (BuiltIn::SubgroupMaxSize, VariableShape::Uint),
            "NumSubgroups" => (BuiltIn::NumSubgroups, VariableShape::Uint),
            "NumEnqueuedSubgroups" => (BuiltIn::NumEnqueuedSubgroups, VariableShape::Uint),
            "SubgroupId" => (BuiltIn::SubgroupId, VariableShape::Uint),
            "SubgroupLocalInvocationId" => (BuiltIn::SubgroupLocalInvocationId, VariableShape::Uint),
            _ => return None,
        };
        Some(Self { variable, shape, dimension: None })
    }

    pub(super) fn emit(self, call: &mut BuiltinCall<'_, '_, '_>) -> Written<SpirvValue> {
        let size = SpirvType::Int(call.code.out().pointer_bits());
        let value = match self.shape {
            VariableShape::PerDimension { beyond } => self.one_dimension(call, size, beyond.into())?,
            VariableShape::Size | VariableShape::Uint => {
                call.arguments::<0>()?;
                let ty = call.code.out().ty(if self.shape == VariableShape::Size { size } else { SpirvType::Int(32) });
                call.code.load_builtin(self.variable, ty)
            }
        };
        call.resized(value, call.result)
    }

    fn one_dimension(self, call: &mut BuiltinCall<'_, '_, '_>, size: SpirvType, beyond: u64) -> Written<SpirvValue> {
        let (ty, all) = (call.code.out().ty(size), call.vector_type(size, 3));
        let known = match (self.dimension, call.args) {
            (Some(dimension), []) => Some(dimension.into()),
            (None, &[dimension]) => call.known(dimension),
            _ => return Err(call.mismatch()),
        };
        if let Some(3..) = known {
            return Ok(call.code.out().number(ty, beyond));
        }
        let all = call.code.load_builtin(self.variable, all);
        if let Some(dimension) = known {
            return Ok(call.code.emit(Op::CompositeExtract, ty, &[all.id, dimension as u32]));
        }
        // Reading past the end of a vector is undefined behaviour in SPIR-V, so the index is guarded too.
        let dimension = call.int32(call.args[0])?;
        let (exists, zero) = (call.compare(Op::ULessThan, dimension, 3), call.uint(0));
        let index = call.code.emit(Op::Select, dimension.ty, &[exists.id, dimension.id, zero]);
        let value = call.code.emit(Op::VectorExtractDynamic, ty, &[all.id, index.id]);
        let beyond = call.code.out().number(ty, beyond);
        Ok(call.code.emit(Op::Select, ty, &[exists.id, value.id, beyond.id]))
    }
}
