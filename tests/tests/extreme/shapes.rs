//! Fills in the templates of `shapes.txt`.

use bitlathe::Module;

const DEBUG_INFO: &str = r#"
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!9}
!9 = !{i32 2, !"Debug Info Version", i32 3}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = distinct !DISubprogram(name: "f", spFlags: DISPFlagDefinition, unit: !0)
"#;

#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub(crate) name: &'static str,
    pub(crate) passes_a_limit: bool,
    template: &'static str,
}

pub(crate) fn all() -> impl Iterator<Item = Shape> {
    let templates = std::fs::read_to_string(bitlathe_tests::root().join("tests/tests/extreme/shapes.txt")).unwrap();
    templates.leak().split("\n;--- ").skip(1).map(|part| {
        let (head, template) = part.split_once('\n').unwrap();
        let name = head.split_whitespace().next().unwrap();
        Shape { name, passes_a_limit: head.contains("(over a limit)"), template }
    })
}

impl Shape {
    /// The text of each module.
    pub(crate) fn texts(self, size: usize) -> Vec<String> {
        let template = self.template.replace('¤', &size.to_string()).replace("+debug", DEBUG_INFO);
        let mut text = String::new();
        for (piece, is_repeated) in template.split(['«', '»']).zip([false, true].into_iter().cycle()) {
            if is_repeated {
                let copy = |i: usize| piece.replace('§', &i.to_string()).replace('¶', &(i + 1).to_string());
                text.extend((0..size).map(copy));
                // A comma that ends the piece only separates its copies.
                text.truncate(text.len() - usize::from(piece.ends_with(',')));
            } else {
                text += piece;
            }
        }
        text.split(";+++").map(String::from).collect()
    }

    /// The module, unless it is over a limit.
    pub(crate) fn parse(self, text: &str) -> Option<Module> {
        let parsed = bitlathe::ir::text::parse(text.as_bytes());
        let mut module = parsed.map_err(|error| assert!(error.limit().is_some(), "{}: {error}", self.name)).ok()?;
        if let Some(shared) = module.find_global("shared") {
            module.replace_globals([(shared, module.global(shared).initializer().unwrap())]);
        }
        Some(module)
    }
}
