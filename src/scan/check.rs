//! Checks that the index changes nothing but time. The tests and a fuzz target share this.

use super::document::{Child, Json, Value};
use super::{Reading, read};

/// Walks the JSON in `input`, whole or broken, with its index and without.
///
/// # Panics
/// If the two walks differ.
pub fn check_index(input: &str) {
    if let Ok(
        Reading::Json(document)
        | Reading::Lines(document)
        | Reading::CutOff { document, .. }
        | Reading::Framed { document, .. },
    ) = read(input.as_bytes(), None)
    {
        let json = document.json();
        compare(json, json.root(), json.root());
    }
}

fn compare(json: Json<'_>, indexed: Value, plain: Value) {
    let found: Vec<Child> = json.children(indexed).collect();
    let expected: Vec<Child> = json.without_index().children(plain).collect();
    assert_eq!(found.len(), expected.len());
    assert_eq!(json.count(indexed), expected.len());
    for (found, expected) in found.into_iter().zip(expected) {
        assert_eq!(
            (found.range(), found.value.range()),
            (expected.range(), expected.value.range())
        );
        compare(json, found.value, expected.value);
    }
}

#[cfg(test)]
mod tests {
    use super::check_index;

    const ITEM: &str = r#"{"id": 1, "tags": ["a", {"b": []}], "by": {"name": "A \"long\" name, caf\u00e9",
        "home": {}, "roles": [{"role": "the first of all the roles there are"}]}, "ok": null}"#;

    #[test]
    fn input_that_breaks_off_anywhere_is_indexed_rightly() {
        for text in [format!("{{\"a\": [{ITEM}, {ITEM}], \"b\": {ITEM}}}"), [ITEM; 3].join("\n")] {
            for end in 0..=text.len() {
                check_index(&text[..end]);
                check_index(&format!("{}\n{text}", &text[..end]));
            }
        }
    }

    #[test]
    fn input_too_dense_for_the_index_is_walked_rightly() {
        let members = |count: usize| vec!["\"\":1"; count].join(",");
        check_index(&format!("[{}]", vec![format!("{{{}}}", members(12)); 300].join(",")));
        check_index(&format!("{{{},\"a\":{ITEM},\"b\":[{ITEM}]}}", members(5000)));
    }
}
