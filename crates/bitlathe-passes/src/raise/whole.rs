//! Raising a module that is all in memory, and choosing the dialect to raise it to.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use bitlathe_ir::{DebugForm, Dialect, Feature, GlobalId, Limits, Module, Pointers, Release};

use super::changes::{CHANGES, Change, Conversion, Occasion};
use super::source::{Raised, Steps, check_module, steps_for};
use super::state::Raising;
use crate::{Error, ErrorKind, Result, Warning};

/// Makes `module` a module of `release`, as the reader of that release would.
///
/// Pointers stay typed for as long as the release allows. All ids change if the pointers become opaque, or if the
/// module uses `x86_mmx` and the release does not have it. If the input did not name its release, this names it.
///
/// ```
/// use bitlathe_ir::Release;
/// use bitlathe_ir::text::parse;
///
/// let mut module = parse(b"declare i32 @llvm.flt.rounds()
///     define i32 @mode(i8* %unused) { %mode = call i32 @llvm.flt.rounds()  ret i32 %mode }")?;
/// bitlathe_passes::raise(&mut module, Release::major(19))?;
///
/// assert!(module.find_global("llvm.get.rounding").is_some());
/// assert!(module.to_string().contains("@mode(ptr %unused)"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// [`ErrorKind::Release`] if `release` is older than the module's, or cannot express something in it, such as a
/// constant expression in an initializer or an intrinsic that LLVM has dropped. The module is then unchanged.
///
/// Other errors arise only for a module that is invalid or exceeds the default limits, and may leave it partly raised.
pub fn raise(module: &mut Module, release: Release) -> Result<Vec<Warning>> {
    raise_with_limits(module, release, &Limits::default())
}

/// Does what [`raise`] does, with `limits` in place of the default ones.
///
/// # Errors
/// As for [`raise`]. The limit that applies is [`Limit::Expansion`](bitlathe_ir::Limit::Expansion).
pub fn raise_with_limits(module: &mut Module, release: Release, limits: &Limits) -> Result<Vec<Warning>> {
    let own = module.dialect();
    if release < own.release() {
        let at_least = if module.header().release_is_inferred { " or later" } else { "" };
        let needed = own.release();
        let message = format_args!("the module needs LLVM {needed}{at_least}, and cannot be lowered to {release}");
        return Err(Error::new(ErrorKind::Release, message));
    }
    let target = joint_dialect(own, Dialect::new(release).with_pointers(own.pointers()));
    let mut raising = Raising::new(own.release(), target, *limits);
    raising.intrinsics.keeps_uncalled = true;
    let warnings = if release > own.release() { check_and_run(module, raising)? } else { Vec::new() };
    module.confirm_release();
    Ok(warnings)
}

/// The module as the LLVM of its own release holds it after reading it, which is the form that IR text must have.
///
/// Bitcode may hold forms that are older than its release, because LLVM's reader converts them. That happens in files
/// from a snapshot between two releases, for example. The text parser refuses many of those forms, and silently gives
/// others no meaning. A module from before release 14 gets the forms of 14, since it is printed in that syntax.
///
/// The module is copied only if it seems to hold such a form.
///
/// # Errors
/// If it would add more instructions than [`Limit::Expansion`](bitlathe_ir::Limit::Expansion) allows, or an old
/// intrinsic is called with arguments that were never valid.
pub fn upgraded<'m>(module: &'m Module, limits: &Limits) -> Result<Cow<'m, Module>> {
    let mut module = Cow::Borrowed(module);
    if let Some(dialect) = producer_dialect(&module) {
        module.to_mut().set_dialect(dialect);
    }
    let own = module.dialect();
    let usual = Dialect::new(own.release().max(Release::OLDEST_TEXT));
    let pointers = if usual.has(Feature::OnlyOpaquePointers) { Pointers::Opaque } else { own.pointers() };
    let target = usual.with_pointers(pointers).with_debug_form(own.debug_form());
    let steps = steps_that_find_work(&module, target.release(), |_| true);
    if !steps.is_empty() {
        run(module.to_mut(), Raising::new(own.release(), target, *limits), steps)?;
    }
    Ok(module)
}

/// The dialect of the LLVM that wrote a file with typed pointers, if that release no longer has them.
///
/// The reader labels such a file with an older release. It comes from a snapshot, whose llvm-dis prints it
/// as the newer.
fn producer_dialect(module: &Module) -> Option<Dialect> {
    let (own, header) = (module.dialect(), module.header());
    let version = header.producer.as_deref().filter(|_| header.release_is_inferred)?.strip_prefix(b"LLVM")?;
    let major = str::from_utf8(version.split(|&byte| byte == b'.').next()?).ok()?.parse().ok()?;
    let producer = Dialect::new(Release::major(major).min(Release::NEWEST));
    producer
        .has(Feature::OnlyOpaquePointers)
        .then(|| producer.with_pointers(own.pointers()).with_debug_form(own.debug_form()))
}

/// Prepares a module to be the output of a link, by converting the old forms that must not meet their new ones.
///
/// This may add and delete declarations of intrinsics.
pub(crate) fn adopt(module: &mut Module, limits: &Limits) -> Result<()> {
    let own = module.dialect();
    let is_for_links = |change: &Change| matches!(change.occasion, Occasion::Found | Occasion::Always);
    let steps = steps_that_find_work(module, own.release(), is_for_links);
    if !steps.is_empty() {
        run(module, Raising::new(own.release(), own, *limits), steps)?;
    }
    Ok(())
}

/// Raises the output of a link to `target`. The globals that stay keep their order.
pub(crate) fn raise_module(module: &mut Module, target: Dialect, limits: &Limits) -> Result<Vec<Warning>> {
    check_and_run(module, Raising::new(module.dialect().release(), target, *limits))
}

fn check_and_run(module: &mut Module, mut raising: Raising) -> Result<Vec<Warning>> {
    let target = raising.target;
    let mut steps = steps_for(module, target);
    // All checks come first here, so that a module that is refused is left as it was.
    check_module(&steps, module)?;
    for step in &steps {
        if let Conversion::CheckDefinition(check) = step {
            module.globals().try_for_each(|id| check(&mut raising, module, id))?;
        }
    }
    steps.retain(|step| !matches!(step, Conversion::CheckDefinition(_)));
    let warnings = run(module, raising, steps)?;
    module.set_dialect(target);
    Ok(warnings)
}

fn steps_that_find_work(module: &Module, to: Release, is_wanted: impl Fn(&Change) -> bool) -> Steps {
    let finds_work = |change: &&Change| change.finds.is_some_and(|finds| finds(module, to));
    let candidates = CHANGES.iter().filter(|change| change.since <= to && is_wanted(change));
    candidates.filter(finds_work).map(|change| change.step).collect()
}

fn run(module: &mut Module, raising: Raising, steps: Steps) -> Result<Vec<Warning>> {
    let globals: Vec<GlobalId> = module.globals().collect();
    let mut raised = Raised::with_steps(module, raising, steps);
    globals.into_iter().try_for_each(|id| raised.load(id))?;
    let warnings = raised.warnings();
    raised.finish();
    Ok(warnings)
}

/// The oldest dialect that modules of both `a` and `b` can be raised to.
pub(crate) fn joint_dialect(a: Dialect, b: Dialect) -> Dialect {
    let joint = Dialect::new(a.release().max(b.release()));
    let are_typed = a.pointers() == Pointers::Typed && b.pointers() == Pointers::Typed;
    let have_calls = a.debug_form() == DebugForm::Intrinsics && b.debug_form() == DebugForm::Intrinsics;
    let keeps_calls = have_calls && !joint.has(Feature::OnlyDebugRecords);
    let keeps_types = are_typed && !joint.has(Feature::OnlyOpaquePointers);
    joint.with_pointers(if keeps_types { Pointers::Typed } else { Pointers::Opaque }).with_debug_form(if keeps_calls {
        DebugForm::Intrinsics
    } else {
        DebugForm::Records
    })
}
