//! Gathers a list's header: its facts, and the names of the fields that it hides.

use super::sentence::Sentence;
use super::sheet::Sheet;
use crate::ask::Asked;
use crate::job::{Cost, Job};
use crate::rank::Found;
use crate::render::{Fact, Header, Joiner, Markers, Part};
use crate::rules::facts as rules;
use crate::table::{Census, Table};
use crate::write::Writer;

pub struct Heading<'a> {
    job: &'a Job<'a>,
    table: &'a Table<'a>,
    sentence: Sentence<'a>,
    facts: Vec<Fact>,
    /// The sentence also says how the question was read.
    explains: bool,
    /// What a header costs that has only the start of its sentence.
    least_price: Cost,
    /// Mere values need no header, unless it has something to say.
    pub is_needed: bool,
    /// What it costs without facts.
    pub price: Cost,
}

impl<'a> Heading<'a> {
    pub fn new(
        job: &'a Job<'a>,
        table: &'a Table<'a>,
        census: &'a Census<'a>,
        asked: &'a Asked<'a>,
        found: &Found,
        budget: Cost,
    ) -> Self {
        let sentence = Sentence::new(table, census, asked, found);
        let (least_price, explanation) = sentence.prices(job);
        let explains = explanation > 0 && explanation * rules::EXPLANATION_DIVISOR <= budget;
        let is_needed = explains || !table.is_bare;
        let price = least_price * Cost::from(is_needed) + explanation * Cost::from(explains);
        Self { job, table, sentence, facts: Vec::new(), explains, least_price, is_needed, price }
    }

    /// States facts while that leaves `floor`. A few that are too dear end the search.
    pub fn state(
        &mut self,
        writer: &mut Writer<'_>,
        facts: impl Iterator<Item = Fact>,
        floor: Cost,
    ) {
        let (job, mut misses) = (self.job, 0);
        for fact in facts {
            let is_stated =
                self.facts.iter().any(|it| it.part == fact.part && it.name == fact.name);
            if is_stated || fact.part.is_of_matches() && !self.explains {
                continue;
            }
            let mut price = job.size(&fact.name) + job.tokens(1) + job.price(&fact.value);
            price += self.least_price * Cost::from(!self.is_needed);
            if self.facts.iter().all(|it| it.part != fact.part) {
                price += job.label_price(fact.part.label()) + job.brackets();
            }
            if writer.pay(price, floor) {
                self.facts.push(fact);
                self.is_needed = true;
            } else {
                misses += 1;
                if misses == rules::MISS_COUNT {
                    return;
                }
            }
        }
    }

    /// Names the fields that no row shows, so that a model can tell that they are not absent.
    fn name_hidden_fields(&self, sheet: &Sheet<'_>, share: Cost) -> Vec<u8> {
        let job = self.job;
        let hidden = if share > 0 { self.hidden_fields(sheet) } else { Vec::new() };
        let (mut spent, mut text) = (job.label_price(Header::HIDDEN) + job.tokens(1), Vec::new());
        for (index, &field) in hidden.iter().enumerate() {
            let name = [b", ", self.table.field_name(field)].concat();
            spent += job.size(&name);
            if spent + job.tokens(rules::MORE_TOKENS) * Cost::from(index + 1 < hidden.len()) > share
            {
                // The sample may have missed some fields.
                text.extend(
                    format!(", and at least {} more", hidden.len() - index)
                        .bytes()
                        .filter(|_| index > 0),
                );
                break;
            }
            text.extend(name);
        }
        text.get(2..).unwrap_or_default().to_vec()
    }

    /// The outermost fields of which no column shows anything, best first.
    fn hidden_fields(&self, sheet: &Sheet<'_>) -> Vec<usize> {
        let table = self.table;
        let is_same =
            |name: &[u8]| self.facts.iter().any(|it| it.part == Part::Same && it.name == name);
        let same = table
            .columns()
            .filter(|&it| table[it].looks_constant && is_same(table.column_name(it)));
        let [mut is_shown, mut is_partly_shown, mut is_named] =
            [(); 3].map(|()| vec![false; table.field_count()]);
        for column in sheet.rows.columns()[..sheet.width()].iter().copied().chain(same) {
            is_shown[table[column].field] = true;
            table.lineage(column).for_each(|field| is_partly_shown[field] = true);
        }
        let outermost = |column| {
            let enclosing = table.enclosing_fields(column);
            let is_hidden = !enclosing.clone().any(|field| is_shown[field]);
            enclosing.filter(|&field| is_hidden && !is_partly_shown[field]).last()
        };
        table
            .columns()
            .filter_map(outermost)
            .filter(|&field| !std::mem::replace(&mut is_named[field], true))
            .collect()
    }

    pub fn write(
        &self,
        sheet: &Sheet<'_>,
        hidden_share: Cost,
        markers: &Markers,
        list: &mut Joiner,
    ) {
        let columns = sheet.rows.columns()[..sheet.width()].iter();
        let header = Header {
            summary: &self.sentence.write(sheet, self.explains),
            columns: columns.map(|&column| self.table.column_name(column)).collect(),
            facts: &self.facts,
            hidden: &self.name_hidden_fields(sheet, hidden_share),
        };
        header.write(markers, self.table.is_keyed(), list);
    }
}
