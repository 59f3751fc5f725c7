//! Reads an instruction from the [template](super::templates) of an earlier one, and makes such templates.

use super::error::Result;
use super::lexer::{Lexer, TokenKind};
use super::parser::Parser;
use super::tables::TextName;
use super::templates::{InstTemplate, type_of_blank};
use crate::{Inst, Op};

impl Parser<'_> {
    /// Reads an instruction up to its attachments into `inst` and `self.operands`. If the instruction has a name, that
    /// is the current token.
    #[inline]
    pub(super) fn instruction(&mut self, inst: &mut Inst) -> Result<()> {
        self.operands.clear();
        let (offset, is_named) = (self.token.offset, self.token.kind == TokenKind::Local);
        if self.line.read(self.text, if is_named { self.lexer.offset() } else { offset }, is_named).is_none() {
            return self.new_instruction().map(|new| *inst = new);
        }
        if let Some(template) = self.templates.get(&self.line) {
            let spent = template.spent;
            *inst = template.inst;
            template.copy_operands(&mut self.operands);
            self.seek(self.line.end);
            if self.line.is_ended_by(&self.token) && spent <= self.budget {
                self.budget -= spent;
                return self.fill_blanks();
            }
            self.operands.clear();
            self.seek(offset);
        }
        let budget = self.budget;
        *inst = self.new_instruction()?;
        self.keep_template(inst, budget - self.budget);
        Ok(())
    }

    #[inline]
    fn fill_blanks(&mut self) -> Result<()> {
        let mut names_used = 0;
        for index in 0..self.operands.len() {
            let Some(ty) = type_of_blank(self.operands[index]) else { continue };
            let name = self.line.names[names_used];
            names_used += 1;
            self.operands[index] = match name.number {
                Some(number) => self.local_named(TextName::Number(number), name.offset, ty)?,
                None => self.local(Lexer::at(self.text, name.offset).next(), ty)?,
            };
        }
        Ok(())
    }

    /// Makes a template of the instruction that was just read, if its text was exactly `self.line`.
    #[inline(never)]
    fn keep_template(&mut self, inst: &Inst, spent: u64) {
        let next = if self.at(b',') { self.peek() } else { self.token };
        let is_whole_line = self.line.is_ended_by(&next)
            && (next.kind == TokenKind::MetaName || !self.at(b','))
            && self.text.get(self.line.end..next.offset).is_some_and(|gap| gap.trim_ascii().is_empty());
        // Every `%` must be an operand, and not a type, the block of a `blockaddress` or a part of a string or comment.
        // Operands are stored in the order in which they are written.
        let names_are_operands = self.operands.iter().filter(|value| value.is_local()).count() == self.line.names.len();
        // A callee is looked up after its arguments, which decides which of two faults is reported.
        let is_indirect_call = matches!(inst.op, Op::Call(_)) && self.operands[0].is_local();
        if is_whole_line
            && names_are_operands
            && !is_indirect_call
            && let Some(template) = InstTemplate::new(*inst, spent, &self.operands, |value| self.type_of_local(value))
        {
            self.templates.insert(&self.line, template);
        }
    }
}
