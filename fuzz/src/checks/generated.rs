//! The target for valid modules, where more is promised than not to crash.

use bitlathe::ir::Feature;
use bitlathe::ir::generate::{GenerateOptions, from_bytes};
use bitlathe::passes::{Import, Linker};
use bitlathe::{Module, bitcode};

use super::module::text_of;
use super::rewrites::REWRITES;
use super::shown;

/// A valid module stays valid through each pass and through a link, and what is written reads back the same.
pub fn generated(bytes: &[u8]) {
    let module = generate(bytes, "");
    assert_sound("generating", &module);
    for (name, rewrite) in REWRITES {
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

fn generate(bytes: &[u8], prefix: &str) -> Module {
    let mut options = GenerateOptions::default();
    (options.max_definitions, options.prefix) = (3, prefix.into());
    from_bytes(bytes, &options)
}

fn assert_sound(step: &str, module: &Module) {
    let dialect = module.dialect();
    module.verify().unwrap_or_else(|faults| panic!("{module}\n{dialect:?} is invalid after {step}: {faults}"));
    let bytes = bitcode::write(module).unwrap_or_else(|error| panic!("{module}\nunwritable after {step}: {error}"));
    let mut again = bitcode::read(&bytes).unwrap_or_else(|error| panic!("{module}\nunreadable after {step}: {error}"));
    // Files before 3.8 do not name their release, and the reader takes the oldest that fits.
    again.set_dialect(dialect);
    if !dialect.has(Feature::Comdats) {
        // The reader gives the weak symbols of such files a comdat each, as LLVM does.
        again.globals().collect::<Vec<_>>().into_iter().for_each(|id| again.global_mut(id).comdat = None);
    }
    // Deleting a global makes the nodes that held it distinct, which the oldest releases cannot say.
    let is_distinct = |id| module.node(id).is_some_and(|node| node.is_distinct());
    if !dialect.has(Feature::DistinctNodes) && module.metas().any(is_distinct) {
        return;
    }
    if let (Some(before), Some(after)) = (text_of(module), text_of(&again)) {
        let differing = before.lines().zip(after.lines()).find(|(one, other)| one != other);
        assert!(before == after, "{before}\n{dialect:?} reads back otherwise after {step}: {differing:#?}");
    }
}
