//! What the pass does besides computing the right values.

use alloc::format;
use alloc::string::ToString;

use bitlathe_ir::{Limit, Limits, text};
use bitlathe_passes::ErrorKind;

use super::machine::expanded;
use crate::expand::expand;

#[test]
fn typed_pointers_get_their_casts() {
    let printed = expanded(
        "declare void @llvm.memset.p1i8.i32(i8 addrspace(1)*, i8, i32, i1)
         declare <2 x float> @llvm.masked.gather.v2f32.v2p0f32(<2 x float*>, i32, <2 x i1>, <2 x float>)
         declare void @llvm.masked.store.v2f32.p0v2f32(<2 x float>, <2 x float>*, i32, <2 x i1>)
         define void @f(i8 addrspace(1)* %p, <2 x float*> %each, <2 x float>* %all, <2 x i1> %mask, float* %sum) {
           call void @llvm.memset.p1i8.i32(i8 addrspace(1)* align 4 %p, i8 1, i32 8, i1 true)
           %v = call <2 x float> @llvm.masked.gather.v2f32.v2p0f32(<2 x float*> %each, i32 4, <2 x i1> %mask, <2 x float> undef)
           call void @llvm.masked.store.v2f32.p0v2f32(<2 x float> %v, <2 x float>* %all, i32 8, <2 x i1> %mask)
           %old = atomicrmw fsub float* %sum, float 1.0 syncscope(\"agent\") acq_rel
           ret void
         }",
    )
    .to_string();
    assert!(printed.contains("store volatile i32 16843009, i32 addrspace(1)*"), "{printed}");
    assert!(printed.contains("syncscope(\"agent\") acq_rel acquire") && !printed.contains("@llvm."), "{printed}");
}

#[test]
fn stack_slots_stay_in_the_entry_block() {
    let printed = expanded(
        "define ptr @f(ptr %p, i64 %n) {
           call void @llvm.memset(ptr %p, i8 0, i64 %n, i1 false)  %slot = alloca i32  ret ptr %slot }",
    )
    .to_string();
    assert!(printed.find("alloca").unwrap() < printed.find("br ").unwrap(), "{printed}");
}

#[test]
fn freezing_withdraws_the_promises_that_lead_to_it_and_no_others() {
    let printed = expanded(
        "define i8 @f(i8 %a, i1 %c, ptr %p) {
           %loaded = load i8, ptr %p, !range !{i8 0, i8 9}
           %sum = add nsw i8 %a, %loaded
           %either = select i1 %c, i8 %sum, i8 poison
           %frozen = freeze i8 %either
           %other = mul nuw i8 %frozen, 3
           ret i8 %other }",
    )
    .to_string();
    for line in ["add i8 %a, %loaded", "i8 %sum, i8 0", "mul nuw i8 %either, 3"] {
        assert!(printed.contains(line) && !printed.contains("range"), "{printed}");
    }
}

#[test]
fn alias_scopes_go_with_their_declarations() {
    let printed = expanded(
        "define void @f(ptr %p) {
           call void @llvm.experimental.noalias.scope.decl(metadata !0)
           store i8 0, ptr %p, !alias.scope !0, !nontemporal !{i32 1}  ret void }
         !0 = !{!1}  !1 = distinct !{!1, !2}  !2 = distinct !{!2}",
    )
    .to_string();
    assert!(!printed.contains("scope") && printed.contains("!nontemporal"), "{printed}");
}

#[test]
fn only_a_cpu_gets_calls_of_the_c_library() {
    let tangent = |triple, ty| {
        let function = format!("define {ty} @f({ty} %a) {{ %r = call {ty} @llvm.tan({ty} %a)  ret {ty} %r }}");
        expanded(&format!("target triple = \"{triple}\"  {function}")).to_string()
    };
    assert_eq!(tangent("x86_64-linux", "<2 x half>").matches("call float @tanf(").count(), 2);
    assert!(tangent("x86_64-linux", "fp128").contains("@tanf128(") && tangent("aarch64", "fp128").contains("@tanl("));
    assert!(tangent("nvptx64", "double").contains("call double @llvm.tan"));
}

#[test]
fn what_has_no_expansion_stays_with_its_declaration() {
    for (ty, name) in [("<vscale x 2 x i8>", "umax"), ("ppc_fp128", "minimum")] {
        let source =
            format!("define {ty} @f({ty} %a) {{ %r = call {ty} @llvm.{name}({ty} %a, {ty} %a)  ret {ty} %r }}");
        assert_eq!(expanded(&source).to_string(), text::parse(source.as_bytes()).unwrap().to_string());
    }
}

#[test]
fn a_huge_vector_is_refused_before_it_is_expanded() {
    let source =
        b"define i8 @f(<2000000000 x i8> %v) { %r = call i8 @llvm.vector.reduce.add(<2000000000 x i8> %v)  ret i8 %r }";
    let error = expand(&mut text::parse(source).unwrap(), |_, _| true, &Limits::default()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit(Limit::Expansion));
    assert!(error.symbols().eq([b"f"]));
}
