//! Every release, from the modules in `corpus/` and what LLVM's own tools printed for them.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use bitlathe::{Input, Job, Library, Module, Release};
use bitlathe_tests::{corpus, files_under};

fn modules() -> Vec<PathBuf> {
    let modules = files_under(&corpus("releases"), "bc");
    assert!(modules.len() >= 32, "the corpus has lost modules");
    modules
}

fn read(path: &PathBuf) -> Module {
    bitlathe::read(&fs::read(path).unwrap()).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// The lines of IR text without comments. No string in the corpus holds ` ;`.
fn code(text: &str) -> Vec<&str> {
    let lines = text.lines().filter(|line| !line.starts_with(';'));
    lines.filter_map(|line| line.split(" ;").next()).map(str::trim_end).filter(|line| !line.is_empty()).collect()
}

#[test]
fn each_module_is_valid_and_has_the_release_in_its_name() {
    for path in modules() {
        let named: Release = path.file_stem().unwrap().to_str().unwrap().rsplit('-').next().unwrap().parse().unwrap();
        let module = read(&path);
        assert_eq!(module.dialect().release(), named, "{}", path.display());
        module.verify().unwrap_or_else(|faults| panic!("{}: {faults}", path.display()));
    }
}

#[test]
fn each_module_is_written_back_the_same_in_its_own_release() {
    for path in modules() {
        let module = read(&path);
        let written = bitlathe::write(&module).unwrap();
        let again = bitlathe::read(&written).unwrap();
        assert_eq!(again.dialect(), module.dialect(), "{}", path.display());
        assert_eq!(again.to_string(), module.to_string(), "{}", path.display());
        assert!(bitlathe::write(&again).unwrap() == written, "{}: a second trip changes the bytes", path.display());
    }
}

#[test]
fn text_is_what_llvm_dis_printed_and_assembles_to_the_same() {
    let listings = files_under(&corpus("releases"), "ll");
    assert_eq!(listings.len(), 10);
    for path in listings {
        let (listing, module) = (fs::read_to_string(&path).unwrap(), read(&path.with_extension("bc")));
        assert_eq!(code(&module.to_string()), code(&listing), "{}", path.display());

        let parsed = Job::new().release(module.dialect().release()).rewrite(Input::new("", &listing)).unwrap();
        let assembled = bitlathe::read(&parsed.to_bitcode().unwrap()).unwrap();
        assert_eq!(code(&assembled.to_string()), code(&listing), "{}", path.display());
    }
}

#[test]
fn symbols_are_what_llvm_nm_printed() {
    let listings = files_under(&corpus("releases"), "nm");
    assert_eq!(listings.len(), 19);
    for path in listings {
        let mut nm = Command::new(env!("CARGO_BIN_EXE_bitlathe-under-test"));
        let printed = nm.arg("nm").arg(path.with_extension("bc")).output().unwrap().stdout;
        assert_eq!(String::from_utf8(printed).unwrap(), fs::read_to_string(&path).unwrap(), "{}", path.display());
    }
}

#[test]
fn a_library_of_any_release_links_into_the_newest() {
    let program = "@all = global [3 x ptr] [ptr @add_up, ptr @pick, ptr @guarded]
                   declare void @add_up() declare void @pick() declare void @guarded()";
    for release in [Release::new(3, 8), Release::new(3, 9)].into_iter().chain((4..=23).map(Release::major)) {
        let name = format!("releases/sample-{release}.bc");
        let library = Library::open(Input::new(&name, fs::read(corpus(&name)).unwrap())).unwrap();
        let linked = Job::new().release(Release::NEWEST).link([Input::new("program", program)], [&library]).unwrap();
        // The debug info of 3.8 cannot be raised, and is left out with a warning.
        assert_eq!(linked.warnings.is_empty(), release > Release::new(3, 8), "{name}: {:?}", linked.warnings);

        let module = bitlathe::read(&linked.to_bitcode().unwrap()).unwrap();
        assert_eq!(module.dialect().release(), Release::NEWEST);
        assert!(!module.is_declaration(module.find_global("sum").unwrap()), "{name}");
        assert_eq!(module.find_global("wide"), None, "{name}: nothing needs @wide");
    }
}
