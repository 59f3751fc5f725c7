//! A cached module must answer every link exactly as a new reader does.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec;
use alloc::vec::Vec;

use bitlathe_ir::{Limit, Limits, Select, Source, SourceError};

use crate::codes::module;
use crate::testing::type_id::I32;
use crate::testing::{SampleFile, block, parse, record};
use crate::{CachedModule, LazyModule, write};

/// A library whose functions `@a`, `@b` and `@c` have these numbers of instructions, and share a comdat.
fn library(sizes: [usize; 3]) -> Vec<u8> {
    let mut text = String::from("$group = comdat any\n");
    for (name, size) in ["a", "b", "c"].into_iter().zip(sizes) {
        let body = "freeze i32 %x\n".repeat(size);
        text += &format!("define void @{name}(i32 %x) nounwind comdat($group) {{ {body} ret void }}\n");
    }
    write(&parse(22, &text)).unwrap()
}

/// What a link of these functions sees: the length of each body, or the whole message of its refusal.
fn link(source: &mut dyn Source, names: &str) -> Result<Vec<usize>, String> {
    let mut take = |name: u8| -> Result<usize, SourceError> {
        source.load_named_metadata()?;
        let function = source.find(&[name])?.unwrap();
        source.load(function)?;
        if let Some(comdat) = source.module().global(function).comdat {
            source.declare(Select::Comdat(comdat))?;
        }
        Ok(source.hand_over(function).unwrap().insts().count())
    };
    names.bytes().map(|name| take(name).map_err(|error| error.to_string())).collect()
}

/// The module after enough links of `names` for their decoded state to be kept.
fn warmed<B: AsRef<[u8]>>(module: LazyModule<B>, names: &str) -> CachedModule<B> {
    let cached = CachedModule::new(module);
    (0..2).for_each(|_| _ = link(&mut cached.reader(), names));
    cached
}

#[test]
fn a_later_link_finds_bodies_already_decoded() {
    let cached = warmed(LazyModule::open(library([1, 2, 3])).unwrap(), "ab");
    let mut reader = cached.reader();
    assert_eq!(reader.module().bodies().count(), 2);
    assert_eq!(link(&mut reader, "cb"), Ok(vec![4, 3]));
    drop(reader);
    assert_eq!(cached.reader().module().bodies().count(), 3);
}

#[test]
fn near_the_edge_of_the_budget_a_link_is_refused_exactly_as_on_a_new_reader() {
    // The budget is 64 KiB, which holds about 900 instructions. `edge` is the size at which `@b` no longer fits with `@a`.
    let options = Limits::default().with(Limit::MemoryFactor, 1).into();
    let fits =
        |size| link(&mut LazyModule::open_with(library([400, size, 2]), &options).unwrap().reader(), "ab").is_ok();
    let edge = Vec::from_iter(0..1000).partition_point(|&size| fits(size));
    let links = ["a", "b", "c", "ab", "ba", "cab", "bca"];
    let (mut fitted, mut refused) = (0, 0);
    for size in edge - 6..edge + 2 {
        let bytes = library([400, size, 2]);
        let open = || LazyModule::open_with(&bytes, &options).unwrap();
        let expected = links.map(|names| link(&mut open().reader(), names));
        for earlier in ["a", "b", "ac", "ab"] {
            // One module serves all the links in turn, and so has ever more history.
            let cached = warmed(open(), earlier);
            for (names, expected) in links.iter().zip(&expected) {
                assert_eq!(&link(&mut warmed(open(), earlier).reader(), names), expected, "{names} after {earlier}");
                assert_eq!(&link(&mut cached.reader(), names), expected, "{names} in a series after {earlier}");
            }
        }
        assert_eq!(warmed(open(), "a").kept_readers(), 1);
        match &expected[3] {
            Ok(_) => fitted += 1,
            Err(message) => refused += usize::from(message.contains("Limit::MemoryFactor")),
        }
    }
    assert_eq!((fitted, refused), (6, 2));
}

#[test]
fn a_link_is_not_refused_for_what_earlier_links_decoded() {
    let options = Limits::default().with(Limit::MemoryFactor, 1).into();
    let cached = warmed(LazyModule::open_with(library([700, 700, 0]), &options).unwrap(), "a");
    assert_eq!(cached.kept_readers(), 1);
    assert_eq!(link(&mut cached.reader(), "b"), Ok(vec![701]));
    assert_eq!(cached.kept_readers(), 0, "the two bodies together are over the budget");
}

#[test]
fn a_changed_module_is_not_kept() {
    let cached = warmed(LazyModule::open(library([1, 2, 3])).unwrap(), "a");
    cached.reader().module_mut().header_mut().triple = b"changed".into();
    assert_eq!(cached.reader().module().header().triple, b"");
}

#[test]
fn starting_afresh_hides_what_is_kept_without_losing_it() {
    let cached = warmed(LazyModule::open(library([1, 2, 3])).unwrap(), "a");
    let mut reader = cached.reader();
    reader.start_afresh();
    assert_eq!(reader.module().globals().len(), 0);
    assert_eq!(link(&mut reader, "b"), Ok(vec![3]));
    drop(reader);
    assert_eq!((cached.kept_readers(), cached.reader().module().bodies().count()), (1, 1));
}

#[test]
fn nothing_is_kept_after_an_error_a_skipped_block_or_a_repeated_name() {
    let plain = SampleFile::by("LLVM22.1.0");
    let kept = |file: &SampleFile| warmed(LazyModule::open(file.bytes()).unwrap(), "f").kept_readers();
    let variable = |name_offset| record(module::VARIABLE, &[name_offset, 1, I32, 2, 0, 0, 0, 0]);
    assert_eq!(kept(&SampleFile { module: vec![variable(1)], ..plain.clone() }), 1);
    assert_eq!(kept(&SampleFile { module: vec![variable(0)], ..plain.clone() }), 0);
    assert_eq!(kept(&SampleFile { body: vec![record(199, &[])], ..plain.clone() }), 0);
    assert_eq!(kept(&SampleFile { body: vec![block(77, &[])], ..plain }), 0);
}
