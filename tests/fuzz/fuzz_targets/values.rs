//! The readers of numbers, times and versions, through a column of the input's lines.

#![no_main]

use std::cmp::Ordering;

use snugjson::{Check, Target};

libfuzzer_sys::fuzz_target!(|data: &str| {
    let Some((key, values)) = data.split_once('\n') else { return };
    let values: Vec<&str> = values.lines().collect();
    // A line that is a JSON number goes in as one.
    let spell = |line: &&str| match serde_json::from_str::<serde_json::Number>(line) {
        Ok(_) => (*line).to_owned(),
        Err(_) => serde_json::to_string(line).unwrap(),
    };
    let list = format!("[{}]", values.iter().map(spell).collect::<Vec<_>>().join(","));
    let target = Target::open(list.as_bytes(), Some(""), false).unwrap();
    let (Target::Json(listing), text) = (&target, target.text()) else { panic!("it is JSON") };
    let column = listing.column(key, &[], Some(&[Vec::new()]), &listing.total_rows()).unwrap();

    let (_, _, [least, greatest, sum]) = column.summary(text);
    // A sum may be past the range of a float, so only its spelling is checked.
    assert!(sum.is_none_or(|sum| snugjson::scanned(&sum).is_some()));
    for (end, is_descending) in [(least, false), (greatest, true)] {
        let Some(end) = end else { continue };
        let first = column.of_items(&column.ordered(text, 1, is_descending).unwrap().0).unwrap();
        assert_eq!(first.values(text).next(), Some(end.as_bytes()));
    }
    for operand in values {
        for check in
            [Check::Beyond(operand, Ordering::Less, true), Check::OneOf(&[operand.into()], false)]
        {
            let counts = [false, true].map(|is_negated| {
                column.passing(text, &check, is_negated).unwrap().map(|passed| passed.0.count())
            });
            if let [Some(passed), Some(failed)] = counts {
                assert_eq!(passed + failed, column.count());
            }
        }
    }
});
