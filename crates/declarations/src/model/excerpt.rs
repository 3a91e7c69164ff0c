//! What a model is sent of a form.

use affiant_core::Span;
use affiant_grounding::{Mode, Piece, Task, visible};
use affiant_layout::{Phrase, PhraseExt};

use super::grounder;
use super::prompt::{self, PROMPT};
use crate::claim::Reading;
use crate::entries::entry::{Entry, Record};
use crate::outline::parts::Part;
use crate::reader::filled::Filled;
use crate::record::Declaration;

/// A longer form goes in several calls. Rows take several times the tokens of their text, and must fit the reply.
const LONGEST_CALL: usize = 6_000;

/// A line to send, and the heading that it stands under.
struct ExcerptLine<'a> {
    pieces: Vec<Piece>,
    under: Option<Phrase<'a>>,
}

fn own(words: &str) -> Piece {
    Piece::Own(words.to_owned())
}

fn joined(groups: impl Iterator<Item = Vec<Piece>>, between: &str) -> Vec<Piece> {
    groups.flat_map(|group| std::iter::once(own(between)).chain(group)).skip(1).collect()
}

fn quoted(form: &Filled, words: Phrase) -> Vec<Piece> {
    let document = form.cx.document;
    let spans = words.spans(&document.source).into_iter().flat_map(|span| visible(document, span));
    joined(spans.map(|span| vec![Piece::Quoted(span)]), " ")
}

/// The form as it is printed, up to any closing instructions or notices of alteration.
fn whole<'a>(form: &Filled<'a, '_>) -> Vec<ExcerptLine<'a>> {
    let (cx, text) = (form.cx, form.cx.document.source.text());
    let last_read = form
        .printed
        .iter()
        .filter_map(|words| Some(words.last()?.span.end))
        .max()
        .filter(|_| !cx.rules.ends_at.is_empty());
    let notice = form.outline.alterations.first().and_then(|entry| Some(entry.words(cx).first()?.span.start));
    let end = notice.or(last_read).unwrap_or(text.len());
    let headings: Vec<Phrase> =
        form.outline.parts.iter().filter_map(|part| Some(part.heading.as_ref()?.words)).collect();
    let mut start = 0;
    let line = |raw: &str| {
        let span = Span::new(start, start + raw.len());
        start = span.end + 1;
        let above = headings
            .iter()
            .filter_map(|&words| Some((words.last()?.span.end, words)))
            .filter(|&(end, _)| end <= span.start);
        let opens = headings.iter().any(|words| words.first().is_some_and(|word| word.span.overlaps(span)));
        ExcerptLine {
            pieces: visible(cx.document, span).into_iter().map(Piece::Quoted).collect(),
            under: above.max_by_key(|&(end, _)| end).map(|(_, words)| words).filter(|_| !opens),
        }
    };
    text[..end].split('\n').map(line).collect()
}

/// One part, without the form's particulars or any other declarant's rows.
fn part_lines<'a>(form: &Filled<'a, '_>, part: &Part<'a>) -> Vec<ExcerptLine<'a>> {
    let under = part.heading.as_ref().map(|heading| heading.words);
    let mut lines: Vec<ExcerptLine> =
        under.iter().map(|words| ExcerptLine { pieces: quoted(form, words), under: None }).collect();
    let mut labels = Vec::new();
    for entry in &part.entries {
        let pieces = match entry {
            Entry::Line(line) => quoted(form, line.whole),
            Entry::Record(Record { values, .. }) => {
                let header = joined(values.iter().map(|value| quoted(form, value.label)), " | ");
                if header != labels {
                    lines.push(ExcerptLine { pieces: header.clone(), under });
                    labels = header;
                }
                joined(values.iter().map(|value| quoted(form, value.words(form.cx))), " | ")
            }
        };
        lines.push(ExcerptLine { pieces, under });
    }
    lines
}

fn task(form: &Filled, lines: &[ExcerptLine]) -> Task {
    let (rules, outline) = (form.cx.rules, &form.outline);
    let mut pieces = Vec::new();
    for section in rules.sections.len()..rules.sections.len() + outline.extra_sections.len() {
        let heading = outline
            .parts
            .iter()
            .filter_map(|part| part.heading.as_ref())
            .find(|it| it.sections.contains(&section));
        pieces.push(Piece::Own(format!("- {}: the section headed ", prompt::section_id(rules, section))));
        pieces.extend(heading.into_iter().flat_map(|heading| quoted(form, heading.words)).chain([own("\n")]));
    }
    pieces.push(own("<form>\n"));
    let carried = lines.first().and_then(|line| line.under).map(|words| quoted(form, words));
    pieces.extend(joined(carried.into_iter().chain(lines.iter().map(|line| line.pieces.clone())), "\n"));
    pieces.push(own("\n</form>"));
    let schema = prompt::schema(rules, outline.extra_sections.len());
    Task { name: PROMPT.to_owned(), instructions: prompt::render(rules), schema, document: 0, pieces }
}

/// Whether the model is shown all of a document, and not only its answers under their headings.
pub(super) fn is_whole(form: &Filled, mode: Mode) -> bool {
    mode == Mode::Model && form.part.is_none() && form.cx.rules.form.is_none()
}

/// The calls to make for a form. There are none if the rules left nothing for a hybrid reading to do.
pub(super) fn tasks<'a>(
    form: &Filled<'a, '_>,
    reading: &Reading<'a>,
    by_rules: &Declaration,
    mode: Mode,
) -> Vec<Task> {
    let is_wanted = |(at, part): &(usize, &Part)| match mode {
        Mode::Model => !part.foreign,
        Mode::Hybrid => reading
            .claims
            .iter()
            .any(|claim| claim.part == *at && grounder::is_doubtful(form, claim, by_rules)),
    };
    let lines: Vec<ExcerptLine> = match is_whole(form, mode) {
        true => whole(form),
        false => form
            .outline
            .parts
            .iter()
            .enumerate()
            .filter(is_wanted)
            .flat_map(|(_, part)| part_lines(form, part))
            .collect(),
    };
    let length = |line: &ExcerptLine| {
        line.pieces.iter().map(|it| if let Piece::Quoted(span) = it { span.len() } else { 0 }).sum::<usize>()
    };
    let (mut tasks, mut rest) = (Vec::new(), &lines[..]);
    while !rest.is_empty() {
        let sums = rest.iter().scan(0, |sum, line| {
            *sum += length(line);
            Some(*sum)
        });
        let fit = sums.take_while(|&sum| sum <= LONGEST_CALL).count().max(1);
        // A call ends before a heading where it can.
        let heading = (fit / 2 + 1..=fit).rfind(|&at| rest.get(at).is_none_or(|line| line.under.is_none()));
        let (now, later) = rest.split_at(heading.unwrap_or(fit));
        tasks.push(task(form, now));
        rest = later;
    }
    tasks
}
