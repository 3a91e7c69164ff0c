//! Learns the forms that some returns were made on.
//!
//! What is printed stands in nearly every return, in the same place, and does not read as an answer.

use affiant_core::date;
use affiant_core::date::DateOrder;
use affiant_document::{Document, Kind, Style};
use affiant_layout::{Fingerprint, Layout, Phrase, PhraseExt, Vote, Votes, fullest, groups};
use bumpalo::Bump;

use super::verdict::about_interests;
use crate::context::Context;
use crate::fill::read;
use crate::form::blank::draft::Draft;
use crate::form::blank::export::header_row;
use crate::form::matching::{self, is_same_edition};
use crate::form::print::Print;
use crate::form::{KnownForm, labels, lone};
use crate::names;
use crate::names::collapse::collapse;
use crate::phrase::voice::is_guidance;
use crate::profile::Profile;
use crate::profile::form::{Element, Role};
use crate::profile::keys::{Cue, Field};

/// A form is learned from no fewer returns than this, and from no more than that.
const FEWEST: usize = 3;
const MOST: usize = 24;

/// The forms of which there are several returns among the documents. Their order does not matter.
pub(super) fn learn(documents: &[&Document]) -> Vec<KnownForm> {
    let (arena, mut contexts, mut layouts) = (Bump::new(), Vec::new(), Vec::new());
    for document in documents {
        let cx = Context::new(document, Profile::printed(), None, &arena);
        let cx = cx.within(about_interests(&cx));
        let layout = cx.layout();
        if header_row(&cx, &layout).is_some() {
            continue;
        }
        let copies = affiant_layout::copies(&layout)
            .map(|copies| copies.into_iter().take(MOST).map(|it| cx.within(it)).collect::<Vec<_>>());
        match copies {
            Some(copies) => copies.into_iter().for_each(|cx| {
                layouts.push(cx.layout());
                contexts.push(cx);
            }),
            None => {
                layouts.push(layout);
                contexts.push(cx);
            }
        }
    }
    let returns: Vec<(&Context, &Layout)> = contexts.iter().zip(&layouts).collect();
    let prints: Vec<Fingerprint> = layouts.iter().map(Fingerprint::of).collect();
    let mut forms = Vec::new();
    for group in groups(&prints) {
        by_headings(group.into_iter().map(|at| returns[at]).collect())
            .into_iter()
            .for_each(|it| editions(it, &mut forms));
    }
    forms.into_iter().map(|(profile, returns)| KnownForm::learned(profile, returns)).collect()
}

/// Splits a group in which no edition has a majority, since a vote would then leave only what all editions print.
fn by_headings<'r, 'a>(
    mut group: Vec<(&'r Context<'a>, &'r Layout<'a>)>,
) -> Vec<Vec<(&'r Context<'a>, &'r Layout<'a>)>> {
    let key = |words: Phrase| {
        words.iter().filter(|it| it.is_content()).fold(0, |key: u64, it| key.rotate_left(7) ^ it.key)
    };
    let headings = |(cx, layout): &(&Context<'a>, &Layout<'a>)| {
        let is_heading = |words: &Phrase<'a>| {
            words.size() <= labels::LONGEST_LABEL
                && labels::names_a_kind(cx, words)
                && affiant_document::marker(&cx.printed(words)).is_some()
        };
        layout.lines.iter().map(|it| it.words).filter(is_heading).map(key).collect::<Vec<u64>>()
    };
    let (mut all, mut editions): (Vec<Vec<u64>>, _) = (group.iter().map(headings).collect(), Vec::new());
    loop {
        let count = |key: &u64| all.iter().filter(|it| it.contains(key)).count();
        let shared =
            |own: &Vec<u64>| own.iter().copied().filter(|it| count(it) >= FEWEST).collect::<Vec<_>>();
        let has_majority = all.iter().flatten().any(|it| count(it) * 2 > all.len());
        let most = all.iter().map(shared).max_by_key(|it| (it.iter().map(count).sum::<usize>(), it.clone()));
        let Some(most) = most.filter(|it| it.len() >= FEWEST && !has_majority) else { break };
        let is_own =
            |it: &(_, Vec<u64>)| it.1.iter().filter(|key| most.contains(key)).count() * 2 > most.len();
        let (own, others): (Vec<_>, Vec<_>) = group.into_iter().zip(all).partition(is_own);
        editions.push(own.into_iter().map(|it| it.0).collect());
        (group, all) = others.into_iter().unzip();
    }
    editions.push(group);
    editions
}

/// Learns the form of most of a group, and then that of those which ask other questions.
fn editions<'a>(mut group: Vec<(&Context<'a>, &Layout<'a>)>, forms: &mut Vec<(Profile, usize)>) {
    while group.len() >= FEWEST {
        let Some(form) = of_group(&spread(&group)) else { return };
        // Returns from which a question was deleted are on no other edition.
        if forms.iter().any(|it| is_part_of(&form, &it.0)) {
            return;
        }
        let (own, others): (Vec<_>, Vec<_>) =
            group.iter().partition(|(cx, layout)| is_same_edition(cx, layout, &form));
        if own.len() < FEWEST {
            return forms.push((form, group.len()));
        }
        forms.push((
            if others.is_empty() { form } else { of_group(&spread(&own)).unwrap_or(form) },
            own.len(),
        ));
        if others.is_empty() {
            return;
        }
        group = others;
    }
}

fn is_part_of(part: &Profile, whole: &Profile) -> bool {
    part.0.form.as_ref().zip(whole.0.form.as_ref()).is_some_and(|(part, whole)| {
        part.elements.iter().all(|own| whole.elements.iter().any(|it| it.text == own.text))
    })
}

/// As many returns as a form is learned from, taken evenly. Scans are left out where there are enough others.
fn spread<'r, 'a>(group: &[(&'r Context<'a>, &'r Layout<'a>)]) -> Vec<(&'r Context<'a>, &'r Layout<'a>)> {
    let typed: Vec<_> = group.iter().copied().filter(|it| !it.1.is_scanned()).collect();
    let usable = if typed.len() >= FEWEST { &typed } else { group };
    usable.iter().copied().step_by(usable.len().div_ceil(MOST)).collect()
}

fn of_group<'a>(group: &[(&Context<'a>, &Layout<'a>)]) -> Option<Profile> {
    let layouts: Vec<&Layout> = group.iter().map(|it| it.1).collect();
    let first = on_base(group, fullest(&layouts))?;
    let form = first.0.form.as_ref()?;
    // The return that shares most may still have left out a question that most others have.
    let lacking = |at: &usize| {
        matching::new_questions(group[*at].0, layouts[*at], form, &form.template.align(layouts[*at])).len()
    };
    let fuller: Vec<usize> = (0..group.len()).filter(|it| lacking(it) > 0).collect();
    let among: Vec<&Layout> = fuller.iter().map(|&it| layouts[it]).collect();
    let second = (fuller.len() * 2 > group.len()).then(|| on_base(group, fuller[fullest(&among)])).flatten();
    let questions = |it: &Profile| it.0.form.as_ref().map_or(0, |it| it.questions.len());
    let profile = second.filter(|it| questions(it) > questions(&first)).unwrap_or(first);
    // One person's returns share their answers too, and so show nothing of which words are the form's.
    tells_declarants_apart(group, &profile).then_some(profile)
}

/// The form made of what one return of a group shares with most of the others.
fn on_base<'a>(group: &[(&Context<'a>, &Layout<'a>)], at: usize) -> Option<Profile> {
    let mut layouts: Vec<&Layout> = group.iter().map(|it| it.1).collect();
    let (cx, base) = (group[at].0, layouts.remove(at));
    let votes = Votes::count(base, &layouts);
    let mut prints: Vec<Print> = Vec::new();
    for line in 0..base.lines.len() {
        let before = prints.len();
        printed(cx, base, line, votes.line(base, line), layouts.len(), &mut prints);
        if prints.len() == before && !base.lines[line].words.is_blank() {
            Print::follow(&mut prints);
        }
    }
    let draft = Draft::of(cx, base, &prints)?;
    let order = date_order(group.iter().map(|it| it.0.document));
    Some(draft.profile(&order_key(order)))
}

/// The order of day and month that two or more returns show, if none shows the other.
pub(super) fn date_order<'d>(returns: impl Iterator<Item = &'d Document>) -> Option<DateOrder> {
    let orders: Vec<DateOrder> = returns.filter_map(|it| date::order_shown(it.source.text())).collect();
    orders.get(1).copied().filter(|&order| orders.iter().all(|&it| it == order))
}

/// The line of a profile that gives the order of day and month.
pub(crate) fn order_key(order: Option<DateOrder>) -> String {
    order.map_or(String::new(), |it| {
        format!("date_order = \"{}\"\n", if it == DateOrder::DayFirst { "dmy" } else { "mdy" })
    })
}

/// Adds the stretches of a line that are printed. `others` is how many returns voted.
fn printed<'a>(
    cx: &Context<'a>,
    layout: &Layout<'a>,
    line: usize,
    votes: &[Option<Vote>],
    others: usize,
    prints: &mut Vec<Print<'a>>,
) {
    let words = layout.lines[line].words;
    // Most returns may have struck one of a printed Yes and No.
    let pair = words.windows(3).position(|it| it[0].is("yes") && it[1].is("/") && it[2].is("no"));
    let is_shared = |at: usize| {
        votes[at].map(|vote| {
            let is_typed = layout.is_typed(&words[at]);
            words[at].is_tick()
                || pair.is_some_and(|it| (it..it + 3).contains(&at))
                || !is_typed && !words[at].is("x") && vote.same > 0 && (vote.same + 1) * 2 > others
        })
    };
    let mut at = 0;
    while at < words.len() {
        let Some(start) = (at..words.len()).find(|&it| is_shared(it) == Some(true)) else { break };
        let end = (start..words.len()).find(|&it| is_shared(it) == Some(false)).unwrap_or(words.len());
        // Punctuation that opens the line is printed, and so is whatever touches the last word.
        let from = if at == 0 && (0..start).all(|it| votes[it].is_none()) { 0 } else { start };
        // "NO (delete as appropriate)"
        let note = (start..end).find(|&it| words[it].is("(")).filter(|&it| {
            pair.is_none()
                && lone::is_short_answer(cx, &words[start..it])
                && cx.words[Cue::Instruction].opening(&words[it + 1..end]).is_some()
        });
        let (from, start) = note.map_or((from, start), |it| (it, it));
        let last = (start..end).rfind(|&it| votes[it].is_some()).unwrap_or(start);
        let to = last + 1 + words[last + 1..end].iter().take_while(|it| it.glued || it.is_break()).count();
        let answer = (from..to)
            .rfind(|&it| words[it].is_any(&[":", "?"]) || words[it].is_break())
            .map_or(from, |it| it + 1);
        let least = |range: std::ops::Range<usize>| {
            votes[range].iter().flatten().min_by_key(|it| it.same).copied().unwrap_or_default()
        };
        let is_entered = |range: std::ops::Range<usize>| {
            is_answer(cx, layout, line, &words[range.clone()], least(range), others)
        };
        let to = if answer > from && answer < to && !words[answer..to].is_blank() && is_entered(answer..to) {
            answer
        } else {
            to
        };
        let is_stray = from > 0
            && words[from..to].size() <= 2
            && !words[from..to].iter().any(|it| it.is_tick() || it.is(":"))
            && least(from..to).same < others;
        if !is_stray && !is_entered(from..to) {
            let is_followed = !words[to..].is_blank()
                || (from..to).rev().find_map(|it| votes[it]).is_some_and(|it| it.is_followed);
            prints.push(Print { words: &words[from..to], line, is_followed });
        }
        at = end;
    }
}

/// Whether words that most returns share are an answer all the same, as "None" is.
fn is_answer<'a>(
    cx: &Context<'a>,
    layout: &Layout<'a>,
    line: usize,
    words: Phrase<'a>,
    vote: Vote,
    others: usize,
) -> bool {
    if words.iter().any(|it| it.is_tick())
        || words.has("yes") && words.has("no")
        || cx.words[Cue::Example].opening(words).is_some()
    {
        return false;
    }
    let (is_in_all, style) = (vote.same == others, cx.style(words));
    let own = &layout.lines[line];
    // The "No." over a column of numbers, and a list that every return has.
    if is_in_all
        && (own.kind == Kind::Item && words.size() > 2 && !cx.words[Cue::Negation].any(words)
            || words.has(".") && own.cell.is_some_and(|it| it.column == 0) && style.contains(Style::BOLD))
    {
        return false;
    }
    if lone::is_short_answer(cx, words) {
        // "Yes / No" may be the label of a cell in which one of them is typed.
        let is_pair =
            |it: usize| it != line && layout.lines[it].words.has("yes") && layout.lines[it].words.has("no");
        return layout.row(line).any(is_pair)
            || !lone::is_beside_its_opposite(cx, layout, line, words)
            || vote.other > 0 && !is_in_all && words.size() == 1 && layout.lines[line].cell.is_none();
    }
    let is_own =
        words.iter().any(|it| it.is_any(&["i", "my", "we"])) && !cx.words[Cue::Boilerplate].any(words);
    let is_formal = style.intersects(Style::BOLD | Style::ITALIC | Style::SMALL)
        || words.has("?")
        || words.last().is_some_and(|it| it.is(":"))
        || is_guidance(cx, words)
        || affiant_document::marker(&cx.printed(words)).is_some()
            && labels::is_about_interests(cx, words)
            && !names::has_legal_form(cx, words);
    let has_name = || {
        collapse(cx, words).iter().filter_map(|it| it.name_words()).any(|it| names::has_legal_form(cx, it))
    };
    let is_denial = cx.words[Cue::Negation].any(words) && words.size() <= 14;
    // A letterhead names a company too.
    let is_under_question = || {
        line > 8
            || layout.lines[..line].iter().any(|it| {
                affiant_document::marker(&cx.printed(it.words)).is_some()
                    && labels::names_a_kind(cx, it.words)
            })
    };
    match () {
        () if is_formal => false,
        () if is_in_all => words.size() <= 8 && is_under_question() && (has_name() || is_denial && !is_own),
        () if is_own || is_denial || has_name() => vote.other > 0 || (vote.same + 1) * 4 < (others + 1) * 3,
        () => vote.other > 0 && words.size() < 8 && (vote.same + 1) * 4 < (others + 1) * 3,
    }
}

/// Whether some returns name more than one declarant, if their form asks for a name.
fn tells_declarants_apart<'a>(returns: &[(&Context<'a>, &Layout<'a>)], profile: &Profile) -> bool {
    let Some(form) = &profile.0.form else { return false };
    let asks = |field| form.elements.iter().any(|it| it.role == Role::Particular(field));
    let is_printed = |it: &&Element| it.text.to_lowercase().starts_with("name:") && it.role == Role::Text;
    let mut names = returns.iter().filter_map(|(cx, layout)| {
        read(cx, layout, form, &form.template.align(layout))
            .particulars
            .declarant(cx)
            .map(|it| cx.printed(it))
    });
    let differ = names.next().is_some_and(|first| names.any(|it| it != first));
    differ
        || ![Field::Declarant, Field::FamilyName, Field::Signature].into_iter().any(asks)
            && !form.elements.iter().any(|it| is_printed(&it))
}
