//! Writing down the types that typed pointers implied, before opaque pointers lose them.

use bitlathe_ir::{
    Attr, AttrKind, AttrPayload, AttrsId, Body, CallConv, Const, GlobalId, InstId, Module, Op, Pointers, Release, Slot,
    Source, TypeId, Value,
};
use smallvec::SmallVec;

use super::state::Raising;
use crate::Result;

/// The attributes of a pointer that came to name the type it points to.
const TYPED_ATTRIBUTES: [AttrKind; 3] = [AttrKind::BYVAL, AttrKind::SRET, AttrKind::INALLOCA];

/// The release from which the frame of an x86 interrupt handler is `byval`.
const INTERRUPT_FRAME_IS_BYVAL: Release = Release::major(12);

/// The release from which the indirect operands of inline assembly have `elementtype`.
const ASSEMBLY_NAMES_ELEMENTS: Release = Release::major(14);

/// The intrinsics that need `elementtype`: the name, the position of the argument, and the first release that asks.
const INTRINSICS: [(&str, usize, Release); 10] = [
    ("preserve.array.access.index", 0, Release::major(13)),
    ("preserve.struct.access.index", 0, Release::major(13)),
    ("aarch64.ldxr", 0, Release::major(15)),
    ("aarch64.ldaxr", 0, Release::major(15)),
    ("aarch64.stxr", 1, Release::major(15)),
    ("aarch64.stlxr", 1, Release::major(15)),
    ("arm.ldrex", 0, Release::major(15)),
    ("arm.ldaex", 0, Release::major(15)),
    ("arm.strex", 1, Release::major(15)),
    ("arm.stlex", 1, Release::major(15)),
];

type Positions = SmallVec<[usize; 4]>;

/// The printer supplies the type of `byval` and its kin by itself, so only `elementtype` is looked for.
pub(super) fn any_call_may_lack_one(module: &Module, to: Release) -> bool {
    let needs_one = |callee: Value| !element_typed_arguments(module, callee, to).is_empty();
    module.dialect().pointers() == Pointers::Typed
        && (module.functions().map(Value::from).any(needs_one) || module.constants().map(Value::from).any(needs_one))
}

/// Gives the `byval`, `sret` and `inalloca` of a function's parameters their types.
pub(super) fn annotate_function(raising: &mut Raising, module: &mut Module, id: GlobalId) {
    if module.dialect().pointers() == Pointers::Opaque {
        return;
    }
    let release = raising.to();
    let global = *module.global(id);
    let (Some(function), Some(signature)) = (global.as_function(), module.signature(global.value_type())) else {
        return;
    };
    let params: SmallVec<[TypeId; 8]> = signature.params.into();
    let has_frame = function.conv == CallConv::X86_INTERRUPT && release >= INTERRUPT_FRAME_IS_BYVAL;
    let frame = has_frame.then_some((0, AttrKind::BYVAL));
    module.global_mut(id).attrs = name_pointees(module, global.attrs, frame, &params, release);
}

/// Gives the same attributes of each call their types, and adds `elementtype` where assembly or an intrinsic needs it.
pub(super) fn annotate_calls(raising: &mut Raising, source: &mut dyn Source, id: GlobalId) -> Result<()> {
    if source.module().dialect().pointers() == Pointers::Typed {
        source.module_mut().change_insts_of(id, |module, body, inst| annotate_call(module, body, inst, raising.to()));
    }
    Ok(())
}

fn annotate_call(module: &mut Module, body: &mut Body, inst: InstId, release: Release) {
    let Op::Call(mut call) = body.inst(inst).op else { return };
    let Some(operands) = module.call_operands(&call, body.operands(inst)) else { return };
    let types: SmallVec<[TypeId; 8]> = operands.args.iter().map(|&arg| body.type_of(module, arg)).collect();
    let elements = element_typed_arguments(module, operands.callee, release);
    let required = elements.into_iter().map(|position| (position, AttrKind::ELEMENTTYPE));
    call.attrs = name_pointees(module, call.attrs, required, &types, release);
    body.inst_mut(inst).op = Op::Call(call);
}

/// Adds `kind(pointee)` to each parameter that has a bare `kind` or is among `required`, unless it has a type already.
fn name_pointees(
    module: &mut Module,
    attrs: AttrsId,
    required: impl IntoIterator<Item = (usize, AttrKind)>,
    types: &[TypeId],
    release: Release,
) -> AttrsId {
    // A list with more parameters than the call is invalid. Many short calls could share a long one, so it is not read.
    if matches!(module.attrs(attrs).last(), Some(&(Slot::Param(last), _)) if last as usize >= types.len()) {
        return attrs;
    }
    let mut wanted = SmallVec::<[(usize, AttrKind); 4]>::from_iter(required);
    for &(slot, set) in module.attrs(attrs) {
        let Slot::Param(position) = slot else { continue };
        wanted.extend(module.attr_set(set).iter().filter_map(|attr| match *attr {
            Attr::Flag(kind) if TYPED_ATTRIBUTES.contains(&kind) && kind.payload_in(release) == AttrPayload::Type => {
                Some((position as usize, kind))
            }
            _ => None,
        }));
    }
    if wanted.is_empty() {
        return attrs;
    }
    let mut sets = SmallVec::<[_; 8]>::from_slice(module.attrs(attrs));
    for (position, kind) in wanted {
        let slot = Slot::Param(position as u32);
        if let Some(pointee) = types.get(position).and_then(|&pointer| module.pointee(pointer))
            && !matches!(module.find_attr(attrs, slot, kind), Some(Attr::Type(..)))
        {
            sets.push((slot, module.intern_attr_set(&[Attr::Type(kind, pointee)])));
        }
    }
    module.intern_attrs(&sets)
}

fn element_typed_arguments(module: &Module, callee: Value, release: Release) -> Positions {
    if let Some(Const::InlineAsm(asm)) = module.as_constant(callee)
        && release >= ASSEMBLY_NAMES_ELEMENTS
    {
        return indirect_operands(module.str(asm.constraints));
    }
    let Some(name) = callee.as_global().and_then(|callee| module.global_name(callee).strip_prefix(b"llvm.")) else {
        return Positions::new();
    };
    let is_called = |stem: &str| matches!(name.strip_prefix(stem.as_bytes()), Some([] | [b'.', ..]));
    INTRINSICS.iter().filter(|&&(stem, _, since)| since <= release && is_called(stem)).map(|row| row.1).collect()
}

/// The arguments whose constraint has a `*`. Clobbers, labels and outputs that are results take no argument.
fn indirect_operands(constraints: &[u8]) -> Positions {
    let arguments = constraints.split(|&byte| byte == b',').filter_map(|constraint| match constraint {
        [b'=', b'*', ..] | [b'*', ..] => Some(true),
        [b'=' | b'~' | b'!', ..] | [] => None,
        _ => Some(false),
    });
    arguments.enumerate().filter_map(|(position, indirect)| indirect.then_some(position)).collect()
}
