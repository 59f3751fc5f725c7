//! Each kind of evidence for a release, in a file that has nothing else after release 15.

use alloc::vec;

use bitlathe_bitstream::{Abbrev, Encoding, Writer};
use bitlathe_ir::{AttrKind, Release, Shape};

use crate::LazyModule;
use crate::codes::{attribute, block, constant, function, module, ty};
use crate::container::MAGIC;
use crate::testing::type_id::{ADDED, FLOAT, I32, PTR};
use crate::testing::{SampleFile, block, record, text_record};

fn sample() -> SampleFile {
    SampleFile::by("Vendor_7.0")
}

#[track_caller]
fn assert_release(file: SampleFile, major: u8) {
    let (module, library) = (file.read(), LazyModule::open(file.bytes()).unwrap());
    assert!(module.header().release_is_inferred);
    assert_eq!([module.dialect().release(), library.dialect().release()], [Release::major(major); 2]);
}

#[test]
fn flags_and_operations_tell_the_release() {
    let (add, or, ult, uitofp) = (0, 11, 36, 5);
    assert_release(sample().computing(function::BINARY, &[2, 2, add, 1]), 15);
    assert_release(sample().computing(function::BINARY, &[2, 2, or, 1]), 18);
    assert_release(sample().computing(function::COMPARE, &[2, 2, ult, 1]), 20);
    assert_release(sample().computing(function::CAST, &[2, FLOAT, uitofp, 4]), 23);
    assert_release(sample().computing(function::ATOMIC_RMW, &[1, 2, 15, 0, 2, 1, 3]), 16);
    assert_release(sample().computing(function::ATOMIC_RMW, &[1, 2, 32, 0, 2, 1, 3]), 23);
}

#[test]
fn the_type_of_a_forward_reference_is_not_taken_for_an_operation() {
    let (ahead, or) = (u32::MAX.into(), 11);
    let with_flags = |flags| sample().computing(function::BINARY, &[ahead, I32, 2, or, flags]);
    assert_release(with_flags(0).computing(function::FREEZE, &[3]), 15);
    assert_release(with_flags(1).computing(function::FREEZE, &[3]), 18);
}

#[test]
fn types_attributes_constants_and_debug_info_tell_the_release() {
    let in_module = |item| SampleFile { module: vec![item], ..sample() };
    let group = |attr: &[u64]| block(block::ATTRIBUTE_GROUPS, &[record(attribute::GROUP, &[&[1, 2], attr].concat())]);
    assert_release(SampleFile { types: vec![record(ty::BYTE, &[8])], ..sample() }, 23);
    assert_release(in_module(group(&[0, AttrKind::DEAD_ON_RETURN.code()])), 21);
    assert_release(in_module(group(&[1, AttrKind::DEAD_ON_RETURN.code(), 8])), 23);
    assert_release(in_module(text_record(module::ASM_PROPERTY, &[], "target_cpu\0x280")), 23);

    let gep = [record(constant::SET_TYPE, &[PTR]), record(constant::GEP, &[I32, 0, PTR, 0])];
    assert_release(in_module(block(block::CONSTANTS, &gep)), 19);
    let basic_type = |len| block(block::METADATA, &[record(Shape::BASIC_TYPE.code(), &vec![0; len])]);
    assert_release(in_module(basic_type(7)), 15);
    assert_release(in_module(basic_type(9)), 22);
}

#[test]
fn zeros_that_pad_a_global_tell_nothing() {
    let padded = |preferred_align| {
        let mut file = sample();
        file.header.resize(21, 0);
        file.header.push(preferred_align);
        file
    };
    assert_release(padded(0), 15);
    assert_release(padded(5), 23);
}

#[test]
fn the_signature_of_an_intrinsic_tells_the_release() {
    let declaring = |params: &[u64]| {
        let signature = record(ty::FUNCTION, &[&[0, ADDED], params].concat());
        let types = vec![record(ty::VOID, &[]), record(ty::INTEGER, &[64]), signature];
        let lifetime_start = record(module::FUNCTION, &[3, 22, ADDED + 2, 0, 1, 0, 0, 0, 0, 0]);
        SampleFile { types, module: vec![lifetime_start], ..sample() }
    };
    assert_release(declaring(&[ADDED + 1, PTR]), 15);
    assert_release(declaring(&[PTR]), 22);
}

#[test]
fn a_late_blockinfo_does_not_apply_to_the_blocks_before_it() {
    let mut out = Writer::new(MAGIC);
    out.block(block::MODULE, 3, |out| {
        out.block(block::TYPES, 4, |out| {
            let own = out.define(Abbrev::new(ty::TOKEN, &[]));
            out.record_using(&[own], ty::TOKEN, &[]);
        });
        out.block_info(|share| share(block::TYPES, Abbrev::new(ty::BYTE, &[Encoding::Fixed(8)])));
    });
    assert_eq!(crate::read(&out.finish()).unwrap().dialect().release(), Release::new(3, 8));
}
