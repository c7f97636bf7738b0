//! Turns a query, written as a sentence or as a call's JSON arguments, into search terms.

use crate::rules::query as rules;
use std::collections::HashSet;

use crate::scan::{self, Child, Json, Type, string};
use crate::strings::letters::{is_hump, is_letter, is_unspaced, lower, upper, words};

/// One bit of a `u32` for each term.
pub const MAX_TERMS: usize = 32;
const LONGEST_TERM: usize = 200;

/// Characters that hold an id, version, path or address together.
const JOINERS: &str = "-_./:@+";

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
pub struct Term {
    pub lower: Vec<u8>,
    /// The same in capitals, and of the same length.
    pub upper: Vec<u8>,
    pub ending: Ending,
    /// The term came straight after the one before it, so that the two may form a phrase.
    pub follows: bool,
    /// The query implies this word without saying it, so it only counts in a key.
    pub implied: bool,
    pub plural: bool,
}

impl Term {
    pub fn new(text: &str, ending: Ending) -> Self {
        Self {
            lower: text.into(),
            upper: text.chars().map(upper).collect::<String>().into(),
            ending,
            follows: false,
            implied: false,
            plural: false,
        }
    }
}

#[derive(Default)]
pub struct Query {
    pub terms: Vec<Term>,
    /// The query speaks of every item.
    pub quantified: bool,
}

impl Query {
    pub fn new(query: &str) -> Self {
        let mut reader = Reader::default();
        match query.trim_ascii_start().starts_with('{').then(|| scan::parse(query.as_bytes())) {
            Some(Some(arguments)) => reader.arguments(arguments.json()),
            _ => reader.sentence(query),
        }
        let Reader { mut query, joined, seen, .. } = reader;
        let room = MAX_TERMS.saturating_sub(query.terms.len());
        query
            .terms
            .extend(joined.into_iter().filter(|term| !seen.contains(&term.lower)).take(room));
        // A long query says what it wants at its start or its end.
        if let Some(extra @ 1..) = query.terms.len().checked_sub(MAX_TERMS) {
            query.terms.drain(MAX_TERMS / 2..MAX_TERMS / 2 + extra);
            query.terms[MAX_TERMS / 2].follows = false;
        }
        query
    }

    /// The terms for which `test` holds, as bits.
    pub fn bits(&self, test: impl Fn(&Term) -> bool) -> u32 {
        self.terms.iter().enumerate().map(|(bit, term)| u32::from(test(term)) << bit).sum()
    }
}

#[derive(Default)]
struct Reader {
    query: Query,
    seen: HashSet<Vec<u8>>,
    in_phrase: bool,
    /// The last word, and each two words run together, as names often have them: `loadgenerator`.
    previous: String,
    joined: Vec<Term>,
}

impl Reader {
    /// Reads the values of a call's arguments. Their names and paging say nothing of the answer.
    fn arguments(&mut self, json: Json<'_>) {
        let mut pending = vec![Child::keyless(json.root())];
        while let Some(child) = pending.pop() {
            let inside = json.inside(child.value);
            self.in_phrase = false;
            match json.type_of(child.value) {
                Type::String => self.sentence(&String::from_utf8_lossy(&string::unescape(inside))),
                Type::Scalar
                    if inside[0].is_ascii_digit()
                        && !words(json.key(child))
                            .any(|word| rules::in_paging_arguments(&word.to_ascii_lowercase())) =>
                {
                    self.sentence(&String::from_utf8_lossy(inside));
                }
                _ => {
                    let from = pending.len();
                    pending.extend(json.children(child.value));
                    pending[from..].reverse();
                }
            }
        }
    }

    fn sentence(&mut self, text: &str) {
        let mut rest = text;
        while let Some(start) = rest.find(is_letter) {
            rest = &rest[start..];
            let unspaced = rest.starts_with(is_unspaced);
            let belongs = |next: char| {
                if is_letter(next) {
                    is_unspaced(next) == unspaced
                } else {
                    !unspaced && JOINERS.contains(next)
                }
            };
            let (chunk, after) =
                rest.split_at(rest.find(|next| !belongs(next)).unwrap_or(rest.len()));
            if unspaced {
                self.letter_pairs(chunk);
            } else {
                self.chunk(chunk.trim_end_matches(|last| JOINERS.contains(last)));
            }
            rest = after;
        }
    }

    fn letter_pairs(&mut self, run: &str) {
        let starts: Vec<usize> = run.char_indices().map(|(at, _)| at).chain([run.len()]).collect();
        for pair in starts.windows(starts.len().min(3)) {
            self.add(Term::new(&run[pair[0]..pair[pair.len() - 1]], Ending::Any));
        }
    }

    /// A word, or a compound, which is sought both whole and by its parts.
    fn chunk(&mut self, chunk: &str) {
        let bytes = chunk.as_bytes();
        let mut parts = Vec::new();
        let mut start = 0;
        for (at, &byte) in bytes.iter().enumerate().skip(1) {
            let in_number =
                byte == b'.' && bytes[at - 1].is_ascii_digit() && bytes[at + 1].is_ascii_digit();
            if JOINERS.as_bytes().contains(&byte) && !in_number {
                parts.push(&chunk[start..at]);
                start = at + 1;
            } else if bytes[at - 1].is_ascii_lowercase() && is_hump(bytes, at) {
                parts.push(&chunk[start..at]);
                start = at;
            }
        }
        parts.push(&chunk[start..]);
        if parts.len() > 1 {
            self.in_phrase = false;
            self.add(Term::new(&chunk.chars().map(lower).collect::<String>(), Ending::None));
            self.in_phrase = false;
        }
        // The humps of an opaque id such as `4YpWdFAPE72z` are not words.
        let opaque =
            bytes.iter().all(u8::is_ascii_alphanumeric) && bytes.iter().any(u8::is_ascii_digit);
        if parts.len() == 1 || !opaque {
            for part in parts {
                let is_code = part.len() == 2 && part.bytes().all(|byte| byte.is_ascii_uppercase());
                self.word(&part.chars().map(lower).collect::<String>(), is_code);
            }
        }
    }

    /// `is_code` says that it was two capitals, as `IT` or `ON` are, and so is no stop word.
    fn word(&mut self, word: &str, is_code: bool) {
        self.query.quantified |= rules::in_quantifiers(word.as_bytes());
        for key in rules::implied_keys(word.as_bytes()) {
            self.in_phrase = false;
            self.add(Term { implied: true, ..Term::new(key, Ending::English) });
            self.in_phrase = false;
        }
        let (letters, previous) = (word.chars().count(), std::mem::take(&mut self.previous));
        if word.bytes().any(|byte| byte.is_ascii_digit()) {
            // `1.2.0` is found in `v1.2.0` too.
            let is_version =
                matches!(word.as_bytes(), [b'v', b'0'..=b'9', ..]) && word.contains('.');
            self.add(Term::new(&word[usize::from(is_version)..], Ending::None));
        } else if letters < 2 || !is_code && rules::in_stop_words(word.as_bytes()) {
        } else if word.is_ascii() {
            let ending = if letters > 2 { Ending::English } else { Ending::None };
            let stem = english_stem(word);
            let plural = stem != word && word.ends_with('s');
            if self.in_phrase
                && !previous.is_empty()
                && (3..=40).contains(&letters)
                && self.joined.len() < MAX_TERMS
            {
                self.joined.push(Term::new(&(previous + stem), ending));
            }
            self.add(Term { plural, ..Term::new(stem, ending) });
            self.previous =
                if (3..=40).contains(&letters) { word.to_owned() } else { String::new() };
        } else {
            let kept = if letters > 5 { letters - 2 } else { (letters - 1).max(3) };
            let ending = if letters > 2 { Ending::Inflected } else { Ending::None };
            self.add(Term::new(&word.chars().take(kept).collect::<String>(), ending));
        }
    }

    fn add(&mut self, mut term: Term) {
        let is_new = term.lower.len() <= LONGEST_TERM && self.seen.insert(term.lower.clone());
        if is_new {
            term.follows = self.in_phrase;
            self.query.terms.push(term);
        } else if let Some(earlier) =
            self.query.terms.iter_mut().take(MAX_TERMS).find(|earlier| earlier.lower == term.lower)
        {
            earlier.implied &= term.implied;
            earlier.plural |= term.plural;
        }
        self.in_phrase = is_new;
    }
}

fn english_stem(word: &str) -> &str {
    if word.ends_with("ss") || word.ends_with("us") {
        return word;
    }
    let stems =
        [("ies", 4), ("ied", 4), ("ing", 4), ("ed", 4), ("es", 4), ("s", 2), ("e", 4), ("y", 4)];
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
