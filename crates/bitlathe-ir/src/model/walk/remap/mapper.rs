//! The copier as a [`Mapper`], with the copying of attributes and strings.

use smallvec::SmallVec;

use super::copier::{Copier, Policy};
use crate::{
    AttachmentsId, Attr, AttrSetId, AttrsId, Bundle, BundlesId, ComdatId, GlobalId, Mapper, MetaId, StrId, TypeId,
    Value, WordsId,
};

/// Attributes and strings.
impl<P: Policy> Copier<'_, P> {
    #[inline(never)]
    fn copy_attrs(&mut self, id: AttrsId) -> AttrsId {
        let sets: SmallVec<[_; 8]> =
            self.from.attrs(id).iter().map(|&(slot, set)| (slot, self.attr_set(set))).collect();
        *self.memo.attrs[id].insert(self.to.intern_attrs(&sets))
    }

    fn attr_set(&mut self, id: AttrSetId) -> AttrSetId {
        self.memo.attr_sets[id].unwrap_or_else(|| {
            let attrs: SmallVec<[Attr; 16]> = self.from.attr_set(id).iter().map(|attr| attr.map_refs(self)).collect();
            *self.memo.attr_sets[id].insert(self.to.intern_attr_set(&attrs))
        })
    }

    #[inline(never)]
    fn copy_string(&mut self, id: StrId) -> StrId {
        *self.memo.strings[id].insert(self.to.intern_str(self.from.str(id)))
    }
}

impl<P: Policy> Mapper for Copier<'_, P> {
    #[inline]
    fn ty(&mut self, ty: TypeId) -> TypeId {
        self.memo.bound_type(ty).unwrap_or_else(|| self.copy_type(ty))
    }

    #[inline]
    fn value(&mut self, value: Value) -> Value {
        self.try_value(value).unwrap_or_else(|| self.stand_in(value))
    }

    /// # Panics
    /// If the policy gives something other than a global or a cast of one.
    fn global(&mut self, global: GlobalId) -> GlobalId {
        let value = self.value(global.into());
        self.to.strip_pointer_casts(value).as_global().expect("a global stands for a global")
    }

    #[inline]
    fn location(&mut self, location: MetaId) -> Option<MetaId> {
        self.meta(location)
    }

    #[inline]
    fn attachments(&mut self, attachments: AttachmentsId) -> AttachmentsId {
        if attachments == AttachmentsId::EMPTY {
            return attachments;
        }
        self.memo.attachments[attachments].unwrap_or_else(|| self.copy_attachments(attachments))
    }

    #[inline]
    fn attrs(&mut self, attrs: AttrsId) -> AttrsId {
        self.memo.attrs[attrs].unwrap_or_else(|| self.copy_attrs(attrs))
    }

    #[inline]
    fn bundles(&mut self, bundles: BundlesId) -> BundlesId {
        if bundles == BundlesId::EMPTY {
            return bundles;
        }
        let source = self.from.bundles(bundles).iter();
        let list: SmallVec<[Bundle; 4]> =
            source.map(|&bundle| Bundle { tag: self.string(bundle.tag), ..bundle }).collect();
        self.to.intern_bundles(&list)
    }

    /// The comdat of the same name, which takes the source's selection.
    fn comdat(&mut self, comdat: ComdatId) -> ComdatId {
        let source = self.from.comdat(comdat);
        let name = self.string(source.name);
        let target = self.to.intern_comdat(name);
        self.to.set_comdat_selection(target, source.selection);
        target
    }

    #[inline]
    fn string(&mut self, string: StrId) -> StrId {
        self.memo.strings[string].unwrap_or_else(|| self.copy_string(string))
    }

    fn words(&mut self, words: WordsId) -> WordsId {
        self.to.intern_words(self.from.words(words))
    }
}
