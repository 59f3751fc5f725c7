//! Runs each `tests/cases/**/*.ll` that has `; RUN:` lines, and compares what it prints with the `.out` file beside it.
//!
//! The format is in `docs/testing.md`. `BLESS=1` writes the `.out` files instead.

use std::path::Path;
use std::process::{Command, ExitCode};
use std::{env, fs};

use bitlathe_tests::{files_under, link_into, root};
use libtest_mimic::{Arguments, Failed, Trial};
use similar::TextDiff;

const RUN: &str = "; RUN:";
const PART: &str = "\n;--- ";

fn main() -> ExitCode {
    let folder = root().join("tests/cases");
    let has_commands = |path: &Path| fs::read_to_string(path).expect("a case is UTF-8").contains(RUN);
    let trials = files_under(&folder, "ll").into_iter().filter(|path| has_commands(path)).map(|path| {
        let name = path.strip_prefix(&folder).expect("found in the folder").with_extension("");
        Trial::test(name.display().to_string(), move || check(&path))
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}

fn check(case: &Path) -> Result<(), Failed> {
    let (got, expected) = (transcript(case)?, case.with_extension("out"));
    if env::var_os("BLESS").is_some() {
        return Ok(fs::write(expected, got)?);
    }
    let want = fs::read_to_string(&expected).map_err(|error| format!("{}: {error}", expected.display()))?;
    if want == got {
        return Ok(());
    }
    let diff = TextDiff::from_lines(&want, &got).unified_diff().header("expected", "printed").to_string();
    Err(format!("{diff}\nIf the change is right, run again with BLESS=1.").into())
}

/// Each command of the case, followed by what it printed.
fn transcript(case: &Path) -> Result<String, Failed> {
    let text = fs::read_to_string(case)?;
    let name = case.file_name().and_then(|name| name.to_str()).ok_or("the name of a case is UTF-8")?;
    let scratch = tempfile::tempdir()?;
    lay_out(scratch.path(), name, &text)?;

    let mut transcript = String::new();
    for line in text.lines().filter_map(|line| line.strip_prefix(RUN)) {
        let line = line.trim().replace("%s", name);
        let words = shlex::split(&line).ok_or_else(|| format!("{line}: a quote is not closed"))?;
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let printed = run(scratch.path(), &words).map_err(|why| format!("{line}\n{}", why.message().unwrap_or("")))?;
        transcript += &format!("$ {line}\n{printed}");
    }
    Ok(transcript)
}

/// Writes the case, less its further files, then each of those.
fn lay_out(scratch: &Path, name: &str, text: &str) -> Result<(), Failed> {
    let mut parts = text.split(PART);
    fs::write(scratch.join(name), parts.next().unwrap_or_default())?;
    for part in parts {
        let (name, content) = part.split_once('\n').unwrap_or((part, ""));
        fs::write(scratch.join(name.trim()), format!("{}\n", content.trim_end()))?;
    }
    Ok(link_into(scratch, "corpus")?)
}

fn run(scratch: &Path, words: &[&str]) -> Result<String, Failed> {
    let holds = |truth: bool, otherwise: &str| if truth { Ok(String::new()) } else { Err(otherwise.into()) };
    match words {
        ["bitlathe", arguments @ ..] => bitlathe(scratch, arguments, 0),
        ["not", "bitlathe", arguments @ ..] => bitlathe(scratch, arguments, 1),
        ["usage", "bitlathe", arguments @ ..] => bitlathe(scratch, arguments, 2),
        ["cat", file] => Ok(fs::read_to_string(scratch.join(file))?),
        ["same", one, other] => holds(fs::read(scratch.join(one))? == fs::read(scratch.join(other))?, "they differ"),
        ["absent", file] => holds(!scratch.join(file).exists(), "it exists"),
        _ => Err("this is not a command that a case can run".into()),
    }
}

fn bitlathe(scratch: &Path, arguments: &[&str], exit_code: i32) -> Result<String, Failed> {
    let done = Command::new(env!("CARGO_BIN_EXE_bitlathe-under-test")).args(arguments).current_dir(scratch).output()?;
    let printed = String::from_utf8([done.stdout, done.stderr].concat()).map_err(|_| "it printed binary data")?;
    if done.status.code() != Some(exit_code) {
        return Err(format!("expected exit status {exit_code}, not {}:\n{printed}", done.status).into());
    }
    Ok(printed)
}
