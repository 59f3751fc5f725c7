//! The walk that finds everything in a module that is too new for a release.

use alloc::format;
use alloc::vec::Vec;

use super::misfit::{Misfit, MisfitKind};
use super::range::releases;
use crate::{
    AttachmentsId, Attr, AttrSetId, AttrsId, Body, ConstId, Dialect, FlagBehavior, GlobalId, IdSet, InstId, Mapper,
    Meta, MetaId, Module, Op, Pointers, Release, ReleaseRange, Slot, Type, TypeId, Value, ValueKind,
};

/// The releases for which no row of any table is too new.
const NOTHING_IS_TOO_NEW: ReleaseRange = ReleaseRange::since(Release::NEWEST);

impl Module {
    /// Everything that the module uses and that is too new for `dialect`, in the order of the module.
    ///
    /// Every instruction that is too new is listed, but a type, a constant, an attribute or a node is listed only for
    /// its first user. What lies unused in the module's pools is not listed, since it would not be written. Nor is what
    /// is too *old* for the dialect, such as `readnone` on a function for LLVM 16: the later release converts that as
    /// it reads.
    ///
    /// When nothing is too new, this takes one look at each instruction and at each entry of the pools.
    ///
    /// ```
    /// # #[cfg(feature = "text")] {
    /// use bitlathe_ir::{Dialect, Release};
    ///
    /// let module = bitlathe_ir::text::parse(b"
    ///     define i32 @set_low_bit(i32 %even) {
    ///       %odd = or disjoint i32 %even, 1
    ///       ret i32 %odd
    ///     }
    /// ").unwrap();
    /// assert!(module.misfits(Dialect::new(Release::major(18))).is_empty());
    ///
    /// let misfits = module.misfits(Dialect::new(Release::major(17)));
    /// assert_eq!(misfits[0].to_string(), "`disjoint` on `or` needs LLVM 18 or later");
    /// assert_eq!(misfits[0].global, module.find_global("set_low_bit"));
    /// # }
    /// ```
    pub fn misfits(&self, dialect: Dialect) -> Vec<Misfit> {
        let mut survey = Survey::new(self, dialect);
        if !NOTHING_IS_TOO_NEW.contains(dialect.release()) || dialect.pointers() == Pointers::Typed {
            survey.follows_metadata = !Survey::new(self, dialect).metadata_fits();
            survey.follows_references = survey.follows_metadata || !survey.other_pools_fit();
            self.globals().for_each(|id| survey.global_and_body(id));
            survey.module_itself();
        }
        survey.found
    }

    /// Why `release` is too old for the intrinsic that a function declares, if it is.
    pub fn intrinsic_misfit(&self, function: GlobalId, release: Release) -> Option<Misfit> {
        let intrinsic = self.intrinsic(function)?;
        let mut misfit =
            Misfit::if_newer(MisfitKind::Intrinsic, intrinsic.releases(), release, || format!("`{intrinsic}`"));
        if misfit.is_none() && intrinsic.changes_after(release) {
            let releases = self.match_intrinsic_for(intrinsic, self.global(function).value_type(), release)?.releases();
            let construct = || format!("this signature of `{intrinsic}`");
            misfit = Misfit::if_newer(MisfitKind::IntrinsicSignature, releases, release, construct);
        }
        Some(Misfit { global: Some(function), ..misfit? })
    }
}

/// An entry of a pool that was met and is still to be looked at.
enum PoolEntry {
    Type(TypeId),
    Constant(ConstId),
    Attrs(AttrsId),
    Meta(MetaId),
}

struct Survey<'m> {
    module: &'m Module,
    dialect: Dialect,
    /// False if nothing in the pools is too new, so that there is no need to find out what is in use.
    follows_references: bool,
    /// False if no metadata is too new or holds a constant that is. With debug info, metadata is most of a module.
    follows_metadata: bool,
    types: IdSet<TypeId>,
    constants: IdSet<ConstId>,
    attrs: IdSet<AttrsId>,
    attachments: IdSet<AttachmentsId>,
    metas: IdSet<MetaId>,
    pending: Vec<PoolEntry>,
    found: Vec<Misfit>,
}

impl<'m> Survey<'m> {
    fn new(module: &'m Module, dialect: Dialect) -> Self {
        Self {
            module,
            dialect,
            follows_references: true,
            follows_metadata: true,
            types: IdSet::default(),
            constants: IdSet::default(),
            attrs: IdSet::default(),
            attachments: IdSet::default(),
            metas: IdSet::default(),
            pending: Vec::new(),
            found: Vec::new(),
        }
    }

    fn metadata_fits(mut self) -> bool {
        for id in self.module.metas() {
            match self.module.meta(id) {
                Meta::Node(node) if node.releases().first() > self.dialect.release() => return false,
                Meta::Value(value) => _ = self.value(value),
                _ => {}
            }
        }
        self.look_at_pending();
        self.found.is_empty()
    }

    fn other_pools_fit(&self) -> bool {
        let (module, release) = (self.module, self.dialect.release());
        module.types().all(|id| self.type_misfit(id).is_none())
            && module.constants().all(|id| Misfit::of_const(module.constant(id), release).is_none())
            && module.attr_lists().all(|id| self.attr_misfits(module.attrs(id)).next().is_none())
    }

    fn type_misfit(&self, id: TypeId) -> Option<Misfit> {
        match (self.module.ty(id), self.dialect.pointers()) {
            (Type::Pointer { pointee: None, .. }, Pointers::Typed) => {
                Misfit::if_newer(MisfitKind::Type, releases!(15..), Release::OLDEST, || "the type `ptr`".into())
            }
            (ty, _) => Misfit::of_type(self.module, ty, self.dialect.release()),
        }
    }

    fn attr_misfits(&self, list: &'m [(Slot, AttrSetId)]) -> impl Iterator<Item = Misfit> + use<'m> {
        let (module, release) = (self.module, self.dialect.release());
        list.iter().flat_map(move |&(slot, set)| {
            module.attr_set(set).iter().filter_map(move |&attr| Misfit::of_attr(attr, slot, release))
        })
    }

    fn global_and_body(&mut self, id: GlobalId) {
        let (module, release, first) = (self.module, self.dialect.release(), self.found.len());
        self.found.extend(Misfit::of_global(module.global(id), release).chain(module.intrinsic_misfit(id, release)));
        if self.follows_references {
            let _ = module.global(id).map_refs(self);
            self.look_at_pending();
        }
        if let Some(body) = module.body(id) {
            body.insts().for_each(|inst| self.instruction(body, inst));
        }
        self.found[first..].iter_mut().for_each(|misfit| misfit.global = Some(id));
    }

    #[inline]
    fn instruction(&mut self, body: &Body, id: InstId) {
        let release = self.dialect.release();
        if let Some(misfit) = Misfit::of_inst(self.module, body, id, release) {
            self.found.push(misfit);
        }
        if !self.follows_references && Op::ArgList.releases().contains(release) {
            return;
        }
        let first = self.found.len();
        let _ = body.inst(id).map_refs(self);
        for &operand in body.operands(id) {
            // A `!DIArgList` is in no block, so it is looked at as a part of its user.
            match operand.as_inst().filter(|&list| body.inst(list).op == Op::ArgList) {
                Some(list) => {
                    self.found.extend(Misfit::of_op(&Op::ArgList, release));
                    body.operands(list).iter().for_each(|&value| _ = self.value(value));
                }
                None => _ = self.value(operand),
            }
        }
        self.look_at_pending();
        self.found[first..].iter_mut().for_each(|misfit| misfit.inst = Some(id));
    }

    fn module_itself(&mut self) {
        let (module, release) = (self.module, self.dialect.release());
        for &flag in module.find_named_metadata("llvm.module.flags").unwrap_or_default() {
            let code = module.node(flag).and_then(|flag| module.as_int(module.meta_value(flag.operand(0)?)?));
            if let Some(behavior) = code.and_then(FlagBehavior::from_code) {
                let construct = || format!("a module flag with the behavior `{behavior}`");
                self.found.extend(Misfit::if_newer(MisfitKind::Module, behavior.releases(), release, construct));
            }
        }
        self.found.extend(module.header().asm_pieces().find_map(|(_, properties)| {
            Misfit::if_newer(MisfitKind::Module, properties.releases(), release, || "a property of `module asm`".into())
        }));
        module.named_metadata().flat_map(|(_, nodes)| nodes).for_each(|&node| _ = self.value(node.into()));
        self.look_at_pending();
    }

    fn look_at_pending(&mut self) {
        let (module, release) = (self.module, self.dialect.release());
        if !self.follows_references {
            self.pending.clear();
        }
        while let Some(entry) = self.pending.pop() {
            match entry {
                PoolEntry::Type(id) => {
                    self.found.extend(self.type_misfit(id));
                    module.ty(id).children().for_each(|child| _ = self.ty(child));
                }
                PoolEntry::Constant(id) => {
                    self.found.extend(Misfit::of_const(module.constant(id), release));
                    self.ty(module.const_type(id));
                    module.constant(id).map_refs(self, &mut Vec::new());
                }
                PoolEntry::Attrs(id) => {
                    self.found.extend(self.attr_misfits(module.attrs(id)));
                    let all = module.attrs(id).iter().flat_map(|&(_, set)| module.attr_set(set));
                    all.for_each(|&attr: &Attr| _ = attr.map_refs(self));
                }
                PoolEntry::Meta(id) => match module.meta(id) {
                    Meta::String(_) => {}
                    Meta::Value(value) => _ = self.value(value),
                    Meta::Node(node) => {
                        self.found.extend(Misfit::of_node(node, release));
                        node.references().for_each(|target| _ = self.value(target.into()));
                    }
                },
            }
        }
    }
}

/// Queues each entry of a pool when it is first met.
impl Mapper for Survey<'_> {
    fn ty(&mut self, ty: TypeId) -> TypeId {
        self.pending.extend(self.types.insert(ty).then_some(PoolEntry::Type(ty)));
        ty
    }

    fn value(&mut self, value: Value) -> Value {
        match value.kind() {
            ValueKind::Const(id) if self.constants.insert(id) => self.pending.push(PoolEntry::Constant(id)),
            ValueKind::Meta(id) if self.follows_metadata && self.metas.insert(id) => {
                self.pending.push(PoolEntry::Meta(id))
            }
            _ => {}
        }
        value
    }

    fn location(&mut self, location: MetaId) -> Option<MetaId> {
        self.value(location.into()).as_meta()
    }

    fn attachments(&mut self, id: AttachmentsId) -> AttachmentsId {
        if self.follows_metadata && self.attachments.insert(id) {
            self.module.attachments(id).iter().for_each(|attachment| _ = self.value(attachment.node.into()));
        }
        id
    }

    fn attrs(&mut self, id: AttrsId) -> AttrsId {
        self.pending.extend(self.attrs.insert(id).then_some(PoolEntry::Attrs(id)));
        id
    }
}

#[cfg(all(test, feature = "text"))]
mod tests {
    use alloc::string::{String, ToString};

    use super::*;
    use crate::Const;

    fn misfits(text: &str, major: u8) -> Vec<String> {
        let module = crate::text::parse(text.as_bytes()).unwrap();
        let dialect = Dialect::new(Release::major(major)).with_pointers(Pointers::Opaque);
        module.misfits(dialect).iter().map(|misfit| misfit.construct.to_string()).collect()
    }

    #[test]
    fn each_construct_is_listed_up_to_the_release_before_its_first() {
        let cases = [
            (22, "`ptrtoaddr`", "define i64 @f(ptr %p) { %r = ptrtoaddr ptr %p to i64\n ret i64 %r }"),
            (
                20,
                "`usub_sat` on `atomicrmw`",
                "define void @f(ptr %p) { atomicrmw usub_sat ptr %p, i8 1 monotonic\n ret void }",
            ),
            (19, "`nuw` on `getelementptr`", "@g = global ptr getelementptr nuw (i8, ptr @g, i64 1)"),
            (19, "the attribute `range`", "declare range(i32 0, 4) i32 @f()"),
            (18, "`code_model`", "@g = global i8 0, code_model \"large\""),
            (16, "a `target(..)` type", "declare void @f({ i8, target(\"spirv.Event\") })"),
            (15, "a module flag with the behavior `min`", "!llvm.module.flags = !{!0}\n!0 = !{i32 8, !\"a\", i32 1}"),
            (19, "`llvm.scmp`", "declare i8 @llvm.scmp.i8.i32(i32, i32)"),
            (22, "this signature of `llvm.lifetime.end`", "declare void @llvm.lifetime.end.p0(ptr)"),
            (
                22,
                "an atomic `load` of a vector",
                "define void @f(ptr %p) { load atomic <2 x i8>, ptr %p acquire, align 2\n ret void }",
            ),
            (16, "a `target(..)` type", "!list = !{!0}\n!0 = !{target(\"spirv.Event\") poison}"),
            (16, "`!DIAssignID`", "!list = !{!0}\n!0 = !{!1}\n!1 = distinct !DIAssignID()"),
        ];
        for (first, construct, text) in cases {
            assert!(misfits(text, first - 1).iter().any(|found| found == construct), "{:?}", misfits(text, first - 1));
            assert!(!misfits(text, first).iter().any(|found| found == construct), "{construct}");
        }
    }

    #[test]
    fn what_nothing_uses_is_not_listed() {
        let mut module = Module::new(Dialect::default());
        let byte = module.intern_type(Type::Byte(8));
        module.intern_const(byte, Const::Poison);
        assert_eq!(module.misfits(Dialect::new(Release::OLDEST)), []);
    }
}
