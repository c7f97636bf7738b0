//! Each shortcut against the plain definition. `tests/test_tokens.py` compares with tiktoken.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::{Meter, Unit, Vocabulary, bound, bpe, split};

const ASCII: &[&str] = &[
    "a", "the", "Z", "HTTP", "s", "LL", "1", "2024", " ", " ", "    ", "\t", "\x0b", "\n", "\n",
    "\r", "/", "\"", ":", ".", "{", "\0", "\x1c", "\x7f",
];
const UNUSUAL: &[&str] = &["'", "'s", "é", "É", "語", "\u{301}", "٣", "\u{a0}", "…", "😀"];

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("python/snugjson/_vocab")
}

pub fn vocabularies() -> &'static [Vocabulary; 2] {
    static LOADED: LazyLock<[Vocabulary; 2]> = LazyLock::new(|| {
        ["cl100k_base.bin", "o200k_base.bin"]
            .map(|name| Vocabulary::load(&folder().join(name)).unwrap())
    });
    &LOADED
}

pub struct Random(pub u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(0x5851_F42D_4C95_7F2D).wrapping_add(1);
        (self.0 >> 33) as usize % bound
    }

    pub fn text(&mut self, alphabet: &[&str], parts: usize) -> Vec<u8> {
        (0..parts).flat_map(|_| alphabet[self.below(alphabet.len())].bytes()).collect()
    }
}

fn samples() -> impl Iterator<Item = Vec<u8>> {
    let mut random = Random(7);
    let mixed = [ASCII, UNUSUAL].concat();
    (0..6000).map(move |round| {
        let parts = random.below(if round % 10 == 0 { 600 } else { 60 });
        let mut text = random.text(if round % 3 == 0 { &mixed } else { ASCII }, parts);
        if round % 7 == 0 {
            text.insert(random.below(text.len() + 1), 0x80 | random.below(128) as u8);
        }
        text
    })
}

fn pieces<'a>(vocabulary: &Vocabulary, mut text: &'a [u8]) -> Vec<&'a [u8]> {
    let mut pieces = Vec::new();
    while !text.is_empty() {
        pieces.extend(text.split_off(..split::piece_len(vocabulary, text)));
    }
    pieces
}

#[test]
fn windows_and_the_cache_change_no_count() {
    for vocabulary in vocabularies() {
        let meter = Meter::new(Unit::Tokens(vocabulary));
        for text in samples() {
            let pieces = pieces(vocabulary, &text);
            let plain = pieces.iter().map(|piece| bpe::count(vocabulary, piece));
            assert_eq!(meter.size(&text), plain.sum::<usize>(), "{}", text.escape_ascii());
        }
    }
}

#[test]
fn the_bound_never_passes_the_number_of_pieces() {
    for vocabulary in vocabularies() {
        for mut text in samples() {
            // A long last piece makes the text long enough for the bound to be tried.
            text.resize(4 * text.len(), b'-');
            let limit = pieces(vocabulary, &text).len().max(text.len().div_ceil(128));
            assert!(!bound::surely_over(&text, limit), "{}", text.escape_ascii());
        }
    }
    assert!(bound::surely_over(&br#"{"id":17},"#.repeat(1000), 1000));
}

#[test]
fn a_limit_is_exact_in_every_unit() {
    let [cl100k, o200k] = vocabularies().each_ref().map(Unit::Tokens);
    for meter in [Unit::Bytes, Unit::Chars, cl100k, o200k].map(Meter::new) {
        for text in samples().take(1000).filter(|text| text.len() > 1) {
            let size = meter.size(&text);
            assert_eq!(meter.size_within(&text, usize::MAX), Some(size));
            assert_eq!(meter.size_within(&text, size), Some(size));
            assert_eq!(meter.size_within(&text, size - 1), None);
        }
    }
}

#[test]
fn characters_are_code_points() {
    let text = "aé語😀".repeat(500);
    assert_eq!(Meter::new(Unit::Chars).size(text.as_bytes()), 2000);
}

#[test]
fn a_file_cut_short_is_refused() {
    let whole = std::fs::read(folder().join("cl100k_base.bin")).unwrap();
    let path = std::env::temp_dir().join(format!("snugjson-{}.bin", std::process::id()));
    for len in [0, 20, 5000, whole.len() - 1] {
        std::fs::write(&path, &whole[..len]).unwrap();
        let error = Vocabulary::load(&path).err().unwrap();
        assert!(error.to_string().ends_with("is not a snugjson vocabulary"));
    }
    std::fs::remove_file(path).unwrap();
}
