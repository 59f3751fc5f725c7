//! Checks in linear time that `cpp_demangle` can parse a C++ symbol without backtracking.
//!
//! That crate has no bound on its work. When a nested part of a symbol fails to parse, each level around the part tries
//! another reading of it, so a symbol of 100 bytes can take days. Where no part fails, its time is linear. The checker
//! below walks the [Itanium grammar], builds nothing, and never retries. It accepts only forms that the crate reads at
//! its first attempt, which include nearly all real symbols.
//!
//! [Itanium grammar]: https://itanium-cxx-abi.github.io/cxx-abi/abi.html#mangling

/// `cpp_demangle` itself refuses anything that is nested more deeply.
const MAX_DEPTH: u32 = 96;

const ONE_LETTER_TYPES: &[u8] = b"vwbcahstijlmxynofdegz";
const LONGER_TYPES: &str = "Dd De Df Dh DF16b Di Ds Du Da Dc Dn";
const STANDARD_ABBREVIATIONS: &str = "St Sa Sb Ss Si So Sd";

const UNARY_OPERATORS: &str = "ps ng ad de co nt pp mm aw dl da";
const BINARY_OPERATORS: &str =
    "pl mi ml dv rm an or eo aS pL mI mL dV rM aN oR eO ls rs lS rS eq ne lt gt le ge aa oo cm pm ix ss";
/// These are names like any other operator, but each has a form of its own in an expression.
const OTHER_OPERATORS: &str = "nw na pt cl qu";

/// Whether `encoding`, which is a symbol without its `_Z`, is safe to demangle.
pub(super) fn is_well_formed(encoding: &[u8]) -> bool {
    let mut checker =
        SymbolChecker { rest: encoding, depth: 0, substitutions: 0, in_conversion: false, may_look_ahead: true };
    // What follows a dot is a suffix such as `.constprop.1`, in which nothing nests.
    checker.encoding().is_some() && matches!(checker.rest, [] | [b'.', ..])
}

/// Each method passes over the production of the grammar that it is named for, or gives `None`.
#[derive(Clone, Copy)]
struct SymbolChecker<'a> {
    rest: &'a [u8],
    depth: u32,
    /// How many earlier parts a substitution such as `S0_` can refer to.
    substitutions: usize,
    /// Whether this is inside the type of a conversion operator.
    in_conversion: bool,
    may_look_ahead: bool,
}

type Production<'a> = fn(&mut SymbolChecker<'a>) -> Option<()>;

/// Tokens.
impl<'a> SymbolChecker<'a> {
    fn upcoming(&self) -> &'a [u8] {
        self.rest
    }

    fn next_is(&self, letters: &[u8]) -> bool {
        self.rest.first().is_some_and(|next| letters.contains(next))
    }

    fn next_is_digit(&self) -> bool {
        self.rest.first().is_some_and(u8::is_ascii_digit)
    }

    /// Passes over one of `codes`, which are separated by spaces, if one comes next.
    fn eat(&mut self, codes: &str) -> bool {
        let rest = codes.split(' ').find_map(|code| self.rest.strip_prefix(code.as_bytes()));
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn expect(&mut self, codes: &str) -> Option<()> {
        self.eat(codes).then_some(())
    }

    fn number(&mut self, radix: u32) -> Option<usize> {
        let is_digit = |byte: &&u8| char::from(**byte).is_digit(radix) && !byte.is_ascii_lowercase();
        let digits = self.rest.split_off(..self.rest.iter().take_while(is_digit).count())?;
        let number = i32::from_str_radix(str::from_utf8(digits).ok()?, radix).ok()?;
        (!matches!(digits, [b'0', _, ..])).then_some(number as usize)
    }

    /// `_` is index 0, `0_` is index 1, and so on.
    fn index(&mut self, radix: u32) -> Option<usize> {
        let index = if self.next_is(b"_") { 0 } else { self.number(radix)? + 1 };
        self.expect("_").map(|()| index)
    }

    /// Any number of `item`, and then `end`.
    fn list(&mut self, item: Production<'a>, end: &str) -> Option<()> {
        while !self.eat(end) {
            item(self)?;
        }
        Some(())
    }

    fn nested(&mut self, production: Production<'a>) -> Option<()> {
        self.depth += 1;
        (self.depth <= MAX_DEPTH).then(|| production(self))??;
        self.depth -= 1;
        Some(())
    }
}

/// Names.
impl SymbolChecker<'_> {
    fn encoding(&mut self) -> Option<()> {
        self.nested(|this| {
            if this.next_is(b"TG") {
                return this.special_name();
            }
            this.name()?;
            if this.next_is(b"Q") {
                return None;
            }
            while !this.rest.is_empty() && !this.next_is(b"E.Q") {
                this.ty()?;
            }
            this.constraint()
        })
    }

    /// Virtual tables, guard variables, thunks and the like.
    fn special_name(&mut self) -> Option<()> {
        if self.eat("TV TT TI TS") {
            self.ty()
        } else if self.eat("TC") {
            self.ty()?;
            self.number(10)?;
            self.expect("_").and_then(|()| self.ty())
        } else if self.eat("TH TW GV") {
            self.name()
        } else if self.eat("GR") {
            self.name().and_then(|()| self.index(36)).map(drop)
        } else if self.eat("GTt GTn") {
            self.encoding()
        } else {
            if self.eat("Tc") {
                self.call_offset()?
            } else {
                self.expect("T")?
            }
            self.call_offset().and_then(|()| self.encoding())
        }
    }

    fn call_offset(&mut self) -> Option<()> {
        let offsets = if self.eat("v") { 2 } else { self.expect("h").map(|()| 1)? };
        (0..offsets).try_for_each(|_| {
            self.eat("n");
            self.number(10).and_then(|_| self.expect("_"))
        })
    }

    fn name(&mut self) -> Option<()> {
        if self.eat("N") {
            self.nested_name()
        } else if self.eat("Z") {
            self.nested(Self::local_name)
        } else if !self.eat("St") && self.next_is(b"S") {
            self.substitution().and_then(|()| self.template_args())
        } else {
            self.unqualified_name()?;
            self.substitutions += usize::from(self.next_is(b"I"));
            self.optional_template_args()
        }
    }

    fn nested_name(&mut self) -> Option<()> {
        if !self.eat("H") {
            self.qualifiers();
            self.eat("R O");
        }
        match self.upcoming() {
            [b'S', ..] => self.substitution()?,
            [b'T', ..] | [b'D', b't' | b'T', ..] => self.unresolved_type_without_args()?,
            [b'I', ..] => return None,
            _ => {}
        }
        loop {
            let is_variable = self.next_is(b"L") || self.next_is_digit();
            if self.next_is(b"I") {
                self.template_args()?
            } else {
                self.unqualified_name()?
            }
            if self.eat("E") {
                return Some(());
            }
            self.substitutions += 1;
            // An `M` marks the variable whose initializer holds a lambda.
            _ = is_variable && self.eat("M");
        }
    }

    fn local_name(&mut self) -> Option<()> {
        self.encoding()?;
        if self.eat("Ed") {
            return self.index(10).and_then(|_| self.name());
        }
        if !self.eat("Es") {
            self.expect("E").and_then(|()| self.name())?;
        }
        self.discriminator()
    }

    fn discriminator(&mut self) -> Option<()> {
        if self.eat("__") {
            return self.number(10).filter(|&number| number >= 10).and_then(|_| self.expect("_"));
        }
        self.eat("_0 _1 _2 _3 _4 _5 _6 _7 _8 _9");
        Some(())
    }

    fn unqualified_name(&mut self) -> Option<()> {
        if self.next_is_digit() {
            self.source_name()?;
        } else if self.eat("L") {
            self.source_name().and_then(|()| self.discriminator())?;
        } else if self.eat("CI1 CI2") {
            self.ty()?;
        } else if self.eat("Ut UlvE") {
            self.index(10)?;
        } else if self.eat("Ul") {
            (!self.next_is(b"vE")).then(|| self.list(Self::ty, "E"))??;
            self.index(10)?;
        } else if !self.eat("C1 C2 C3 C4 D0 D1 D2 D4") {
            self.operator_name()?;
        }
        while self.eat("B") {
            self.source_name()?;
        }
        Some(())
    }

    fn operator_name(&mut self) -> Option<()> {
        if self.eat("cv") {
            let outside = core::mem::replace(&mut self.in_conversion, true);
            self.ty().map(|()| self.in_conversion = outside)
        } else if self.eat("li") {
            self.source_name()
        } else {
            (self.eat(UNARY_OPERATORS) || self.eat(BINARY_OPERATORS) || self.eat(OTHER_OPERATORS)).then_some(())
        }
    }

    fn source_name(&mut self) -> Option<()> {
        let length = self.number(10).filter(|&length| length > 0)?;
        self.rest
            .split_off(..length)?
            .iter()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_$.".contains(byte))
            .then_some(())
    }

    fn substitution(&mut self) -> Option<()> {
        (self.eat(STANDARD_ABBREVIATIONS) || (self.eat("S") && self.index(36)? < self.substitutions)).then_some(())
    }
}

/// Types and template arguments.
impl SymbolChecker<'_> {
    fn ty(&mut self) -> Option<()> {
        if self.next_is(ONE_LETTER_TYPES) {
            return self.rest.split_off_first().map(drop);
        }
        if self.next_is(b"D") && self.eat(LONGER_TYPES) {
            return Some(());
        }
        if self.eat("DF") {
            return self.number(10).and_then(|_| self.expect("_ x"));
        }
        if self.next_is(b"S") && !self.rest.starts_with(b"St") {
            self.substitution()?;
            if !self.next_is(b"I") {
                return Some(());
            }
            self.template_args()?;
        } else {
            self.nested(Self::new_type)?;
        }
        self.substitutions += 1;
        Some(())
    }

    /// A type that a later substitution can refer to.
    fn new_type(&mut self) -> Option<()> {
        let is_qualified = self.qualifiers();
        if self.eat("F DoF") {
            self.eat("Y");
            return self.ty().and_then(|()| self.list(Self::ty, "E RE OE"));
        }
        if is_qualified {
            // The crate expects a function type after these letters, and fails on anything else.
            return (!self.eat("DO Dx Dw Do")).then(|| self.ty())?;
        }
        match self.upcoming() {
            [b'0'..=b'9' | b'N' | b'Z' | b'S', ..] => self.name(),
            [b'T', ..] => self.template_param_type(),
            // `C` is `_Complex`. With any other type after it, it may be taken for a constructor.
            [b'C', b'a'..=b'z', ..] => self.expect("C").and_then(|()| self.ty()),
            // Pointers, references, `_Imaginary` and pack expansions.
            _ if self.eat("P R O G Dp") => self.ty(),
            _ if self.eat("M") => self.ty().and_then(|()| self.ty()),
            _ if self.eat("A_") => self.ty(),
            _ if self.eat("A Dv") => {
                if self.next_is_digit() {
                    self.number(10).map(drop)?
                } else {
                    self.expression()?
                }
                self.expect("_").and_then(|()| self.ty())
            }
            _ if self.eat("u") => self.source_name(),
            _ if self.eat("U") => self.simple_id().and_then(|()| self.ty()),
            _ if self.eat("DB DU") => self.number(10).and_then(|_| self.expect("_")),
            _ => self.decltype(),
        }
    }

    fn template_param_type(&mut self) -> Option<()> {
        self.expect("T").and_then(|()| self.index(10))?;
        if !self.next_is(b"I") {
            return Some(());
        }
        if !self.in_conversion {
            self.substitutions += 1;
            return self.template_args();
        }
        // In `operator T<int>`, the arguments belong to the operator. The crate finds that out by parsing them twice,
        // so a symbol may do this only once.
        core::mem::take(&mut self.may_look_ahead).then_some(())?;
        let mut ahead = *self;
        ahead.template_args().filter(|()| !ahead.next_is(b"I"))
    }

    /// Passes over any of `restrict`, `volatile` and `const`, and says whether there was one.
    fn qualifiers(&mut self) -> bool {
        self.eat("r") | self.eat("V") | self.eat("K")
    }

    fn decltype(&mut self) -> Option<()> {
        self.expect("Dt DT")?;
        self.expression().and_then(|()| self.expect("E"))
    }

    fn optional_template_args(&mut self) -> Option<()> {
        if self.next_is(b"I") { self.template_args() } else { Some(()) }
    }

    fn template_args(&mut self) -> Option<()> {
        self.expect("I")?;
        self.template_arg()?;
        while !self.next_is(b"EQ") {
            self.template_arg()?;
        }
        self.constraint().and_then(|()| self.expect("E"))
    }

    fn template_arg(&mut self) -> Option<()> {
        self.nested(|this| match this.upcoming() {
            [b'L', ..] => this.literal(),
            _ if this.eat("X") => this.expression().and_then(|()| this.expect("E")),
            _ if this.eat("J I") => this.list(Self::template_arg, "E"),
            _ if this.eat("Tn TpTn") => this.ty().and_then(|()| this.template_arg()),
            _ => this.ty(),
        })
    }

    fn constraint(&mut self) -> Option<()> {
        if self.eat("Q") { self.expression() } else { Some(()) }
    }
}

/// Expressions.
impl SymbolChecker<'_> {
    fn expression(&mut self) -> Option<()> {
        self.nested(|this| match this.upcoming() {
            [b'L', ..] => this.literal(),
            [b'0'..=b'9', ..] => this.simple_id(),
            _ if this.eat("fpT") => Some(()),
            // Parameters of the template or of the function, and the sizes of their packs.
            _ if this.eat("T fpK fp fL0pK fL0p fL1p sZT sZfp") => this.index(10).map(drop),
            _ if this.eat("sr") => this.qualified_unresolved_name(),
            // Prefix `++` and `--`, `typeid`, `sizeof`, `alignof`, `noexcept`, a pack expansion and `throw`.
            _ if this.eat("pp_ mm_ te sz az nx sp tw") || this.eat(UNARY_OPERATORS) => this.expression(),
            _ if this.eat("ds") || this.eat(BINARY_OPERATORS) => (0..2).try_for_each(|_| this.expression()),
            _ if this.eat("qu") => (0..3).try_for_each(|_| this.expression()),
            // Folds, calls and braced lists.
            _ if this.eat("fl fr") => this.expect(BINARY_OPERATORS).and_then(|()| this.expression()),
            _ if this.eat("cl") => this.expression().and_then(|()| this.list(Self::expression, "E")),
            _ if this.eat("il") => this.list(Self::expression, "E"),
            _ if this.eat("tl") => this.ty().and_then(|()| this.list(Self::expression, "E")),
            // `typeid`, `sizeof` and `alignof` of a type, and the named casts.
            _ if this.eat("ti st at") => this.ty(),
            _ if this.eat("dc sc cc rc") => this.ty().and_then(|()| this.expression()),
            _ if this.eat("sP") => this.list(Self::template_arg, "E"),
            // `.` and `->`.
            _ if this.eat("dt pt") => {
                this.expression().and_then(|()| this.unqualified_name())?;
                this.optional_template_args()
            }
            _ if this.eat("cv") => {
                this.ty()?;
                if this.eat("_") { this.list(Self::expression, "E") } else { this.expression() }
            }
            _ if this.eat("nw na gsnw gsna") => {
                this.list(Self::expression, "_").and_then(|()| this.ty())?;
                if this.eat("pi") { this.list(Self::expression, "E") } else { this.expect("E") }
            }
            _ => this.base_unresolved_name(),
        })
    }

    fn literal(&mut self) -> Option<()> {
        if self.eat("L_Z") {
            self.encoding()?;
        } else {
            self.expect("L").and_then(|()| self.ty())?;
            self.rest = &self.rest[self.rest.iter().position(|&byte| byte == b'E')?..];
        }
        self.expect("E")
    }

    /// What follows `sr`: a name that depends on a template parameter, such as `T::value`.
    fn qualified_unresolved_name(&mut self) -> Option<()> {
        let starts_with_type = !self.next_is_digit();
        let has_levels = self.eat("N") || !starts_with_type;
        if starts_with_type {
            match self.upcoming() {
                [b'S', ..] => self.substitution()?,
                [b'T', ..] => {
                    self.expect("T").and_then(|()| self.index(10))?;
                    self.optional_template_args()?;
                    self.substitutions += 1;
                }
                _ => self.unresolved_type_without_args()?,
            }
        }
        if has_levels {
            self.simple_id().and_then(|()| self.list(Self::simple_id, "E"))?;
        }
        self.base_unresolved_name()
    }

    /// A template parameter or a `decltype` that starts a qualified name.
    fn unresolved_type_without_args(&mut self) -> Option<()> {
        if self.eat("T") {
            self.index(10).map(drop)?
        } else {
            self.decltype()?
        }
        self.substitutions += 1;
        Some(())
    }

    fn base_unresolved_name(&mut self) -> Option<()> {
        if self.eat("on") {
            self.operator_name().and_then(|()| self.optional_template_args())
        } else {
            self.simple_id()
        }
    }

    fn simple_id(&mut self) -> Option<()> {
        self.source_name().and_then(|()| self.optional_template_args())
    }
}
