//! One word or id that is looked for.

use crate::strings::letters::upper;

/// One bit of a `u32` for each term.
pub const MAX_TERMS: usize = 32;

/// What may follow a term in a word that matches it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Nothing: the term is an id, a number or a very short word.
    None,
    /// An English suffix.
    English,
    /// Up to three letters, for languages that inflect more.
    Inflected,
    /// Anything, and anything may precede it: the script has no spaces.
    Any,
}

#[derive(Clone, Debug)]
#[allow(clippy::struct_excessive_bools, reason = "independent findings, not a state")]
pub struct Term {
    /// What is looked for: a stem, in lower case.
    pub lower: Vec<u8>,
    /// The same in capitals, and of the same length.
    pub upper: Vec<u8>,
    /// The word that it was made from, for a header to quote.
    pub word: String,
    pub ending: Ending,
    /// The term came straight after the one before it, so that the two may form a phrase.
    pub follows: bool,
    /// The query implies this word without saying it, so it only counts in a key.
    pub implied: bool,
    /// It comes from the arguments, or only says how to sort. It counts for less.
    pub weak: bool,
    /// It is a single letter or a word such as `latest`, and counts only in a key or as a whole value.
    pub is_whole_only: bool,
    pub plural: bool,
    /// It is not from the person's last turn, which has terms of its own.
    pub is_earlier: bool,
    /// It is two words of the query run together.
    pub is_joined: bool,
    /// The query says it more than once.
    pub repeated: bool,
}

impl Term {
    pub fn new(text: &str, ending: Ending) -> Self {
        Self {
            lower: text.into(),
            upper: text.chars().map(upper).collect::<String>().into(),
            word: text.to_owned(),
            ending,
            follows: false,
            implied: false,
            weak: false,
            is_whole_only: false,
            is_earlier: false,
            is_joined: false,
            plural: false,
            repeated: false,
        }
    }

    /// It is an id, a number or a compound, which few things share by chance.
    pub fn is_id(&self) -> bool {
        self.ending == Ending::None && self.lower.len() > 2
    }
}

pub fn english_stem(word: &str) -> &str {
    if word.ends_with("ss") || word.ends_with("us") {
        return word;
    }
    let stems = [
        ("ally", 6),
        ("ions", 6),
        ("ies", 4),
        ("ied", 4),
        ("ing", 4),
        ("ed", 4),
        ("es", 4),
        ("s", 2),
        ("e", 4),
        ("y", 4),
        ("ion", 6),
        ("ful", 5),
    ];
    let stem = stems
        .into_iter()
        .find_map(|(suffix, shortest)| {
            word.strip_suffix(suffix).filter(|stem| stem.len() >= shortest)
        })
        .unwrap_or(word);
    match stem.as_bytes() {
        [.., a, b] if a == b && word.len() > stem.len() + 1 && !b"slf".contains(a) => {
            &stem[..stem.len() - 1]
        }
        _ => stem,
    }
}
