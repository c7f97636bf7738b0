//! Token counts equal those of `tiktoken-rs`, also when counting stops at a limit.

#![no_main]

use snugjson::measure::{Meter, Unit};
use snugjson_fuzz::VOCABULARIES;
use tiktoken_rs::{cl100k_base_singleton, o200k_base_singleton};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    snugjson_fuzz::vary_width(data);
    let text = String::from_utf8_lossy(data);
    let references = [o200k_base_singleton(), cl100k_base_singleton()];
    for (vocabulary, reference) in VOCABULARIES.iter().zip(references) {
        let expected = reference.encode_ordinary(&text).len();
        let (meter, bytes) = (Meter::new(Unit::Tokens(vocabulary)), text.as_bytes());
        assert_eq!(meter.size(bytes), expected, "{text:?}");
        assert_eq!(meter.size_within(bytes, expected), Some(expected), "{text:?}");
        if let Some(too_few) = expected.checked_sub(1) {
            assert_eq!(meter.size_within(bytes, too_few), None, "{text:?}");
        }
    }
});
