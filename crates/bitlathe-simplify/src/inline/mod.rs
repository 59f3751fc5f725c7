//! `always-inline`, `inline` and `inline<all>`: replacing calls by the code of their callees.
//!
//! | File | Job |
//! | --- | --- |
//! | `schedule.rs` | Visits the functions and their calls in an order that keeps the work linear |
//! | `policy.rs` | Says which calls each mode wants inlined |
//! | `residue.rs` | Says whether constant arguments make a callee small |
//! | `site.rs`, `summary.rs`, `attributes.rs` | Say whether a call, a callee, and a pair of functions allow it |
//! | `forecast.rs` | Finds exponential growth before it happens |
//! | `usage.rs` | Counts calls, and deletes each function that has none left |
//! | `splice.rs` | Inlines one call, with the help of `stack.rs`, `unwind.rs` and `metadata.rs` |

mod attributes;
mod forecast;
mod metadata;
mod policy;
mod residue;
mod schedule;
mod site;
mod splice;
mod stack;
mod summary;
#[cfg(test)]
mod tests;
mod unwind;
mod usage;

use bitlathe_ir::edit::GrowthBudget;
use bitlathe_ir::{GlobalId, IdSet, Limits, Module};
use bitlathe_passes::EntryPoints;

use crate::Result;
pub use policy::InlineMode;
use schedule::{Cleaner, Inliner};

/// Replaces the calls that `mode` selects by the code of their callees.
///
/// A function that loses its last use is deleted, if its linkage allows that and it is not
/// [kept for the `entry_points`](EntryPoints::kept_in). In every
/// mode a call stays if inlining it could change what the program does:
/// - Another definition may replace the callee, or the callee needs target features that the caller lacks.
/// - The callee is variadic, `naked` or an unsplit coroutine, or it has funclets, block addresses, `musttail` calls or
///   calls of a `returns_twice` function.
/// - The callee passes a wide vector in a call, and the caller has wider x86 vector registers to pass it in.
/// - The callee has a `noduplicate` call, unless this is the callee's only use.
/// - The two functions disagree on `strictfp`, the personality or the garbage collector.
/// - The callee computes with floats in another denormal mode than the caller's, and is not `alwaysinline`.
/// - The call has operand bundles, or an `inalloca`, `preallocated` or `swifterror` argument.
///
/// ```
/// use bitlathe_ir::{Limits, text};
/// use bitlathe_passes::EntryPoints;
/// use bitlathe_simplify::{InlineMode, inline};
///
/// let mut module = text::parse(b"
///     define internal i32 @square(i32 %x) alwaysinline { %y = mul i32 %x, %x  ret i32 %y }
///     define i32 @area(i32 %side) { %a = call i32 @square(i32 %side)  ret i32 %a }")?;
/// inline(&mut module, InlineMode::Always, &EntryPoints::new(), &Limits::default())?;
/// assert_eq!(text::print(&module)?, "\ndefine i32 @area(i32 %side) {\n  %y = mul i32 %side, %side\n  ret i32 %y\n}\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the copies would exceed [`Limit::Expansion`](bitlathe_ir::Limit::Expansion), or if [`InlineMode::All`] meets
/// recursion. The module is then still valid, but some calls may have been inlined.
pub fn inline(module: &mut Module, mode: InlineMode, entry_points: &EntryPoints, limits: &Limits) -> Result<()> {
    let kept = entry_points.kept_in(module);
    Inliner::run(module, mode, &kept, &mut GrowthBudget::new(limits), None).map(drop)
}

/// Does what [`inline`] does, and says whether it inlined anything.
///
/// `clean` is given each function after calls in it were inlined, and before that function is measured or copied in turn.
/// It may remove calls and make indirect ones direct, but it must not copy a call or delete a global.
pub(crate) fn inline_and_clean(
    module: &mut Module,
    mode: InlineMode,
    kept: &IdSet<GlobalId>,
    budget: &mut GrowthBudget,
    clean: &mut Cleaner<'_>,
) -> Result<bool> {
    Inliner::run(module, mode, kept, budget, Some(clean))
}
