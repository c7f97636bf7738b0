//! Gives columns their roles: which identifies an item, which describes it, and which were asked for.
//!
//! Each role has a function that ranks a column for it. The best rank wins, if it is above zero.

use std::cmp::Reverse;

use super::Sample;
use super::columns::{Column, ColumnId};
use super::fields::{ROOT, Step};
use super::profile::Content;
use crate::rank::Query;
use crate::rules::roles as rules;
use crate::strings::letters::words;

/// A request for the items at one end of a column's order.
#[derive(Clone, Copy)]
pub struct Sorting {
    pub column: ColumnId,
    pub is_greatest: bool,
    /// How many of them are worth showing.
    pub count: usize,
}

pub struct Roles {
    /// It depends on the list alone, so that a model can ask for an item by it later.
    pub id: Option<ColumnId>,
    /// It tells a reader what the item is.
    pub label: Option<ColumnId>,
    /// They sort items into a few kinds, best first.
    pub statuses: Vec<ColumnId>,
    pub date: Option<ColumnId>,
    /// Those that the query names, best first.
    pub named: Vec<ColumnId>,
    /// What a question for the largest or the newest may mean, likeliest first.
    pub sortings: Vec<Sorting>,
}

impl Roles {
    pub fn new(sample: &Sample<'_>, columns: &[Column], query: &Query) -> Self {
        let judge = Judge { sample, query };
        // Ties go to the field that comes first, which neither the query nor the options can move.
        let ranked = |rank: &dyn Fn(&Column) -> i64| {
            let mut ranks: Vec<_> = (0..columns.len()).map(|at| (rank(&columns[at]), at)).collect();
            ranks.retain(|&(rank, _)| rank > 0);
            ranks.sort_by_key(|&(rank, at)| (Reverse(rank), columns[at].field));
            ranks.into_iter().map(|(_, at)| at)
        };
        let id = ranked(&|column| judge.id_rank(column)).next();
        // What "slowest" implies is a column to sort by, and only one of those is meant.
        let for_sorting = query.bits(|term| term.implied && term.sorts);
        let (mut named, mut covered) = (Vec::new(), sample.list_terms | for_sorting);
        while named.len() < rules::NAMED_COUNT
            && let Some(column) = ranked(&|column| judge.naming(column, !covered)).next()
        {
            covered |= columns[column].profile.terms | columns[column].profile.terms_above;
            named.push(column);
        }
        let mut ordered: Vec<ColumnId> = ranked(&|column| judge.sorting_rank(column))
            .filter(|&it| id != Some(it) || columns[it].is_time)
            .collect();
        // There is no need to guess if the query names a column.
        let is_named = |column: &ColumnId| columns[*column].profile.terms & !sample.list_terms != 0;
        if ordered.first().is_some_and(is_named) {
            ordered.retain(is_named);
        }
        ordered.truncate(rules::SORTED_COUNT);
        Self {
            id,
            label: ranked(&|column| judge.label_rank(column, id.map(|id| &columns[id]))).next(),
            statuses: ranked(&|column| judge.status_rank(column))
                .take(rules::STATUS_COUNT)
                .collect(),
            date: ranked(&|column| judge.date_rank(column)).next(),
            named,
            sortings: sortings(query, ordered.into_iter()),
        }
    }
}

/// Many items by the likeliest column, and a few by the others. One comes from the far end too,
/// since words can turn an order round: what has gone longest without a push has the least date.
fn sortings(query: &Query, columns: impl Iterator<Item = ColumnId>) -> Vec<Sorting> {
    let Some(extreme) = query.extreme else { return Vec::new() };
    let many = if extreme.has_limit {
        rules::PAST_LIMIT_ITEMS
    } else {
        rules::EXTREME_ITEMS.max(query.count)
    };
    let sorting = |(rank, column)| {
        let count = if rank == 0 { many } else { rules::OTHER_EXTREME_ITEMS };
        Sorting { column, is_greatest: extreme.is_greatest, count }
    };
    let mut all: Vec<Sorting> = columns.enumerate().map(sorting).collect();
    let far_end = |first: &Sorting| Sorting { is_greatest: !first.is_greatest, count: 1, ..*first };
    all.extend(all.first().map(far_end));
    all
}

struct Judge<'a> {
    sample: &'a Sample<'a>,
    query: &'a Query,
}

impl Judge<'_> {
    /// At least half of the items have one value in it.
    fn speaks_for_items(&self, column: &Column) -> bool {
        column.field != ROOT
            && column.profile.filled * 2 >= self.sample.records
            && column.is_single()
    }

    /// `penalty` in proportion to the items that have no value in a column.
    fn for_gaps(&self, column: &Column, penalty: i64) -> i64 {
        penalty * (self.sample.records - column.profile.filled).max(0) / self.sample.records
    }

    fn id_rank(&self, column: &Column) -> i64 {
        let (Column { name, profile, content, .. }, sample) = (column, self.sample);
        let by_content = match content {
            Content::Token if !column.is_amount => rules::ID_WORD_RANK,
            // The first of a row's numbers is its time or its key.
            Content::Integer if sample.fields.all[column.field].step == Step::Position(0) => {
                rules::ID_WORD_RANK + 1
            }
            Content::Integer | Content::Token | Content::Prose => 0,
            Content::Url => rules::ID_WORD_RANK / 2,
            _ => return 0,
        };
        let is_varied = profile.distinct > 1
            && (profile.distinct * 3 > profile.present || name.id >= rules::ID_SURE_RANK);
        let is_plausible = is_varied && self.speaks_for_items(column) && !sample.is_keyed;
        if !is_plausible || profile.mean_bytes() > rules::ID_LONGEST || name.id.max(by_content) == 0
        {
            return 0;
        }
        let is_long_number = profile.mean_bytes() >= rules::ID_LONG_NUMBER_LENGTH
            && sample.json.inside(profile.example).iter().all(u8::is_ascii_digit);
        let key = sample.fields.all[column.field].key;
        let belongs = |owner: &[u8], bonus: i64| bonus * i64::from(is_named_after(key, owner));
        rules::ID_BASE
            + name.id.max(by_content)
            + belongs(sample.fields.owner(column.field).key, rules::ID_OF_OWNER_BONUS)
                .max(belongs(sample.list_key, rules::ID_OF_LIST_BONUS))
            - rules::ID_LONG_NUMBER_PENALTY * i64::from(is_long_number)
            - rules::DEPTH_PENALTY * profile.depth
            - profile.mean_bytes() / rules::ID_LENGTH_DIVISOR
            - rules::ID_REPEAT_PENALTY * i64::from(profile.distinct < profile.present)
            - rules::ID_GAP_PENALTY * (profile.present - profile.distinct) / profile.present
            - self.for_gaps(column, rules::ID_GAP_PENALTY)
    }

    fn label_rank(&self, column: &Column, id: Option<&Column>) -> i64 {
        let (Column { name, profile, .. }, json) = (column, self.sample.json);
        let is_prose = column.content == Content::Prose;
        let is_text = is_prose || column.content == Content::Token;
        // A name such as `t1_c364vol` only wraps its id, while `job-7` says what the item is.
        let repeats = |id: &Column| {
            let (own, id) = (json.inside(profile.example), json.inside(id.profile.example));
            id.ends_with(own) || !is_prose && own.ends_with(id) && id.len() * 3 >= own.len() * 2
        };
        if !is_text
            || !self.speaks_for_items(column)
            || profile.distinct < 2
            || id.is_some_and(repeats)
        {
            return 0;
        }
        // An id that is a name already tells a reader something; a number or hash does not.
        let id_speaks = self.sample.is_keyed
            || id.is_some_and(|id| id.is_unique && (id.name.label > 0 || id.name.is_path));
        let is_brief = is_prose && profile.mean_bytes() <= rules::LABEL_LONGEST;
        name.label.max(rules::LABEL_PROSE_RANK * i64::from(is_brief))
            + rules::LABEL_PROSE_BONUS * i64::from(is_prose)
            - rules::LABEL_DEPTH_PENALTY * profile.depth
            - rules::LABEL_REPEAT_PENALTY * (profile.present - profile.distinct) / profile.present
            - self.for_gaps(column, rules::LABEL_GAP_PENALTY)
            - if id_speaks { rules::LABEL_LEAST_BESIDE_NAME } else { rules::LABEL_LEAST }
    }

    fn status_rank(&self, column: &Column) -> i64 {
        let varies = column.profile.distinct > 1 && column.status >= rules::CATEGORY_RANK;
        i64::from((varies || column.is_verdict()) && self.speaks_for_items(column))
            * (column.status
                - rules::DEPTH_PENALTY * column.profile.depth
                - rules::CONSTANT_STATUS_PENALTY * i64::from(column.looks_constant))
    }

    fn date_rank(&self, column: &Column) -> i64 {
        i64::from(column.is_time && !column.looks_constant && self.speaks_for_items(column))
            * (100 - rules::DEPTH_PENALTY * column.profile.depth)
    }

    /// How well the query's terms among `open` name a column.
    fn naming(&self, column: &Column, open: u32) -> i64 {
        let Column { name, profile, .. } = column;
        let (own, above) = (profile.terms & open, profile.terms_above & open & !profile.terms);
        let stands_for_owner = name.label.max(name.id) > 0;
        if own == 0 && (above == 0 || !stands_for_owner) || profile.filled * 4 < self.sample.records
        {
            return 0;
        }
        let count = |terms: u32| i64::from(terms.count_ones());
        let implied = self.query.bits(|term| term.implied || term.weak);
        let unmatched = if own == 0 { 0 } else { (name.words - count(profile.terms)).max(0) };
        let is_indirect = match column.content {
            Content::Url | Content::Useless => unmatched > 0 || own == 0,
            Content::Container => !self.sample.fields.all[column.field].children.is_empty(),
            _ => false,
        };
        let is_loose = above != 0 || unmatched > 0;
        rules::NAMED_KEY_BONUS * count(own) + rules::NAMED_OWNER_BONUS * count(above)
            - rules::NAMED_IMPLIED_KEY_PENALTY * count(own & implied)
            - rules::NAMED_IMPLIED_OWNER_PENALTY * count(above & implied)
            + rules::NAMED_PLURAL_BONUS * count((own | above) & self.query.bits(|term| term.plural))
            - rules::NAMED_INDIRECT_PENALTY * i64::from(is_indirect)
            + name.label / rules::NAMED_LABEL_DIVISOR
            - rules::NAMED_EXTRA_WORD_PENALTY * unmatched
            - rules::NAMED_DEPTH_PENALTY * profile.depth
            + rules::NAMED_VARIETY_BONUS * profile.distinct / profile.present
            - rules::NAMED_CONSTANT_PENALTY * i64::from(column.looks_constant)
            - rules::NAMED_SEVERAL_PENALTY
                * i64::from(!column.is_single())
                * (1 + i64::from(is_loose))
            - rules::NAMED_LEAST
    }

    /// How likely it is that a question for the largest or the newest means this column. One that
    /// the question does not name is a guess, which a long message is too vague to justify.
    fn sorting_rank(&self, column: &Column) -> i64 {
        let Some(extreme) = self.query.extreme else { return 0 };
        let terms = column.profile.terms & !self.sample.list_terms;
        let said = terms & !self.query.bits(|term| term.implied);
        // A word of time implies only such amounts as a year.
        let is_of_the_kind = if extreme.is_time {
            column.is_time
                || column.is_amount
                    && terms & self.query.bits(|term| term.implied && term.sorts) != 0
        } else {
            column.is_amount
        };
        let may_be_meant =
            column.is_time || !extreme.is_time && column.has_a_size && !column.is_opaque;
        let is_guess = !column.looks_constant && self.query.length <= rules::SHORT_QUERY_COUNT;
        // Every series runs to about the same time, which so tells none of them apart.
        let is_a_clock = column.is_time && column.is_repeated && column.is_keyless;
        if is_a_clock
            || !(is_of_the_kind && (is_guess || terms != 0)
                || may_be_meant && (said != 0 || !column.is_time && terms != 0))
        {
            return 0;
        }
        column.priority.max(1)
            + rules::SORTED_VARIETY_BONUS * column.profile.distinct / column.profile.present
            + rules::SORTED_BONUS
                * (i64::from(is_of_the_kind) + i64::from(terms != 0) + i64::from(said != 0))
    }
}

/// Whether a key opens with the name of its owner, as `jobId` and `jobid` do under `jobs`.
fn is_named_after(key: &[u8], owner: &[u8]) -> bool {
    let mut own = words(key);
    let (first, has_more) = (own.next().unwrap_or_default(), own.next().is_some());
    let ((first, true) | ([first @ .., b'i' | b'I', b'd' | b'D'], false)) = (first, has_more)
    else {
        return false;
    };
    let opens =
        |word: &[u8]| word.get(..first.len()).is_some_and(|it| it.eq_ignore_ascii_case(first));
    first.len() > 2 && words(owner).any(opens)
}
