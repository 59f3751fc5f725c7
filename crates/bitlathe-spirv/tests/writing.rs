//! What is written for small modules, and what is refused. `tools/accept spirv` runs real kernels on a driver.

use bitlathe_ir::{Limit, Limits, text};
use bitlathe_spirv::{ErrorKind, Result};
use spirv::{
    Capability, Decoration, ExecutionMode, FunctionParameterAttribute, LinkageType, Op, SourceLanguage, StorageClass,
};

fn write_with(source: &str, limits: &Limits) -> Result<Vec<u8>> {
    let triple = if source.contains("target triple") { "" } else { "target triple = \"spir64\"\n" };
    let module = text::parse(format!("{triple}{source}").as_bytes()).unwrap();
    module.verify().unwrap();
    bitlathe_spirv::write(&module, limits)
}

/// A module's instructions, each with the words after its opcode.
struct Listing(Vec<(Op, Vec<u32>)>);

impl Listing {
    fn of(source: &str) -> Self {
        let bytes = write_with(source, &Limits::default()).unwrap();
        let words: Vec<u32> = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
        assert_eq!(words[..2], [spirv::MAGIC_NUMBER, 0x0001_0000]);
        let (mut rest, mut instructions) = (&words[5..], Vec::new());
        while let Some(&first) = rest.first() {
            let instruction = rest.split_off(..(first >> 16) as usize).unwrap();
            instructions.push((Op::from_u32(first & 0xFFFF).unwrap(), instruction[1..].to_vec()));
        }
        Self(instructions)
    }

    fn all(&self, op: Op) -> Vec<&[u32]> {
        self.0.iter().filter(|(found, _)| *found == op).map(|(_, operands)| &operands[..]).collect()
    }

    fn needs(&self, capability: Capability) -> bool {
        self.all(Op::Capability).contains(&&[capability as u32][..])
    }

    /// The operands of each decoration of this kind, after the kind.
    fn decorations(&self, kind: Decoration) -> Vec<&[u32]> {
        self.all(Op::Decorate).into_iter().filter(|operands| operands[1] == kind as u32).map(|it| &it[2..]).collect()
    }

    fn modes(&self) -> Vec<&[u32]> {
        self.all(Op::ExecutionMode).into_iter().map(|operands| &operands[1..]).collect()
    }
}

#[test]
fn a_capability_is_declared_only_when_it_is_used() {
    let pointed_to = Listing::of(
        "@unused = internal addrspace(1) global double 1.0
        define i1 @f(ptr %p) {
          %h = getelementptr half, ptr %p, i32 1
          %null = icmp eq ptr %h, addrspacecast (ptr addrspace(4) null to ptr)
          ret i1 %null
        }",
    );
    assert!(pointed_to.needs(Capability::Float16Buffer));
    for capability in [Capability::Float16, Capability::Float64, Capability::GenericPointer, Capability::Vector16] {
        assert!(!pointed_to.needs(capability), "{capability:?}");
    }
    assert!(Listing::of("define half @f(half %h) { ret half %h }").needs(Capability::Float16));
}

#[test]
fn blocks_follow_their_dominators_and_a_phi_names_each_predecessor_once() {
    let listing = Listing::of(
        "define i64 @f(i64 %x) {
        entry:
          br label %choose
        end:
          %r = phi i64 [ 1, %choose ], [ 1, %choose ], [ 2, %other ], [ 3, %dead ]
          ret i64 %r
        choose:
          switch i64 %x, label %other [ i64 4294967298, label %end  i64 7, label %end ]
        other:
          br label %end
        dead:
          br label %end
        }",
    );
    let switch = listing.all(Op::Switch)[0];
    assert_eq!([&switch[2..4], &switch[5..7]], [[2, 1], [7, 0]]);
    let phi = listing.all(Op::Phi)[0];
    let constant = |id| listing.all(Op::Constant).into_iter().find(|operands| operands[1] == id).unwrap()[2];
    let mut incoming: Vec<_> = phi[2..].chunks(2).map(|pair| (constant(pair[0]), pair[1])).collect();
    incoming.sort_unstable();
    assert_eq!(incoming, [(1, switch[4]), (2, switch[1])]);
    assert_eq!(listing.0[listing.0.len() - 2].0, Op::ReturnValue);
}

#[test]
fn an_initializer_with_an_address_is_a_specialisation_constant_after_its_target() {
    let listing = Listing::of(
        "@table = addrspace(2) constant [1 x ptr addrspace(2)]
            [ptr addrspace(2) getelementptr ([4 x i32], ptr addrspace(2) @numbers, i64 0, i64 3)]
        @numbers = internal addrspace(2) constant [4 x i32] zeroinitializer",
    );
    let (variables, computed) = (listing.all(Op::Variable), listing.all(Op::SpecConstantOp));
    assert_eq!(computed[0][2..], [Op::Bitcast as u32, variables[0][1]]);
    assert_eq!(computed[1][2..4], [Op::PtrAccessChain as u32, computed[0][1]]);
    assert!(listing.all(Op::Constant).iter().any(|it| it[1..] == [computed[1][4], 12, 0]));
    assert_eq!(variables[1][3], listing.all(Op::SpecConstantComposite)[0][1]);
}

#[test]
fn a_called_kernel_gets_a_thin_entry_point_that_keeps_its_name_and_modes() {
    let listing = Listing::of(
        "define spir_kernel void @one(float %x) !reqd_work_group_size !0 {
          %sum = fadd float %x, %x
          ret void
        }
        define spir_kernel void @two() !vec_type_hint !1 {
          call void @one(float 1.0)
          ret void
        }
        !0 = !{i32 8, i32 4, i32 1}
        !1 = !{<4 x float> undef, i32 0}",
    );
    let entries = listing.all(Op::EntryPoint);
    assert_eq!([entries[0][2], entries[1][2]].map(u32::to_le_bytes), [*b"one\0", *b"two\0"]);
    assert!(listing.all(Op::FunctionCall).iter().all(|call| entries.iter().all(|entry| entry[1] != call[2])));
    let (off, size) = (&[ExecutionMode::ContractionOff as u32][..], [ExecutionMode::LocalSize as u32, 8, 4, 1]);
    assert_eq!(listing.modes(), [off, &size, off, &[ExecutionMode::VecTypeHint as u32, 0x4_0005]]);
    assert!(!listing.needs(Capability::Linkage));
}

#[test]
fn the_newest_language_of_the_linked_sources_is_named() {
    let listing = Listing::of("!opencl.ocl.version = !{!0, !1, !0}\n!0 = !{i32 1, i32 2}\n!1 = !{i32 2, i32 0}");
    assert_eq!(listing.all(Op::Source), [[SourceLanguage::OpenCL_C as u32, 200_000]]);
}

#[test]
fn a_sum_that_may_be_fused_leaves_contraction_on() {
    let listing = Listing::of("define spir_kernel void @k(float %x) {\n%sum = fadd contract float %x, %x\nret void\n}");
    assert!(listing.modes().is_empty());
}

#[test]
fn a_kernel_copies_a_struct_argument_only_if_it_may_write_to_it() {
    for (access, copies) in [("%x = load i32, ptr %field", 0), ("store i32 1, ptr %field", 1)] {
        let listing = Listing::of(&format!(
            "define spir_kernel void @k(ptr byval([2 x i32]) %s) {{
              %field = getelementptr i32, ptr %s, i32 1
              {access}
              ret void
            }}"
        ));
        assert_eq!((listing.all(Op::CopyMemorySized).len(), listing.all(Op::Variable).len()), (copies, copies));
        assert_eq!(listing.decorations(Decoration::FuncParamAttr), [[FunctionParameterAttribute::ByVal as u32]]);
    }
}

#[test]
fn definitions_are_exported_and_called_declarations_imported() {
    let listing = Listing::of(
        "declare void @in()
        declare void @never()
        @too = alias void (), ptr @out
        define void @out() {\ncall void @in()\nret void\n}
        define internal void @own() {\ncall void @too()\nret void\n}",
    );
    let linked = |name: &[u8; 4], linkage| [u32::from_le_bytes(*name), linkage as u32];
    let wanted = [linked(b"out\0", LinkageType::Export), linked(b"in\0\0", LinkageType::Import)];
    assert_eq!(listing.decorations(Decoration::LinkageAttributes), wanted);
}

#[test]
fn memory_that_a_driver_would_lay_out_otherwise_is_bytes() {
    let listing = Listing::of("@flags = addrspace(1) global { i1, i24 } { i1 true, i24 -2 }");
    let constant = |&id| listing.all(Op::Constant).into_iter().find(|operands| operands[1] == id).unwrap()[2];
    let bytes: Vec<u32> = listing.all(Op::ConstantComposite)[0][2..].iter().map(constant).collect();
    assert_eq!(bytes, [1, 0, 0, 0, 0xFE, 0xFF, 0xFF, 0]);
}

#[test]
fn a_lookup_table_in_address_space_0_goes_to_constant_memory() {
    let listing = Listing::of(
        "@table = private constant [2 x i32] [i32 5, i32 7]
        define i32 @f(i32 %i) {
          %at = getelementptr [2 x i32], ptr @table, i32 0, i32 %i
          %r = load i32, ptr %at
          ret i32 %r
        }",
    );
    assert_eq!(listing.all(Op::Variable)[0][2], StorageClass::UniformConstant as u32);
}

#[test]
fn an_empty_copy_is_dropped_and_a_select_of_structs_branches() {
    let listing = Listing::of(
        "declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
        define { i32 } @f(ptr %p, i1 %c, { i32 } %a) {
          call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %p, i64 0, i1 false)
          %r = select i1 %c, { i32 } %a, { i32 } zeroinitializer
          ret { i32 } %r
        }",
    );
    assert_eq!([Op::CopyMemorySized, Op::Select, Op::Phi].map(|op| listing.all(op).len()), [0, 0, 1]);
}

#[test]
fn a_cast_between_named_address_spaces_goes_through_the_generic_one() {
    let listing = Listing::of(
        "define ptr @f(ptr addrspace(3) %p) {\n%r = addrspacecast ptr addrspace(3) %p to ptr\nret ptr %r\n}",
    );
    assert_eq!(listing.all(Op::GenericCastToPtr)[0][2], listing.all(Op::PtrCastToGeneric)[0][1]);
}

#[test]
fn a_block_is_called_directly_and_its_literal_holds_no_address() {
    let listing = Listing::of(
        "define internal void @__f_block_invoke() { ret void }
        define void @f(ptr %literal) {
          store ptr addrspace(4) addrspacecast (ptr @__f_block_invoke to ptr addrspace(4)), ptr %literal
          call void @__f_block_invoke()
          ret void
        }",
    );
    assert_eq!(listing.all(Op::Store)[0][1], listing.all(Op::ConstantNull)[0][1]);
    assert_eq!(listing.all(Op::FunctionCall)[0][2], listing.all(Op::Function)[0][1]);
}

#[test]
fn long_vectors_and_vectors_of_pointers_are_computed_lane_by_lane() {
    let listing = Listing::of(
        "define <32 x float> @f(<32 x float> %x, <2 x ptr> %bases, ptr %out) {
          %fields = getelementptr { i8, i64 }, <2 x ptr> %bases, i64 1, <2 x i32> <i32 1, i32 1>
          store <2 x ptr> %fields, ptr %out
          %r = call <32 x float> @llvm.sqrt.v32f32(<32 x float> %x)
          ret <32 x float> %r
        }",
    );
    let counts = [Op::ExtInst, Op::PtrAccessChain, Op::Store, Op::TypeVector].map(|op| listing.all(op).len());
    assert_eq!(counts, [32, 2, 2, 0]);
}

#[test]
fn what_spirv_lacks_is_refused_with_the_function_and_the_cause() {
    let others = "declare void @variadic(...)
        declare void @llvm.debugtrap()
        @private = private constant i8 1
        @one = internal addrspace(1) global ptr addrspace(1) @other
        @other = internal addrspace(1) global ptr addrspace(1) @one
        define internal void @takes(ptr %p) { ret void }";
    for (code, cause) in [
        ("call void @bad(ptr %p, i32 %n)", "recursion"),
        ("call void %p()", "indirect calls"),
        ("call void asm \"nop\", \"\"()", "inline assembly"),
        ("store ptr @takes, ptr %p", "function pointers"),
        ("call void (...) @variadic(i32 1)", "only printf"),
        ("call void @llvm.debugtrap()", "@llvm.debugtrap"),
        ("call void @takes(i32 %n)", "another type"),
        ("call void @takes(ptr @private)", "address space 0"),
        ("%x = alloca i8, i32 %n", "run-time size"),
        ("br label %again\nagain:\n%x = alloca i8\nbr label %again\nend:", "inside a loop"),
        ("%x = load i129, ptr %p", "wider than 128"),
        ("%x = load fp128, ptr %p", "no fp128"),
        ("%x = load <5 x i32>, ptr %p", "5 lanes"),
        ("%x = load <2048 x i8>, ptr %p", "2048 lanes"),
        ("%x = load ptr addrspace(9), ptr %p", "address space 9"),
        ("%x = load ptr addrspace(1), ptr addrspace(1) @one", "cycle"),
        ("%x = addrspacecast ptr %p to ptr addrspace(2)", "cannot be cast"),
        ("store i8 0, ptr addrspace(2) null", "constant memory"),
        ("%x = atomicrmw add ptr %p, i8 1 monotonic", "32 and 64 bits"),
        ("%x = va_arg ptr %p, i32", "va_arg"),
    ] {
        let source = format!("{others}\ndefine void @bad(ptr %p, i32 %n) {{\n{code}\nret void\n}}");
        let error = write_with(&source, &Limits::default()).expect_err(code);
        assert!(error.symbols().eq([b"bad"]) && error.message().contains(cause), "{code}: {error}");
        assert_eq!(error.kind(), ErrorKind::Unsupported);
    }
}

#[test]
fn other_targets_sub_group_sizes_and_oversized_modules_are_refused() {
    let refusal = |source: &str, limits| write_with(source, &limits).unwrap_err().to_string();
    assert!(refusal("target triple = \"nvptx64-nvidia-cuda\"", Limits::default()).contains("nvptx64"));
    let sub_groups = "define spir_kernel void @k() !intel_reqd_sub_group_size !{i32 8} { ret void }";
    assert!(refusal(sub_groups, Limits::default()).contains("@k: SPIR-V 1.0 cannot require a size of sub-group"));
    let long = format!("@text = addrspace(2) constant [65533 x i8] c\"{}\"", "a".repeat(65533));
    assert!(refusal(&long, Limits::default()).contains("@text: SPIR-V allows at most 65535 words"));
    let padded = |n| format!("@g{n} = addrspace(1) global {{ i1, [60000 x i8] }} {{ i1 1, [60000 x i8] undef }}\n");
    assert!(refusal(&(0..70).map(padded).collect::<String>(), Limits::default()).contains("bytes in all"));
    let wide = "define i128 @f(i128 %x) {\n%y = mul i128 %x, %x\nret i128 %y\n}";
    assert!(refusal(wide, Limits::default().with(Limit::Expansion, 10)).contains("expansion limit"));
}
