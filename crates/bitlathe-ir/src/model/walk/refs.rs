//! The walk over every id that an instruction, a global, a type, a constant or an attribute holds.
//!
//! Marking what is reachable, copying between modules and numbering for the writer all use this one walk, so a new
//! field that holds an id needs to be added only here. To visit the ids without changing them, map them and drop the
//! result.

use alloc::vec::Vec;

use crate::{
    AttachmentsId, Attr, AttrsId, Body, BundlesId, CmpXchg, ComdatId, Const, Function, Global, GlobalId, GlobalKind,
    InlineAsm, Inst, MetaId, Op, Signature, StrId, Type, TypeId, Value, Variable, WordsId,
};

/// Says what each id of a module becomes. Every method defaults to leaving the id as it is.
///
/// A walk goes one level deep: it shows the mapper a constant, but not that constant's operands.
pub trait Mapper {
    /// A type.
    fn ty(&mut self, ty: TypeId) -> TypeId {
        ty
    }

    /// An operand that belongs to the module: a global, a constant or metadata.
    fn value(&mut self, value: Value) -> Value {
        value
    }

    /// A global where no cast may stand in for it, as in `blockaddress`.
    fn global(&mut self, global: GlobalId) -> GlobalId {
        self.value(global.into()).as_global().unwrap_or(global)
    }

    /// An instruction's debug location.
    fn location(&mut self, location: MetaId) -> Option<MetaId> {
        Some(location)
    }

    /// The attachments of an instruction or a global.
    fn attachments(&mut self, attachments: AttachmentsId) -> AttachmentsId {
        attachments
    }

    /// The attributes of a call or a global.
    fn attrs(&mut self, attrs: AttrsId) -> AttrsId {
        attrs
    }

    /// The bundles of a call.
    fn bundles(&mut self, bundles: BundlesId) -> BundlesId {
        bundles
    }

    /// The comdat of a global.
    fn comdat(&mut self, comdat: ComdatId) -> ComdatId {
        comdat
    }

    /// A name or any other string.
    fn string(&mut self, string: StrId) -> StrId {
        string
    }

    /// A word list.
    fn words(&mut self, words: WordsId) -> WordsId {
        words
    }
}

impl Op {
    /// The operation with its ids mapped.
    #[inline(always)]
    #[must_use]
    pub fn map_refs(mut self, mapper: &mut impl Mapper) -> Self {
        self.map_in_place(mapper);
        self
    }

    /// This works in place because most operations hold no id. Building a new `Op` for each would cost more than the
    /// rest of the walk.
    #[inline(always)]
    fn map_in_place(&mut self, mapper: &mut impl Mapper) {
        match self {
            Op::ExtractValue(path) | Op::InsertValue(path) => *path = mapper.words(*path),
            Op::Alloca(alloca) => alloca.allocated = mapper.ty(alloca.allocated),
            Op::Load(access) | Op::Store(access) | Op::AtomicRmw(_, access) | Op::CmpXchg(CmpXchg { access, .. }) => {
                if let Some(atomic) = &mut access.atomic {
                    atomic.scope = mapper.string(atomic.scope);
                }
            }
            Op::Fence(atomic) => atomic.scope = mapper.string(atomic.scope),
            Op::Gep(gep) => {
                gep.source = mapper.ty(gep.source);
                gep.in_range = gep.in_range.map(|range| mapper.words(range));
            }
            Op::Call(call) => {
                call.signature = mapper.ty(call.signature);
                call.attrs = mapper.attrs(call.attrs);
                call.bundles = mapper.bundles(call.bundles);
            }
            Op::Ret | Op::Br | Op::Switch | Op::IndirectBr | Op::Resume | Op::Unreachable => {}
            Op::CleanupRet | Op::CatchRet | Op::CatchSwitch { .. } | Op::CatchPad | Op::CleanupPad => {}
            Op::FNeg(_) | Op::Binary(..) | Op::Cast(..) | Op::ICmp(..) | Op::FCmp(..) | Op::Select(_) => {}
            Op::Freeze | Op::Phi(_) | Op::ExtractElement | Op::InsertElement | Op::ShuffleVector | Op::VaArg => {}
            Op::LandingPad { .. } | Op::DebugRecord(_) | Op::ArgList => {}
        }
    }
}

impl Inst {
    /// The instruction with its ids mapped.
    #[inline(always)]
    #[must_use]
    pub fn map_refs(mut self, mapper: &mut impl Mapper) -> Self {
        self.map_in_place(mapper);
        self
    }

    #[inline(always)]
    fn map_in_place(&mut self, mapper: &mut impl Mapper) {
        self.op.map_in_place(mapper);
        self.ty = mapper.ty(self.ty);
        self.location = self.location.and_then(|location| mapper.location(location));
        self.attachments = mapper.attachments(self.attachments);
    }
}

impl Attr {
    /// The attribute with its ids mapped.
    #[must_use]
    pub fn map_refs(self, mapper: &mut impl Mapper) -> Self {
        match self {
            Attr::Flag(_) | Attr::Int(..) => self,
            Attr::Type(kind, ty) => Attr::Type(kind, mapper.ty(ty)),
            Attr::Ranges(kind, ranges) => Attr::Ranges(kind, mapper.words(ranges)),
            Attr::String(key, value) => Attr::String(mapper.string(key), mapper.string(value)),
        }
    }
}

impl Global {
    /// The global with its ids mapped. The type of its address is not mapped: a module computes that anew when the
    /// global is added to it.
    #[must_use]
    pub fn map_refs(self, mapper: &mut impl Mapper) -> Self {
        let mut value = |value: Option<Value>| value.map(|value| mapper.value(value));
        let kind = match self.kind {
            GlobalKind::Variable(variable) => {
                GlobalKind::Variable(Variable { initializer: value(variable.initializer), ..variable })
            }
            GlobalKind::Function(function) => GlobalKind::Function(Function {
                personality: value(function.personality),
                prefix: value(function.prefix),
                prologue: value(function.prologue),
                gc: mapper.string(function.gc),
                ..function
            }),
            GlobalKind::Alias(target) => GlobalKind::Alias(value(target)),
            GlobalKind::IFunc(resolver) => GlobalKind::IFunc(value(resolver)),
        };
        Self {
            kind,
            name: mapper.string(self.name),
            value_type: mapper.ty(self.value_type),
            section: mapper.string(self.section),
            partition: mapper.string(self.partition),
            comdat: self.comdat.map(|comdat| mapper.comdat(comdat)),
            attrs: mapper.attrs(self.attrs),
            attachments: mapper.attachments(self.attachments),
            ..self
        }
    }
}

impl Type<'_> {
    /// The type with its ids mapped, borrowing `buffer` for its list. A named struct gives `None`,
    /// because it cannot be rebuilt from its parts.
    pub fn map_refs<'b>(self, mapper: &mut impl Mapper, buffer: &'b mut Vec<TypeId>) -> Option<Type<'b>> {
        let (head, list): (Type<'_>, &[TypeId]) = match self {
            Type::Named(_) => return None,
            Type::Pointer { pointee, space } => {
                (Type::Pointer { pointee: pointee.map(|ty| mapper.ty(ty)), space }, &[])
            }
            Type::Array { len, element } => (Type::Array { len, element: mapper.ty(element) }, &[]),
            Type::Vector { len, element, scalable } => {
                (Type::Vector { len, element: mapper.ty(element), scalable }, &[])
            }
            Type::Struct { fields, .. } => (self, fields),
            Type::Function(signature) => {
                (Type::Function(Signature { result: mapper.ty(signature.result), ..signature }), signature.params)
            }
            Type::Target { name, types, ints } => {
                (Type::Target { name: mapper.string(name), types, ints: mapper.words(ints) }, types)
            }
            Type::Void | Type::Label | Type::Metadata | Type::Token | Type::X86Mmx | Type::X86Amx => (self, &[]),
            Type::Int(_) | Type::Byte(_) | Type::Float(_) => (self, &[]),
        };
        buffer.clear();
        buffer.extend(list.iter().map(|&ty| mapper.ty(ty)));
        Some(head.with_list(buffer))
    }
}

impl Const<'_> {
    /// The constant with its ids mapped, borrowing `buffer` for its operands. Its type is not part of it.
    pub fn map_refs<'b>(self, mapper: &mut impl Mapper, buffer: &'b mut Vec<Value>) -> Const<'b> {
        let head = match self {
            Const::WideInt(words) => Const::WideInt(mapper.words(words)),
            Const::Data(bytes) => Const::Data(mapper.string(bytes)),
            Const::Expr(op, operands) => Const::Expr(op.map_refs(mapper), operands),
            Const::BlockAddress(function, block) => Const::BlockAddress(mapper.global(function), block),
            Const::DsoLocalEquivalent(global) => Const::DsoLocalEquivalent(mapper.global(global)),
            Const::NoCfi(global) => Const::NoCfi(mapper.global(global)),
            Const::InlineAsm(asm) => Const::InlineAsm(InlineAsm {
                signature: mapper.ty(asm.signature),
                text: mapper.string(asm.text),
                constraints: mapper.string(asm.constraints),
                ..asm
            }),
            Const::Zero | Const::Undef | Const::Poison | Const::Int(_) | Const::Float(_) => self,
            Const::Aggregate(_) | Const::PtrAuth(_) => self,
        };
        buffer.clear();
        buffer.extend(self.operands().iter().map(|&operand| mapper.value(operand)));
        head.with_operands(buffer)
    }
}

impl Body {
    /// Maps every id of the module that the body holds, in place: instructions, then their operands, in the order they
    /// were made.
    pub fn map_refs(&mut self, mapper: &mut impl Mapper) {
        self.signature = mapper.ty(self.signature);
        for node in &mut self.insts {
            node.inst.map_in_place(mapper);
        }
        for operand in self.operands.iter_mut().filter(|operand| !operand.is_local()) {
            *operand = mapper.value(*operand);
        }
        if let Some(names) = &mut self.names {
            let all = names.args.iter_mut().chain(names.insts.stored_mut()).chain(names.blocks.stored_mut());
            all.filter(|name| !name.is_empty()).for_each(|name| *name = mapper.string(*name));
        }
    }

    /// Shows `mapper` what [`map_refs`](Self::map_refs) would, and changes nothing.
    pub fn visit_refs(&self, mapper: &mut impl Mapper) {
        mapper.ty(self.signature);
        for node in &self.insts {
            let _ = node.inst.map_refs(mapper);
        }
        for &operand in self.operands.iter().filter(|operand| !operand.is_local()) {
            mapper.value(operand);
        }
        if let Some(names) = &self.names {
            let all = names.args.iter().chain(names.insts.stored()).chain(names.blocks.stored());
            all.filter(|name| !name.is_empty()).for_each(|&name| _ = mapper.string(name));
        }
    }
}
