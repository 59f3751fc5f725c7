//! Inputs, and telling by content what they hold.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::fmt;
use core::ops::Range;

use crate::error::InFile;
use crate::{Error, ErrorKind, Limit, Limits, Result, bitcode};

/// Named bytes: bitcode (bare, wrapped, or several modules), IR text, an archive or rlib, or an object file with
/// embedded bitcode. The content tells which; the name is only for messages.
///
/// The bytes are never copied, and a clone shares them.
#[derive(Clone)]
pub struct Input<'a> {
    name: String,
    bytes: Bytes<'a>,
    /// The members of a thin archive, once the host has loaded them.
    external_members: Option<Vec<Input<'a>>>,
    is_overriding: bool,
}

impl<'a> Input<'a> {
    /// An input over anything that holds bytes, such as a slice, a `Vec` or a mapped file.
    pub fn new(name: impl Into<String>, bytes: impl AsRef<[u8]> + Send + Sync + 'a) -> Self {
        let bytes = Bytes { range: 0..bytes.as_ref().len(), owner: Arc::new(bytes) };
        Self { name: name.into(), bytes, external_members: None, is_overriding: false }
    }

    /// The name for messages.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// In a link, lets this input's definitions replace earlier ones, as llvm-link's `--override` does.
    #[must_use]
    pub fn overriding(self) -> Self {
        Self { is_overriding: true, ..self }
    }

    pub(crate) fn is_overriding(&self) -> bool {
        self.is_overriding
    }

    pub(crate) fn size(&self) -> usize {
        self.bytes.range.len()
    }

    /// Completes a thin archive, whose members are other files; any other input is returned as it is.
    ///
    /// `load` gets the path of each member, which is relative to the archive's folder unless it is absolute.
    /// The archive chooses those paths, so do not load them for one that you do not trust.
    #[cfg(feature = "containers")]
    pub fn load_members<E: From<Error>>(mut self, load: impl FnMut(&str) -> Result<Self, E>) -> Result<Self, E> {
        if Format::of(self.bytes.as_ref()) == Format::ThinArchive {
            let paths = crate::containers::thin_members(self.bytes.as_ref()).in_file(&self.name)?;
            self.external_members = Some(paths.into_iter().map(load).collect::<Result<_, E>>()?);
        }
        Ok(self)
    }

    /// [`Self::unpack`] with no options but the limits.
    pub(crate) fn pieces(&self, limits: &Limits) -> Result<Vec<Piece<'a>>> {
        self.unpack(Unpacking { limits: *limits, arch: None, skip: SkippedMembers::None })
    }

    /// The bitcode or text inside: one piece, or one for each member of an archive that is not skipped.
    pub(crate) fn unpack(&self, options: Unpacking<'_>) -> Result<Vec<Piece<'a>>> {
        let limits = &options.limits;
        let sizes = self.external_members.iter().flatten().chain([self]).map(|input| input.size() as u64);
        limits.check(Limit::InputSize, sizes.sum()).in_file(&self.name)?;
        let (name, bytes) = (self.name.clone(), self.bytes.clone());
        let whole = Piece { name, member: None, bytes, is_text: false, one_of: 1, limits: *limits };
        let members = match (Format::of(self.bytes.as_ref()), &self.external_members) {
            (Format::Text, _) => return Ok(vec![Piece { is_text: true, ..whole }]),
            (_, Some(members)) => {
                members.iter().map(|member| whole.member(&member.name, member.bytes.clone())).collect()
            }
            #[cfg(feature = "containers")]
            (Format::Archive, _) => {
                let members = crate::containers::members(self.bytes.as_ref()).in_file(&self.name)?;
                members.into_iter().map(|(name, range)| whole.member(&name, self.bytes.part(range))).collect()
            }
            _ => vec![whole],
        };
        let one_of = members.len();
        let limits = limits.for_one_of(one_of);
        let narrow = |member: Piece<'a>| {
            let may_skip = member.member.is_some() && options.skip.covers(Format::of(member.bytes.as_ref()));
            match (Piece { one_of, limits, ..member }).into_bitcode() {
                Err(error) if may_skip && error.kind() == ErrorKind::Unrecognized => None,
                result => Some(result),
            }
        };
        members.into_iter().filter_map(narrow).collect()
    }
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input").field("name", &self.name).field("size", &self.size()).finish_non_exhaustive()
    }
}

/// How an input is taken apart.
#[derive(Clone, Copy)]
pub(crate) struct Unpacking<'o> {
    pub(crate) limits: Limits,
    /// Chooses among the device images of offload containers.
    pub(crate) arch: Option<&'o str>,
    pub(crate) skip: SkippedMembers,
}

impl Unpacking<'_> {
    /// Also skips these members.
    pub(crate) fn skipping(self, skip: SkippedMembers) -> Self {
        Self { skip: self.skip.max(skip), ..self }
    }
}

/// The members of an archive that are left out. Any other member that holds no bitcode is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum SkippedMembers {
    None,
    /// Object files without bitcode, which are left for the native linker.
    Native,
    /// Every member without bitcode, as under llvm-link's `--ignore-non-bitcode`.
    NonBitcode,
}

impl SkippedMembers {
    fn covers(self, format: Format) -> bool {
        match format {
            #[cfg(feature = "containers")]
            Format::Object => self >= Self::Native,
            _ => self == Self::NonBitcode,
        }
    }
}

/// A run of an input's bytes that keeps them alive.
#[derive(Clone)]
pub(crate) struct Bytes<'a> {
    owner: Arc<dyn AsRef<[u8]> + Send + Sync + 'a>,
    range: Range<usize>,
}

impl Bytes<'_> {
    #[cfg(feature = "containers")]
    fn part(&self, within: Range<usize>) -> Self {
        Self { owner: self.owner.clone(), range: self.range.start + within.start..self.range.start + within.end }
    }
}

impl AsRef<[u8]> for Bytes<'_> {
    fn as_ref(&self) -> &[u8] {
        &(*self.owner).as_ref()[self.range.clone()]
    }
}

/// A bitcode file or IR text, out of any container.
pub(crate) struct Piece<'a> {
    pub(crate) name: String,
    /// Its name in the archive that it came from.
    pub(crate) member: Option<String>,
    pub(crate) bytes: Bytes<'a>,
    pub(crate) is_text: bool,
    /// How many pieces its input has.
    pub(crate) one_of: usize,
    /// The limits to read it under: its share of the input's.
    pub(crate) limits: Limits,
}

impl<'a> Piece<'a> {
    /// Pairs each of this piece's modules with its name for messages.
    pub(crate) fn name_each<T>(&self, modules: Vec<T>) -> impl Iterator<Item = (String, T)> {
        let is_alone = modules.len() == 1;
        let name = move |index| if is_alone { self.name.clone() } else { format!("{}(module {index})", self.name) };
        (0..).map(name).zip(modules)
    }

    fn member(&self, name: &str, bytes: Bytes<'a>) -> Self {
        let full_name = format!("{}({})", self.name, crate::printable(name.as_bytes()));
        Self { name: full_name, member: Some(name.into()), bytes, ..*self }
    }

    /// Narrows an object file to its bitcode, and refuses what holds none.
    fn into_bitcode(self) -> Result<Self> {
        let refusal = match Format::of(self.bytes.as_ref()) {
            Format::Bitcode => return Ok(self),
            #[cfg(feature = "containers")]
            Format::Object => {
                let range = crate::containers::embedded_bitcode(self.bytes.as_ref()).in_file(&self.name)?;
                return Ok(Self { bytes: self.bytes.part(range), ..self });
            }
            _ if self.member.is_some() => "this member is neither bitcode nor an object file with embedded bitcode",
            Format::Empty => "the file is empty",
            Format::Archive | Format::ThinArchive if !cfg!(feature = "containers") => {
                "archives need the `containers` feature"
            }
            Format::ThinArchive => "the members of a thin archive are other files, which were not loaded",
            Format::WideText => "this is UTF-16 text; save it as UTF-8",
            _ => "not LLVM bitcode, IR text, an archive or an object file",
        };
        Err(Error::new(ErrorKind::Unrecognized, refusal).in_file(&self.name))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Bitcode,
    Text,
    Archive,
    ThinArchive,
    #[cfg(feature = "containers")]
    Object,
    Empty,
    WideText,
    Other,
}

impl Format {
    fn of(bytes: &[u8]) -> Self {
        // Text has no signature, but binary files soon show a control character.
        let could_be_text = |byte: &u8| !byte.is_ascii_control() || byte.is_ascii_whitespace();
        match bytes {
            _ if bitcode::is_bitcode(bytes) => Self::Bitcode,
            [] => Self::Empty,
            _ if bytes.starts_with(b"!<arch>\n") => Self::Archive,
            _ if bytes.starts_with(b"!<thin>\n") => Self::ThinArchive,
            [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => Self::WideText,
            _ if bytes.iter().take(16).all(could_be_text) => Self::Text,
            #[cfg(feature = "containers")]
            _ if crate::containers::is_object(bytes) => Self::Object,
            _ => Self::Other,
        }
    }
}
