//! Everything said on standard error. No control character from a file or a file's name gets through.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use bitlathe::printable;

use crate::output;

/// Links of fewer files end before a progress line could be read.
const FEWEST_FILES_FOR_PROGRESS: usize = 32;

/// Prints `text` and ends its last line. A failure to write is ignored, since there is nowhere to report it.
///
/// Line breaks are kept, so a name must have been through [`printable`] before it is put into `text`.
pub(crate) fn say(text: impl Display) {
    let text = text.to_string().replace('\t', " ");
    let lines: String = text.trim_end().split('\n').map(|line| format!("{}\n", printable(line.as_bytes()))).collect();
    let _ = io::stderr().write_all(lines.as_bytes());
}

pub(crate) fn warning(warning: impl Display) {
    say(format_args!("bitlathe: warning: {warning}"));
}

pub(crate) fn error(error: &anyhow::Error) {
    let mut parts = Vec::new();
    for cause in error.chain() {
        parts.push(cause.to_string());
        // The library's message already includes the text of its source.
        if cause.is::<bitlathe::Error>() || cause.is::<bitlathe::passes::Error>() {
            break;
        }
    }
    say(format_args!("bitlathe: error: {}", parts.join(": ")));
}

/// Shows help that was asked for, or a message about wrong usage, and returns the exit status.
pub(crate) fn usage(message: &clap::Error) -> u8 {
    if message.use_stderr() {
        say(message);
        return 2;
    }
    output::print(message.to_string()).map_or(1, |()| 0)
}

/// A line on a terminal that counts the files of a large link, and is erased when dropped.
pub(crate) struct Progress {
    total: usize,
    started: usize,
    is_shown: bool,
}

impl Progress {
    pub(crate) fn new(total: usize) -> Self {
        Self { total, started: 0, is_shown: total >= FEWEST_FILES_FOR_PROGRESS && io::stderr().is_terminal() }
    }

    pub(crate) fn advance(&mut self) {
        self.started += 1;
        self.show(&format!("linking file {} of {}", self.started, self.total));
    }

    fn show(&self, line: &str) {
        if self.is_shown {
            let _ = io::stderr().write_all(format!("\r{line}\x1b[K").as_bytes());
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.show("");
    }
}
