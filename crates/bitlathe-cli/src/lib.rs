//! The `bitlathe` command: link, rewrite and inspect LLVM bitcode without LLVM.
//!
//! Install it with `cargo install bitlathe-cli`. This crate holds only flags, files and messages; to do the same work
//! from Rust, use the `bitlathe` crate.

mod arguments;
mod commands;
mod flags;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod heap;
mod input;
mod output;
mod paths;
mod terminal;
mod writing;

use std::ffi::OsString;
use std::io;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};

use commands::Cli;

/// Runs the command with the process's arguments: 0 is success, 1 a refusal and 2 wrong usage.
pub fn main() -> ExitCode {
    run(&std::env::args_os().collect::<Vec<_>>()).into()
}

/// Runs the command with these arguments, of which the first is the program's name, and returns its exit status.
///
/// This is meant to be the last thing that a process does: it tunes the allocator, handles signals, and frees no module.
pub fn run(arguments: &[OsString]) -> u8 {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    heap::prefer_huge_pages();
    let Err(error) = parse_and_run(arguments) else { return 0 };
    match error.downcast::<clap::Error>() {
        Ok(usage) => terminal::usage(&usage),
        Err(error) => {
            // A program that closes our pipe, as `head` does, has read all it wants, so no message is printed.
            if error.downcast_ref::<io::Error>().is_none_or(|error| error.kind() != io::ErrorKind::BrokenPipe) {
                terminal::error(&error);
            }
            1
        }
    }
}

fn parse_and_run(given: &[OsString]) -> anyhow::Result<()> {
    let grammar = flags::until_exit(Cli::command());
    let words = arguments::for_clap(grammar, given.iter().cloned())?;
    let mut matches =
        grammar.try_get_matches_from_mut(words).map_err(|error| arguments::as_typed(error, given.iter().cloned()))?;
    Cli::from_arg_matches_mut(&mut matches)?.run()
}
