//! What a link changes for calls: a call may now reach a definition with another signature, or one that calls back.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use bitlathe_ir::{
    AttrKind, AttrsId, Body, Call, Escaped, Global, GlobalId, IdMap, IdSet, InstId, Module, Slot, TypeId,
};

use super::describe;
use super::files::{FileIndex, LinkedFiles};
use crate::comdats::Aliasees;
use crate::{Result, WarningKind};

/// Removes `nocallback`. The attribute promises that a callee never enters the caller's module, which no longer holds
/// once the callee, or something that it calls, may have been linked into that module.
#[derive(Default)]
pub(super) struct Callbacks {
    /// Each list of attributes that has been met, without `nocallback`.
    allowed: IdMap<AttrsId, Option<AttrsId>>,
}

impl Callbacks {
    #[inline]
    pub(super) fn allow(&mut self, module: &mut Module, attrs: AttrsId) -> AttrsId {
        self.allowed[attrs].unwrap_or_else(|| self.first_use(module, attrs))
    }

    #[inline(never)]
    fn first_use(&mut self, module: &mut Module, attrs: AttrsId) -> AttrsId {
        *self.allowed[attrs].insert(match module.find_attr(attrs, Slot::Function, AttrKind::NOCALLBACK) {
            Some(_) => module.filter_attrs(attrs, |_, attr| attr.kind() != Some(AttrKind::NOCALLBACK)),
            None => attrs,
        })
    }

    pub(super) fn allow_in(&mut self, module: &mut Module, body: &mut Body) {
        body.calls_mut().for_each(|call| call.attrs = self.allow(module, call.attrs));
    }

    pub(super) fn allow_everywhere(&mut self, module: &mut Module) {
        for id in module.functions().filter(|&id| !module.is_intrinsic(id)).collect::<Vec<_>>() {
            module.global_mut(id).attrs = self.allow(module, module.global(id).attrs);
            if let Some(mut body) = module.take_body(id) {
                self.allow_in(module, &mut body);
                module.set_body(id, body);
            }
        }
    }
}

/// The answers of [`passed_alike`] so far. They are kept because any number of calls may pass one wide struct.
type ComparedTypes = hashbrown::HashMap<(TypeId, TypeId), bool>;

/// Reports calls in one input whose signature or calling convention differs from the callee's definition in another.
/// Each callee is reported once.
pub(super) fn check(module: &Module, origins: &IdMap<GlobalId, FileIndex>, files: &mut LinkedFiles) -> Result<()> {
    let (mut reported, mut aliasees) = (IdSet::default(), Aliasees::default());
    let mut compared = ComparedTypes::default();
    for (caller, body) in module.bodies() {
        for (inst, call) in body.calls() {
            if let Some(callee) = body.direct_callee(module, inst)
                && !is_exact(module.global(callee), call)
                && origins[caller] != origins[callee]
                && !reported.contains(callee)
                && let Some(definition) = aliasees.object(module, callee)
                && let Some((called, defined)) = disagreement(module, body, inst, call, definition, &mut compared)
            {
                reported.insert(callee);
                let name = module.global_name(callee);
                let message = format!(
                    "@{} in {} calls @{} {called}, but {} defines it {defined}",
                    Escaped(module.global_name(caller)),
                    files.shown(origins[caller]),
                    Escaped(name),
                    files.shown(origins[callee]),
                );
                files.warn_or_refuse(WarningKind::Call, message).map_err(|error| error.about(name))?;
            }
        }
    }
    Ok(())
}

#[inline]
fn is_exact(callee: &Global, call: &Call) -> bool {
    callee.value_type() == call.signature && callee.as_function().is_some_and(|function| function.conv == call.conv)
}

/// If the call does not suit the definition, the words for what the call expects and for what the definition has.
fn disagreement(
    module: &Module,
    body: &Body,
    inst: InstId,
    call: &Call,
    callee: GlobalId,
    compared: &mut ComparedTypes,
) -> Option<(String, String)> {
    let global = module.global(callee);
    let function = global.as_function().filter(|_| !module.is_declaration(callee))?;
    if call.signature != global.value_type() && !suits(module, body, inst, call, global.value_type(), compared) {
        let as_type = |ty| format!("as {}", describe::ty(module, ty));
        return Some((as_type(call.signature), as_type(global.value_type())));
    }
    let with = |conv| format!("with calling convention {}", describe::convention(conv));
    (call.conv != function.conv).then(|| (with(call.conv), with(function.conv)))
}

/// Compares the arguments that are really passed with the definition's parameters. A call through C's unprototyped
/// `int f()` has another signature than the definition, and may still be right.
fn suits(
    module: &Module,
    body: &Body,
    inst: InstId,
    call: &Call,
    definition: TypeId,
    compared: &mut ComparedTypes,
) -> bool {
    let (Some(called), Some(defined)) = (module.signature(call.signature), module.signature(definition)) else {
        return false;
    };
    let args = body.call_args(module, inst);
    let counts_agree = if defined.variadic {
        called.variadic && args.len() >= defined.params.len()
    } else {
        args.len() == defined.params.len()
    };
    let mut alike = |a, b| a == b || *compared.entry((a, b)).or_insert_with(|| passed_alike(module, a, b));
    counts_agree
        && alike(called.result, defined.result)
        && args.iter().zip(defined.params).all(|(&arg, &param)| alike(body.type_of(module, arg), param))
}

/// Whether two types are passed in the same way. What a pointer points to makes no difference, nor does the name of a struct.
fn passed_alike(module: &Module, a: TypeId, b: TypeId) -> bool {
    let same = |a, b| a == b || module.address_space(a).is_some_and(|space| module.address_space(b) == Some(space));
    match (module.struct_fields(a), module.struct_fields(b)) {
        (Some(a), Some(b)) => a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| same(a, b)),
        _ => same(a, b),
    }
}
