"""Linking and reading, with the command as the judge."""

import array
import json
import mmap
import multiprocessing
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import bitlathe
import pytest

KERNEL, BUILTINS = "corpus/kernel.bc", "corpus/builtins.bc"
MAIN_JOB = ["link", KERNEL, "--lib", BUILTINS, "--keep-kernels"]


def command(*words):
    return subprocess.run([Path(sys.executable).with_name("bitlathe"), *words], check=True, capture_output=True).stdout


def main_job(library, kernel=KERNEL, **options):
    return bitlathe.link([kernel], libraries=[library], keep_kernels=True, **options)


def large_text():
    """A module with enough instructions that it is verified and written on several threads."""
    steps = "".join(f"%v{it + 1} = add i32 %v{it}, {it}\n" for it in range(500))
    return "".join(f"define i32 @f{it}(i32 %v0) {{\n{steps}ret i32 %v500\n}}\n" for it in range(200)).encode()


def test_the_main_job_gives_the_bytes_of_the_command():
    module = main_job(bitlathe.Library(BUILTINS))
    assert module.bitcode() == command(*MAIN_JOB)
    assert module.text() == command(*MAIN_JOB, "-S").decode()
    assert module.extract_kernel("saxpy").bitcode() == module.extract_kernel(0).bitcode() != module.bitcode()
    assert module.why("_Z4sqrtf")[-2:] == ["_Z6lengthDv4_f", "_Z4sqrtf"]


def test_the_command_reports_its_status():
    with pytest.raises(subprocess.CalledProcessError) as refusal:
        command("opt", "absent.bc")
    assert refusal.value.returncode == 1 and b"absent.bc" in refusal.value.stderr


def test_any_path_or_buffer_is_an_input(tmp_path):
    data, want = Path(KERNEL).read_bytes(), command("opt", KERNEL)
    (accented := tmp_path / "résumé 1.bc").write_bytes(data)
    with open(KERNEL, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as mapped:
        padded = memoryview(b"\0" + data)[1:]
        for given in accented, data, bytearray(data), padded, array.array("I", data), mapped, ("name", data):
            assert bitlathe.read(given).bitcode() == want
    assert bitlathe.read(bitlathe.read(KERNEL)).text().count("define") == bitlathe.read(KERNEL).text().count("define")
    assert bitlathe.read("corpus/containers/thin.a").bitcode() == command("opt", "corpus/containers/thin.a")


def test_options_take_lists_and_dictionaries():
    library = bitlathe.Library(BUILTINS)
    module = main_job(library, bind={"saxpy:0": 2.5}, passes=["dce", "sccp"], simplify=True, arch=None)
    assert module.bitcode() == command(*MAIN_JOB, "--bind=saxpy:0=2.5", "--passes=dce,sccp", "--simplify")
    program = b"@flag = external global i8 @p = global ptr @flag"
    assert "constant i8 1" in bitlathe.link([program], define={"flag": True}).text()
    assert "i8 2" in bitlathe.link([b"@a = global i8 1"], override=[b"@a = global i8 2"]).text()


def test_every_flag_of_the_command_is_a_keyword():
    listed = re.findall(r"(?m)^ +(?:-\w, )?--([a-z-]+)", command("link", "--help").decode())
    flags = {flag.replace("-", "_") for flag in listed}
    files_and_output = {"lib", "archive", "override", "internalize_public_api_file", "report", "why", "disable_output"}
    messages = {"help", "version", "verbose", "suppress_warnings"}
    assert {flag for flag in flags - files_and_output - messages if not flag.startswith("library")} == set(
        bitlathe.LinkOptions.__optional_keys__
    )


def test_a_member_of_an_archive_is_taken_whole():
    program, member = b"@p = global ptr @a @a = external global i8", b"@a = global i8 1 @beside = global i8 2"
    for opened, want in (bitlathe.Library.archive, {"a", "beside", "p"}), (bitlathe.Library, {"a", "p"}):
        library = opened(member)
        assert {symbol.name for symbol in bitlathe.link([program], libraries=[library]).symbols} == want


def test_symbols_are_extracted_as_by_the_command():
    whole, name = bitlathe.read(BUILTINS), "_Z6lengthDv4_f"
    words = ["extract", BUILTINS, f"--func={name}"]
    assert whole.extract(name).bitcode() == command(*words)
    assert whole.extract([name], recursive=True).bitcode() == command(*words, "--recursive")
    assert whole.extract([name], delete=True).bitcode() == command(*words, "--delete")
    with pytest.raises(bitlathe.Error, match="absent"):
        whole.extract("absent")


def test_an_input_is_inspected_as_by_the_command():
    listed = [line.split()[:2] for line in command("nm", "-P", KERNEL).decode().splitlines()]
    assert [[symbol.name, symbol.letter] for symbol in bitlathe.symbols(KERNEL)] == listed
    assert bitlathe.dump(KERNEL, records=True) == command("dump", KERNEL, "--records").decode()
    bitlathe.verify(KERNEL)
    with pytest.raises(bitlathe.Error, match="@f"):
        bitlathe.verify(b"define void @f() { %a = add i8 %a, 1 ret void }")


def test_kernels_have_their_launch_data():
    saxpy, shade = bitlathe.read(KERNEL).kernels()
    assert [(it.size, it.offset) for it in saxpy.arguments] == [(4, 0), (8, 8), (8, 16), (4, 24)]
    assert (shade.index, shade.name, shade.work_group_size) == (1, "shade", (64, 1, 1))
    printed = json.loads(command("kernels", KERNEL, "--json"))[0]
    assert (printed.keys(), printed["arguments"][0].keys()) == (vars(saxpy).keys(), vars(saxpy.arguments[0]).keys())


def test_a_refusal_has_the_fields_of_the_error():
    with pytest.raises(bitlathe.Error, match=r"^a\.ll:2:7") as refusal:
        bitlathe.read(("a.ll", b"define void @f() {\n  ret vod\n}"))
    error = refusal.value
    assert (error.kind, error.file, error.line, error.column, error.symbols) == ("syntax", "a.ll", 2, 7, ["f"])
    with pytest.raises(bitlathe.Error) as refusal:
        bitlathe.read(Path(KERNEL).read_bytes()[:200])
    assert refusal.value.kind == "malformed" and refusal.value.bit_offset > 0 and refusal.value.sources


def test_misuse_raises_what_python_would():
    with pytest.raises(FileNotFoundError):
        bitlathe.read("absent.bc")
    for misuse in (
        lambda: bitlathe.read(KERNEL, keep_kernel=True),
        lambda: bitlathe.read(KERNEL, strict=True),
        lambda: bitlathe.read(None),
        lambda: bitlathe.link(KERNEL),
        lambda: bitlathe.link([KERNEL], libraries=[BUILTINS]),
    ):
        with pytest.raises(TypeError):
            misuse()


def test_warnings_go_through_the_warnings_module():
    with pytest.warns(bitlathe.BitlatheWarning, match="spir64") as issued:
        bitlathe.link([KERNEL, b'target triple = "spir64"'])
    assert (issued[0].message.kind, issued[0].filename) == ("architecture", __file__)


def test_threads_share_a_library():
    library, want = bitlathe.Library(BUILTINS), command(*MAIN_JOB)
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: main_job(library).bitcode(), range(16))) == {want}


def test_the_gil_is_released_during_work():
    # With this interval, another thread runs only when this one gives up the GIL.
    interval, text, go, progress = sys.getswitchinterval(), large_text(), threading.Event(), []
    other = threading.Thread(target=lambda: progress.append(go.wait()))
    other.start()
    sys.setswitchinterval(1000)
    try:
        go.set()
        for _ in range(100):
            if not progress:
                bitlathe.read(text)
        assert progress
    finally:
        sys.setswitchinterval(interval)
        other.join()


def rewritten(text):
    return bitlathe.read(text).bitcode()


def test_it_works_after_fork():
    want = rewritten(large_text())
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.apply_async(rewritten, [large_text()]).get(timeout=120) == want
        with pytest.raises(bitlathe.Error) as refusal:
            pool.apply_async(rewritten, [b"define"]).get(timeout=120)
    assert (refusal.value.kind, refusal.value.line) == ("syntax", 1)


@pytest.mark.parametrize("page", ["docs/python.md", "crates/bitlathe-python/README.md"])
def test_the_code_in_the_manual_runs(page):
    blocks = re.findall(r"(?ms)^```python\n(.*?)^```", Path(page).read_text())
    assert blocks
    exec("\n".join(blocks), {})  # noqa: S102
