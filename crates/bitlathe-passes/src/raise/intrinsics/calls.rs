//! Finding the calls of old intrinsics in a body, and converting or refusing them.

use alloc::vec::Vec;

use bitlathe_ir::{Body, DebugForm, Escaped, GlobalId, InstId, Module, Op, Release, Source, StrId};

use super::{generic, lost};
use crate::raise::local_names::FreshNames;
use crate::raise::refusals::refusal;
use crate::raise::rules::rewriter::{BodyRewrite, Rewriter};
use crate::raise::rules::rule::{Rule, Verdict};
use crate::raise::state::{IntrinsicMemory, Raising};
use crate::{Error, ErrorKind, Result};

/// How the names of each target's intrinsics start, and its rules.
pub(super) const TARGETS: &[(&str, &[Rule])] = &[
    #[cfg(feature = "target-intrinsics")]
    ("nvvm.", super::nvptx::RULES),
    #[cfg(feature = "target-intrinsics")]
    ("amdgcn.", super::amdgpu::RULES),
    #[cfg(feature = "target-intrinsics")]
    ("x86.", super::x86::RULES),
];

/// The first rule that release `to` has for a declaration.
fn rule_for(module: &Module, id: GlobalId, to: Release) -> Option<&'static Rule> {
    let name = module.global_name(id).strip_prefix(b"llvm.")?;
    let signature = module.signature_of(id).filter(|_| module.global(id).is_function())?;
    let of_target = TARGETS.iter().find_map(|&(start, rules)| Some((name.strip_prefix(start.as_bytes())?, rules)));
    let (name, rules) = of_target.unwrap_or((name, generic::RULES));
    rules.iter().find(|rule| rule.since <= to && rule.matches(module, name, signature))
}

/// A module from before release 14 is printed with its intrinsics as they are, since LLVM's parser converts those.
pub(in crate::raise) fn any_is_outdated(module: &Module, to: Release) -> bool {
    to == module.dialect().release() && module.globals().any(|id| rule_for(module, id, to).is_some())
}

/// Gives a verdict to each declaration that the source has decoded since the last call: whether its calls are converted
/// or refused.
///
/// A library may still hold declarations from earlier links. They change nothing, because only calls are converted.
fn catch_up(raising: &mut Raising, module: &Module) {
    let (from, to, memory) = (raising.from, raising.to(), &mut raising.intrinsics);
    let fresh = memory.globals_seen.advance(module.globals().len());
    for id in module.globals().skip(fresh.start).filter(|&id| module.is_intrinsic(id)) {
        if memory.declarations.was_added(id) {
            continue;
        }
        let lost = || lost::first_release_without(module.global_name(id), from, to).map(Verdict::Lost);
        if let Some(verdict) = rule_for(module, id, to).map(Verdict::Convert).or_else(lost) {
            memory.verdicts[id] = Some((verdict, module.global(id).name()));
            memory.has_verdicts = true;
        }
    }
}

/// The calls in a body whose callee has a verdict, with that callee, the verdict and the callee's original name.
fn old_calls<'a>(
    memory: &'a IntrinsicMemory,
    module: &'a Module,
    body: &'a Body,
) -> impl Iterator<Item = (InstId, GlobalId, Verdict, StrId)> {
    body.inst_ids().filter_map(|inst| {
        let callee = body.direct_callee(module, inst)?;
        let (verdict, name) = memory.verdicts[callee]?;
        body.block_of(inst).map(|_| (inst, callee, verdict, name))
    })
}

pub(in crate::raise) fn refuse_lost(raising: &mut Raising, module: &Module, id: GlobalId) -> Result<()> {
    catch_up(raising, module);
    let Some(body) = module.body(id).filter(|_| raising.intrinsics.has_verdicts) else { return Ok(()) };
    for (_, _, verdict, name) in old_calls(&raising.intrinsics, module, body) {
        if let Verdict::Lost(release) = verdict {
            let (caller, name) = (module.global_name(id), module.str(name));
            let cause = format_args!("@{} calls @{}, {}", Escaped(caller), Escaped(name), lost::reason(name, release));
            return Err(refusal(cause).about(caller).about(name));
        }
    }
    Ok(())
}

pub(in crate::raise) fn convert(raising: &mut Raising, source: &mut dyn Source, id: GlobalId) -> Result<()> {
    let module = source.module();
    catch_up(raising, module);
    let memory = &mut raising.intrinsics;
    let Some(body) = module.body(id).filter(|_| memory.has_verdicts) else { return Ok(()) };
    let with_rule = |(inst, callee, verdict, name)| match verdict {
        Verdict::Convert(rule) => Some((inst, (callee, name), rule)),
        Verdict::Lost(_) => None,
    };
    let calls: Vec<_> = old_calls(memory, module, body).filter_map(with_rule).collect();
    if calls.is_empty() {
        return Ok(());
    }

    calls.iter().for_each(|&(_, (callee, _), _)| _ = memory.converted.insert(callee));
    let (target, declarations) = (raising.target, &mut memory.declarations);
    let mut rewrite = BodyRewrite { target, declarations, names: FreshNames::default(), replaced: Vec::new() };
    let module = source.module_mut();
    let outcome = module.edit(id, |editor| {
        for (inst, callee, rule) in calls {
            let call = Rewriter::new(editor, &mut rewrite, inst, callee);
            call.and_then(|mut call| rule.apply(&mut call)).ok_or(callee.1)?;
        }
        editor.replace_all(rewrite.replaced.drain(..));
        Ok(())
    });
    if let Err(name) = outcome {
        let (caller, name) = (module.global_name(id), module.str(name));
        let message = format_args!(
            "@{} calls @{} with arguments that LLVM {} has no form for",
            Escaped(caller),
            Escaped(name),
            target.release()
        );
        return Err(Error::new(ErrorKind::Malformed, message).about(caller).about(name));
    }
    name_declarations(raising, source, id)
}

/// Names the declarations that were added for one body. Where the source has its own, the body gets that one.
fn name_declarations(raising: &mut Raising, source: &mut dyn Source, function: GlobalId) -> Result<()> {
    let mut twins: Vec<(GlobalId, GlobalId)> = Vec::new();
    for (added, name) in core::mem::take(&mut raising.intrinsics.declarations.unnamed) {
        let text = source.module().str(name).to_vec();
        source.find(&text).map_err(Error::unreadable)?;
        catch_up(raising, source.module());
        let (module, memory) = (source.module_mut(), &mut raising.intrinsics);
        match module.global_named(name) {
            Some(holder) if module.global(holder).value_type() == module.global(added).value_type() => {
                memory.declarations.by_name.insert(name, holder);
                twins.push((added, holder));
                continue;
            }
            // This is the old form, which keeps its verdict under another name.
            Some(holder) if { &memory.verdicts }[holder].is_some() => module.vacate_name(holder),
            Some(_) => {
                let message = format_args!("@{} is declared with a signature that it never had", Escaped(&text));
                return Err(Error::new(ErrorKind::Malformed, message).about(&text));
            }
            None => {}
        }
        module.rename_global(added, name);
    }
    if !twins.is_empty()
        && let Some(body) = source.module_mut().body_mut(function)
    {
        let twins: hashbrown::HashMap<GlobalId, GlobalId> = twins.into_iter().collect();
        for inst in body.inst_ids() {
            if let (Op::Call(_), Some(callee)) = (body.inst(inst).op, body.operands_mut(inst).first_mut()) {
                *callee = callee.as_global().and_then(|added| twins.get(&added)).map_or(*callee, |&twin| twin.into());
            }
        }
    }
    Ok(())
}

/// Deletes the declarations that nothing uses any more, and that the target release would refuse.
pub(in crate::raise) fn delete_outdated(raising: &mut Raising, module: &mut Module) {
    catch_up(raising, module);
    let (memory, has_records) = (&raising.intrinsics, raising.target.debug_form() == DebugForm::Records);
    let is_in_the_way = |module: &Module, id: GlobalId| {
        let was_touched = |name| memory.converted.contains(id) || module.global(id).name() != name;
        memory.verdicts[id].is_some_and(|(_, name)| !memory.keeps_uncalled || was_touched(name))
    };
    let is_outdated = |module: &Module, id| {
        is_in_the_way(module, id) || memory.declarations.was_added(id) || (has_records && module.is_debug_intrinsic(id))
    };
    let outdated: Vec<GlobalId> = module.globals().filter(|&id| is_outdated(module, id)).collect();
    module.delete_unused_globals(&outdated);
}
