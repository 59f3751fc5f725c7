//! The writer, checked against the records that LLVM writes for the same text.

use alloc::string::ToString;
use alloc::vec::Vec;

use bitlathe_ir::{Dialect, Release};

use super::write;
use crate::ErrorKind;
use crate::codes::{block, constant, function, module};
use crate::testing::{parse, records_in};

/// The records with this code that `text` becomes in `release`. The file must also read back as the same text.
#[track_caller]
fn written(release: u8, text: &str, block: u32, code: u32) -> Vec<Vec<u64>> {
    let module = parse(release, text);
    let bytes = write(&module).unwrap();
    assert_eq!(crate::read(&bytes).unwrap().to_string(), module.to_string());
    records_in(&bytes, block, code)
}

#[test]
fn a_function_record_has_the_length_of_its_release() {
    let mut module = parse(14, "declare void @f()");
    for (release, len) in [(3, 2, 10), (3, 5, 13), (5, 0, 17), (8, 0, 19), (22, 0, 21), (23, 0, 22)]
        .map(|(major, minor, len)| (Release::new(major, minor), len))
    {
        module.set_dialect(Dialect::new(release));
        assert_eq!(records_in(&write(&module).unwrap(), block::MODULE, module::FUNCTION)[0].len(), len, "{release}");
    }
}

#[test]
fn a_preferred_alignment_is_the_last_field() {
    let records = written(23, "define void @f() align 4 prefalign(64) { ret void }", block::MODULE, module::FUNCTION);
    assert_eq!((records[0][7], records[0][21]), (3, 7));
}

#[test]
fn guids_are_listed_from_release_23() {
    let text = r#"@v = external global i32
                  @w = global i32 5, !guid !0
                  @"\01odd" = external global i8
                  define void @f() { ret void }
                  !0 = !{i64 77}"#;
    let (v, odd) = ([3579537307, 3513333406], [1893232134, 2800924322]);
    let [f, five, seventy_seven] = [[0, 0]; 3];
    assert_eq!(written(23, text, block::MODULE, module::GUIDS), [[v, [0, 77], odd, f, five, seventy_seven].concat()]);
    assert!(written(22, text, block::MODULE, module::GUIDS).is_empty());
}

#[test]
fn the_flags_of_a_conversion_depend_on_its_operation() {
    let text = "define void @f(i32 %x) {
                  %a = uitofp nneg i32 %x to float
                  %b = uitofp nnan i32 %x to float
                  %c = sitofp fast i32 %x to float
                  %d = uitofp fast nneg i32 %x to float
                  ret void
                }";
    let flags: Vec<u64> = written(23, text, block::FUNCTION, function::CAST).iter().map(|cast| cast[3]).collect();
    assert_eq!(flags, [1, 4, 254, 509]);
}

#[test]
fn elementwise_is_a_bit_beside_the_operation() {
    let text = "define void @f(ptr %p, <4 x i32> %x) {
                  %old = atomicrmw elementwise add ptr %p, <4 x i32> %x acquire, align 16
                  ret void
                }";
    assert_eq!(written(23, text, block::FUNCTION, function::ATOMIC_RMW), [[2, 1, 33, 0, 3, 1, 5]]);
}

#[test]
fn bytes_are_stored_as_integers_and_strings_are() {
    let text = r#"@a = global b8 -1
                  @b = global b128 -2
                  @c = global [3 x b8] c"ab\00""#;
    assert_eq!(written(23, text, block::CONSTANTS, constant::BYTE), [[3]]);
    assert_eq!(written(23, text, block::CONSTANTS, constant::WIDE_BYTE), [[5, 3]]);
    assert_eq!(written(23, text, block::CONSTANTS, constant::C_STRING), [[97, 98]]);
}

#[test]
fn a_phi_has_signed_operands_and_a_forward_reference_its_type() {
    let text = "define void @f(i32 %x) {
                entry:
                  br label %later
                earlier:
                  %a = freeze i32 %b
                  br label %later
                later:
                  %b = phi i32 [ %x, %entry ], [ %c, %earlier ]
                  %c = freeze i32 %x
                  br label %earlier
                }";
    let phi = &written(22, text, block::FUNCTION, function::PHI)[0];
    let (i32_type, two_back, one_ahead) = (phi[0], 4, 3);
    assert_eq!(phi[1..], [two_back, 0, one_ahead, 1]);
    assert_eq!(written(22, text, block::FUNCTION, function::FREEZE), [&[u32::MAX.into(), i32_type][..], &[3]]);
}

#[test]
fn a_constant_getelementptr_changes_its_record_in_release_19() {
    let text = "@a = global ptr getelementptr inbounds (i8, ptr @a, i64 1)";
    assert_eq!(written(18, text, block::CONSTANTS, constant::OLD_INBOUNDS_GEP).len(), 1);
    assert_eq!(written(19, text, block::CONSTANTS, constant::GEP).len(), 1);
}

#[test]
fn nothing_is_written_that_the_release_cannot_read() {
    // Each has the first release that can hold it, and a word that the refusal must have.
    let samples = [
        (18, "disjoint", "define i32 @f(i32 %x) { %r = or disjoint i32 %x, 1 \n ret i32 %r }"),
        (19, "range", "declare range(i32 0, 4) i32 @f()"),
        (19, "nuw", "@g = global ptr getelementptr nuw (i8, ptr @g, i64 1)"),
        (20, "samesign", "define i1 @f(i32 %x) { %r = icmp samesign ult i32 %x, 9 \n ret i1 %r }"),
        (20, "usub_sat", "define void @f(ptr %p) { %r = atomicrmw usub_sat ptr %p, i32 1 monotonic \n ret void }"),
        (22, "ptrtoaddr", "define i64 @f(ptr %p) { %r = ptrtoaddr ptr %p to i64 \n ret i64 %r }"),
        (23, "b8", "@g = external global b8"),
        (23, "prefalign", "define void @f() prefalign(16) { ret void }"),
        (23, "assembly", "module asm(target_cpu: \"x280\") \"nop\""),
        (23, "DIBasicType", "!all = !{!0} \n !0 = !DIBasicType(name: \"int\", line: 3)"),
    ];
    for (first, word, text) in samples {
        let mut module = parse(first, text);
        write(&module).unwrap();
        module.set_dialect(Dialect::new(Release::major(first - 1)));
        let error = write(&module).expect_err(text);
        assert_eq!(error.kind(), ErrorKind::Unwritable);
        assert!(error.message().contains(word) && error.message().contains(&first.to_string()), "{error}");
    }
}
