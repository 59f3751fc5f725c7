//! Raising IR to a newer release.
//!
//! LLVM's reader upgrades most old forms by itself, even inside a new module. This converts only those it cannot:
//!
//! | File | Converts |
//! |---|---|
//! | `pointees` | Writes down what a typed pointer implied, for the attributes that now name a type |
//! | `debug` | Debug intrinsics to records, old expressions and `llvm.dbg.value`; strips what is too old |
//! | `lifetimes` | Lifetime markers that have a size |
//! | `flags` | Module flags whose behaviour or name changed |
//! | `alignment` | Alignments that followed from the module's own data layout |
//! | `constants` | Nothing: refuses initializers that hold an expression the release has removed |
//! | `opaque` | Typed pointers to opaque ones, by copying. In a link, the linker's own copy does that |

mod alignment;
mod constants;
mod debug;
pub(crate) mod flags;
mod lifetimes;
pub(crate) mod opaque;
pub(crate) mod pointees;
mod release;
mod source;
mod upgrade;

use alloc::vec::Vec;

use bitlathe_ir::{DebugForm, Dialect, Feature, GlobalId, Module, Pointers, Release, Select};

use crate::dead_globals::delete_unless;
use crate::strip_debug::is_debug_intrinsic;
use crate::{Error, ErrorKind, Result, Warning, lists};
use release::{Change, Span};
pub(crate) use source::Raised;
#[allow(unused_imports)]
pub(crate) use upgrade::layout::upgraded_data_layout;
pub use upgrade::upgraded;

/// Makes `module` a module of `release`. Its ids change if its pointers become opaque.
///
/// Pointers stay typed for as long as the release allows. If the input did not name its release, this names it.
///
/// # Errors
/// [`ErrorKind::Release`] if `release` is older than the module's, or lacks an expression that an initializer holds.
/// The module is then unchanged.
pub fn raise(module: &mut Module, release: Release) -> Result<Vec<Warning>> {
    let (own, header) = (module.dialect(), module.header());
    let span = Span { from: own.release(), to: release };
    if span.goes_down() {
        let at_least = if header.release_is_inferred { " or later" } else { "" };
        let message = format_args!("the module needs LLVM {}{at_least}, and cannot be lowered to {release}", span.from);
        return Err(Error::new(ErrorKind::Release, message));
    }
    let usual = Dialect::new(release);
    let wanted = usual.with_pointers(own.pointers());
    let warning = if span.goes_up() { raise_module(module, joint_dialect(own, wanted))? } else { None };
    module.header_mut().release_is_inferred = false;
    Ok(warning.into_iter().collect())
}

/// The oldest dialect that modules of both `a` and `b` can be raised to.
pub(crate) fn joint_dialect(a: Dialect, b: Dialect) -> Dialect {
    let joint = Dialect::new(Span { from: a.release(), to: b.release() }.newer());
    let typed = [a, b].iter().all(|side| side.pointers() == Pointers::Typed) && !joint.has(Feature::OnlyOpaquePointers);
    let calls = [a, b].iter().all(|side| side.debug_form() == DebugForm::Intrinsics) && !joint.has(Feature::Captures);
    joint.with_pointers(if typed { Pointers::Typed } else { Pointers::Opaque }).with_debug_form(if calls {
        DebugForm::Intrinsics
    } else {
        DebugForm::Records
    })
}

/// Whether `release` is newer than `other`.
pub(crate) fn is_newer(release: Release, other: Release) -> bool {
    Span { from: other, to: release }.goes_up()
}

/// Raises every global. Those that stay keep their order, and their names.
pub(crate) fn raise_module(module: &mut Module, dialect: Dialect) -> Result<Option<Warning>> {
    let mut checker = constants::Checker::default();
    module.globals().try_for_each(|id| checker.check(module, id, dialect.release()))?;

    let mut raised = Raised::new(module, dialect)?;
    let all: Vec<GlobalId> = raised.declare(Select::All)?;
    all.into_iter().try_for_each(|id| raised.load(id))?;
    let (warning, retired) = (raised.warning(), raised.retired_declaration());

    let records = dialect.debug_form() == DebugForm::Records;
    let unsized_markers = Change::UnsizedLifetimes.is_in(dialect.release());
    let is_outdated = |module: &Module, id| {
        Some(id) == retired
            || (records && is_debug_intrinsic(module, id))
            || (unsized_markers && lifetimes::sized_marker(module, id).is_some())
    };
    let mut used = bitlathe_ir::Reach::default();
    module.globals().for_each(|id| used.scan(module, id));
    delete_unless(module, |module, id| used.contains(id) || !is_outdated(module, id));
    if dialect.has(Feature::Comdats) {
        lists::widen_structors(module);
    }
    if module.dialect().pointers() != dialect.pointers() {
        *module = opaque::copy(module);
    }
    module.set_dialect(dialect);
    Ok(warning)
}
