//! The rules about how the source is laid out: files import each other without large circles, and names are unique.

use std::collections::{BTreeMap, BTreeSet};

use bitlathe_tests::{assert_none, library_sources};

/// The most files of one folder that may all import each other, directly or through one another.
const LARGEST_CIRCLE: usize = 3;

/// The code of a file, without its comments and its unit tests.
fn code_of(text: &str) -> String {
    let before_tests = text.split("#[cfg(test)]\nmod tests {").next().unwrap_or_default();
    before_tests.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

/// The module that a file holds: `["bitlathe-ir", "edit"]` for `bitlathe-ir/src/edit/mod.rs`.
fn module_of(file: &str) -> Vec<&str> {
    file.trim_end_matches(".rs").split('/').filter(|part| !["src", "mod", "lib"].contains(part)).collect()
}

/// Every path that the `use` declarations in `code` name, with braces multiplied out.
fn imports(code: &str) -> Vec<Vec<&str>> {
    let mut paths = Vec::new();
    for (start, _) in
        code.match_indices("use ").filter(|&(start, _)| start == 0 || code[..start].ends_with([' ', '\n']))
    {
        let declaration = code[start + 4..].split_inclusive(';').next().unwrap_or_default();
        let (mut path, mut group_starts) = (Vec::new(), vec![0]);
        for piece in declaration.split_inclusive([':', '{', '}', ',', ';']) {
            let name = piece[..piece.len() - 1].split_whitespace().next();
            path.extend(name);
            if piece.ends_with('{') {
                group_starts.push(path.len());
            } else if !piece.ends_with(':') {
                paths.extend(name.map(|_| path.clone()));
                if piece.ends_with('}') {
                    group_starts.pop();
                }
                path.truncate(group_starts.last().copied().unwrap_or(0));
            }
        }
    }
    paths
}

/// The module of the workspace that `path` leads into from the module `here`, if any.
fn resolve<'a>(here: &[&'a str], path: &[&'a str], modules: &BTreeSet<Vec<&'a str>>) -> Option<Vec<&'a str>> {
    let (mut module, mut is_ours) = (here.to_vec(), false);
    for &step in path {
        match step {
            "crate" => module.truncate(1),
            "super" => _ = module.pop(),
            "self" => {}
            _ if modules.contains(&[&module[..], &[step]].concat()) => module.push(step),
            _ => break,
        }
        is_ours = true;
    }
    // A crate's root only re-exports, so an import from it says nothing about which file is needed.
    (is_ours && module.len() > 1).then_some(module)
}

/// The groups of more than [`LARGEST_CIRCLE`] nodes that all reach each other.
fn large_circles(edges: &BTreeMap<String, BTreeSet<String>>) -> BTreeSet<Vec<&String>> {
    let reached_from = |start: &String| {
        let (mut reached, mut pending) = (BTreeSet::new(), vec![start.clone()]);
        while let Some(node) = pending.pop() {
            pending.extend(edges.get(&node).into_iter().flatten().filter(|&next| reached.insert(next)).cloned());
        }
        reached
    };
    let reach: BTreeMap<_, _> = edges.keys().map(|node| (node, reached_from(node))).collect();
    let circle_of = |node| edges.keys().filter(|&it| reach[node].contains(it) && reach[it].contains(node)).collect();
    edges.keys().map(circle_of).filter(|circle: &Vec<_>| circle.len() > LARGEST_CIRCLE).collect()
}

#[test]
fn imports_are_multiplied_out() {
    let paths = imports("use a::{b, c::{d as e, f}};\npub use g::h;");
    assert_eq!(paths, [&["a", "b"][..], &["a", "c", "d"], &["a", "c", "f"], &["g", "h"]]);
}

#[test]
fn a_circle_is_found_only_when_it_is_large() {
    let ring = |size: usize| (0..size).map(|at| (at.to_string(), [((at + 1) % size).to_string()].into())).collect();
    assert!(large_circles(&ring(LARGEST_CIRCLE)).is_empty());
    assert_eq!(large_circles(&ring(LARGEST_CIRCLE + 1)).len(), 1);
}

#[test]
fn no_folder_has_a_large_circle_of_imports() {
    let sources: Vec<_> = library_sources().into_iter().map(|(file, text)| (file, code_of(&text))).collect();
    let modules = sources.iter().map(|(file, _)| module_of(file)).collect();
    let mut edges: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (file, code) in &sources {
        let here = module_of(file);
        for there in imports(code).iter().filter_map(|path| resolve(&here, path, &modules)) {
            // The edge belongs to the innermost folder that holds both. There, a subfolder counts as one file.
            let folder = here.iter().zip(&there).take_while(|(one, other)| one == other).count();
            let node =
                |module: &[&str]| format!("{}/{}", here[..folder].join("/"), module.get(folder).unwrap_or(&"mod"));
            edges.entry(node(&here)).or_default().insert(node(&there));
        }
    }
    assert_none("these import each other", large_circles(&edges).iter().map(|circle| format!("{circle:?}")));
}

#[test]
fn the_core_ir_imports_nothing_that_is_built_on_it() {
    let upper = ["analysis", "edit", "fold", "generate", "text", "verify"];
    let is_upper = |path: &Vec<&str>| matches!(path[..], ["crate", folder, ..] if upper.contains(&folder));
    let core = library_sources().into_iter().filter(|(file, _)| file.starts_with("bitlathe-ir/src/model/"));
    let offenders =
        core.filter(|(file, text)| !file.ends_with("tests.rs") && imports(&code_of(text)).iter().any(is_upper));
    assert_none("these reach upward", offenders.map(|(file, _)| file));
}

#[test]
fn no_name_means_two_types() {
    // Each crate has its own error, as is usual in Rust. Users tell them apart by the crate's name.
    let per_crate = ["Error", "ErrorKind", "Details"];
    let mut files_by_name: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (file, text) in library_sources().into_iter().filter(|(file, _)| !file.ends_with("tests.rs")) {
        for line in code_of(&text).lines() {
            let mut words =
                line.split([' ', '<', ';', ':']).skip_while(|word| word.is_empty() || word.starts_with("pub"));
            if let (Some("struct" | "enum" | "trait"), Some(name)) = (words.next(), words.next()) {
                let name = name.split('(').next().unwrap_or_default();
                files_by_name.entry(name.into()).or_default().insert(file.clone());
            }
        }
    }
    assert!(files_by_name.contains_key("Module"));
    files_by_name
        .retain(|name, files| files.len() > 1 && !name.starts_with('$') && !per_crate.contains(&name.as_str()));
    assert_none("rename all but one", files_by_name.iter().map(|(name, files)| format!("{name}: {files:?}")));
}

#[test]
fn nothing_public_is_hidden_from_the_reference() {
    let hiding = library_sources().into_iter().filter(|(_, text)| text.contains("doc(hidden)"));
    assert_none("make these items private, or document them", hiding.map(|(file, _)| file));
}
