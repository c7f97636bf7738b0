//! The outline accepts what `serde_json` accepts, and each span in it decodes to the same value.

#![no_main]

use serde_json::Value;
use snugjson::outline::{Opaque, Outline, minify, unescape};
use snugjson_fuzz::{is_json, is_shallow};

fn check(outline: &Outline, index: usize, text: &[u8]) {
    let node = outline.node(index);
    let span = &text[node.start..node.end];
    assert_eq!(span, span.trim_ascii());
    let minified = String::from_utf8(minify(span).expect("memory")).expect("valid UTF-8");
    assert!(is_json(&minified), "not JSON: {minified}");
    // serde_json builds no value for NaN, a lone surrogate or deep nesting.
    if let Ok(value) = serde_json::from_slice::<Value>(span) {
        assert_eq!(serde_json::from_str::<Value>(&minified).ok().as_ref(), Some(&value));
        match value {
            Value::String(string) => assert_eq!(unescape(span).expect("memory"), string.as_bytes()),
            Value::Array(items) if !node.is_opaque => {
                assert_eq!(outline.children(index).count(), items.len());
            }
            _ => {}
        }
    }
    outline.children(index).for_each(|child| check(outline, child, text));
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    snugjson_fuzz::vary_width(data);
    let keys = ["a".to_owned()];
    let outline = Outline::new(data, Opaque { keys: &keys, depth: 3 });
    // Depth 0 leaves all to the loop that only checks, which must agree with the one that records.
    assert_eq!(outline.is_ok(), Outline::new(data, Opaque { keys: &[], depth: 0 }).is_ok());
    if let Ok(text) = str::from_utf8(data)
        && is_shallow(text)
    {
        assert_eq!(outline.is_ok(), is_json(text.strip_prefix('\u{feff}').unwrap_or(text)));
    }
    if let Ok(outline) = outline {
        check(&outline, 0, data);
    }
});
