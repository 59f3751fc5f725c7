//! Attributes, attribute groups and calling conventions.

use alloc::vec::Vec;

use super::intrinsics::PrintedIntrinsic;
use super::output::Result;
use super::printer::Printer;
use crate::text::syntax::attrs::{
    ALLOC_KINDS, CAPTURE_BITS, CAPTURES, DENORMAL_MODES, FLOAT_CLASSES, NO_COUNT, NO_SIZE, TARGET_MEMORY,
    UNWIND_TABLE_SYNC,
};
use crate::text::syntax::release::{TextChange, convention_word};
use crate::{
    Attr, AttrKind, AttrPayload, AttrSetId, AttrsId, CallConv, GlobalId, MemoryEffects, MemoryLocation, ModRef, Slot,
    TypeId,
};

/// The sort key of an attribute. LLVM orders attributes by the kind of their argument, and then by name. String
/// attributes come last, and are stored in order already.
fn place(attr: &Attr) -> (u8, &'static str) {
    let class = match attr {
        Attr::Flag(kind) => u8::from(kind.payload() == AttrPayload::Type),
        Attr::Type(..) => 1,
        Attr::Int(..) => 2,
        Attr::Ranges(kind, _) => 3 + u8::from(kind.payload() == AttrPayload::RangeList),
        Attr::String(..) => 5,
    };
    (class, attr.kind().map_or("", AttrKind::sort_key))
}

/// Whether this is a `byval`, `sret` or `inalloca` from a release in which it did not name its type.
fn lacks_type(attr: &Attr) -> bool {
    matches!(attr, Attr::Flag(kind) if kind.payload() == AttrPayload::Type)
}

impl Printer<'_> {
    fn in_order(&self, set: &[Attr], slot: Slot) -> Vec<Attr> {
        let mut attrs = set.to_vec();
        Attr::upgrade_all(&mut attrs, slot, self.release);
        attrs.sort_by_key(place);
        attrs
    }

    /// Prints the attributes of a result or of a parameter of type `ty`, each after a space.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn slot_attributes(&mut self, attrs: AttrsId, slot: Slot, ty: TypeId) -> Result {
        if attrs == AttrsId::EMPTY {
            return Ok(());
        }
        let set = self.module.slot_set(attrs, slot);
        if set == AttrSetId::EMPTY || self.out.repeat({ &self.set_texts }[set]) {
            return Ok(());
        }
        self.new_set(set, slot, ty)
    }

    #[inline(never)]
    fn new_set(&mut self, set: AttrSetId, slot: Slot, ty: TypeId) -> Result {
        let (mark, attrs) = (self.out.mark(), self.in_order(self.module.attr_set(set), slot));
        for attr in &attrs {
            self.put(" ");
            match (*attr, self.module.pointee(ty)) {
                (Attr::Flag(kind), Some(pointee)) if lacks_type(attr) => {
                    self.attribute(Attr::Type(kind, pointee), false)?
                }
                _ => self.attribute(*attr, false)?,
            }
        }
        if !attrs.iter().any(lacks_type) {
            self.set_texts[set] = self.out.keep(mark);
        }
        Ok(())
    }

    /// The number of the group that holds the function attributes of `attrs`, if there are any.
    #[inline]
    pub(super) fn group_number(&mut self, attrs: AttrsId) -> Option<u32> {
        let set = Some(self.module.slot_set(attrs, Slot::Function)).filter(|&set| set != AttrSetId::EMPTY)?;
        if { &self.groups.numbers }[set].is_none() {
            self.groups.numbers[set] = self.groups.number(self.in_order(self.module.attr_set(set), Slot::Function));
        }
        self.groups.numbers[set]
    }

    pub(super) fn global_group_number(&mut self, id: GlobalId) -> Option<u32> {
        let attrs = self.module.global(id).attrs;
        let set = self.module.slot_set(attrs, Slot::Function);
        // A declaration without attributes stays bare, which keeps text that was written by hand short.
        let Some(intrinsic) = PrintedIntrinsic::of(self.module, id).filter(|_| set != AttrSetId::EMPTY) else {
            return self.group_number(attrs);
        };
        if !self.groups.intrinsics.contains_key(&(set, intrinsic)) {
            let mut own = self.in_order(self.module.attr_set(set), Slot::Function);
            intrinsic.restore(&mut own, self.release);
            own.sort_by_key(place);
            let number = self.groups.number(own);
            self.groups.intrinsics.insert((set, intrinsic), number);
        }
        self.groups.intrinsics[&(set, intrinsic)]
    }

    #[inline]
    pub(super) fn group_reference(&mut self, number: Option<u32>) {
        number.into_iter().for_each(|number| self.number(" #", number));
    }

    /// Prints the comment `; Function Attrs: ...` for a function with this group.
    pub(super) fn attribute_comment(&mut self, number: u32) -> Result {
        let Some((all, &kept)) = self.groups.contents.get_index(number as usize) else { return Ok(()) };
        let known = &all[..all.partition_point(|attr| attr.kind().is_some())];
        if known.is_empty() {
            return Ok(());
        }
        self.out.bytes.extend_from_slice(b"; Function Attrs: ");
        if !self.out.repeat(kept) {
            let (mark, known) = (self.out.mark(), known.to_vec());
            self.join(" ", known, |printer, attr| printer.attribute(attr, false))?;
            self.groups.contents[number as usize] = self.out.keep(mark);
        }
        self.put("\n");
        Ok(())
    }

    pub(super) fn attribute_groups(&mut self) -> Result {
        self.put_if(!self.groups.contents.is_empty(), "\n");
        for (number, (attrs, _)) in (0u32..).zip(core::mem::take(&mut self.groups).contents) {
            self.number("attributes #", number);
            self.put(" = { ");
            self.join(" ", attrs, |printer, attr| printer.attribute(attr, true))?;
            self.put(" }\n");
        }
        Ok(())
    }

    fn attribute(&mut self, attr: Attr, in_group: bool) -> Result {
        self.put(attr.kind().map_or("", AttrKind::keyword));
        match attr {
            Attr::Flag(_) => return Ok(()),
            Attr::String(key, value) => {
                self.string("", self.module.str(key));
                if !value.is_empty() {
                    self.string("=", self.module.str(value));
                }
                return self.out.pause();
            }
            Attr::Int(kind, number) => {
                self.attribute_number(kind, number, in_group);
                return Ok(());
            }
            Attr::Type(_, ty) => {
                self.put("(");
                self.ty(ty)?;
            }
            Attr::Ranges(kind, ranges) if kind.payload() == AttrPayload::Range => {
                self.number("(i", self.module.ranges(ranges).bits());
                self.ranges(ranges, " ", "");
            }
            Attr::Ranges(_, ranges) => {
                self.put("(");
                self.ranges(ranges, "(", ")");
            }
        }
        self.put(")");
        Ok(())
    }

    fn attribute_number(&mut self, kind: AttrKind, number: u64, in_group: bool) {
        let (high, low) = (number >> 32, number & 0xFFFF_FFFF);
        match kind {
            AttrKind::ALIGN | AttrKind::ALIGNSTACK if in_group => return self.number("=", number),
            AttrKind::ALIGN => return self.number(" ", number),
            AttrKind::UWTABLE => return self.put_if(number == UNWIND_TABLE_SYNC, "(sync)"),
            AttrKind::DEAD_ON_RETURN if number == NO_SIZE => return,
            _ => self.put("("),
        }
        match kind {
            AttrKind::ALLOCSIZE if low == NO_COUNT => self.number("", high),
            AttrKind::ALLOCSIZE | AttrKind::VSCALE_RANGE => {
                self.number("", high);
                self.number(",", low);
            }
            AttrKind::ALLOCKIND => {
                self.put("\"");
                self.words_of(number, ALLOC_KINDS, ",");
                self.put("\"");
            }
            AttrKind::NOFPCLASS => self.float_classes(number),
            AttrKind::MEMORY => self.memory_effects(MemoryEffects::from_word(number)),
            AttrKind::DENORMAL_FPENV => self.denormal_modes(number & 0xF, number >> 4 & 0xF),
            AttrKind::CAPTURES => self.captures(number >> CAPTURE_BITS, number & ((1 << CAPTURE_BITS) - 1)),
            _ => self.number("", number),
        }
        self.put(")");
    }

    pub(super) fn float_classes(&mut self, mask: u64) {
        self.put_if(mask == 0, "none");
        self.words_of(mask, FLOAT_CLASSES, " ");
    }

    /// Prints words from `table` until every bit of `bits` is covered. A word whose mask is 0 is printed only if `bits`
    /// is 0.
    fn words_of(&mut self, bits: u64, table: &[(u64, &str)], separator: &str) {
        let mut left = bits;
        for &(mask, word) in table {
            if left & mask == mask && (mask != 0 || bits == 0) {
                self.put_if(left != bits, separator);
                self.put(word);
                left &= !mask;
            }
        }
    }

    /// Prints the access to other memory as the default, and then each location whose access differs.
    fn memory_effects(&mut self, effects: MemoryEffects) {
        use MemoryLocation::{Other, Target0, Target1};
        let default = effects.at(Other);
        let is_joint = self.has(TextChange::JointTargetMemory) && effects.at(Target0) == effects.at(Target1);
        let exceptions = MemoryLocation::all_in(self.release)
            .filter(|&at| effects.at(at) != default && !(is_joint && at == Target1));
        let mut started = default != ModRef::None || exceptions.clone().next().is_none();
        self.put_if(started, default.keyword());
        for location in exceptions {
            self.put_if(core::mem::replace(&mut started, true), ", ");
            self.put(if is_joint && location == Target0 { TARGET_MEMORY } else { location.keyword() });
            self.put(":");
            self.word(effects.at(location).keyword());
        }
    }

    /// Each argument is a pair of modes. The pair for all types is left out if it is `ieee` and `float` differs.
    fn denormal_modes(&mut self, general: u64, of_float: u64) {
        if general != 0 || of_float == 0 {
            self.denormal_pair(general);
        }
        if of_float != general {
            self.put(if general == 0 { "float: " } else { ", float: " });
            self.denormal_pair(of_float);
        }
    }

    fn denormal_pair(&mut self, pair: u64) {
        let [output, input] = [pair & 3, pair >> 2].map(|mode| DENORMAL_MODES[mode as usize].1);
        self.put(output);
        if input != output {
            self.put("|");
            self.put(input);
        }
    }

    fn captures(&mut self, other: u64, result: u64) {
        if other != 0 || result == 0 {
            self.words_of(other, CAPTURES, ", ");
        }
        if other != result {
            self.put(if other == 0 { "ret: " } else { ", ret: " });
            self.words_of(result, CAPTURES, ", ");
        }
    }

    /// Prints a space and the calling convention, unless the convention is C.
    #[inline]
    pub(super) fn convention(&mut self, convention: CallConv) {
        if convention != CallConv::C {
            match convention_word(convention, self.release) {
                Some(word) => self.word(word),
                None => self.number(" cc", convention.0),
            }
        }
    }
}
