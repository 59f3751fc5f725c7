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
mod terminal;
mod writing;

use std::ffi::OsString;
use std::io;
use std::mem::ManuallyDrop;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Subcommand};

use commands::{AnyCommand, Cli, OnlyLink};

/// Runs the command with the process's arguments: 0 is success, 1 a refusal and 2 wrong usage.
pub fn main() -> ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    heap::prefer_huge_pages();
    let Err(error) = run() else { return ExitCode::SUCCESS };
    match error.downcast::<clap::Error>() {
        Ok(usage) => terminal::usage(&usage),
        Err(error) => {
            // Whoever closed the pipe has read enough, as `head` does, and wants no message.
            if error.downcast_ref::<io::Error>().is_none_or(|error| error.kind() != io::ErrorKind::BrokenPipe) {
                terminal::error(&error);
            }
            ExitCode::FAILURE
        }
    }
}

fn run() -> anyhow::Result<()> {
    let words = arguments::words(std::env::args_os())?;
    let is_link = words.first().is_some_and(|word| word == "link");
    let command: AnyCommand = if is_link { parse::<OnlyLink>(words)?.into() } else { parse(words)? };
    command.run()
}

fn parse<C: Subcommand>(words: Vec<OsString>) -> Result<C, clap::Error> {
    // Freeing it would take longer than parsing.
    let mut grammar = ManuallyDrop::new(Cli::<C>::command());
    let words = arguments::respell(&grammar, words);
    let mut matches =
        grammar.try_get_matches_from_mut(words).map_err(|error| arguments::as_typed(error, std::env::args_os()))?;
    Ok(Cli::<C>::from_arg_matches_mut(&mut matches)?.command)
}
