//! The little that ranking needs to know about scripts. The rules are ranges of code points and
//! not a Unicode table, so that they are the same in every build and in the fallback.

/// Whether a character is part of a word.
pub fn is_letter(character: char) -> bool {
    character.is_ascii_alphanumeric()
        || !matches!(
            u32::from(character),
            0..=0xbf | 0xd7 | 0xf7 | 0x2000..=0x2bff | 0x3000..=0x303f | 0x30fb | 0xfe00..=0xff20 | 0xfff0..=0xffff | 0x1f000..=0x1ffff
        )
}

/// Whether a character's script does not mark where words end: Thai, Lao, Burmese, Khmer, Japanese
/// and Chinese, and Korean, whose particles join the word.
pub fn is_unspaced(character: char) -> bool {
    matches!(
        u32::from(character),
        0xe00..=0xeff | 0x1000..=0x109f | 0x1780..=0x17ff | 0x3040..=0x9fff | 0xac00..=0xd7af
    )
}

/// Whether a character belongs to the one before it: an accent, or a part of an emoji.
pub fn is_attached(character: char) -> bool {
    matches!(u32::from(character), 0x300..=0x36f | 0x200d | 0xfe0f | 0x1f3fb..=0x1f3ff)
}

/// Lower case for Latin, Greek and Cyrillic. It never changes a character's length in UTF-8.
pub fn lower(character: char) -> char {
    let point = u32::from(character);
    let step = match point {
        0x41..=0x5a | 0xc0..=0xd6 | 0xd8..=0xde | 0x391..=0x3a9 | 0x410..=0x42f => 0x20,
        0x400..=0x40f => 0x50,
        0x100..=0x12f | 0x132..=0x137 | 0x14a..=0x177 => 1 - point % 2,
        0x139..=0x148 | 0x179..=0x17e => point % 2,
        _ => 0,
    };
    char::from_u32(point + step).unwrap_or(character)
}

/// The inverse of [`lower`].
pub fn upper(character: char) -> char {
    [0x20, 0x50, 1]
        .into_iter()
        .filter_map(|step| char::from_u32(u32::from(character).checked_sub(step)?))
        .find(|&capital| lower(capital) == character)
        .unwrap_or(character)
}

pub fn is_continuation(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}

/// The character that starts at `at` in valid UTF-8.
pub fn char_at(text: &[u8], at: usize) -> Option<char> {
    match *text.get(at)? {
        ascii @ 0..0x80 => Some(char::from(ascii)),
        lead => {
            str::from_utf8(text.get(at..at + lead.leading_ones() as usize)?).ok()?.chars().next()
        }
    }
}

/// The character that ends at `at` in valid UTF-8.
pub fn char_before(text: &[u8], at: usize) -> Option<char> {
    char_at(text, text[..at].iter().rposition(|&byte| !is_continuation(byte))?)
}

/// Whether a new word starts at `at` inside a camelCase or `HTTPServer` name.
pub fn is_hump(text: &[u8], at: usize) -> bool {
    at > 0
        && text.get(at).is_some_and(u8::is_ascii_uppercase)
        && (!text[at - 1].is_ascii_uppercase()
            || text.get(at + 1).is_some_and(u8::is_ascii_lowercase))
}

/// The ASCII words of a name in any case style, in the name's own letter case.
pub fn words(name: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + name[at..].iter().position(u8::is_ascii_alphanumeric)?;
        at = start + 1;
        while name.get(at).is_some_and(u8::is_ascii_alphanumeric) && !is_hump(name, at) {
            at += 1;
        }
        Some(&name[start..at])
    })
}

/// The plain letter for each of U+00C0 to U+017F, or a dot where there is none.
const PLAIN_LETTERS: &[u8; 192] =
    b"aaaaaa.ceeeeiiii.nooooo.ouuuuy..aaaaaa.ceeeeiiii.nooooo.ouuuuy.y\
    aaaaaaccccccccddddeeeeeeeeeegggggggghhhhiiiiiiiiii..jjkk.llllllllllnnnnnn...oooooo..\
    rrrrrrssssssssttttttuuuuuuuuuuuuwwyyyzzzzzzs";

/// A word in lower case and without accents, however they are encoded.
pub fn fold(word: &str) -> String {
    let plain = |character: char| match lower(character) {
        '\u{300}'..='\u{36f}' => None,
        'ё' => Some('е'),
        small @ '\u{c0}'..='\u{17f}' => match PLAIN_LETTERS[small as usize - 0xc0] {
            b'.' => Some(small),
            letter => Some(char::from(letter)),
        },
        small => Some(small),
    };
    word.chars().filter_map(plain).collect()
}
