//! Tests of the forms that are older than any text, and of refusals.
//!
//! Text is read as release 14 at the earliest, so these modules are relabelled with their real release after parsing.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::{String, ToString};

use bitlathe_ir::text::{ParseOptions, parse_with};
use bitlathe_ir::{Dialect, Limit, Limits, Module, Release};

use super::{adopt, raise, raise_with_limits, upgraded};
use crate::{ErrorKind, Linker};

fn module_of(release: &str, text: &str) -> Module {
    let release: Release = release.parse().unwrap();
    let options = ParseOptions::new().release(release.max(Release::major(14)));
    let mut module = parse_with(text.as_bytes(), &options).unwrap();
    module.set_dialect(Dialect::new(release));
    module
}

fn raised(from: &str, to: u8, text: &str) -> String {
    let mut module = module_of(from, text);
    raise(&mut module, Release::major(to)).unwrap();
    module.verify().unwrap();
    module.to_string()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}

#[test]
fn the_alignment_of_memcpy_moves_to_its_pointers_and_other_attributes_stay() {
    let text = "declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i32, i1)
        define void @f(i8* %a, i8* %b) {
          call void @llvm.memcpy.p0i8.p0i8.i64(i8* nonnull %a, i8* %b, i64 8, i32 4, i1 zeroext true)
          call void @llvm.memcpy.p0i8.p0i8.i64(i8* %a, i8* %b, i64 8, i32 0, i1 false)
          ret void
        }";
    let calls =
        ["(i8* nonnull align 4 %a, i8* align 4 %b, i64 8, i1 zeroext true)", "(i8* %a, i8* %b, i64 8, i1 false)"];
    assert_has(&raised("6", 14, text), &calls);
}

#[test]
fn old_string_attributes_keep_their_meaning_in_text_even_without_raising() {
    let text = r#"define void @all() "no-frame-pointer-elim"="true" "no-frame-pointer-elim-non-leaf" { ret void }
        define void @some() "no-frame-pointer-elim"="false" "no-frame-pointer-elim-non-leaf" { ret void }
        define void @null() "null-pointer-is-valid"="true" { ret void }"#;
    let groups = [
        r#"#0 = { "frame-pointer"="all" }"#,
        r#"#1 = { "frame-pointer"="non-leaf" }"#,
        "#2 = { null_pointer_is_valid }",
    ];
    assert_has(&raised("6", 22, text), &groups);
    assert_has(&upgraded(&module_of("6", text), &Limits::default()).unwrap().to_string(), &groups);
    assert_has(&raised("6", 9, text), &["no-frame-pointer-elim"]);
}

#[test]
fn a_module_without_old_forms_is_not_copied_for_printing() {
    let module = module_of("23", r#"define void @f() "uniform-work-group-size" { ret void }"#);
    assert!(matches!(upgraded(&module, &Limits::default()), Ok(Cow::Borrowed(_))));
}

#[test]
fn attributes_that_no_longer_verify_are_replaced_or_dropped() {
    let text = "declare signext float @g(i64 align 8 zeroext)
        define void @f() { call signext float @g(i64 align 8 zeroext 0) strictfp  ret void }";
    let parts = ["declare float @g(i64 zeroext)", "call float @g(i64 zeroext 0) #0", "#0 = { nobuiltin }"];
    assert_has(&raised("9", 22, text), &parts);
}

#[test]
fn a_bitcast_between_address_spaces_keeps_the_bits() {
    let text = "@g = addrspace(1) global i8 0
        @p = global [1 x i8*] [i8* addrspacecast (i8 addrspace(1)* @g to i8*)]
        define i8* @f(i8 addrspace(1)* %p) { %q = addrspacecast i8 addrspace(1)* %p to i8*  ret i8* %q }";
    let mut module = module_of("3.2", text);
    // No parser accepts these casts, so they are made from the ones above.
    let bitcast = bitlathe_ir::Op::Cast(bitlathe_ir::CastOp::BitCast, bitlathe_ir::Flags::empty());
    let [g, p, f] = ["g", "p", "f"].map(|name| module.find_global(name).unwrap());
    let (array, pointer) = (module.global(p).value_type(), module.pointer_type(bitlathe_ir::TypeId::I8, 0));
    let cast = module.intern_const(pointer, bitlathe_ir::Const::Expr(bitcast, &[g.into()]));
    let initializer = module.intern_const(array, bitlathe_ir::Const::Aggregate(&[cast]));
    module.global_mut(p).set_initializer(Some(initializer));
    let body = module.body_mut(f).unwrap();
    let first = body.insts().next().unwrap();
    body.inst_mut(first).op = bitcast;

    raise(&mut module, Release::major(22)).unwrap();
    let parts = ["[ptr inttoptr (i64 ptrtoint (ptr addrspace(1) @g to i64) to ptr)]", "%q = inttoptr i64 %1 to ptr"];
    assert_has(&module.to_string(), &parts);
}

#[test]
fn old_module_flags_take_their_new_form() {
    let text = r#"!llvm.module.flags = !{!0, !1, !2}
        !0 = !{i32 1, !"Objective-C Garbage Collection", i32 83953410}
        !1 = !{i32 1, !"PIC Level", i32 2}
        !2 = !{i32 6, !"Linker Options", !{!{!"-lz"}}}"#;
    let parts = [
        r#""Objective-C Garbage Collection", i8 2}"#,
        r#""Swift ABI Version", i32 7}"#,
        r#""Swift Major Version", i8 5}"#,
        r#""Swift Minor Version", i8 1}"#,
        r#"!{i32 8, !"PIC Level", i32 2}"#,
        "!llvm.linker.options = !{",
    ];
    assert_has(&raised("4", 22, text), &parts);
    assert_has(&raised("4", 14, text), &[r#"!{i32 7, !"PIC Level", i32 2}"#]);
}

#[test]
fn an_adopted_module_loses_the_old_form_of_an_intrinsic() {
    let text = "declare i64 @llvm.objectsize.i64.p0i8(i8*, i1)
        define i64 @f(i8* %p) { %size = call i64 @llvm.objectsize.i64.p0i8(i8* %p, i1 true)  ret i64 %size }";
    let mut module = module_of("14", text);
    adopt(&mut module, &Limits::default()).unwrap();
    assert_has(
        &module.to_string(),
        &["%size = call i64 @llvm.objectsize.i64.p0i8(i8* %p, i1 true, i1 false, i1 false)"],
    );
    assert_eq!(module.globals().len(), 2);
}

#[test]
fn a_refusal_names_the_cause_and_leaves_the_module_as_it_was() {
    let lost = "declare void @llvm.xray.customevent(i8*, i32)
        define void @first() readnone { ret void }
        define void @f(i8* %p) { call void @llvm.xray.customevent(i8* %p, i32 0)  ret void }";
    let signed = "declare void @f()
        @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }]
            [{ i32, ptr, ptr } { i32 1, ptr ptrauth (ptr @f, i32 0, i64 55764), ptr null }]";
    for (from, text, cause) in [
        ("14", lost, "@f calls @llvm.xray.customevent, which LLVM 17 removed or changed"),
        ("22", signed, "@llvm.global_ctors holds signed pointers"),
        ("22", r#"!cfi.functions = !{!0}  !0 = !{!"f", i8 0}"#, "!cfi.functions"),
        ("8", r#"!clang.arc.retainAutoreleasedReturnValueMarker = !{!0}  !0 = !{!"nop"}"#, "!clang.arc.retain"),
    ] {
        let mut module = module_of(from, text);
        let before = module.to_string();
        let error = raise(&mut module, Release::major(23)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Release);
        assert_has(error.message(), &[cause]);
        assert_eq!(module.to_string(), before);
    }
}

#[test]
fn a_call_that_was_never_valid_is_an_error() {
    let text = "declare void @llvm.memset.p0i8.i64(i8*, i8, i64, i32, i1)
        define void @f(i8* %p, i32 %align) {
          call void @llvm.memset.p0i8.i64(i8* %p, i8 0, i64 8, i32 %align, i1 false)
          ret void
        }";
    let error = raise(&mut module_of("6", text), Release::major(22)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Malformed);
    assert_has(error.message(), &["@f calls @llvm.memset.p0i8.i64"]);
}

#[test]
fn expansion_counts_against_the_limits_of_the_caller() {
    let text = "@g = global i8 0  define i64 @f() { ret i64 udiv (i64 ptrtoint (i8* @g to i64), i64 3) }";
    let (module, to) = (module_of("14", text), Release::major(22));
    for (limits, fits) in [(Limits::default(), true), (Limits::default().with(Limit::Expansion, 0), false)] {
        assert_eq!(raise_with_limits(&mut module.clone(), to, &limits).is_ok(), fits);
        let linker = Linker::from_module("old", module.clone()).limits(limits).release(to);
        assert_eq!(linker.finish().is_ok(), fits);
    }
}

#[test]
fn a_struct_that_the_new_layout_changes_gets_a_warning() {
    let warnings = |ty: &str| {
        let header = r#"target datalayout = "e-m:e-i64:64-f80:128-n8:16:32:64-S128" target triple = "x86_64-linux""#;
        let mut module = module_of("17", &format!("{header} %S = type {ty} @s = external global %S"));
        raise(&mut module, Release::major(18)).unwrap().iter().map(ToString::to_string).collect::<String>()
    };
    assert!(warnings("{ i64, i128 }").starts_with("LLVM 18 lays out %S differently from LLVM 17"));
    assert!(warnings("{ i128, i8 }").contains("%S"));
    assert_eq!(warnings("{ i64, [8 x i8], i128 }"), "");
}
