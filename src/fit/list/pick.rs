//! Picks the items that must not be lost: those that the query is about, and the rare and failing.

use std::collections::HashMap;

use super::List;
use crate::fit::{Nesting, Piece};
use crate::job::{Cost, signed, unsigned};
use crate::lines::signature;
use crate::rank::Hit;
use crate::render::{Rows, Shown, Style, WIDE, Want};
use crate::rules::matches::LEAST_SCORE;
use crate::rules::pick as rules;
use crate::table::{Item, Match, Matches, changed_values, rare_values};

/// The most failing items that are compared.
const MOST_FAILING: usize = 200;
/// The most values that are pointed out in one item.
const MOST_IN_FOCUS: usize = 4;

pub struct Picks {
    /// Items that are whole or shrunk from inside: the related ones, and then those that failed.
    pub featured: Vec<(Item, Piece)>,
    /// How many of those are related.
    pub related: usize,
    /// Best first.
    pub notable: Vec<Notable>,
}

/// An item that gets a row for the sake of a value or two in it.
pub struct Notable {
    pub item: Item,
    pub focus: Vec<Want>,
    pub reason: Reason,
    /// It says that it failed, or that it is not well.
    pub has_failed: bool,
}

/// Why an item is notable, the strongest reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    /// The query matches it, or asks about a field in which it stands out.
    Asked,
    /// It failed, or changed.
    Failing,
    /// It is merely unusual.
    Rare,
}

struct Candidate {
    notable: Notable,
    /// How many earlier items are there for the very same thing.
    turn: usize,
    /// Lower is better.
    rank: i64,
}

impl Candidate {
    fn new(item: Item, focus: Vec<Want>, reason: Reason, turn: usize) -> Self {
        Self { notable: Notable { item, focus, reason, has_failed: false }, turn, rank: 0 }
    }
}

impl List<'_> {
    pub fn pick(&self, budget: Cost) -> Picks {
        let mut featured = self.fit_related_items(budget);
        let related = featured.len();
        let room = budget - featured.iter().map(|(_, piece)| piece.price).sum::<Cost>();
        let mut notable = self.notable_items(&featured, room);
        if !self.order.is_survey {
            featured.extend(self.fit_failed_items(&mut notable, room / rules::FAILURES_DIVISOR));
        }
        Picks { featured, related, notable }
    }

    /// Features the first items too, for `spare` in all. Says whether any of them fitted.
    pub fn feature_the_start(&self, picks: &mut Picks, spare: Cost) -> bool {
        let (table, before) = (&self.table, picks.featured.len());
        let count =
            (spare / self.fitter.job.tokens(rules::CONTENDER_TOKENS)).clamp(1, signed(table.count));
        let is_featured = |picks: &Picks, item: Item| {
            picks.featured.iter().any(|(it, _)| it.index() == item.index())
        };
        for item in Item::all(table.json, table.list).take(unsigned(count)) {
            if !is_featured(picks, item) {
                picks.featured.extend(self.fit_item(item, spare / count, Some(spare / count)));
            }
        }
        let mut notable = std::mem::take(&mut picks.notable);
        notable.retain(|it| !is_featured(picks, it.item));
        picks.notable = notable;
        picks.featured.len() > before
    }

    /// An item within `most` if it is whole, and else shrunk to `shrunk`. Its price includes its key.
    fn fit_item(&self, item: Item, most: Cost, shrunk: Option<Cost>) -> Option<(Item, Piece)> {
        let (fitter, job) = (self.fitter, self.fitter.job);
        let frame = job.label_price(fitter.json.label(item.child)) + job.line_break(true);
        let from_inside = || {
            let identity = self.table.identity(vec![item]);
            fitter.shrink(item.child, shrunk? - frame, &Nesting { identity, ..self.nesting.item() })
        };
        let piece = fitter.whole(item.value(), most - frame).or_else(from_inside)?;
        Some((item, Piece { price: piece.price + frame, ..piece }))
    }

    /// The best matches, each whole if it fits and else shrunk from inside.
    fn fit_related_items(&self, budget: Cost) -> Vec<(Item, Piece)> {
        let (job, ranked) = (self.fitter.job, &self.matches.ranked);
        let Some(best) = ranked.first().map(|best| best.score) else { return Vec::new() };
        let (for_equals, for_lesser) = self.allowances(budget);
        let equals = signed(self.matches.equals().len());
        let contenders = equals
            .min(rules::CONTENDERS)
            .min(for_equals / job.tokens(rules::CONTENDER_TOKENS))
            .max(1);
        let (mut related, mut spent) = (Vec::new(), 0);
        let is_related = |found: &&Match| found.score * 100 >= best * rules::RELATED_PERCENT;
        // If much of the list matches, one whole item shows what they all are like.
        let is_common = equals > rules::CONTENDERS
            && equals * rules::COMMON_DIVISOR >= signed(self.table.count);
        let ranks = 0..if is_common && !self.fit_whole(for_equals) { 1 } else { i64::MAX };
        for (rank, found) in ranks.zip(ranked.iter().take_while(is_related)) {
            let left = if rank < equals { for_equals } else { for_lesser } - spent;
            // A match that beats the next gets two shares.
            let shares =
                1 + i64::from(rank == 0 && ranked.get(1).is_some_and(|next| next.score < best));
            let slice = if rank < contenders {
                left * shares / (contenders - rank - 1 + shares)
            } else {
                left / 2
            };
            let is_surely_meant = rank == 0 && self.confidence == 100 && !self.order.is_survey;
            let least =
                if is_surely_meant { rules::BEST_SHRUNK_TOKENS } else { rules::SHRUNK_TOKENS };
            let may_shrink = slice >= job.tokens(least) && rank < rules::SHRUNK_MATCHES;
            let Some(fitted) = self.fit_item(found.item, left, may_shrink.then_some(slice)) else {
                break;
            };
            // Each item but the first may open a gap, whose marker has to be paid for too.
            spent += fitted.1.price + job.tokens(rules::GAP_TOKENS);
            related.push(fitted);
        }
        related
    }

    /// Whether the best match and all its equals could be whole within `share`.
    fn fit_whole(&self, share: Cost) -> bool {
        let length = self.matches.equals().iter().map(|found| found.item.value().len()).sum();
        self.fitter.job.guess(length) <= share
    }

    /// What the best match and its equals may spend, and the total up to which lesser ones are added.
    /// Those get only what is left by rows that identify every item; in a survey, so does the best.
    fn allowances(&self, budget: Cost) -> (Cost, Cost) {
        let Self { fitter, table, matches, order, .. } = self;
        let (job, equals) = (fitter.job, matches.equals());
        let mut share =
            budget * Cost::from(job.options.related_share) / 1000 * self.confidence / 100;
        // If many match, rows for all of them say more than a few whole ones.
        if signed(equals.len()) > rules::CONTENDERS && !self.fit_whole(share) {
            share /= rules::COMMON_MATCH_DIVISOR;
        }
        let columns = if order.is_survey { &order.cores[0] } else { &order.with_role };
        let rows =
            Rows::new(job, fitter.cells(), table, table.sample.items.clone(), columns, false);
        let varying = columns.iter().filter(|&&column| table.constant(column).is_none());
        let style = Style {
            columns: varying.map(|&column| Shown { column, limit: WIDE }).collect(),
            bare_limit: WIDE,
        };
        let sample_price: Cost = (0..rows.len()).map(|row| rows.price(row, &style)).sum();
        let most = budget
            - job.tokens(if table.is_bare {
                rules::BARE_FRAME_TOKENS
            } else {
                rules::FRAME_TOKENS
            });
        let unclaimed = most
            - sample_price * signed(table.count) / signed(rows.len()) * rules::ROWS_PERCENT / 100;
        if order.is_survey {
            return (unclaimed.min(share), unclaimed.min(share));
        }
        let is_clear = matches
            .ranked
            .get(1)
            .is_none_or(|next| next.score * rules::CLEAR_PERCENT <= equals[0].score * 100);
        let for_best = if is_clear { share * rules::CLEAR_SHARE_PERCENT / 100 } else { share };
        (for_best.min(most), if unclaimed > 0 { unclaimed.min(share) } else { share }.min(most))
    }

    /// Takes the failed items out of `notable` and fits each like a related one, so that it shows
    /// why it failed. That is done only if `share` has enough for every one of them.
    fn fit_failed_items(&self, notable: &mut Vec<Notable>, share: Cost) -> Vec<(Item, Piece)> {
        let each = share / signed(notable.iter().filter(|it| it.has_failed).count().max(1));
        let mut fitted = Vec::new();
        notable.retain(|it| {
            let is_worth_it =
                it.has_failed && each >= self.fitter.job.tokens(rules::FAILURE_TOKENS);
            let piece = is_worth_it.then(|| self.fit_item(it.item, each, Some(each))).flatten();
            piece.map(|piece| fitted.push(piece)).is_none()
        });
        fitted
    }

    /// Every kind of notable item gets a few before any gets more, so that none crowds out the rest.
    fn notable_items(&self, related: &[(Item, Piece)], room: Cost) -> Vec<Notable> {
        let most = unsigned(room / self.fitter.job.tokens(rules::GAP_TOKENS)) + 1;
        let mut all = self.extreme_items();
        all.extend(self.other_matches(related.len(), most));
        all.extend(self.rare_items());
        for (turn, (item, values)) in changed_values(&self.table, most).into_iter().enumerate() {
            let focus = values.into_iter().map(|value| Want::value(value, WIDE)).collect();
            all.push(Candidate::new(item, focus, Reason::Failing, turn));
        }
        // A survey needs its budget for rows.
        if !self.order.is_survey {
            all.extend(self.failed_items());
        }
        let is_answered = !related.is_empty() && self.confidence == 100;
        all.retain(|it| it.notable.reason != Reason::Rare || !is_answered);
        all.sort_by_key(|it| {
            (it.turn >= rules::FIRST_ROUND_ITEMS, it.notable.reason, it.turn, it.rank)
        });
        let mut ranks: HashMap<usize, usize> =
            related.iter().map(|(item, _)| (item.index(), usize::MAX)).collect();
        let mut picked: Vec<Notable> = Vec::new();
        for Candidate { notable, .. } in all {
            let rank = *ranks.entry(notable.item.index()).or_insert(picked.len());
            if rank == picked.len() {
                picked.push(notable);
            } else if let Some(earlier) = picked.get_mut(rank) {
                earlier.has_failed |= notable.has_failed;
                earlier.focus.extend(notable.focus);
                earlier.focus.truncate(MOST_IN_FOCUS);
            }
        }
        picked.truncate(most);
        picked
    }

    /// The items at the end of an order. If the query also matches some, as "the dearest of the blue
    /// ones" does, the outermost of those come too.
    fn extreme_items(&self) -> Vec<Candidate> {
        let (table, mut groups) = (&self.table, Vec::new());
        if let Some(&sorting) =
            table.roles.sortings.first().filter(|it| table.span(it.column).is_some())
        {
            let telling = self.matches.telling_terms(table.query);
            let mut matching: Vec<Item> =
                self.matches.holders(telling).filter(|_| telling != 0).collect();
            matching.sort_by_key(|item| item.index());
            groups.push(table.sort(&matching, sorting));
        }
        for sorting in &table.roles.sortings {
            let end =
                table.span(sorting.column).map(|it| &it.ends[usize::from(sorting.is_greatest)]);
            groups.extend(end.map(|end| end.holders.iter().map(|&(holder, _)| holder).collect()));
        }
        let candidate = |(turn, (item, value))| {
            Candidate::new(item, vec![Want::value(value, WIDE)], Reason::Asked, turn)
        };
        groups.into_iter().flat_map(|group| group.into_iter().enumerate().map(candidate)).collect()
    }

    /// The matches that are not featured. Those that alone hold a word of the question come first,
    /// whatever their score. The first few show where they match.
    fn other_matches(&self, related: usize, most: usize) -> Vec<Candidate> {
        let (matches, is_survey) = (&self.matches, self.order.is_survey);
        let pointed = if is_survey { 0 } else { rules::RUNNER_UP_ITEMS };

        let telling = matches.telling_terms(self.table.query);
        let lone = matches.lone_words(self.table.query);
        let is_lone = |found: &Match| found.evidence.terms(Hit::ANYWHERE) & lone != 0;
        let is_close = |found: &&Match| {
            is_lone(found)
                || found.score * 100 >= matches.ranked[0].score * rules::RUNNER_UP_PERCENT
                || found.evidence.terms(Hit::ANYWHERE) & telling == telling
        };
        let candidate = |(turn, found): (usize, &Match)| {
            let hit =
                matches.best_hit(found.item, &self.fitter.found.matches).filter(|_| turn < pointed);
            let is_sure = self.confidence >= rules::ASKED_CONFIDENCE;
            let reason = if is_sure { Reason::Asked } else { Reason::Rare };
            Candidate::new(found.item, hit.map(Want::hit).into_iter().collect(), reason, turn)
        };
        let mut close: Vec<&Match> = matches.ranked.iter().skip(related).filter(is_close).collect();
        close.sort_by_key(|found| !is_lone(found));
        close.into_iter().take(most).enumerate().map(candidate).collect()
    }

    fn rare_items(&self) -> Vec<Candidate> {
        let mut found = Vec::new();
        for rare in rare_values(&self.table) {
            let is_verdict = rare.column.is_some_and(|column| column.is_verdict());
            let unusual = if rare.is_named { Reason::Asked } else { Reason::Rare };
            let reason = if is_verdict { Reason::Failing } else { unusual };
            for (turn, &(item, value)) in rare.holders.iter().enumerate() {
                let mut candidate =
                    Candidate::new(item, vec![Want::value(value, WIDE + 1)], reason, turn);
                candidate.rank = signed(rare.times) - rare.column.map_or(0, |column| column.status);
                candidate.notable.has_failed =
                    is_verdict && self.table.json.bytes(value) == b"false";
                found.push(candidate);
            }
        }
        // A mere value has nothing else by which to stand out than its size.
        let spans = self.table.columns().filter_map(|column| self.table.span(column));
        for end in
            spans.flat_map(|span| &span.ends).filter(|end| self.table.is_bare && end.ties == 1)
        {
            let ((item, _), _) = end.holders[0];
            found.push(Candidate::new(item, Vec::new(), Reason::Rare, 0));
        }
        found
    }

    fn failed_items(&self) -> Vec<Candidate> {
        let (text, alarms, is_log) =
            (self.table.json.text, &self.fitter.found.alarms, self.table.is_log());
        let failing = Matches::new(&self.table, alarms, 0, LEAST_SCORE);
        let mut turns: HashMap<Vec<u8>, usize> = HashMap::new();
        let candidate = |&Match { item, score, .. }: &Match| {
            let hit = failing.best_hit(item, alarms)?;
            let is_stated = hit.has(Hit::EXACT) && score >= rules::STATED_FAILURE_SCORE;
            // Outside a log, a failure in passing is only a subject, such as a bug's title.
            if !is_stated && !is_log {
                return None;
            }
            let what =
                &text[hit.start()..item.value().end().min(hit.start() + rules::FAILURE_BYTES)];
            // What follows says which failure it is, unless so many have it that they are one kind.
            let is_common = !is_log && score < rules::DISTINCT_FAILURE_SCORE;
            let what = if is_common { what.split(|&byte| byte == b'"').next()? } else { what };
            let turn = *turns.entry(signature(what)).and_modify(|turn| *turn += 1).or_default();
            let has_failed = is_stated && (is_log || text[hit.end as usize] == b'"');
            let reason = if has_failed { Reason::Failing } else { Reason::Rare };
            let notable = Notable { item, focus: vec![Want::hit(hit)], reason, has_failed };
            Some(Candidate { notable, turn, rank: -score })
        };
        failing.ranked.iter().take(MOST_FAILING).filter_map(candidate).collect()
    }
}
