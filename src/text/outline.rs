//! Finds the line that opens each part of a text: a heading, a file or a folder.

use memchr::{memchr_iter, memrchr};

use super::line::Line;
use super::shape::{Kinds, hash};

const DEEPEST_TITLE: usize = 6;
/// What git and the shell's tools put before the name of each part.
const BANNERS: [&[u8]; 3] = [b"diff ", b"=== ", b"==> "];
static IN_PATH: [bool; 256] = {
    let (mut table, mut at) = ([true; 256], 0_u8);
    while at.is_ascii() {
        table[at as usize] =
            at.is_ascii_alphanumeric() || matches!(at, b'_' | b'.' | b'/' | b'@' | b'+' | b'-');
        at += 1;
    }
    table
};

pub struct Outline {
    /// The first line of each part, outermost parts first.
    pub openings: Vec<Line>,
    /// Both in the order of the text. A section goes on until the next, and a block's heading is
    /// the last unindented line.
    sections: Vec<Line>,
    unindented: Vec<Line>,
}

impl Outline {
    pub fn new(text: &[u8], lines: &[Line]) -> Self {
        let (mut sections, mut unindented) = (Vec::new(), Vec::with_capacity(lines.len()));
        let (mut parts, mut names) = (Vec::new(), Kinds::default());
        let (mut last_path, mut follows_blank, mut last_end): (&[u8], _, _) = (b"", true, 0);
        for &line in lines {
            // No heading holds past lines that were not surveyed. An empty one ends it.
            if line.start > last_end {
                sections.push(Line { start: last_end, end: last_end });
                unindented.push(Line { start: last_end, end: last_end });
            }
            let mut head = line.head(text);
            while let [rest @ .., b'\r' | b'\n'] = head {
                head = rest;
            }
            let hashes = head.iter().take_while(|&&byte| byte == b'#').count();
            let is_title = (1..=DEEPEST_TITLE).contains(&hashes) && head.get(hashes) == Some(&b' ');
            let (part, is_section) = if follows_blank && is_title {
                (Some((head, hashes)), true)
            } else if BANNERS.iter().any(|banner| head.starts_with(banner)) {
                (Some((head, 0)), true)
            } else if let path @ [_, ..] = path_of(head) {
                // A path is as deep as the folder in which it parts from the one before it.
                let depth = || memchr_iter(b'/', shared_start(path, last_path)).count();
                let part = (path != last_path).then(|| (path, depth()));
                last_path = path;
                (part, follows_blank && head[path.len()..] == *b":")
            } else {
                let opens_block = head.first().is_some_and(u8::is_ascii_alphanumeric)
                    && matches!(text[line.end..], [b' ', b' ', ..] | [b'\t', ..]);
                (opens_block.then_some((head, DEEPEST_TITLE + 1)), false)
            };
            parts.extend(
                part.filter(|&(name, _)| names.insert(hash(name))).map(|(_, depth)| (depth, line)),
            );
            if is_section {
                sections.push(line);
            }
            if !matches!(head, [] | [b' ' | b'\t', ..]) {
                unindented.push(line);
            }
            (follows_blank, last_end) = (head.is_empty(), line.end);
        }
        parts.sort_by_key(|&(depth, _)| depth);
        Self { openings: parts.into_iter().map(|(_, line)| line).collect(), sections, unindented }
    }

    /// What a line belongs to: its section, and its block.
    pub fn headings(&self, text: &[u8], line: Line) -> impl Iterator<Item = Line> {
        let last_of = |lines: &[Line]| {
            let above = &lines[..lines.partition_point(|&heading| heading <= line)];
            above.last().copied().filter(|heading| heading.length() > 0)
        };
        let block = last_of(&self.unindented).filter(|it| text[it.start].is_ascii_alphanumeric());
        last_of(&self.sections).into_iter().chain(block)
    }
}

fn shared_start<'a>(one: &'a [u8], other: &[u8]) -> &'a [u8] {
    let eights = one.as_chunks::<8>().0.iter().zip(other.as_chunks::<8>().0);
    let most = 8 * eights.take_while(|(one, other)| one == other).count();
    let rest = one[most..].iter().zip(&other[most..]).take_while(|(one, other)| one == other);
    &one[..most + rest.count()]
}

/// The folder of a path that stands alone, or a path before a colon, as in a search's hit.
fn path_of(head: &[u8]) -> &[u8] {
    let length = head.iter().take_while(|&&byte| IN_PATH[usize::from(byte)]).count();
    let (path, rest) = head.split_at(length);
    let last_slash = || memrchr(b'/', path);
    let has_extension = || path.last().is_some_and(u8::is_ascii_alphabetic) && path.contains(&b'.');
    match rest {
        [] => &path[..last_slash().map_or(0, |slash| slash + 1)],
        [b':', b'/', b'/', ..] => b"",
        [b':', ..] if last_slash().is_some() || has_extension() || path == b"." => path,
        _ => b"",
    }
}
