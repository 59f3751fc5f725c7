//! The inliner's rules, each on a small module.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use bitlathe_ir::text::{self, ParseOptions};
use bitlathe_ir::{Limit, Limits, Module, Release};
use bitlathe_passes::EntryPoints;

use super::{InlineMode, inline};
use crate::ErrorKind;

fn parsed(release: u8, source: &str) -> Module {
    let module = text::parse_with(source.as_bytes(), &ParseOptions::new().release(Release::major(release))).unwrap();
    module.verify().unwrap();
    module
}

fn inlined_in(release: u8, mode: InlineMode, source: &str) -> String {
    let mut module = parsed(release, source);
    inline(&mut module, mode, &EntryPoints::new(), &Limits::default()).unwrap();
    let printed = text::print(&module).unwrap();
    module.verify().unwrap_or_else(|faults| panic!("{faults}\n{printed}"));
    printed
}

fn inlined(mode: InlineMode, source: &str) -> String {
    inlined_in(22, mode, source)
}

#[track_caller]
fn assert_in_order(printed: &str, parts: &[&str]) {
    let mut rest = printed;
    for part in parts {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("`{part}` is missing or out of order in:\n{printed}")).1;
    }
}

/// Which of `Always`, `Small` and `All` inline the calls of `@callee`, of which there are two.
fn modes_that_inline(callee: &str, call_attrs: &str, caller_attrs: &str) -> [bool; 3] {
    let call = format!("call void @callee() {call_attrs}");
    let source =
        format!("{callee}\ndeclare void @other()\ndefine void @caller() {caller_attrs} {{ {call} {call} ret void }}");
    [InlineMode::Always, InlineMode::Small, InlineMode::All]
        .map(|mode| !inlined(mode, &source).contains("call void @callee"))
}

#[test]
fn attributes_decide_which_modes_inline() {
    let (all, none) = ([true; 3], [false; 3]);
    for (callee, call, caller, expected) in [
        ("", "", "", [false, true, true]),
        ("alwaysinline", "", "", all),
        ("noinline", "", "", [false, false, true]),
        ("noinline", "alwaysinline", "", all),
        ("alwaysinline", "noinline", "", [false, false, true]),
        ("noinline optnone", "alwaysinline", "", [false, false, true]),
        ("", "", "noinline optnone", [false, false, true]),
        ("alwaysinline", "", "noinline optnone", all),
        ("alwaysinline", "[ \"deopt\"() ]", "", none),
        ("alwaysinline returns_twice", "", "", none),
        ("alwaysinline strictfp", "", "", none),
        ("sanitize_address", "", "", [false, false, true]),
        (r#""denormal-fp-math"="preserve-sign""#, "", "", [false, false, true]),
        (r#"alwaysinline "target-features"="+avx""#, "", r#""target-features"="+avx,+sse""#, all),
        (r#"alwaysinline "target-features"="+avx""#, "", r#""target-features"="+avx,-avx""#, none),
        (r#"alwaysinline gc "shadow-stack""#, "", r#"gc "erlang""#, none),
    ] {
        let definition = format!("define void @callee() {callee} {{ call void @other() ret void }}");
        assert_eq!(modes_that_inline(&definition, call, caller), expected, "{callee} / {call} / {caller}");
    }
}

#[test]
fn arithmetic_keeps_its_denormal_mode() {
    let flushes = r#""denormal-fp-math-f32"="preserve-sign""#;
    for (callee, caller, expected) in [
        (flushes, flushes, [false, true, true]),
        (flushes, r#""nvptx-f32ftz"="true""#, [false, true, true]),
        (r#""denormal-fp-math"="dynamic""#, flushes, [false, true, true]),
        (flushes, "", [false; 3]),
        ("", flushes, [false; 3]),
        ("", r#""nvptx-f32ftz"="true""#, [false; 3]),
        // As in LLVM, the attribute is an order.
        ("alwaysinline", flushes, [true; 3]),
    ] {
        let code = "%x = load float, ptr @number %y = fmul float %x, %x store float %y, ptr @number ret void";
        let definition = format!("@number = external global float define void @callee() {callee} {{ {code} }}");
        assert_eq!(modes_that_inline(&definition, "", caller), expected, "{callee} / {caller}");
    }
}

#[test]
fn what_cannot_be_inlined_safely_stays() {
    for callee in [
        "define weak void @callee() alwaysinline { ret void }",
        "define linkonce void @callee() alwaysinline { ret void }",
        "define void @callee() alwaysinline { call void @other() noduplicate ret void }",
        "define void @callee() alwaysinline { call void @other() returns_twice ret void }",
        "define void @callee() alwaysinline { musttail call void @other() ret void }",
        "@label = global ptr blockaddress(@callee, %b) define void @callee() alwaysinline { br label %b b: ret void }",
        "define void @callee() alwaysinline { ret void }
         !llvm.module.flags = !{!0} !0 = !{i32 1, !\"SemanticInterposition\", i32 1}",
    ] {
        assert_eq!(modes_that_inline(callee, "", ""), [false; 3], "{callee}");
    }
    let variadic =
        "define void @callee(...) alwaysinline { ret void } define void @f() { call void (...) @callee() ret void }";
    assert!(inlined(InlineMode::All, variadic).contains("call void (...) @callee"));
}

#[test]
fn a_large_function_is_inlined_only_when_that_removes_it() {
    let code = "call void @other()\n".repeat(100);
    let source = |linkage: &str, calls: usize| {
        let calls = "call void @large()\n".repeat(calls);
        format!(
            "declare void @other() define {linkage} void @large() {{ {code} ret void }} define void @f() {{ {calls} ret void }}"
        )
    };
    assert!(!inlined(InlineMode::Small, &source("internal", 1)).contains("@large"));
    assert!(inlined(InlineMode::Small, &source("internal", 2)).contains("call void @large"));
    assert!(inlined(InlineMode::Small, &source("", 1)).contains("call void @large"));
    let with_barrier = source("internal", 1).replacen("call void @other()", "call void @other() noduplicate", 1);
    assert!(!inlined(InlineMode::Small, &with_barrier).contains("@large"));
    let with_large_frame = source("internal", 1).replacen("call void @other()", "%a = alloca [1000000 x i8]", 1);
    assert!(inlined(InlineMode::Small, &with_large_frame).contains("call void @large"));
}

#[test]
fn constant_arguments_can_make_a_callee_small() {
    let source = format!(
        "declare void @other()
         define void @pick(i32 %kind) {{
           %is_long = icmp eq i32 %kind, 1
           br i1 %is_long, label %long, label %done
         long:
           {}
           br label %done
         done:
           ret void
         }}
         define void @f(i32 %any) {{ call void @pick(i32 0) call void @pick(i32 1) call void @pick(i32 %any) ret void }}",
        "call void @other()\n".repeat(100)
    );
    let printed = inlined(InlineMode::Small, &source);
    assert_eq!(
        ["i32 0", "i32 1", "i32 %any"].map(|arg| printed.contains(&format!("call void @pick({arg})"))),
        [false, true, true]
    );
}

#[test]
fn the_stack_frame_moves_to_the_caller_in_any_release() {
    let source = "
        declare void @use(PTR)
        define internal void @callee(PTR byval(i32) align 16 %copy, i32 %n) alwaysinline {
          %fixed = alloca i32
          %varying = alloca i32, i32 %n
          tail call void @use(PTR null)
          ret void
        }
        define void @caller(PTR %p) {
        entry:
          br label %loop
        loop:
          tail call void @callee(PTR byval(i32) align 16 %p, i32 1000)
          br label %loop
        }";
    for (release, pointer, save) in
        [(14, "i32*", "@llvm.stacksave()"), (17, "ptr", "@llvm.stacksave()"), (23, "ptr", "@llvm.stacksave.p0()")]
    {
        let printed = inlined_in(release, InlineMode::Always, &source.replace("PTR", pointer));
        let in_loop = [
            "@llvm.memcpy",
            save,
            "%varying = alloca i32, i32 1000",
            "  call void @use",
            "@llvm.stackrestore",
            "br label %loop",
        ];
        assert_in_order(&printed, &[&["%fixed = alloca", "alloca i32, align 16", "loop:"], &in_loop[..]].concat());
    }
}

#[test]
fn exceptions_from_the_callee_reach_the_invokes_handler() {
    let printed = inlined(
        InlineMode::Always,
        "declare i32 @personality(...)
        declare void @throws()
        declare void @safe() nounwind
        @inner = external global i8
        @outer = external global i8
        define internal i32 @callee() alwaysinline personality ptr @personality {
          call void @safe()
          call void @throws()
          invoke void @throws() to label %ok unwind label %pad
        ok:
          ret i32 1
        pad:
          %caught = landingpad { ptr, i32 } catch ptr @inner
          resume { ptr, i32 } %caught
        }
        define i32 @caller() personality ptr @personality {
        entry:
          %result = invoke i32 @callee() to label %done unwind label %handler
        done:
          ret i32 %result
        handler:
          %code = phi i32 [ 7, %entry ]
          %exception = landingpad { ptr, i32 } cleanup catch ptr @outer
          ret i32 %code
        }",
    );
    let edges = [
        "call void @safe()",
        "invoke void @throws()",
        "unwind label %handler",
        "invoke void @throws()",
        "unwind label %pad",
    ];
    assert_in_order(&printed, &edges);
    assert_in_order(
        &printed,
        &["%caught = landingpad", "cleanup", "catch ptr @inner", "catch ptr @outer", "ret i32 1"],
    );
    assert_in_order(
        &printed,
        &["handler:", "phi i32 [ %code, %handler ], [ 7, %pad ]", "[ %exception, %handler ], [ %caught, %pad ]"],
    );
    assert!(!printed.contains("resume") && !printed.contains("@callee"));
}

#[test]
fn each_copy_has_its_own_alias_scopes() {
    let printed = inlined(
        InlineMode::Always,
        "define internal void @move(ptr %to, ptr %from) alwaysinline {
          call void @llvm.experimental.noalias.scope.decl(metadata !0)
          %value = load i32, ptr %from, !alias.scope !0
          store i32 %value, ptr %to, !noalias !0
          ret void
        }
        declare void @llvm.experimental.noalias.scope.decl(metadata)
        define void @swap(ptr %a, ptr %b) {
          call void @move(ptr %a, ptr %b)
          call void @move(ptr %b, ptr %a)
          ret void
        }
        !0 = !{!1}
        !1 = distinct !{!1, !2}
        !2 = distinct !{!2}",
    );
    assert_in_order(
        &printed,
        &["(metadata !0)", "!alias.scope !0", "!noalias !0", "(metadata !3)", "!alias.scope !3", "!noalias !3"],
    );
    assert_in_order(&printed, &["!3 = !{!4}", "!4 = distinct !{!4, !5}", "!5 = distinct !{!5}"]);
}

#[test]
fn inlined_code_says_where_it_was_called() {
    let source = r#"
        declare void @other()
        define internal void @leaf() alwaysinline !dbg !3 { call void @other(), !dbg !DILocation(line: 11, scope: !3) ret void }
        define internal void @middle() alwaysinline !dbg !4 { call void @leaf(), !dbg !DILocation(line: 22, scope: !4) ret void }
        define internal void @bare() alwaysinline { call void @top() ret void }
        define void @top() !dbg !5 {
          call void @middle(), !dbg !DILocation(line: 33, scope: !5)
          call void @middle(), !dbg !DILocation(line: 33, scope: !5)
          call void @bare()
          ret void
        }
        !llvm.dbg.cu = !{!0}
        !llvm.module.flags = !{!2}
        !0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
        !1 = !DIFile(filename: "a.c", directory: "/")
        !2 = !{i32 2, !"Debug Info Version", i32 3}
        !3 = distinct !DISubprogram(name: "leaf", type: !6, unit: !0, spFlags: DISPFlagDefinition)
        !4 = distinct !DISubprogram(name: "middle", type: !6, unit: !0, spFlags: DISPFlagDefinition)
        !5 = distinct !DISubprogram(name: "top", type: !6, unit: !0, spFlags: DISPFlagDefinition)
        !6 = !DISubroutineType(types: !{})"#;
    let printed = inlined(InlineMode::Always, source);
    let chain = [
        "= !DILocation(line: 11,",
        "inlinedAt",
        "distinct !DILocation(line: 22,",
        "inlinedAt",
        "distinct !DILocation(line: 33,",
    ];
    assert_in_order(&printed, &[&chain[..], &chain[..], &["!DILocation(line: 0,"]].concat());
}

#[test]
fn the_caller_keeps_only_the_promises_that_both_made() {
    let printed = inlined(
        InlineMode::Always,
        r#"define internal void @callee() alwaysinline sspstrong null_pointer_is_valid "min-legal-vector-width"="512" { ret void }
           define void @caller() mustprogress ssp "no-nans-fp-math"="true" "min-legal-vector-width"="0" { call void @callee() ret void }"#,
    );
    assert!(printed.contains(r#"= { null_pointer_is_valid sspstrong "min-legal-vector-width"="512" }"#), "{printed}");
}

#[test]
fn calls_through_aliases_casts_and_arguments_are_inlined() {
    let printed = inlined_in(
        14,
        InlineMode::All,
        "@other_name = alias i8* (i8*), i8* (i8*)* @same
        define i8* @same(i8* %p) { ret i8* %p }
        define internal i8* @apply(i8* (i8*)* %f, i8* %p) { %r = call i8* %f(i8* %p) ret i8* %r }
        define i32* @f(i32* %p) {
          %a = call i32* bitcast (i8* (i8*)* @same to i32* (i32*)*)(i32* %p)
          %b = call i8* @apply(i8* (i8*)* @other_name, i8* null)
          ret i32* %a
        }",
    );
    assert!(!printed.contains("call"), "{printed}");
}

#[test]
fn recursion_is_left_or_named() {
    let cycle = "define void @ping() alwaysinline { call void @pong() ret void }
                 define void @pong() alwaysinline { call void @ping() ret void }";
    let through_pointer = "define void @apply(ptr %f) alwaysinline { call void %f(ptr %f) ret void }
                           define void @main() { call void @apply(ptr @apply) ret void }";
    for (source, named) in [(cycle, "@ping calls @pong calls @ping"), (through_pointer, "@apply calls @apply")] {
        assert_eq!(inlined(InlineMode::Always, source).matches("call void").count(), 2);
        let error =
            inline(&mut parsed(22, source), InlineMode::All, &EntryPoints::new(), &Limits::default()).unwrap_err();
        assert_eq!(error.to_string(), format!("inline<all>: recursion cannot be inlined: {named}"));
    }
}

/// Functions `@f1` to `@f{length}`, each with `code` in which `@below` is the one before.
fn chain(length: usize, linkage: &str, code: &str) -> Module {
    let link = |level: usize| {
        let (linkage, code) =
            (if level == length { "" } else { linkage }, code.replace("@below", &format!("@f{}", level - 1)));
        format!("define {linkage} i32 @f{level}(i32 %x) alwaysinline {{ {code} }}\n")
    };
    parsed(22, &["declare i32 @f0(i32)\n".to_string()].into_iter().chain((1..=length).map(link)).collect::<String>())
}

#[test]
fn exponential_growth_is_refused_before_anything_changes() {
    let mut module = chain(60, "", "%a = call i32 @below(i32 %x) %b = call i32 @below(i32 %a) ret i32 %b");
    let before = text::print(&module).unwrap();
    let error = inline(&mut module, InlineMode::Always, &EntryPoints::new(), &Limits::default()).unwrap_err();
    assert_eq!(
        (error.kind(), error.symbols().collect::<Vec<_>>()),
        (ErrorKind::Limit(Limit::Expansion), [&b"f22"[..]].to_vec())
    );
    assert_eq!(text::print(&module).unwrap(), before);
}

#[test]
fn a_chain_of_single_calls_is_copied_once() {
    let length = 3000;
    let straight = "%a = add i32 %x, 1 %b = call i32 @below(i32 %a) ret i32 %b";
    let branching =
        "%c = icmp eq i32 %x, 0 br i1 %c, label %a, label %b a: ret i32 0 b: %r = call i32 @below(i32 %x) ret i32 %r";
    for (code, mode) in [(straight, InlineMode::Small), (branching, InlineMode::All)] {
        let mut module = chain(length, "internal", code);
        // Going from callees to callers would copy some millions of instructions.
        inline(&mut module, mode, &EntryPoints::new(), &Limits::default().with(Limit::Expansion, 5 * length as u64))
            .unwrap();
        module.verify().unwrap();
        assert_eq!(module.bodies().count(), 1);
    }
}
