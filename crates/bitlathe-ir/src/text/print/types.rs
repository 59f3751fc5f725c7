//! Types and their definitions.

use smallvec::SmallVec;

use super::output::{Result, TextMark};
use super::printer::Printer;
use super::structs::UsedStructs;
use crate::{Id, NamedStruct, Type, TypeId};

impl Printer<'_> {
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn ty(&mut self, id: TypeId) -> Result {
        if self.out.repeat({ &self.type_texts }[id]) { Ok(()) } else { self.new_type(id) }
    }

    /// Prints a type whose text is not cached. Nested types are kept on an explicit stack, each with the number of its
    /// parts that have been printed.
    #[inline(never)]
    fn new_type(&mut self, root: TypeId) -> Result {
        self.check_type_fits(root)?;
        let mut open: SmallVec<[(TypeId, usize, TextMark); 8]> = SmallVec::new();
        open.push((root, 0, self.out.mark()));
        while let Some((id, printed, mark)) = open.pop() {
            self.out.pause()?;
            let Some(part) = self.until_part(self.module.ty(id), printed) else {
                self.type_texts[id] = self.out.keep(mark);
                continue;
            };
            open.push((id, printed + 1, mark));
            if !self.out.repeat({ &self.type_texts }[part]) {
                open.push((part, 0, self.out.mark()));
            }
        }
        Ok(())
    }

    /// Prints the text that follows the first `printed` parts of a type. Returns the part that comes next, or `None` at
    /// the end of the type.
    fn until_part(&mut self, ty: Type<'_>, printed: usize) -> Option<TypeId> {
        match (ty, printed) {
            (Type::Void, _) => self.put("void"),
            (Type::Label, _) => self.put("label"),
            (Type::Metadata, _) => self.put("metadata"),
            (Type::Token, _) => self.put("token"),
            (Type::X86Mmx, _) => self.put("x86_mmx"),
            (Type::X86Amx, _) => self.put("x86_amx"),
            (Type::Int(bits), _) => self.number("i", bits),
            (Type::Byte(bits), _) => self.number("b", bits),
            (Type::Float(kind), _) => self.put(kind.keyword()),
            (Type::Named(named), _) => self.struct_name(named),
            (Type::Pointer { pointee: Some(pointee), .. }, 0) => return Some(pointee),
            (Type::Pointer { pointee, space }, _) => {
                self.put_if(pointee.is_none(), "ptr");
                self.address_space(space, false);
                self.put_if(pointee.is_some(), "*");
            }
            (Type::Array { len, element }, 0) => return self.length("[", len, element),
            (Type::Array { .. }, _) => self.put("]"),
            (Type::Vector { len, element, scalable }, 0) => {
                return self.length(if scalable { "<vscale x " } else { "<" }, len.into(), element);
            }
            (Type::Vector { .. }, _) => self.put(">"),
            (Type::Struct { fields, packed }, _) => {
                self.around_field(printed, fields.len(), packed);
                return fields.get(printed).copied();
            }
            (Type::Function(signature), 0) => return Some(signature.result),
            (Type::Function(signature), _) => {
                let next = signature.params.get(printed - 1).copied();
                self.put_if(printed == 1, " (");
                self.put_if(printed > 1 && (next.is_some() || signature.variadic), ", ");
                self.put_if(next.is_none(), if signature.variadic { "...)" } else { ")" });
                return next;
            }
            (Type::Target { name, types, ints }, _) => {
                if printed == 0 {
                    self.string("target(", self.module.str(name));
                }
                if let Some(&next) = types.get(printed) {
                    self.put(", ");
                    return Some(next);
                }
                self.module.words(ints).iter().for_each(|&int| self.number(", ", int));
                self.put(")");
            }
        }
        None
    }

    fn length(&mut self, open: &str, len: u64, element: TypeId) -> Option<TypeId> {
        self.number(open, len);
        self.put(" x ");
        Some(element)
    }

    /// Prints the punctuation that follows the first `printed` of the `count` fields of a struct type or constant.
    pub(super) fn around_field(&mut self, printed: usize, count: usize, packed: bool) {
        self.put_if(packed && printed == 0, "<");
        self.put(match (printed == 0, printed == count) {
            (true, true) => "{}",
            (true, false) => "{ ",
            (false, false) => ", ",
            (false, true) => " }",
        });
        self.put_if(packed && printed == count, ">");
    }

    /// Prints ` addrspace(N)`. Space 0 is left out unless `always` is set.
    #[inline]
    pub(super) fn address_space(&mut self, space: u32, always: bool) {
        if always || space != 0 {
            self.number(" addrspace(", space);
            self.put(")");
        }
    }

    fn structs(&mut self) -> &UsedStructs {
        self.structs.get_or_insert_with(|| UsedStructs::of(self.module))
    }

    fn struct_name(&mut self, named: NamedStruct<'_>) {
        if !named.name.is_empty() {
            return self.name("%", named.name);
        }
        match self.structs().numbers[named.id] {
            Some(number) => self.number("%", number),
            None => self.number("%unused.", named.id.index() as u64),
        }
    }

    pub(super) fn type_definitions(&mut self) -> Result {
        let UsedStructs { numbered, named, .. } = self.structs();
        let all = [&numbered[..], named].concat();
        self.put_if(!all.is_empty(), "\n");
        for id in all {
            self.ty(id)?;
            self.put(" = type ");
            match self.module.ty(id) {
                Type::Named(NamedStruct { fields: Some(fields), packed, .. }) => {
                    for (printed, &field) in fields.iter().enumerate() {
                        self.around_field(printed, fields.len(), packed);
                        self.ty(field)?;
                        self.out.pause()?;
                    }
                    self.around_field(fields.len(), fields.len(), packed);
                }
                _ => self.put("opaque"),
            }
            self.put("\n");
        }
        Ok(())
    }
}
