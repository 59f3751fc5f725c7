//! A generator of valid modules, to test and fuzz with. It needs the feature `arbitrary`.
//!
//! ```
//! use bitlathe_ir::generate::{self, GenerateOptions};
//! use bitlathe_ir::{Dialect, Release};
//!
//! let mut options = GenerateOptions::default();
//! options.dialect = Some(Dialect::new(Release::major(14)));
//! let module = generate::from_seed(7, &options);
//! assert!(module.bodies().next().is_some());
//! ```
//!
//! A module has variables, aliases, comdats, kernels, loops, phis, exceptions, constant expressions, calls of the
//! builtins that the GPU rewrites look for, metadata and debug info, as far as its dialect has them. It is valid, but
//! not meant to be run: it may loop for ever or touch any memory. Which module an input gives may change between
//! versions.
//!
//! [`Module`] also implements `arbitrary::Arbitrary`, so a fuzz target can take one as its argument.

mod builtins;
mod choices;
mod code;
mod constants;
mod debug_info;
mod flow;
mod globals;
mod metadata;
mod types;

use alloc::string::String;
use alloc::vec::Vec;

use arbitrary::{Arbitrary, Unstructured};

use crate::{AsmProperties, DebugForm, Dialect, Feature, GlobalId, Module, Pointers, Release, ReleaseRange, TypeId};
use choices::Choices;

/// What to generate.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GenerateOptions {
    /// The module's dialect. Without one, the input chooses among all.
    pub dialect: Option<Dialect>,
    /// The most functions to define, and the most variables.
    pub max_definitions: usize,
    /// The start of the name of each definition. Modules with different prefixes can be linked.
    pub prefix: String,
}

impl Default for GenerateOptions {
    fn default() -> Self {
        Self { dialect: None, max_definitions: 6, prefix: String::new() }
    }
}

/// The module that `bytes` describe. Any bytes will do; where they run out, the simplest choice is taken.
pub fn from_bytes(bytes: &[u8], options: &GenerateOptions) -> Module {
    generate(Choices::Bytes(bytes.iter()), options)
}

/// The module that a seed stands for.
pub fn from_seed(seed: u64, options: &GenerateOptions) -> Module {
    generate(Choices::Seeded(seed), options)
}

impl<'a> Arbitrary<'a> for Module {
    fn arbitrary(input: &mut Unstructured<'a>) -> arbitrary::Result<Self> {
        Ok(from_bytes(<&[u8]>::arbitrary(input)?, &GenerateOptions::default()))
    }

    fn arbitrary_take_rest(input: Unstructured<'a>) -> arbitrary::Result<Self> {
        Ok(from_bytes(input.take_rest(), &GenerateOptions::default()))
    }
}

/// The choices to come, and what has been made so far. The module is not a field, because the editor borrows it while
/// the generator is in use.
struct Generator<'a> {
    choices: Choices<'a>,
    options: &'a GenerateOptions,
    dialect: Dialect,
    /// Types that a value can have.
    types: Vec<TypeId>,
    /// Globals whose address any constant may hold.
    addressable: Vec<GlobalId>,
    callable: Vec<GlobalId>,
}

fn generate<'a>(mut choices: Choices<'a>, options: &'a GenerateOptions) -> Module {
    let dialect = options.dialect.unwrap_or_else(|| any_dialect(&mut choices));
    let mut module = Module::new(dialect);
    let mut generator =
        Generator { choices, options, dialect, types: Vec::new(), addressable: Vec::new(), callable: Vec::new() };
    generator.set_target(&mut module);
    generator.add_types(&mut module);
    let definitions = generator.add_globals(&mut module);
    for &function in &definitions.functions {
        module.edit(function, |editor| generator.fill_body(editor));
    }
    generator.add_metadata(&mut module, &definitions);
    generator.add_debug_info(&mut module, &definitions);
    module
}

fn any_dialect(choices: &mut Choices<'_>) -> Dialect {
    let (newest, _) = Release::NEWEST.version();
    let (old, oldest_minor) = Release::OLDEST.version();
    let releases =
        (old + 1..=newest).rev().map(Release::major).chain((oldest_minor..=9).map(|minor| Release::new(old, minor)));
    let releases: Vec<Release> = releases.collect();
    // Recent releases are chosen more often, because they matter most.
    let among = choices.pick(&[10, releases.len()]);
    let mut dialect = Dialect::new(choices.pick(&releases[..among]));
    if !dialect.has(Feature::OnlyOpaquePointers) && choices.one_in(2) {
        dialect = dialect.with_pointers(Pointers::Typed);
    }
    if !dialect.has(Feature::Captures) && choices.one_in(3) {
        dialect = dialect.with_debug_form(DebugForm::Intrinsics);
    }
    dialect
}

impl Generator<'_> {
    fn set_target(&mut self, module: &mut Module) {
        let (triple, data_layout) = self.choices.pick(&[
            ("", ""),
            ("spir64-unknown-unknown", "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128"),
            ("spir-unknown-unknown", "e-p:32:32-i64:64-v96:128"),
            ("nvptx64-nvidia-cuda", "e-p3:32:32-i64:64-v16:16-v32:32-n16:32:64"),
            ("m68k-unknown-linux", "E-p:32:16-i32:16-i64:32"),
        ]);
        // For a file from before comdats, LLVM's reader invents them on some targets, which would change the module.
        if self.dialect.has(Feature::Comdats) {
            module.header_mut().triple = triple.into();
            module.header_mut().data_layout = data_layout.into();
        }
        if self.dialect.has(Feature::SubprogramUnits) {
            module.header_mut().source_filename = Some(b"generated.cl".into());
        }
        for feature in 0..self.choices.below(8).saturating_sub(5) {
            let mut properties =
                AsmProperties { target_features: [&b""[..], b"+v"][feature].into(), ..Default::default() };
            if !self.has(properties.releases()) {
                properties = AsmProperties::default();
            }
            module.header_mut().push_asm(b".text", &properties);
        }
    }

    fn has(&self, releases: ReleaseRange) -> bool {
        releases.contains(self.dialect.release())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_module_verifies() {
        for seed in 0..1000 {
            let module = from_seed(seed, &GenerateOptions::default());
            module.verify().unwrap_or_else(|faults| panic!("seed {seed}, {:?}: {faults}", module.dialect()));
            assert_eq!(module.misfits(module.dialect()), [], "seed {seed}, {:?}", module.dialect());
        }
    }

    #[test]
    fn what_the_newest_release_added_is_generated() {
        let options = GenerateOptions { dialect: Some(Dialect::new(Release::major(23))), ..GenerateOptions::default() };
        let misfits = (0..300).flat_map(|seed| from_seed(seed, &options).misfits(Dialect::new(Release::major(22))));
        let constructs: Vec<String> = misfits.map(|misfit| misfit.construct).collect();
        let additions = "`b8` prefalign noipa denormal_fpenv fmaximumnum elementwise sitofp uitofp asm DIBasicType";
        for word in additions.split(' ') {
            assert!(constructs.iter().any(|construct| construct.contains(word)), "{word}");
        }
    }

    #[test]
    fn no_input_and_no_definitions_are_valid_too() {
        let module = from_bytes(&[], &GenerateOptions { max_definitions: 0, ..GenerateOptions::default() });
        assert!(module.verify().is_ok() && module.globals().len() == 0);
    }
}
