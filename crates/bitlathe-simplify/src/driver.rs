//! Running all the passes until none finds anything more to do.

use bitlathe_ir::edit::{AddressedBlocks, Editor, GrowthBudget};
use bitlathe_ir::fold::Folder;
use bitlathe_ir::{GlobalId, IdSet, Limits, Module, Reach};
use bitlathe_passes::{EntryPoints, eliminate_dead_globals_except};

use crate::functions::{is_optimisable, optimisable_functions};
use crate::inline::{InlineMode, inline_and_clean};
use crate::{Result, dce, instsimplify, mem2reg, sccp, simplifycfg};

/// Compiled code settles in a few rounds. Code can be contrived in which each round uncovers just one more step, and
/// following that to its end would take quadratic time.
const MAX_ROUNDS: usize = 32;

/// Inlines, promotes, folds and removes until nothing more changes, and deletes the globals that are then dead.
///
/// Callees are simplified before they are inlined into their callers. Make the module's functions internal first, as
/// [`bitlathe_passes::keep`] does, so that those with a single call can be inlined and deleted. The `entry_points`
/// stay whatever their linkage, as does all else that is [kept for them](EntryPoints::kept_in).
///
/// # Errors
/// If the module would grow by more than [`Limit::Expansion`](bitlathe_ir::Limit::Expansion). It is then partly
/// simplified, and still behaves the same.
pub fn simplify(module: &mut Module, entry_points: &EntryPoints, limits: &Limits) -> Result<()> {
    let (kept, mut budget) = (entry_points.kept_in(module), GrowthBudget::new(limits));
    let mut passes = FunctionPasses { folder: Folder::new(module), addressed: AddressedBlocks::of(module) };
    passes.clean_live_functions(module, &kept, &mut budget)?;
    for _ in 0..MAX_ROUNDS {
        let mut clean =
            |module: &mut Module, function, budget: &mut GrowthBudget| passes.clean(module, function, budget);
        if !inline_and_clean(module, InlineMode::Small, &kept, &mut budget, &mut clean)? {
            break;
        }
        eliminate_dead_globals_except(module, &kept);
    }
    Ok(())
}

/// The passes that work within one function.
#[derive(Clone, Copy)]
enum FunctionPass {
    Mem2Reg,
    Sccp,
    InstSimplify,
    Dce,
    SimplifyCfg,
}

impl FunctionPass {
    const ALL: [Self; 5] = [Self::Mem2Reg, Self::Sccp, Self::InstSimplify, Self::Dce, Self::SimplifyCfg];

    /// The passes that may find more to do once this one has changed something.
    fn enables(self) -> &'static [Self] {
        match self {
            Self::Mem2Reg | Self::InstSimplify => &Self::ALL,
            Self::Sccp => &[Self::Mem2Reg, Self::InstSimplify, Self::Dce, Self::SimplifyCfg],
            Self::Dce => &[Self::Mem2Reg, Self::SimplifyCfg],
            Self::SimplifyCfg => &[Self::Mem2Reg, Self::InstSimplify, Self::Dce, Self::SimplifyCfg],
        }
    }
}

/// What the passes know about the whole module.
struct FunctionPasses {
    folder: Folder,
    addressed: AddressedBlocks,
}

impl FunctionPasses {
    /// Cleans each function that stays alive, and deletes the other globals.
    ///
    /// Much of a device library is only called from branches for other chips. Cleaning a caller before looking at what it
    /// refers to spares the work on those functions.
    fn clean_live_functions(
        &mut self,
        module: &mut Module,
        kept: &IdSet<GlobalId>,
        budget: &mut GrowthBudget,
    ) -> Result<()> {
        let (mut live, mut cleaned) = (Reach::default(), IdSet::default());
        let roots = module.globals().filter(|&it| kept.contains(it) || !module.global(it).linkage.is_discardable());
        roots.for_each(|root| live.mark(root, None));
        while let Some(global) = live.pop() {
            self.clean(module, global, budget)?;
            cleaned.insert(global);
            live.scan(module, global);
        }
        eliminate_dead_globals_except(module, kept);
        // A comdat keeps all its members, even those that nothing refers to.
        let mut others = optimisable_functions(module);
        others.retain(|&function| !cleaned.contains(function));
        if !others.is_empty() {
            others.into_iter().try_for_each(|function| self.clean(module, function, budget))?;
            eliminate_dead_globals_except(module, kept);
        }
        Ok(())
    }

    /// Runs the passes on one function until none has anything left to do.
    fn clean(&mut self, module: &mut Module, function: GlobalId, budget: &mut GrowthBudget) -> Result<()> {
        if !is_optimisable(module, function) {
            return Ok(());
        }
        // One editor serves all rounds, so the use-lists are built only once.
        module.edit(function, |editor| {
            let mut is_due = [true; FunctionPass::ALL.len()];
            for pass in FunctionPass::ALL.into_iter().cycle().take(MAX_ROUNDS * FunctionPass::ALL.len()) {
                if core::mem::take(&mut is_due[pass as usize]) && self.run(pass, editor, budget)? {
                    pass.enables().iter().for_each(|&enabled| is_due[enabled as usize] = true);
                }
                if !is_due.contains(&true) {
                    break;
                }
            }
            Ok(())
        })
    }

    fn run(&mut self, pass: FunctionPass, editor: &mut Editor<'_>, budget: &mut GrowthBudget) -> Result<bool> {
        Ok(match pass {
            FunctionPass::Mem2Reg => mem2reg::run(editor, budget)?,
            FunctionPass::Sccp => sccp::run(editor, &mut self.folder, &self.addressed),
            FunctionPass::InstSimplify => instsimplify::run(editor, &mut self.folder),
            FunctionPass::Dce => dce::run(editor),
            FunctionPass::SimplifyCfg => simplifycfg::run(editor, &self.addressed),
        })
    }
}
