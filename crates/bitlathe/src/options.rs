//! A job's options by the names of the command's flags, which is how C and JavaScript set them.

use crate::{Error, ErrorKind, Job, Limit, Pass, Pattern, Result, printable};

impl Job {
    /// Sets an option from text, for a host that passes on its own users' settings.
    ///
    /// `name` is a flag of `bitlathe link` without its dashes, other than those that name files or shape the output.
    /// A switch takes `true` or `false`. A flag that repeats on the command line adds to its list here too.
    ///
    /// ```
    /// let job = bitlathe::Job::new().option("keep-kernels", "true")?.option("define", "__oclc_daz_opt=0")?;
    /// assert!(job.option("O2", "true").is_err());
    /// # Ok::<(), bitlathe::Error>(())
    /// ```
    pub fn option(self, name: &str, value: &str) -> Result<Self> {
        let expected = |what: &str| {
            let value = printable(value.as_bytes());
            Error::new(ErrorKind::InvalidArgument, format_args!("{name}: expected {what}, not `{value}`"))
        };
        let switch = || value.parse::<bool>().map_err(|_| expected("true or false"));
        Ok(match name {
            "llvm" => self.release(value.parse().map_err(|_| expected("a release such as 19 or 3.8"))?),
            "arch" => self.arch(value),
            "only-needed" => self.only_needed(switch()?),
            "internalize" => self.internalize(switch()?),
            "strict" => self.strict(switch()?),
            "inherit-attributes" => self.inherit_attributes(switch()?),
            "ignore-non-bitcode" => self.ignore_non_bitcode(switch()?),
            "disable-debug-info-type-map" => self.debug_type_map(!switch()?),
            "rename" => {
                let (old, new) = pair(value).ok_or_else(|| expected("OLD=NEW"))?;
                self.rename(old, new)
            }
            "define" => {
                let definition = pair(value).and_then(|(name, number)| Some((name, integer(number)?)));
                let (name, number) = definition.ok_or_else(|| expected("NAME=INTEGER"))?;
                self.define(name, number)
            }
            "strip-debug" => self.strip_debug(switch()?),
            "mtriple" => self.triple(value),
            "passes" => self.passes(Pass::parse_list(value)?),
            "internalize-public-api-list" => {
                value.split(',').try_fold(self, |job, names| Pattern::new(names).map(|names| job.public_api(names)))?
            }
            #[cfg(feature = "simplify")]
            "bind" => self.bind(value.parse()?),
            #[cfg(feature = "simplify")]
            "simplify" => self.simplify(switch()?),
            "keep-kernels" => self.keep_kernels(switch()?),
            "keep" => self.keep(Pattern::new(value)?),
            "no-undefined" => self.no_undefined(switch()?),
            "allow-undefined" => self.allow_undefined(Pattern::new(value)?),
            "why" => self.why(value),
            #[cfg(feature = "lower")]
            "to" => self.to(value.parse()?),
            "verify-each" => self.verify_each(switch()?),
            "disable-verify" => self.verify(!switch()?),
            _ => {
                let limit = *Limit::ALL.iter().find(|limit| limit.flag() == name).ok_or_else(|| unknown(name))?;
                let highest = Limit::parse_value(value).ok_or_else(|| expected("a number such as 4096 or 2G"))?;
                let limits = self.reading.limits.with(limit, highest);
                self.limits(limits)
            }
        })
    }
}

fn unknown(name: &str) -> Error {
    Error::new(ErrorKind::InvalidArgument, format_args!("there is no option `{}`", printable(name.as_bytes())))
}

fn pair(text: &str) -> Option<(&str, &str)> {
    text.split_once('=').filter(|(left, right)| !left.is_empty() && !right.is_empty())
}

fn integer(text: &str) -> Option<i128> {
    match text.split_once("0x") {
        Some((sign @ ("" | "-"), digits)) if !digits.starts_with(['+', '-']) => {
            i128::from_str_radix(&[sign, digits].concat(), 16).ok()
        }
        _ => text.parse().ok(),
    }
}
