//! What makes a function a kernel: its entry point, its execution modes and the names of its arguments.

use alloc::vec::Vec;

use bitlathe_ir::{FloatKind, GlobalId, MetaId, Module, Type, TypeId};
use bitlathe_passes::gpu::KernelLists;
use spirv::{ExecutionMode, ExecutionModel, Op, Word};

use super::signatures::WrittenFunction;
use crate::assembler::string_words;
use crate::carrier::Carrier;
use crate::context::ModuleEmitter;
use crate::refusal::{Written, literal_name, refuse};

/// A name only informs, and any number of arguments can share one. Leaving out longer ones keeps the output linear.
const LONGEST_ARGUMENT_NAME: usize = 1024;

pub(super) fn write_entry_point(
    emitter: &mut ModuleEmitter<'_>,
    lists: &KernelLists,
    kernel: GlobalId,
    written: &WrittenFunction,
) -> Written<()> {
    let (module, out) = (emitter.module, &mut emitter.out);
    let signature = module.signature_of(kernel);
    let Some(signature) = signature.filter(|signature| signature.result == TypeId::VOID) else {
        refuse!("a kernel cannot return a value")
    };
    if let Some(position) = signature.params.iter().position(|&ty| Carrier::of(module, ty) != Carrier::Itself) {
        refuse!("argument {position} has a type that no OpenCL host can pass");
    }
    if lists.find(module, kernel, "intel_reqd_sub_group_size").is_some() {
        refuse!("SPIR-V 1.0 cannot require a size of sub-group, as !intel_reqd_sub_group_size does");
    }
    let name = string_words(literal_name(module.global_name(kernel))?);
    let operands: Vec<Word> = name.chain(written.call_tree.builtin_variables.iter().copied()).collect();
    out.entry_points.push(Op::EntryPoint, &[ExecutionModel::Kernel as Word, written.id], &operands);

    let mut set_mode = |mode: ExecutionMode, operands: &[Word]| {
        out.execution_modes.push(Op::ExecutionMode, &[written.id, mode as Word], operands);
    };
    if written.call_tree.forbids_contraction {
        set_mode(ExecutionMode::ContractionOff, &[]);
    }
    for (list, mode) in
        [("reqd_work_group_size", ExecutionMode::LocalSize), ("work_group_size_hint", ExecutionMode::LocalSizeHint)]
    {
        if let Some(sizes) = lists.find(module, kernel, list) {
            let Some(sizes) = group_size(module, sizes) else { refuse!("!{list} is not a valid size") };
            set_mode(mode, &sizes);
        }
    }
    if let Some(hint) =
        lists.find(module, kernel, "vec_type_hint").and_then(|mut list| vector_hint(module, list.next()??))
    {
        set_mode(ExecutionMode::VecTypeHint, &[hint]);
    }

    for (param, name) in written.params.iter().zip(lists.strings(module, kernel, "kernel_arg_name")) {
        let name = name.filter(|name| name.len() <= LONGEST_ARGUMENT_NAME);
        if let Some(Ok(name)) = name.map(literal_name) {
            out.name(param.id, name);
        }
    }
    Ok(())
}

/// The sizes in x, y and z. SYCL leaves out the last ones if they are 1.
fn group_size(module: &Module, stated: impl Iterator<Item = Option<MetaId>>) -> Option<[Word; 3]> {
    let mut sizes = None;
    for (position, size) in stated.enumerate() {
        let size = Word::try_from(module.meta_int(size?)?).ok();
        *sizes.get_or_insert([1; 3]).get_mut(position)? = size.filter(|&size| size > 0)?;
    }
    sizes
}

/// The operand of `VecTypeHint`: the number of lanes in the upper half, and a code for their type in the lower.
fn vector_hint(module: &Module, example: MetaId) -> Option<Word> {
    let ty = module.type_of(module.meta_value(example)?);
    let code = match module.ty(module.scalar_type(ty)) {
        Type::Int(8) => 0,
        Type::Int(16) => 1,
        Type::Int(32) => 2,
        Type::Int(64) => 3,
        Type::Float(FloatKind::Half) => 4,
        Type::Float(FloatKind::Float) => 5,
        Type::Float(FloatKind::Double) => 6,
        _ => return None,
    };
    let lanes = u16::try_from(module.vector_len(ty).map_or(0, |(len, _)| len)).ok()?;
    Some(Word::from(lanes) << 16 | code)
}
