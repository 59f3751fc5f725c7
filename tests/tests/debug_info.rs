//! The typed views of metadata and debug info.

use bitlathe::ir::debug_info::{Type, TypeKind};
use bitlathe::ir::text::{ParseOptions, parse, parse_with};
use bitlathe::ir::{Module, Release};

const PROGRAM: &str = r#"
    @count = global i32 0, !dbg !20
    declare void @llvm.dbg.value(metadata, metadata, metadata)
    define void @draw(ptr %shape, i32 %mode) !dbg !3 !reqd_work_group_size !{i32 8, i32 4, i32 1} {
      call void @llvm.dbg.value(metadata i32 %mode, metadata !7, metadata !DIExpression()), !dbg !9
      call void @llvm.dbg.value(metadata i32 %mode, metadata !8, metadata !DIExpression()), !dbg !10
      ret void, !dbg !10
    }
    !llvm.module.flags = !{!0}
    !llvm.dbg.cu = !{!1}
    !kernels = !{!21}
    !0 = !{i32 2, !"Debug Info Version", i32 3}
    !1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, producer: "cc", isOptimized: true, globals: !{!20})
    !2 = !DIFile(filename: "draw.c", directory: "/src")
    !3 = distinct !DISubprogram(name: "draw", linkageName: "_draw", file: !2, line: 10, unit: !1, spFlags: DISPFlagDefinition,
                                type: !DISubroutineType(types: !{null, !11, !17}), retainedNodes: !{!6})
    !4 = distinct !DISubprogram(name: "clamp", file: !5, line: 1, unit: !1, spFlags: DISPFlagDefinition)
    !5 = !DIFile(filename: "util.h", directory: "/src")
    !6 = !DILocalVariable(name: "shape", arg: 1, scope: !3, type: !11)
    !7 = !DILocalVariable(name: "mode", arg: 2, scope: !3, type: !17)
    !8 = !DILocalVariable(name: "value", arg: 1, scope: !4, type: !16)
    !9 = !DILocation(line: 12, column: 5, scope: !3)
    !10 = !DILocation(line: 2, column: 3, scope: !18, inlinedAt: !9)
    !11 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !12, size: 64)
    !12 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !13)
    !13 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "shape", size: 256, elements: !{!14, !15})
    !14 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !13, baseType: !11, size: 64)
    !15 = !DIDerivedType(tag: DW_TAG_member, name: "points", scope: !13, baseType: !19, size: 192, offset: 64)
    !16 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
    !17 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "mode", size: 32, elements: !{
            !DIEnumerator(name: "ERASE", value: -1), !DIEnumerator(name: "ALL", value: 18446744073709551615, isUnsigned: true)})
    !18 = distinct !DILexicalBlock(scope: !4, file: !5, line: 1)
    !19 = !DICompositeType(tag: DW_TAG_array_type, baseType: !16, size: 192,
                           elements: !{!DISubrange(count: 3), !DISubrange(count: 2)})
    !20 = !DIGlobalVariableExpression(var: !22, expr: !DIExpression())
    !21 = !{ptr @draw, null, !"kernel"}
    !22 = distinct !DIGlobalVariable(name: "count", scope: !1, file: !2, line: 3, type: !16, isDefinition: true)
"#;

/// Sizes became references in release 21, and calls of intrinsics became records.
fn modules() -> [Module; 2] {
    [16, 22].map(|major| parse_with(PROGRAM.as_bytes(), &ParseOptions::new().release(Release::major(major))).unwrap())
}

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
}

#[test]
fn an_instruction_leads_to_its_lines_through_inlining() {
    for module in modules() {
        let body = module.body(module.find_global("draw").unwrap()).unwrap();
        let location = module.location_of(body.inst(body.insts().last().unwrap())).unwrap();
        let frames = location.frames().map(|frame| {
            let (function, file) = (frame.subprogram().unwrap(), frame.file().unwrap());
            format!("{} {}:{}:{}", text(function.name()), text(file.name()), frame.line(), frame.column())
        });
        assert_eq!(frames.collect::<Vec<_>>(), ["clamp util.h:2:3", "draw draw.c:12:5"]);
    }
}

#[test]
fn a_function_leads_to_its_parameters_and_their_types() {
    for module in modules() {
        let function = module.find_global("draw").unwrap();
        assert_eq!(module.variables_of(function).len(), 3);
        let [shape, mode] = module.parameters_of(function)[..] else { panic!("draw has two parameters") };
        assert_eq!([text(shape.name()), text(mode.name())], ["shape", "mode"]);

        let pointee = shape.ty().and_then(Type::base).unwrap();
        assert_eq!((pointee.kind(), pointee.size_in_bits()), (TypeKind::Const, Some(256)));
        let points = pointee.unqualified().unwrap().members().last().unwrap();
        assert_eq!((text(points.name()), points.offset_in_bits()), ("points", Some(64)));
        assert_eq!(points.base().unwrap().dimensions().collect::<Vec<_>>(), [Some(3), Some(2)]);

        let values: Vec<_> = mode.ty().unwrap().enumerators().map(|item| (text(item.name()), item.value())).collect();
        assert_eq!(values, [("ERASE", Some(-1)), ("ALL", Some(u64::MAX.into()))]);

        let signature = module.subprogram_of(function).unwrap().ty().unwrap();
        assert_eq!((signature.result(), signature.parameters().collect()), (None, vec![shape.ty(), mode.ty()]));
    }
}

#[test]
fn units_globals_and_plain_metadata_are_read() {
    for module in modules() {
        let (unit, function) = (module.compile_units().next().unwrap(), module.find_global("draw").unwrap());
        assert_eq!((text(unit.producer()), module.subprogram_of(function).unwrap().unit()), ("cc", Some(unit)));
        let count = module.variables_in(module.find_global("count").unwrap()).next().unwrap();
        assert_eq!(
            (count.line(), count.ty().unwrap().kind(), unit.globals().next()),
            (3, TypeKind::Signed, Some(count))
        );

        let size = module.attached(module.global(function).attachments, "reqd_work_group_size").next().unwrap();
        assert_eq!(size.operands().map(|item| item?.as_int()).collect::<Vec<_>>(), [Some(8), Some(4), Some(1)]);
        let entry: Vec<_> = module.listed("kernels").next().unwrap().operands().collect();
        let [Some(kernel), None, Some(label)] = entry[..] else { panic!("{entry:?}") };
        assert_eq!((kernel.as_global(), label.as_bytes().map(text)), (Some(function), Some("kernel")));
    }
}

#[test]
fn chains_that_form_a_cycle_end() {
    let module = parse(
        b"define void @f() {\n ret void, !dbg !0\n }
          !0 = distinct !DILocation(line: 1, scope: !2, inlinedAt: !1)
          !1 = distinct !DILocation(line: 2, scope: !2, inlinedAt: !1)
          !2 = distinct !DILexicalBlock(scope: !2)",
    )
    .unwrap();
    let (_, body) = module.bodies().next().unwrap();
    let location = module.location_of(body.inst(body.insts().next().unwrap())).unwrap();
    assert_eq!(location.frames().map(|frame| frame.line()).collect::<Vec<_>>(), [1, 2]);
    assert_eq!(location.subprogram(), None);
}

#[test]
fn a_function_leads_to_its_symbol_and_to_how_it_was_compiled() {
    for module in modules() {
        let subprogram = module.subprogram_of(module.find_global("draw").unwrap()).unwrap();
        assert_eq!(text(subprogram.linkage_name()), "_draw");
        assert!(subprogram.unit().unwrap().is_optimized());
    }
}
