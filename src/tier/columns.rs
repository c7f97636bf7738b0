//! Chooses, from a sample, which fields identify an item and in what order the rest earn a place.

use std::cmp::Reverse;

use super::Item;
use super::fields::{Field, Fields, Step};
use super::names::Name;
use super::patterns::Wish;
use super::profile::{Content, Profile};
use crate::rank::Query;
use crate::rank::letters::words;
use crate::scan::{Json, Type};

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

/// The columns of a list. The roles are places in `all`.
pub struct Columns {
    /// Best first, whatever their roles.
    pub all: Vec<Column>,
    /// It depends on the list alone, so that a model can ask for an item by it later.
    pub id: Option<usize>,
    pub label: Option<usize>,
    pub status: Option<usize>,
    pub date: Option<usize>,
    /// Those that the query names, best first.
    pub named: Vec<usize>,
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
            let ranks = all
                .iter()
                .enumerate()
                .map(|(place, column)| (rank(place, column), Reverse(column.field), place));
            ranks.max().filter(|&(rank, ..)| rank > 0).map(|(.., place)| place)
        };
        let id = best(&|_, column| if self.is_keyed { 0 } else { self.id_rank(column) });
        let label = best(&|place, column| {
            if Some(place) == id { 0 } else { self.label_rank(column, id.map(|id| &all[id])) }
        });
        let shallow = |column: &Column| 100 - 15 * self.profile(column).depth;
        let status = best(&|_, column| {
            let least = if self.profile(column).distinct > 1 { 60 } else { 80 };
            let is_useful =
                column.status >= least && self.is_usual(column) && self.is_single(column);
            i64::from(is_useful)
                * (column.status + shallow(column) - 100 - 30 * i64::from(column.looks_constant))
        });
        let date = best(&|_, column| {
            let is_stamp = column.content == Content::Integer && self.field(column).name.is_date;
            let is_date = (column.content == Content::Date || is_stamp) && !column.looks_constant;
            i64::from(is_date && self.is_usual(column) && self.is_single(column)) * shallow(column)
        });
        let (mut named, mut covered) = (Vec::new(), 0);
        while named.len() < 3
            && let Some(place) = best(&|_, column| self.naming(column, !covered))
        {
            let profile = self.profile(&all[place]);
            covered |= profile.terms | profile.terms_above;
            named.push(place);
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
        self.profile(column).filled * 4 >= self.sampled()
    }

    /// It mostly has one value in an item, and so can speak for that item.
    fn is_single(&self, column: &Column) -> bool {
        self.profile(column).several * 3 <= self.profile(column).present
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
            && profile.mean_bytes() <= 32
            && (profile.distinct <= 2 || profile.distinct * 2 <= profile.present);
        let names_a_status =
            matches!(&field.key.to_ascii_lowercase()[..], b"name" | b"code" | b"value");
        let status =
            if names_a_status { self.owner(field).name.status - 10 } else { field.name.status };
        // A flag that merely ends in such a word, like `is_quote_status`, is no status.
        let status = if content == Content::Flag && field.name.words > 2 { 0 } else { status };
        let is_short = profile.mean_bytes() <= 32 && content != Content::Container;
        let status =
            if is_categorical || is_short && profile.distinct <= 6 { status.max(0) } else { 0 };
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
            Content::Useless => -150,
            Content::Url => -50,
            Content::Container => -30,
            Content::Token if profile.mean_bytes() > 20 && id == 0 => -15,
            Content::Flag => -10,
            _ => 0,
        };
        let is_repeated_text = profile.mean_bytes() > 32 && profile.distinct * 3 <= profile.present;
        let is_asked_for = profile.terms | profile.terms_above != 0 || profile.holds_match;
        100 + by_content + id.max(label).max(column.status) / 3
            - 15 * profile.depth
            - profile.mean_bytes().min(80) / 4
            - 80 * (self.sampled() - profile.filled) / self.sampled()
            - 45 * i64::from(profile.distinct == 1)
            - 25 * i64::from(!self.is_single(column))
            - 30 * i64::from(is_repeated_text)
            + 30 * i64::from(is_asked_for)
    }

    fn id_rank(&self, column: &Column) -> i64 {
        let (field, profile) = (self.field(column), self.profile(column));
        let by_content = match column.content {
            Content::Token => 20,
            Content::Integer if field.step == Step::Position => 21,
            Content::Integer => 0,
            Content::Prose if field.name.id > 0 => 0,
            Content::Url => 10,
            _ => return 0,
        };
        let is_varied =
            profile.distinct > 1 && (profile.distinct * 3 > profile.present || field.name.id >= 80);
        let is_plausible =
            is_varied && profile.filled * 2 >= self.sampled() && self.is_single(column);
        if !is_plausible || profile.mean_bytes() > 160 || field.name.id.max(by_content) == 0 {
            return 0;
        }
        // Such a number costs as much as a name, and says less.
        let is_long_number = matches!(column.content, Content::Integer | Content::Token)
            && profile.mean_bytes() >= 14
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
        let belongs = (14 * is_of(self.owner(field).key)).max(8 * is_of(self.list_key));
        30 + field.name.id.max(by_content) + belongs
            - 12 * i64::from(is_long_number)
            - 15 * profile.depth
            - profile.mean_bytes() / 8
            - 20 * i64::from(profile.distinct < profile.present)
            - 30 * (profile.present - profile.distinct) / profile.present
            - 30 * (self.sampled() - profile.filled) / self.sampled()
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
        field.name.label.max(30 * i64::from(is_prose && profile.mean_bytes() <= 300))
            + 5 * i64::from(is_prose)
            - 22 * profile.depth
            - 20 * (profile.present - profile.distinct) / profile.present
            - if speaks { 45 } else { 10 }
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
            Content::Url | Content::Useless if unmatched > 0 || own == 0 => -25,
            Content::Container if !field.children.is_empty() => -25,
            _ => 0,
        };
        40 * count(own) + 28 * count(above) - 15 * count(own & implied) - 5 * count(above & implied)
            + 5 * count((own | above) & plural)
            + by_content
            + field.name.label / 20
            - 14 * unmatched
            - 3 * profile.depth
            + 12 * profile.distinct / profile.present
            - 15 * i64::from(column.looks_constant)
            - i64::from(!self.is_single(column))
                * if above == 0 && unmatched == 0 { 15 } else { 30 }
            - 16
    }
}

fn without_id(word: &[u8]) -> Option<&[u8]> {
    let (stem, ending) = word.split_last_chunk::<2>()?;
    ending.eq_ignore_ascii_case(b"id").then_some(stem)
}
