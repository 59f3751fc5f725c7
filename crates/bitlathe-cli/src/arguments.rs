//! Turns a command line written for LLVM's tools into one that clap parses.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Arg, Command};

use crate::input::read_text;
use crate::paths::shown;

/// How deep `@FILE`s may name one another. In practice only a file that names itself goes deeper.
const MAX_RESPONSE_DEPTH: usize = 16;

/// Turns the process's arguments into the words that clap parses with `grammar`.
///
/// Each `@FILE` is expanded, long flags get two dashes, and a program name such as `llvm-link` becomes the subcommand.
pub(crate) fn for_clap(grammar: &Command, mut given: impl Iterator<Item = OsString>) -> Result<Vec<OsString>> {
    let program = given.next().unwrap_or_default();
    let subcommand = llvm_tool(&program).filter(|tool| grammar.find_subcommand(tool).is_some());
    let mut words: Vec<OsString> = subcommand.map(OsString::from).into_iter().collect();
    for word in given {
        expand(word, 0, &mut words)?;
    }
    Ok(respell(grammar, words))
}

fn respell(grammar: &Command, words: Vec<OsString>) -> Vec<OsString> {
    let command = words.first().and_then(|word| grammar.find_subcommand(word)).unwrap_or(grammar);
    let mut respelled = vec![OsString::from("bitlathe")];
    // For each switch that `-flag=false` turns off, the number of words before the last place that does so.
    let mut turned_off = BTreeMap::new();
    let mut words = words.into_iter();
    while let Some(word) = words.next() {
        match word.to_str() {
            Some("--") => respelled.extend([word].into_iter().chain(&mut words)),
            Some(flag) if flag.len() > 1 && flag.starts_with('-') => match respell_flag(command, flag, &mut words) {
                Respelled::Word(word) => respelled.push(word),
                Respelled::TurnedOff(switch) => _ = turned_off.insert(switch, respelled.len()),
            },
            _ => respelled.push(word),
        }
    }
    let stays = |(position, word): &(usize, OsString)| turned_off.get(word).is_none_or(|end| position >= end);
    respelled.into_iter().enumerate().filter(stays).map(|(_, word)| word).collect()
}

/// Makes the refusal of an unknown flag name it as it was given, and drops clap's advice to pass it as a file.
/// A level such as `-O2` gets advice of its own.
pub(crate) fn as_typed(mut error: clap::Error, mut given: impl Iterator<Item = OsString>) -> clap::Error {
    if error.kind() != ErrorKind::UnknownArgument {
        return error;
    }
    error.remove(ContextKind::Suggested);
    if let Some(ContextValue::String(flag)) = error.get(ContextKind::InvalidArg)
        && let Some(one_dash) = flag.strip_prefix('-').filter(|rest| rest.starts_with('-'))
        && given.any(|word| word.to_string_lossy().split('=').next() == Some(one_dash))
    {
        let is_level = matches!(one_dash.as_bytes(), [b'-', b'O', _]);
        error.insert(ContextKind::InvalidArg, ContextValue::String(one_dash.into()));
        if is_level {
            let advice = "there are no optimisation levels; `link` and `opt` take --simplify";
            error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![advice.into()]));
        }
    }
    error
}

/// The LLVM tool that a program is named after: `link` for `llvm-link`, `dis` for `llvm-dis-19`, and `opt` for `opt`.
fn llvm_tool(program: &OsStr) -> Option<&str> {
    let name = Path::new(program).file_stem()?.to_str()?;
    let name = name.trim_end_matches(|last: char| last.is_ascii_digit()).trim_end_matches('-');
    name.strip_prefix("llvm-").or((name == "opt").then_some(name))
}

enum Respelled {
    Word(OsString),
    /// A switch with `=false`. clap has no such form, so the earlier uses of the switch are taken out.
    TurnedOff(OsString),
}

/// One flag as clap spells it, joined to its value. The value may be the next of the `rest`.
fn respell_flag(command: &Command, word: &str, rest: &mut impl Iterator<Item = OsString>) -> Respelled {
    let bare = word.strip_prefix("--").unwrap_or(&word[1..]);
    let (name, value) = bare.split_once('=').map_or((bare, None), |(name, value)| (name, Some(value)));
    let Some(flag) = find(command, name) else {
        // Long flags were tried first, so that `-lib` and `-llvm=22` are not the libraries `ib` and `lvm=22`.
        if let Some((letter @ ("-l" | "-L"), joined)) = word.split_at_checked(2)
            && find(command, &letter[1..]).is_some()
        {
            return Respelled::Word(format!("{letter}={joined}").into());
        }
        let letters_are_flags = name.chars().all(|letter| find(command, letter.encode_utf8(&mut [0; 4])).is_some());
        return Respelled::Word(if name.len() == 1 || letters_are_flags {
            word.into()
        } else {
            format!("--{bare}").into()
        });
    };

    let mut spelled = OsString::from(if name.len() == 1 { format!("-{name}") } else { format!("--{name}") });
    let value = match (flag.get_action().takes_values(), value) {
        (false, Some("false" | "0")) => return Respelled::TurnedOff(spelled),
        (false, None | Some("true" | "1")) => None,
        (_, Some(value)) => Some(value.into()),
        (true, None) => rest.next(),
    };
    if let Some(value) = value {
        spelled.push("=");
        spelled.push(value);
    }
    Respelled::Word(spelled)
}

fn find<'a>(command: &'a Command, name: &str) -> Option<&'a Arg> {
    let is_short = |flag: &Arg| flag.get_short().is_some_and(|short| name.chars().eq([short]));
    command.get_arguments().find(|flag| flag.get_long() == Some(name) || is_short(flag))
}

fn expand(word: OsString, depth: usize, words: &mut Vec<OsString>) -> Result<()> {
    let Some(path) = word.to_str().and_then(|word| word.strip_prefix('@')) else {
        words.push(word);
        return Ok(());
    };
    ensure!(depth < MAX_RESPONSE_DEPTH, "@{}: argument files name one another without end", shown(path));
    let inner =
        read_text(Path::new(path)).and_then(|text| split(&text)).with_context(|| format!("@{}", shown(path)))?;
    inner.into_iter().try_for_each(|word| expand(word.into(), depth + 1, words))
}

/// Splits at white space. Quotes group and a backslash escapes, except on Windows, where it separates folders.
fn split(text: &str) -> Result<Vec<String>> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut letters = text.chars();
    while let Some(letter) = letters.next() {
        match (letter, quote) {
            ('\\', _) if !cfg!(windows) => word.get_or_insert_default().push(letters.next().unwrap_or(letter)),
            ('"' | '\'', None) => quote = Some(letter),
            (_, Some(open)) if letter == open => quote = None,
            (' ' | '\t' | '\r' | '\n', None) => words.extend(word.take()),
            _ => word.get_or_insert_default().push(letter),
        }
    }
    ensure!(quote.is_none(), "a quote is not closed");
    words.extend(word);
    Ok(words)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    fn respelled(line: &str) -> String {
        let words = for_clap(&crate::Cli::command(), line.split(' ').map(OsString::from)).unwrap();
        words.iter().map(|word| word.to_str().unwrap()).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn flags_take_one_dash_or_two() {
        assert_eq!(
            respelled("x link -only-needed --S -lib a - --o b"),
            "bitlathe link --only-needed -S --lib=a - -o=b"
        );
        assert_eq!(respelled("x link -internalize=false -strict=1 -O2"), "bitlathe link --strict --O2");
        assert_eq!(respelled("x link --strict a -strict=false"), "bitlathe link a");
        assert_eq!(respelled("x nm -gC -h"), "bitlathe nm -gC -h");
    }

    #[test]
    fn values_and_files_are_left_alone() {
        assert_eq!(respelled("x link -o -strict -- -strict"), "bitlathe link -o=-strict -- -strict");
    }

    #[test]
    fn the_program_name_picks_a_subcommand() {
        for (program, subcommand) in [("/bin/llvm-link", "link"), ("llvm-dis-19", "dis"), ("opt.exe", "opt")] {
            assert_eq!(respelled(&format!("{program} a")), format!("bitlathe {subcommand} a"));
        }
        assert_eq!(respelled("link a"), "bitlathe a");
    }

    #[test]
    fn argument_files_split_at_white_space_outside_quotes() {
        assert_eq!(split("a\r\n\t\"b c\"  --keep='d \"e'\n\n").unwrap(), ["a", "b c", "--keep=d \"e"]);
        assert!(split("\"a").is_err());
    }
}
