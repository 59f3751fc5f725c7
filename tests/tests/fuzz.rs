//! The checks of the fuzz targets, on the inputs that once broke them and on generated modules.

#![allow(unreachable_pub, reason = "the checks are public in the crate that they come from")]

#[path = "../../fuzz/src/checks/mod.rs"]
mod checks;

use std::fs;

use bitlathe_tests::root;

type Check = fn(&[u8]);

const TARGETS: [(&str, Check); 11] = [
    ("bitstream", checks::bitstream),
    ("containers", checks::containers),
    ("data_layout", checks::data_layout),
    ("generated", checks::generated),
    ("link", checks::link),
    ("lowering", checks::lowering),
    ("mangled_name", checks::mangled_name),
    ("parser", checks::parser),
    ("pass_lists", checks::pass_lists),
    ("reader", checks::reader),
    ("spirv", checks::spirv),
];

#[test]
fn every_finding_stays_fixed() {
    let entries = |folder| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let (mut count, mut broken) = (0, Vec::new());
    for folder in entries(root().join("fuzz/findings")) {
        let (_, check) = TARGETS.into_iter().find(|(name, _)| folder.ends_with(name)).expect("a target's name");
        for path in entries(folder) {
            let input = fs::read(&path).unwrap();
            count += 1;
            broken.extend(std::panic::catch_unwind(|| check(&input)).is_err().then_some(path));
        }
    }
    assert!(count > 0 && broken.is_empty(), "{broken:#?}");
}

#[test]
fn generated_modules_stay_valid_through_every_pass() {
    // The generator takes any bytes, and a bitcode file is a varied source of them.
    let bytes = fs::read(bitlathe_tests::corpus("builtins.bc")).unwrap();
    bytes.windows(1500).step_by(97).take(40).for_each(checks::generated);
}

#[test]
fn generated_modules_stay_valid_through_any_list_of_passes() {
    let bytes = fs::read(bitlathe_tests::corpus("builtins.bc")).unwrap();
    bytes.windows(1500).step_by(23).take(150).for_each(checks::pass_lists);
}

#[test]
fn generated_modules_are_lowered_to_valid_ones_or_refused() {
    let bytes = fs::read(bitlathe_tests::corpus("builtins.bc")).unwrap();
    bytes.windows(1500).step_by(7).take(600).for_each(checks::lowering);
}

#[test]
fn generated_modules_are_written_as_spirv_or_refused_by_name() {
    let bytes = fs::read(bitlathe_tests::corpus("builtins.bc")).unwrap();
    bytes.windows(1500).step_by(23).take(150).for_each(checks::spirv);
}
