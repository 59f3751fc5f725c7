//! The table of generic intrinsics against the releases of LLVM that `tools/setup` installs.

use std::process::Command;

use bitlathe::bitcode;
use bitlathe::ir::{AttrKind, Dialect, Escaped, GlobalId, Intrinsic, Module, Release, Type, TypeId};

/// A module that declares each intrinsic of a release once, for the first types that suit it.
fn all_declared(release: Release) -> Module {
    let mut module = Module::new(Dialect::new(release));
    let scalars = [TypeId::I32, TypeId::FLOAT, module.pointer_type(TypeId::I32, 0)];
    // 840 elements can be split into any number of parts up to 8.
    let vectors = scalars.map(|element| module.intern_type(Type::Vector { len: 840, element, scalable: false }));
    let types = [scalars, vectors].concat();
    for intrinsic in Intrinsic::all() {
        let Some(count) = intrinsic.overload_count(release).map(|count| count as u32) else { continue };
        let choice =
            |number| Vec::from_iter((0..count).map(|place| types[number / types.len().pow(place) % types.len()]));
        let mut choices = (0..types.len().pow(count)).map(choice);
        assert!(choices.any(|overloads| module.declare_intrinsic(intrinsic, &overloads).is_ok()), "{intrinsic}");
    }
    module
}

/// The table leaves out `range(..)`.
fn attributes(module: &Module, function: GlobalId) -> Vec<String> {
    let sets = module.attrs(module.global(function).attrs).iter();
    let all = sets.flat_map(|&(slot, set)| module.attr_set(set).iter().map(move |attr| (slot, attr)));
    all.filter(|(_, attr)| attr.kind() != Some(AttrKind::RANGE)).map(|pair| format!("{pair:?}")).collect()
}

/// LLVM's reader renames an intrinsic whose name does not suit its types, and gives each its own attributes.
#[test]
#[ignore = "it needs LLVM"]
fn llvm_leaves_each_declaration_as_it_is() {
    let scratch = tempfile::tempdir().unwrap();
    let (path, mut differences) = (scratch.path().join("declared.bc"), Vec::new());
    for release in (4..=Release::NEWEST.version().0).map(Release::major) {
        let ours = all_declared(release);
        std::fs::write(&path, bitcode::write(&ours).unwrap()).unwrap();
        let output =
            Command::new(format!("/opt/llvm/{release}/bin/opt")).arg(&path).args(["-o", "-"]).output().unwrap();
        assert!(output.status.success(), "{release}: {}", String::from_utf8_lossy(&output.stderr));
        let theirs = bitcode::read(&output.stdout).unwrap();
        // From LLVM 19 the reader deletes the debug intrinsics.
        for function in ours.functions().filter(|&id| !ours.global_name(id).starts_with(b"llvm.dbg.")) {
            let (name, got) = (Escaped(ours.global_name(function)), attributes(&ours, function));
            match theirs.find_global(name.0).map(|id| attributes(&theirs, id)) {
                None => differences.push(format!("{release} renames {name}")),
                Some(wanted) if release >= Release::major(14) && wanted != got => {
                    differences.push(format!("{release} gives {name} {wanted:?}, not {got:?}"));
                }
                Some(_) => {}
            }
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
#[ignore = "it needs LLVM"]
fn the_table_has_the_names_of_the_newest_release() {
    let newest = Release::NEWEST;
    let folders =
        [format!("/opt/llvm/{newest}/include"), format!("/opt/llvm/{newest}/debian/usr/include/llvm-{newest}")];
    let mut headers =
        folders.iter().map(|folder| std::fs::read_to_string(format!("{folder}/llvm/IR/IntrinsicEnums.inc")));
    let header = headers.find_map(Result::ok).expect("the headers of the newest release are installed");

    // Each line of the enum ends in a comment such as `// llvm.abs`.
    let theirs: Vec<&str> =
        header.lines().filter_map(|line| line.split_once("// llvm.")?.1.split(' ').next()).collect();
    let ours: Vec<&str> = Intrinsic::all().filter(|it| it.releases().contains(newest)).map(Intrinsic::name).collect();
    let differing = |names: &[&str], others: &[&str]| -> Vec<String> {
        names.iter().filter(|name| !others.contains(name)).map(ToString::to_string).collect()
    };
    assert_eq!((differing(&theirs, &ours), differing(&ours, &theirs)), (vec![], vec![]), "missing, and gone");
}
