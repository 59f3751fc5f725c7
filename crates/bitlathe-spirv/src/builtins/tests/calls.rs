//! The instructions for single calls of builtins.

use super::listing::{Listing, code_of_call};

/// Checks lines of the form `call => code`.
#[track_caller]
fn check(table: &str) {
    for (call, code) in table.trim().lines().map(|line| line.trim().split_once(" => ").unwrap()) {
        assert_eq!(code_of_call(call).as_deref(), Ok(code), "{call}");
    }
}

#[test]
fn the_mangled_name_chooses_the_sign() {
    check(
        "i32 @_Z3maxii(i32, i32) => s_max
         i32 @_Z3maxjj(i32, i32) => u_max
         i8 @_Z3absc(i8) => s_abs
         float @_Z3maxff(float, float) => fmax_common
         <2 x i16> @_Z8upsampleDv2_cDv2_h(<2 x i8>, <2 x i8>) => s_upsample
         i32 @_Z10atomic_minPU3AS1Vjj(ptr addrspace(1), i32) => AtomicUMin 1 0
         i32 @_Z10atomic_minPVU3AS3ii(ptr addrspace(3), i32) => AtomicSMin 2 0
         i32 @_Z21work_group_reduce_maxj(i32) => GroupUMax 2 0
         i32 @_Z29work_group_scan_exclusive_mini(i32) => GroupSMin 2 2
         float @_Z29work_group_scan_inclusive_addf(float) => GroupFAdd 2 1",
    );
}

#[test]
fn scalars_are_repeated_for_vector_overloads() {
    check(
        "<2 x float> @_Z4stepfDv2_f(float, <2 x float>) => CompositeConstruct; step
         <2 x float> @_Z5ldexpDv2_fi(<2 x float>, i32) => CompositeConstruct; ldexp
         <2 x i32> @_Z5clampDv2_jjj(<2 x i32>, i32, i32) => CompositeConstruct; CompositeConstruct; u_clamp
         float @_Z3dotff(float, float) => FMul
         float @_Z3dotDv2_fS_(<2 x float>, <2 x float>) => Dot",
    );
}

#[test]
fn true_is_one_in_a_scalar_and_all_ones_in_a_vector() {
    check(
        "i32 @_Z5isnanf(float) => IsNan; Select 1 0
         <2 x i16> @_Z10isnotequalDv2_DhS_(<2 x half>, <2 x half>) => FUnordNotEqual; Select <65535> <0>
         i32 @_Z3anyDv2_s(<2 x i16>) => SLessThan <0>; Any; Select 1 0
         i32 @_Z3alli(i32) => SLessThan 0; Select 1 0
         i1 @_Z11__spirv_AllDv2_c(<2 x i8>) => INotEqual <0>; All",
    );
}

#[test]
fn conversions_extend_by_the_sign_of_their_source() {
    check(
        "i32 @_Z12convert_uintc(i8) => SConvert
         i32 @_Z11convert_inth(i8) => UConvert
         i8 @_Z16convert_char_sati(i32) => SConvert saturated
         i32 @_Z16convert_uint_sati(i32) => SatConvertSToU
         i8 @_Z16convert_char_satm(i64) => SatConvertUToS
         i32 @_Z15convert_int_rtei(i32) => CopyObject
         i32 @_Z20convert_uint_sat_rtpf(float) => ConvertFToU saturated RTP
         float @_Z17convert_float_rtzj(i32) => ConvertUToF RTZ
         float @_Z17convert_float_rtnd(double) => FConvert RTN
         i32 @_Z32__spirv_ConvertFToS_Rint_sat_rtef(float) => ConvertFToS saturated RTE",
    );
}

#[test]
fn loads_and_stores_of_vectors_end_in_a_literal() {
    check(
        "<3 x i32> @_Z6vload3mPU3AS2Ki(i64, ptr addrspace(2)) => vloadn 3
         <16 x float> @_Z13vloada_half16mPU3AS1KDh(i64, ptr addrspace(1)) => vloada_halfn 16
         float @_Z10vload_halfmPKDh(i64, ptr) => vload_half
         void @_Z16vstore_half2_rtnDv2_dmPDh(<2 x double>, i64, ptr) => vstore_halfn_r 3
         void @_Z25__spirv_ocl_vstore_half_rfmPDhi(float, i64, ptr, i32 1) => vstore_half_r 1",
    );
}

#[test]
fn a_dimension_past_the_third_has_a_fixed_answer() {
    check(
        "i64 @_Z12get_group_idj(i32 2) => Load WorkgroupId; CompositeExtract 2
         i64 @_Z14get_local_sizej(i32) => Load WorkgroupSize; ULessThan 3; Select 0; VectorExtractDynamic; Select 1
         i64 @_Z12get_local_idj(i32) => Load LocalInvocationId; ULessThan 3; Select 0; VectorExtractDynamic; Select 0
         i64 @_Z20__spirv_GlobalSize_yv() => Load GlobalSize; CompositeExtract 1
         i32 @_Z12get_work_dimv() => Load WorkDim",
    );
    let source = "declare i64 @_Z15get_global_sizej(i32)
        define i64 @f(i64 %n) {
          %size = call i64 @_Z15get_global_sizej(i32 3)
          %sum = add i64 %n, %size
          ret i64 %sum
        }";
    assert_eq!(Listing::of(source).unwrap().code(), "IAdd 1");
}

/// In memory semantics 2 acquires, 4 releases, 8 does both and 16 is sequentially consistent. Local memory adds 256,
/// global memory 512 and images 2048. The scope 1 is the device, and 2 is the work-group.
#[test]
fn flags_orders_and_scopes_are_renumbered() {
    check(
        "void @_Z7barrierj(i32 1) => ControlBarrier 2 2 272
         void @_Z18work_group_barrierj12memory_scope(i32 6, i32 2) => ControlBarrier 2 1 2576
         void @_Z14read_mem_fencej(i32 2) => MemoryBarrier 2 514
         void @_Z22atomic_work_item_fencej12memory_order12memory_scope(i32 2, i32 3, i32 3) => MemoryBarrier 0 516
         i32 @_Z11atomic_loadPU3AS4VU7_Atomici(ptr addrspace(4)) => AtomicLoad 1 784
         i32 @_Z20atomic_load_explicitPU3AS1VU7_Atomici12memory_order(ptr addrspace(1), i32 2) => AtomicLoad 1 514
         i32 @_Z20atomic_load_explicitPU3AS1VU7_Atomici12memory_order(ptr addrspace(1), i32 3) => AtomicLoad 1 528
         i32 @_Z9get_fencePU3AS4v(ptr addrspace(4)) => GenericPtrMemSemantics; ShiftRightLogical 8
         ptr addrspace(3) @__to_local(ptr addrspace(4)) => GenericCastToPtrExplicit 4",
    );
    assert_eq!(
        code_of_call("void @_Z9mem_fencej(i32)").unwrap(),
        "BitwiseAnd 3; ShiftLeftLogical 8; BitwiseAnd 4; ShiftLeftLogical 9; BitwiseOr; BitwiseOr 8; MemoryBarrier 2"
    );
}

#[test]
fn compare_exchange_has_the_new_value_before_the_expected_one() {
    check(
        "i32 @_Z14atomic_cmpxchgPU3AS1Viii(ptr addrspace(1), i32 7, i32 9) => AtomicCompareExchange 1 0 0 9 7
         i32 @__spirv_AtomicCompareExchange(ptr, i32 2, i32 4, i32 8, i32 9, i32 7) => AtomicCompareExchange 2 8 2 9 7",
    );
    let call = "i1 @_Z30atomic_compare_exchange_strongPU3AS1VU7_AtomicfPff(ptr addrspace(1), ptr, float)";
    assert_eq!(code_of_call(call).unwrap(), "Load; Bitcast; AtomicCompareExchange 1 528 528; Store; IEqual");
}

#[test]
fn intrinsics_become_instructions() {
    check(
        "i32 @llvm.ctlz.i32(i32, i1 0) => clz
         i16 @llvm.usub.sat.i16(i16, i16) => u_sub_sat
         float @llvm.fmuladd.f32(float, float, float) => mad
         <2 x float> @llvm.powi.v2f32.i32(<2 x float>, i32) => CompositeConstruct; pown
         i64 @llvm.lround.i64.f64(double) => round; ConvertFToS
         i64 @llvm.spv.thread.id.in.group.i64(i32 1) => Load LocalInvocationId; CompositeExtract 1
         ptr @llvm.spv.generic.cast.to.ptr.explicit.p0(ptr addrspace(4)) => GenericCastToPtrExplicit 7",
    );
}

#[test]
fn a_function_that_is_named_after_an_instruction_becomes_it() {
    check(
        "void @_Z23__spirv_CopyMemorySizedPU3AS1cS0_l(ptr addrspace(1), ptr addrspace(1), i64 4) => CopyMemorySized 4
         i1 @_Z18__spirv_LogicalAndbb(i1, i1) => LogicalAnd
         <2 x float> @_Z25__spirv_VectorTimesScalarDv2_ff(<2 x float>, float) => CompositeConstruct; FMul",
    );
}

#[test]
fn reads_of_builtin_variables_find_their_lanes() {
    let source = "@__spirv_BuiltInGlobalSize = external addrspace(1) constant <3 x i64>
        define i32 @f() {
          %generic = addrspacecast ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @__spirv_BuiltInGlobalSize, i64 8)
            to ptr addrspace(4)
          %z = getelementptr i64, ptr addrspace(4) %generic, i64 1
          %low = load i32, ptr addrspace(4) %z
          ret i32 %low
        }";
    assert_eq!(Listing::of(source).unwrap().code(), "Load GlobalSize; CompositeExtract 2; UConvert");
}

#[test]
fn wrong_signatures_and_extensions_are_refused_by_name() {
    let table = "i32 @_Z3sinf(i32) => core overload
        float @_Z3sinf(float, float) => core overload
        void @_Z3sinf(float) => core overload
        i32 @_Z7barrierj(i32 1) => core overload
        i24 @_Z3clzi(i24) => core overload
        float @_Z5fractfPU3AS2f(float, ptr addrspace(2)) => core overload
        <8 x float> @_Z5crossDv8_fS_(<8 x float>, <8 x float>) => core overload
        i16 @_Z10atomic_incPU3AS1Vs(ptr addrspace(1)) => core overload
        i32 @_Z3dotDv4_hS_(<4 x i8>, <4 x i8>) => core overload
        void @_Z18work_group_barrierj12memory_scope(i32 1, i32 9) => no memory scope
        void @__spirv_MemoryBarrier(i32 1, i32 6) => not memory semantics
        float @_Z16atomic_fetch_addPU3AS1VU7_Atomicff(ptr addrspace(1), float) => cl_ext_float_atomics
        i32 @_Z20sub_group_reduce_addi(i32) => extension
        i32 @_Z28__spirv_SubgroupShuffleINTELii(i32, i32) => extension
        i32 @__read_pipe_2(ptr addrspace(1), ptr addrspace(4), i32, i32) => pipes
        ptr @_Z17get_default_queuev() => device-side enqueue";
    for (call, reason) in table.lines().map(|line| line.trim().split_once(" => ").unwrap()) {
        let (message, name) =
            (code_of_call(call).unwrap_err(), call.split(['@', '(']).find(|part| part.starts_with('_')));
        assert!([name.unwrap(), "@caller", reason].iter().all(|part| message.contains(part)), "{call}: {message}");
    }
}
