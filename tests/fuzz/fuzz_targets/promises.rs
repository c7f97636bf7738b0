//! The whole call and `expand`, with the promises as assertions.
//!
//! An input is six bytes of settings, a line of words, and the text. The words are the query, and
//! also serve as field patterns, ids, path and hint.

#![no_main]

use snugjson::measure::{Meter, Unit};
use snugjson::{Error, Kind, Layout, Mode, Options, Request, Spool, Step, Target};
use snugjson::{compact, compact_spool};
use snugjson_fuzz::{VOCABULARIES, is_json, is_shallow};

/// Room for `{"…":"[Trimmed]"}` with the longest mark, in any unit.
const ROOM_FOR_JSON: usize = 256;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    snugjson_fuzz::vary_width(data);
    let Some((&[low, high, unit, flags, shape, request], rest)) = data.split_first_chunk() else {
        return;
    };
    let mut parts = rest.splitn(2, |&byte| byte == b'\n');
    let (Some(line), Some(text)) = (parts.next(), parts.next()) else { return };
    let query = String::from_utf8_lossy(line);
    let words: Vec<String> = query.split(' ').map(str::to_owned).collect();
    let budget = 1 + usize::from(u16::from_le_bytes([low, high & 15]) >> (high >> 6));
    let options = options(budget, unit, flags, &words);
    let mode = if flags & 64 == 0 { Mode::Auto } else { Mode::Text };
    let input = multiplied(text, shape);

    check_compact(&input, &query, mode, &options);
    check_page(&input, &query, &words, request, &options);
});

/// Reads back as the Python layer would. The low bits of `flags` choose the arguments, and the high
/// ones are the offset.
fn check_page(input: &[u8], query: &str, words: &[String], flags: u8, options: &Options) {
    let path = words.first().map(String::as_str).filter(|_| flags & 1 != 0);
    let ids = if flags & 2 == 0 { &[] } else { words };
    let fields: Vec<Vec<Step>> = words
        .iter()
        .filter(|_| flags & 4 != 0)
        .map(|word| word.split('.').map(|key| Step::Key(key.to_owned())).collect())
        .collect();
    let (query, offset) = (if flags & 8 == 0 { "" } else { query }, usize::from(flags >> 4));
    let page = Target::open(input, path, !ids.is_empty()).and_then(|target| {
        let positions = match &target {
            Target::Json(listing) if listing.count() > 0 => {
                assert!(listing.fields(true).iter().all(|node| str::from_utf8(node.key).is_ok()));
                let column = listing.column("", &[], Some(&fields), &listing.total_rows())?;
                column.ordered(target.text(), offset, flags & 1 == 1)?;
                if ids.is_empty() && query.is_empty() {
                    (0..).take(listing.count()).collect()
                } else {
                    listing.find(ids, query)?.positions
                }
            }
            _ => Vec::new(),
        };
        let (total, shows_more) = (positions.len(), offset % 2 == 1);
        let (positions, fields) = (positions.get(offset..).unwrap_or_default(), &fields);
        target.page(
            Request { offset, query, limit: None, total, positions, fields, shows_more, note: "" },
            options,
        )
    });
    match page {
        Ok(page) => {
            assert!(
                Meter::new(options.unit).size(&page) <= options.budget,
                "a page is over budget"
            );
            str::from_utf8(&page).expect("a page is valid UTF-8");
        }
        Err(error) => assert!(matches!(error, Error::NoPage(_)), "content never raises"),
    }
}

fn options(budget: usize, unit: u8, flags: u8, words: &[String]) -> Options {
    let [first, second] = VOCABULARIES.each_ref().map(Unit::Tokens);
    let word = |flag: u8, place: usize| words.get(place).filter(|_| flags & flag != 0).cloned();
    Options {
        budget,
        unit: [first, second, Unit::Chars, Unit::Bytes][usize::from(unit & 3)],
        layout: if flags & 1 == 0 { Layout::Auto } else { Layout::Objects },
        related_share: [500, 0, 100, 1000][usize::from(unit >> 2 & 3)],
        keep: word(2, 1).into_iter().collect(),
        drop: word(4, 2).into_iter().collect(),
        hint: word(8, 3),
        cleans_logs: unit & 16 == 0,
    }
}

/// Mutation seldom makes a long list, so `shape` can repeat the text as items, members or lines.
/// Each `#` becomes the copy's number.
fn multiplied(text: &[u8], shape: u8) -> Vec<u8> {
    let pieces: Vec<&[u8]> = text.split(|&byte| byte == b'#').collect();
    let copies =
        (0..=shape >> 2).map(|number| (number, pieces.join(number.to_string().as_bytes())));
    let joined = |label: fn(u8) -> String, separator: u8| {
        let labelled = copies.clone().map(|(at, copy)| [label(at).as_bytes(), &copy].concat());
        labelled.collect::<Vec<_>>().join(&separator)
    };
    match shape & 3 {
        0 => text.to_vec(),
        1 => [b"[", &joined(|_| String::new(), b',')[..], b"]"].concat(),
        2 => [b"{", &joined(|at| format!("\"k{at}\":"), b',')[..], b"}"].concat(),
        _ => joined(|_| String::new(), b'\n'),
    }
}

fn check_compact(input: &[u8], query: &str, mode: Mode, options: &Options) {
    let run = |text| compact(text, query.into(), mode, options).expect("content never raises");
    let (meter, outcome) = (Meter::new(options.unit), run(input));
    assert_eq!(run(input), outcome, "the same call gave other bytes");

    let readable = String::from_utf8_lossy(input);
    let measured = if matches!(options.unit, Unit::Bytes) { input } else { readable.as_bytes() };
    let fits = meter.size(measured) <= options.budget;
    assert_eq!(outcome.text.is_none(), fits, "only what fits is unchanged");
    let Some(output) = &outcome.text else { return };
    let text = str::from_utf8(output).expect("output is valid UTF-8");
    assert_eq!(outcome.size, meter.size(output));
    assert!(outcome.size <= options.budget, "over budget: {text}");
    assert!(output.len() <= input.len(), "larger than the input: {text}");
    assert!(outcome.items_shown <= outcome.items_total);
    assert_eq!(run(output).kind, Kind::Unchanged, "a second pass changed {text}");
    if mode == Mode::Text {
        return;
    }

    if is_json(&readable) && is_shallow(&readable) {
        assert_eq!((outcome.kind, &outcome.reason), (Kind::Json, &None));
    }
    let has_no_room = options.budget.min(input.len()) < ROOM_FOR_JSON;
    let is_bare_notice = has_no_room && "[Trimmed]".starts_with(text);
    match outcome.kind {
        Kind::Json => assert!(is_bare_notice || is_json(text), "not JSON: {text}"),
        Kind::JsonLines => {
            assert!(is_bare_notice || text.split('\n').all(is_json), "not JSON Lines: {text}");
        }
        Kind::Text | Kind::Unchanged => {}
    }

    let mut spool = Spool::new(None, 0);
    for chunk in input.chunks(61) {
        spool.write(chunk).expect("a spool in memory");
    }
    assert_eq!(compact_spool(spool, query.into(), options).expect("a spool in memory"), outcome);
}
