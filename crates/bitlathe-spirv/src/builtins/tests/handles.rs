//! Images, samplers and events, in each of their spellings.

use alloc::format;
use alloc::vec::Vec;

use spirv::{Op, Word};

use super::listing::Listing;

/// The dimension, depth, arrayed flag and access qualifier of each image type.
fn images(listing: &Listing) -> Vec<[Word; 4]> {
    listing.all(Op::TypeImage).map(|image| [image[2], image[3], image[4], image[8]]).collect()
}

/// The addressing mode, normalisation and filter of each constant sampler.
fn samplers(listing: &Listing) -> Vec<&[Word]> {
    listing.all(Op::ConstantSampler).map(|sampler| &sampler[2..]).collect()
}

#[test]
fn every_spelling_gives_the_same_module() {
    for (image, sampler) in [
        (r#"target("spirv.Image", void, 1, 1, 0, 0, 0, 0, 0)"#, r#"target("spirv.Sampler")"#),
        ("%opencl.image2d_depth_ro_t addrspace(1)*", "%opencl.sampler_t addrspace(2)*"),
        ("ptr addrspace(1)", "ptr addrspace(2)"),
    ] {
        let read = "@_Z11read_imagef20ocl_image2d_depth_ro11ocl_samplerDv2_i";
        let listing = Listing::of(&format!(
            "%opencl.image2d_depth_ro_t = type opaque
             %opencl.sampler_t = type opaque
             declare {sampler} @__translate_sampler_initializer(i32)
             declare float {read}({image}, {sampler}, <2 x i32>)
             define float @f({image} %image, <2 x i32> %at) {{
               %sampler = call {sampler} @__translate_sampler_initializer(i32 39)
               %depth = call float {read}({image} %image, {sampler} %sampler, <2 x i32> %at)
               ret float %depth
             }}"
        ))
        .unwrap();
        assert_eq!(listing.code(), "SampledImage; ImageSampleExplicitLod; CompositeExtract 0", "{image}");
        assert_eq!(images(&listing), [[1, 1, 0, 0]], "{image}");
        assert_eq!(samplers(&listing), [[3, 1, 1]], "{image}");
    }
}

#[test]
fn a_type_is_carried_through_calls_and_stack_slots() {
    let listing = Listing::of(
        r#"declare i32 @_Z23get_image_channel_order20ocl_image1d_array_wo(ptr addrspace(1))
        define internal i32 @order(ptr %slot) {
          %image = load ptr addrspace(1), ptr %slot
          %order = call i32 @_Z23get_image_channel_order20ocl_image1d_array_wo(ptr addrspace(1) %image)
          ret i32 %order
        }
        define spir_kernel void @k(ptr addrspace(1) %used, ptr addrspace(1) %unused)
            !kernel_arg_base_type !0 !kernel_arg_access_qual !1 {
          %slot = alloca ptr addrspace(1)
          store ptr addrspace(1) %used, ptr %slot
          call i32 @order(ptr %slot)
          ret void
        }
        !0 = !{!"unknown", !"image3d_t"}
        !1 = !{!"write_only", !"read_write"}"#,
    )
    .unwrap();
    assert_eq!(images(&listing), [[0, 0, 1, 1], [2, 0, 0, 2]]);
    assert!(listing.code().starts_with("Load; ImageQueryOrder; IAdd 4272"), "{}", listing.code());
}

#[test]
fn spir_1_2_has_integer_samplers_and_no_access_in_its_types() {
    let listing = Listing::of(
        "%opencl.image1d_t = type opaque
         @stored = internal addrspace(2) constant i32 18
         declare <4 x i32> @_Z11read_imagei11ocl_image1d11ocl_sampleri(%opencl.image1d_t addrspace(1)*, i32, i32)
         declare void @_Z12write_imagei11ocl_image1diDv4_i(%opencl.image1d_t addrspace(1)*, i32, <4 x i32>)
         define void @f(%opencl.image1d_t addrspace(1)* %in, %opencl.image1d_t addrspace(1)* %out) {
           %sampler = load i32, i32 addrspace(2)* @stored
           call <4 x i32> @_Z11read_imagei11ocl_image1d11ocl_sampleri(%opencl.image1d_t addrspace(1)* %in, i32 %sampler, i32 0)
           %pixel = call <4 x i32> @_Z11read_imagei11ocl_image1d11ocl_sampleri(%opencl.image1d_t addrspace(1)* %in, i32 20, i32 0)
           call void @_Z12write_imagei11ocl_image1diDv4_i(%opencl.image1d_t addrspace(1)* %out, i32 0, <4 x i32> %pixel)
           ret void
         }",
    )
    .unwrap();
    assert_eq!(images(&listing), [[0, 0, 0, 0], [0, 0, 0, 1]]);
    assert_eq!(samplers(&listing), [[2, 0, 0], [1, 0, 0]]);
}

#[test]
fn events_in_an_array_are_found() {
    let copy = "@_Z21async_work_group_copyPU3AS3Dv4_fPU3AS1KS_m9ocl_event";
    let listing = Listing::of(&format!(
        "declare ptr {copy}(ptr addrspace(3), ptr addrspace(1), i64, ptr)
         declare void @_Z17wait_group_eventsiP9ocl_event(i32, ptr)
         define void @f(ptr addrspace(3) %to, ptr addrspace(1) %from) {{
           %events = alloca [2 x ptr]
           %event = call ptr {copy}(ptr addrspace(3) %to, ptr addrspace(1) %from, i64 5, ptr null)
           store ptr %event, ptr %events
           call void @_Z17wait_group_eventsiP9ocl_event(i32 1, ptr %events)
           ret void
         }}"
    ))
    .unwrap();
    assert_eq!(listing.code(), "Variable; GroupAsyncCopy 2 5 1; Store; GroupWaitEvents 2 1");
    assert_eq!(listing.all(Op::TypeArray).next().unwrap()[1], listing.all(Op::TypeEvent).next().unwrap()[0]);
    assert_eq!(listing.all(Op::TypeVector).next().unwrap()[2], 4);
}

#[test]
fn the_size_of_a_volume_ends_in_zero() {
    let listing = Listing::of(
        "declare <4 x i32> @_Z13get_image_dim14ocl_image3d_ro(ptr addrspace(1))
         define <4 x i32> @f(ptr addrspace(1) %image) {
           %size = call <4 x i32> @_Z13get_image_dim14ocl_image3d_ro(ptr addrspace(1) %image)
           ret <4 x i32> %size
         }",
    );
    assert_eq!(listing.unwrap().code(), "ImageQuerySizeLod 0; VectorShuffle <0> 0 1 2 3");
}

#[test]
fn what_cannot_be_typed_is_refused() {
    let refusal = |parameter: &str, [ty, access]: [&str; 2], code: &str| {
        let source = format!(
            r#"declare i32 @_Z15get_image_width14ocl_image1d_ro(ptr addrspace(1))
            define spir_kernel void @k({parameter} %it, ptr addrspace(1) %out)
                !kernel_arg_base_type !0 !kernel_arg_access_qual !1 {{
              {code}
              ret void
            }}
            !0 = !{{!"{ty}", !"int*"}}
            !1 = !{{!"{access}", !"none"}}"#
        );
        Listing::of(&source).err().unwrap()
    };
    let (pointer, image) = ("ptr addrspace(1)", ["image2d_t", "read_only"]);
    let width = "call i32 @_Z15get_image_width14ocl_image1d_ro(ptr addrspace(1) %it)";
    for (message, reason) in [
        (refusal(pointer, ["picture", "read_only"], ""), "cannot be found"),
        (refusal(pointer, image, width), "different types"),
        (refusal(pointer, image, "load i32, ptr addrspace(1) %it"), "is cast to"),
        (refusal("i32", ["sampler_t", "none"], "store i32 %it, ptr addrspace(1) %out"), "is cast to"),
        (refusal(pointer, ["image2d_msaa_t", "read_only"], ""), "extension"),
        (refusal("ptr", ["queue_t", "none"], ""), "device-side enqueue"),
    ] {
        assert!(message.contains("@k") && message.contains(reason), "{message}");
    }
}
