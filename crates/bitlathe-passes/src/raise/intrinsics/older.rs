//! Undoing the rules that are plain data, to write the call of an intrinsic as an older release has it.

use alloc::vec::Vec;

use bitlathe_ir::{
    AttachmentsId, AttrKind, AttrsId, Body, CastOp, Flags, Global, GlobalId, IdMap, InstId, Module, Op, Release, Slot,
    Type, TypeId, Value,
};
use smallvec::SmallVec;

use super::calls::TARGETS;
use super::generic;
use crate::raise::rules::rule::{CallEdit, NewName, Position, Replacement, Rule, edited, rule};

/// Raising converts these by code, because their alignment could be zero. The way back is plain data.
const GATHER_AND_SCATTER: &[Rule] = &[
    rule(22, &["masked.gather.*"], edited(&[CallEdit::AlignmentToAttribute(1, &[0])])),
    rule(22, &["masked.scatter.*"], edited(&[CallEdit::AlignmentToAttribute(2, &[1])])),
];

/// One way in which an older release may declare an intrinsic.
#[derive(Clone)]
struct OlderDeclaration {
    name: Vec<u8>,
    signature: TypeId,
    /// The edits that raising makes to a call of it.
    edits: &'static [CallEdit],
}

/// Rewrites the calls of intrinsics that the older `release` has under another name or with other arguments.
///
/// `is_known` is given the name and the function type of a declaration, and says whether the release has it. It is
/// asked about the module's intrinsics, and about each older form of those that it denies. A call stays as it is if no
/// form is accepted, or if it uses an argument that the form lacks. Declarations that lose their calls are not deleted,
/// and one whose name is needed for its older form gets a suffix.
pub fn restore_calls(module: &mut Module, release: Release, mut is_known: impl FnMut(&Module, &[u8], TypeId) -> bool) {
    let (mut forms, mut has_any) = (IdMap::<GlobalId, Vec<OlderDeclaration>>::default(), false);
    for id in module.functions().filter(|&id| module.is_intrinsic(id)).collect::<Vec<_>>() {
        if !is_known(module, module.global_name(id), module.global(id).value_type()) {
            forms[id] = older_declarations(module, id, release);
            forms[id].retain(|form| is_known(module, &form.name, form.signature));
            has_any |= !forms[id].is_empty();
        }
    }
    for function in module.functions().filter(|_| has_any).collect::<Vec<_>>() {
        module.change_insts_of(function, |module, body, inst| {
            if let Some(callee) = body.direct_callee(module, inst).filter(|_| body.block_of(inst).is_some()) {
                forms[callee].iter().find_map(|form| rewrite_call(module, body, inst, callee, form));
            }
        });
    }
}

fn older_declarations(module: &mut Module, id: GlobalId, release: Release) -> Vec<OlderDeclaration> {
    let (full_name, signature) = (module.global_name(id).to_vec(), module.global(id).value_type());
    let name = &full_name["llvm.".len()..];
    let of_target = TARGETS.iter().copied().find(|(start, _)| name.starts_with(start.as_bytes()));
    let (target, rules) = of_target.unwrap_or(("", generic::RULES));
    let mut found = Vec::new();
    for rule in rules.iter().chain(GATHER_AND_SCATTER).filter(|rule| rule.since > release) {
        let Replacement::Call(new_name, edits, _) = rule.replacement else { continue };
        for old_name in rule.names.iter().filter_map(|pattern| older_name(name, target, pattern, new_name)) {
            // A rule does not say how wide the integers were that it reinterprets, so `is_known` gets to choose.
            let widths: &[u32] = if matches!(edits, [CallEdit::Reinterpret(..), ..]) { &[16, 32] } else { &[0] };
            for signature in widths.iter().filter_map(|&bits| older_signature(module, signature, edits, bits)) {
                found.push(OlderDeclaration { name: [b"llvm.", &old_name[..]].concat(), signature, edits });
            }
        }
    }
    found
}

/// The old name that fits `pattern` and that raising turns into `name`. Both names are without `llvm.`.
fn older_name(name: &[u8], target: &str, pattern: &str, new_name: NewName) -> Option<Vec<u8>> {
    let (target, start) = (target.as_bytes(), pattern.strip_suffix('*'));
    let NewName::Other(stem, overloads) = new_name else {
        let own = &name[target.len()..];
        return start.map_or(own == pattern.as_bytes(), |start| own.starts_with(start.as_bytes())).then(|| name.into());
    };
    let types = name.strip_prefix(stem.as_bytes()).filter(|types| matches!(types, [] | [b'.', ..]))?;
    (types.iter().filter(|&&byte| byte == b'.').count() == overloads.len()).then(|| match start {
        Some(start) => [target, start.rsplit_once('.').map_or(start, |(stem, _)| stem).as_bytes(), types].concat(),
        None => [target, pattern.as_bytes()].concat(),
    })
}

/// The function type before `edits`, where what they reinterpret was made of integers of `bits` bits.
fn older_signature(module: &mut Module, signature: TypeId, edits: &[CallEdit], bits: u32) -> Option<TypeId> {
    let signature = module.signature(signature).filter(|signature| !signature.variadic)?;
    let (mut result, mut params) = (signature.result, signature.params.to_vec());
    for &edit in edits.iter().rev() {
        match edit {
            CallEdit::PrependZero(ty) => _ = (params.first() == Some(&ty)).then(|| params.remove(0))?,
            CallEdit::AppendZero(ty) => _ = params.pop().filter(|&last| last == ty)?,
            CallEdit::AppendZeroLike(_) => _ = params.pop()?,
            CallEdit::AlignmentToAttribute(at, _) => (at <= params.len()).then(|| params.insert(at, TypeId::I32))?,
            CallEdit::Reinterpret(position, _) => {
                let ty = if let Position::Param(at) = position { params.get_mut(at)? } else { &mut result };
                *ty = module.same_bits_as(*ty, Type::Int(bits))?;
            }
            // An older release does not know the new address space, so it could not cast from it.
            CallEdit::MoveTo(..) => return None,
        }
    }
    Some(module.function_type(result, &params))
}

/// Returns `None`, and changes nothing, if `form` cannot say what the call does.
fn rewrite_call(
    module: &mut Module,
    body: &mut Body,
    inst: InstId,
    callee: GlobalId,
    form: &OlderDeclaration,
) -> Option<()> {
    let original = *body.inst(inst);
    let Op::Call(mut call) = original.op else { return None };
    let operands = module.call_operands(&call, body.operands(inst)).filter(|all| all.successors.is_empty())?;
    let (mut args, bundled) = (SmallVec::<[Value; 8]>::from(operands.args), operands.bundled.to_vec());
    for &edit in form.edits.iter().rev() {
        match edit {
            CallEdit::PrependZero(_) => _ = module.is_zero(*args.first()?).then(|| args.remove(0))?,
            CallEdit::AppendZero(_) | CallEdit::AppendZeroLike(_) => {
                _ = args.pop().filter(|&last| module.is_zero(last))?
            }
            CallEdit::AlignmentToAttribute(at, pointers) => {
                let stated =
                    |&pointer| module.find_int_attr(call.attrs, Slot::Param(pointer), AttrKind::ALIGN).unwrap_or(1);
                let bytes = pointers.iter().map(stated).min()?.min(1 << 29);
                (at <= args.len()).then(|| args.insert(at, module.int(TypeId::I32, bytes)))?;
            }
            CallEdit::Reinterpret(..) | CallEdit::MoveTo(..) => {}
        }
    }
    let signature = module.signature(form.signature)?;
    let (result, params) = (signature.result, SmallVec::<[TypeId; 8]>::from(signature.params));
    let bitcast = Op::Cast(CastOp::BitCast, Flags::empty());
    for (arg, ty) in args.iter_mut().zip(params) {
        if body.type_of(module, *arg) != ty && ty != TypeId::METADATA {
            *arg = body.insert_before(inst, bitcast, ty, &[*arg]);
        }
    }
    let operands = [&[declare(module, form, callee).into()][..], &args, &bundled].concat();
    (call.signature, call.attrs) = (form.signature, function_attrs(module, call.attrs));
    if result == original.ty {
        body.inst_mut(inst).op = Op::Call(call);
        body.set_operands(inst, &operands);
    } else {
        // The instruction becomes the cast of a new call, so that its users need no change.
        let new_call = body.insert_before(inst, Op::Call(call).with_flags(Flags::empty()), result, &operands);
        (body.inst_mut(inst).op, body.inst_mut(inst).attachments) = (bitcast, AttachmentsId::EMPTY);
        body.set_operands(inst, &[new_call]);
    }
    Some(())
}

fn declare(module: &mut Module, form: &OlderDeclaration, newer: GlobalId) -> GlobalId {
    match module.find_global(&form.name) {
        Some(holder) if module.global(holder).value_type() == form.signature => return holder,
        Some(holder) => module.vacate_name(holder),
        None => {}
    }
    let newer = *module.global(newer);
    let mut function = Global::function(module.intern_str(&form.name), form.signature);
    function.attrs = function_attrs(module, newer.attrs);
    module.add_global(function.in_address_space(newer.address_space()))
}

/// The attributes without those of the result and the parameters, which may have moved or changed their types.
fn function_attrs(module: &mut Module, attrs: AttrsId) -> AttrsId {
    module.intern_attrs(&[(Slot::Function, module.slot_set(attrs, Slot::Function))])
}
