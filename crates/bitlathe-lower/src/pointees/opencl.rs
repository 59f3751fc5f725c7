//! The types that OpenCL's drivers expect: handles, and the pointees that source types give to parameters.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use bitlathe_ir::{GlobalId, Module, Type, TypeId};
use bitlathe_passes::gpu::KernelLists;
use bitlathe_passes::mangle::{Language, MangledSignature, Parameter, ParameterId};

/// The handles other than images and pipes: the name of the target type, the name in mangled names, the name in the
/// source, and the address space on SPIR.
const HANDLES: [(&str, &str, &str, u32); 5] = [
    ("spirv.Sampler", "ocl_sampler", "sampler_t", 2),
    ("spirv.Event", "ocl_event", "event_t", 0),
    ("spirv.DeviceEvent", "ocl_clkevent", "clk_event_t", 0),
    ("spirv.Queue", "ocl_queue", "queue_t", 0),
    ("spirv.ReserveId", "ocl_reserveid", "reserve_id_t", 0),
];
const GLOBAL_SPACE: u32 = 1;
/// Any number of parameters can share the name of a type, so a longer one than this is not read.
const LONGEST_TYPE_NAME: usize = 1024;
/// In the order of SPIR-V's numbers for them.
const ACCESSES: [(&str, &str); 3] = [("read_only", "ro"), ("write_only", "wo"), ("read_write", "rw")];

/// The opaque struct `%opencl.NAME`.
fn handle(module: &mut Module, name: &str) -> TypeId {
    let name = format!("opencl.{name}");
    module.find_struct(&name).unwrap_or_else(|| {
        let name = module.intern_str(name);
        module.add_struct(name)
    })
}

/// The pointer that clang used for an OpenCL handle before it had target types.
pub(super) fn pointer_for_target_type(module: &mut Module, ty: TypeId) -> Option<TypeId> {
    let Type::Target { name, ints, .. } = module.ty(ty) else { return None };
    let access = |number: u64| ACCESSES.get(usize::try_from(number).ok()?).map(|row| row.1);
    let (name, space): (String, _) = match (module.str(name), module.words(ints)) {
        (b"spirv.Image", &[dimensions, depth, is_array, is_multisampled, _, _, number]) => {
            let shape = *["1d", "2d", "3d"]
                .get(usize::try_from(dimensions).ok()?)
                .or((dimensions == 5).then_some(&"1d_buffer"))?;
            let options = [(is_array, "_array"), (is_multisampled, "_msaa"), (depth, "_depth")];
            let options: String = options.iter().filter(|option| option.0 == 1).map(|option| option.1).collect();
            (format!("image{shape}{options}_{}_t", access(number)?), GLOBAL_SPACE)
        }
        (b"spirv.Pipe", &[number]) => (format!("pipe_{}_t", access(number)?), GLOBAL_SPACE),
        (name, _) => HANDLES.iter().find(|row| row.0.as_bytes() == name).map(|row| (row.2.into(), row.3))?,
    };
    let pointee = handle(module, &name);
    Some(module.pointer_type(pointee, space))
}

/// Whether the module comes from OpenCL, so that a declaration with a mangled name is one of its builtins.
pub(super) fn is_opencl(module: &Module) -> bool {
    module.find_named_metadata("opencl.ocl.version").is_some()
}

/// The pointee of each parameter of a kernel, as far as the lists that OpenCL gives a kernel name it.
pub(super) fn pointees_in_metadata(
    module: &mut Module,
    lists: &KernelLists,
    kernel: GlobalId,
) -> Option<Vec<Option<TypeId>>> {
    let strings = |list| -> Vec<String> {
        // One more than the parameters is enough to show that a list is too long.
        let texts = lists.strings(module, kernel, list).take(module.params_of(kernel).len() + 1);
        let texts = texts.map(|text| text.filter(|text| text.len() <= LONGEST_TYPE_NAME).unwrap_or_default());
        texts.map(|text| String::from_utf8_lossy(text).into()).collect()
    };
    let names = ["kernel_arg_base_type", "kernel_arg_type"].into_iter().map(strings).find(|names| !names.is_empty())?;
    let accesses = strings("kernel_arg_access_qual");
    let pointee = |(position, name): (usize, &String)| match name.strip_suffix('*') {
        Some(pointee) => source_type(module, pointee.trim()),
        None if name.starts_with("image") => {
            let access = ACCESSES.iter().find(|row| accesses.get(position).is_some_and(|access| access == row.0))?;
            Some(handle(module, &format!("{}_{}_t", name.strip_suffix("_t")?, access.1)))
        }
        None => HANDLES.iter().find(|row| row.2 == name).map(|row| handle(module, row.2)),
    };
    Some(names.iter().enumerate().map(pointee).collect())
}

/// The type that OpenCL C calls `name`, such as `uint`, `float4` or `struct point`.
fn source_type(module: &mut Module, name: &str) -> Option<TypeId> {
    let (scalar, lanes) = match name.split_once(" __attribute__((ext_vector_type(") {
        Some((scalar, lanes)) => (scalar, lanes.trim_end_matches(')')),
        None => name.split_at(name.trim_end_matches(|c: char| c.is_ascii_digit()).len()),
    };
    let element = match scalar.strip_prefix("unsigned ").unwrap_or(scalar) {
        "char" | "uchar" => TypeId::I8,
        "short" | "ushort" => TypeId::I16,
        "int" | "uint" | "_Atomic(int)" | "_Atomic(unsigned int)" | "atomic_int" | "atomic_uint" => TypeId::I32,
        "long" | "ulong" => TypeId::I64,
        "half" => TypeId::HALF,
        "float" => TypeId::FLOAT,
        "double" => TypeId::DOUBLE,
        _ => return module.find_struct(format!("struct.{}", name.strip_prefix("struct ").unwrap_or(name))),
    };
    if lanes.is_empty() { Some(element) } else { vector(module, element, lanes.parse().ok()?) }
}

fn vector(module: &mut Module, element: TypeId, len: u64) -> Option<TypeId> {
    let len = u32::try_from(len).ok().filter(|len| (1..=16).contains(len))?;
    Some(module.intern_type(Type::Vector { len, element, scalable: false }))
}

/// The pointee of each parameter of a function, as far as its mangled name gives it.
pub(super) fn pointees_in_name(
    module: &mut Module,
    function: GlobalId,
    language: Language,
) -> Option<Vec<Option<TypeId>>> {
    let signature = MangledSignature::parse(module.global_name(function), language).ok()?;
    let pointee = |&parameter: &ParameterId| match signature.unqualified(parameter) {
        Parameter::Pointer(pointee) | Parameter::Reference(pointee) => mangled_type(module, &signature, *pointee),
        Parameter::Named(name) => {
            let name = str::from_utf8(name).ok()?;
            let image =
                name.strip_prefix("ocl_").filter(|name| name.starts_with("image")).map(|name| format!("{name}_t"));
            let other = HANDLES.iter().find(|row| row.1 == name).map(|row| row.2);
            Some(handle(module, image.as_deref().or(other)?))
        }
        _ => None,
    };
    Some(signature.parameters().iter().map(pointee).collect())
}

fn mangled_type(module: &mut Module, signature: &MangledSignature, id: ParameterId) -> Option<TypeId> {
    match signature.unqualified(id) {
        &Parameter::Vector { length, element } => vector(module, signature.number_type(element)?, length),
        // The builtins that wait for events take an array of them.
        Parameter::Named(name) => {
            let &(.., source, space) = HANDLES.iter().find(|row| row.1.as_bytes() == name)?;
            let pointee = handle(module, source);
            Some(module.pointer_type(pointee, space))
        }
        _ => signature.number_type(id),
    }
}
