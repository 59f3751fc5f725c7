//! The oldest release that explains a module's records, for producers that do not name one.

use alloc::vec::Vec;

use bitlathe_bitstream::{BlockInfo, Cursor, Entry};
use bitlathe_ir::{AttrKind, Release};

use crate::codes::{block, constant, function, metadata, module, ty};
use crate::container::ModuleLocation;
use crate::error::Result;
use crate::raw_attrs::{RawAttr, raw_attrs};
use crate::release::{
    ALIAS_LENGTHS, FUNCTION_LENGTHS, IFUNC_LENGTHS, OLD_ALIAS_LENGTHS, RecordLengths, VARIABLE_LENGTHS,
};

type Version = (u8, u8);

/// What any release could have written.
const ANY: Version = (3, 2);

/// Reads every record of the module, bodies included.
pub(super) fn infer_release(
    stream: &[u8],
    location: &ModuleLocation,
    info: &BlockInfo,
    has_strtab: bool,
) -> Result<Release> {
    let mut newest = if location.producer.is_some() { (3, 8) } else { ANY };
    let (mut words, mut blocks) = (Vec::new(), alloc::vec![location.block]);
    let none = BlockInfo::default();
    while let Some(header) = blocks.pop() {
        let mut cursor = Cursor::enter(stream, header, if header == location.block { &none } else { info });
        loop {
            let evidence = match cursor.next(&mut words)? {
                Entry::End => break,
                Entry::Block(inner) => {
                    blocks.extend(Some(inner).filter(|inner| inner.id() != block::BLOCKINFO));
                    block_evidence(inner.id())
                }
                Entry::Record(code) => match header.id() {
                    block::MODULE => module_evidence(code, &words, has_strtab),
                    block::ATTRIBUTE_GROUPS => attribute_evidence(&words),
                    block::TYPES => type_evidence(code, &words),
                    block::CONSTANTS => constant_evidence(code, &words),
                    block::METADATA => metadata_evidence(code, &words),
                    block::FUNCTION => instruction_evidence(code, &words),
                    _ => ANY,
                },
            };
            newest = newest.max(evidence);
        }
    }
    Ok(Release::new(newest.0, newest.1))
}

fn block_evidence(id: u32) -> Version {
    match id {
        block::ATTRIBUTE_GROUPS => (3, 3),
        block::BUNDLE_TAGS | block::METADATA_KINDS => (3, 8),
        block::SYNC_SCOPES => (5, 0),
        _ => ANY,
    }
}

fn module_evidence(code: u32, words: &[u64], has_strtab: bool) -> Version {
    let fields = words.get(if has_strtab { 2 } else { 0 }..).unwrap_or_default();
    let by_length = |lengths: RecordLengths| {
        let row = lengths.iter().find(|&&(len, _)| len >= fields.len()).or(lengths.last());
        row.map_or(ANY, |(_, release)| release.version())
    };
    match code {
        module::VERSION if has_strtab => (5, 0),
        module::VARIABLE if fields.get(1).is_some_and(|word| word & 2 != 0) => by_length(VARIABLE_LENGTHS).max((3, 7)),
        module::VARIABLE => by_length(VARIABLE_LENGTHS),
        module::FUNCTION => by_length(FUNCTION_LENGTHS),
        module::OLD_ALIAS => by_length(OLD_ALIAS_LENGTHS),
        module::ALIAS => by_length(ALIAS_LENGTHS),
        module::IFUNC => by_length(IFUNC_LENGTHS),
        module::COMDAT => (3, 5),
        module::SOURCE_FILENAME => (3, 9),
        _ => ANY,
    }
}

fn attribute_evidence(words: &[u64]) -> Version {
    let versions = raw_attrs(words.get(2..).unwrap_or_default()).map_while(Result::ok).map(|attr| match attr {
        RawAttr::Type(AttrKind::BYVAL, _) => (9, 0),
        RawAttr::Type(AttrKind::SRET, _) => (12, 0),
        RawAttr::Type(AttrKind::INALLOCA, _) => (13, 0),
        RawAttr::Int(AttrKind::UWTABLE, _) => (15, 0),
        RawAttr::Flag(kind) | RawAttr::Int(kind, _) | RawAttr::Type(kind, _) | RawAttr::Ranges(kind, _) => {
            kind.since().version()
        }
        RawAttr::String(..) => ANY,
    });
    versions.max().unwrap_or(ANY)
}

fn type_evidence(code: u32, words: &[u64]) -> Version {
    match (code, words) {
        (ty::TOKEN, _) => (3, 8),
        (ty::VECTOR, [_, _, _]) => (9, 0),
        (ty::BFLOAT, _) => (11, 0),
        (ty::X86_AMX, _) => (12, 0),
        (ty::OPAQUE_POINTER, _) => (15, 0),
        (ty::TARGET, _) => (16, 0),
        _ => ANY,
    }
}

fn constant_evidence(code: u32, words: &[u64]) -> Version {
    match (code, words) {
        (constant::CAST, [12, ..]) => (3, 4),
        (constant::OLD_INRANGE_GEP, _) => (4, 0),
        (constant::UNARY, _) => (8, 0),
        (constant::POISON, _) => (12, 0),
        (constant::DSO_LOCAL_EQUIVALENT | constant::ASM_WITHOUT_TYPE, _) => (13, 0),
        (constant::NO_CFI | constant::ASM, _) => (14, 0),
        (constant::INRANGE_GEP | constant::GEP | constant::OLD_PTRAUTH, _) => (19, 0),
        (constant::PTRAUTH, _) | (constant::CAST, [13, ..]) => (22, 0),
        _ => ANY,
    }
}

/// Debug-info nodes go by their record codes and lengths.
fn metadata_evidence(code: u32, words: &[u64]) -> Version {
    let has_new_subprogram_flags = words.first().is_some_and(|flags| flags & 4 != 0);
    match (code, words.len()) {
        (15, 9..) | (20, 23..) => (22, 0),
        (7, 8..) | (18, 26..) | (48 | 49, _) => (21, 0),
        (21, 21..) if has_new_subprogram_flags => (21, 0),
        (47, _) => (16, 0),
        (21, 20..) if has_new_subprogram_flags => (15, 0),
        (18, 22..) | (27, 13..) | (31, 8..) => (14, 0),
        (metadata::ARG_LIST, _) => (13, 0),
        (18, 19..) | (41 | 45, _) => (12, 0),
        (13, 5..) | (20, 21..) => (11, 0),
        (44, _) => (9, 0),
        (21, _) if has_new_subprogram_flags => (8, 0),
        (7, 6..) => (8, 0),
        (40, _) => (7, 0),
        (metadata::GLOBAL_ATTACHMENT | 37, _) => (4, 0),
        (metadata::STRINGS, _) => (3, 9),
        (33 | 34, _) => (3, 8),
        (12..=32, _) => (3, 7),
        (metadata::VALUE | metadata::TUPLE | metadata::DISTINCT_TUPLE | 7, _) => (3, 6),
        _ => ANY,
    }
}

fn instruction_evidence(code: u32, words: &[u64]) -> Version {
    match (code, words) {
        (function::DEBUG_DECLARE_VALUE, _) | (function::CAST, [_, _, 13]) => (22, 0),
        (function::LOCATION, [_, _, _, _, _, _, ..]) => (21, 0),
        (function::DEBUG_VALUE..=function::DEBUG_LABEL, _) | (function::GEP, [2..=7, ..]) => (19, 0),
        (function::BLOCK_ADDRESS_USERS, _) | (function::ALLOCA, [_, _, _, _, _]) => (15, 0),
        (function::ATOMIC_RMW, _) => (13, 0),
        (function::FREEZE, _) => (10, 0),
        (function::CALL_BR, _) => (9, 0),
        (function::UNARY, _) | (function::LOCATION, [_, _, _, _, _]) => (8, 0),
        (function::CLEANUP_RET..=function::BUNDLE, _) => (3, 8),
        (function::GEP..=function::LANDING_PAD, _) => (3, 7),
        (function::CAST, [_, _, 12]) => (3, 4),
        _ => ANY,
    }
}
