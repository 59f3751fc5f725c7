//! Finding chosen instructions throughout a module, and replacing them. Only the functions that have one pay for use-lists.

use alloc::vec::Vec;

use super::editor::Editor;
use crate::{Body, GlobalId, InstId, Module, Value};

/// Chosen instructions.
impl Module {
    /// Each function that has an instruction which `is_wanted` accepts, with those instructions in order.
    pub fn find_insts(&self, mut is_wanted: impl FnMut(&Self, &Body, InstId) -> bool) -> Vec<(GlobalId, Vec<InstId>)> {
        let in_body = |(function, body): (GlobalId, &Body)| {
            let insts: Vec<InstId> = body.insts().filter(|&inst| is_wanted(self, body, inst)).collect();
            (!insts.is_empty()).then_some((function, insts))
        };
        self.bodies().filter_map(in_body).collect()
    }

    /// Shows `rewrite` each instruction that `is_wanted` accepts. If it gives a value, that replaces the instruction.
    ///
    /// ```
    /// use bitlathe_ir::{BinOp, Op};
    ///
    /// let mut module = bitlathe_ir::text::parse(b"define i8 @f(i8 %x) { %y = freeze i8 %x  ret i8 %y }")?;
    /// module.rewrite_insts(
    ///     |_, body, inst| body.inst(inst).op == Op::Freeze,
    ///     |editor, inst| {
    ///         let value = editor.body().operands(inst)[0];
    ///         Ok::<_, core::convert::Infallible>(Some(editor.before(inst).binary_with_int(BinOp::Or, value, 1)))
    ///     },
    /// )?;
    /// assert!(module.to_string().contains("or i8 %x, 1"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// The first error of `rewrite`. The module is then partly rewritten.
    pub fn rewrite_insts<E>(
        &mut self,
        is_wanted: impl FnMut(&Self, &Body, InstId) -> bool,
        mut rewrite: impl FnMut(&mut Editor<'_>, InstId) -> Result<Option<Value>, E>,
    ) -> Result<(), E> {
        self.find_insts(is_wanted).into_iter().try_for_each(|(function, insts)| {
            self.edit(function, |editor| {
                let mut replacements = Vec::new();
                for inst in insts {
                    replacements.extend(rewrite(editor, inst)?.map(|value| (inst, value)));
                }
                editor.replace_all(replacements);
                Ok(())
            })
        })
    }
}
