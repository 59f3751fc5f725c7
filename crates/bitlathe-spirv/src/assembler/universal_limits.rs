//! The sizes that SPIR-V's specification lets a module have, under "Universal Limits".

use crate::refusal::{Written, refuse};

/// The most of something that a valid module may hold.
#[derive(Clone, Copy, Debug)]
pub(crate) struct UniversalLimit {
    pub(crate) most: usize,
    what: &'static str,
}

const fn limit(most: usize, what: &'static str) -> UniversalLimit {
    UniversalLimit { most, what }
}

pub(crate) const INSTRUCTION_WORDS: UniversalLimit = limit(65_535, "words in one instruction");
pub(crate) const IDS: UniversalLimit = limit(4_194_303, "ids in one module");
pub(crate) const GLOBAL_VARIABLES: UniversalLimit = limit(65_535, "global variables");
pub(crate) const LOCAL_VARIABLES: UniversalLimit = limit(524_287, "variables in one function");
pub(crate) const PARAMETERS: UniversalLimit = limit(255, "parameters");
pub(crate) const SWITCH_CASES: UniversalLimit = limit(16_383, "cases in one switch");
pub(crate) const STRUCT_MEMBERS: UniversalLimit = limit(16_383, "members in one struct");
pub(crate) const TYPE_NESTING: UniversalLimit = limit(255, "levels of nesting in one type");

impl UniversalLimit {
    #[inline]
    pub(crate) fn check(self, count: usize) -> Written<()> {
        if count > self.most {
            refuse!("SPIR-V allows at most {} {}", self.most, self.what);
        }
        Ok(())
    }
}
