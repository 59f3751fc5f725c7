//! What makes a function a kernel: its entry point, its execution modes and the names of its arguments.

use alloc::vec::Vec;

use bitlathe_ir::{FloatKind, GlobalId, IdMap, MetaId, Module, Type, TypeId};
use spirv::{ExecutionMode, ExecutionModel, Op, Word};

use super::signatures::WrittenFunction;
use crate::assembler::{string_words, universal_limits};
use crate::carrier::Carrier;
use crate::context::ModuleEmitter;
use crate::refusal::{Written, literal_name, refuse};

/// A name only informs, and any number of arguments can share one. Leaving out longer ones keeps the output linear.
const LONGEST_ARGUMENT_NAME: usize = 1024;

/// Finds the lists that describe a kernel. They are attached to it, or in SPIR 1.2 held by `!opencl.kernels`.
pub(super) struct KernelMetadata<'m> {
    module: &'m Module,
    entries: IdMap<GlobalId, Option<MetaId>>,
}

impl<'m> KernelMetadata<'m> {
    pub(super) fn of(module: &'m Module) -> Self {
        let mut entries = IdMap::default();
        for &entry in module.find_named_metadata("opencl.kernels").unwrap_or_default() {
            let first = module.node(entry).and_then(|node| module.meta_value(node.operand(0)?));
            if let Some(kernel) = first.and_then(|value| module.strip_pointer_casts(value).as_global()) {
                entries[kernel] = Some(entry);
            }
        }
        Self { module, entries }
    }

    /// Many kernels can share one list, so no more of it is read than a kernel can have parameters.
    fn list(&self, kernel: GlobalId, name: &str) -> Option<Vec<Option<MetaId>>> {
        let (module, most) = (self.module, universal_limits::PARAMETERS.most);
        if let Some(attached) = module.find_attachment(module.global(kernel).attachments, name) {
            return Some(module.node(attached)?.operands().take(most).collect());
        }
        let mut lists = module.node(self.entries[kernel]?)?.operands().filter_map(|list| module.node(list?));
        let list = lists.find(|list| list.operand(0).and_then(|key| module.meta_str(key)) == Some(name.as_bytes()))?;
        Some(list.operands().skip(1).take(most).collect())
    }
}

pub(super) fn write_entry_point(
    emitter: &mut ModuleEmitter<'_>,
    metadata: &KernelMetadata<'_>,
    kernel: GlobalId,
    written: &WrittenFunction,
) -> Written<()> {
    let (module, out) = (emitter.module, &mut emitter.out);
    let signature = module.signature(module.global(kernel).value_type());
    let Some(signature) = signature.filter(|signature| signature.result == TypeId::VOID) else {
        refuse!("a kernel cannot return a value")
    };
    if let Some(position) = signature.params.iter().position(|&ty| Carrier::of(module, ty) != Carrier::Itself) {
        refuse!("argument {position} has a type that no OpenCL host can pass");
    }
    if metadata.list(kernel, "intel_reqd_sub_group_size").is_some() {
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
        if let Some(sizes) = metadata.list(kernel, list) {
            let Some(sizes) = group_size(module, &sizes) else { refuse!("!{list} is not a valid size") };
            set_mode(mode, &sizes);
        }
    }
    if let Some(hint) = metadata.list(kernel, "vec_type_hint").and_then(|list| vector_hint(module, (*list.first()?)?)) {
        set_mode(ExecutionMode::VecTypeHint, &[hint]);
    }

    for (param, name) in written.params.iter().zip(metadata.list(kernel, "kernel_arg_name").unwrap_or_default()) {
        let name = name.and_then(|name| module.meta_str(name)).filter(|name| name.len() <= LONGEST_ARGUMENT_NAME);
        if let Some(Ok(name)) = name.map(literal_name) {
            out.name(param.id, name);
        }
    }
    Ok(())
}

/// The sizes in x, y and z. SYCL leaves out the last ones if they are 1.
fn group_size(module: &Module, stated: &[Option<MetaId>]) -> Option<[Word; 3]> {
    let mut sizes = [1; 3];
    for (position, &size) in stated.iter().enumerate() {
        let size = Word::try_from(module.as_int(module.meta_value(size?)?)?).ok();
        *sizes.get_mut(position)? = size.filter(|&size| size > 0)?;
    }
    (!stated.is_empty()).then_some(sizes)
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
