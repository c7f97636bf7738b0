//! What the targets have in common: an independent judge of JSON, and the vocabularies.

use std::path::Path;
use std::sync::LazyLock;

use serde::de::IgnoredAny;
use snugjson::MAX_DEPTH;
use snugjson::measure::Vocabulary;

/// `o200k_base` and `cl100k_base`, which building the main crate has written.
pub static VOCABULARIES: LazyLock<[Vocabulary; 2]> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../python/snugjson/_vocab");
    ["o200k_base.bin", "cl100k_base.bin"]
        .map(|name| Vocabulary::load(&folder.join(name)).expect("a built vocabulary"))
});

/// Makes an input's length choose among the CPU's vector widths, so that all of them are fuzzed.
pub fn vary_width(data: &[u8]) {
    snugjson::skip_widths(data.len() % snugjson::skip_widths(0));
}

/// Whether `serde_json` accepts `text`, once the three numbers that only Python writes are other
/// values. Brackets stand in for them, because those make no wrong escape or number right.
#[must_use]
pub fn is_json(text: &str) -> bool {
    let standard = text.replace("-Infinity", "[]").replace("Infinity", "[]").replace("NaN", "[]");
    serde_json::from_str::<IgnoredAny>(&standard).is_ok()
}

/// Whether JSON is nested no deeper than the stated limit. Other text gets some answer.
#[must_use]
pub fn is_shallow(json: &str) -> bool {
    let (mut depth, mut in_string) = (0_usize, false);
    let mut bytes = json.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string && depth == MAX_DEPTH => return false,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    true
}
