//! `sccp`: propagates constants through phis and branches. The toolkit's [`Propagation`] does the work.

use bitlathe_ir::Module;
use bitlathe_ir::edit::{AddressedBlocks, Editor};
use bitlathe_ir::fold::{Folder, Propagation};

use crate::functions::optimisable_functions;

/// Replaces each value that is constant on every path that can run, and removes the paths that cannot, as LLVM's `sccp` does.
///
/// A load from a constant variable is constant too. [`Folder`] says what is folded and what is left in doubt.
pub fn propagate_constants(module: &mut Module) {
    let (mut folder, addressed) = (Folder::new(module), AddressedBlocks::of(module));
    for function in optimisable_functions(module) {
        module.edit(function, |editor| run(editor, &mut folder, &addressed));
    }
}

/// Runs on one function, and says whether it changed.
pub(crate) fn run(editor: &mut Editor<'_>, folder: &mut Folder, addressed: &AddressedBlocks) -> bool {
    Propagation::solve(editor, folder).apply(editor, addressed)
}
