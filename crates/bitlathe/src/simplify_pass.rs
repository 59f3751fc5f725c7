//! The single passes of the `simplify` feature, by name.

use crate::passes::EntryPoints;
use crate::simplify::{self, InlineMode};
use crate::{Limits, Module, Result};

/// One of the passes that [`Job::simplify`](crate::Job::simplify) repeats. Each is also a function in [`simplify`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SimplifyPass {
    /// `always-inline`, `inline` or `inline<all>`: replaces calls by the bodies of their callees.
    Inline(InlineMode),
    /// `mem2reg`: turns allocas that are only loaded and stored into values.
    Mem2Reg,
    /// `sccp`: propagates constants through phis and branches, and loads from constant globals.
    Sccp,
    /// `instsimplify`: folds an instruction to a constant, or to a value that exists already.
    InstSimplify,
    /// `simplifycfg`: folds constant branches, and removes unreachable, empty and needlessly split blocks.
    SimplifyCfg,
    /// `dce` or `adce`: removes instructions whose results nothing needs.
    Dce,
}

impl SimplifyPass {
    pub(crate) const NAMED: [(&str, Self); 9] = [
        ("always-inline", Self::Inline(InlineMode::Always)),
        ("inline", Self::Inline(InlineMode::Small)),
        ("inline<all>", Self::Inline(InlineMode::All)),
        ("mem2reg", Self::Mem2Reg),
        ("sccp", Self::Sccp),
        ("instsimplify", Self::InstSimplify),
        ("simplifycfg", Self::SimplifyCfg),
        ("dce", Self::Dce),
        ("adce", Self::Dce),
    ];

    pub(crate) fn run(self, module: &mut Module, entry_points: &EntryPoints, limits: &Limits) -> Result<()> {
        match self {
            Self::Inline(mode) => simplify::inline(module, mode, entry_points, limits)?,
            Self::Mem2Reg => simplify::promote_allocas(module, limits)?,
            Self::Sccp => simplify::propagate_constants(module),
            Self::InstSimplify => simplify::simplify_instructions(module),
            Self::SimplifyCfg => simplify::simplify_cfg(module),
            Self::Dce => simplify::eliminate_dead_code(module),
        }
        Ok(())
    }
}
