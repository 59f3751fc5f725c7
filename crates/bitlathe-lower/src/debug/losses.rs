//! What was left out of the debug info, for the one warning about it.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use bitlathe_ir::{Field, NodeKind, Release};
use bitlathe_passes::{Warning, WarningKind};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Loss {
    Field(Field),
    Kind(NodeKind),
    Described(&'static str),
}

/// Each loss once, in the order in which they were met.
#[derive(Default)]
pub(super) struct Losses(Vec<Loss>);

impl Losses {
    pub(super) fn note(&mut self, loss: Loss) {
        if !self.0.contains(&loss) {
            self.0.push(loss);
        }
    }

    pub(super) fn warning(&self, release: Release) -> Option<Warning> {
        let name = |loss: &Loss| match loss {
            Loss::Field(field) => format!("`{field}`"),
            Loss::Kind(kind) => format!("`!{kind}`"),
            Loss::Described(text) => String::from(*text),
        };
        let list = self.0.iter().map(name).collect::<Vec<_>>().join(", ");
        let message = format_args!("left out the debug info that LLVM {release} lacks: {list}");
        (!list.is_empty()).then(|| Warning::new(WarningKind::Lowered, message))
    }
}
