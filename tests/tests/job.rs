//! The `bitlathe` crate as a program that embeds it sees it.

use std::error::Error as _;
use std::{fs, thread};

use bitlathe::inspect::Detail;
use bitlathe::{
    Error, ErrorKind, Input, Job, KernelChoice, Library, Limit, Limits, Outcome, Pass, Pattern, Release, Result,
    Warning, WarningKind,
};
use bitlathe_tests::corpus;

fn input(name: &str) -> Input<'static> {
    Input::new(name, fs::read(corpus(name)).unwrap())
}

fn main_job(library: &Library) -> Vec<u8> {
    Job::new().keep_kernels(true).link([input("kernel.bc")], [library]).unwrap().to_bitcode().unwrap()
}

#[test]
fn a_library_shared_among_threads_gives_the_same_bytes_each_time() {
    let want = main_job(&Library::open(input("builtins.bc")).unwrap());
    let library = Library::open(input("builtins.bc")).unwrap();
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| (0..3).for_each(|_| assert!(main_job(&library) == want)));
        }
    });
}

#[test]
fn a_failed_link_leaves_its_library_usable() {
    let text = bitlathe::read(&fs::read(corpus("builtins.bc")).unwrap()).unwrap().to_string();
    for library in [input("builtins.bc"), Input::new("builtins.ll", text)].map(|it| Library::open(it).unwrap()) {
        let want = main_job(&library);
        assert!(Job::new().keep(Pattern::new("absent").unwrap()).link([input("kernel.bc")], [&library]).is_err());
        assert!(main_job(&library) == want);
    }
}

/// Links programs that each want one function, and compares the last link with one from a new library.
fn assert_history_is_unseen(library: &[u8], wanted: [&str; 3]) {
    let link = |library: &Library, name: &str| {
        let program = Input::new("program", format!("@wanted = global ptr @{name}\ndeclare ptr @{name}()"));
        Job::new().link([program], [library]).map(|linked| (linked.module.to_string(), linked.warnings.len())).unwrap()
    };
    let open = || Library::open(Input::new("library", library)).unwrap();
    let used = open();
    assert_eq!(wanted.map(|name| link(&used, name))[2], link(&open(), wanted[2]));
}

fn with_replaced(text: &str, old: &[u8], new: &[u8]) -> Vec<u8> {
    let mut bytes = bitlathe::write(&bitlathe::read(text.as_bytes()).unwrap()).unwrap();
    let start = bytes.windows(old.len()).position(|window| window == old).unwrap();
    bytes[start..][..new.len()].copy_from_slice(new);
    bytes
}

#[test]
fn unversioned_debug_info_that_one_link_met_strips_nothing_in_the_next() {
    let text = r#"declare ptr @m()
        define ptr @f() { %p = call ptr @m(), !heapallocsite !{} ret ptr %p }
        define ptr @g() { %p = call ptr @m(), !own !DIBasicType(name: "int") ret ptr %p }
        !llvm.module.flags = !{!0}
        !0 = !{i32 2, !"Debug Info Version", i32 3}"#;
    assert_history_is_unseen(&with_replaced(text, b"Debug Info", b"Other Info"), ["g", "g", "f"]);
}

#[test]
fn a_name_that_a_damaged_library_has_twice_means_the_same_in_each_link() {
    let text = "define ptr @twin1() { ret ptr null }
                define internal ptr @twin2() { ret ptr poison }
                define ptr @g() { ret ptr @twin2 }";
    assert_history_is_unseen(&with_replaced(text, b"twin2", b"twin1"), ["g", "g", "twin1"]);
}

#[test]
fn errors_have_a_kind_and_name_their_file() {
    let refusal = |result: Result<Outcome>| result.map(drop).map_err(|it| (it.kind(), it.file().map(String::from)));
    let expected = |kind, file: &str| Err((kind, Some(file.into())));
    let (job, kernel) = (Job::new(), fs::read(corpus("kernel.bc")).unwrap());

    assert_eq!(refusal(job.read(Input::new("a", b"\x89PNG\r\n\x1a\n"))), expected(ErrorKind::Unrecognized, "a"));
    assert_eq!(refusal(job.read(Input::new("a", &kernel[..200]))), expected(ErrorKind::Malformed, "a"));
    assert_eq!(refusal(job.read(Input::new("a", "define"))), expected(ErrorKind::Syntax, "a"));
    assert_eq!(refusal(job.read(input("containers/thin.a"))), expected(ErrorKind::Unrecognized, "containers/thin.a"));
    let loops = "define void @f() { %a = add i8 %a, 1 ret void }";
    assert_eq!(refusal(job.rewrite(Input::new("a", loops))), expected(ErrorKind::Invalid, "a"));

    let small = Job::new().limits(Limits::default().with(Limit::InputSize, 100));
    assert_eq!(refusal(small.read(Input::new("a", &kernel))), expected(ErrorKind::Limit(Limit::InputSize), "a"));
    let old = Job::new().release(Release::major(14));
    assert_eq!(refusal(old.read(Input::new("a", &kernel))), expected(ErrorKind::Release, "a"));

    assert_eq!(refusal(job.link([input("kernel.bc"), input("kernel.bc")], [])).unwrap_err().0, ErrorKind::Duplicate);
    assert_eq!(refusal(job.link([], [])), Err((ErrorKind::InvalidArgument, None)));
    assert_eq!(Pass::parse_list("loop-vectorize").unwrap_err().kind(), ErrorKind::InvalidArgument);
}

#[test]
fn errors_keep_their_place_and_their_source() {
    let job = Job::new();
    let error = job.read(Input::new("a.ll", "define void @f() {\n  ret vod\n}")).unwrap_err();
    assert_eq!((error.line(), error.column(), error.bit_offset()), (Some(2), Some(7), None));
    assert_eq!(error.symbols().collect::<Vec<_>>(), [b"f"]);
    assert!(error.source().unwrap().is::<bitlathe::ir::text::ParseError>());

    let error = job.read(Input::new("a.bc", &fs::read(corpus("kernel.bc")).unwrap()[..200])).unwrap_err();
    let source: &bitlathe::bitcode::Error = error.source().unwrap().downcast_ref().unwrap();
    assert!(error.bit_offset().is_some_and(|offset| offset <= 200 * 8));
    assert_eq!((error.bit_offset(), error.line()), (source.bit(), None));
}

#[test]
fn a_verifier_failure_is_short_when_main_returns_it() {
    let faulty: String = (0..50).map(|it| format!("define void @f{it}() {{ %a = add i8 %a, 1 ret void }}\n")).collect();
    let error = Job::new().rewrite(Input::new("a.ll", faulty)).unwrap_err();
    assert_eq!((error.symbols().len(), error.symbols().next()), (50, Some(&b"f0"[..])));
    assert!(error.source().unwrap().is::<bitlathe::ir::verify::Faults>());
    let shown = format!("{error:?}");
    assert!(shown.starts_with("Invalid: a.ll: the module is not valid") && shown.lines().count() < 10, "{shown}");
}

#[test]
fn verifying_each_pass_names_the_one_that_broke_the_module() {
    let drop_returns = Pass::custom("drop-returns", |module| {
        let function = module.find_global("f").ok_or("there is no @f")?;
        let body = module.body_mut(function).unwrap();
        let ret = body.insts().next().unwrap();
        body.erase(ret);
        Ok(())
    });
    let job = Job::new().passes([Pass::ExpandConstExprs, drop_returns, Pass::GlobalDce]);
    let unused = || Input::new("a.ll", "define internal void @f() { ret void }");
    // The last pass deletes the evidence.
    assert!(job.rewrite(unused()).is_ok());
    let error = job.clone().verify_each(true).rewrite(unused()).unwrap_err();
    assert!(error.to_string().starts_with("a.ll: the module is not valid after drop-returns\n"), "{error}");

    let error = job.rewrite(Input::new("a.ll", "@g = global i8 0")).unwrap_err();
    assert_eq!(error.to_string(), "a.ll: drop-returns: there is no @f");
    assert_eq!(error.source().unwrap().to_string(), "there is no @f");
}

#[test]
fn the_groups_of_opt_are_accepted_around_passes() {
    let plain = Pass::parse_list("always-inline,mem2reg,dce,inline<all>,globaldce").unwrap();
    assert_eq!(
        Pass::parse_list("module(always-inline,function(mem2reg, adce),cgscc(inline<all>)),globaldce"),
        Ok(plain)
    );
    for unbalanced in ["function(dce", "dce)", "loop(dce)"] {
        assert_eq!(Pass::parse_list(unbalanced).unwrap_err().kind(), ErrorKind::InvalidArgument);
    }
}

#[test]
fn text_and_the_output_can_have_different_releases() {
    let text = || Input::new("a.ll", "@p = global i8* null");
    let job = Job::new().text_release(Release::major(15));
    assert_eq!(job.rewrite(text()).unwrap().module.dialect().release(), Release::major(15));
    let raised = job.clone().output_release(Release::major(19)).rewrite(text()).unwrap();
    assert_eq!(raised.module.dialect().release(), Release::major(19));
    assert_eq!(job.output_release(Release::major(14)).rewrite(text()).unwrap_err().kind(), ErrorKind::Release);
}

#[test]
fn a_limit_met_deep_in_a_library_is_reported_as_one() {
    let nested = "add (i64 ptrtoint (ptr @f to i64), i64 ".repeat(20) + "1" + &")".repeat(20);
    let library = bitlathe::read(format!("define i64 @f() {{ ret i64 {nested} }}").as_bytes()).unwrap();
    let job = Job::new().limits(Limits::default().with(Limit::Nesting, 10));
    let library = job.open_library(Input::new("library", bitlathe::write(&library).unwrap())).unwrap();

    let error = job.link([Input::new("program", "@p = global ptr @f declare i64 @f()")], [&library]).unwrap_err();
    assert_eq!((error.kind(), error.file()), (ErrorKind::Limit(Limit::Nesting), Some("library")));
}

#[test]
fn undefined_symbols_are_given_as_the_module_spells_them() {
    let job = Job::new().keep(Pattern::new("saxpy").unwrap()).no_undefined(true);
    let error = job.link([input("kernel.bc")], []).unwrap_err();
    let mut symbols: Vec<&[u8]> = error.symbols().collect();
    symbols.sort();
    assert_eq!((error.kind(), symbols), (ErrorKind::Undefined, vec![&b"_Z13get_global_idj"[..], b"_Z3madfff"]));
}

#[test]
fn damaged_containers_give_a_result_or_an_error() {
    for name in ["gnu.a", "bsd.a", "thin.a", "half.rlib", "elf.o", "coff.o", "mach-o.o", "wasm.o", "wrapped.bc"] {
        let intact = fs::read(corpus("containers").join(name)).unwrap();
        let mut refusals = 0;
        // The headers of every container lie at its two ends.
        for place in (0..intact.len()).filter(|&place| place < 200 || place + 200 > intact.len()).step_by(3) {
            let mut flipped = intact.clone();
            flipped[place] ^= 1 << (place % 8);
            refusals += usize::from(bitlathe::read(&flipped).is_err());
            let _ = bitlathe::read(&intact[..place]);
            for damaged in [&flipped[..], &intact[..place]] {
                let _ = Job::new().dump(Input::new(name, damaged), Detail::Summary, |_| Ok::<_, Error>(()));
            }
        }
        assert!(refusals > 0, "{name}");
    }
}

#[test]
fn a_dump_goes_as_far_as_the_damage() {
    let (kernel, mut text) = (fs::read(corpus("kernel.bc")).unwrap(), String::new());
    let dumped = Job::new().dump(Input::new("cut", &kernel[..kernel.len() / 2]), Detail::Records, |line| {
        text += line;
        Ok::<_, Error>(())
    });
    assert_eq!(dumped.unwrap_err().kind(), ErrorKind::Malformed);
    assert!(text.contains("LLVM22") && text.contains("nvptx64"), "{text}");
}

#[test]
fn an_option_by_name_is_the_method_of_that_meaning() {
    let (job, glob) = (Job::new, |text| Pattern::new(text).unwrap());
    for (name, value, want) in [
        ("llvm", "3.8", job().release(Release::new(3, 8))),
        ("only-needed", "true", job().only_needed(true)),
        ("internalize", "true", job().internalize(true)),
        ("strict", "true", job().strict(true)),
        ("strict", "false", job()),
        ("inherit-attributes", "true", job().inherit_attributes(true)),
        ("rename", "a=b", job().rename("a", "b")),
        ("define", "a=0x1f", job().define("a", 31)),
        ("strip-debug", "true", job().strip_debug(true)),
        ("mtriple", "spir64", job().triple("spir64")),
        ("passes", "verify,globaldce", job().passes([Pass::Verify, Pass::GlobalDce])),
        ("internalize-public-api-list", "a,b*", job().public_api(glob("a")).public_api(glob("b*"))),
        ("keep-kernels", "true", job().keep_kernels(true)),
        ("keep", "a*", job().keep(glob("a*"))),
        ("no-undefined", "true", job().no_undefined(true)),
        ("allow-undefined", "a", job().no_undefined(true).allow_undefined(glob("a"))),
        ("why", "a", job().why("a")),
        ("disable-verify", "true", job().verify(false)),
        ("max-nesting", "2K", job().limits(Limits::default().with(Limit::Nesting, 2048))),
    ] {
        assert_eq!(format!("{:?}", job().option(name, value).unwrap()), format!("{want:?}"), "{name}");
    }
    for (name, value) in
        [("lib", "a"), ("strict", "yes"), ("define", "a"), ("max-nesting", "99999999999G"), ("keep", "[")]
    {
        assert_eq!(job().option(name, value).unwrap_err().kind(), ErrorKind::InvalidArgument, "{name}");
    }
}

#[test]
fn warnings_have_a_kind() {
    let kinds = |outcome: Result<Outcome>| outcome.unwrap().warnings.iter().map(Warning::kind).collect::<Vec<_>>();
    let other_target = Input::new("a", "target triple = \"spir64\"");
    assert!(kinds(Job::new().link([input("kernel.bc"), other_target], [])).contains(&WarningKind::Architecture));
    assert_eq!(kinds(Job::new().read(input("containers/summary.bc"))), [WarningKind::Summary]);
}

#[test]
fn a_module_of_ones_own_can_be_finished_and_split() {
    let module = bitlathe::read(&fs::read(corpus("kernel.bc")).unwrap()).unwrap();
    let both = Job::new().keep_kernels(true).finish(module.into()).unwrap();
    let shade = both.extract_kernel(KernelChoice::Index(1)).unwrap();
    let has = |outcome: &Outcome| ["saxpy", "shade", "unused"].map(|name| outcome.module.find_global(name).is_some());
    assert_eq!((has(&both), has(&shade)), ([true, true, false], [false, true, false]));
    assert_eq!(both.extract_kernel(KernelChoice::Name(b"unused")).unwrap_err().kind(), ErrorKind::NotFound);
}

#[test]
fn a_link_tells_what_it_took_from_where() {
    let library = Library::open(input("builtins.bc")).unwrap();
    let linked = Job::new().keep_kernels(true).link([input("kernel.bc")], [&library]).unwrap();
    let saxpy = linked.extract_kernel(KernelChoice::Name(b"saxpy")).unwrap();
    for outcome in [linked, saxpy] {
        let origin = |name| {
            let id = outcome.module.find_global(name).unwrap();
            (outcome.origins().of(id), outcome.origins().is_from_library(id))
        };
        assert_eq!([origin("saxpy"), origin("_Z3madfff")], [(Some("kernel.bc"), false), (Some("builtins.bc"), true)]);
    }
}
