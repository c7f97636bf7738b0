//! Gives columns their roles: the id, the label, the status and the date.
//!
//! Each role has a function that ranks a column for it. The best rank wins, if it is above zero.

use std::cmp::Reverse;

use super::Sample;
use super::columns::{Column, ColumnId};
use super::fields::{ROOT, Step};
use super::profile::Content;
use crate::rules::roles as rules;
use crate::strings::letters::words;

pub struct Roles {
    /// It depends on the list alone, so that a model can ask for an item by it later.
    pub id: Option<ColumnId>,
    /// It tells a reader what the item is.
    pub label: Option<ColumnId>,
    /// They sort items into a few kinds, best first.
    pub statuses: Vec<ColumnId>,
    pub date: Option<ColumnId>,
}

impl Roles {
    pub fn new(sample: &Sample<'_>, columns: &[Column]) -> Self {
        let judge = Judge { sample };
        // Ties go to the field that comes first, which neither the query nor the options can move.
        let ranked = |rank: &dyn Fn(&Column) -> i64| {
            let mut ranks: Vec<_> = (0..columns.len()).map(|at| (rank(&columns[at]), at)).collect();
            ranks.retain(|&(rank, _)| rank > 0);
            ranks.sort_by_key(|&(rank, at)| (Reverse(rank), columns[at].field));
            ranks.into_iter().map(|(_, at)| at)
        };
        let id = ranked(&|column| judge.id_rank(column)).next();
        Self {
            id,
            label: ranked(&|column| judge.label_rank(column, id.map(|id| &columns[id]))).next(),
            statuses: ranked(&|column| judge.status_rank(column))
                .take(rules::STATUS_COUNT)
                .collect(),
            date: ranked(&|column| judge.date_rank(column)).next(),
        }
    }

    /// The id and the label.
    pub fn identity(&self) -> impl Iterator<Item = ColumnId> + Clone + use<> {
        self.id.into_iter().chain(self.label)
    }
}

struct Judge<'a> {
    sample: &'a Sample<'a>,
}

impl Judge<'_> {
    /// At least half of the items have one value in it.
    fn speaks_for_items(&self, column: &Column) -> bool {
        column.field != ROOT
            && column.profile.filled * 2 >= self.sample.records
            && column.is_single()
            && !column.is_secret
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
