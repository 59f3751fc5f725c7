//! The targets that start from a valid module. Besides not crashing, bitlathe must keep such a module valid.

use bitlathe::ir::generate::{GenerateOptions, from_bytes};
use bitlathe::ir::{Feature, Release};
use bitlathe::passes::{Import, Linker};
use bitlathe::{Module, bitcode, lower};

use super::module::text_of;
use super::rewrites::{self, OTHERS, SIMPLIFYING};
use super::{limits, shown};

/// A valid module stays valid through each pass and through a link, and what is written reads back the same.
pub fn generated(bytes: &[u8]) {
    let module = generate(bytes, "");
    assert_sound("generating", &module);
    for (name, rewrite) in rewrites::all() {
        let mut rewritten = module.clone();
        if shown(rewrite(&mut rewritten)).is_some() {
            assert_sound(name, &rewritten);
        }
    }
    let mut other = generate(&bytes[bytes.len() / 2..], "other.");
    if let Some(linked) =
        shown(Linker::from_module("one", module).add("other", &mut other, Import::new()).and_then(Linker::finish))
    {
        assert_sound("linking", &linked.module);
    }
}

/// A valid module stays valid through any list of passes. The first bytes choose the list, and the rest the module.
pub fn pass_lists(bytes: &[u8]) {
    let Some((choices, rest)) = bytes.split_first_chunk::<12>() else { return };
    let (mut module, mut done) = (generate(rest, ""), String::from("generating"));
    for &choice in choices {
        // Most choices go to the simplifying passes, which leave the most for one another to do.
        let candidates = if choice < 192 { SIMPLIFYING } else { OTHERS };
        let (name, rewrite) = candidates[usize::from(choice) % candidates.len()];
        // A pass that refuses may have done part of its work, so it runs on a copy.
        let mut rewritten = module.clone();
        if shown(rewrite(&mut rewritten)).is_some() {
            (module, done) = (rewritten, format!("{done}, {name}"));
            module.verify().unwrap_or_else(|faults| panic!("{module}\ninvalid after {done}: {faults}"));
        }
    }
    assert_sound(&done, &module);
}

/// A valid module is lowered to a valid one of an older release, or is refused. The first byte chooses the release.
pub fn lowering(bytes: &[u8]) {
    let Some((&choice, rest)) = bytes.split_first() else { return };
    let mut module = generate(rest, "");
    let (oldest, own) = (lower::TARGETS.first().version().0, module.dialect().release().version().0);
    let Some(older) = choice.checked_rem(own.saturating_sub(oldest)) else { return };
    let release = Release::major(oldest + older);
    if shown(lower::lower(&mut module, release, &limits())).is_some() {
        assert_eq!((module.dialect().release(), module.misfits(module.dialect())), (release, Vec::new()));
        assert_sound(&format!("lowering from {own}"), &module);
    }
}

fn generate(bytes: &[u8], prefix: &str) -> Module {
    let mut options = GenerateOptions::default();
    (options.max_definitions, options.prefix) = (3, prefix.into());
    from_bytes(bytes, &options)
}

/// Requires that the module verifies, and that its bitcode reads back as the same text.
fn assert_sound(step: &str, module: &Module) {
    let dialect = module.dialect();
    module.verify().unwrap_or_else(|faults| panic!("{module}\n{dialect:?} is invalid after {step}: {faults}"));
    let bytes = bitcode::write(module).unwrap_or_else(|error| panic!("{module}\nunwritable after {step}: {error}"));
    let mut again = bitcode::read(&bytes).unwrap_or_else(|error| panic!("{module}\nunreadable after {step}: {error}"));
    // Files before 3.8 do not name their release, and the reader takes the oldest that fits.
    again.set_dialect(dialect);
    if !dialect.has(Feature::Comdats) {
        // Before comdats existed, weak linkage implied one. The reader adds those, as LLVM's does.
        again.globals().collect::<Vec<_>>().into_iter().for_each(|id| again.global_mut(id).comdat = None);
    }
    // Deleting a global makes the metadata nodes that named it distinct, which bitcode before 3.6 cannot record.
    let is_distinct = |id| module.node(id).is_some_and(|node| node.is_distinct());
    if !dialect.has(Feature::DistinctNodes) && module.metas().any(is_distinct) {
        return;
    }
    if let (Some(before), Some(after)) = (text_of(module), text_of(&again)) {
        let differing = before.lines().zip(after.lines()).find(|(one, other)| one != other);
        assert!(before == after, "{before}\n{dialect:?} reads back otherwise after {step}: {differing:#?}");
    }
}
