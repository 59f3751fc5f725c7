//! Bitcode that no tool at hand writes: corpus files with records changed, and the forms of releases before 5.

use std::fs;

use bitlathe::bitcode::{CachedModule, LazyModule};
use bitlathe::passes::Linker;
use bitlathe::{ErrorKind, Input, Job, Library, Release};
use bitlathe_bitstream::{Abbrev, BlockInfo, Cursor, Entry, Writer};
use bitlathe_tests::corpus;

const MODULE: u32 = 8;
const ATTRIBUTE_GROUPS: u32 = 10;
const CONSTANTS: u32 = 11;
const FUNCTION: u32 = 12;
const IDENTIFICATION: u32 = 13;
const METADATA: u32 = 15;
const TYPES: u32 = 17;
const SYMTAB: u32 = 25;

/// A stream as a tree, without its abbreviations.
enum Item {
    Record { code: u32, operands: Vec<u64>, blob: Vec<u8> },
    Block { id: u32, items: Vec<Item> },
}

fn record(code: u32, operands: impl IntoIterator<Item = u64>) -> Item {
    Item::Record { code, operands: operands.into_iter().collect(), blob: Vec::new() }
}

fn unpack(bytes: &[u8], mut cursor: Cursor<'_>) -> Vec<Item> {
    fn block(bytes: &[u8], cursor: &mut Cursor<'_>, mut info: BlockInfo) -> Vec<Item> {
        let (mut items, mut operands) = (Vec::new(), Vec::new());
        loop {
            match cursor.next(&mut operands).unwrap() {
                Entry::End => return items,
                Entry::Record(code) => {
                    let blob = bytes[cursor.take_blob()].to_vec();
                    items.push(Item::Record { code, operands: operands.clone(), blob });
                }
                Entry::Block(header) if header.id() == BlockInfo::BLOCK_ID => {
                    info = BlockInfo::read(bytes, header).unwrap();
                }
                Entry::Block(header) if header.id() == SYMTAB => {}
                Entry::Block(header) => {
                    let inner = block(bytes, &mut Cursor::enter(bytes, header, &info), info.clone());
                    items.push(Item::Block { id: header.id(), items: inner });
                }
            }
        }
    }
    block(bytes, &mut cursor, BlockInfo::default())
}

fn pack(out: &mut Writer, items: &[Item]) {
    for item in items {
        match item {
            Item::Block { id, items } => out.block(*id, 4, |out| pack(out, items)),
            Item::Record { code, operands, blob } if blob.is_empty() => out.record(*code, operands),
            Item::Record { code, operands, blob } => {
                let encodings = vec![bitlathe_bitstream::Encoding::Vbr(6); operands.len()];
                let abbrev = out.define(Abbrev::new(*code, &encodings).with_blob());
                out.record_with_blob(&abbrev, *code, operands, blob);
            }
        }
    }
}

/// The first block with each id of `path`, one inside the other.
fn block_at<'a>(mut items: &'a mut Vec<Item>, path: &[u32]) -> &'a mut Vec<Item> {
    for wanted in path {
        let inner = items.iter_mut().find_map(|item| match item {
            Item::Block { id, items } if id == wanted => Some(items),
            _ => None,
        });
        items = inner.expect("the sample has this block");
    }
    items
}

fn first_record(items: &mut [Item], wanted: u32) -> &mut Vec<u64> {
    let found = items.iter_mut().find_map(|item| match item {
        Item::Record { code, operands, .. } if *code == wanted => Some(operands),
        _ => None,
    });
    found.expect("the sample has this record")
}

/// The sample of release 22, signed by `producer`, after `change` to the block at `path`.
fn sample(producer: &str, path: &[u32], change: impl FnOnce(&mut Vec<Item>)) -> Vec<u8> {
    let bytes = fs::read(corpus("releases/sample-22.bc")).unwrap();
    let mut items = unpack(&bytes, Cursor::top_level(&bytes));
    *first_record(block_at(&mut items, &[IDENTIFICATION]), 1) = producer.bytes().map(u64::from).collect();
    change(block_at(&mut items, path));
    let mut out = Writer::new(*b"BC\xC0\xDE");
    pack(&mut out, &items);
    out.finish()
}

#[track_caller]
fn assert_unknown(path: &[u32], change: impl FnOnce(&mut Vec<Item>), words: &str) {
    let error = Job::new().rewrite(Input::new("new.bc", sample("LLVM99.1.0", path, change))).unwrap_err();
    let message = error.to_string();
    for part in ["new.bc", "bit ", words, "LLVM99.1.0", "newest supported release is LLVM 23"] {
        assert!(message.contains(part), "{part:?} is not in {message:?}");
    }
    assert_ne!(error.kind(), ErrorKind::Malformed);
}

#[test]
fn a_newer_release_is_read_while_its_records_are_known() {
    let newer = bitlathe::read(&sample("LLVM99.1.0", &[], |_| {})).unwrap();
    let known = bitlathe::read(&sample("LLVM22.1.0", &[], |_| {})).unwrap();
    assert_eq!(newer.dialect().release(), Release::major(99));
    assert_eq!(newer.globals().len(), known.globals().len());
    assert!(newer.bodies().map(|(_, body)| body.inst_count()).eq(known.bodies().map(|(_, body)| body.inst_count())));

    let again = bitlathe::read(&bitlathe::write(&newer).unwrap()).unwrap();
    assert_eq!(again.header().producer.as_deref(), Some(&b"LLVM99.1.0"[..]));
}

#[test]
fn an_unknown_record_is_named_in_every_block() {
    let paths: [&[u32]; 5] =
        [&[MODULE], &[MODULE, TYPES], &[MODULE, CONSTANTS], &[MODULE, METADATA], &[MODULE, FUNCTION]];
    for path in paths {
        assert_unknown(path, |items| items.push(record(199, [1])), "unknown record 199");
    }
}

#[test]
fn an_unknown_block_or_attribute_is_named() {
    assert_unknown(&[MODULE], |items| items.push(Item::Block { id: 77, items: Vec::new() }), "block 77");
    assert_unknown(&[MODULE, ATTRIBUTE_GROUPS], |items| first_record(items, 3).extend([0, 200]), "attribute 200");
}

#[test]
fn an_unknown_field_is_never_copied_or_dropped() {
    let (function, store, basic_type) = (8, 44, 15);
    assert_unknown(&[MODULE], |items| first_record(items, function).extend([0, 1]), "unknown field");
    assert_unknown(&[MODULE, FUNCTION], |items| first_record(items, store).push(1), "unknown field");
    assert_unknown(&[MODULE, METADATA], |items| first_record(items, basic_type).extend([0, 0, 0, 1]), "DIBasicType");
}

#[test]
fn a_link_does_not_meet_an_unknown_record_in_a_function_that_it_leaves() {
    let bytes = sample("LLVM99.1.0", &[MODULE], |items| {
        let Some(Item::Block { items, .. }) =
            items.iter_mut().rfind(|item| matches!(item, Item::Block { id: FUNCTION, .. }))
        else {
            panic!("the sample has bodies");
        };
        items.push(record(199, [1]));
    });
    let library = Library::open(Input::new("new.bc", bytes)).unwrap();
    let taking = |name: &str| {
        let program = format!("@wanted = global ptr @{name}\ndeclare void @{name}()");
        Job::new().link([Input::new("program", program)], [&library])
    };
    taking("sum").unwrap();
    assert!(taking("guarded").unwrap_err().to_string().contains("in @guarded: unknown record 199"));
}

#[test]
fn a_vendors_file_has_the_release_that_its_records_need() {
    let module = bitlathe::read(&sample("APPLE_1_1700.0.13.5_0", &[], |_| {})).unwrap();
    assert!(module.header().release_is_inferred);
    assert_eq!(module.dialect().release(), Release::major(22));
}

/// Text that means the same in every release, with each record that was later replaced.
const TIMELESS: &str = r#"
%pair = type { i32, [2 x float] }
@table = internal constant %pair { i32 7, [2 x float] [float 1.0, float 2.0] }, align 4
@second = global float* getelementptr inbounds (%pair, %pair* @table, i32 0, i32 1, i32 1)
@other_name = alias float (float*, i32), float (float*, i32)* @pick

define float @pick(float* nocapture %values, i32 %index) nounwind {
entry:
  %slot = alloca i32, align 4
  store i32 %index, i32* %slot, align 4, !note !0
  %old = atomicrmw add i32* %slot, i32 1 seq_cst
  switch i32 %old, label %load [ i32 3, label %done ]
load:
  %place = getelementptr inbounds float, float* %values, i32 %index
  %value = load float, float* %place, align 4
  %lanes = insertelement <2 x float> undef, float %value, i32 %index
  %lane = extractelement <2 x float> %lanes, i32 0
  %again = tail call float @pick(float* %values, i32 %old)
  br label %done
done:
  %result = phi float [ 0.0, %entry ], [ %lane, %load ]
  ret float %result
}

!all = !{!0}
!0 = !{i32 1, !"text", null, float (float*, i32)* @pick}
"#;

#[test]
fn each_release_before_5_is_written_in_its_own_forms_and_read_back() {
    let mut module = Job::new().release(Release::major(14)).read(Input::new("", TIMELESS)).unwrap().module;
    module.header_mut().source_filename = None;
    let text = module.to_string();
    for release in (2..=9).map(|minor| Release::new(3, minor)).chain([Release::major(4)]) {
        module.set_dialect(bitlathe::ir::Dialect::new(release));
        let bytes = bitlathe::write(&module).unwrap();
        let again = bitlathe::read(&bytes).unwrap();
        assert_eq!(again.dialect().release(), release);
        assert_eq!(again.to_string(), text, "{release}");

        let mut items = unpack(&bytes, Cursor::top_level(&bytes));
        let body = block_at(&mut items, &[MODULE, FUNCTION]);
        let has_typed_store = body.iter().any(|item| matches!(item, Item::Record { code: 44, .. }));
        assert_eq!(has_typed_store, release >= Release::new(3, 7), "{release}");
    }
}

#[test]
fn a_skipped_record_gives_a_warning_whether_the_file_is_an_input_or_a_library() {
    let bytes = sample("Vendor_1.0", &[MODULE], |items| items.push(record(199, [1])));
    let library = Library::open(Input::new("vendor.bc", &bytes)).unwrap();
    let program = || Input::new("program", "@wanted = global ptr @sum\ndeclare void @sum()");
    let as_input = Job::new().rewrite(Input::new("vendor.bc", &bytes));
    for outcome in [as_input].into_iter().chain((0..3).map(|_| Job::new().link([program()], [&library]))) {
        let warnings: Vec<String> = outcome.unwrap().warnings.iter().map(ToString::to_string).collect();
        assert!(warnings.iter().any(|it| it.contains("vendor.bc") && it.contains("record 199")), "{warnings:?}");
    }
}

/// A link that changes its library's module loses the cache, and with it a third of the speed of `tools/speed warm`.
#[test]
fn an_ordinary_link_leaves_what_it_decoded_for_the_next() {
    let library = CachedModule::new(LazyModule::open(fs::read(corpus("builtins.bc")).unwrap()).unwrap());
    let link = || {
        let kernel = bitlathe::read(&fs::read(corpus("kernel.bc")).unwrap()).unwrap();
        let linker = Linker::from_module("kernel", kernel).add_libraries(&mut [("builtins", &mut library.reader())]);
        bitlathe::write(&linker.unwrap().finish().unwrap().module).unwrap()
    };
    let [first, second, third] = [link(), link(), link()];
    assert!(first == second && second == third);
    assert_eq!(library.kept_readers(), 1);
}
