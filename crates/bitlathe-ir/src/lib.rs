//! LLVM IR in memory, for every release from 3.2 on.
//!
//! A [`Module`] keeps its parts in arrays, called pools, and refers to them by 32-bit ids. Types, constants, attributes
//! and strings are interned, so equal ones have equal ids. Each global, named struct and distinct metadata node has an
//! id of its own, even if another looks the same. A [`Body`] holds one function's instructions.
//!
//! ```
//! use bitlathe_ir::{Body, Dialect, Global, Inst, Module, Op, TypeId};
//!
//! let mut module = Module::new(Dialect::default());
//! let (name, signature) = (module.intern_str("answer"), module.function_type(TypeId::I32, &[]));
//! let function = module.add_global(Global::function(name, signature));
//!
//! let mut body = Body::new(signature);
//! let entry = body.append_block();
//! body.append(entry, Inst::new(Op::Ret, TypeId::VOID), &[module.int(TypeId::I32, 42)]);
//! module.set_body(function, body);
//!
//! assert_eq!(module.find_global("answer"), Some(function));
//! ```
//!
//! | To | Use |
//! | --- | --- |
//! | Ask about control flow, dominance, loops and calls | [`analysis`] |
//! | Change a function | [`edit`] |
//! | Compute with constants | [`fold`] |
//! | Recognise or declare an intrinsic | [`Intrinsic`] |
//! | Read or state what a function does to memory | [`MemoryEffects`] |
//! | Find what an older release lacks | [`ReleaseRange`], [`Module::misfits`] |
//! | Get sizes and offsets, or source lines | [`datalayout`], [`debug_info`] |
//! | Copy from one module to another | [`remap`] |
//! | Check a module | [`verify`] |
//!
//! This crate neither reads nor writes bitcode. A module keeps the forms that its release gave it, and converting it to
//! a newer release is the job of `bitlathe-passes`. The manual's page `ir.md` is a guide to the IR, with a glossary.
//!
//! # Panics
//! An id belongs to the module or body that gave it out. Passing it to another may panic.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod model;

pub mod analysis;
pub mod edit;
pub mod fold;
#[cfg(feature = "arbitrary")]
pub mod generate;
pub mod parallel;
#[cfg(feature = "text")]
pub mod text;
pub mod verify;

pub use model::attrs::memory::{MemoryEffects, MemoryLocation, ModRef};
pub use model::attrs::{Attr, AttrKind, AttrPayload, AttrSetId, AttrsId, Slot};
pub use model::code::access::{Access, Align, Alloca, Atomic, CmpXchg, Gep};
pub use model::code::body::{BlockId, Body, Inst, InstId};
pub use model::code::call::{Bundle, BundlesId, Call, CallConv, CallForm, CallOperands};
pub use model::code::flags::Flags;
pub use model::code::op::Op;
pub use model::code::operators::{BinOp, CastOp, DebugRecord, FloatPredicate, IntPredicate, Ordering, RmwOp};
pub use model::code::value::{Value, ValueKind, ValueTables};
pub use model::constants::contents::{Const, ConstId, InlineAsm};
pub use model::globals::global::{
    CodeModel, Comdat, ComdatId, ComdatSelection, DllStorage, Function, Global, GlobalId, GlobalKind, Linkage,
    Sanitizer, TlsModel, UnnamedAddr, Variable, Visibility,
};
pub use model::globals::source::{Select, Source, SourceError};
pub use model::header::{AsmProperties, Header};
pub use model::intrinsics::declare::IntrinsicError;
pub use model::intrinsics::matching::IntrinsicMatch;
pub use model::intrinsics::table::Intrinsic;
pub use model::limits::{Limit, LimitExceeded, Limits};
pub use model::metadata::module_flags::FlagBehavior;
pub use model::metadata::{Attachment, AttachmentsId, Field, Meta, MetaId, Node, NodeBuf, NodeKind, Shape};
pub use model::module::Module;
pub use model::release::dialect::{DebugForm, Dialect, Pointers};
pub use model::release::feature::Feature;
pub use model::release::misfit::{Misfit, MisfitKind};
pub use model::release::number::{ParseReleaseError, Release};
pub use model::release::range::ReleaseRange;
pub use model::skipped::Skipped;
pub use model::storage::entity::{Id, IdMap, IdSet};
pub use model::storage::hashing::Keyed;
pub use model::storage::hashing::set_hash_secret;
pub use model::storage::strings::{Escaped, Ranges, StrId, WordsId};
pub use model::types::structure::{FloatKind, NamedStruct, Signature, Type, TypeId};
pub use model::walk::reach::Reach;
pub use model::walk::refs::Mapper;
pub use model::walk::remap;
pub use model::{datalayout, debug_info};

#[cfg(feature = "text")]
pub(crate) use model::metadata::column::{Column, Form, Storage, Vocabulary};

/// The examples in the manual's pages on the IR run as doctests.
#[cfg(all(doctest, feature = "text"))]
#[doc = include_str!("../../../docs/ir.md")]
#[doc = include_str!("../../../docs/releases.md")]
struct ManualPages;
