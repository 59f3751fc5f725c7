//! Merging what modules say about their target: the triple, the data layout and the assembly.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use bitlathe_ir::{Escaped, Header, Module, Release};

use super::files::{FileIndex, LinkedFiles};
use crate::internalize::TargetRules;
use crate::raise::upgraded_data_layout;
use crate::triple::Triple;
use crate::{Result, WarningKind};

/// Where the output's triple and data layout came from. The first input that states one decides it.
#[derive(Default)]
pub(super) struct MergedTarget {
    triple_origin: FileIndex,
    layout_origin: FileIndex,
    /// The output's data layout as the reader of a release completes it, kept for the next input.
    upgraded_layout: Option<(Release, Vec<u8>)>,
    pub(super) rules: TargetRules,
}

impl MergedTarget {
    pub(super) fn of(module: &Module) -> Self {
        Self { rules: TargetRules::of(Triple(&module.header().triple)), ..Self::default() }
    }

    /// Merges the header of `input` into that of `output`, apart from the assembly.
    pub(super) fn merge(
        &mut self,
        output: &mut Module,
        input: &Header,
        file: FileIndex,
        files: &mut LinkedFiles,
    ) -> Result<()> {
        let release = output.dialect().release();
        let own = output.header_mut();
        let (old, new) = (Triple(&own.triple), Triple(&input.triple));
        let suits_any_nvptx = new.is_generic_nvptx() && old.architecture().starts_with(b"nvptx");
        if !suits_any_nvptx && !old.0.is_empty() && !new.0.is_empty() && !old.agrees_with(new) {
            let message = difference("target", (old.0, self.triple_origin), (new.0, file), files);
            if old.architecture() == new.architecture() {
                files.warn(WarningKind::Target, message);
            } else {
                files.warn_or_refuse(WarningKind::Architecture, message)?;
            }
        }
        if old.0.is_empty() || new.supersedes(old) {
            own.triple.clone_from(&input.triple);
            (self.triple_origin, self.rules) = (file, TargetRules::of(new));
        }

        if own.data_layout.is_empty() {
            own.data_layout.clone_from(&input.data_layout);
            self.layout_origin = file;
        } else if !suits_any_nvptx && !input.data_layout.is_empty() && !self.layouts_agree(own, input, release) {
            let (old, new) = ((&own.data_layout[..], self.layout_origin), (&input.data_layout[..], file));
            files.warn(WarningKind::Target, difference("data layout", old, new, files));
        }

        own.wrapper_cpu = own.wrapper_cpu.or(input.wrapper_cpu);
        own.had_summary |= input.had_summary;
        own.dependent_libraries.extend_from_slice(&input.dependent_libraries);
        Ok(())
    }

    /// Targets gain layout items over time, and LLVM's reader adds those to an older layout. So two layouts are compared
    /// as the reader of the output's release would see them.
    fn layouts_agree(&mut self, own: &Header, input: &Header, release: Release) -> bool {
        if own.data_layout == input.data_layout {
            return true;
        }
        let upgraded = |header: &Header| upgraded_data_layout(&header.data_layout, &header.triple, release);
        self.upgraded_layout.take_if(|(known, _)| *known != release);
        self.upgraded_layout.get_or_insert_with(|| (release, upgraded(own))).1 == upgraded(input)
    }
}

fn difference(what: &str, old: (&[u8], FileIndex), new: (&[u8], FileIndex), files: &LinkedFiles) -> String {
    let (first, second) = (files.shown(old.1), files.shown(new.1));
    format!("the {what} is '{}' in {first}, but '{}' in {second}", Escaped(old.0), Escaped(new.0))
}

/// Appends the input's assembly. Each piece keeps the processor and the features that it is assembled for.
pub(super) fn append_assembly(output: &mut Header, input: &Header) {
    for (text, properties) in input.asm_pieces() {
        output.push_asm(&[Triple(&input.triple).assembly_preamble(), text].concat(), properties);
    }
}

#[cfg(test)]
mod tests {
    use alloc::string::ToString;

    use bitlathe_ir::AsmProperties;
    use bitlathe_ir::text::{ParseOptions, parse_with};

    use super::*;
    use crate::{Import, Linker};

    #[test]
    fn layouts_of_two_releases_may_differ_only_in_what_the_target_gained() {
        let warnings = |old_layout: &str| {
            let input = |release, layout: &str| {
                let text = format!("target triple = \"x86_64-pc-linux-gnu\"  target datalayout = \"{layout}\"");
                parse_with(text.as_bytes(), &ParseOptions::new().release(Release::major(release))).unwrap()
            };
            let new = input(22, "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128");
            let linker = Linker::from_module("new", new).add("old", &mut input(15, old_layout), Import::new());
            linker.unwrap().finish().unwrap().warnings.iter().map(ToString::to_string).collect::<Vec<_>>()
        };
        assert_eq!(warnings("e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"), [""; 0]);
        assert!(warnings("e-m:e-p:32:32-i64:64-f80:128-n8:16:32:64-S128")[0].starts_with("the data layout is"));
    }

    #[test]
    fn each_piece_of_assembly_keeps_its_properties_and_its_mode() {
        let (mut output, mut input) = (Header::default(), Header::default());
        let mut tuned = AsmProperties::default();
        tuned.target_cpu = b"cortex-a9".into();
        input.triple = b"thumbv7-linux-gnueabi".into();
        input.push_asm(b"a:", &tuned);
        input.push_asm(b"b:", &AsmProperties::default());
        append_assembly(&mut output, &input);
        let expected: [(&[u8], _); 2] = [
            (b".text\n.balign 2\n.thumb\na:\n", &tuned),
            (b".text\n.balign 2\n.thumb\nb:\n", &AsmProperties::default()),
        ];
        assert_eq!(output.asm_pieces().collect::<Vec<_>>(), expected);
    }
}
