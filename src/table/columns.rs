//! Which of a list's fields can be columns, and how much each would tell a reader.
//!
//! A rule on the order of columns is one more term in [`Column::priority`].

use super::Sample;
use super::fields::{Field, Fields, ROOT, Step};
use super::profile::{Content, Profile};
use crate::paths::Wish;
use crate::rules::column as rules;
use crate::scan::Type;
use crate::strings::Name;
use crate::values::{Kind, Typing};

/// No number, amount or time is longer.
const LONGEST_TYPED: usize = 48;

/// A column's index among its table's columns.
pub type ColumnId = usize;

/// A field that can be a column, and what the sample shows of it.
#[derive(Clone, Copy)]
#[allow(clippy::struct_excessive_bools, reason = "independent findings, not a state")]
pub struct Column {
    pub field: usize,
    pub name: Name,
    pub profile: Profile,
    pub content: Content,
    /// How much it looks like a status, from 0 to 100.
    pub status: i64,
    /// It may have several values in one item.
    pub is_repeated: bool,
    /// It has no key: it is the item itself, a position in it, or the points of a series.
    pub is_keyless: bool,
    /// It had one value throughout the sample.
    pub looks_constant: bool,
    /// It had few values in the sample, so that one more would be news.
    pub is_categorical: bool,
    /// No two items of the sample shared a value.
    pub is_unique: bool,
    /// What one value suggests. Only all of them can say for sure, which the census asks.
    pub kind: Kind,
    pub is_time: bool,
    /// It holds numbers that measure something, and are no ids or codes.
    pub is_amount: bool,
    /// A redactor knows a secret by its key, so it is shown only beside that.
    pub is_secret: bool,
    /// It holds ids or hashes, which mean nothing to a reader.
    pub is_opaque: bool,
    pub wish: Wish,
    /// Around 100 for a good column, and below 30 for one that is rarely of use.
    pub priority: i64,
}

impl Column {
    /// The column for a field, unless the fields inside it are better ones.
    pub fn new(sample: &Sample<'_>, id: usize) -> Option<Self> {
        let Sample { json, fields, profiles, records, .. } = sample;
        let (field, profile) = (&fields.all[id], profiles[id]);
        let is_regular = |&child: &usize| profiles[child].present * 2 > profile.filled;
        let is_object = json.type_of(profile.example) == Type::Object;
        let has_pairs = field.children.first().is_some_and(|&it| fields.all[it].step == Step::Pair);
        let only_leads_on =
            matches!(field.step, Step::Root | Step::Each) && json.is_container(profile.example);
        let is_redundant = sample.repeats_the_key(&profile) && field.path.wish != Wish::Keep;
        if only_leads_on
            || is_redundant
            || (is_object || has_pairs) && field.children.iter().any(is_regular)
        {
            return None;
        }
        let (name, example) = (field.name, json.inside(profile.example));
        let content = match Content::of(*json, profile.example, name.is_atomic) {
            Content::Token if profile.spaced * 4 > profile.filled && !name.is_atomic => {
                Content::Prose
            }
            content => content,
        };
        let is_short = profile.mean_bytes() <= rules::SHORT_LENGTH && content != Content::Container;
        let is_categorical = is_short && profile.distinct <= (profile.present / 2).max(2);
        // A flag that merely ends in such a word, like `is_quote_status`, is no status.
        let may_be_status = (is_categorical
            || is_short && profile.distinct <= rules::STATUS_VALUES)
            && !(content == Content::Flag && name.words > 2);
        let status = if may_be_status { status_rank(fields, id) } else { 0 };
        let kind = likely_kind(field, json.bytes(profile.example));
        let is_time = content == Content::Date || kind == Kind::Time;
        let is_hash = content == Content::Token
            && profile.mean_bytes() > rules::OPAQUE_LENGTH
            && example.iter().filter(|byte| byte.is_ascii_digit()).count() * 4 > example.len();
        let mut column = Self {
            field: id,
            name,
            profile,
            content,
            status,
            is_repeated: field.is_repeated,
            is_keyless: !matches!(field.step, Step::Key | Step::Pair),
            looks_constant: profile.distinct == 1
                && profile.present == *records
                && !field.is_repeated,
            is_categorical: is_categorical || status > 0,
            is_unique: profile.distinct == profile.present && profile.filled == *records,
            is_time,
            kind,
            is_amount: matches!(kind, Kind::Number | Kind::Clock) && name.id == 0 && status == 0,
            is_secret: field.is_secret,
            is_opaque: !is_time && !name.is_path && (is_hash || name.is_atomic && name.label == 0),
            wish: match field.path.wish {
                Wish::Keep if !field.children.is_empty() && !is_object => Wish::None,
                wish => wish,
            },
            priority: 0,
        };
        column.priority = column.priority(*records);
        Some(column)
    }

    /// Fields that tell items apart, and are shallow and cheap, come first. Links, opaque values,
    /// and fields that are mostly empty or all the same come last.
    fn priority(&self, records: i64) -> i64 {
        let Self { name, profile, .. } = self;
        let by_content = match self.content {
            Content::Useless => -rules::USELESS_PENALTY,
            Content::Url => -rules::URL_PENALTY,
            _ if self.is_opaque => -rules::OPAQUE_PENALTY,
            Content::Container => -rules::CONTAINER_PENALTY,
            Content::Flag => -rules::FLAG_PENALTY,
            _ => name.id.max(name.label).max(self.status) / rules::NAME_DIVISOR,
        };
        let is_boilerplate =
            profile.mean_bytes() > rules::SHORT_LENGTH && profile.distinct * 3 <= profile.present;
        let is_asked_for = profile.terms | profile.terms_above != 0 || profile.holds_match;
        100 + by_content
            - rules::DEPTH_PENALTY * profile.depth
            - (profile.mean_bytes() / rules::LENGTH_DIVISOR).min(rules::MOST_LENGTH_PENALTY)
            - rules::EMPTY_PENALTY * (records - profile.filled).max(0) / records
            - rules::CONSTANT_PENALTY * i64::from(profile.distinct == 1)
            - rules::SEVERAL_PENALTY * i64::from(!self.is_single())
            - rules::BOILERPLATE_PENALTY * i64::from(is_boilerplate)
            + rules::ASKED_BONUS * i64::from(is_asked_for)
    }

    /// It mostly has one value in an item, and so can speak for that item.
    pub fn is_single(&self) -> bool {
        self.profile.several * 3 <= self.profile.present && !self.profile.is_in_a_long_list
    }

    /// It is a status that says whether its item is well, as `state` does and `type` does not.
    pub fn is_verdict(&self) -> bool {
        self.status >= rules::VERDICT_RANK
    }
}

fn likely_kind(field: &Field<'_>, example: &[u8]) -> Kind {
    if matches!(example[0], b'[' | b'{') || example.len() > LONGEST_TYPED {
        return Kind::Text;
    }
    // A key says what numbers are, and costs more to read than most values do.
    let has_digit = example.iter().any(u8::is_ascii_digit);
    let mut typing = if has_digit { Typing::new(field.typing_key()) } else { Typing::default() };
    typing.add(example);
    typing.likely_kind()
}

/// A key such as `code` is a status if the object that holds it is named like one.
fn status_rank(fields: &Fields<'_>, id: usize) -> i64 {
    let field = &fields.all[id];
    if id != ROOT && rules::in_status_parts(&field.key.to_ascii_lowercase()) {
        fields.owner(id).name.status
    } else {
        field.name.status
    }
}
