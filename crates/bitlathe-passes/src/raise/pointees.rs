//! Writing down the types that typed pointers implied, before opaque pointers forget them.

use bitlathe_ir::{
    Attr, AttrKind, AttrsId, Body, CallConv, Const, GlobalId, InstId, Module, Op, Release, Slot, TypeId, Value,
};
use smallvec::SmallVec;

use super::release::{Change, names_pointee};

type Positions = SmallVec<[usize; 4]>;

/// Gives a function's `byval`, `sret` and `inalloca` their types.
pub(super) fn annotate_function(module: &mut Module, id: GlobalId, release: Release) {
    let global = *module.global(id);
    let (Some(function), Some(signature)) = (global.as_function(), module.signature(global.value_type())) else {
        return;
    };
    let params: SmallVec<[TypeId; 8]> = signature.params.into();
    let has_frame = function.conv == CallConv::X86_INTERRUPT && Change::InterruptFrameByVal.is_in(release);
    let frame = has_frame.then_some((0, AttrKind::BYVAL));
    module.global_mut(id).attrs = name_pointees(module, global.attrs, frame, &params, release);
}

/// Does the same for a call, and adds `elementtype` where assembly or an intrinsic needs it.
pub(crate) fn annotate_call(module: &mut Module, body: &mut Body, inst: InstId, release: Release) {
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
    // Such a list is not valid, and may be far longer than each of the many calls that share it.
    if matches!(module.attrs(attrs).last(), Some(&(Slot::Param(last), _)) if last as usize >= types.len()) {
        return attrs;
    }
    let mut wanted = SmallVec::<[(usize, AttrKind); 4]>::from_iter(required);
    for &(slot, set) in module.attrs(attrs) {
        let Slot::Param(position) = slot else { continue };
        wanted.extend(module.attr_set(set).iter().filter_map(|attr| match *attr {
            Attr::Flag(kind) if names_pointee(kind, release) => Some((position as usize, kind)),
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
    const INTRINSICS: [(&str, usize, Change); 10] = [
        ("preserve.array.access.index", 0, Change::AccessIndexElementType),
        ("preserve.struct.access.index", 0, Change::AccessIndexElementType),
        ("aarch64.ldxr", 0, Change::ExclusiveElementType),
        ("aarch64.ldaxr", 0, Change::ExclusiveElementType),
        ("aarch64.stxr", 1, Change::ExclusiveElementType),
        ("aarch64.stlxr", 1, Change::ExclusiveElementType),
        ("arm.ldrex", 0, Change::ExclusiveElementType),
        ("arm.ldaex", 0, Change::ExclusiveElementType),
        ("arm.strex", 1, Change::ExclusiveElementType),
        ("arm.stlex", 1, Change::ExclusiveElementType),
    ];
    if let Some(Const::InlineAsm(asm)) = module.as_constant(callee)
        && Change::AsmElementType.is_in(release)
    {
        return indirect_operands(module.str(asm.constraints));
    }
    let name = callee.as_global().and_then(|callee| module.global_name(callee).strip_prefix(b"llvm."));
    let is_called =
        |stem: &str| matches!(name.and_then(|name| name.strip_prefix(stem.as_bytes())), Some([] | [b'.', ..]));
    INTRINSICS.iter().filter(|(stem, _, change)| is_called(stem) && change.is_in(release)).map(|row| row.1).collect()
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
