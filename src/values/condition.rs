//! A test of one column. A question and a `where` are both read into these.

use memchr::memmem;

use super::cell::{category, small, text_of, trimmed};
use super::column::{Key, Kind, Type, as_written};
use super::span::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Test {
    Within(Span),
    /// What the operands mean for the column, and the sorted categories of those that mean nothing.
    OneOf {
        spans: Vec<Span>,
        texts: Vec<Vec<u8>>,
    },
    /// In small letters.
    Contains(Vec<u8>),
}

impl Test {
    /// Equality with any of `operands`: by meaning, or failing that as text in any letter case.
    pub fn one_of(column: &Type, operands: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let (mut spans, mut texts) = (Vec::new(), Vec::new());
        for operand in operands {
            let text = operand.as_ref();
            let span = column.operand(text).filter(|_| column.kind != Kind::Code);
            spans.extend(span);
            // An operand may be read where the same text as a value is not, as `5k` among plain numbers.
            if span.is_none()
                || !matches!(column.key(&[b"\"", text, b"\""].concat()), Key::Known(_))
            {
                texts.push(small(trimmed(text)).into_owned());
            }
        }
        texts.sort_unstable();
        Self::OneOf { spans, texts }
    }

    pub fn contains(text: &[u8]) -> Self {
        Self::Contains(small(text).into_owned())
    }

    #[inline]
    pub fn holds(&self, value: &[u8], key: Key) -> bool {
        let mut local = None;
        let mut is_in = |span: &Span| match key {
            Key::Known(key) if span.is_local => {
                span.holds(*local.get_or_insert_with(|| as_written(value, key)))
            }
            Key::Known(key) => span.holds(key),
            _ => false,
        };
        match self {
            _ if matches!(key, Key::Absent) => false,
            Self::Within(span) => is_in(span),
            Self::OneOf { spans, texts } => {
                spans.iter().any(is_in)
                    || (!texts.is_empty() && {
                        let own = category(value);
                        texts.binary_search_by(|text| text[..].cmp(&own)).is_ok()
                    })
            }
            Self::Contains(part) => memmem::find(&small(&text_of(value)), part).is_some(),
        }
    }
}
