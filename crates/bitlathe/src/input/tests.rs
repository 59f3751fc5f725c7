//! Builds each kind of container byte by byte, and checks what is taken out of it.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};

use super::{Input, SkippedMembers, Unpacking};
use crate::{ErrorKind, Limit, Limits, Result};

const GFX90A: &str = "hip-amdgcn-amd-amdhsa--gfx90a";
const GFX1100: &str = "hip-amdgcn-amd-amdhsa--gfx1100";
const HOST: &str = "host-x86_64-pc-linux-gnu-";
const ZLIB: u64 = 0;
const ZSTD: u64 = 1;

/// Unpacking looks no further than the magic number, so the rest can be a label.
fn bitcode(label: &str) -> Vec<u8> {
    [b"BC\xC0\xDE", label.as_bytes()].concat()
}

/// Little-endian numbers of `width` bytes each.
fn numbers(width: usize, values: &[usize]) -> Vec<u8> {
    values.iter().flat_map(|&value| (value as u64).to_le_bytes().into_iter().take(width)).collect()
}

fn bundle(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut file = [&b"__CLANG_OFFLOAD_BUNDLE__"[..], &numbers(8, &[entries.len()])].concat();
    let mut offset = file.len() + entries.iter().map(|(id, _)| 24 + id.len()).sum::<usize>();
    for (id, image) in entries {
        file.extend(numbers(8, &[offset, image.len(), id.len()]).iter().chain(id.as_bytes()));
        offset += image.len();
    }
    file.extend(entries.iter().flat_map(|(_, image)| *image));
    file
}

fn two_target_bundle() -> Vec<u8> {
    bundle(&[(HOST, b""), (GFX90A, &bitcode("old")), (GFX1100, &bitcode("new"))])
}

fn compressed(version: usize, method: u64, claimed_size: usize, content: &[u8]) -> Vec<u8> {
    let stream = match method {
        ZLIB => miniz_oxide::deflate::compress_to_vec_zlib(content, 6),
        _ => ruzstd::encoding::compress_to_vec(content, ruzstd::encoding::CompressionLevel::Fastest),
    };
    let sizes = match version {
        1 => numbers(4, &[claimed_size]),
        2 => numbers(4, &[24 + stream.len(), claimed_size]),
        _ => numbers(8, &[32 + stream.len(), claimed_size]),
    };
    [&b"CCOB"[..], &numbers(2, &[version, method as usize]), &sizes, &[0; 8], &stream].concat()
}

/// An offload binary with one entry.
fn offload_binary(version: usize, triple: &str, arch: &str, image: &[u8]) -> Vec<u8> {
    let text = format!("triple\0arch\0{triple}\0{arch}\0");
    let row_fields = version + 1;
    let text_at = 72 + 2 * 8 * row_fields;
    let rows = [[text_at, text_at + 12, triple.len()], [text_at + 7, text_at + 13 + triple.len(), arch.len()]];
    let rows = rows.map(|row| numbers(8, &row[..row_fields])).concat();
    let image_at = text_at + text.len();
    let header = numbers(8, &[image_at + image.len(), 32, if version == 1 { 40 } else { 1 }]);
    let entry = numbers(8, &[0, 72, 2, image_at, image.len()]);
    [&b"\x10\xFF\x10\xAD"[..], &numbers(4, &[version]), &header, &entry, &rows, text.as_bytes(), image].concat()
}

/// A relocatable ELF file for x86-64 with these sections.
fn object(sections: &[(&str, &[u8])]) -> Vec<u8> {
    let names: String = sections.iter().flat_map(|(name, _)| [name, "\0"]).collect();
    let names = format!("\0{names}");
    let header =
        |name, kind, offset, size| [numbers(4, &[name, kind]), numbers(8, &[0, 0, offset, size, 0, 1, 0])].concat();
    let mut table = [vec![0; 64], header(0, 3, 64, names.len())].concat();
    let (mut content, mut name_at) = (names.into_bytes(), 1);
    for (name, data) in sections {
        table.extend(header(name_at, 1, 64 + content.len(), data.len()));
        content.extend(*data);
        name_at += name.len() + 1;
    }
    let start = b"\x7FELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x01\0\x3E\0\x01\0\0\0";
    let (offsets, counts) =
        (numbers(8, &[0, 0, 64 + content.len()]), numbers(2, &[0, 0, 64, 0, 0, 64, sections.len() + 2, 1]));
    [&start[..], &offsets, &counts, &content, &table].concat()
}

fn archive(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut file = b"!<arch>\n".to_vec();
    for (name, data) in members {
        file.extend(format!("{:48}{:<10}`\n", format!("{name}/"), data.len()).as_bytes().iter().chain(*data));
        file.resize(file.len().next_multiple_of(2), b'\n');
    }
    file
}

fn dxbc(parts: &[(&str, &[u8])]) -> Vec<u8> {
    let (mut offsets, mut content) = (Vec::new(), Vec::new());
    for (name, code) in parts {
        offsets.push(32 + 4 * parts.len() + content.len());
        let program = [&[0; 8][..], b"DXIL", &numbers(4, &[0x100, 16, code.len()]), code].concat();
        content.extend([name.as_bytes(), &numbers(4, &[program.len()]), &program].concat());
    }
    let header = numbers(4, &[1, 32 + 4 * parts.len() + content.len(), parts.len()]);
    [&b"DXBC"[..], &[0; 16], &header, &numbers(4, &offsets), &content].concat()
}

fn metallib(functions: &[(&str, &[u8])], with_sizes: bool) -> Vec<u8> {
    let tag = |name: &str, data: &[u8]| [name.as_bytes(), &numbers(2, &[data.len()]), data].concat();
    let (mut list, mut code) = (numbers(4, &[functions.len()]), Vec::new());
    for (name, module) in functions {
        let size = if with_sizes { tag("MDSZ", &numbers(8, &[module.len()])) } else { Vec::new() };
        let name = tag("NAME", format!("{name}\0").as_bytes());
        let tags = [name, tag("OFFT", &numbers(8, &[0, 0, code.len()])), size, b"ENDT".to_vec()].concat();
        list.extend(numbers(4, &[tags.len() + 4]).into_iter().chain(tags));
        code.extend_from_slice(module);
    }
    let code_at = 88 + list.len();
    let header = numbers(8, &[code_at + code.len(), 88, list.len() - 4, code_at, 0, code_at, 0, code_at, code.len()]);
    [&b"MTLB"[..], &[0; 12], &header, &list, &code].concat()
}

fn options(arch: Option<&str>) -> Unpacking<'_> {
    Unpacking { limits: Limits::default(), arch, skip: SkippedMembers::None }
}

/// Each piece as `name=label`.
fn unpack_with(file: &[u8], options: Unpacking<'_>) -> Result<Vec<String>> {
    let pieces = Input::new("in", file).unpack(options)?;
    let label = |bytes: &[u8]| String::from_utf8_lossy(bytes.strip_prefix(b"BC\xC0\xDE").unwrap_or(bytes)).into_owned();
    Ok(pieces.iter().map(|piece| format!("{}={}", piece.name, label(piece.bytes.as_ref()))).collect())
}

fn unpack(file: &[u8], arch: Option<&str>) -> Vec<String> {
    unpack_with(file, options(arch)).unwrap()
}

fn refusal(file: &[u8], arch: Option<&str>) -> String {
    unpack_with(file, options(arch)).unwrap_err().to_string()
}

#[test]
fn a_lone_device_image_needs_no_arch() {
    assert_eq!(unpack(&bundle(&[(HOST, &bitcode("host")), (GFX90A, &bitcode("old"))]), None), ["in(gfx90a)=old"]);
}

#[test]
fn several_targets_need_an_arch_and_the_refusal_lists_them() {
    let targets = "gfx1100 (amdgcn-amd-amdhsa), gfx90a (amdgcn-amd-amdhsa)";
    let file = two_target_bundle();
    assert_eq!(unpack(&file, Some("gfx1100")), ["in(gfx1100)=new"]);
    assert_eq!(
        refusal(&file, None),
        format!("in: it has device images for several targets; choose one with --arch: {targets}")
    );
    assert_eq!(refusal(&file, Some("gfx906")), format!("in: it has no device image for gfx906, only for: {targets}"));
}

#[test]
fn a_processor_with_two_settings_of_a_feature_is_ambiguous() {
    let file = bundle(&[(&format!("{GFX90A}:xnack+"), &bitcode("on")), (&format!("{GFX90A}:xnack-"), &bitcode("off"))]);
    assert!(refusal(&file, Some("gfx90a")).contains("several targets"));
    assert_eq!(unpack(&file, Some("gfx90a:xnack-")), ["in(gfx90a:xnack-)=off"]);
}

#[test]
fn a_text_bundle_is_read_however_it_was_saved() {
    let entry = |id| {
        format!(
            "\n; __CLANG_OFFLOAD_BUNDLE____START__ {id}\ntarget triple = \"{id}\"\n; __CLANG_OFFLOAD_BUNDLE____END__ {id}\n"
        )
    };
    let clean = entry(GFX90A) + &entry(GFX1100);
    for text in [format!("\u{feff}{}", clean.replace('\n', "\r\n")), clean] {
        assert_eq!(unpack(text.as_bytes(), Some("gfx90a")), [format!("in(gfx90a)=target triple = \"{GFX90A}\"")]);
    }
}

#[test]
fn every_version_and_method_of_compression_is_read_also_in_a_row() {
    let plain = two_target_bundle();
    for (version, method) in [1, 2, 3].into_iter().flat_map(|version| [(version, ZLIB), (version, ZSTD)]) {
        let one = compressed(version, method, plain.len(), &plain);
        let section = [&one[..], &[0; 5], &one].concat();
        assert_eq!(unpack(&object(&[(".hip_fatbin", &section)]), Some("gfx90a")), ["in(gfx90a)=old"; 2]);
        for wrong_size in [plain.len() - 1, plain.len() + 1] {
            assert!(refusal(&compressed(version, method, wrong_size, &plain), None).contains("claims"));
        }
    }
}

#[test]
fn decompression_is_paid_for_by_the_whole_input() {
    let plain = bundle(&[(GFX90A, &[bitcode(""), vec![0; 50_000]].concat())]);
    let member = compressed(3, ZLIB, plain.len(), &plain);
    for (limit, highest) in [(Limit::InputSize, 60_000), (Limit::MemoryFactor, 1)] {
        let options = Unpacking { limits: Limits::default().with(limit, highest), ..options(None) };
        assert!(unpack_with(&member, options).is_ok());
        let error = unpack_with(&archive(&[("a", &member), ("b", &member)]), options).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit(limit));
    }
}

#[test]
fn an_offloading_section_holds_binaries_of_either_version() {
    let amd = offload_binary(1, "amdgcn-amd-amdhsa", "gfx90a", &bitcode("amd"));
    let nvidia = offload_binary(2, "nvptx64-nvidia-cuda", "sm_70", &bitcode("nvidia"));
    let file = object(&[(".llvm.offloading", &[amd, nvidia].concat()), (".llvmbc", &bitcode("host"))]);
    assert_eq!(unpack(&file, Some("gfx90a")), ["in(gfx90a)=amd"]);
    assert_eq!(unpack(&file, Some("nvptx64-nvidia-cuda")), ["in(sm_70)=nvidia"]);
    assert_eq!(unpack(&file, None), ["in=host"]);
}

#[cfg(feature = "text")]
#[test]
fn host_bitcode_gives_its_device_image_when_a_device_is_named() {
    let binary = offload_binary(1, "amdgcn-amd-amdhsa", "gfx90a", &bitcode("amd"));
    let escaped: String = binary.iter().map(|byte| format!("\\{byte:02X}")).collect();
    let text = format!(
        r#"@llvm.embedded.object = private constant [{} x i8] c"{escaped}", section ".llvm.offloading""#,
        binary.len()
    );
    let host = crate::write(&crate::read(text.as_bytes()).unwrap()).unwrap();
    assert_eq!(unpack(&host, Some("gfx90a")), ["in(gfx90a)=amd"]);
    assert!(unpack(&host, None)[0].starts_with("in="));
}

#[test]
fn a_bundle_may_be_spread_over_sections() {
    let section = |id| format!("__CLANG_OFFLOAD_BUNDLE__{id}");
    let file = object(&[(&section(HOST), b"\0"), (&section(GFX90A), &bitcode("old"))]);
    assert_eq!(unpack(&file, None), ["in(gfx90a)=old"]);
}

#[test]
fn an_image_of_machine_code_is_refused_by_name() {
    let file = bundle(&[(GFX90A, &object(&[])), (GFX1100, &bitcode("new"))]);
    assert_eq!(refusal(&file, Some("gfx90a")), "in: the image for gfx90a is not bitcode");
}

#[test]
fn the_members_of_an_archive_must_agree_on_the_target() {
    let file = archive(&[("a", &bundle(&[(GFX90A, &bitcode("a"))])), ("b", &bundle(&[(GFX1100, &bitcode("b"))]))]);
    assert!(refusal(&file, None).starts_with("in: it has device images for several targets"));
    assert!(refusal(&file, Some("gfx90a")).starts_with("in(b): it has no device image for gfx90a"));
    let as_library = |arch| unpack_with(&file, Unpacking { skip: SkippedMembers::NonBitcode, ..options(Some(arch)) });
    assert_eq!(as_library("gfx90a").unwrap(), ["in(a)(gfx90a)=a"]);
    assert_eq!(as_library("gfx906").unwrap_err().kind(), ErrorKind::NotFound);
}

#[test]
fn members_without_bitcode_are_skipped_only_as_asked() {
    let file = archive(&[("native.o", &object(&[])), ("notes", b"hello"), ("two\nlines", &bitcode("kept"))]);
    let skipping = |skip| unpack_with(&file, Unpacking { skip, ..options(None) });
    assert_eq!(skipping(SkippedMembers::None).unwrap_err().file(), Some("in(native.o)"));
    assert_eq!(skipping(SkippedMembers::NonBitcode).unwrap(), [r"in(two\0Alines)=kept"]);
}

#[test]
fn a_library_warns_of_unknown_members_and_of_having_no_bitcode() {
    let warning = |members: &[(&str, &[u8])]| {
        let (_, warning) = Input::new("in", archive(members)).unpack_library(options(None)).unwrap();
        warning.map(|warning| warning.to_string()).unwrap_or_default()
    };
    let (native, code) = (("native.o", &object(&[])[..]), ("code.bc", &bitcode("")[..]));
    assert_eq!(warning(&[native, code]), "");
    assert_eq!(warning(&[]), "");
    assert_eq!(warning(&[native]), "in: no member holds bitcode, so nothing is taken");
    assert_eq!(warning(&[("notes", b"hi"), code]), "in(notes): skipped, as it is neither bitcode nor an object file");
}

#[test]
fn a_dxbc_container_gives_its_program() {
    let (statistics, debug) = (("STAT", &bitcode("statistics")[..]), ("ILDB", &bitcode("debug")[..]));
    assert_eq!(unpack(&dxbc(&[statistics, debug, ("DXIL", &bitcode("program"))]), None), ["in=program"]);
    assert_eq!(unpack(&dxbc(&[statistics, debug]), None), ["in=debug"]);
    assert!(refusal(&dxbc(&[statistics]), None).contains("without DXIL"));
}

#[test]
fn a_metal_library_gives_a_module_for_each_function() {
    for with_sizes in [true, false] {
        let file = metallib(&[("blur", &bitcode("first")), ("fill", &bitcode("second"))], with_sizes);
        assert_eq!(unpack(&file, None), ["in(blur)=first", "in(fill)=second"]);
    }
}

#[test]
fn images_that_share_their_bytes_are_refused() {
    let mut file = bundle(&[(GFX90A, &bitcode(&"x".repeat(500))), (GFX90A, b"")]);
    file.copy_within(32..48, 32 + 24 + GFX90A.len());
    assert!(refusal(&file, None).contains("overlap"));
}

#[test]
fn a_cut_container_is_refused_and_a_changed_one_never_panics() {
    let (plain, code) = (two_target_bundle(), bitcode("code"));
    let files = [
        compressed(1, ZLIB, plain.len(), &plain),
        compressed(3, ZSTD, plain.len(), &plain),
        offload_binary(1, "amdgcn-amd-amdhsa", "gfx90a", &code),
        offload_binary(2, "amdgcn-amd-amdhsa", "gfx90a", &code),
        dxbc(&[("DXIL", &code)]),
        metallib(&[("f", &code)], true),
        plain,
    ];
    for file in files {
        assert!(unpack_with(&file, options(Some("gfx90a"))).is_ok());
        // Shorter than this, the magic of a bundle is taken for text.
        for length in 24..file.len() {
            assert!(unpack_with(&file[..length], options(Some("gfx90a"))).is_err(), "cut at {length}");
        }
        for (at, byte) in (0..file.len()).flat_map(|at| [(at, 0), (at, 0xFF)]) {
            let mut changed = file.clone();
            changed[at] = byte;
            _ = unpack_with(&changed, options(Some("gfx90a")));
        }
    }
}
