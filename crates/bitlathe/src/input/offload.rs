//! Gathers the device images of one input, counts their decompressed size against the limits, and chooses those that
//! `--arch` asks for.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::format::OffloadFormat;
use super::piece::Bytes;
use crate::containers::compressed_bundle::CompressedBundle;
use crate::containers::device_image::{DeviceImage, OffloadTarget, retain_wanted};
use crate::containers::{offload_binary, offload_bundle};
use crate::{Error, ErrorKind, Limit, Limits, Result, printable};

/// A refusal lists at most this many targets. A library for every AMD processor has about 50.
const MOST_LISTED_TARGETS: usize = 100;

/// The target and the bytes of each image in one file or archive member.
pub(super) type Images<'a> = Vec<(OffloadTarget, Bytes<'a>)>;

/// Adds the images that lie in `container`. An empty one only holds the place of a target, and is left out.
pub(super) fn add_images<'a>(images: &mut Images<'a>, container: &Bytes<'a>, found: Vec<DeviceImage>) {
    let filled = found.into_iter().filter(|image| !image.place.is_empty());
    images.extend(filled.map(|image| (image.target, container.part(image.place))));
}

/// Opens the offload containers of one input. The members of an archive share its limits.
pub(super) struct OffloadOpener {
    limits: Limits,
    input_size: usize,
    expanded_size: u64,
}

impl OffloadOpener {
    pub(super) fn new(limits: Limits, input_size: usize) -> Self {
        Self { limits, input_size, expanded_size: 0 }
    }

    /// Adds the images of a file or a section.
    pub(super) fn open<'a>(&mut self, bytes: &Bytes<'a>, images: &mut Images<'a>) -> Result<()> {
        self.open_each(bytes, true, images)
    }

    /// A linker that joins sections leaves their containers one after another, with zero bytes between them.
    fn open_each<'a>(&mut self, bytes: &Bytes<'a>, may_expand: bool, images: &mut Images<'a>) -> Result<()> {
        let (mut start, end) = (0, bytes.as_ref().len());
        while let Some(padding) = bytes.as_ref()[start..].iter().position(|&byte| byte != 0) {
            start += padding;
            let container = bytes.part(start..end);
            let (found, size) = match OffloadFormat::of(container.as_ref()) {
                Some(OffloadFormat::Bundle) => offload_bundle::images(container.as_ref())?,
                Some(OffloadFormat::TextBundle) => (offload_bundle::text_images(container.as_ref())?, end - start),
                Some(OffloadFormat::Binary) => offload_binary::images(container.as_ref())?,
                Some(OffloadFormat::CompressedBundle) if may_expand => {
                    let compressed = CompressedBundle::parse(container.as_ref())?;
                    self.pay_for(compressed.expanded_size())?;
                    let (bundle, size) = compressed.expand()?;
                    self.open_each(&Bytes::new(bundle), false, images)?;
                    (Vec::new(), size)
                }
                _ => {
                    let cause = format_args!("expected an offload bundle or an offload binary at byte {start}");
                    return Err(Error::new(ErrorKind::Malformed, cause));
                }
            };
            add_images(images, &container, found);
            start += size;
        }
        Ok(())
    }

    /// Expanded bytes are memory that reading fills. They are also input, since they are decoded next.
    fn pay_for(&mut self, size: u64) -> Result<()> {
        self.expanded_size = self.expanded_size.saturating_add(size);
        self.limits.check(Limit::InputSize, self.expanded_size)?;
        if self.expanded_size > self.limits.memory_budget(self.input_size) {
            return Err(self.limits.exceeded(Limit::MemoryFactor).into());
        }
        Ok(())
    }
}

/// Chooses images in each member of one input, and checks that all members agree on the target.
pub(super) struct TargetChoice<'o> {
    arch: Option<&'o str>,
    offered: BTreeSet<OffloadTarget>,
    taken: BTreeSet<OffloadTarget>,
}

impl<'o> TargetChoice<'o> {
    pub(super) fn new(arch: Option<&'o str>) -> Self {
        Self { arch, offered: BTreeSet::new(), taken: BTreeSet::new() }
    }

    /// Keeps the wanted images of one member. If it has none, that is a refusal, unless the member `may_be_skipped`.
    pub(super) fn choose(&mut self, images: &mut Images<'_>, may_be_skipped: bool) -> Result<()> {
        let offered: BTreeSet<_> = images.iter().map(|(target, _)| target.clone()).collect();
        retain_wanted(images, self.arch);
        if images.is_empty() && !may_be_skipped {
            return Err(self.none_among(&offered));
        }
        self.offered.extend(offered);
        self.taken.extend(images.iter().map(|(target, _)| target.clone()));
        Ok(())
    }

    /// Refuses an input that has device images unless those taken are for exactly one target.
    pub(super) fn finish(mut self) -> Result<()> {
        if self.taken.is_empty() && !self.offered.is_empty() {
            return Err(self.none_among(&self.offered));
        }
        if self.arch.is_some() {
            self.taken.retain(|target| !target.is_generic());
        }
        // A library may mix images that set a feature with images that work either way. The count comes first, since
        // every pair is compared.
        let agrees = |target: &OffloadTarget| self.taken.iter().all(|other| target.can_link_with(other));
        let is_one_program = || self.taken.len() <= MOST_LISTED_TARGETS && self.taken.iter().all(agrees);
        if self.taken.len() <= 1 || (self.arch.is_some() && is_one_program()) {
            return Ok(());
        }
        let cause = format!("it has device images for several targets; choose one with --arch: {}", list(&self.taken));
        Err(Error::new(ErrorKind::InvalidArgument, cause))
    }

    fn none_among(&self, offered: &BTreeSet<OffloadTarget>) -> Error {
        let arch = printable(self.arch.unwrap_or_default().as_bytes());
        Error::new(ErrorKind::NotFound, format_args!("it has no device image for {arch}, only for: {}", list(offered)))
    }
}

fn list(targets: &BTreeSet<OffloadTarget>) -> String {
    let describe = |target: &OffloadTarget| match target {
        _ if target.is_host() => format!("host ({target})"),
        _ if target.is_generic() => target.to_string(),
        _ => format!("{target} ({})", target.triple()),
    };
    let mut names: Vec<String> = targets.iter().take(MOST_LISTED_TARGETS).map(describe).collect();
    if targets.len() > names.len() {
        names.push(format!("and {} more", targets.len() - names.len()));
    }
    names.join(", ")
}
