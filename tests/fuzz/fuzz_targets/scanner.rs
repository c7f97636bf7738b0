//! The scanner accepts what `serde_json` accepts, and its spelling stands for the same value.
//! Its index, also of broken input, gives the walks that the text alone gives.

#![no_main]

use serde_json::Value;
use snugjson::{check_index, scanned};
use snugjson_fuzz::{is_json, is_shallow};

/// Unlike a comparison of values, one of these minds the order of keys.
fn respelled(json: &str) -> Option<String> {
    serde_json::from_str::<Value>(json).ok().map(|value| value.to_string())
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    snugjson_fuzz::vary_width(data);
    let input = String::from_utf8_lossy(data);
    check_index(&input);
    let output = scanned(&input);
    assert_eq!(output.is_some(), is_json(&input) && is_shallow(&input), "accepted");
    let Some(output) = output else { return };
    let output = String::from_utf8(output).expect("valid UTF-8");
    assert!(output.len() <= input.len(), "grew to {output}");
    assert!(is_json(&output), "not JSON: {output}");
    assert_eq!(scanned(&output).as_deref(), Some(output.as_bytes()), "a second scan");
    // serde_json builds no value for NaN, a lone surrogate or deep nesting.
    if let Some(expected) = respelled(&input) {
        assert_eq!(respelled(&output), Some(expected));
    }
});
