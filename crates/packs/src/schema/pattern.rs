//! The two kinds of pattern in a schema: rules for labels, and regular expressions for values.

use std::collections::BTreeMap;

use affiant_core::{date, money};
use regex::{Regex, RegexBuilder};

use super::file::Written;

/// The byte at which a mistake stands, and what it is.
pub(super) type Mistake = (usize, String);

/// Later ones may use earlier ones. A `{name}` is written out before the expression is compiled.
const MACROS: [(&str, &str); 5] = [
    ("moment", r"(?:{time},? (?:on )?)?{date}(?:,? (?:at |\()?{time}\)?)?"),
    (
        "time",
        r"(?:\d\d?[:.]\d\d(?::\d\d)? ?(?:[ap]\.?m\.?|hrs|hours)?|\d{4} ?(?:hrs|hours)|\d\d? ?[ap]\.?m\.?|(?:12 )?(?:noon|midday|midnight))",
    ),
    (
        "count",
        r"(?:\d\d?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|fifteen|twenty)",
    ),
    ("person", r"(?-i:[A-Z][^ ,.;:()]*\.?(?: [A-Z][^ ,.;:()]*){1,4})"),
    (
        "company",
        r"(?-i:(?:[A-Z(][^ ,.;:]*|&|and) ){1,7}(?:limited|ltd|plc|se|dac|society|company|llp)\b(?: (?:limited|ltd|plc)\b)?",
    ),
];

pub(super) struct Compiler<'a>(pub(super) &'a BTreeMap<String, String>);

impl Compiler<'_> {
    fn compile(&self, source: &str, at: &Written) -> Result<Regex, Mistake> {
        let (date, month) = (date::shape(), date::month_shape());
        let macros = self.0.iter().map(|(name, text)| (name.as_str(), text.as_str())).chain(MACROS).chain([
            ("date", &*date),
            ("month", &*month),
            ("money", money::SHAPE),
        ]);
        let source = macros.fold(source.to_owned(), |source, (name, text)| {
            source.replace(&format!("{{{name}}}"), &format!("(?:{text})"))
        });
        // ASCII classes compile many times faster, and labels are folded to ASCII before they are matched.
        let source =
            source.replace(r"\b", r"(?-u:\b)").replace(r"\d", "[0-9]").replace(r"\w", "[0-9A-Za-z_]");
        RegexBuilder::new(&source).case_insensitive(true).build().map_err(|error| {
            let cause = error.to_string();
            (
                at.span().start,
                format!("this is no valid pattern: {}", cause.rsplit("error: ").next().unwrap_or_default()),
            )
        })
    }

    pub(super) fn value(&self, written: &Written) -> Result<Regex, Mistake> {
        self.compile(written.get_ref(), written)
    }

    /// An expression that matches whole words only.
    pub(super) fn words(&self, written: &Written) -> Result<Regex, Mistake> {
        self.compile(&format!(r"\b(?:{})\b", written.get_ref()), written)
    }

    pub(super) fn rule(&self, written: &Written) -> Result<Rule, Mistake> {
        let term = |text: &str| {
            let (is_negated, text) = text.strip_prefix('!').map_or((false, text), |rest| (true, rest));
            let (sees_context, text) = text.strip_prefix('@').map_or((false, text), |rest| (true, rest));
            Ok(Term { is_negated, sees_context, words: self.compile(&format!(r"\b(?:{text})\b"), written)? })
        };
        written.get_ref().split(" & ").map(term).collect::<Result<_, _>>().map(Rule)
    }
}

#[derive(Debug)]
struct Term {
    is_negated: bool,
    sees_context: bool,
    words: Regex,
}

/// Terms that must all hold of a label.
#[derive(Debug)]
pub(crate) struct Rule(Vec<Term>);

/// A label in lower-case words without filler, and the heading that it stands under in the same form.
#[derive(Debug, Clone, Default)]
pub(crate) struct Label {
    pub(crate) words: String,
    pub(crate) context: String,
}

impl Rule {
    pub(crate) fn fits(&self, label: &Label) -> bool {
        let is_found = |term: &Term| {
            term.words.is_match(&label.words) || term.sees_context && term.words.is_match(&label.context)
        };
        !label.words.is_empty() && self.0.iter().all(|term| is_found(term) != term.is_negated)
    }
}

pub(crate) fn any(rules: &[Rule], label: &Label) -> bool {
    rules.iter().any(|rule| rule.fits(label))
}
