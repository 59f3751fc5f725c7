//! Seeded properties of the linker, on generated modules of every dialect that refer to each other.

use std::cell::Cell;
use std::fs;
use std::process::Command;

use bitlathe::bitcode::{self, LazyModule};
use bitlathe::ir::generate::{GenerateOptions, from_seed};
use bitlathe::ir::{Dialect, GlobalId, Module, Release, Select, Source, SourceError};
use bitlathe::passes::{self, Import, Linker};
use bitlathe::{Input, Job, Pattern};
use bitlathe_tests::corpus;

const SEEDS: u64 = 120;

/// `count` modules as bitcode. Each one's declarations name definitions of the next, and the last one's of the first.
///
/// The types of the two rarely agree, so typed pointers need casts. Every other seed mixes dialects.
fn ring(seed: u64, count: u64) -> Vec<Vec<u8>> {
    let shared = seed.is_multiple_of(2).then(|| from_seed(seed, &GenerateOptions::default()).dialect());
    ring_of(seed, count, shared)
}

fn ring_of(seed: u64, count: u64, dialect: Option<Dialect>) -> Vec<Vec<u8>> {
    let generate = |index: u64| {
        let mut options = GenerateOptions::default();
        (options.dialect, options.prefix) = (dialect, format!("m{index}."));
        from_seed(seed * count + index, &options)
    };
    let mut modules: Vec<Module> = (0..count).map(generate).collect();
    for index in 0..modules.len() {
        let offered = exports(&modules[(index + 1) % modules.len()]);
        ask_for(&mut modules[index], offered);
    }
    modules.iter().map(|module| bitcode::write(module).unwrap()).collect()
}

/// Gives the declarations of a generated module the names that another offers.
fn ask_for(module: &mut Module, offered: Vec<Vec<u8>>) {
    let wanted: Vec<_> = module.globals().filter(|&id| module.global_name(id).starts_with(b"outside")).collect();
    for (id, name) in wanted.into_iter().zip(offered) {
        let name = module.intern_str(name);
        module.rename_global(id, name);
    }
    // One layout for all, as in a real link.
    module.header_mut().triple.clear();
    module.header_mut().data_layout.clear();
}

fn exports(module: &Module) -> Vec<Vec<u8>> {
    let offered =
        module.globals().rev().filter(|&id| !module.is_declaration(id) && !module.global(id).linkage.is_local());
    offered.map(|id| module.global_name(id).to_vec()).filter(|name| !name.starts_with(b"llvm.")).collect()
}

#[derive(Clone, Copy, Debug)]
enum Way {
    Libraries,
    Files { only_needed: bool },
}

const WAYS: [Way; 3] = [Way::Libraries, Way::Files { only_needed: true }, Way::Files { only_needed: false }];

/// The verified result, or the refusal of an initializer that the newest input's release cannot hold.
fn link(program: &[u8], others: Vec<Box<dyn Source + '_>>, way: Way) -> Result<Module, String> {
    let (linker, mut others) = (Linker::from_module("program", bitcode::read(program).unwrap()), others);
    let linker = match way {
        Way::Libraries => {
            let mut named: Vec<_> = others.iter_mut().map(|it| ("other", &mut **it as &mut dyn Source)).collect();
            linker.add_libraries(&mut named)
        }
        Way::Files { only_needed } => others.iter_mut().try_fold(linker, |linker, other| {
            linker.add("other", &mut **other, Import::new().only_needed(only_needed))
        }),
    };
    match linker.and_then(Linker::finish) {
        Ok(linked) => linked.module.verify().map(|()| Ok(linked.module)).unwrap_or_else(|faults| panic!("{faults}")),
        Err(error) if error.kind() == passes::ErrorKind::Release => Err(error.to_string()),
        Err(error) => panic!("{error}"),
    }
}

fn decoded(files: &[Vec<u8>]) -> Vec<Box<dyn Source>> {
    files.iter().map(|file| Box::new(bitcode::read(file).unwrap()) as Box<dyn Source>).collect()
}

fn bytes(linked: &Result<Module, String>) -> Result<Vec<u8>, &String> {
    linked.as_ref().map(|module| bitcode::write(module).unwrap())
}

#[test]
fn a_lazy_link_equals_an_eager_one() {
    let mut grew = 0;
    for seed in 0..SEEDS {
        let files = ring(seed, 3);
        let (program, others) = files.split_first().unwrap();
        let libraries: Vec<_> = others.iter().map(|file| LazyModule::open(file).unwrap()).collect();
        for way in WAYS {
            println!("seed {seed}, {way:?}");
            let lazy =
                link(program, libraries.iter().map(|it| Box::new(it.reader()) as Box<dyn Source>).collect(), way);
            assert!(bytes(&lazy) == bytes(&link(program, decoded(others), way)));
            if let (Way::Libraries, Ok(module)) = (way, &lazy) {
                grew += u64::from(module.bodies().any(|(id, _)| module.global_name(id).starts_with(b"m2.")));
            }
        }
    }
    assert!(grew > SEEDS / 10, "only {grew} links reached the second library");
}

/// A library keeps what it decoded, so each program here meets what other programs left, of its own dialect or not.
#[test]
fn earlier_links_of_a_library_do_not_change_a_later_one() {
    let mut linked = 0;
    for seed in 0..SEEDS / 2 {
        let files = ring(2 * seed, 2);
        let open = || files.iter().map(|file| bitlathe::Library::open(Input::new("library", file)).unwrap());
        let (used, first) = (open().collect::<Vec<_>>(), bitcode::read(&files[0]).unwrap());
        for turn in 0..8 {
            let mut options = GenerateOptions::default();
            options.dialect = (turn % 4 != 3).then(|| first.dialect());
            let (mut program, mut offered) = (from_seed(8 * seed + turn, &options), exports(&first));
            let skipped = turn as usize % offered.len().max(1);
            offered.rotate_left(skipped);
            ask_for(&mut program, offered);

            let program = bitcode::write(&program).unwrap();
            let run = |libraries: &[bitlathe::Library]| {
                let outcome =
                    Job::new().link([Input::new("program", &program)], libraries).map_err(|it| it.to_string())?;
                Ok::<_, String>((outcome.to_bitcode().unwrap(), format!("{:?}", outcome.warnings)))
            };
            let fresh = run(&open().collect::<Vec<_>>());
            assert!(run(&used) == fresh, "seed {seed}, turn {turn}");
            linked += u64::from(fresh.is_ok());
        }
    }
    assert!(linked > 3 * SEEDS, "only {linked} links succeeded");
}

#[test]
fn the_order_of_libraries_does_not_change_what_is_linked() {
    let symbols = |module: Module| {
        let named = module.globals().filter(|&id| module.global_name(id).starts_with(b"m"));
        let mut all: Vec<_> = named.map(|id| (module.global_name(id).to_vec(), module.is_declaration(id))).collect();
        all.sort();
        all
    };
    for seed in 0..SEEDS {
        println!("seed {seed}");
        let mut files = ring(seed, 4);
        let forwards = link(&files[0], decoded(&files[1..]), Way::Libraries).map(symbols);
        files[1..].reverse();
        assert_eq!(link(&files[0], decoded(&files[1..]), Way::Libraries).map(symbols).ok(), forwards.ok());
    }
}

/// Every hash table has a seed of its own, so two runs in one process already iterate differently.
#[test]
fn equal_input_gives_equal_bytes() {
    for seed in 0..SEEDS {
        let files = ring(seed, 4);
        let run = || {
            let inputs = files[..2].iter().map(|file| Input::new("input", file));
            let open = |file| bitlathe::Library::open(Input::new("library", file)).unwrap();
            let libraries: Vec<_> = files[2..].iter().map(open).collect();
            Job::new().link(inputs, &libraries).and_then(|linked| linked.to_bitcode())
        };
        assert!(run() == run(), "seed {seed}");
    }
}

#[test]
fn the_number_of_threads_changes_neither_the_bytes_nor_the_first_error() {
    let scratch = tempfile::tempdir().unwrap();
    let files = ring_of(1, 1500, Some(Dialect::new(Release::major(19))));
    let names: Vec<_> = (0..files.len()).map(|index| format!("{index}.bc")).collect();
    names.iter().zip(&files).for_each(|(name, file)| fs::write(scratch.path().join(name), file).unwrap());
    let run = |threads: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bitlathe-under-test"));
        command.current_dir(&scratch).env("RAYON_NUM_THREADS", threads).arg("link").args(&names).output().unwrap()
    };

    let serial = run("1");
    assert!(serial.status.success(), "{}", String::from_utf8_lossy(&serial.stderr));
    assert!(run("2") == serial && run("7") == serial);

    for index in [700, 701, 900] {
        fs::write(scratch.path().join(&names[index]), &files[index][..files[index].len() / 8 * 4]).unwrap();
    }
    let serial = run("1");
    assert!(String::from_utf8_lossy(&serial.stderr).contains("700.bc"));
    assert!(run("7") == serial);
}

/// A source that counts the definitions that it is asked to decode.
struct Counting<'a, S> {
    inner: S,
    loads: &'a Cell<usize>,
}

impl<S: Source> Source for Counting<'_, S> {
    fn module(&self) -> &Module {
        self.inner.module()
    }

    fn module_mut(&mut self) -> &mut Module {
        self.inner.module_mut()
    }

    fn find(&mut self, name: &[u8]) -> Result<Option<GlobalId>, SourceError> {
        self.inner.find(name)
    }

    fn declare(&mut self, which: Select) -> Result<Vec<GlobalId>, SourceError> {
        self.inner.declare(which)
    }

    fn load(&mut self, global: GlobalId) -> Result<(), SourceError> {
        self.loads.set(self.loads.get() + usize::from(self.module().is_pending(global)));
        self.inner.load(global)
    }

    fn load_named_metadata(&mut self) -> Result<(), SourceError> {
        self.inner.load_named_metadata()
    }
}

#[test]
fn only_what_is_taken_from_an_older_library_is_decoded() {
    let definitions = |module: &Module| module.globals().filter(|&id| !module.is_declaration(id)).count();
    let library = LazyModule::open(fs::read(corpus("builtins-14.bc")).unwrap()).unwrap();
    let mut program = bitcode::read(&fs::read(corpus("kernel.bc")).unwrap()).unwrap();
    passes::keep(&mut program, &passes::EntryPoints::new().matching(Pattern::new("saxpy").unwrap())).unwrap();

    for way in [Way::Libraries, Way::Files { only_needed: true }] {
        let loads = Cell::new(0);
        let source = Box::new(Counting { inner: library.reader(), loads: &loads });
        let linked = link(&bitcode::write(&program).unwrap(), vec![source], way).unwrap();
        assert_eq!(linked.dialect(), program.dialect());
        assert_eq!(loads.get(), definitions(&linked) - definitions(&program));
        assert!((1..definitions(&library.read().unwrap())).contains(&loads.get()));
    }
}

#[test]
fn a_source_that_was_linked_before_is_refused() {
    let mut source = bitlathe::read(b"define void @f() { ret void }").unwrap();
    assert!(Linker::new().add("f.ll", &mut source, Import::new()).is_ok());
    let error = Linker::new().add("f.ll", &mut source, Import::new()).unwrap_err();
    assert_eq!(error.to_string(), "f.ll: @f has no definition left; was this source linked before?");
}
