//! The targets that take a file.

use bitlathe::inspect::Detail;
use bitlathe::ir::text::{ParseOptions, parse_with};
use bitlathe::ir::{Dialect, Global, Select, Source, TypeId};
use bitlathe::passes::{Import, Linker};
use bitlathe::{Error, Input, Module, Release, bitcode};

use super::module::{look_at, survives_writing, use_in_every_way};
use super::{job, limits, shown};

/// Any module that the bitcode reader returns survives every query and pass.
pub fn reader(bytes: &[u8]) {
    for module in shown(bitcode::read_all(bytes, &limits().into())).into_iter().flatten() {
        use_in_every_way(&module);
    }
}

/// Any module that the parser returns survives every query and pass.
///
/// As in a test case, a line that starts with `;--- ` begins another module. The modules are also linked in pairs.
pub fn parser(text: &[u8]) {
    let starts = (1..text.len()).filter(|&at| text[at - 1..].starts_with(b"\n;--- "));
    let bounds: Vec<usize> = [0].into_iter().chain(starts.take(3)).chain([text.len()]).collect();
    let modules: Vec<Module> = bounds.windows(2).filter_map(|part| parse(&text[part[0]..part[1]])).collect();
    modules.iter().for_each(use_in_every_way);
    for (program, others) in modules.iter().zip(1..).map(|(program, next)| (program, &modules[next..])) {
        for other in others {
            link_in_every_way(program, || other.clone());
        }
    }
}

/// Parses the text as the release that it implies. If that fails, tries older releases, whose syntax differs.
fn parse(text: &[u8]) -> Option<Module> {
    let options = || ParseOptions::new().limits(limits());
    let in_release = |major| shown(parse_with(text, &options().release(Release::major(major))));
    shown(parse_with(text, &options())).or_else(|| [19, 15].into_iter().find_map(in_release))
}

/// Any bitcode can be linked as a library into a program that declares half of its symbols, and into a copy of itself.
///
/// The program is made once in the library's release and once in the newest, so that raising is covered too.
pub fn link(bytes: &[u8]) {
    for library in shown(bitcode::LazyModule::open_all(bytes, &limits().into())).into_iter().flatten() {
        let mut names = library.reader();
        let globals = shown(names.declare(Select::All)).unwrap_or_default();
        for (dialect, skipped) in [(library.dialect(), 0), (Dialect::default(), 1)] {
            let mut program = Module::new(dialect);
            let signature = program.function_type(TypeId::VOID, &[]);
            for &id in globals.iter().skip(skipped).step_by(2) {
                let name = program.intern_str(names.module().global_name(id));
                let is_function = names.module().global(id).is_function();
                program.add_global(match is_function {
                    true => Global::function(name, signature),
                    false => Global::variable(name, TypeId::I32),
                });
            }
            let linker = Linker::from_module("program", program).inherit_attributes(true);
            finish(linker.add_libraries(&mut [("library", &mut library.reader())]));
        }
        if let Some(whole) = shown(library.read()) {
            link_in_every_way(&whole, || library.reader());
        }
    }
}

fn link_in_every_way<S: Source>(program: &Module, other: impl Fn() -> S) {
    let start = || Linker::from_module("program", program.clone());
    for import in [Import::new(), Import::new().overriding(true), Import::new().only_needed(true).internalize(true)] {
        finish(start().add("other", &mut other(), import));
    }
    finish(start().add_libraries(&mut [("other", &mut other())]));
}

fn finish(linker: bitlathe::passes::Result<Linker>) {
    if let Some(linked) = shown(linker.and_then(Linker::finish)) {
        assert!(linked.warnings.iter().all(|warning| !warning.to_string().is_empty()));
        survives_writing(&linked.module);
    }
}

/// Any file can be listed, dumped, read, and opened as a library.
pub fn containers(bytes: &[u8]) {
    let loaded = Input::new("file", bytes).load_members(|path| Ok::<_, Error>(Input::new(path, bytes)));
    let Some(input) = shown(loaded) else { return };
    shown(job().dump(input.clone(), Detail::Records, |_| Ok::<_, Error>(())));
    shown(job().symbols(input.clone()));
    shown(job().read(input.clone())).inspect(|outcome| look_at(&outcome.module));
    if let Some(library) = shown(job().open_library(input)) {
        let program = Input::new("program", "declare i32 @twice(i32)  @entry = global ptr @twice");
        shown(job().link([program], [&library]));
    }
}
