//! The parser and the mangler against names that Clang wrote, and against each other.

use alloc::vec::Vec;

use proptest::prelude::*;

use super::*;

fn parse(symbol: &[u8]) -> Result<MangledSignature, MangledNameError> {
    MangledSignature::parse(symbol, Language::OpenCl)
}

#[test]
fn an_unspelled_address_space_takes_a_substitution_in_opencl_only() {
    for (symbol, language) in [(b"_Z1fPiPfS2_", Language::OpenCl), (b"_Z1fPiPfS0_", Language::C)] {
        let signature = MangledSignature::parse(symbol, language).unwrap();
        assert_eq!(signature.parameters()[1], signature.parameters()[2]);
        assert_eq!(signature.mangle(), symbol);
    }
}

#[test]
fn names_from_clang_print_as_they_were() {
    for symbol in [
        "_Z12get_work_dimv",
        "_ZL6helperf.12",
        "_Z8lgamma_rDv8_DhPU3AS1Dv8_i",
        "_Z1f14ocl_image2d_roS_11ocl_samplerS0_9ocl_eventS1_12ocl_clkeventS2_",
        "_Z1gPU3AS1VU7_AtomiciS1_PU3AS3VS_PiS5_PU3AS1KDv4_fPU3AS1S6_8ocl_pipeSB_",
        "_Z1hPU3AS4PU3AS1iS0_PU3AS4rPU3AS4KiPA4_S_S8_",
        "_Z4copyPU7CLlocalDv16_lPU8CLglobalKS_m9ocl_event",
    ] {
        assert_eq!(parse(symbol.as_bytes()).unwrap().mangle(), symbol.as_bytes(), "{symbol}");
    }
}

#[test]
fn a_substitution_is_the_type_it_stands_for() {
    let signature = parse(b"_Z1fPU3AS1cS0_PS_").unwrap();
    let [first, second, third] = *signature.parameters() else { panic!("{signature:?}") };
    assert_eq!((first, first), (second, third));
}

#[test]
fn substitutions_count_in_base_36() {
    let mut signature = MangledSignature::new("f");
    let ids: Vec<_> = (0..38).map(|n| signature.intern(Parameter::Named(alloc::format!("t{n}").into()))).collect();
    ids.iter().chain(&ids[35..]).for_each(|&id| signature.push(id));
    assert!(signature.mangle().ends_with(b"3t37SY_SZ_S10_"));
}

#[test]
fn other_symbols_are_refused_with_their_place() {
    for (symbol, offset) in [("main", 0), ("_Z1f", 4), ("_Z9f", 0), ("_Z1fS_", 4), ("_Z1fPFvvE", 5), ("_ZN1a1bEv", 0)] {
        assert_eq!(parse(symbol.as_bytes()).unwrap_err(), MangledNameError::Unrecognized(offset), "{symbol}");
    }
    let deep = alloc::format!("_Z1f{}i", "P".repeat(100_000));
    assert!(matches!(parse(deep.as_bytes()), Err(MangledNameError::TooDeep(_))));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn printing_is_stable(symbol in "_Z1f((PK?|PU3AS1V?|Dv4_|A2_|PU7_Atomic){0,4}(i|Dh|1a|S_|S[0-3]_)){1,6}") {
        if let Ok(first) = parse(symbol.as_bytes()) {
            let second = parse(&first.mangle()).unwrap();
            prop_assert_eq!(first.parameters(), second.parameters());
            prop_assert_eq!(first.mangle(), second.mangle());
        }
    }
}
