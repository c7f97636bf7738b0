//! Counts the tokens of one piece by byte-pair merging: lowest rank first, then leftmost.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::format::NO_RANK;
use super::vocabulary::Vocabulary;

/// Up to this length, one bit for each byte of a piece and for its end fits a word.
const SHORT: usize = 63;
const FIRST_SPAN: usize = 1024;

/// Takes O(n log n) time at worst, and constant memory unless the piece is built to prevent it.
pub fn count(vocabulary: &Vocabulary, piece: &[u8]) -> usize {
    match piece.len() {
        0 | 1 => piece.len(),
        _ if vocabulary.rank(piece) != NO_RANK => 1,
        2 => 2,
        3..=8 => count_short::<8>(vocabulary, piece),
        9..=16 => count_short::<16>(vocabulary, piece),
        17..=SHORT => count_short::<64>(vocabulary, piece),
        _ => {
            let mut span = FIRST_SPAN;
            loop {
                match count_by_spans(vocabulary, piece, span) {
                    Some(count) => return count,
                    None => span *= 4,
                }
            }
        }
    }
}

fn count_short<const N: usize>(vocabulary: &Vocabulary, piece: &[u8]) -> usize {
    // The rank of merging the part at `start` with the next, above `start` itself.
    let candidate = |start: usize, end: usize| {
        (vocabulary.rank(&piece[start..end]) << 6 | start as u32).cast_signed()
    };
    // Each merge waits for the one before it, and most of them ask for one of these.
    piece.windows(3).chain(piece.windows(4)).for_each(|part| vocabulary.expect(part));
    let none = (NO_RANK << 6).cast_signed();
    let mut candidates = [none; N];
    for (start, slot) in candidates[..piece.len() - 1].iter_mut().enumerate() {
        *slot = candidate(start, start + 2);
    }
    let mut edges = u64::MAX >> (SHORT - piece.len());
    let after = |edges: u64, at: usize| at + 1 + (edges >> at >> 1).trailing_zeros() as usize;
    let mut parts = piece.len();
    loop {
        let best = candidates.iter().fold(none, |best, &other| best.min(other));
        if best == none {
            break;
        }
        let start = (best.cast_unsigned() % 64) as usize;
        let middle = after(edges, start);
        let end = after(edges, middle);
        edges ^= 1 << middle;
        parts -= 1;
        // The whole piece is no token, so two parts are final.
        if parts == 2 {
            break;
        }
        candidates[middle] = none;
        candidates[start] =
            if end < piece.len() { candidate(start, after(edges, end)) } else { none };
        if let Some(previous) = (edges & ((1 << start) - 1)).checked_ilog2() {
            candidates[previous as usize] = candidate(previous as usize, end);
        }
    }
    parts
}

/// Merges `span` bytes at a time, and keeps the tokens that are well clear of the span's end.
///
/// A row of tokens is the encoding of its bytes exactly when every two neighbours, merged alone,
/// come out as themselves. That is checked at each seam; `None` means that one failed.
fn count_by_spans(vocabulary: &Vocabulary, piece: &[u8], span: usize) -> Option<usize> {
    let (mut merged, mut seam) = (LastMerge::default(), LastMerge::default());
    let (mut count, mut last_token, mut start) = (0, 0, 0);
    loop {
        let end = piece.len().min(start + span);
        let ends = merged.token_ends(vocabulary, &piece[start..end]);
        if start > 0 {
            let neighbours = &piece[last_token..start + ends[0]];
            if seam.token_ends(vocabulary, neighbours) != [start - last_token, neighbours.len()] {
                return None;
            }
        }
        if end == piece.len() {
            return Some(count + ends.len());
        }
        let kept = ends.partition_point(|&end| end <= span / 4 * 3);
        count += kept;
        (last_token, start) = (start + ends[kept - 2], start + ends[kept - 1]);
    }
}

/// Remembers one result, since a long piece is most often one character repeated.
#[derive(Default)]
struct LastMerge<'a> {
    bytes: &'a [u8],
    ends: Vec<usize>,
}

impl<'a> LastMerge<'a> {
    fn token_ends(&mut self, vocabulary: &Vocabulary, bytes: &'a [u8]) -> &[usize] {
        if self.bytes != bytes {
            (self.bytes, self.ends) = (bytes, token_ends(vocabulary, bytes));
        }
        &self.ends
    }
}

fn token_ends(vocabulary: &Vocabulary, bytes: &[u8]) -> Vec<usize> {
    const MERGED: usize = usize::MAX;
    let len = bytes.len();
    let candidate = |start: usize, end: usize| {
        let rank = vocabulary.rank(bytes.get(start..end)?);
        (rank != NO_RANK).then_some(Reverse((rank, start, end)))
    };
    // The parts form a linked list, by the offset at which each starts.
    let mut next: Vec<usize> = (1..=len + 1).collect();
    let mut previous: Vec<usize> = (0..=len).map(|at| at.saturating_sub(1)).collect();
    let mut queue: BinaryHeap<_> = (0..len).filter_map(|at| candidate(at, at + 2)).collect();
    while let Some(Reverse((_, start, end))) = queue.pop() {
        let middle = next[start];
        if next.get(middle) != Some(&end) {
            continue;
        }
        (next[start], next[middle], previous[end]) = (end, MERGED, start);
        queue.extend(candidate(start, next[end]));
        if start > 0 {
            queue.extend(candidate(previous[start], end));
        }
    }
    next.retain(|&end| end <= len);
    next
}

#[cfg(test)]
mod tests {
    use super::super::tests::{Random, vocabularies};
    use super::*;

    #[test]
    fn spans_give_the_count_of_one_whole_merge() {
        let mut random = Random(1);
        for vocabulary in vocabularies() {
            for alphabet in [&["a"][..], &[" "], &["a", "b"], &["-", "--", "="], &["語", "の"]] {
                let piece = random.text(alphabet, 3000);
                let whole = token_ends(vocabulary, &piece).len();
                assert_eq!(count_by_spans(vocabulary, &piece, FIRST_SPAN), Some(whole));
            }
        }
    }

    #[test]
    fn a_span_too_short_to_settle_is_markerd() {
        let mut random = Random(2);
        let mut refused = 0;
        for vocabulary in vocabularies() {
            for _ in 0..50 {
                let piece = random.text(&["th", "e", "in", "r", "q"], 200);
                match count_by_spans(vocabulary, &piece, 16) {
                    Some(count) => assert_eq!(count, token_ends(vocabulary, &piece).len()),
                    None => refused += 1,
                }
            }
        }
        assert!(refused > 0);
    }
}
