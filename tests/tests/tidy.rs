//! The rules of `docs/architecture.md` that the compiler cannot check.

use std::fs;

use bitlathe_tests::{assert_none, root, sources};

const LIBRARIES: [&str; 8] = [
    "bitlathe-bitstream",
    "bitlathe-ir",
    "bitlathe-bitcode",
    "bitlathe-passes",
    "bitlathe-simplify",
    "bitlathe-lower",
    "bitlathe-spirv",
    "bitlathe",
];

fn may_depend_on(package: &str) -> &'static [&'static str] {
    match package {
        "bitlathe-bitstream" | "bitlathe-ir" => &[],
        "bitlathe-bitcode" => &["bitlathe-bitstream", "bitlathe-ir"],
        "bitlathe-passes" => &["bitlathe-ir"],
        "bitlathe-simplify" | "bitlathe-lower" => &["bitlathe-ir", "bitlathe-passes"],
        "bitlathe-spirv" => &["bitlathe-ir", "bitlathe-passes", "bitlathe-simplify", "bitlathe-lower"],
        "bitlathe" => &LIBRARIES,
        "bitlathe-python" => &["bitlathe", "bitlathe-cli"],
        _ => &["bitlathe"],
    }
}

#[test]
fn crates_depend_only_on_the_layers_below() {
    for entry in fs::read_dir(root().join("crates")).unwrap() {
        let folder = entry.unwrap().path();
        let package = folder.file_name().unwrap().to_str().unwrap();
        let manifest = fs::read_to_string(folder.join("Cargo.toml")).unwrap();
        let section = manifest.split("\n[").find(|section| section.starts_with("dependencies]")).unwrap_or_default();
        let ours =
            section.lines().filter_map(|line| line.split(['.', ' ']).next().filter(|n| n.starts_with("bitlathe")));
        let forbidden = ours.filter(|name| !may_depend_on(package).contains(name));
        assert_none(&format!("{package} may not depend on"), forbidden.map(String::from));
    }
}

#[test]
fn libraries_need_neither_std_nor_unsafe() {
    for library in LIBRARIES {
        let text = fs::read_to_string(root().join("crates").join(library).join("src/lib.rs")).unwrap();
        for attribute in ["#![no_std]", "#![forbid(unsafe_code)]"] {
            assert!(text.contains(attribute), "{library} lacks {attribute}");
        }
    }
}

#[test]
fn the_command_is_unsafe_only_where_it_calls_the_system() {
    let allowing =
        sources().into_iter().filter(|(name, text)| name.starts_with("bitlathe-cli/") && text.contains("unsafe"));
    let mut names: Vec<_> = allowing.map(|(name, _)| name).collect();
    names.sort();
    assert_eq!(names, ["heap", "input", "main", "output/signals"].map(|name| format!("bitlathe-cli/src/{name}.rs")));
}

#[test]
fn a_file_says_its_job_in_its_first_line() {
    let silent = sources().into_iter().filter(|(_, text)| !text.starts_with("//! "));
    assert_none("these do not open with `//! `", silent.map(|(name, _)| name));
}

#[test]
fn a_file_stays_short() {
    let long = sources().into_iter().filter(|(_, text)| text.lines().count() > 1000);
    assert_none("split these by topic", long.map(|(name, _)| name));
}

/// Whether a line orders one release against another, as in `release >= Release::V15` or `release.major() < 15`.
fn compares_releases(line: &str) -> bool {
    let words: Vec<&str> = line.split("//").next().unwrap_or_default().split_whitespace().collect();
    let is_named_release = |word: &str| word.trim_start_matches(['(', '!']).starts_with("Release::");
    let is_number = |word: &str| word.starts_with(|first: char| first.is_ascii_digit());
    words.windows(3).any(|words| {
        let against_a_constant = is_named_release(words[0])
            || is_named_release(words[2])
            || (words[0].ends_with(".major()") && is_number(words[2]));
        ["<", "<=", ">", ">="].contains(&words[1]) && against_a_constant
    })
}

#[test]
fn releases_are_compared_only_in_tables() {
    assert!(compares_releases("if release >= Release::V15 {") && compares_releases("let old = release.major() < 15;"));
    let is_table = |name: &str| ["/release/mod.rs", "/release.rs"].iter().any(|table| name.ends_with(table));
    let mut offenders = Vec::new();
    for (name, text) in sources().into_iter().filter(|(name, _)| name.contains("/src/") && !is_table(name)) {
        let lines = text.lines().enumerate().filter(|(_, line)| compares_releases(line));
        offenders.extend(lines.map(|(index, line)| format!("{name}:{}: {}", index + 1, line.trim())));
    }
    assert_none("ask a feature table instead", offenders);
}
