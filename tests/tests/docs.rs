//! Runs the `sh` blocks of each page of the manual, in order, in a folder that looks like the project's root.
//!
//! Blocks that call cargo run in CI, and those marked `sh llvm` in `tools/accept docs`.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use bitlathe_tests::{files_under, link_into, root};
use libtest_mimic::{Arguments, Failed, Trial};

fn main() -> ExitCode {
    let pages = files_under(&root().join("docs"), "md")
        .into_iter()
        .chain(["README.md", "CONTRIBUTING.md"].map(|it| root().join(it)));
    let trials = pages.flat_map(|page| {
        let name = page.file_name().expect("a file").display().to_string();
        let same_page = page.clone();
        [
            Trial::test(format!("{name} commands"), move || run_blocks(&page)),
            Trial::test(format!("{name} links"), move || follow_links(&same_page)),
        ]
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}

/// The language and the content of each fenced block.
fn blocks(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split("\n```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap_or((block, "")))
}

fn run_blocks(page: &Path) -> Result<(), Failed> {
    let scratch = tempfile::tempdir()?;
    for folder in ["corpus", "docs", "tests", "tools"] {
        link_into(scratch.path(), folder)?;
    }
    for (language, script) in blocks(&fs::read_to_string(page)?) {
        match language {
            "sh" if !script.contains("cargo ") => run(script, scratch.path())?,
            "bash" | "shell" | "console" => return Err("mark commands `sh` or `sh llvm`, so that they are run".into()),
            _ => {}
        }
    }
    Ok(())
}

fn run(script: &str, folder: &Path) -> Result<(), Failed> {
    let done = Command::new("bash")
        .args(["-eo", "pipefail", "-c", &format!("bitlathe() {{ \"$BITLATHE\" \"$@\"; }}\n{script}")])
        .env("BITLATHE", env!("CARGO_BIN_EXE_bitlathe-under-test"))
        .current_dir(folder)
        .output()?;
    if !done.status.success() {
        return Err(format!("{script}\n{}\n{}", done.status, String::from_utf8_lossy(&done.stderr)).into());
    }
    Ok(())
}

fn follow_links(page: &Path) -> Result<(), Failed> {
    let text = fs::read_to_string(page)?;
    let prose = text.split("\n```").step_by(2);
    let targets = prose.flat_map(|prose| prose.split("](").skip(1)).filter_map(|rest| rest.split([')', '#']).next());
    let files = targets.filter(|target| !target.is_empty() && !target.contains("://"));
    let missing: Vec<PathBuf> = files.map(|file| page.with_file_name(file)).filter(|path| !path.exists()).collect();
    if missing.is_empty() { Ok(()) } else { Err(format!("these do not exist: {missing:?}").into()) }
}
