//! Chooses the lines of a very long text that are read, which bounds time and memory.

use memchr::{memchr_iter, memrchr_iter};

use super::line::{Line, count_lines};
use crate::rank::{Found, Hit};
use crate::scan::passed;

/// A text of so many lines is read whole.
const WHOLE_LINES: usize = 40_000;
/// Of a longer one, so many are read at each end.
const END_LINES: usize = 16_000;
/// Between the ends, so many are read above the rare matches, all told, to find their headings.
const HEADING_LINES: usize = 8_000;
/// A word with no more hits is rare. The lines around so many last hits of any word are read.
const FEW_HITS: usize = 16;
const LINES_ABOVE: usize = 4;
const LINES_BELOW: usize = 24;

/// About how many of `count` lines will be read.
pub fn expected(count: usize) -> usize {
    count.min(WHOLE_LINES)
}

/// Visits each line with its number. At least `end_bytes` are read at each end.
pub fn each_line_to_read(
    text: &[u8],
    count: usize,
    found: &Found,
    end_bytes: usize,
    mut visit: impl FnMut(usize, Line),
) {
    let (mut number, mut at) = (0, 0);
    for stretch in stretches(text, count, found, end_bytes) {
        if at < stretch.start {
            (number, at) = (number + count_lines(&text[at..stretch.start]), stretch.start);
        }
        while at < stretch.end {
            let line = Line { start: at, end: below(text, at, 1) };
            visit(number, line);
            passed(at..line.end);
            (number, at) = (number + 1, line.end);
        }
    }
}

/// Runs of whole lines, in order of their starts. They can overlap.
fn stretches(text: &[u8], count: usize, found: &Found, end_bytes: usize) -> Vec<Line> {
    let end = text.len();
    if count <= WHOLE_LINES || end / 2 <= end_bytes {
        return vec![Line { start: 0, end }];
    }
    let top = below(text, 0, END_LINES).max(Line::around(text, end_bytes).end);
    let bottom = above(text, end, END_LINES).min(Line::around(text, end - end_bytes - 1).start);
    let mut stretches = vec![Line { start: 0, end: top }, Line { start: bottom, end }];
    let sorts = [&found.matches, &found.alarms, &found.warnings, &found.cuts];
    for (sort, hits) in sorts.into_iter().enumerate() {
        let between = hits.iter().filter(|hit| (top..bottom).contains(&hit.start()));
        let mut totals = [0; 256];
        between.clone().for_each(|hit| totals[usize::from(hit.term)] += 1);
        let rare: usize = totals.iter().filter(|&&total| total <= FEW_HITS).sum();
        let (mut left, mut line) = (totals, Line { start: 0, end: 0 });
        for hit @ &Hit { term, .. } in between {
            let term = usize::from(term);
            left[term] -= 1;
            if hit.start() < line.end {
                continue;
            }
            line = Line::around(text, hit.start());
            let (up, down) =
                if left[term] < FEW_HITS { (LINES_ABOVE, LINES_BELOW) } else { (0, 0) };
            let up = if sort == 0 && totals[term] <= FEW_HITS { HEADING_LINES / rare } else { up };
            stretches.push(Line {
                start: above(text, line.start, up),
                end: below(text, line.end, down),
            });
        }
    }
    stretches.sort();
    stretches
}

fn below(text: &[u8], at: usize, count: usize) -> usize {
    let Some(skipped) = count.checked_sub(1) else { return at };
    memchr_iter(b'\n', &text[at..]).nth(skipped).map_or(text.len(), |distance| at + distance + 1)
}

fn above(text: &[u8], at: usize, count: usize) -> usize {
    let Some(skipped) = count.checked_sub(1) else { return at };
    memrchr_iter(b'\n', &text[..at.saturating_sub(1)]).nth(skipped).map_or(0, |newline| newline + 1)
}
