//! The oldest release that could have written one block or record.
//!
//! Where a record stands for a construct of the IR, the tables of `bitlathe-ir` give its first release. The releases
//! that are spelled out here are those in which an encoding changed.

use bitlathe_ir::{
    Access, Attr, CastOp, Const, Feature, Flags, Gep, GlobalId, Id, Op, Release, ReleaseRange, Shape, Type, TypeId,
};

use crate::codes::{ELEMENTWISE_RMW, block, constant, function, metadata, module, ty};
use crate::fields::{CASTS, DEBUG_RECORDS, INT_OPS, PLAIN_TYPES, RMW_OPS, decode_compare, decode_flags};
use crate::index::tables::ModuleIndex;
use crate::raw_attrs::{RawAttr, raw_attrs};
use crate::release::{
    ALIAS_LENGTHS, FUNCTION_LENGTHS, IFUNC_LENGTHS, OLD_ALIAS_LENGTHS, RecordLengths, VARIABLE_LENGTHS, since,
};

/// The evidence of a record that every release could have written.
const ANY: Release = Release::OLDEST;

/// Intel pads the records of globals with zeros, which makes them as long as those of releases after this one.
const NEWEST_TOLD_BY_LENGTH: Release = Release::major(18);

pub(super) fn of_block(id: u32) -> Release {
    match id {
        block::ATTRIBUTE_GROUPS => since::attribute_groups,
        block::BUNDLE_TAGS | block::METADATA_KINDS => since::identification,
        block::SYNC_SCOPES => Feature::NamedSyncScopes.since(),
        _ => ANY,
    }
}

pub(super) fn of_record(index: &ModuleIndex, block: u32, code: u32, words: &[u64]) -> Release {
    match block {
        block::MODULE => of_module_record(index, code, words),
        block::ATTRIBUTE_GROUPS => of_attribute_group(words),
        block::TYPES => of_type(code, words).map_or(ANY, first),
        block::CONSTANTS => of_constant(code, words),
        block::METADATA => of_metadata(code, words),
        block::FUNCTION => of_instruction_form(code, words).max(of_operation(index, code, words).map_or(ANY, first)),
        _ => ANY,
    }
}

/// A construct that no release has says nothing about the file's release. The reader or the verifier refuses it later.
fn first(releases: ReleaseRange) -> Release {
    if releases.is_empty() { ANY } else { releases.first() }
}

fn of_module_record(index: &ModuleIndex, code: u32, words: &[u64]) -> Release {
    let fields = words.get(if index.has_strtab() { 2 } else { 0 }..).unwrap_or_default();
    let by_length = |lengths| of_global(index, lengths, fields);
    match code {
        module::VERSION if index.has_strtab() => since::strtab,
        module::VARIABLE if fields.get(1).is_some_and(|word| word & 2 != 0) => {
            by_length(VARIABLE_LENGTHS).max(since::explicit_types)
        }
        module::VARIABLE => by_length(VARIABLE_LENGTHS),
        module::FUNCTION => by_length(FUNCTION_LENGTHS),
        module::OLD_ALIAS => by_length(OLD_ALIAS_LENGTHS),
        module::ALIAS => by_length(ALIAS_LENGTHS),
        module::IFUNC => by_length(IFUNC_LENGTHS),
        module::COMDAT => since::comdat_field,
        module::SOURCE_FILENAME => since::string_blob,
        module::ASM_PROPERTY if words.contains(&0) => Release::major(23),
        _ => ANY,
    }
}

/// The newest release that added one of these fields. If that field and all after it are 0, it may be only padding.
fn of_global(index: &ModuleIndex, lengths: RecordLengths, fields: &[u64]) -> Release {
    let used = fields.iter().rposition(|&field| field != 0).map_or(0, |last| last + 1);
    let is_shown = |&(&(older_len, _), &(_, release)): &(&(usize, Release), &(usize, Release))| {
        let is_credible = release <= NEWEST_TOLD_BY_LENGTH && index.pointers_suit(release);
        used > older_len || (fields.len() > older_len && is_credible)
    };
    lengths.iter().zip(&lengths[1..]).rfind(is_shown).map_or(lengths[0].1, |(_, &(_, release))| release)
}

fn of_attribute_group(words: &[u64]) -> Release {
    let attrs = raw_attrs(words.get(2..).unwrap_or_default()).map_while(Result::ok).map(|attr| match attr {
        RawAttr::Flag(kind) => Attr::Flag(kind).releases(),
        RawAttr::Int(kind, value) => Attr::Int(kind, value).releases(),
        RawAttr::Type(kind, _) | RawAttr::Ranges(kind, _) => Attr::Type(kind, TypeId::VOID).releases(),
        RawAttr::String(..) => ReleaseRange::ALL,
    });
    attrs.map(first).max().unwrap_or(ANY)
}

fn of_type(code: u32, words: &[u64]) -> Option<ReleaseRange> {
    let ty = match (code, words) {
        // Earlier releases write opaque pointers only on request.
        (ty::OPAQUE_POINTER, _) => return Some(ReleaseRange::since(Feature::OpaquePointers.since())),
        (ty::VECTOR, [_, _, 1, ..]) => Type::Vector { len: 1, element: TypeId::I8, scalable: true },
        (ty::TARGET, _) => return Some(ReleaseRange::since(Feature::OnlyOpaquePointers.since())),
        (ty::BYTE, _) => Type::Byte(8),
        _ => PLAIN_TYPES.iter().find(|plain| plain.0 == code)?.1,
    };
    Some(ty.releases())
}

fn of_constant(code: u32, words: &[u64]) -> Release {
    // Only the kind of a constant and the number of its operands decide its releases, so any global can stand in.
    let global = GlobalId::from_index(0);
    match (code, words) {
        (constant::CAST, &[op, ..]) => CASTS.get(op).map(CastOp::releases).map_or(ANY, first),
        (constant::UNARY, _) => Feature::FNeg.since(),
        (constant::POISON, _) => first(Const::Poison.releases()),
        (constant::OLD_INRANGE_GEP, _) => {
            let mut gep = Gep::new(TypeId::I8, Flags::empty());
            gep.in_range_index = Some(0);
            first(Op::Gep(gep).releases())
        }
        (constant::DSO_LOCAL_EQUIVALENT, _) => first(Const::DsoLocalEquivalent(global).releases()),
        (constant::ASM_WITHOUT_TYPE, _) => since::asm_unwind,
        (constant::ASM, _) => since::typed_asm,
        (constant::NO_CFI, _) => first(Const::NoCfi(global).releases()),
        (constant::INRANGE_GEP | constant::GEP, _) => since::gep_flags,
        (constant::OLD_PTRAUTH, _) => first(Const::PtrAuth(&[global.into(); 4]).releases()),
        (constant::PTRAUTH, _) => first(Const::PtrAuth(&[global.into(); 5]).releases()),
        _ => ANY,
    }
}

fn of_metadata(code: u32, words: &[u64]) -> Release {
    match code {
        metadata::VALUE | metadata::TUPLE | metadata::DISTINCT_TUPLE => since::metadata_values,
        metadata::STRINGS => since::string_blob,
        metadata::GLOBAL_ATTACHMENT => Feature::VariableAttachments.since(),
        metadata::ARG_LIST => first(Op::ArgList.releases()),
        _ => Shape::of_record(code, words).map_or(ANY, |shape| first(shape.releases_of_words(words))),
    }
}

/// The evidence in how an instruction is encoded.
fn of_instruction_form(code: u32, words: &[u64]) -> Release {
    match (code, words.len()) {
        // These lengths are those of a `DILocation` node, which has one more operand for its flags.
        (function::LOCATION, len @ 5..) => first(Shape::LOCATION.releases_of_words(&[0; 8][..=len.min(7)])),
        (function::BLOCK_ADDRESS_USERS, _) => since::block_address_users,
        (function::ALLOCA, 5..) => Feature::OpaquePointers.since(),
        (function::ATOMIC_RMW, _) => since::typed_atomic_rmw,
        (function::CALL_BR, _) => Feature::TypedByVal.since(),
        (function::CLEANUP_RET..=function::BUNDLE, _) => Feature::OperandBundles.since(),
        (function::GEP..=function::LANDING_PAD, _) => since::explicit_types,
        _ => ANY,
    }
}

/// The releases that have an instruction's operation with its flags, for the kinds of record where those vary.
fn of_operation(index: &ModuleIndex, code: u32, words: &[u64]) -> Option<ReleaseRange> {
    let none = Flags::empty();
    // Absolute ids went out of use before any of these operations and flags came in.
    let rest = after_typed_value(words).filter(|_| index.has_relative_operands());
    let (op, flags) = match (code, rest.unwrap_or_default()) {
        // Without the operands' type, `fadd` looks like `add`. That does no harm: no dated flag is on such an operation.
        (function::BINARY, &[_, op, flags @ 1..=3, ..]) => (Op::Binary(INT_OPS.get(op)?, none), flags),
        (function::CAST, &[_, op, ref flags @ ..]) => (Op::Cast(CASTS.get(op)?, none), *flags.first().unwrap_or(&0)),
        (function::COMPARE, &[_, predicate, flags, ..]) => (decode_compare(predicate).ok()?, flags),
        (function::GEP, _) => (Op::Gep(Gep::new(TypeId::I8, none)), *words.first()?),
        (function::UNARY, _) => (Op::FNeg(none), 0),
        (function::FREEZE, _) => (Op::Freeze, 0),
        (function::ATOMIC_RMW, rest) => {
            let operation = *after_typed_value(rest)?.first()?;
            let mut access = Access::default();
            access.elementwise = operation & ELEMENTWISE_RMW != 0;
            (Op::AtomicRmw(RMW_OPS.get(operation & !ELEMENTWISE_RMW)?, access), 0)
        }
        (function::OLD_ATOMIC_RMW, &[_, operation, ..]) => return Some(RMW_OPS.get(operation)?.releases()),
        _ => return DEBUG_RECORDS.iter().find(|row| row.0 == code).map(|row| row.1.releases()),
    };
    Some(decode_flags(op, flags).ok()?.releases())
}

/// The operands after a relative value id and, if that refers forward, its type.
fn after_typed_value(words: &[u64]) -> Option<&[u64]> {
    let refers_forward = *words.first()? as i32 <= 0;
    words.get(1 + usize::from(refers_forward)..)
}
