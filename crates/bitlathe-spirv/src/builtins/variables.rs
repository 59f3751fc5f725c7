//! Turns each read of a `__spirv_BuiltIn*` variable into calls of the function with the same name.
//!
//! SYCL declares these variables in global memory, and optimisation leaves reads of single lanes through casts and
//! offsets. In SPIR-V they are in the `Input` storage class, whose pointers cannot be cast. A use that is not replaced
//! here is refused later.

use alloc::format;
use alloc::vec::Vec;

use bitlathe_ir::datalayout::TypeLayouts;
use bitlathe_ir::edit::Editor;
use bitlathe_ir::{BinOp, Body, CastOp, GlobalId, InstId, Module, Op, TypeId, Value};
use hashbrown::HashMap;

use super::families::work_items::{VariableShape, WorkItemQuery};

/// How many casts and offsets may lie between a variable and a load. Front ends make at most three.
const LONGEST_PATH: usize = 8;

/// A load from a builtin variable.
struct VariableRead {
    load: InstId,
    variable: GlobalId,
    /// The first lane that is read is the sum of these.
    lane: u64,
    computed_lane: Option<Value>,
    /// The instructions that compute the address, from the load's operand back to the variable.
    path: Vec<InstId>,
}

/// The shape of a global that is one of the builtin variables.
fn shape(module: &Module, global: GlobalId) -> Option<VariableShape> {
    let name = str::from_utf8(module.global_name(global).strip_prefix(b"__spirv_BuiltIn")?).ok()?;
    let is_declared = module.global(global).is_variable() && module.is_declaration(global);
    WorkItemQuery::of_variable(name).filter(|_| is_declared).map(|query| query.shape)
}

pub(super) fn are_declared(module: &Module) -> bool {
    module.variables().any(|variable| shape(module, variable).is_some())
}

pub(super) fn replace_reads(module: &mut Module) {
    let Ok(layout) = module.data_layout() else { return };
    let (mut layouts, mut getters) = (TypeLayouts::new(layout), HashMap::new());
    for function in module.defined_functions() {
        let Some(body) = module.body(function) else { continue };
        let reads: Vec<_> = body.insts().filter_map(|inst| find_read(module, &mut layouts, body, inst)).collect();
        if reads.is_empty() {
            continue;
        }
        module.edit(function, |editor| {
            let mut replacements = Vec::new();
            for read in &reads {
                let getter =
                    getters.entry(read.variable).or_insert_with(|| declare(editor.module_mut(), read.variable));
                replacements.push((read.load, call_getter(editor, read, *getter)));
            }
            editor.replace_all(replacements);
            for &step in reads.iter().flat_map(|read| &read.path) {
                let is_used = editor.uses(step).any(|operand| !editor.is_metadata_use(operand));
                if !is_used && editor.body().block_of(step).is_some() {
                    editor.erase(step);
                }
            }
        });
    }
}

/// The type of a variable's lanes.
fn lane_type(module: &Module, variable: GlobalId) -> TypeId {
    let ty = module.global(variable).value_type();
    module.sequence(ty).map_or(ty, |(lane, _)| lane)
}

fn find_read(module: &Module, layouts: &mut TypeLayouts, body: &Body, load: InstId) -> Option<VariableRead> {
    let (Op::Load(_), &[mut address]) = (body.inst(load).op, body.operands(load)) else { return None };
    let mut steps = Vec::new();
    let variable = loop {
        if let Some(variable) = address.as_global() {
            break variable;
        }
        let (op, operands) = body.definition(module, address).filter(|_| steps.len() < LONGEST_PATH)?;
        let (Op::Gep(_) | Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast, _)) = op else { return None };
        steps.push((address.as_inst(), op, operands));
        address = *operands.first()?;
    };
    let has_lanes = matches!(shape(module, variable)?, VariableShape::PerDimension { .. });
    let lane_type = lane_type(module, variable);
    let (loaded, lane_size) = (body.inst(load).ty, u64::from(module.int_bits(lane_type)? / 8));

    // The address is `offset` bytes and `computed_lane` lanes into the variable.
    let (mut offset, mut computed_lane) = (0u64, None);
    for &(_, op, operands) in &steps {
        let Op::Gep(gep) = op else { continue };
        // A builtin variable has no fields, so each index after the first must select an element.
        (2..operands.len()).try_fold(gep.source, |ty, _| Some(module.sequence(ty)?.0))?;
        let step = layouts.gep_offset(module, gep.source, &operands[1..])?;
        offset = offset.wrapping_add_signed(step.fixed);
        match step.scaled[..] {
            [] => {}
            [(index, stride)] if stride == lane_size && computed_lane.is_none() => computed_lane = Some(index),
            _ => return None,
        }
    }
    let lane = offset.checked_div(lane_size).filter(|&lane| lane * lane_size == offset && lane < 3)?;
    let fits = match module.vector_len(loaded) {
        // Clang loads a vector of three as one of four.
        Some((lanes, _)) => has_lanes && lanes <= 4 && module.scalar_type(loaded) == lane_type,
        // The targets are little-endian, so a narrower load reads the low bits of a lane.
        None => module.int_bits(loaded)? <= module.int_bits(lane_type)? && (has_lanes || lane == 0),
    };
    let path = steps.iter().filter_map(|&(inst, ..)| inst).collect();
    fits.then_some(VariableRead { load, variable, lane, computed_lane, path })
}

/// Declares the function that yields one lane of a variable.
fn declare(module: &mut Module, variable: GlobalId) -> GlobalId {
    let has_lanes = matches!(shape(module, variable), Some(VariableShape::PerDimension { .. }));
    let (name, result) = (module.global_name(variable), lane_type(module, variable));
    let symbol = [format!("_Z{}", name.len()).as_bytes(), name, if has_lanes { b"i" } else { b"v" }].concat();
    module.declare_function(symbol, result, if has_lanes { &[TypeId::I32] } else { &[] })
}

fn call_getter(editor: &mut Editor<'_>, read: &VariableRead, getter: GlobalId) -> Value {
    let ty = editor.body().inst(read.load).ty;
    let has_lanes = matches!(shape(editor.module(), read.variable), Some(VariableShape::PerDimension { .. }));
    let mut build = editor.before(read.load);
    let computed = read.computed_lane.map(|lane| build.sext_or_trunc(lane, TypeId::I32));
    let lanes = build.module().vector_len(ty).map(|(lanes, _)| u64::from(lanes));
    let mut vector = build.module_mut().zero(ty);
    for position in 0..lanes.unwrap_or(1) {
        let known = build.int(TypeId::I32, read.lane + position);
        let dimension = computed.map_or(known, |computed| build.binary(BinOp::Add, computed, known));
        let value = build.call(getter, &[dimension][..usize::from(has_lanes)]);
        if lanes.is_none() {
            return build.zext_or_trunc(value, ty);
        }
        let position = build.int(TypeId::I32, position);
        vector = build.insert_element(vector, value, position);
    }
    vector
}
