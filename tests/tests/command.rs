//! The command as a process: streams, files, links and failures of the system around it.

#![cfg(unix)]

use std::fs::{self, File, Permissions};
use std::io::Read;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use bitlathe_tests::link_into;
use tempfile::TempDir;

const BITLATHE: &str = env!("CARGO_BIN_EXE_bitlathe-under-test");
const MAIN_JOB: &str = "link corpus/kernel.bc --lib corpus/builtins.bc --keep-kernels";
const EARLIER: &[u8] = b"earlier";

/// A folder with `corpus/` and an `out.bc` from before.
struct Scratch(TempDir);

impl Scratch {
    fn new() -> Self {
        let scratch = Self(TempDir::new().unwrap());
        link_into(scratch.0.path(), "corpus").unwrap();
        scratch.write("out.bc", EARLIER);
        scratch
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn command(&self, program: impl AsRef<Path>, arguments: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path());
        command
    }

    /// The standard output of a run that must succeed.
    #[track_caller]
    fn run(&self, arguments: &str) -> Vec<u8> {
        succeed(&mut self.command(BITLATHE, arguments))
    }

    /// The command after `setup`, which is shell code that limits the process.
    fn limited(&self, setup: &str, arguments: &str) -> Output {
        self.command("sh", "-c").arg(format!("{setup}; exec \"$0\" {arguments}")).arg(BITLATHE).output().unwrap()
    }

    #[track_caller]
    fn assert_refuses(&self, done: Output, words: &str) {
        let message = String::from_utf8(done.stderr).unwrap();
        assert_eq!((done.status.code(), message.lines().count()), (Some(1), 1), "{message}");
        assert!(message.contains(words), "{message}");
        assert_eq!(self.read("out.bc"), EARLIER);
        let mut names = fs::read_dir(self.0.path()).unwrap().map(|entry| entry.unwrap().file_name());
        assert!(!names.any(|name| name.as_encoded_bytes().starts_with(b".")), "an unfinished file is left");
    }
}

#[track_caller]
fn succeed(command: &mut Command) -> Vec<u8> {
    let done = command.output().unwrap();
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
    done.stdout
}

#[test]
fn a_bad_input_gets_one_line_and_leaves_the_output() {
    let scratch = Scratch::new();
    scratch.write("empty.bc", "");
    scratch.write("cut.bc", &scratch.read("corpus/builtins.bc")[..2000]);
    scratch.write("picture.bc", b"\x89PNG\r\n\x1a\n");
    scratch.write("wide.ll", b"\xff\xfe;\0\n\0");
    for bad in ["absent.bc", "empty.bc", "cut.bc", "picture.bc", "wide.ll", "corpus"] {
        for arguments in [format!("link {bad} -o out.bc"), format!("link corpus/kernel.bc --lib {bad} -o out.bc")] {
            scratch.assert_refuses(scratch.command(BITLATHE, &arguments).output().unwrap(), bad);
        }
    }
}

#[test]
fn an_endless_input_meets_the_size_limit() {
    let scratch = Scratch::new();
    let done = scratch.command(BITLATHE, "opt /dev/zero --max-input-size=1M -o out.bc").output().unwrap();
    scratch.assert_refuses(done, "--max-input-size");
}

#[test]
fn streams_and_files_give_the_same_bytes() {
    let scratch = Scratch::new();
    let want = scratch.run(MAIN_JOB);
    let mut piped = scratch.command(BITLATHE, "link - --lib corpus/builtins.bc --keep-kernels -o -");
    assert!(succeed(piped.stdin(File::open(scratch.path("corpus/kernel.bc")).unwrap())) == want);

    scratch.write("both.bc", scratch.read("corpus/kernel.bc"));
    scratch.run("link both.bc --lib corpus/builtins.bc --keep-kernels -o both.bc");
    assert!(scratch.read("both.bc") == want);
}

#[test]
fn the_number_of_threads_does_not_change_the_output() {
    let scratch = Scratch::new();
    let mut arguments = String::from("link");
    for unit in 0..40 {
        let step = |i| format!("%v{} = add i32 %v{i}, {}, !step !{{i32 {i}, i32 {unit}}}\n", i + 1, i + unit);
        let steps: String = (0..1500).map(step).collect();
        let call = format!("call i32 @f{unit}(i32 0) \"unit\"=\"{unit}\"");
        scratch.write(
            &format!("{unit}.ll"),
            format!("define i32 @f{unit}(i32 %v0) {{\n{steps}{call}\nret i32 %v1500\n}}"),
        );
        arguments += &format!(" {unit}.ll");
    }
    let on = |threads, arguments| succeed(scratch.command(BITLATHE, arguments).env("RAYON_NUM_THREADS", threads));
    let linked = on("1", &arguments);
    assert!(on("5", &arguments) == linked);
    scratch.write("linked.bc", linked);
    assert!(on("1", "opt linked.bc") == on("5", "opt linked.bc"));
    assert!(on("1", "dis linked.bc -o -") == on("5", "dis linked.bc -o -"));
}

#[test]
fn output_goes_through_links_and_keeps_permissions() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("folder")).unwrap();
    fs::set_permissions(scratch.path("out.bc"), Permissions::from_mode(0o640)).unwrap();
    symlink("../out.bc", scratch.path("folder/link")).unwrap();
    symlink("folder/link", scratch.path("chain")).unwrap();
    symlink("new.bc", scratch.path("dangling")).unwrap();

    let want = scratch.run(MAIN_JOB);
    for (link, file) in [("chain", "out.bc"), ("dangling", "new.bc")] {
        scratch.run(&format!("{MAIN_JOB} -o {link}"));
        assert!(scratch.path(link).is_symlink() && scratch.read(file) == want);
    }
    assert_eq!(fs::metadata(scratch.path("out.bc")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_pipe_or_a_device_is_written_and_not_replaced() {
    let scratch = Scratch::new();
    let want = scratch.run(MAIN_JOB);
    succeed(&mut scratch.command("mkfifo", "pipe"));
    let reader = scratch.command("cat", "pipe").stdout(Stdio::piped()).spawn().unwrap();
    scratch.run(&format!("{MAIN_JOB} -o pipe"));
    assert!(!scratch.path("pipe").is_file());
    assert!(reader.wait_with_output().unwrap().stdout == want);

    assert!(scratch.run(&format!("{MAIN_JOB} -o /dev/null")).is_empty());
    assert!(scratch.run(&format!("{MAIN_JOB} -o /dev/stdout")) == want);
}

#[test]
fn a_full_disk_leaves_the_output() {
    let scratch = Scratch::new();
    for form in ["", "-S"] {
        // With the signal ignored, a write past the size limit fails as one to a full disk does.
        let done = scratch.limited("trap '' XFSZ; ulimit -f 1", &format!("{MAIN_JOB} {form} -o out.bc"));
        scratch.assert_refuses(done, "cannot write out.bc");
    }
}

#[test]
fn being_killed_while_writing_leaves_the_output() {
    let scratch = Scratch::new();
    let done = scratch.limited("ulimit -c 0; ulimit -f 1", &format!("{MAIN_JOB} -o out.bc"));
    assert!(!done.status.success());
    assert_eq!(scratch.read("out.bc"), EARLIER);
}

#[test]
fn a_place_that_cannot_be_written_leaves_the_other_output() {
    let scratch = Scratch::new();
    symlink("loop", scratch.path("loop")).unwrap();
    for place in ["no/such/folder", "out.bc/below", "corpus", "loop"] {
        for outputs in [format!("-o {place} --report=out.bc"), format!("-o out.bc --report={place}")] {
            let done = scratch.command(BITLATHE, &format!("{MAIN_JOB} {outputs}")).output().unwrap();
            scratch.assert_refuses(done, &format!("cannot write {place}"));
        }
    }
}

#[test]
fn a_writable_file_in_a_closed_folder_is_written_in_place() {
    const NOBODY: u32 = 65534;
    let scratch = Scratch::new();
    let set_mode = |name, mode| fs::set_permissions(scratch.path(name), Permissions::from_mode(mode)).unwrap();
    scratch.write("in.bc", scratch.read("corpus/kernel.bc"));
    // Root may write anywhere, so it runs the command as another user, from a place that this user can reach.
    succeed(scratch.command("cp", "").args([BITLATHE, "bitlathe"]));
    let is_root = fs::metadata(scratch.path("in.bc")).unwrap().uid() == 0;
    let run = |arguments| {
        let mut command = scratch.command(scratch.path("bitlathe"), arguments);
        if is_root {
            command.uid(NOBODY).gid(NOBODY);
        }
        command.output().unwrap()
    };
    for (name, mode) in [("bitlathe", 0o755), ("in.bc", 0o644), ("out.bc", 0o666), (".", 0o555)] {
        set_mode(name, mode);
    }
    scratch.assert_refuses(run("opt in.bc -o new.bc"), "cannot write new.bc: Permission denied");
    scratch.assert_refuses(run("opt in.bc -S --max-text-size=100 -o out.bc"), "--max-text-size");
    // The second output is shorter than the first.
    let succeeded = ["opt in.bc -S -o out.bc", "opt in.bc -o out.bc"].map(|arguments| run(arguments).status.success());
    set_mode(".", 0o700);
    assert_eq!(succeeded, [true; 2]);
    assert!(scratch.read("out.bc") == scratch.run("opt in.bc"));
}

#[test]
fn a_signal_leaves_no_unfinished_file() {
    let scratch = Scratch::new();
    let file_count = || fs::read_dir(scratch.0.path()).unwrap().count();
    succeed(&mut scratch.command("mkfifo", "pipe"));
    let before = file_count();
    // The report is staged first. Opening the pipe then blocks, because nothing reads it.
    let mut child = scratch.command(BITLATHE, "opt corpus/kernel.bc --report=out.bc -o pipe").spawn().unwrap();
    while file_count() == before {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::yield_now();
    }
    succeed(scratch.command("sh", "-c").arg(format!("kill -TERM {}", child.id())));
    assert_eq!(child.wait().unwrap().signal(), Some(15));
    assert_eq!((file_count(), scratch.read("out.bc")), (before, EARLIER.into()));
}

#[test]
fn dev_stdout_is_standard_output() {
    let scratch = Scratch::new();
    assert!(scratch.run(&format!("{MAIN_JOB} --why=_Z4sqrtf -o /dev/stdout")) == scratch.run(MAIN_JOB));
    let both = scratch.command(BITLATHE, "opt corpus/kernel.bc --report=/dev/stdout").output().unwrap();
    scratch.assert_refuses(both, "the same place");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_device_is_a_refusal_on_every_stream() {
    let scratch = Scratch::new();
    let full = || File::options().write(true).open("/dev/full").unwrap();
    for subcommand in ["opt", "dis -o -", "nm", "kernels", "kernels --json", "dump"] {
        let mut command = scratch.command(BITLATHE, &format!("{subcommand} corpus/kernel.bc"));
        scratch.assert_refuses(command.stdout(full()).output().unwrap(), "cannot write <stdout>");
    }
    let unheard = scratch.command(BITLATHE, "opt absent.bc -o out.bc").stderr(full()).status().unwrap();
    assert_eq!(unheard.code(), Some(1));
}

#[test]
fn a_thin_archive_cannot_make_the_command_wait_or_read_without_end() {
    let scratch = Scratch::new();
    succeed(&mut scratch.command("mkfifo", "pipe"));
    scratch.write("unit.bc", scratch.read("corpus/kernel.bc"));
    for (member, refusal) in [("pipe/", "not a regular file"), ("unit.bc/", "--max-input-size")] {
        scratch.write("thin.a", format!("!<thin>\n{}", format!("{member:48}{:<10}`\n", 0).repeat(100)));
        let done = scratch.command(BITLATHE, "link thin.a --max-input-size=64K -o out.bc").output().unwrap();
        scratch.assert_refuses(done, refusal);
    }
}

#[test]
fn a_closed_pipe_ends_the_command_in_silence() {
    let scratch = Scratch::new();
    scratch.write("large.ll", (0..20_000).map(|i| format!("@variable{i} = global i32 {i}\n")).collect::<String>());
    for arguments in ["dis large.ll -o -", "nm large.ll", "opt large.ll"] {
        let mut command = scratch.command(BITLATHE, arguments);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let done = child.wait_with_output().unwrap();
        assert_eq!((done.status.code(), done.stderr), (Some(1), Vec::new()), "{arguments}");
    }
}

#[test]
fn a_link_named_for_an_llvm_tool_is_that_subcommand() {
    let scratch = Scratch::new();
    symlink(BITLATHE, scratch.path("llvm-link-19")).unwrap();
    let got =
        succeed(&mut scratch.command(scratch.path("llvm-link-19"), "-only-needed corpus/kernel.bc corpus/builtins.bc"));
    assert!(got == scratch.run("link --only-needed corpus/kernel.bc corpus/builtins.bc"));
}

#[test]
fn files_as_people_save_them_give_the_same_result() {
    let scratch = Scratch::new();
    let text = "source_filename = \"a.c\"\n@a = global i32 1\n@b = global i32 2\n";
    let saved_on_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n\r\n").trim_end());
    scratch.write("clean.ll", text);
    scratch.write("résumé 1.ll", saved_on_windows(text));
    scratch.write("names.txt", saved_on_windows("a\n"));
    scratch.write("list.txt", saved_on_windows("\t\"résumé 1.ll\"\n-internalize-public-api-file\nnames.txt\n"));
    let want = scratch.run("opt clean.ll --passes=internalize --internalize-public-api-list=a");
    assert!(scratch.run("opt --passes=internalize @list.txt") == want);
    scratch.write("names.txt", "absent\ra\r");
    assert!(scratch.run("opt --passes=internalize @list.txt") == want);
}

#[test]
fn the_name_of_a_file_cannot_steer_a_terminal() {
    let scratch = Scratch::new();
    scratch.assert_refuses(scratch.command(BITLATHE, "opt '\x1b[2J.bc'").output().unwrap(), r"\1B[2J.bc");
    scratch.write("a\nb.bc", scratch.read("corpus/kernel.bc"));
    for arguments in ["opt 'a\nb.ll'", "opt '@a\nb'", "extract 'a\nb.bc' --func=absent", "link 'a\nb.bc' 'a\nb.bc'"] {
        scratch.assert_refuses(scratch.command(BITLATHE, arguments).output().unwrap(), r"a\0Ab");
    }
}

#[test]
fn the_manual_has_every_flag() {
    let scratch = Scratch::new();
    let page = |name| fs::read_to_string(bitlathe_tests::root().join("docs").join(name)).unwrap();
    let manual = page("command.md") + &page("limits.md");
    let script = String::from_utf8(scratch.run("completions bash")).unwrap();
    let flags: Vec<&str> = script.split([' ', '"', ')', '\n']).filter(|word| word.starts_with("--")).collect();
    assert!(flags.contains(&"--keep-kernels"));
    let missing: Vec<&&str> = flags.iter().filter(|&flag| !manual.contains(flag)).collect();
    assert!(missing.is_empty(), "{missing:?}");
}
