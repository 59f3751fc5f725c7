//! The expected figures are those that llc 22 and ptxas 12 give for the same modules.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use bitlathe_ir::Module;
use bitlathe_ir::text::parse;

use super::{describe_kernels, kernels};

const NVPTX: &str = "nvptx64-nvidia-cuda";
const AMDGPU: &str = "amdgcn-amd-amdhsa";

fn module(triple: &str, text: &str) -> Module {
    parse(format!("target triple = \"{triple}\"\n{text}").as_bytes()).unwrap()
}

/// Each argument of the first kernel as `offset+size`, with `?` for what is unknown.
fn places(triple: &str, text: &str) -> String {
    let module = module(triple, text);
    let shown = |number: Option<u64>| number.map_or("?".into(), |number| format!("{number}"));
    let arguments = &describe_kernels(&module)[0].arguments;
    arguments.iter().map(|it| format!("{}+{}", shown(it.offset), shown(it.size))).collect::<Vec<_>>().join(" ")
}

fn shared(triple: &str, text: &str) -> Vec<(Option<u64>, Option<bool>)> {
    describe_kernels(&module(triple, text)).iter().map(|it| (it.shared_memory, it.dynamic_shared_memory)).collect()
}

fn max_threads(triple: &str, text: &str) -> Vec<Option<u64>> {
    describe_kernels(&module(triple, text)).iter().map(|kernel| kernel.max_threads).collect()
}

#[test]
fn quantum_and_shader_entry_points_are_kernels() {
    let module = module(
        "",
        r#"
        define void @helper() { ret void }
        define void @qir() "entry_point" { ret void }
        define void @dxil() { ret void }
        define void @metal() { ret void }
        declare void @elsewhere() "entry_point"
        !air.kernel = !{!0}
        !dx.entryPoints = !{!1, !2}
        !0 = !{ptr @metal, !{}, !{}, !{!"air.max_work_group_size", i32 96}}
        !1 = !{null, !"", null, null, null}
        !2 = !{ptr @dxil, !"dxil", null, null, !{i32 0, i64 4, i32 4, !{i32 8, i32 2, i32 1}}}"#,
    );
    let names: Vec<_> = kernels(&module).into_iter().map(|kernel| module.global_name(kernel)).collect();
    assert_eq!(names, [&b"qir"[..], b"dxil", b"metal"]);
    let described = describe_kernels(&module);
    assert_eq!((described[1].work_group_size, described[2].max_threads), (Some([8, 2, 1]), Some(96)));
}

#[test]
fn nvptx_arguments_follow_their_ptx_parameters() {
    let kernel = |parameters| places(NVPTX, &format!("define ptx_kernel void @k({parameters}) {{ ret void }}"));
    assert_eq!(kernel("i1, <3 x float>, half, ptr align 64, i128"), "0+1 16+16 32+2 40+8 48+16");
    assert_eq!(kernel("i8, ptr byval({i8, i16}) align 1, ptr byval(i8) align 32"), "0+1 2+4 32+1");
    assert_eq!(kernel("i8, ptr alignstack(8) byval(i32) align 16, <64 x float>"), "0+1 8+4 128+256");
    assert_eq!(kernel("i8, i24, i32"), "0+1 ?+? ?+4");
    assert_eq!(places(NVPTX, "define internal ptx_kernel void @k(i8, {i8, i16}) { ret void }"), "0+1 16+4");
    assert_eq!(places("nvptx-nvidia-cuda", "define ptx_kernel void @k(i8, ptr) { ret void }"), "0+1 4+4");
}

#[test]
fn amdgpu_arguments_follow_their_types_under_either_name_of_the_target() {
    let text = "define amdgpu_kernel void @k(i1, i24, ptr addrspace(3), ptr addrspace(4) byref([3 x i8]) align 16,
        <3 x i16>, ptr addrspace(1) align 64) { ret void }";
    for triple in [AMDGPU, "amdgpu9.0a-amd-amdhsa"] {
        assert_eq!(places(triple, text), "0+1 4+4 8+4 16+3 24+8 32+8");
        assert_eq!(shared(triple, text), [(Some(0), Some(true))]);
    }
}

#[test]
fn nothing_is_guessed_for_another_target() {
    let text = "define spir_kernel void @k(i32) { ret void }";
    assert_eq!((places("spir64", text).as_str(), shared("spir64", text)[0]), ("?+?", (None, None)));
}

#[test]
fn shared_variables_are_found_through_calls_pointers_and_expressions() {
    let text = |convention| {
        format!(
            "
        @near = internal addrspace(3) global [4 x i32] undef, align 16
        @far = internal addrspace(3) global [8 x i32] undef, align 16
        @pointed = internal addrspace(3) global [16 x i32] undef, align 16
        @pool = external addrspace(3) global [0 x i32]
        @sized = external addrspace(3) global [4 x i32]
        @table = addrspace(1) global ptr @target
        define void @target() {{ store volatile i32 0, ptr addrspace(3) @pointed  ret void }}
        define void @even() {{ call void @odd()  ret void }}
        define void @odd() {{ store volatile i32 0, ptr addrspace(3) @far  call void @even()  ret void }}
        define {convention} void @direct() {{
          store volatile i32 0, ptr getelementptr (i32, ptr addrspacecast (ptr addrspace(3) @near to ptr), i32 1)
          call void @even()
          ret void
        }}
        define {convention} void @indirect(ptr %f) {{ call void %f()  ret void }}
        define {convention} void @dynamic() {{ store volatile i32 0, ptr addrspace(3) @pool  ret void }}
        define {convention} void @unlinked() {{ store volatile i32 0, ptr addrspace(3) @sized  ret void }}"
        )
    };
    let expected = [(Some(48), Some(false)), (Some(64), Some(false)), (Some(0), Some(true)), (None, Some(false))];
    assert_eq!(shared(NVPTX, &text("ptx_kernel")), expected);
    assert_eq!(shared(AMDGPU, &text("amdgpu_kernel")), expected);
}

#[test]
fn each_back_end_pads_shared_variables_in_its_own_way() {
    let text = |convention| {
        format!(
            "
        @flag = internal addrspace(3) global i8 undef
        @row = internal addrspace(3) global [3 x i32] undef, align 16
        define {convention} void @k() {{
          store volatile i8 0, ptr addrspace(3) @flag
          store volatile i8 0, ptr addrspace(3) @row
          ret void
        }}"
        )
    };
    assert_eq!(shared(NVPTX, &text("ptx_kernel"))[0].0, Some(28));
    assert_eq!(shared(AMDGPU, &text("amdgpu_kernel"))[0].0, Some(16));
}

#[test]
fn bounds_are_read_in_every_spelling() {
    let nvptx = r#"
        define ptx_kernel void @new() "nvvm.maxntid"="64,4" { ret void }
        define ptx_kernel void @exact() "nvvm.reqntid"="8,8" "nvvm.maxntid"="128" { ret void }
        define void @old() { ret void }
        define ptx_kernel void @broken() "nvvm.maxntid"="many" { ret void }
        !nvvm.annotations = !{!0, !1}
        !0 = !{ptr @old, !"kernel", i32 1, !"maxntidx", i32 16}
        !1 = !{ptr @old, !"maxntidz", i32 2}"#;
    assert_eq!(max_threads(NVPTX, nvptx), [Some(256), Some(64), Some(32), None]);
    let amdgpu = r#"
        define amdgpu_kernel void @range() "amdgpu-flat-work-group-size"="64,128" { ret void }
        define amdgpu_kernel void @backwards() "amdgpu-flat-work-group-size"="128,64" { ret void }"#;
    assert_eq!(max_threads(AMDGPU, amdgpu), [Some(128), None]);
}

#[test]
fn many_kernels_above_one_long_chain_of_calls_stay_within_the_budget() {
    const COUNT: usize = 3000;
    let links = (0..COUNT).map(|n| format!("define void @f{n}() {{ call void @f{}()  ret void }}\n", n + 1));
    let kernels = (0..COUNT).map(|n| format!("define ptx_kernel void @k{n}() {{ call void @f0()  ret void }}\n"));
    let end = format!(
        "@v = addrspace(3) global i32 undef  define void @f{COUNT}() {{ store i32 0, ptr addrspace(3) @v  ret void }}"
    );
    let text: String = links.chain(kernels).chain([end]).collect();
    assert_eq!(shared(NVPTX, &text), [(Some(4), Some(false)); COUNT]);
}
