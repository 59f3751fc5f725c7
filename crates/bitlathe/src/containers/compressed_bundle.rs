//! Expands an offload bundle that was compressed with `--offload-compress`.

use alloc::vec::Vec;

use super::fields::FieldCursor;
use crate::{Error, ErrorKind, Result};

const FORMAT: &str = "compressed offload bundle";

pub(crate) const MAGIC: &[u8] = b"CCOB";

/// The header ends with part of the bundle's MD5 sum. It is a key for caches, and LLVM does not check it either.
const HASH_BYTES: u64 = 8;

/// A compressed bundle whose header has been read.
pub(crate) struct CompressedBundle<'a> {
    /// At the first compressed byte.
    stream: FieldCursor<'a>,
    /// LLVM's number for the compression format.
    method: u64,
    expanded_size: u64,
}

impl<'a> CompressedBundle<'a> {
    /// Reads the header that starts `bytes`: the magic, the version, the method, the size with the header, the
    /// expanded size and the hash. Version 1 lacks the first size, and version 3 widens both from 4 bytes to 8.
    pub(crate) fn parse(bytes: &'a [u8]) -> Result<Self> {
        let mut header = FieldCursor::new(FORMAT, bytes).at(MAGIC.len() as u64)?;
        let (version, method) = (header.number(2)?, header.number(2)?);
        let size_width = match version {
            1 | 2 => 4,
            3 => 8,
            _ => return Err(header.unknown_version(version)),
        };
        if version > 1 {
            let size = header.number(size_width)?;
            header.truncate(size)?;
        }
        let expanded_size = header.number(size_width)?;
        header.bytes(HASH_BYTES)?;
        Ok(Self { stream: header, method, expanded_size })
    }

    /// The size that the header claims. The caller checks it against the limits before it calls [`Self::expand`].
    pub(crate) fn expanded_size(&self) -> u64 {
        self.expanded_size
    }

    /// The bundle, and the size of its compressed form with the header. Expanding stops at the claimed size.
    pub(crate) fn expand(&self) -> Result<(Vec<u8>, usize)> {
        let too_large = |_| self.stream.damaged("it claims more bytes than this machine can address");
        let size = isize::try_from(self.expanded_size).map_err(too_large)?.unsigned_abs();
        let (bundle, consumed) = decompress(self.method, &self.stream, size)?;
        if bundle.len() != size {
            return Err(self.stream.damaged(format_args!("it does not expand to the {size} bytes that it claims")));
        }
        Ok((bundle, self.stream.position() + consumed))
    }
}

#[cfg(not(feature = "compression"))]
fn decompress(_: u64, _: &FieldCursor<'_>, _: usize) -> Result<(Vec<u8>, usize)> {
    Err(Error::new(ErrorKind::Unsupported, "a compressed offload bundle needs the `compression` feature"))
}

/// The expanded bytes, and how many bytes of `stream` they took. It stops soon after the output passes `size`.
#[cfg(feature = "compression")]
fn decompress(method: u64, stream: &FieldCursor<'_>, size: usize) -> Result<(Vec<u8>, usize)> {
    match method {
        0 => zlib(stream, size),
        1 => zstd(stream, size),
        _ => Err(Error::new(ErrorKind::Unsupported, format_args!("a {FORMAT} with the unknown method {method}"))),
    }
}

#[cfg(feature = "compression")]
fn zlib(stream: &FieldCursor<'_>, size: usize) -> Result<(Vec<u8>, usize)> {
    use miniz_oxide::inflate::TINFLStatus;
    use miniz_oxide::inflate::core::inflate_flags::{
        TINFL_FLAG_PARSE_ZLIB_HEADER, TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF,
    };

    let flags = TINFL_FLAG_PARSE_ZLIB_HEADER | TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
    let (mut decoder, mut output) = (alloc::boxed::Box::default(), alloc::vec![0; size]);
    let (status, consumed, written) =
        miniz_oxide::inflate::core::decompress(&mut decoder, stream.rest(), &mut output, 0, flags);
    if status != TINFLStatus::Done {
        return Err(stream.damaged("its zlib stream is corrupt, cut short, or longer than it claims"));
    }
    output.truncate(written);
    Ok((output, consumed))
}

#[cfg(feature = "compression")]
fn zstd(stream: &FieldCursor<'_>, size: usize) -> Result<(Vec<u8>, usize)> {
    use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

    let corrupt = |_| stream.damaged("its zstd stream is corrupt or cut short");
    let (mut decoder, mut rest) = (FrameDecoder::new(), stream.rest());
    // A large bundle may ask for a large window. The decoder only fills as much of it as it has output.
    decoder.set_max_window_size(u64::MAX);
    decoder.init(&mut rest).map_err(corrupt)?;
    if !decoder.decode_blocks(&mut rest, BlockDecodingStrategy::UptoBytes(size + 1)).map_err(corrupt)? {
        return Err(stream.damaged("its zstd stream is longer than it claims"));
    }
    Ok((decoder.collect().unwrap_or_default(), stream.rest().len() - rest.len()))
}
