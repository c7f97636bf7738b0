//! What one clean line looks like as a part of a text's structure.

const LONGEST_TAG: usize = 30;
/// How the log of one job of GitHub Actions names it.
const JOB_TITLE: &[u8] = b"Complete job name: ";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    /// The titles of Markdown, by level.
    Title1,
    Title2,
    Title3,
    Title4,
    /// A name after a row of marks, one form for each mark: `=== name`, `--- name`, `___ name`.
    DoubleBanner,
    SingleBanner,
    LowBanner,
    /// It opens with a number such as `#12`, or with the short hash of a commit.
    Numbered,
    Diff,
    Hunk,
    /// A path and a colon, as `ls -R` prints them.
    Folder,
    /// A path alone.
    Path,
    /// A path, a colon and more, as in a search's hit.
    Hit,
    /// Where a block of code starts or ends.
    Fence,
    /// Nothing but blanks and marks.
    Break,
    /// It names a job. Where every line of a step does, only the first has this form.
    Job,
    Plain,
}

/// The columns of blanks, and of the lines that draw a tree. A single blank is mostly padding, and
/// counts for nothing.
pub fn indent_of(mut head: &[u8]) -> u16 {
    // A tool can put a tag such as `[info] ` before each line of another's output.
    if let [b'[' | b'(', rest @ ..] = head
        && let Some(end) =
            rest.iter().take(LONGEST_TAG + 1).position(|it| matches!(it, b']' | b')'))
    {
        head = rest[end + 1..].strip_prefix(b" ").unwrap_or(head);
    }
    let mut columns = 0;
    loop {
        let (length, width) = match head {
            [b' ', ..] | [b'|', b' ', b' ', ..] => (1, 1),
            [b'\t', ..] => (1, 4),
            [0xc2, 0xa0, ..] => (2, 1),
            [0xe2, 0x94, _, ..] => (3, 1),
            [b'|' | b'`' | b'+' | b'\\', b'-', b'-', b' ', ..] => (3, 3),
            [b'|' | b'`' | b'+' | b'\\', b'-', b'-', b'-', b' ', ..] => (4, 4),
            _ => return if columns > 1 { columns } else { 0 },
        };
        (head, columns) = (&head[length..], columns + width);
    }
}

pub fn form_of(head: &[u8], is_empty: bool) -> Form {
    // A title can be the text of a link.
    let ([b'[', title @ ..] | title) = head;
    let level = title.iter().take_while(|&&byte| byte == b'#').count();
    match head {
        [b'`', b'`', b'`', ..] => Form::Fence,
        _ if is_empty => Form::Break,
        _ if (1..=6).contains(&level) && title.get(level) == Some(&b' ') => {
            [Form::Title1, Form::Title2, Form::Title3, Form::Title4][level.min(4) - 1]
        }
        [b'=', b'=', b'=' | b'>', ..] | [b'#', b'#', b'#', ..] => Form::DoubleBanner,
        // The same marks open the name of a diff's old file.
        [b'-', ..] if head.starts_with(b"--- a/") || head.starts_with(b"--- /") => Form::Plain,
        [b'-', b'-', b'-', ..] | [b'*', b'*', b'*', ..] => Form::SingleBanner,
        [b'_', b'_', b'_', ..] => Form::LowBanner,
        _ if is_numbered(head) => Form::Numbered,
        _ if head.starts_with(b"diff -") => Form::Diff,
        _ if head.starts_with(JOB_TITLE) => Form::Job,
        [b'@', b'@', b' ', ..] => Form::Hunk,
        _ => match path_of(head).len() {
            0 => Form::Plain,
            length if length == head.len() => Form::Path,
            length if length + 1 == head.len() => Form::Folder,
            _ => Form::Hit,
        },
    }
}

fn is_numbered(head: &[u8]) -> bool {
    if let [b'#', rest @ ..] = head {
        let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        return digits > 0 && matches!(rest.get(digits), Some(b' ' | b':'));
    }
    let length = head.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f')).count();
    (7..=40).contains(&length)
        && head.get(length) == Some(&b' ')
        && head[..length].iter().any(u8::is_ascii_digit)
}

/// The path that opens a line, if the line ends there or goes on with a colon.
pub fn path_of(head: &[u8]) -> &[u8] {
    static IN_PATH: [bool; 256] = {
        let (mut table, mut at) = ([true; 256], 0_u8);
        while at.is_ascii() {
            table[at as usize] =
                at.is_ascii_alphanumeric() || matches!(at, b'_' | b'.' | b'/' | b'@' | b'+' | b'-');
            at += 1;
        }
        table
    };
    let (path, rest) =
        head.split_at(head.iter().take_while(|&&it| IN_PATH[usize::from(it)]).count());
    let ends_well = match rest {
        [b':', b'/', b'/', ..] | [b':', b':', ..] => false,
        [] | [b':', ..] => true,
        _ => false,
    };
    let has_extension = || path.contains(&b'.') && path[path.len() - 1].is_ascii_alphabetic();
    if ends_well && (path.contains(&b'/') || has_extension() || path == b".") { path } else { &[] }
}
