//! From a question and some filings to its answer.

mod figures;
mod passages;

use affiant_core::Error;
use affiant_grounding::Mode;

use crate::answer::{Answer, Lack, Missing, Status};
use crate::catalogue::Catalogue;
use crate::filing::about::About;
use crate::index::{Entry, LoadedFiling};
use crate::model::Consult;
use crate::question::lex::Names;
use crate::question::sentence::{is_narrative, searched};
use crate::question::token::Token;
use crate::search::models::Models;
use crate::search::query::Query;
use crate::search::threshold::Calibration;
use crate::{narrative, scope, search};

/// What answers questions. It can serve many threads.
pub struct Asker<'a> {
    /// The measures.
    pub catalogue: &'a Catalogue,
    /// Loads the models. It is called only for a question that passages must answer.
    pub models: &'a (dyn Fn() -> &'a Models + Sync),
    /// The first one for the models in use is taken.
    pub calibrations: &'a [Calibration],
    /// Whether passages are ranked by BM25 on the question's own words and nothing else, as a baseline.
    pub is_plain: bool,
    /// A language model, to word answers from passages.
    pub consult: Option<(Mode, Consult<'a>)>,
}

/// A question with the filings of one company, as in `scope::by_company`.
struct Asked<'a> {
    names: Names<'a>,
    question: &'a str,
    tokens: &'a [Token],
    own: &'a [&'a Entry],
}

/// Either the result, or why a filing could not be opened.
type Outcome<T> = Result<Result<T, Missing>, Error>;

impl Asker<'_> {
    fn respond(
        &self,
        answer: &mut Answer,
        asked: &[Asked],
        filings: &[LoadedFiling],
        query: &Query,
    ) -> Outcome<Vec<String>> {
        let tokens = asked[0].tokens;
        if let Err(missing) = scope::check_company(tokens, filings[0]) {
            return Ok(Err(missing));
        }
        let mut sentences = Vec::new();
        for one in asked.iter().filter(|_| !is_narrative(tokens)) {
            let wants_number =
                self.plan(one, one.own[0].open()?, false).is_some_and(|plan| plan.wants_number);
            if let Err(missing) =
                scope::check_year(tokens, one.own).or_else(|it| if wants_number { Err(it) } else { Ok(()) })
            {
                return Ok(Err(missing));
            }
            match self.figure(answer, one, query)? {
                Ok(own) => sentences.extend(own),
                Err(missing)
                    if wants_number
                        || !sentences.is_empty()
                        || !matches!(
                            missing.0,
                            Lack::OperandAbsent | Lack::NotFound | Lack::DocumentAbsent
                        ) =>
                {
                    return Ok(Err(missing));
                }
                Err(_) => break,
            }
        }
        if !sentences.is_empty() {
            if let [only] = &answer.figures[..] {
                (answer.value, answer.unit) = (Some(only.value.clone()), Some(only.unit));
            }
            return Ok(Ok(sentences));
        }
        if let Err(missing) = scope::check_attribute(tokens, filings) {
            return Ok(Err(missing));
        }
        // A filing speaks of the two years before its own, and of its plans for the next.
        let covers = |year: i16| {
            filings
                .iter()
                .any(|it| (it.filing.about.fiscal_year - 2..=it.filing.about.fiscal_year + 1).contains(&year))
        };
        let outcome = self.narrate(answer, asked, filings, query)?;
        let is_told = |year: i16| {
            answer.passages.iter().take(3).any(|it| it.citation.evidence.quote().contains(&year.to_string()))
        };
        Ok(match scope::year(tokens, asked[0].own).filter(|&year| !covers(year) && !is_told(year)) {
            Some(year) => {
                answer.confidence = None;
                Err(Missing(
                    Lack::PeriodAbsent,
                    format!("no filing of {} here covers FY{year}", filings[0].filing.about.company),
                ))
            }
            None => outcome,
        })
    }

    /// Answers a question from some filings. The error is that of a damaged index or of the language model.
    pub fn ask(&self, question: &str, entries: &[&Entry]) -> Result<Answer, Error> {
        let mut answer =
            Answer { question: question.to_owned(), search: Models::default().name(), ..Answer::default() };
        let all = scope::by_company(entries);
        let abouts: Vec<&About> = all.iter().map(|own| &own[0].about).collect();
        let names = Names { catalogue: self.catalogue, companies: &abouts, tables: &[] };
        let tokens = names.lex(question);
        let query = if self.is_plain {
            Query::plain(question)
        } else {
            Query::new(searched(&tokens), self.catalogue)
        };
        let chosen = scope::companies(&tokens, &all);
        let asked: Vec<Asked> = match &chosen {
            Ok(chosen) => chosen.iter().map(|&at| &all[at]).collect::<Vec<_>>(),
            Err(_) => all.iter().take(narrative::MOST_PASSAGES).collect(),
        }
        .into_iter()
        .map(|own| Asked { names, question, tokens: &tokens, own })
        .collect();
        let searched = |it: &Asked<'_>| scope::bases(it.own, scope::year(&tokens, it.own))[0];
        let filings = asked.iter().map(|it| it.own[searched(it)].open()).collect::<Result<Vec<_>, _>>()?;
        match chosen.map_or_else(
            |missing| Ok(Err(missing)),
            |_| self.respond(&mut answer, &asked, &filings, &query),
        )? {
            Ok(sentences) => answer.say(sentences.join(" ")),
            Err(missing) => answer.abstain(missing),
        }
        narrative::list(&mut answer, &filings, &query, &search::by_words(&filings, &query));
        Ok(answer)
    }

    /// Each measure for each company and each year that has an annual report.
    pub fn table(&self, measures: &[String], entries: &[&Entry]) -> Result<Vec<(About, Vec<Answer>)>, Error> {
        let mut rows = Vec::new();
        for own in scope::by_company(entries) {
            let mut annual: Vec<&About> =
                own.iter().map(|it| &it.about).filter(|it| it.is_annual()).collect();
            annual.dedup_by_key(|it| it.fiscal_year);
            for about in annual.into_iter().rev() {
                let cell = |measure: &String| {
                    let question = format!("How much was {measure} in FY{}?", about.fiscal_year);
                    let mut answer = Asker { consult: None, ..*self }.ask(&question, &own)?;
                    if answer.status == Status::Answered && answer.value.is_none() {
                        answer.abstain(Missing(
                            Lack::OperandAbsent,
                            format!("\"{measure}\" is not one figure"),
                        ));
                    }
                    Ok(answer)
                };
                rows.push((about.clone(), measures.iter().map(cell).collect::<Result<_, Error>>()?));
            }
        }
        Ok(rows)
    }
}
