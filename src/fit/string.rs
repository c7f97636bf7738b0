//! Fits a long string: as the JSON or the lines that it holds, or else by passages.

use memchr::memmem;

use super::{Fitter, Piece, Place};
use crate::compact::{Target, shorten};
use crate::job::Cost;
use crate::rank::{Hit, Syntax, within};
use crate::scan::Child;
use crate::scan::string::{quote, unescape};
use crate::text::Passage;
use crate::tier::{Name, Texture};

/// The longest string that is decoded to be read as a document of its own. It bounds memory.
const LONGEST_DECODED: usize = 16 << 20;

impl Fitter<'_> {
    pub(super) fn string(&self, child: Child, budget: Cost, place: &Place) -> Option<Piece> {
        let (value, inside) = (child.value, self.json.inside(child.value));
        if Texture::of(inside, Name::new(self.json.key(child)).is_atomic) != Texture::Prose {
            return None;
        }
        let text = self.as_document(inside, budget, place).or_else(|| {
            let mut hits = within(&self.found.matches, value.range()).to_vec();
            if hits.is_empty() {
                hits.extend(
                    within(&self.found.alarms, value.range())
                        .iter()
                        .filter(|hit| hit.has(Hit::EXACT)),
                );
            }
            let passage = Passage { text: inside, syntax: Syntax::Json };
            let excerpt =
                passage.excerpt(self.job, &hits, value.start() + 1, budget - self.job.tokens(1))?;
            Some([b"\"", &excerpt.text[..], b"\""].concat())
        })?;
        Some(Piece { price: self.job.price(&text), text, is_whole: false, shown: 0 })
    }

    /// A string that holds JSON or a log, shortened as that input would be, and quoted again.
    fn as_document(&self, inside: &[u8], budget: Cost, place: &Place) -> Option<Vec<u8>> {
        if inside.len() > LONGEST_DECODED || budget < self.job.tokens(80) {
            return None;
        }
        let head = &inside[..inside.len().min(4096)];
        let holds_json = [&b"{\\\""[..], b"{\\n", b"{\\r"]
            .iter()
            .any(|opening| memmem::find(&head[..head.len().min(256)], opening).is_some())
            || head.starts_with(b"[");
        let is_log = memmem::find_iter(head, b"\\n").count() >= (head.len() / 256).max(12)
            && budget >= self.job.tokens(200);
        if !holds_json && !is_log {
            return None;
        }
        let measure = |text: &[u8]| self.job.price(&quote(text));
        // Each string level multiplies the attempts, so it counts for several.
        let place = Place { level: place.level + 4, is_inline: true, path: place.path.clone() };
        let target = Target {
            budget,
            first_try: budget * 7 / 8,
            measure: &measure,
            place,
            hint: None,
            takes_text: is_log,
        };
        let outcome = shorten(self.job, &unescape(inside), None, &target).ok()?;
        Some(quote(&outcome.text?))
    }
}
