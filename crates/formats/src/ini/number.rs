//! Numbers as INI files write them.

/// The number that a text starts with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number<'a> {
    /// Never NaN; infinite if there are very many digits.
    pub value: f64,
    /// Whether it is written with a decimal point.
    pub has_point: bool,
    /// What follows it.
    pub rest: &'a str,
}

impl<'a> Number<'a> {
    /// Reads `12`, `-12`, `$1F` or `1Fh`.
    pub fn whole(text: &'a str) -> Option<Self> {
        Self::signed(text, |text| hexadecimal(text).or_else(|| decimal(text, digits(text))))
    }

    /// Reads a whole number, `1.5`, `1.` or `.5`.
    pub fn real(text: &'a str) -> Option<Self> {
        let with_point = |text: &'a str| {
            let whole = digits(text);
            decimal(text, whole + 1 + digits(text[whole..].strip_prefix('.')?))
        };
        Self::signed(text, with_point).or_else(|| Self::whole(text))
    }

    fn signed(text: &'a str, unsigned: impl Fn(&'a str) -> Option<Self>) -> Option<Self> {
        match text.strip_prefix('-') {
            // Subtract rather than negate, so that `-0` becomes positive zero.
            Some(text) => unsigned(text).map(|number| Self { value: 0.0 - number.value, ..number }),
            None => unsigned(text.strip_prefix('+').unwrap_or(text)),
        }
    }
}

fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

fn decimal(text: &str, length: usize) -> Option<Number<'_>> {
    let (number, rest) = text.split_at(length);
    Some(Number { value: number.parse().ok()?, has_point: number.contains('.'), rest })
}

fn hexadecimal(text: &str) -> Option<Number<'_>> {
    let after_dollar = text.strip_prefix('$');
    let text = after_dollar.unwrap_or(text);
    let (digits, mut rest) = text.split_at(text.bytes().take_while(u8::is_ascii_hexdigit).count());
    if after_dollar.is_none() {
        // The `h` must end the word: `12hours` is 12.
        rest = rest.strip_prefix(['h', 'H']).filter(|rest| !rest.starts_with(char::is_alphanumeric))?;
    }
    let value = digits.chars().filter_map(|c| c.to_digit(16)).map(f64::from).reduce(|high, low| high * 16.0 + low)?;
    Some(Number { value, has_point: false, rest })
}
