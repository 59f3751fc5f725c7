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

use std::io;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};

use commands::Cli;

/// Runs the command with the process's arguments: 0 is success, 1 a refusal and 2 wrong usage.
pub fn main() -> ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    heap::prefer_huge_pages();
    let Err(error) = run() else { return ExitCode::SUCCESS };
    match error.downcast::<clap::Error>() {
        Ok(usage) => terminal::usage(&usage),
        Err(error) => {
            // A program that closes our pipe, as `head` does, has read all it wants, so no message is printed.
            if error.downcast_ref::<io::Error>().is_none_or(|error| error.kind() != io::ErrorKind::BrokenPipe) {
                terminal::error(&error);
            }
            ExitCode::FAILURE
        }
    }
}

fn run() -> anyhow::Result<()> {
    let grammar = flags::until_exit(Cli::command());
    let words = arguments::for_clap(grammar, std::env::args_os())?;
    let mut matches =
        grammar.try_get_matches_from_mut(words).map_err(|error| arguments::as_typed(error, std::env::args_os()))?;
    Cli::from_arg_matches_mut(&mut matches)?.run()
}
