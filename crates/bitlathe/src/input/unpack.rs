//! Takes the bitcode out of a container, and out of each member of an archive.

use alloc::string::ToString;
use alloc::vec::Vec;
use core::fmt::Display;
use core::ops::Range;

use super::format::{ContainerFormat, FileFormat};
use super::offload::{Images, OffloadOpener, TargetChoice, add_images};
use super::options::{SkippedMembers, Unpacking};
use super::piece::{Bytes, InputContents, Piece};
use crate::containers::{dxbc, metallib, object_file, offload_binary};
use crate::error::InFile;
use crate::{Error, ErrorKind, Result};

/// The pieces in `files`, which are the members of one archive or else one whole input. `input_name` and `input_size`
/// are those of the input.
pub(super) fn unpack<'a>(
    input_name: &str,
    input_size: usize,
    files: Vec<Piece<'a>>,
    options: Unpacking<'_>,
) -> Result<InputContents<'a>> {
    let mut unpacker = InputUnpacker {
        options,
        opener: OffloadOpener::new(options.limits, input_size),
        choice: TargetChoice::new(options.arch),
        contents: InputContents::default(),
    };
    for file in &files {
        unpacker.add(file).in_file(&file.name)?;
    }
    unpacker.choice.finish().in_file(input_name)?;
    let limits = options.limits.for_one_of(unpacker.contents.pieces.len());
    unpacker.contents.pieces.iter_mut().for_each(|piece| piece.limits = limits);
    Ok(unpacker.contents)
}

struct InputUnpacker<'a, 'o> {
    options: Unpacking<'o>,
    opener: OffloadOpener,
    choice: TargetChoice<'o>,
    contents: InputContents<'a>,
}

impl<'a> InputUnpacker<'a, '_> {
    fn add(&mut self, file: &Piece<'a>) -> Result<()> {
        let bytes = file.bytes.as_ref();
        let mut images = Images::new();
        match FileFormat::of(bytes) {
            FileFormat::Bitcode => {
                if self.wants_device_code() {
                    let section = offload_binary::section_of_bitcode(bytes, self.options.limits)?;
                    self.opener.open(&Bytes::new(section), &mut images)?;
                }
                if !images.is_empty() {
                    return self.add_chosen(file, images);
                }
                self.contents.pieces.push(file.clone());
            }
            FileFormat::Container(ContainerFormat::Object) => self.add_object(file)?,
            FileFormat::Container(ContainerFormat::Offload(_)) => {
                self.opener.open(&file.bytes, &mut images)?;
                self.add_chosen(file, images)?;
            }
            FileFormat::Container(ContainerFormat::Dxbc) => self.add_part(file, dxbc::program(bytes)?),
            FileFormat::Container(ContainerFormat::Metallib) => {
                let modules = metallib::modules(bytes)?.into_iter();
                self.contents.pieces.extend(modules.map(|(name, place)| file.member(&name, file.bytes.part(place))));
            }
            _ => {
                let cause = "this member is neither bitcode nor an object file with embedded bitcode";
                self.require_skipping(file, cause)?;
                self.contents.first_unknown_member.get_or_insert_with(|| file.name.clone());
            }
        }
        Ok(())
    }

    fn add_part(&mut self, file: &Piece<'a>, place: Range<usize>) {
        self.contents.pieces.push(Piece { bytes: file.bytes.part(place), ..file.clone() });
    }

    /// A file that has both its own bitcode and device images gives its own, unless `--arch` names a device.
    fn wants_device_code(&self) -> bool {
        self.options.arch.is_some_and(|arch| arch != "host")
    }

    fn add_object(&mut self, file: &Piece<'a>) -> Result<()> {
        let code = object_file::embedded_code(file.bytes.as_ref())?;
        let mut images = Images::new();
        if code.own_bitcode.is_none() || self.wants_device_code() {
            add_images(&mut images, &file.bytes, code.images);
            for section in code.offload_sections {
                self.opener.open(&file.bytes.part(section), &mut images)?;
            }
        }
        match code.own_bitcode {
            _ if !images.is_empty() => return self.add_chosen(file, images),
            Some(place) => self.add_part(file, place),
            None => {
                let cause = "an object file without embedded bitcode; compile it with -emit-llvm or -fembed-bitcode";
                self.skip_native(file, cause)?;
            }
        }
        Ok(())
    }

    /// Adds those of a file's device images that are for the wanted target.
    fn add_chosen(&mut self, file: &Piece<'a>, mut images: Images<'a>) -> Result<()> {
        if !images.iter().any(|(_, image)| matches!(ir_in(image), Ok(Some(_)))) {
            let cause = "none of its device images is bitcode; compile it with -fgpu-rdc or -foffload-lto";
            return self.skip_native(file, cause);
        }
        let may_be_skipped = self.may_skip(file);
        self.choice.choose(&mut images, may_be_skipped)?;
        for (target, image) in images {
            match ir_in(&image)? {
                Some((bytes, is_text)) => {
                    self.contents.pieces.push(Piece { is_text, ..file.labelled(&target.to_string(), bytes) })
                }
                None => {
                    let cause = format_args!("the image for {target} is not bitcode");
                    self.skip_native(file, cause)?;
                }
            }
        }
        Ok(())
    }

    fn may_skip(&self, file: &Piece<'_>) -> bool {
        file.member.is_some() && self.options.skip != SkippedMembers::None
    }

    /// Refuses a file without bitcode for this `cause`, unless it is a member that may be skipped.
    fn require_skipping(&self, file: &Piece<'_>, cause: impl Display) -> Result<()> {
        if self.may_skip(file) { Ok(()) } else { Err(Error::new(ErrorKind::Unrecognized, cause)) }
    }

    fn skip_native(&mut self, file: &Piece<'_>, cause: impl Display) -> Result<()> {
        self.contents.has_native_member = true;
        self.require_skipping(file, cause)
    }
}

/// The bitcode or IR text in a device image, and whether it is text. Machine code, PTX and SPIR-V give `None`.
fn ir_in<'a>(image: &Bytes<'a>) -> Result<Option<(Bytes<'a>, bool)>> {
    Ok(match FileFormat::of(image.as_ref()) {
        FileFormat::Bitcode => Some((image.clone(), false)),
        // PTX and assembly are text too, but only IR has such a line.
        FileFormat::Text if memchr::memmem::find(image.as_ref(), b"target triple").is_some() => {
            Some((image.clone(), true))
        }
        FileFormat::Container(ContainerFormat::Object) => {
            object_file::embedded_code(image.as_ref())?.own_bitcode.map(|place| (image.part(place), false))
        }
        _ => None,
    })
}
