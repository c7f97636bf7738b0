//! Chooses the lines of a very long text that are read, which bounds time and memory.

use memchr::{memchr_iter, memrchr_iter};

use super::line::{Line, count_lines};
use crate::rank::{Found, Hit};

/// A text of so many lines is read whole.
pub const WHOLE_LINES: usize = 40_000;
/// Of a longer one, so many are read at each end.
const END_LINES: usize = 16_000;
/// Between the ends, so many are read above the rare matches, all told, to find their headings.
const HEADING_LINES: usize = 8_000;
/// A word with no more hits is rare. The lines around so many last hits of any word are read.
const FEW_HITS: usize = 16;
const LINES_ABOVE: usize = 4;
const LINES_BELOW: usize = 24;

/// The runs of whole lines to read, in order, each after the number of its first line. They have at
/// least `end_bytes` at each end of the text.
pub fn runs_to_read(
    text: &[u8],
    count: usize,
    found: &Found,
    end_bytes: usize,
) -> Vec<(usize, Line)> {
    let mut runs: Vec<(usize, Line)> = Vec::new();
    for stretch in stretches(text, count, found, end_bytes) {
        match runs.last_mut() {
            Some((_, last)) if stretch.start <= last.end => last.end = last.end.max(stretch.end),
            Some(&mut (number, last)) => {
                runs.push((number + count_lines(&text[last.start..stretch.start]), stretch));
            }
            None => runs.push((0, stretch)),
        }
    }
    runs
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
