//! The names that types have inside the name of an overloaded intrinsic, such as `v4f32` and `p0`.

use alloc::format;
use alloc::vec::Vec;

use super::table::Intrinsic;
use crate::{Feature, FloatKind, Module, Pointers, Type, TypeId};

/// Types share their parts, so a few of them can have a name of astronomical length.
const MAX_NAME_BYTES: usize = 1 << 16;

/// What is still to be appended to a name.
enum NamePart {
    Type(TypeId),
    Text(&'static str),
    Number(u64),
}

/// The names of intrinsics.
impl Module {
    /// The full name of an intrinsic for these overloaded types, such as `llvm.memcpy.p0.p0.i64`.
    ///
    /// Returns `None` where [`mangle_type`](Self::mangle_type) fails.
    pub fn intrinsic_name(&self, intrinsic: Intrinsic, overloads: &[TypeId]) -> Option<Vec<u8>> {
        let mut name = [b"llvm.", intrinsic.name().as_bytes()].concat();
        for &ty in overloads {
            name.push(b'.');
            self.mangle_type(ty, &mut name).then_some(())?;
        }
        Some(name)
    }

    /// Appends to `name` what stands for a type in the name of an intrinsic, as the module's dialect spells it.
    ///
    /// Returns false, and leaves `name` unfinished, if `name` would grow beyond 64 KiB.
    #[must_use]
    pub fn mangle_type(&self, ty: TypeId, name: &mut Vec<u8>) -> bool {
        let mut pending = alloc::vec![NamePart::Type(ty)];
        while name.len() + pending.len() <= MAX_NAME_BYTES {
            match pending.pop() {
                Some(NamePart::Type(ty)) => self.begin_type_name(self.ty(ty), name, &mut pending),
                Some(NamePart::Text(text)) => name.extend(text.bytes()),
                Some(NamePart::Number(number)) => name.extend(format!("{number}").bytes()),
                None => return true,
            }
        }
        false
    }

    /// Appends the start of a type's name, and stacks the remaining pieces so that the first is on top.
    fn begin_type_name(&self, ty: Type<'_>, name: &mut Vec<u8>, pending: &mut Vec<NamePart>) {
        use NamePart::{Number, Text};

        let first = pending.len();
        let children = ty.children().map(NamePart::Type);
        match ty {
            Type::Void => pending.push(Text("isVoid")),
            Type::Label => pending.push(Text("label")),
            Type::Metadata => pending.push(Text("Metadata")),
            Type::Token => pending.push(Text("token")),
            Type::X86Mmx => pending.push(Text("x86mmx")),
            Type::X86Amx => pending.push(Text("x86amx")),
            Type::Int(bits) => pending.extend([Text("i"), Number(bits.into())]),
            Type::Byte(bits) => pending.extend([Text("b"), Number(bits.into())]),
            Type::Float(FloatKind::BFloat) => pending.push(Text("bf16")),
            Type::Float(FloatKind::PpcFp128) => pending.push(Text("ppcf128")),
            Type::Float(kind) => pending.extend([Text("f"), Number(kind.bits().into())]),
            Type::Pointer { space, .. } => {
                let pointee = children.filter(|_| self.dialect().pointers() == Pointers::Typed);
                pending.extend([Text("p"), Number(space.into())].into_iter().chain(pointee));
            }
            Type::Array { len, element } => pending.extend([Text("a"), Number(len), NamePart::Type(element)]),
            Type::Vector { len, element, scalable } => {
                pending.extend([Text(if scalable { "nxv" } else { "v" }), Number(len.into()), NamePart::Type(element)]);
            }
            Type::Struct { .. } => pending.extend([Text("sl_")].into_iter().chain(children).chain([Text("s")])),
            Type::Named(named) if self.dialect().has(Feature::DelimitedStructNames) => {
                name.extend([b"s_", self.str(named.name), b"s"].concat());
            }
            Type::Named(named) => name.extend(self.str(named.name)),
            Type::Function(signature) => {
                let end = Text(if signature.variadic { "varargf" } else { "f" });
                pending.extend([Text("f_")].into_iter().chain(children).chain([end]));
            }
            Type::Target { name: target, ints, .. } => {
                name.extend([b"t", self.str(target)].concat());
                let parameters = children.chain(self.words(ints).iter().copied().map(Number));
                pending.extend(parameters.flat_map(|parameter| [Text("_"), parameter]).chain([Text("t")]));
            }
        }
        pending[first..].reverse();
    }
}
