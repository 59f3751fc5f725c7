//! The targets for parsers of things smaller than a module: bitstreams, data layouts and mangled names.

use bitlathe::ir::datalayout::{DataLayout, TypeLayouts};
use bitlathe::ir::{Dialect, Module, Type, TypeId};
use bitlathe::passes::mangle::{Language, MangledSignature};
use bitlathe_bitstream::{BlockInfo, Cursor, Entry};

use super::shown;

/// The ways to read a record give the same operands: reading all of it, reading only its start, skipping it and reading
/// it later, and coming back to its position.
pub fn bitstream(bytes: &[u8]) {
    let (mut info, mut blocks) = (BlockInfo::default(), vec![None]);
    let (mut whole, mut again) = (Vec::new(), Vec::new());
    while let Some(block) = blocks.pop() {
        if let Some(header) =
            block.filter(|header: &bitlathe_bitstream::BlockHeader| header.id() == BlockInfo::BLOCK_ID)
        {
            info = shown(BlockInfo::read(bytes, header)).unwrap_or_default();
        }
        let mut cursor = block.map_or(Cursor::top_level(bytes), |header| Cursor::enter(bytes, header, &info));
        let mut records = Vec::new();
        loop {
            let mut skimmer = (records.len() < 256).then(|| cursor.clone());
            let Some(entry) = shown(cursor.next(&mut whole)) else { break };
            if let Some((code, unread)) = skimmer.clone().and_then(|mut passer| passer.pass_long_record()) {
                assert_eq!((Entry::Record(code), shown(unread.read(bytes)).as_ref()), (entry, Some(&whole)));
            }
            if let (Entry::Record(code), Some(skimmer)) = (entry, &mut skimmer)
                && let Err(start) = skimmer.skim(code, |_, start: [_; 2]| Err(start))
            {
                assert!(whole.starts_with(&start) && skimmer.position() == cursor.position());
            }
            assert!(bytes.get(cursor.take_blob()).is_some());
            match entry {
                Entry::Record(code) => records.push((cursor.entry_position(), code, whole.clone())),
                Entry::Block(header) => blocks.push(Some(header)),
                Entry::End => break,
            }
        }
        let revisit = cursor.to_revisit();
        for (position, code, operands) in records {
            assert_eq!((shown(revisit.record_at(bytes, position, &mut again)), &again), (Some(code), &operands));
        }
    }
}

/// Any layout that parses gives every kind of type an alignment that is a power of two.
pub fn data_layout(text: &[u8]) {
    let mut module = Module::new(Dialect::default());
    module.header_mut().data_layout = text.into();
    shown(module.verify());
    let Some(layout) = shown(DataLayout::parse(text)) else { return };

    let widest = module.intern_type(Type::Int(Type::MAX_INT_BITS));
    let mut fields = vec![TypeId::I1, TypeId::I64, TypeId::HALF, TypeId::DOUBLE, widest];
    fields.extend([0, 1, layout.alloca_address_space()].map(|space| module.pointer_type(TypeId::I8, space)));
    for element in fields.clone() {
        fields.extend([3, u32::MAX].map(|len| module.intern_type(Type::Vector { len, element, scalable: false })));
        module.intern_type(Type::Array { len: u64::MAX, element });
    }
    for packed in [false, true] {
        module.intern_type(Type::Struct { fields: &fields, packed });
    }
    let mut layouts = TypeLayouts::new(layout);
    for ty in module.types() {
        assert!(layouts.of(&module, ty).is_none_or(|layout| layout.align.is_power_of_two()));
        layouts.field_offsets(&module, ty);
    }
}

/// If a mangled name parses, then mangling the result gives a name that parses and mangles to itself.
pub fn mangled_name(symbol: &[u8]) {
    bitlathe::demangle(symbol);
    assert!(!bitlathe::printable(symbol).contains(char::is_control));
    for language in [Language::C, Language::OpenCl] {
        let Some(printed) = shown(MangledSignature::parse(symbol, language)).map(|first| first.mangle()) else {
            continue;
        };
        assert_eq!(MangledSignature::parse(&printed, language).expect("our own name parses").mangle(), printed);
    }
}
