//! Fits a long string: as the JSON or the lines that it holds, or else by passages.

use crate::rules::nested as rules;
use memchr::memmem;

use super::{Fitter, Nesting, Piece};
use super::{Target, shorten};
use crate::job::Cost;
use crate::rank::{Hit, Syntax, within};
use crate::render::Passage;
use crate::scan::Child;
use crate::scan::string::{quote, unescape};
use crate::strings::{Name, Texture};

/// The longest string that is decoded to be read as a document of its own. It bounds memory.
const LONGEST_DECODED: usize = 16 << 20;

pub(super) fn fit_string(
    fitter: &Fitter<'_>,
    child: Child,
    budget: Cost,
    nesting: &Nesting,
) -> Option<Piece> {
    let (value, inside) = (child.value, fitter.json.inside(child.value));
    if Texture::of(inside, Name::new(fitter.json.key(child)).is_atomic) != Texture::Prose {
        return None;
    }
    let text = as_document(fitter, inside, budget, nesting).or_else(|| {
        let mut hits = within(&fitter.found.matches, value.range()).to_vec();
        if hits.is_empty() {
            hits.extend(
                within(&fitter.found.alarms, value.range())
                    .iter()
                    .filter(|hit| hit.has(Hit::EXACT)),
            );
        }
        let passage = Passage { text: inside, syntax: Syntax::Json };
        let excerpt =
            passage.excerpt(fitter.job, &hits, value.start() + 1, budget - fitter.job.tokens(1))?;
        Some([b"\"", &excerpt.text[..], b"\""].concat())
    })?;
    Some(Piece { price: fitter.job.price(&text), text, shown: 0 })
}

/// A string that holds JSON or a log, shortened as that input would be, and quoted again.
fn as_document(
    fitter: &Fitter<'_>,
    inside: &[u8],
    budget: Cost,
    nesting: &Nesting,
) -> Option<Vec<u8>> {
    if inside.len() > LONGEST_DECODED || budget < fitter.job.tokens(rules::DOCUMENT_TOKENS) {
        return None;
    }
    let head = &inside[..inside.len().min(4096)];
    let holds_json = [&b"{\\\""[..], b"{\\n", b"{\\r"]
        .iter()
        .any(|opening| memmem::find(&head[..head.len().min(256)], opening).is_some())
        || head.starts_with(b"[");
    let is_log = memmem::find_iter(head, b"\\n").count()
        >= (head.len() / 256).max(rules::LOG_LINE_COUNT)
        && budget >= fitter.job.tokens(rules::LOG_TOKENS);
    if !holds_json && !is_log {
        return None;
    }
    let measure = |text: &[u8]| fitter.job.price(&quote(text));
    // Each string level multiplies the attempts, so it counts for several.
    let nesting = Nesting {
        level: nesting.level + 3,
        path: nesting.path.clone(),
        is_in_string: true,
        ..nesting.item()
    };
    let target = Target {
        budget,
        first_try: budget * 7 / 8,
        measure: &measure,
        nesting,
        hint: None,
        takes_text: is_log,
    };
    let outcome = shorten(fitter.job, &unescape(inside), None, &target).ok()?;
    Some(quote(&outcome.text?))
}
