//! Any record stream, written with any abbreviations, reads back the same.

use bitlathe_bitstream::{
    Abbrev, Bits, BlockInfo, Cursor, Defined, Encoding, Entry, Error, ErrorKind, RecordLayout, Writer,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[derive(Clone, Debug, PartialEq)]
enum Item {
    Record(u32, Vec<u64>),
    Blob(Vec<u8>),
    Block(u32, Vec<Item>),
}

const ID_WIDTH: u32 = 5;
const UNABBREVIATED: u64 = 3;
const BLOB_CODE: u32 = 99;
const BLOCK_IDS: std::ops::Range<u32> = 8..11;

fn operand() -> impl Strategy<Value = u64> {
    prop_oneof![3 => 0..3u64, 2 => 95..123u64, 1 => (any::<u64>(), 0..64u32).prop_map(|(bits, shift)| bits >> shift)]
}

fn packed() -> impl Strategy<Value = Encoding> {
    prop_oneof![(1..=32u32).prop_map(Encoding::Fixed), (2..=32u32).prop_map(Encoding::Vbr), Just(Encoding::Char6)]
}

fn abbrev() -> impl Strategy<Value = Abbrev> {
    let single = || prop_oneof![4 => packed(), 1 => (0..3u64).prop_map(Encoding::Literal)];
    (single(), vec(single(), 0..3), proptest::option::of(packed())).prop_map(|(code, singles, array)| {
        let abbrev = Abbrev::new(0, &singles).with_code(code);
        array.into_iter().fold(abbrev, Abbrev::with_array)
    })
}

fn items() -> impl Strategy<Value = Vec<Item>> {
    let operands = prop_oneof![vec(operand(), 0..4), vec(operand(), 0..40), vec(28..1030u64, 20..40)];
    let leaf = prop_oneof![
        6 => (0..3u32, operands).prop_map(|(code, operands)| Item::Record(code, operands)),
        1 => vec(any::<u8>(), 0..9).prop_map(Item::Blob),
    ];
    let tree = leaf
        .prop_recursive(3, 40, 6, |inner| (BLOCK_IDS, vec(inner, 0..6)).prop_map(|(id, items)| Item::Block(id, items)));
    vec(tree, 0..8)
}

struct Plan {
    shared: Vec<(u32, Defined)>,
    own: Vec<Abbrev>,
    splice: bool,
}

impl Plan {
    fn write_block(&self, writer: &mut Writer, id: u32, items: &[Item]) {
        writer.block(id, ID_WIDTH, |writer| {
            let mut usable: Vec<_> =
                self.shared.iter().filter(|shared| shared.0 == id).map(|shared| shared.1.clone()).collect();
            usable.extend(self.own.iter().map(|abbrev| writer.define(abbrev.clone())));
            let blob = writer.define(Abbrev::new(BLOB_CODE, &[]).with_blob());
            for item in items {
                match item {
                    Item::Record(code, operands) if self.splice => {
                        let mut side = writer.record_writer();
                        side.record_using(&usable, *code, operands);
                        writer.append(side);
                    }
                    Item::Record(code, operands) => writer.record_using(&usable, *code, operands),
                    Item::Blob(bytes) => writer.record_with_blob(&blob, BLOB_CODE, &[], bytes),
                    Item::Block(id, items) if self.splice => {
                        let mut side = writer.side_writer();
                        self.write_block(&mut side, *id, items);
                        writer.splice(&side.finish());
                    }
                    Item::Block(id, items) => self.write_block(writer, *id, items),
                }
            }
        });
    }
}

fn write(items: &[Item], shared: &[(u32, Abbrev)], own: &[Abbrev], splice: bool) -> Vec<u8> {
    let mut writer = Writer::new(*b"TEST");
    let shared =
        writer.block_info(|share| shared.iter().map(|(id, abbrev)| (*id, share(*id, abbrev.clone()))).collect());
    Plan { shared, own: own.to_vec(), splice }.write_block(&mut writer, BLOCK_IDS.start, items);
    writer.finish()
}

/// Reads each record in full and by position, and where those apply, by skimming and by passing it first.
fn read_block(bytes: &[u8], mut cursor: Cursor<'_>, info: &BlockInfo) -> Result<Vec<Item>, Error> {
    let (mut items, mut operands, mut again) = (Vec::new(), Vec::new(), Vec::new());
    loop {
        let (mut skimmer, mut passer) = (cursor.clone(), cursor.clone());
        match cursor.next(&mut operands)? {
            Entry::End => return Ok(items),
            Entry::Block(header) if header.id() == BlockInfo::BLOCK_ID => {
                return read_block(bytes, cursor, &BlockInfo::read(bytes, header)?);
            }
            Entry::Block(header) => {
                items.push(Item::Block(header.id(), read_block(bytes, Cursor::enter(bytes, header, info), info)?));
            }
            Entry::Record(BLOB_CODE) => items.push(Item::Blob(bytes[cursor.take_blob()].to_vec())),
            Entry::Record(code) => {
                // Both must take an unabbreviated record that is long enough, unless a definition comes before it.
                let is_plain = Bits::new(bytes, skimmer.position()).fixed(ID_WIDTH) == UNABBREVIATED;
                match skimmer.skim(code, |position, start: [_; 3]| Err((position, start))) {
                    Err(first) => {
                        assert_eq!(first, (cursor.entry_position(), [operands[0], operands[1], operands[2]]));
                        assert_eq!(skimmer.position(), cursor.position());
                    }
                    Ok(()) => assert!(!is_plain || operands.len() < 3, "{operands:?} was not skimmed"),
                }
                assert_eq!(passer.clone().pass_long_record().is_some(), is_plain && operands.len() >= 12);
                if let Some((passed, unread)) = passer.pass_long_record() {
                    assert_eq!(
                        (passed, unread.first(bytes), passer.position()),
                        (code, operands[0], cursor.position())
                    );
                    assert_eq!(unread.read(bytes)?, operands);
                }
                assert_eq!(cursor.to_revisit().record_at(bytes, cursor.entry_position(), &mut again)?, code);
                assert_eq!(again, operands);
                items.push(Item::Record(code, operands.clone()));
            }
        }
    }
}

fn read(bytes: &[u8]) -> Result<Vec<Item>, Error> {
    read_block(bytes, Cursor::top_level(bytes), &BlockInfo::default())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_stream_reads_back_the_same(
        items in items(), shared in vec((BLOCK_IDS, abbrev()), 0..8), own in vec(abbrev(), 0..6),
    ) {
        let bytes = write(&items, &shared, &own, false);
        prop_assert_eq!(&write(&items, &shared, &own, true), &bytes);
        prop_assert_eq!(read(&bytes)?, [Item::Block(BLOCK_IDS.start, items)]);
    }

    #[test]
    fn a_list_of_offsets_is_skimmed_whole(pairs in vec([operand(), operand()], 1..40)) {
        let mut writer = Writer::new(*b"TEST");
        writer.block(8, 4, |writer| {
            let abbrevs = [writer.define(Abbrev::new(3, &[Encoding::Vbr(8); 2]))];
            pairs.iter().for_each(|pair| writer.record_using(&abbrevs, 3, pair));
        });
        let (bytes, info, mut first) = (writer.finish(), BlockInfo::default(), Vec::new());
        let Entry::Block(header) = Cursor::top_level(&bytes).next(&mut first)? else { panic!("no block") };
        let (mut cursor, mut rest) = (Cursor::enter(&bytes, header, &info), Vec::new());
        cursor.next(&mut first)?;
        cursor.skim(3, |_, pair: [_; 2]| {
            rest.push(pair);
            Ok::<_, Error>(())
        })?;
        prop_assert_eq!((&first[..], &rest[..]), (&pairs[0][..], &pairs[1..]));
    }

    #[test]
    fn a_cut_inside_a_block_is_reported(items in items(), own in vec(abbrev(), 0..6), cut in 1..8usize) {
        let bytes = write(&items, &[], &own, false);
        prop_assert_eq!(read(&bytes[..bytes.len() - cut]).map_err(|error| error.kind()), Err(ErrorKind::Truncated));
    }
}

#[test]
fn a_count_that_the_block_cannot_hold_allocates_nothing() {
    let mut writer = Writer::new(*b"TEST");
    writer.block(8, 2, |writer| {
        writer.fixed(3, 2);
        writer.vbr(1, 6);
        writer.vbr(1 << 40, 6);
    });
    assert_eq!(read(&writer.finish()).map_err(|error| error.kind()), Err(ErrorKind::BlockLength));
}

#[test]
fn skimming_gives_each_record_of_its_code_and_stops_at_another() -> Result<(), Error> {
    let mut writer = Writer::new(*b"TEST");
    writer.block(8, 3, |writer| {
        writer.record(5, &[1, 2]);
        writer.record(5, &[40, 1 << 50, 3, 1 << 33, 70, 0, 0, 9, 1000, 4]);
        writer.record(5, &[6, 7, 8]);
        writer.record(4, &[9, 9]);
    });
    let (bytes, info, mut operands) = (writer.finish(), BlockInfo::default(), Vec::new());
    let Entry::Block(header) = Cursor::top_level(&bytes).next(&mut operands)? else { panic!("no block") };
    let (mut cursor, mut seen) = (Cursor::enter(&bytes, header, &info), Vec::new());
    cursor.skim(5, |_, start: [_; 2]| {
        seen.push(start);
        Ok::<_, Error>(())
    })?;
    assert_eq!(seen, [[1, 2], [40, 1 << 50], [6, 7]]);
    assert_eq!(cursor.next(&mut operands)?, Entry::Record(4));
    Ok(())
}

#[test]
fn an_abbreviation_that_makes_no_sense_is_an_error_only_when_it_is_used() {
    // Each part is a kind and a width: 1 is fixed, 2 is VBR, 3 is an array and 5 is a blob.
    let (fixed, array, blob) = ((1, Some(8)), (3, None), (5, None));
    let too_many = [fixed; 300];
    let definitions: [&[(u64, Option<u64>)]; 7] = [
        &[array, fixed],
        &[fixed, array],
        &[fixed, array, fixed, fixed],
        &[fixed, array, (1, Some(0))],
        &[fixed, blob, fixed],
        &[fixed, (2, Some(1))],
        &too_many,
    ];
    for parts in definitions {
        let stream = |is_used: bool| {
            let mut writer = Writer::new(*b"TEST");
            writer.block(8, ID_WIDTH, |writer| {
                writer.fixed(2, ID_WIDTH);
                writer.vbr(parts.len() as u64, 5);
                for &(kind, width) in parts {
                    writer.fixed(kind << 1, 4);
                    width.into_iter().for_each(|width| writer.vbr(width, 5));
                }
                writer.record(1, &[2]);
                if is_used {
                    writer.fixed(4, ID_WIDTH);
                }
            });
            read(&writer.finish()).map_err(|error| error.kind())
        };
        assert_eq!(stream(false), Ok(vec![Item::Block(8, vec![Item::Record(1, vec![2])])]), "{parts:?}");
        assert_eq!(stream(true), Err(ErrorKind::MalformedAbbrev), "{parts:?}");
    }
}

proptest! {
    #[test]
    fn a_layout_writes_what_the_same_abbreviation_does(
        (code, first, second, element) in (packed(), packed(), packed(), packed()),
        records in vec((0..3u32, vec(operand(), 2..12)), 0..20),
    ) {
        let (mut by_layout, mut by_abbrev) = (Writer::new(*b"TEST"), Writer::new(*b"TEST"));
        let layout = RecordLayout::new(4, ID_WIDTH, code, [first, second]).with_array(element);
        by_layout.block_info_of_layouts(|info| info.share(8, layout));
        by_layout.block(8, ID_WIDTH, |writer| {
            for (code, operands) in &records {
                if !writer.try_record_with(layout, *code, [operands[0], operands[1]], operands[2..].iter().copied()) {
                    writer.record(*code, operands);
                }
                assert!(!writer.try_record_with(layout, *code, [0, 0], [Some(0), None].into_iter()));
            }
        });
        let abbrev = Abbrev::new(0, &[first, second]).with_code(code).with_array(element);
        let defined = [by_abbrev.block_info(|share| share(8, abbrev))];
        by_abbrev.block(8, ID_WIDTH, |writer| {
            records.iter().for_each(|(code, operands)| writer.record_using(&defined, *code, operands));
        });
        assert_eq!(by_layout.finish(), by_abbrev.finish());
    }
}
