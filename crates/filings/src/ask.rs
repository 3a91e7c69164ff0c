//! From a question and some filings to its answer.

use affiant_core::Error;
use affiant_grounding::Mode;

use crate::answer::{Answer, Lack, Missing, Status};
use crate::catalogue::Catalogue;
use crate::figures;
use crate::filing::About;
use crate::index::{Entry, Open};
use crate::model::{self, Consult};
use crate::question::{self, Across, Cue, Expr, Kind, Names, Plan, Token};
use crate::search::{self, Calibration, Hit, Models, Query};
use crate::{narrative, scope, words};

/// Used, with a warning, for models that no threshold has been fitted for.
const UNFITTED: f32 = 0.5;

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
    /// Tries each filing that could be the basis. `plan` gives none if the question names no figure.
    fn compute(
        &self,
        answer: &mut Answer,
        own: &[&Entry],
        year: Option<i16>,
        query: &Query,
        plan: impl Fn(Open) -> Option<Plan>,
    ) -> Outcome<Vec<String>> {
        let (mut first_failure, mut result) = (None, None);
        let before = answer.clone();
        for at in scope::bases(own, year) {
            let earlier = own[at..]
                .iter()
                .filter(|it| it.about.is_annual() && it.about.fiscal_year < own[at].about.fiscal_year);
            let mut chain: Vec<&Entry> = std::iter::once(own[at]).chain(earlier.copied()).collect();
            chain.dedup_by_key(|it| it.about.fiscal_year);
            let Some(plan) = plan(own[at].open()?) else { continue };
            chain.retain(|it| it.about.fiscal_year + 1 >= plan.years[0] || std::ptr::eq(*it, own[at]));
            let filings = chain.iter().map(|it| it.open()).collect::<Result<Vec<_>, _>>()?;
            match (figures::compute(self.catalogue, &plan, &filings, &before), &result) {
                (Ok((work, sentences)), None) => {
                    let holding = |&(filing, span): &(usize, affiant_core::Span)| {
                        let passage =
                            filings[filing].filing.passages.iter().position(|it| it.span.overlaps(span))?;
                        Some(Hit { filing, passage, score: 1.0, odds: None })
                    };
                    let hits: Vec<Hit> = work.used.iter().filter_map(holding).collect();
                    (*answer, result) = (work.answer, Some(sentences));
                    narrative::list(answer, &filings, query, if self.is_plain { &[] } else { &hits });
                }
                (Ok((work, sentences)), Some(_)) if work.answer.figures != answer.figures => {
                    let stated = sentences
                        .iter()
                        .map(|it| it.split(" [").next().unwrap_or(it))
                        .collect::<Vec<_>>()
                        .join("; ");
                    answer.warn(
                        "restated",
                        format!("by the {}, the answer differs: {stated}", own[at].about.title()),
                    );
                }
                (Ok(_), Some(_)) => {}
                (Err(missing), _) => _ = first_failure.get_or_insert(missing),
            }
        }
        Ok(result.ok_or(
            first_failure.unwrap_or(Missing(Lack::NotFound, "the question names no figure".to_owned())),
        ))
    }

    fn plan(&self, asked: &Asked, open: Open, is_loose: bool) -> Option<Plan> {
        let mut tokens = Names { tables: &open.filing.tables, ..asked.names }.lex(asked.question);
        (!is_loose || question::loosen(&mut tokens))
            .then(|| Plan::new(tokens, self.catalogue, &open.filing.about))?
    }

    /// Tries the question word for word and then without its loosest words, in the tables and then in prose.
    fn figure(&self, answer: &mut Answer, asked: &Asked, query: &Query) -> Outcome<Vec<String>> {
        let (year, mut first) = (scope::year(asked.tokens, asked.own), None);
        for (reads_prose, is_loose) in [(false, false), (false, true), (true, false), (true, true)] {
            let plan = |open: Open| Some(Plan { reads_prose, ..self.plan(asked, open, is_loose)? });
            match self.compute(answer, asked.own, year, query, plan)? {
                Err(missing)
                    if !matches!(missing.0, Lack::Mismatch | Lack::Undefined | Lack::AmbiguousFigure) =>
                {
                    _ = first.get_or_insert(missing)
                }
                result => return Ok(result),
            }
        }
        Ok(Err(first.expect("there was a try")))
    }

    /// The figures that bear on a judgement, or on a question about how a measure moved.
    fn context(&self, answer: &mut Answer, asked: &Asked, query: &Query) -> Result<Vec<String>, Error> {
        let said = words::content(asked.question);
        let is_closed = !asked.tokens.iter().any(|it| {
            it.is(Cue::Narrative)
                && !it.stems.iter().any(|it| ["assess", "evaluate", "explain", "how"].contains(&it.as_str()))
        });
        let topics = self.catalogue.topics.iter().filter(|it| is_closed && it.words.is_in(&said));
        let mut measures: Vec<usize> =
            topics.flat_map(|it| &it.measures).filter_map(|name| self.catalogue.named(name)).collect();
        measures.extend(
            asked
                .tokens
                .iter()
                .filter(|_| is_closed)
                .filter_map(|it| if let Kind::Measure(at) = it.kind { Some(at) } else { None }),
        );
        let (year, mut sentences, mut done) = (scope::year(asked.tokens, asked.own), Vec::new(), Vec::new());
        for measure in measures
            .into_iter()
            .filter(|it| {
                !done.contains(it) && {
                    done.push(*it);
                    true
                }
            })
            .take(4)
        {
            let plan = |years: i16| {
                move |open: Open| {
                    let last = year.unwrap_or(open.filing.about.fiscal_year);
                    Some(Plan {
                        years: (last + 1 - years..=last).collect(),
                        across: Across::Each,
                        ..Plan::of(Expr::measure(self.catalogue, measure), last)
                    })
                }
            };
            let found = match self.compute(answer, asked.own, year, query, plan(2))? {
                Err(_) => self.compute(answer, asked.own, year, query, plan(1))?,
                found => found,
            };
            sentences.extend(found.unwrap_or_default());
        }
        Ok(sentences)
    }

    /// Answers from passages, after any figures that bear on the question.
    fn narrate(
        &self,
        answer: &mut Answer,
        asked: &[Asked],
        filings: &[Open],
        query: &Query,
    ) -> Outcome<Vec<String>> {
        let none = Models::default();
        let models = if self.is_plain { &none } else { (self.models)() };
        let (hits, failure) = search::rank(filings, query, models);
        failure.into_iter().for_each(|error| {
            answer.warn("embeddings_failed", format!("passages were ranked without embeddings: {error}"))
        });
        let mut sentences = Vec::new();
        for asked in asked.iter().filter(|_| !self.is_plain) {
            sentences.extend(self.context(answer, asked, query)?);
        }
        let is_judgement = !sentences.is_empty()
            && self.catalogue.topics.iter().any(|it| it.words.is_in(&words::content(&answer.question)));
        // The best passage comes before the statements, unless they are the answer.
        let statements = if is_judgement { Vec::new() } else { std::mem::take(&mut answer.passages) };
        narrative::list(answer, filings, query, &hits[..hits.len().min(3)]);
        answer.passages.extend(
            statements
                .into_iter()
                .filter(|it| !answer.passages.iter().any(|own| own.citation == it.citation))
                .take(3)
                .collect::<Vec<_>>(),
        );
        narrative::list(answer, filings, query, &hits);
        answer.search = models.name();
        let fitted = self.calibrations.iter().find(|it| it.search == answer.search).map(|it| it.threshold);
        if fitted.is_none() {
            answer.warn(
                "uncalibrated",
                format!("no threshold has been fitted for {}; fit one with --calibrate", answer.search),
            );
        }
        let (confidence, threshold) = (search::confidence(filings, query, &hits), fitted.unwrap_or(UNFITTED));
        answer.confidence = (!is_judgement).then_some(confidence);
        let is_sure = confidence >= threshold && !hits.is_empty();
        if let Some((mode, consult)) =
            self.consult.filter(|it| !hits.is_empty() && (it.0 == Mode::Model || !is_sure && !is_judgement))
        {
            match model::word(answer, filings, &hits, consult) {
                Ok(claims) if claims.is_empty() && !is_judgement => {
                    return Ok(Err(Missing(
                        Lack::NotFound,
                        "not found: the model gave no claim that the passages bear out".to_owned(),
                    )));
                }
                Ok(claims) => return Ok(Ok([sentences, claims].concat())),
                Err(error) if mode == Mode::Model => return Err(error),
                Err(error) => answer.warn("model_failed", error.to_string()),
            }
        }
        if is_sure {
            sentences.extend(narrative::quote(answer, filings, query, &hits));
        } else if !is_judgement {
            return Ok(Err(Missing(
                Lack::NotFound,
                format!(
                    "not found: the best passages score {confidence:.2}, and an answer needs {threshold:.2}"
                ),
            )));
        }
        Ok(Ok(sentences))
    }

    fn respond(
        &self,
        answer: &mut Answer,
        asked: &[Asked],
        filings: &[Open],
        query: &Query,
    ) -> Outcome<Vec<String>> {
        let tokens = asked[0].tokens;
        if let Err(missing) = scope::check_company(tokens, filings[0]) {
            return Ok(Err(missing));
        }
        let mut sentences = Vec::new();
        for one in asked.iter().filter(|_| !question::is_narrative(tokens)) {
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
            Query::new(question::searched(&tokens), self.catalogue)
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
