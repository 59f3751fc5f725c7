//! The reader, on records that are assembled by hand.

use alloc::string::ToString;
use alloc::vec;
use alloc::vec::Vec;
use core::error::Error as _;

use bitlathe_ir::{Limit, LimitExceeded, Limits, Shape, Source};

use crate::codes::{attribute, block, constant, function, metadata, module, ty, value_name};
use crate::testing::type_id::{ADDED, FLOAT, I32};
use crate::testing::{SampleFile, StreamItem, block, record, text_record};
use crate::{ErrorKind, LazyModule};

fn sample() -> SampleFile {
    SampleFile::by("LLVM23.1.0")
}

/// The sample with `@g`, of type `ty`, whose initializer is the last of `constants`.
fn with_variable(types: &[StreamItem], ty: u64, constants: &[StreamItem]) -> SampleFile {
    let initializer = 2 + constants.len() as u64;
    let constants = [&[record(constant::SET_TYPE, &[ty])], constants].concat();
    let module =
        vec![record(module::VARIABLE, &[1, 1, ty, 2, initializer, 0, 0, 0]), block(block::CONSTANTS, &constants)];
    SampleFile { types: types.into(), module, ..sample() }
}

fn skipped(file: &SampleFile) -> Vec<(u32, Option<u32>)> {
    file.read().header().skipped.iter().map(|skipped| (skipped.block, skipped.record)).collect()
}

#[test]
fn operands_count_back_from_the_next_result() {
    let (add, mul, nsw) = (0, 2, 2);
    let file = sample().computing(function::BINARY, &[2, 2, add, nsw]).computing(function::BINARY, &[1, 3, mul]);
    file.assert_has("%3 = add nsw i32 %0, %0");
    file.assert_has("%4 = mul i32 %3, %0");
}

#[test]
fn a_forward_reference_wraps_at_32_bits_and_carries_its_type() {
    let ahead = u32::MAX.into();
    let file = sample().computing(function::FREEZE, &[ahead, I32]).computing(function::FREEZE, &[3]);
    file.assert_has("%3 = freeze i32 %4");
    let mistyped = sample().computing(function::FREEZE, &[ahead, FLOAT]).computing(function::FREEZE, &[3]);
    assert!(mistyped.refusal().contains("in @f: value 4 is used with another type"));
}

#[test]
fn a_flag_bit_means_what_its_operation_says() {
    let (udiv, or, uitofp, sitofp) = (3, 11, 5, 6);
    sample().computing(function::BINARY, &[2, 2, udiv, 1]).assert_has("%3 = udiv exact i32 %0, %0");
    sample().computing(function::BINARY, &[2, 2, or, 1]).assert_has("%3 = or disjoint i32 %0, %0");
    sample().computing(function::CAST, &[2, FLOAT, uitofp, 1]).assert_has("%3 = uitofp nneg i32 %0 to float");
    sample().computing(function::CAST, &[2, FLOAT, uitofp, 4]).assert_has("%3 = uitofp nnan i32 %0 to float");
    sample().computing(function::CAST, &[2, FLOAT, sitofp, 4]).assert_has("%3 = sitofp ninf i32 %0 to float");
    assert!(sample().computing(function::BINARY, &[2, 2, or, 2]).refusal().contains("unknown flags 0x2 on or"));
}

#[test]
fn integers_have_their_sign_in_the_lowest_bit() {
    let integer =
        |bits, word| with_variable(&[record(ty::INTEGER, &[bits])], ADDED, &[record(constant::INTEGER, &[word])]);
    integer(8, 113).assert_has("@g = global i8 -56");
    integer(128, 3).assert_has("@g = global i128 18446744073709551615");
    integer(1, 3).assert_has("@g = global i1 true");
    integer(64, 1).assert_has("@g = global i64 -9223372036854775808");
}

#[test]
fn bytes_and_integers_have_their_own_records() {
    let byte = [record(ty::BYTE, &[8])];
    with_variable(&byte, ADDED, &[record(constant::BYTE, &[3])]).assert_has("@g = global b8 -1");
    assert!(with_variable(&byte, ADDED, &[record(constant::INTEGER, &[3])]).refusal().contains("another type"));
    assert!(with_variable(&[], I32, &[record(constant::BYTE, &[3])]).refusal().contains("another type"));
}

#[test]
fn a_type_or_a_constant_that_contains_itself_is_refused() {
    let file = SampleFile { types: vec![record(ty::ARRAY, &[1, ADDED])], ..sample() };
    assert!(file.refusal().contains("type 4 contains itself"));
    assert!(with_variable(&[], I32, &[record(constant::BINARY, &[0, 2, 2])]).refusal().contains("contains itself"));
}

#[test]
fn a_property_belongs_to_the_next_piece_of_assembly_only() {
    let module = vec![
        text_record(module::ASM_PROPERTY, &[], "target_cpu\0x280"),
        text_record(module::ASM, &[], "first"),
        text_record(module::ASM, &[], "second\n"),
    ];
    let module = SampleFile { module, ..sample() }.read();
    let pieces: Vec<_> = module.header().asm_pieces().map(|(text, found)| (text, &found.target_cpu[..])).collect();
    assert_eq!(pieces, [(&b"first\n"[..], &b"x280"[..]), (b"second\n", b"")]);
}

#[test]
fn trailing_zeros_are_ignored_and_other_trailing_fields_refused() {
    let padded = |last| {
        let mut file = sample();
        file.header.resize(25, 0);
        file.header.push(last);
        file
    };
    assert_eq!(padded(0).read().to_string(), sample().read().to_string());
    assert!(padded(1).refusal().contains("in @f: unknown field at the end of a global's record"));

    sample().computing(function::BINARY, &[2, 2, 0, 0, 0]).assert_has("%3 = add i32 %0, %0");
    assert!(sample().computing(function::BINARY, &[2, 2, 0, 0, 1]).refusal().contains("unknown field"));
    with_variable(&[record(ty::INTEGER, &[7, 0])], ADDED, &[record(constant::INTEGER, &[4, 0])])
        .assert_has("@g = global i7 2");
}

/// The sample with one debug-info node, which `!all` lists.
fn with_node(shape: Shape, words: &[u64]) -> SampleFile {
    let nodes =
        [record(shape.code(), words), text_record(metadata::NAME, &[], "all"), record(metadata::NAMED_LIST, &[0])];
    SampleFile { module: vec![block(block::METADATA, &nodes)], ..sample() }
}

#[test]
fn a_debug_info_node_may_be_padded_with_zeros() {
    with_node(Shape::SUBRANGE, &[0, 5, 6, 0, 0]).assert_has("!0 = !DISubrange(count: 5, lowerBound: 3)");
    assert!(with_node(Shape::SUBRANGE, &[0, 5, 6, 1, 0]).refusal().contains("unknown layout of DISubrange, with 5"));
}

#[test]
fn the_definition_of_a_subprogram_is_distinct_whatever_its_flag_says() {
    let is_distinct = |sp_flags| {
        let mut words = [0; 18];
        (words[0], words[9]) = (6, sp_flags);
        with_node(Shape::SUBPROGRAM, &words).read().to_string().contains("distinct !DISubprogram")
    };
    assert!(is_distinct(8) && !is_distinct(0));
}

#[test]
fn a_blob_counts_as_operands() {
    let name = StreamItem::Blob(value_name::VALUE, vec![1], b"count".into());
    SampleFile { body: vec![block(block::VALUE_NAMES, &[name])], ..sample() }.assert_has("ret i32 %count");
    let instruction = StreamItem::Blob(function::FREEZE, vec![2], b"?".into());
    assert!(SampleFile { body: vec![instruction], returned: 3, ..sample() }.refusal().contains("holds a blob"));
}

/// Files that each have an unknown block or record which LLVM skips, and how it is listed.
fn files_with_unknowns(plain: &SampleFile) -> Vec<(SampleFile, (u32, Option<u32>))> {
    let (unknown, strange) = (record(199, &[1]), block(77, &[record(1, &[])]));
    let in_module = |item| SampleFile { module: vec![item], ..plain.clone() };
    let in_body = |item| SampleFile { body: vec![item], ..plain.clone() };
    let holding = |id| block(id, &[unknown.clone(), unknown.clone()]);
    let mut files = vec![
        (in_module(unknown.clone()), (block::MODULE, Some(199))),
        (in_module(strange.clone()), (77, None)),
        (in_body(strange.clone()), (77, None)),
        (SampleFile { types: vec![strange.clone()], ..plain.clone() }, (77, None)),
        (SampleFile { top_level: vec![strange.clone()], ..plain.clone() }, (77, None)),
    ];
    for id in [block::ATTRIBUTE_LISTS, block::ATTRIBUTE_GROUPS, block::METADATA, block::METADATA_KINDS] {
        files.push((in_module(holding(id)), (id, Some(199))));
    }
    for id in [block::METADATA, block::VALUE_NAMES, block::ATTACHMENTS] {
        files.push((in_body(holding(id)), (id, Some(199))));
    }
    files
}

#[test]
fn what_llvm_skips_is_skipped_and_listed_once() {
    assert_eq!(skipped(&sample()), []);
    for (file, listed) in files_with_unknowns(&sample()) {
        assert_eq!(skipped(&file), [listed]);
        assert_eq!(file.read().to_string(), sample().read().to_string());
    }
}

#[test]
fn nothing_is_skipped_in_a_file_from_a_newer_release() {
    for (file, _) in files_with_unknowns(&SampleFile::by("LLVM99.1.0")) {
        let refusal = file.refusal();
        assert!(refusal.contains(": unknown ") && refusal.contains("written by LLVM99.1.0; the newest"), "{refusal}");
    }
}

#[test]
fn a_skipped_record_takes_no_id() {
    let nodes = [
        record(199, &[]),
        text_record(metadata::STRING, &[], "first"),
        record(metadata::TUPLE, &[1]),
        text_record(metadata::NAME, &[], "all"),
        record(metadata::NAMED_LIST, &[1]),
    ];
    let groups = block(block::ATTRIBUTE_GROUPS, &[record(attribute::GROUP, &[7, 1, 0, 34])]);
    let lists = block(block::ATTRIBUTE_LISTS, &[record(199, &[]), record(attribute::LIST, &[7])]);
    let mut file = SampleFile { module: vec![groups, lists, block(block::METADATA, &nodes)], ..sample() };
    file.header[6] = 1;
    file.assert_has("!0 = !{!\"first\"}");
    file.assert_has("define i32 @f(i32 zeroext %0, ptr %1) {");
}

#[test]
fn an_unknown_type_constant_or_instruction_is_refused() {
    let unknown = || record(199, &[1]);
    assert!(SampleFile { types: vec![unknown()], ..sample() }.refusal().contains("unknown record 199 in the TYPES"));
    assert!(with_variable(&[], I32, &[unknown()]).refusal().contains("unknown record 199 in the CONSTANTS"));
    assert!(SampleFile { body: vec![unknown()], ..sample() }.refusal().contains("unknown record 199 in the FUNCTION"));
}

#[test]
fn a_lazy_reader_lists_what_it_skips_in_a_body_when_it_loads_that_body() {
    let library = LazyModule::open(SampleFile { body: vec![block(77, &[])], ..sample() }.bytes()).unwrap();
    let mut reader = library.reader();
    let function = reader.find(b"f").unwrap().unwrap();
    assert_eq!(reader.module().header().skipped, []);
    reader.load(function).unwrap();
    assert_eq!(reader.module().header().skipped[0].block, 77);
}

#[test]
fn an_error_keeps_its_place_its_symbol_and_its_cause() {
    let error = crate::read(&sample().computing(function::FREEZE, &[]).bytes()).unwrap_err();
    assert_eq!((error.kind(), error.message()), (ErrorKind::Malformed, "a record is too short"));
    assert_eq!((error.symbol(), error.producer()), (Some(&b"f"[..]), Some(&b"LLVM23.1.0"[..])));
    assert_eq!(error.to_string(), alloc::format!("bit {}, in @f: a record is too short", error.bit().unwrap()));
    assert!(error.source().is_none());

    let limits = Limits::default().with(Limit::NameLength, 0);
    let error = crate::read_with(&sample().bytes(), &limits.into()).unwrap_err();
    assert_eq!(error.source().unwrap().downcast_ref::<LimitExceeded>().unwrap().limit, Limit::NameLength);

    // This is the first entry of the identification block, now with an abbreviation that was never defined.
    let mut bytes = sample().bytes();
    bytes[12] |= 0xf;
    let error = crate::read(&bytes).unwrap_err();
    let cause = error.source().unwrap().downcast_ref::<bitlathe_bitstream::Error>().unwrap();
    assert_eq!((cause.kind(), error.bit()), (bitlathe_bitstream::ErrorKind::UndefinedAbbrev, Some(96)));
}
