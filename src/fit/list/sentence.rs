//! The sentence that opens a header: how many items there are, which are shown, and why those.

use memchr::memmem;

use super::sheet::{Extent, Sheet};
use crate::ask::{Asked, Clause};
use crate::job::{Cost, Job};
use crate::rank::{Evidence, Found, Hit, Query, Term};
use crate::render::counted;
use crate::rules::facts as rules;
use crate::table::{Census, Item, Positions, Table};

pub struct Sentence<'a> {
    table: &'a Table<'a>,
    census: &'a Census<'a>,
    asked: &'a Asked<'a>,
    reading: Option<Reading>,
    unmet: String,
    /// What it says of the words that no clause used.
    words: String,
    /// The likeliest extreme is by one value of each item, and no value was passed over.
    is_ranking_true: bool,
}

/// What the question was taken to mean.
struct Reading {
    text: String,
    /// The positions of the items that meet it.
    met: Positions,
    /// The search stopped early, so more items may.
    is_bound: bool,
}

impl<'a> Sentence<'a> {
    pub fn new(
        table: &'a Table<'a>,
        census: &'a Census<'a>,
        asked: &'a Asked<'a>,
        found: &Found,
    ) -> Self {
        let column = asked.extreme.as_ref().map(|extreme| extreme.column);
        let is_true = |it| !table.has_several(it) && census.unread(it) == 0;
        let reading = conditions(table, asked).or_else(|| shared_words(table, asked, found));
        let words = further_word(table, asked, found).unwrap_or_default()
            + &words_in_no_item(table, asked, found);
        Self {
            table,
            census,
            asked,
            reading,
            unmet: unmet_condition(table, asked).unwrap_or_default(),
            words,
            is_ranking_true: column.is_some_and(is_true),
        }
    }

    /// About what a header costs for the start of the sentence, and for the explanation.
    pub fn prices(&self, job: &Job<'_>) -> (Cost, Cost) {
        let count = self.table.count;
        let start = format!(
            "{}, {count} shown with selected fields{}",
            counted(count, "item"),
            self.totals()
        );
        let reading = self.reading.as_ref().map_or("", |reading| &reading.text);
        let explanation = [&self.unmet, reading, &self.words, &self.ranking(|_| true)].concat();
        let shown = job.tokens(rules::SHOWN_TOKENS) * Cost::from(self.reading.is_some());
        (
            job.size(start.as_bytes()) + job.tokens(rules::HEADER_TOKENS),
            job.size(explanation.as_bytes()) + shown,
        )
    }

    /// `243 items, 80 shown: 1 whole, 79 with selected fields`, and if it `explains`, why those.
    pub fn write(&self, sheet: &Sheet<'_>, explains: bool) -> String {
        let (count, shown) = (self.table.count, &sheet.shown);
        let mut parts =
            vec![format!("{}, {} shown", counted(count, "item"), part_of(shown.len(), count))];
        let extents = [
            (Extent::Whole, "whole"),
            (Extent::Shortened, "shortened"),
            (Extent::Row, "with selected fields"),
        ];
        let kinds = extents
            .map(|(extent, name)| (shown.values().filter(|it| it.extent == extent).count(), name));
        let kinds: Vec<_> =
            kinds.into_iter().filter(|kind| kind.0 > 0 && !self.table.is_bare).collect();
        match kinds[..] {
            [] => {}
            [(_, only)] => parts.push(format!(" {only}")),
            _ => {
                let each: Vec<String> =
                    kinds.iter().map(|(count, name)| format!("{count} {name}")).collect();
                parts.push(format!(": {}", each.join(", ")));
            }
        }
        let width = sheet.width();
        if shown.values().any(|it| (1..width).contains(&it.row.width)) {
            parts.push("; a row may stop early".to_owned());
        }
        parts.extend(explains.then(|| self.unmet.clone()));
        if let Some(Reading { text, met, is_bound }) = self.reading.as_ref().filter(|_| explains) {
            let of_those = shown.keys().filter(|&&position| met.contains(position)).count();
            parts.push(text.clone());
            if shown.len() < count && (met.len(), of_those) != (1, 1) {
                parts.push(format!(
                    " ({} shown)",
                    part_of(of_those, met.len() + usize::from(*is_bound))
                ));
            }
        }
        if explains {
            parts.extend(
                (shown.len() < count).then(|| self.ranking(|position| sheet.has(position))),
            );
            parts.push(self.words.clone());
        }
        parts.concat() + &self.totals()
    }

    /// `; the 10 with the greatest 'price' of all are shown`.
    fn ranking(&self, is_shown: impl Fn(usize) -> bool) -> String {
        let Some(extreme) = self.asked.extreme.as_ref().filter(|_| self.is_ranking_true) else {
            return String::new();
        };
        let count = extreme.queue.picks.iter().take_while(|pick| is_shown(pick.position)).count();
        let which = match count {
            0 => return String::new(),
            _ if count < extreme.ties => format!("at least {count} of the {}", extreme.ties),
            1 => "the one".to_owned(),
            _ => format!("the {count}"),
        };
        let end = if extreme.is_greatest { "greatest" } else { "least" };
        let name = String::from_utf8_lossy(self.table.column_name(extreme.column));
        let scope = if self.asked.clauses.is_empty() { "all" } else { "those" };
        format!(
            "; {which} with the {end} '{name}' of {scope} {} shown",
            if count == 1 { "is" } else { "are" }
        )
    }

    fn totals(&self) -> String {
        match self.census.totals.len() {
            0 => String::new(),
            count => format!("; figures leave out {} of totals", counted(count, "row")),
        }
    }
}

/// `; 17 where origin is 'ORD' and delay > 120`.
fn conditions(table: &Table<'_>, asked: &Asked<'_>) -> Option<Reading> {
    (!asked.clauses.is_empty()).then(|| {
        let text = format!("; {} where {}", asked.met.len(), spelled(table, &asked.clauses));
        Reading { text, met: asked.met.clone(), is_bound: false }
    })
}

/// `; 0 where origin is 'ORD' and delay > 900`.
fn unmet_condition(table: &Table<'_>, asked: &Asked<'_>) -> Option<String> {
    let unmet = asked.unmet.as_ref()?;
    Some(format!("; 0 where {}", spelled(table, asked.clauses.iter().chain([unmet]))))
}

fn spelled<'c>(table: &Table<'_>, clauses: impl IntoIterator<Item = &'c Clause>) -> String {
    let each = clauses.into_iter().map(|it| {
        let text = [table.column_name(it.column), b" ", &it.wording].concat();
        if it.other_columns.is_empty() { text } else { [b"(", &text[..], b")"].concat() }
    });
    String::from_utf8_lossy(&each.collect::<Vec<_>>().join(&b" and "[..])).into_owned()
}

/// `; 7 of those contain 'Acme'`, or the count of the clauses would pass for the answer.
fn further_word(table: &Table<'_>, asked: &Asked<'_>, found: &Found) -> Option<String> {
    if asked.clauses.is_empty() || !table.query.intent.counts {
        return None;
    }
    let bits =
        asked.matches.open_terms(table.query) & !(asked.terms_in_clauses() | found.overflowed);
    let holders =
        |bit: usize| asked.matches.holders(1 << bit).filter(|it| asked.met.contains(it.index()));
    let open = (0..table.query.terms.len()).filter(|bit| bits >> bit & 1 == 1);
    let counts = open.map(|bit| (holders(bit).count(), bit));
    let (count, bit) = counts.filter(|it| (1..asked.met.len()).contains(&it.0)).min()?;
    let verb = if count == 1 { "contains" } else { "contain" };
    Some(format!("; {count} of those {verb} '{}'", table.query.terms[bit].word))
}

/// `; 60 related to the call contain 'refund'`.
fn shared_words(table: &Table<'_>, asked: &Asked<'_>, found: &Found) -> Option<Reading> {
    // A count of mere words would be taken for the answer to "how many".
    let is_about_words = !(table.query.intent.counts || asked.extreme.is_some() || asked.is_survey);
    if !is_about_words || asked.confidence < rules::STATED_CONFIDENCE {
        return None;
    }
    let bits = Some(asked.matches.telling_terms(table.query)).filter(|&bits| bits != 0)?;
    let met = Positions::of(table.count, asked.matches.holders(bits).map(Item::index));
    let is_bound = found.overflowed & bits != 0;
    let (bound, verb) = (
        if is_bound { "at least " } else { "" },
        if met.len() == 1 { "contains" } else { "contain" },
    );
    let text = format!(
        "; {bound}{} related to the call {verb} {}",
        met.len(),
        quoted(terms_in(table.query, bits), " and ")
    );
    (met.len() < table.count).then_some(Reading { text, met, is_bound })
}

/// The question's names that stand nowhere, or all its words if it was not understood at all.
fn words_in_no_item(table: &Table<'_>, asked: &Asked<'_>, found: &Found) -> String {
    let (query, text) = (table.query, table.json.bytes(table.list));
    if query.length > rules::NOWHERE_TERM_COUNT || text.len() * 2 < table.json.text.len() {
        return String::new();
    }
    let said = query.bits(|it| !(it.weak || it.implied || it.is_joined))
        & !query.bits(|it| it.is_whole_only || is_a_turn_of_speech(&it.lower))
        & !query.bits_of(query.intent.denied.as_deref().unwrap_or_default())
        & !query.bits_of(&query.intent.time_words);
    let names = said & (query.bits_of(&query.intent.names) | query.bits(Term::is_id));
    let is_understood = !asked.picks.is_empty() || !asked.named.is_empty();
    let sought =
        if names != 0 || is_understood || query.length > rules::NOWHERE_COUNT || table.is_prose {
            names
        } else {
            said
        };
    let missing =
        if sought == 0 { 0 } else { sought & !Evidence::of(&found.matches).terms(Hit::ANYWHERE) };
    // Nor may it stand inside a longer word, where a reader would find it.
    let is_inside = |term: &Term| {
        let spellings = [&term.lower, &term.lower.to_ascii_uppercase(), term.word.as_bytes()];
        spellings.into_iter().any(|spelling| memmem::find(text, spelling).is_some())
    };
    let words = quoted(
        terms_in(query, missing).take(rules::NOWHERE_COUNT).filter(|it| !is_inside(it)),
        " or ",
    );
    if words.is_empty() { words } else { format!("; no item has the word {words}") }
}

/// As `404s`, `5xx`, `8-core` and `non-dev` are, which data would put in another way.
fn is_a_turn_of_speech(word: &[u8]) -> bool {
    match word.split_at(word.iter().take_while(|byte| byte.is_ascii_digit()).count()) {
        ([], _) => word.starts_with(b"non-"),
        (_, [b'-', noun @ ..]) => !noun.is_empty() && noun.iter().all(u8::is_ascii_alphabetic),
        (_, rest) => matches!(rest, b"s" | b"xx"),
    }
}

fn terms_in(query: &Query, bits: u32) -> impl Iterator<Item = &Term> {
    query
        .terms
        .iter()
        .enumerate()
        .filter(move |(bit, _)| bits >> bit & 1 == 1)
        .map(|(_, term)| term)
}

fn quoted<'t>(terms: impl Iterator<Item = &'t Term>, between: &str) -> String {
    terms.map(|term| format!("'{}'", term.word)).collect::<Vec<_>>().join(between)
}

fn part_of(count: usize, total: usize) -> String {
    if count == total { "all".to_owned() } else { count.to_string() }
}
