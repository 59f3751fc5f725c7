//! What the unit tests of the linker share.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use bitlathe_ir::{Module, Source};

use crate::testing::module;
use crate::{Import, Linked, Linker, Result, SearchedLibrary};

/// Adds each text as an input called `0.ll`, `1.ll` and so on.
pub(super) fn add_all(linker: Linker, texts: &[&str]) -> Result<Linker> {
    let add = |linker: Linker, (position, text): (usize, &&str)| {
        linker.add(&format!("{position}.ll"), &mut module(text), Import::new())
    };
    texts.iter().enumerate().try_fold(linker, add)
}

/// Links texts that must suit each other.
pub(super) fn link(texts: &[&str]) -> Linked {
    let linked = add_all(Linker::new(), texts).and_then(Linker::finish).unwrap();
    linked.module.verify().unwrap();
    linked
}

/// The message with which a link of these texts is refused.
pub(super) fn refusal(texts: &[&str]) -> String {
    add_all(Linker::new(), texts).and_then(Linker::finish).unwrap_err().to_string()
}

/// Searches one archive and some libraries, each given as the texts of its members, and ends the link.
///
/// The archive's members are called `a0`, `a1` and so on, and the members of the first library `l0.0`, `l0.1`.
pub(super) fn search(linker: Linker, archive: &[&str], libraries: &[&[&str]]) -> Result<Linked> {
    fn sources(members: &mut [(String, Module)]) -> impl Iterator<Item = (&str, &mut dyn Source)> {
        members.iter_mut().map(|(name, module)| (name.as_str(), module as &mut dyn Source))
    }
    let parse = |prefix: String, texts: &[&str]| -> Vec<(String, Module)> {
        texts.iter().enumerate().map(|(position, text)| (format!("{prefix}{position}"), module(text))).collect()
    };
    let mut archive = parse("a".into(), archive);
    let mut libraries: Vec<_> =
        (0..).zip(libraries).map(|(position, texts)| parse(format!("l{position}."), texts)).collect();
    let by_symbol = libraries.iter_mut().map(|members| SearchedLibrary::by_symbol(sources(members)));
    let linked = linker.search(by_symbol.chain([SearchedLibrary::by_member(sources(&mut archive))]))?.finish()?;
    linked.module.verify().unwrap();
    Ok(linked)
}

/// Each definition as `name:input`, in the order of the names.
pub(super) fn definitions(linked: &Linked) -> String {
    let describe = |id| format!("{}:{}", linked.module.global_name(id).escape_ascii(), linked.origins.of(id).unwrap());
    let mut all: Vec<String> = crate::dead_globals::definitions(&linked.module).map(describe).collect();
    all.sort();
    all.join(" ")
}

/// The lines of the module's text that start with `start`.
pub(super) fn lines(linked: &Linked, start: &str) -> Vec<String> {
    linked.module.to_string().lines().filter(|line| line.starts_with(start)).map(String::from).collect()
}
