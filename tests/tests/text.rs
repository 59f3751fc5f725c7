//! IR text through the library: round trips, `Display`, streaming, limits, and files as people save them.

use std::process::Command;
use std::{fs, thread};

use bitlathe::ir::generate::{self, GenerateOptions};
use bitlathe::ir::text::{self, ParseOptions, PrintError, PrintOptions};
use bitlathe::ir::{DebugForm, Dialect, Pointers};
use bitlathe::{Limit, Limits, Module, Release};
use bitlathe_tests::{corpus, files_under, root};

const SEEDS: u64 = 60;

fn parse_as(release: Release, source: &str) -> Module {
    text::parse_with(source.as_bytes(), &ParseOptions::new().release(release)).unwrap_or_else(|error| panic!("{error}"))
}

fn parse(source: &str) -> Module {
    parse_as(Release::major(22), source)
}

#[track_caller]
fn assert_same_lines(want: &str, got: &str, case: &str) {
    let pair = want.lines().zip(got.lines()).find(|(want, got)| want != got);
    assert!(want == got, "{case}: {pair:#?}");
}

fn dialects() -> impl Iterator<Item = Dialect> {
    let typed = Dialect::new(Release::major(15)).with_pointers(Pointers::Typed);
    (14..=23).map(Release::major).map(Dialect::new).chain([typed])
}

fn generated(dialect: Dialect, seed: u64) -> Module {
    let mut options = GenerateOptions::default();
    options.dialect = Some(dialect);
    generate::from_seed(seed, &options)
}

/// What each instruction does, read without the printer, which could hide its own omissions.
fn operations(module: &Module) -> Vec<String> {
    let mut found = Vec::new();
    for (function, body) in module.bodies() {
        found.push(format!("{:?}", module.global(function).linkage));
        found.extend(body.insts().map(|id| {
            let inst = body.inst(id);
            let (operands, attached) = (body.operands(id).len(), module.attachments(inst.attachments).len());
            format!("{} {:?} {operands} {attached} {}", inst.op.mnemonic(), inst.op.flags(), inst.location.is_some())
        }));
    }
    found
}

#[test]
fn print_then_parse_is_the_identity() {
    for (dialect, seed) in dialects().flat_map(|dialect| (0..SEEDS).map(move |seed| (dialect, seed))) {
        let (case, module) = (format!("seed {seed}, {dialect:?}"), generated(dialect, seed));
        let printed = module.to_string();
        let parsed = parse_as(dialect.release(), &printed);
        assert_same_lines(&printed, &parsed.to_string(), &case);
        assert_eq!(operations(&module), operations(&parsed), "{case}");
        parsed.verify().unwrap_or_else(|faults| panic!("{case}: {faults}"));
        let reread = bitlathe::read(&bitlathe::write(&parsed).unwrap()).unwrap();
        assert_same_lines(&printed, &reread.to_string(), &case);
    }
}

/// Lines that repeat apart from their names, and lines that only seem to.
const REPEATED_LINES: &str = r#"
  %1 = add i32 %x, %0
  %2 = add i32 %1, %1
  %3 = add i32 %12345678, %late
  %late = add i32 %"x", %2
  %"a b" = add i32 %3, %007
  add i32 %3, %2
  %7 = load i32, ptr %p
  %8 = load i32, ptr %p
  , align 16
  %9 = load i32, ptr %p, !a !0
  %10 = load i32, ptr %p, !b !0
  %11 = load i32, ptr %p
  !b !0
  %12 = getelementptr %pair, ptr %p, i32 %x
  %13 = getelementptr %x, ptr %p, i32 %x
  call void @g(i32 %1)
  call void @g(i32 %2)
  nounwind
  call void @g(i32 %3) ; %2
  call void @g(i32 %1) ; %3
  call void %p(i32 %1)
  call void %12(i32 %2)
  call void asm "%1", "r"(i32 %1)
  call void asm "%2", "r"(i32 %1)
  call void asm "a
  ; b", ""()
  call void asm "a
  ; c", ""()
  store ptr blockaddress(@f, %one), ptr %p
  store ptr blockaddress(@f, %two), ptr %p
  br label %one
one:
  br label %two
two:
  %12345678 = add i32 %1, %2
  br label %one"#;

#[test]
fn a_repeated_line_means_what_it_means_when_new() {
    // Each line gets a comment in its middle. If the comments differ, the parser finds that no line repeats.
    let read = |lines: &[String], are_distinct: bool| {
        let line = |(index, line): (usize, &String)| {
            let comment = format!(" /*{}*/", if are_distinct { index + 100 } else { 100 });
            match line.split_once(" = ").or(line.split_once("(i32")).or(line.split_once(" %")) {
                Some((head, _)) => format!("{head}{comment}{}\n", &line[head.len()..]),
                None => format!("{line}\n"),
            }
        };
        let body: String = lines.iter().enumerate().map(line).collect();
        let source = format!(
            "%pair = type {{ i8, i8 }} %x = type {{ i64 }} \
             define void @f(i32 %x, i32 %0, ptr %p) {{ entry:{body}}} declare void @g(i32) !0 = !{{}}"
        );
        let parsed = text::parse(source.as_bytes()).map(|module| module.to_string());
        parsed.map_err(|error| (error.line(), error.column(), error.message().to_owned()))
    };
    let lines: Vec<_> = REPEATED_LINES.lines().map(String::from).collect();
    assert_eq!(read(&lines, false), Ok(read(&lines, true).unwrap()));
    let faults = [("%1", "%p"), ("%2", "%99"), ("%2", "%9999999999"), ("%p", "%x"), ("%2 =", "%1 ="), ("%two", "%1")];
    for index in 0..lines.len() {
        for (old, new) in faults {
            let mut lines = lines.clone();
            lines[index] = lines[index].replace(old, new);
            assert_eq!(read(&lines, false), read(&lines, true), "{}", lines[index]);
        }
    }
}

#[test]
fn debug_intrinsics_print_as_records_where_the_release_has_them() {
    let dialect = Dialect::new(Release::major(19)).with_debug_form(DebugForm::Intrinsics);
    let mut with_records = 0;
    for seed in 0..SEEDS {
        let printed = generated(dialect, seed).to_string();
        assert!(!printed.contains("@llvm.dbg."), "seed {seed}");
        assert_same_lines(&printed, &parse_as(dialect.release(), &printed).to_string(), &format!("seed {seed}"));
        with_records += usize::from(printed.contains("#dbg_"));
    }
    assert!(with_records > 0);
}

#[test]
fn older_releases_print_text_that_parses_as_release_14() {
    for release in (5..14).map(Release::major) {
        for seed in 0..SEEDS / 4 {
            let printed = generated(Dialect::new(release), seed).to_string();
            let parsed = parse_as(Release::major(14), &printed);
            assert_eq!(parsed.bodies().count(), printed.matches("\ndefine ").count(), "seed {seed}, {release}");
        }
    }
}

#[test]
fn the_corpus_prints_and_parses_back() {
    let mut tried = 0;
    for path in files_under(&root().join("corpus/releases"), "bc") {
        let module = bitlathe::read(&fs::read(&path).unwrap()).unwrap();
        if dialects().any(|dialect| dialect.release() == module.dialect().release()) {
            let printed = module.to_string();
            let parsed = parse_as(module.dialect().release(), &printed);
            assert_same_lines(&printed, &parsed.to_string(), &path.display().to_string());
            tried += 1;
        }
    }
    assert!(tried >= dialects().count());
}

#[test]
fn bitcode_names_the_release_that_its_text_was_read_as() {
    for (source, release) in [
        ("@g = external global ptr", Release::major(22)),
        ("@g = external global b8", Release::major(23)),
        ("@g = external global i8*", Release::major(14)),
    ] {
        let written = bitlathe::write(&text::parse(source.as_bytes()).unwrap()).unwrap();
        assert_eq!(bitlathe::read(&written).unwrap().dialect().release(), release);
    }
}

#[test]
fn each_part_of_a_module_displays_as_it_does_in_the_whole() {
    let module = parse(
        "%pair = type { i32, [2 x ptr] }
         @table = constant %pair { i32 -1, [2 x ptr] [ptr @first, ptr null] }
         define void @first() nounwind { ret void, !note !{i8 1} }
         define i32 @second(i32) { call void @first() cold, !note !{i8 2}
           ret i32 %0 }",
    );
    let (table, second) = (module.find_global("table").unwrap(), module.find_global("second").unwrap());
    let (pair, value) = (module.global(table).value_type(), module.global(table).initializer().unwrap());
    let call = module.body(second).unwrap().insts().next().unwrap();
    let parts = [
        (module.display_type(module.struct_fields(pair).unwrap()[1]).to_string(), "[2 x ptr]"),
        (module.display_constant(value).to_string(), "%pair { i32 -1, [2 x ptr] [ptr @first, ptr null] }"),
        (module.display_inst(second, call).to_string(), "call void @first() #1, !note !1"),
        (
            module.display_global(second).to_string(),
            "define i32 @second(i32 %0) {\n  call void @first() #1, !note !1\n  ret i32 %0\n}\n",
        ),
    ];
    let whole = module.to_string();
    assert_eq!(whole, text::print(&module).unwrap());
    for (shown, want) in parts {
        assert_eq!(shown, want);
        assert!(whole.contains(want), "{whole}");
    }
}

/// A part gets its numbers ahead of printing, as do the functions that are printed on threads.
#[test]
fn numbering_ahead_counts_the_attachments_that_are_printed() {
    let function = "define ptr @f() { ret ptr null, !note !{i8 1} }";
    let with_ifunc = parse(&format!("@i = ifunc void (), ptr @f, !note !{{i8 0}} {function}"));
    let declaration = "declare !note !{i8 0} void @llvm.dbg.label(metadata)";
    let mut with_unprinted = parse_as(Release::major(18), &format!("{declaration} {function}"));
    with_unprinted.set_dialect(Dialect::new(Release::major(19)).with_debug_form(DebugForm::Intrinsics));
    for module in [with_ifunc, with_unprinted] {
        let (part, whole) = (module.display_global(module.find_global("f").unwrap()).to_string(), module.to_string());
        assert!(whole.contains(&part), "{part}{whole}");
    }
}

/// About a megabyte of text in each of the forms that can be long.
fn long_modules() -> [Module; 4] {
    let repeated = |text: &str, count: usize| vec![text; count].join(", ");
    [
        format!("define void @f() {{\n{}ret void }}", "fence seq_cst\n".repeat(70_000)),
        format!("@numbers = global [150000 x i32] [{}]", repeated("i32 7", 150_000)),
        format!("@bytes = global [1000000 x i8] c\"{}\"", "a".repeat(1_000_000)),
        format!("!list = !{{!0}}\n!0 = !{{{}}}", repeated("null", 170_000)),
    ]
    .map(|source| parse(&source))
}

#[test]
fn text_is_given_out_in_small_pieces() {
    for module in long_modules() {
        let mut pieces = Vec::new();
        let printed = text::print_with(&module, &PrintOptions::new(), |piece| {
            pieces.push(piece.to_owned());
            Ok::<(), ()>(())
        });
        assert_eq!((printed, pieces.concat()), (Ok(()), module.to_string()));
        assert!(pieces.len() > 8 && pieces.iter().all(|piece| piece.len() < 128 << 10));
    }
}

#[test]
fn printing_stops_when_the_sink_fails() {
    for module in long_modules() {
        let mut calls = 0;
        let printed = text::print_with(&module, &PrintOptions::new(), |_| {
            calls += 1;
            Err("full")
        });
        assert_eq!((printed, calls), (Err(PrintError::Sink("full")), 1));
    }
}

#[test]
fn the_text_limit_counts_every_byte() {
    for module in long_modules() {
        let length = module.to_string().len() as u64;
        let print_within = |highest| {
            let (options, mut given) =
                (PrintOptions::new().limits(Limits::default().with(Limit::TextSize, highest)), 0);
            let printed = text::print_with(&module, &options, |piece| {
                given += piece.len() as u64;
                Ok::<(), ()>(())
            });
            assert!(given <= highest);
            printed
        };
        assert_eq!(print_within(length), Ok(()));
        assert!(matches!(print_within(length - 1), Err(PrintError::Limit(over)) if over.limit == Limit::TextSize));
    }
}

#[test]
fn exponential_text_is_refused_before_it_is_printed() {
    let doublings: String =
        (0..60).map(|level| format!("%t{} = type [1 x {{ %t{level}, %t{level} }}]\n", level + 1)).collect();
    let module = parse(&format!("%t0 = type i8\n{doublings}@g = external global %t60"));
    let printed = text::print_with(&module, &PrintOptions::new(), |_| Err("a piece was printed"));
    assert!(matches!(printed, Err(PrintError::Limit(_))), "{printed:?}");
}

fn on_a_small_stack(job: impl FnOnce() + Send + 'static) {
    thread::Builder::new().stack_size(1 << 20).spawn(job).unwrap().join().unwrap();
}

/// Each way in which a type or a constant can nest, `depth` times over.
fn nested(depth: usize) -> Vec<String> {
    let around = |open: &str, core: &str, close: &str| format!("{}{core}{}", open.repeat(depth), close.repeat(depth));
    let types = [
        around("[1 x ", "i8", "]"),
        around("{ ", "i8", " }"),
        around("<{ ", "i8", " }>"),
        around("target(\"t\", ", "i8", ")"),
    ];
    let typed_pointers = [around("", "i8", "*"), around("void (", "i8", ")*")];
    let constants = [
        format!("i64 {}", around("add (i64 1, i64 ", "ptrtoint (ptr @g to i64)", ")")),
        format!("ptr {}", around("getelementptr (i8, ptr ", "@g", ", i64 1)")),
    ];
    let declared = types.into_iter().chain(typed_pointers).map(|ty| format!("@g = external global {ty}"));
    declared.chain(constants.map(|constant| format!("@g = global {constant}"))).collect()
}

#[test]
fn deep_nesting_is_refused_by_the_limit() {
    on_a_small_stack(|| {
        for source in nested(100_000) {
            let error = text::parse(source.as_bytes()).unwrap_err();
            assert_eq!(error.limit(), Some(Limit::Nesting), "{error}");
            assert!(error.to_string().len() < 1000);
        }
    });
}

#[test]
fn nesting_under_a_raised_limit_needs_no_stack() {
    on_a_small_stack(|| {
        let options = ParseOptions::new().limits(Limits::default().with(Limit::Nesting, u64::MAX));
        for source in nested(100_000) {
            let module = text::parse_with(source.as_bytes(), &options).unwrap_or_else(|error| panic!("{error}"));
            assert!(module.to_string().trim() == source);
        }
    });
}

#[test]
fn chains_of_metadata_have_no_limit() {
    const LENGTH: usize = 100_000;
    on_a_small_stack(|| {
        let links: String = (0..LENGTH).map(|number| format!("!{number} = !{{!{}}}\n", number + 1)).collect();
        let numbered = format!("\n!head = !{{!0}}\n\n{links}!{LENGTH} = !{{}}\n");
        let inline = format!("!head = !{{!0}}\n!0 = {}{}", "!{".repeat(LENGTH + 1), "}".repeat(LENGTH + 1));
        assert!(parse(&numbered).to_string() == numbered && parse(&inline).to_string() == numbered);
    });
}

/// The ways in which editors save the same text.
fn saved_forms(clean: &str) -> [(&'static str, String); 6] {
    let crlf = clean.replace('\n', "\r\n");
    [
        ("mark and crlf", format!("\u{FEFF}{}", crlf.trim_end())),
        ("crlf", crlf),
        ("byte-order mark", format!("\u{FEFF}{clean}")),
        ("tabs", clean.replace("\n  ", "\n\t").replace(" = ", "\t=\t")),
        ("no final newline", clean.trim_end().into()),
        ("blank lines", format!("\n\n{}\n", clean.replace('\n', " \n\n"))),
    ]
}

#[test]
fn a_file_means_the_same_however_it_was_saved() {
    let scratch = tempfile::tempdir().unwrap();
    let assemble = |arguments: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bitlathe-under-test"));
        let done = command.args(["as", "-o", "-"]).args(arguments).current_dir(&scratch).output().unwrap();
        assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
        done.stdout
    };
    let write = |name: &str, content: &str| fs::write(scratch.path().join(name), content).unwrap();
    fs::create_dir(scratch.path().join("données")).unwrap();

    let source = fs::read_to_string(corpus("releases/sample-22.ll")).unwrap();
    write("clean.ll", &source);
    let want = assemble(&["--llvm=22", "clean.ll"]);
    let arguments = saved_forms("--llvm=22\n  \"données/été à Zürich.ll\"\n");
    for ((form, source), (_, arguments)) in saved_forms(&source).into_iter().zip(arguments) {
        write("données/été à Zürich.ll", &source);
        write("données/paramètres", &arguments);
        assert!(assemble(&["--llvm=22", "données/été à Zürich.ll"]) == want, "a source with {form}");
        assert!(assemble(&["@données/paramètres"]) == want, "arguments with {form}");
    }
}

#[test]
fn a_fault_keeps_its_place_however_the_file_was_saved() {
    let clean = "; é\n@\"café\" = global i8 nul\n";
    for source in [clean.into(), clean.replace('\n', "\r\n"), clean.replace('\n', "\r"), format!("\u{FEFF}{clean}")] {
        let error = text::parse(source.as_bytes()).unwrap_err();
        assert_eq!((error.line(), error.column()), (2, 21), "{source:?}");
        assert_eq!(error.message(), "expected a constant of type `i8`, found `nul`");
    }
}

#[test]
fn an_error_names_the_global_that_holds_it() {
    for (source, symbol) in [
        ("@a = global i8 0\ndefine i32 @\"b c\"() {\n  ret i32 %missing\n}", Some("b c")),
        ("@a = global i8 0\n@b = global oops", Some("b")),
        ("@a = global i8 0, !note !0\n!0 = !{oops}", None),
    ] {
        let error = text::parse(source.as_bytes()).unwrap_err();
        assert_eq!(error.symbol(), symbol.map(str::as_bytes), "{error}");
        assert_eq!(
            format!("{error:?}"),
            format!("ParseError({}:{}: {})", error.line(), error.column(), error.message())
        );
    }
}

#[test]
fn text_that_needs_llvm_23_reports_its_own_error() {
    let error = text::parse(b"@a = global b8 0\n@b = global i8 oops").unwrap_err();
    assert_eq!((error.line(), error.message()), (2, "expected a constant of type `i8`, found `oops`"));
}

/// llvm-dis 23 prints this text as it stands, except that it adds attributes to the intrinsic.
const LLVM_23: &str = r#"target triple = "riscv64"

module asm
    "plain:"
    ""
module asm(target_features: "+v", target_cpu: "sifive-x280")
    "wide:"

@bytes = global { b1, b128, [2 x b8], <2 x b16> } { b1 -1, b128 -2, [2 x b8] c"\01\FF", <2 x b16> splat (b16 3) }
@nulls = global <2 x ptr addrspace(1)> splat (ptr addrspace(1) null)
@floats = global { half, float, x86_fp80 } { half 1.500000e+00, float f0x40490FDB, x86_fp80 -inf }

; Function Attrs: noipa denormal_fpenv(dynamic, float: preservesign|ieee) memory(read, target_mem: none)
define void @f(ptr dead_on_return %p, ptr dead_on_return(8) %q) #0 align 4 prefalign(64) {
  %a = uitofp fast nneg i32 1 to float
  %b = atomicrmw volatile elementwise fmaximumnum ptr %p, <2 x float> undef monotonic, align 8
  %c = call i1 @llvm.is.fpclass.f32(float %a, /* (nan inf) */ i32 519)
  ret void
}

declare i1 @llvm.is.fpclass.f32(float, i32)

attributes #0 = { noipa denormal_fpenv(dynamic, float: preservesign|ieee) memory(read, target_mem: none) }
"#;

#[test]
fn the_syntax_of_llvm_23_survives_bitcode() {
    let module = text::parse(LLVM_23.as_bytes()).unwrap();
    let reread = bitlathe::read(&bitlathe::write(&module).unwrap()).unwrap();
    assert_same_lines(LLVM_23, &reread.to_string(), "LLVM 23");
}

#[test]
fn llvm_22_refuses_the_syntax_of_23() {
    for source in [
        "@g = global b8 0",
        "@g = global double +inf",
        "@g = global float f0x3F800000",
        "@g = global float 0.1",
        "declare void @f() prefalign(8)",
        "declare void @f(ptr dead_on_return(8))",
        "declare void @f() memory(target_mem: read)",
        "module asm(target_cpu: \"x\") \"nop\"",
    ] {
        assert!(
            text::parse_with(source.as_bytes(), &ParseOptions::new().release(Release::major(22))).is_err(),
            "{source}"
        );
        assert_eq!(text::parse(source.as_bytes()).unwrap().dialect().release(), Release::major(23), "{source}");
    }
}

#[test]
fn an_address_space_may_go_by_its_name_in_the_data_layout() {
    let module = parse("target datalayout = \"e-p2(shared):32:32\"\n@g = addrspace(\"shared\") global i8 0");
    assert_eq!(module.global(module.find_global("g").unwrap()).address_space(), 2);
}
