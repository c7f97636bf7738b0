//! Chooses, from a sample, which fields identify an item and in what order the rest earn a place.

use crate::rules::column as rules;
use std::cmp::Reverse;

use super::Item;
use super::fields::{Field, Fields, Step};
use super::profile::{Content, Profile};
use crate::paths::Wish;
use crate::rank::Query;
use crate::scan::{Json, Type};
use crate::strings::Name;
use crate::strings::letters::words;

/// A column's index in [`Columns::all`].
pub type ColumnId = usize;

/// A field that can be a column.
#[derive(Clone, Copy)]
#[allow(clippy::struct_excessive_bools, reason = "independent findings, not a state")]
pub struct Column {
    pub field: usize,
    pub content: Content,
    /// How much it looks like a status, from 0 to 100.
    pub status: i64,
    /// It had one value throughout the sample.
    pub looks_constant: bool,
    /// It had few values in the sample, so that one more would be news.
    pub is_categorical: bool,
    /// No two items of the sample shared a value.
    pub is_unique: bool,
    pub is_kept: bool,
    /// Around 100 for a good column, and below 30 for one that is rarely of use.
    pub priority: i64,
}

/// Whether a status of this rank says if its item is well, as `state` does and `type` does not.
pub fn is_verdict(status: i64) -> bool {
    status >= rules::VERDICT_RANK
}

/// The columns of a list.
pub struct Columns {
    /// Best first, whatever their roles.
    pub all: Vec<Column>,
    /// It depends on the list alone, so that a model can ask for an item by it later.
    pub id: Option<ColumnId>,
    pub label: Option<ColumnId>,
    pub status: Option<ColumnId>,
    pub date: Option<ColumnId>,
    /// Those that the query names, best first.
    pub named: Vec<ColumnId>,
}

pub struct Chooser<'a> {
    pub json: Json<'a>,
    pub fields: &'a Fields<'a>,
    pub sample: &'a [Item],
    pub profiles: &'a [Profile],
    /// The list's own key: `jobs` makes `jobId` a better id than `roleId`.
    pub list_key: &'a [u8],
    /// The query's terms in that key. They say what the items are, not which field is wanted.
    pub list_terms: u32,
    /// How many items of the sample have fields.
    pub records: i64,
    /// The items have keys, which are their ids.
    pub is_keyed: bool,
    pub query: &'a Query,
}

impl Chooser<'_> {
    pub fn choose(&self) -> Columns {
        let mut all: Vec<Column> =
            (1..self.fields.all.len()).filter_map(|id| self.column(id)).collect();
        all.sort_by_key(|column| Reverse(column.priority));
        // Ties go to the field that comes first, which neither the query nor the options can move.
        let best = |rank: &dyn Fn(usize, &Column) -> i64| {
            let ranks = all.iter().enumerate().map(|(column_id, column)| {
                (rank(column_id, column), Reverse(column.field), column_id)
            });
            ranks.max().filter(|&(rank, ..)| rank > 0).map(|(.., column_id)| column_id)
        };
        let id = best(&|_, column| if self.is_keyed { 0 } else { self.id_rank(column) });
        let label = best(&|column_id, column| {
            if Some(column_id) == id { 0 } else { self.label_rank(column, id.map(|id| &all[id])) }
        });
        let shallow = |column: &Column| 100 - rules::DEPTH_PENALTY * self.profile(column).depth;
        let status = best(&|_, column| {
            let least = if self.profile(column).distinct > 1 {
                rules::CATEGORY_RANK
            } else {
                rules::VERDICT_RANK
            };
            let is_useful =
                column.status >= least && self.is_usual(column) && self.is_single(column);
            i64::from(is_useful)
                * (column.status + shallow(column)
                    - 100
                    - rules::CONSTANT_STATUS_PENALTY * i64::from(column.looks_constant))
        });
        let date = best(&|_, column| {
            let is_stamp = column.content == Content::Integer && self.field(column).name.is_date;
            let is_date = (column.content == Content::Date || is_stamp) && !column.looks_constant;
            i64::from(is_date && self.is_usual(column) && self.is_single(column)) * shallow(column)
        });
        let (mut named, mut covered) = (Vec::new(), 0);
        while named.len() < rules::NAMED_COUNT
            && let Some(column_id) = best(&|_, column| self.naming(column, !covered))
        {
            let profile = self.profile(&all[column_id]);
            covered |= profile.terms | profile.terms_above;
            named.push(column_id);
        }
        Columns { all, id, label, status, date, named }
    }

    fn field(&self, column: &Column) -> &Field<'_> {
        &self.fields.all[column.field]
    }

    fn profile(&self, column: &Column) -> &Profile {
        &self.profiles[column.field]
    }

    fn sampled(&self) -> i64 {
        self.records.max(1)
    }

    /// At least a quarter of the items have a value in it.
    fn is_usual(&self, column: &Column) -> bool {
        self.profile(column).filled * rules::USUAL_DIVISOR >= self.sampled()
    }

    /// It mostly has one value in an item, and so can speak for that item.
    fn is_single(&self, column: &Column) -> bool {
        self.profile(column).several * rules::SINGLE_DIVISOR <= self.profile(column).present
    }

    /// The nearest field above that has a key.
    fn owner(&self, field: &Field<'_>) -> &Field<'_> {
        let parent = &self.fields.all[field.parent];
        if parent.step == Step::Each { &self.fields.all[parent.parent] } else { parent }
    }

    fn repeats_the_key(&self, profile: &Profile) -> bool {
        let is_key = |item: &Item| {
            item.value().range().contains(&profile.example.start())
                && self.json.key(item.child) == self.json.inside(profile.example)
        };
        self.is_keyed && profile.distinct == self.sampled() && self.sample.iter().any(is_key)
    }

    fn column(&self, id: usize) -> Option<Column> {
        let (field, profile) = (&self.fields.all[id], &self.profiles[id]);
        let is_regular = |&child: &usize| self.profiles[child].present * 2 > profile.filled;
        let is_object = self.json.type_of(profile.example) == Type::Object;
        let is_record = is_object
            || field
                .children
                .first()
                .is_some_and(|&first| self.fields.all[first].step == Step::Pair);
        if field.step == Step::Each || is_record && field.children.iter().any(is_regular) {
            return None;
        }
        if self.repeats_the_key(profile) && field.path.wish != Wish::Keep {
            return None;
        }
        let content = match Content::of(self.json, profile.example, field.name.is_atomic) {
            Content::Token if profile.spaced * 4 > profile.filled && !field.name.is_atomic => {
                Content::Prose
            }
            content => content,
        };
        let is_categorical = content != Content::Container
            && profile.mean_bytes() <= rules::SHORT_LENGTH
            && (profile.distinct <= 2 || profile.distinct * 2 <= profile.present);
        let names_a_status = rules::in_status_parts(&field.key.to_ascii_lowercase());
        let status = if names_a_status {
            self.owner(field).name.status - rules::STATUS_PART_PENALTY
        } else {
            field.name.status
        };
        // A flag that merely ends in such a word, like `is_quote_status`, is no status.
        let status = if content == Content::Flag && field.name.words > 2 { 0 } else { status };
        let is_short = profile.mean_bytes() <= rules::SHORT_LENGTH && content != Content::Container;
        let status = if is_categorical || is_short && profile.distinct <= rules::STATUS_VALUES {
            status.max(0)
        } else {
            0
        };
        let mut column = Column {
            field: id,
            content,
            status,
            looks_constant: profile.distinct == 1
                && profile.present == self.sampled()
                && !field.is_repeated,
            is_categorical: is_categorical || status > 0,
            is_unique: profile.distinct == profile.present && profile.filled == self.sampled(),
            is_kept: field.path.wish == Wish::Keep && (field.children.is_empty() || is_object),
            priority: 0,
        };
        column.priority = self.priority(&column);
        Some(column)
    }

    /// Distinguishing, shallow and cheap fields come first; links and repeated text come last.
    fn priority(&self, column: &Column) -> i64 {
        let (Name { id, label, .. }, profile) = (self.field(column).name, self.profile(column));
        let by_content = match column.content {
            Content::Useless => -rules::USELESS_PENALTY,
            Content::Url => -rules::URL_PENALTY,
            Content::Container => -rules::CONTAINER_PENALTY,
            Content::Token if profile.mean_bytes() > rules::OPAQUE_LENGTH && id == 0 => {
                -rules::OPAQUE_PENALTY
            }
            Content::Flag => -rules::FLAG_PENALTY,
            _ => 0,
        };
        let is_repeated_text =
            profile.mean_bytes() > rules::SHORT_LENGTH && profile.distinct * 3 <= profile.present;
        let is_asked_for = profile.terms | profile.terms_above != 0 || profile.holds_match;
        100 + by_content + id.max(label).max(column.status) / rules::NAME_DIVISOR
            - rules::DEPTH_PENALTY * profile.depth
            - profile.mean_bytes().min(80) / rules::LENGTH_DIVISOR
            - rules::EMPTY_PENALTY * (self.sampled() - profile.filled) / self.sampled()
            - rules::CONSTANT_PENALTY * i64::from(profile.distinct == 1)
            - rules::SEVERAL_PENALTY * i64::from(!self.is_single(column))
            - rules::REPEATED_TEXT_PENALTY * i64::from(is_repeated_text)
            + rules::ASKED_BONUS * i64::from(is_asked_for)
    }

    fn id_rank(&self, column: &Column) -> i64 {
        let (field, profile) = (self.field(column), self.profile(column));
        let by_content = match column.content {
            Content::Token => rules::ID_WORD_RANK,
            Content::Integer if field.step == Step::Position => rules::ID_POSITION_RANK,
            Content::Integer => 0,
            Content::Prose if field.name.id > 0 => 0,
            Content::Url => rules::ID_URL_RANK,
            _ => return 0,
        };
        let is_varied = profile.distinct > 1
            && (profile.distinct * 3 > profile.present || field.name.id >= rules::ID_SURE_RANK);
        let is_plausible =
            is_varied && profile.filled * 2 >= self.sampled() && self.is_single(column);
        if !is_plausible
            || profile.mean_bytes() > rules::ID_LONGEST
            || field.name.id.max(by_content) == 0
        {
            return 0;
        }
        // Such a number costs as much as a name, and says less.
        let is_long_number = matches!(column.content, Content::Integer | Content::Token)
            && profile.mean_bytes() >= rules::ID_LONG_NUMBER_LENGTH
            && self.json.inside(profile.example).iter().all(u8::is_ascii_digit);
        // `jobId` and `jobid` both open with the name of their owner.
        let first_word = words(field.key)
            .next()
            .and_then(|word| if field.name.words > 1 { Some(word) } else { without_id(word) })
            .filter(|word| word.len() > 2);
        let is_of = |owner: &[u8]| {
            let starts_with = |word: &[u8], start: &[u8]| {
                word.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start))
            };
            i64::from(
                first_word.is_some_and(|first| words(owner).any(|word| starts_with(word, first))),
            )
        };
        let belongs = (rules::ID_OF_OWNER_BONUS * is_of(self.owner(field).key))
            .max(rules::ID_OF_LIST_BONUS * is_of(self.list_key));
        rules::ID_BASE + field.name.id.max(by_content) + belongs
            - rules::ID_LONG_NUMBER_PENALTY * i64::from(is_long_number)
            - rules::DEPTH_PENALTY * profile.depth
            - profile.mean_bytes() / rules::ID_LENGTH_DIVISOR
            - rules::ID_REPEAT_PENALTY * i64::from(profile.distinct < profile.present)
            - rules::ID_GAP_PENALTY * (profile.present - profile.distinct) / profile.present
            - rules::ID_GAP_PENALTY * (self.sampled() - profile.filled) / self.sampled()
    }

    fn label_rank(&self, column: &Column, id: Option<&Column>) -> i64 {
        let (field, profile) = (self.field(column), self.profile(column));
        let is_text = matches!(column.content, Content::Prose | Content::Token);
        if !is_text || !self.is_usual(column) || !self.is_single(column) || profile.distinct < 2 {
            return 0;
        }
        let example = self.json.inside(profile.example);
        let is_prose = column.content == Content::Prose;
        // A name such as `t1_c364vol` only wraps its id, while `job-7` says what the item is.
        let wraps =
            |id: &[u8]| !is_prose && example.ends_with(id) && id.len() * 3 >= example.len() * 2;
        let repeats = |id: &[u8]| id.ends_with(example) || wraps(id);
        if id.is_some_and(|id| repeats(self.json.inside(self.profile(id).example))) {
            return 0;
        }
        // An id that is a name already tells a reader something; a number or hash does not.
        let speaks = self.is_keyed
            || id.is_some_and(|id| {
                id.is_unique && (self.field(id).name.label > 0 || self.field(id).name.is_path)
            });
        // The opening of a long text that nothing calls a label says less than a short field.
        field.name.label.max(
            rules::LABEL_PROSE_RANK
                * i64::from(is_prose && profile.mean_bytes() <= rules::LABEL_LONGEST),
        ) + rules::LABEL_PROSE_BONUS * i64::from(is_prose)
            - rules::LABEL_DEPTH_PENALTY * profile.depth
            - rules::LABEL_REPEAT_PENALTY * (profile.present - profile.distinct) / profile.present
            - if speaks { rules::LABEL_LEAST_BESIDE_NAME } else { rules::LABEL_LEAST }
    }

    /// How well the query's terms among `open` name a column; positive if they do.
    fn naming(&self, column: &Column, open: u32) -> i64 {
        let (field, profile) = (self.field(column), self.profile(column));
        let open = open & !self.list_terms;
        let (own, above) = (profile.terms & open, profile.terms_above & open & !profile.terms);
        let stands_for_owner = field.name.label.max(field.name.id) > 0;
        if own == 0 && (above == 0 || !stands_for_owner) || !self.is_usual(column) {
            return 0;
        }
        let count = |terms: u32| i64::from(terms.count_ones());
        let implied = self.query.bits(|term| term.implied);
        let plural = self.query.bits(|term| term.plural);
        let unmatched = if own == 0 { 0 } else { (field.name.words - count(profile.terms)).max(0) };
        let by_content = match column.content {
            Content::Url | Content::Useless if unmatched > 0 || own == 0 => {
                -rules::NAMED_INDIRECT_PENALTY
            }
            Content::Container if !field.children.is_empty() => -rules::NAMED_INDIRECT_PENALTY,
            _ => 0,
        };
        rules::NAMED_KEY_BONUS * count(own) + rules::NAMED_OWNER_BONUS * count(above)
            - rules::NAMED_IMPLIED_KEY_PENALTY * count(own & implied)
            - rules::NAMED_IMPLIED_OWNER_PENALTY * count(above & implied)
            + rules::NAMED_PLURAL_BONUS * count((own | above) & plural)
            + by_content
            + field.name.label / rules::NAMED_LABEL_DIVISOR
            - rules::NAMED_EXTRA_WORD_PENALTY * unmatched
            - rules::NAMED_DEPTH_PENALTY * profile.depth
            + rules::NAMED_VARIETY_BONUS * profile.distinct / profile.present
            - rules::NAMED_CONSTANT_PENALTY * i64::from(column.looks_constant)
            - i64::from(!self.is_single(column))
                * if above == 0 && unmatched == 0 {
                    rules::NAMED_SEVERAL_PENALTY
                } else {
                    rules::NAMED_LOOSE_SEVERAL_PENALTY
                }
            - rules::NAMED_LEAST
    }
}

fn without_id(word: &[u8]) -> Option<&[u8]> {
    let (stem, ending) = word.split_last_chunk::<2>()?;
    ending.eq_ignore_ascii_case(b"id").then_some(stem)
}
