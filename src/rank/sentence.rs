//! Splits a query's texts into terms.

use foldhash::HashMap;

use super::term::{Ending, MAX_TERMS, Term, english_stem};
use crate::rules::query as rules;
use crate::strings::letters::{fold, is_hump, is_letter, is_unspaced, lower};

const LONGEST_TERM: usize = 200;
/// Characters that hold an id, version, path or address together.
const JOINERS: &str = "-_./:@+";

#[derive(Default)]
pub struct Reader {
    pub terms: Vec<Term>,
    /// Each two words run together, as names often have them: `loadgenerator`, `RFC7251`.
    pub joined: Vec<Term>,
    /// The index of each term, or `None` for one that is to be left out.
    pub seen: HashMap<Vec<u8>, Option<usize>>,
    /// The text being read is weaker evidence.
    pub is_weak: bool,
    in_phrase: bool,
    /// The last word, if it could be the first half of a name.
    previous: String,
}

impl Reader {
    pub fn read(&mut self, text: &str) {
        self.in_phrase = false;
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
            let run = &rest[..rest.find(|next| !belongs(next)).unwrap_or(rest.len())];
            let mut chunk = run.trim_end_matches(|last| JOINERS.contains(last));
            let after = &rest[chunk.len()..];
            if unspaced {
                self.letter_pairs(chunk);
            } else if let Some(number) = grouped_number(rest) {
                chunk = number;
                self.number(number);
                self.number(&number.replace(',', ""));
            } else if after.starts_with("++") || chunk.len() == 1 && after.starts_with('#') {
                // The symbols are part of a name such as `C++` or `F#`.
                chunk = &rest[..chunk.len() + if after.starts_with('#') { 1 } else { 2 }];
                self.add(Term::new(&chunk.chars().map(lower).collect::<String>(), Ending::None));
            } else {
                self.chunk(chunk);
            }
            rest = &rest[chunk.len()..];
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
            self.add_alone(Term::new(&chunk.chars().map(lower).collect::<String>(), Ending::None));
        }
        // The humps of an opaque id such as `4YpWdFAPE72z` are not words, and an argument is
        // given whole.
        let opaque =
            bytes.iter().all(u8::is_ascii_alphanumeric) && bytes.iter().any(u8::is_ascii_digit);
        if parts.len() == 1 || !opaque && !self.is_weak {
            let is_alone = parts.len() == 1;
            for part in parts {
                let is_code = match part.as_bytes() {
                    [b'B'..=b'H' | b'J'..=b'Z'] => is_alone,
                    other => matches!(other, [b'A'..=b'Z', b'A'..=b'Z']),
                };
                self.word(part, is_code);
            }
        }
    }

    /// `is_code` says that it was in capitals, as `IT` or `R` are, and so is no stop word.
    fn word(&mut self, typed: &str, is_code: bool) {
        let (word, previous) = (fold(typed), std::mem::take(&mut self.previous));
        if word.bytes().any(|byte| byte.is_ascii_digit()) {
            if self.in_phrase
                && !previous.is_empty()
                && word.bytes().all(|byte| byte.is_ascii_digit())
            {
                self.join(&(previous + &word), Ending::None);
            }
            return self.number(&word);
        }
        if !self.is_weak {
            for key in rules::implied_keys(word.as_bytes()) {
                self.add_alone(Term { implied: true, ..Term::new(key, Ending::English) });
            }
        }
        let letters = word.chars().count();
        if !is_code && (letters < 2 || rules::in_stop_words(word.as_bytes())) {
            return;
        }
        let term = if typed.is_ascii() {
            let ending = if letters > 2 { Ending::English } else { Ending::None };
            let stem = english_stem(&word);
            if (3..=40).contains(&letters) {
                if self.in_phrase && !previous.is_empty() {
                    self.join(&(previous + stem), ending);
                }
                self.previous.clone_from(&word);
            }
            Term { plural: stem != word && word.ends_with('s'), ..Term::new(stem, ending) }
        } else if letters > 2 && word.starts_with(|first| ('\u{590}'..'\u{700}').contains(&first)) {
            // Hebrew and Arabic join articles and prepositions to the front of a word.
            Term::new(word.strip_prefix("ال").filter(|_| letters > 4).unwrap_or(&word), Ending::Any)
        } else {
            let kept = if letters > 5 { letters - 2 } else { (letters - 1).max(3) };
            let ending = if letters > 2 { Ending::Inflected } else { Ending::None };
            Term::new(&word.chars().take(kept).collect::<String>(), ending)
        };
        self.add(Term { word: typed.to_owned(), is_whole_only: letters < 2, ..term });
    }

    fn join(&mut self, text: &str, ending: Ending) {
        if self.joined.len() < MAX_TERMS && text.len() <= LONGEST_TERM {
            self.joined.push(Term {
                weak: self.is_weak,
                is_joined: true,
                ..Term::new(text, ending)
            });
        }
    }

    /// A word with a digit in it. `1.2.0` is found in `v1.2.0` too.
    fn number(&mut self, word: &str) {
        let is_version = matches!(word.as_bytes(), [b'v', b'0'..=b'9', ..]) && word.contains('.');
        self.add(Term::new(&word[usize::from(is_version)..], Ending::None));
    }

    fn add(&mut self, mut term: Term) {
        term.weak |= self.is_weak;
        term.follows = std::mem::take(&mut self.in_phrase);
        match self.seen.get(&term.lower) {
            None if term.lower.len() <= LONGEST_TERM => {
                self.seen.insert(term.lower.clone(), Some(self.terms.len()));
                self.terms.push(term);
                self.in_phrase = true;
            }
            Some(&Some(index)) if !term.weak && !term.implied => {
                let earlier = &mut self.terms[index];
                (earlier.implied, earlier.weak, earlier.repeated) = (false, false, true);
                earlier.plural |= term.plural;
            }
            _ => {}
        }
    }

    /// Adds a term that is part of no phrase.
    fn add_alone(&mut self, term: Term) {
        self.in_phrase = false;
        self.add(term);
        self.in_phrase = false;
    }
}

/// The number such as `1,249.50` with which `text` opens.
fn grouped_number(text: &str) -> Option<&str> {
    let digits = |from: usize| text[from..].bytes().take_while(u8::is_ascii_digit).count();
    let first = Some(digits(0)).filter(|first| (1..=3).contains(first))?;
    let mut end = first;
    while text[end..].starts_with(',') && digits(end + 1) == 3 {
        end += 4;
    }
    let decimals = if text[end..].starts_with('.') { digits(end + 1) } else { 0 };
    (end > first).then(|| &text[..end + decimals + usize::from(decimals > 0)])
}
