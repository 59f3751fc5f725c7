//! Writes a module given as text, and lists its instructions briefly enough to compare with a string.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use bitlathe_ir::{Limits, text};
use hashbrown::HashMap;
use spirv::{BuiltIn, Decoration, FPRoundingMode, Op, OpenclStd100Op, Word};

/// The instructions of a module, each with its operands.
pub(super) struct Listing(Vec<(Op, Vec<Word>)>);

impl Listing {
    /// The module for `spir64` with this text, or the message with which it is refused.
    pub(super) fn of(source: &str) -> Result<Self, String> {
        let module = text::parse(format!("target triple = \"spir64\"\n{source}").as_bytes()).unwrap();
        let bytes = crate::write(&module, &Limits::default()).map_err(|error| error.to_string())?;
        let words: Vec<Word> = bytes.as_chunks().0.iter().map(|&word| Word::from_le_bytes(word)).collect();
        let (mut rest, mut instructions) = (&words[5..], Vec::new());
        while let Some(&first) = rest.first() {
            let (instruction, after) = rest.split_at(first as usize >> 16);
            instructions.push((Op::from_u32(first & 0xFFFF).unwrap(), instruction[1..].to_vec()));
            rest = after;
        }
        Ok(Self(instructions))
    }

    /// The operands of each instruction with this opcode.
    pub(super) fn all(&self, wanted: Op) -> impl Iterator<Item = &[Word]> {
        self.0.iter().filter(move |(op, _)| *op == wanted).map(|(_, operands)| &operands[..])
    }

    /// The code of the functions, without their frames and their casts of pointers.
    ///
    /// An instruction is shown by its name, then its operands that are constants, literals or builtin variables, and
    /// then its decorations.
    pub(super) fn code(&self) -> String {
        let mut shown: HashMap<Word, String> = self.all(Op::Constant).map(|c| (c[1], c[2].to_string())).collect();
        for composite in self.all(Op::ConstantComposite) {
            shown.insert(composite[1], format!("<{}>", shown[&composite[2]]));
        }
        let mut decorations = HashMap::<Word, String>::new();
        for decoration in self.all(Op::Decorate) {
            let text = decorations.entry(decoration[0]).or_default();
            match Decoration::from_u32(decoration[1]).unwrap() {
                Decoration::SaturatedConversion => *text += " saturated",
                Decoration::FPRoundingMode => {
                    *text += &format!(" {:?}", FPRoundingMode::from_u32(decoration[2]).unwrap())
                }
                Decoration::BuiltIn => {
                    shown.insert(decoration[0], format!("{:?}", BuiltIn::from_u32(decoration[2]).unwrap()));
                }
                _ => {}
            }
        }
        let pointers: Vec<Word> = self.all(Op::TypePointer).map(|pointer| pointer[0]).collect();
        let mut lines = Vec::new();
        for (op, operands) in self.0.iter().skip_while(|(op, _)| *op != Op::Function) {
            let mut line = format!("{op:?}");
            // The position from which the operands are literals.
            let literals = match op {
                Op::Function | Op::FunctionParameter | Op::Label | Op::Return | Op::ReturnValue | Op::FunctionEnd => {
                    continue;
                }
                Op::Bitcast if pointers.contains(&operands[0]) => continue,
                Op::ExtInst => {
                    line = format!("{:?}", OpenclStd100Op::from_u32(operands[3]).unwrap());
                    let ends_in_literal = line.starts_with("vload") && line.ends_with('n') || line.ends_with("_r");
                    let last = operands.last().filter(|_| ends_in_literal);
                    lines.push(last.map_or_else(|| line.clone(), |literal| format!("{line} {literal}")));
                    continue;
                }
                Op::CompositeExtract | Op::GenericCastToPtrExplicit => 3,
                Op::VectorShuffle => 4,
                _ => operands.len(),
            };
            let ids = match op {
                Op::Load => &operands[..3],
                Op::Store | Op::Variable | Op::CompositeInsert | Op::ImageSampleExplicitLod => &[],
                Op::GroupIAdd | Op::GroupUMax | Op::GroupSMin | Op::GroupFAdd => {
                    lines.push(format!("{line} {} {}", shown[&operands[2]], operands[3]));
                    continue;
                }
                _ => &operands[..literals],
            };
            ids.iter().filter_map(|id| shown.get(id)).for_each(|text| line += &format!(" {text}"));
            operands[literals..].iter().for_each(|literal| line += &format!(" {literal}"));
            line += operands.get(1).and_then(|id| decorations.get(id)).map_or("", |text| text);
            lines.push(line);
        }
        lines.join("; ")
    }
}

/// The code for one call, such as `float @_Z3sinf(float)`. An argument that is only a type is a parameter of the caller.
pub(super) fn code_of_call(call: &str) -> Result<String, String> {
    let (result, rest) = call.split_once(" @").unwrap();
    let (name, args) = rest.strip_suffix(')').unwrap().split_once('(').unwrap();
    let (mut types, mut params, mut passed) = (Vec::new(), Vec::new(), Vec::new());
    for (position, arg) in args.split(", ").filter(|arg| !arg.is_empty()).enumerate() {
        let constant = arg.rsplit_once(' ').filter(|(_, value)| value.parse::<f32>().is_ok());
        types.push(constant.map_or(arg, |(ty, _)| ty));
        passed.push(if constant.is_some() { arg.to_string() } else { format!("{arg} %p{position}") });
        params.extend(passed.last().cloned().filter(|_| constant.is_none()));
    }
    let (types, params, passed) = (types.join(", "), params.join(", "), passed.join(", "));
    let source = format!(
        "declare {result} @{name}({types})
         define void @caller({params}) {{
           call {result} @{name}({passed})
           ret void
         }}"
    );
    Listing::of(&source).map(|listing| listing.code())
}
