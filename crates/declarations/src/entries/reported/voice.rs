//! Puts a reported sentence into the words of the person who spoke it. Only keys change, so evidence stays as written.

use affiant_layout::{Phrase, Token};

use super::people::{Gender, Mention, gender, is_pronoun};
use crate::context::Context;
use crate::phrase::subject::subject;
use crate::profile::keys::{Cue, List};
use crate::wording::{Listed, Wording};

/// A verb as it is reported, as "I" says it, and as it is said of somebody else.
const IRREGULAR: [[&str; 3]; 11] = [
    ["is", "am", "is"],
    ["has", "have", "has"],
    ["does", "do", "does"],
    ["was", "am", "is"],
    ["were", "are", "are"],
    ["had", "have", "has"],
    ["did", "do", "does"],
    ["held", "hold", "holds"],
    ["sat", "sit", "sits"],
    ["ran", "run", "runs"],
    ["undertook", "do", "does"],
];
/// How many of those are in the present tense.
const PRESENT: usize = 3;

/// The person who is put into the first person.
pub(super) struct Speaker {
    pub(super) person: usize,
    pub(super) gender: Option<Gender>,
    /// Whether the last sentence was about a relative to whom the same pronoun would point.
    pub(super) has_rival: bool,
    /// Whether the paragraph reports speech in the past tense, so that "was" means "is".
    pub(super) is_shifted: bool,
}

impl Speaker {
    fn pronouns<'a>(&mut self, cx: &Context<'a>, words: Phrase<'a>, mentions: &[Mention]) -> Vec<Token<'a>> {
        let (mut out, mut at) = (Vec::<Token>::new(), 0);
        let mut is_rival = std::mem::take(&mut self.has_rival);
        while at < words.len() {
            let word = words[at];
            if let Some(own) = mentions.iter().find(|it| it.person == self.person && it.place.start == at) {
                if own.is_spouse {
                    out.extend([word.reworded("my"), words[own.place.end - 1].reworded("spouse")]);
                    at = own.place.end;
                    continue;
                }
                let is_owner = words.get(own.place.end).is_some_and(|it| it.is("'s"));
                out.push(word.reworded(if is_owner { "my" } else { "i" }));
                (at, is_rival) =
                    (own.place.end + if is_owner { 1 } else { aside(cx, &words[own.place.end..]) }, false);
                continue;
            }
            at += 1;
            let is_own = is_pronoun(&word) && gender(cx, &word) == self.gender;
            let is_owner = word.is("his")
                || word.is("her")
                    && words.get(at).is_some_and(|it| {
                        it.is_word() && (!cx.is(List::Grammar, it) || it.is_any(&["own", "only", "other"]))
                    });
            is_rival &= !(is_own && cx.words[Cue::Reports].at(words, at).is_some());
            out.push(match () {
                () if !is_own || is_rival && !is_owner => word,
                () if is_owner => word.reworded("my"),
                () if word.is_any(&["he", "she"]) => word.reworded("i"),
                () => word.reworded(if word.text.len() > 3 { "myself" } else { "me" }),
            });
            if cx.words.holders.whole(&words[at - 1..at]).is_some() && gender(cx, &word) == self.gender {
                // "His son works there. He is 30" goes on about the son, and "and that he" does not.
                self.has_rival = !out.iter().any(|it| it.is("i") && cx.words[Cue::Affirms].any(&out));
                is_rival = self.has_rival;
            }
            is_rival &= !(word.is("that") && at > 1 && words[at - 2].is_any(&["and", ","]));
        }
        out
    }

    /// Takes out "I said that", and makes a question of what led up to it.
    fn without_frames<'a>(&mut self, cx: &Context<'a>, words: Phrase<'a>) -> Vec<Token<'a>> {
        let follows_own =
            |at: usize| words[..at].iter().rev().take(2).any(|it| it.is("i")) && !words[at - 1].is("not");
        let Some(verb) = cx.words[Cue::Reports].find(words).find(|it| follows_own(it.start)) else {
            return words.to_vec();
        };
        let own = words[..verb.start].iter().rposition(|it| it.is("i")).unwrap_or(0);
        let rest = &words[verb.end..];
        self.is_shifted |= !words[verb.start].text.ends_with('s');
        let is_clause = |it: &Token| it.is_any(&["that", "i", "my", "there"]);
        let is_object = |it: &Token| {
            it.is(":") || it.is_any(&["a", "an", "no"]) || cx.words.types.any(std::slice::from_ref(it))
        };
        let start = rest.iter().take(8).take_while(|it| !is_object(it)).position(is_clause);
        let start =
            start.filter(|&it| !rest[it].is("my") || cx.words.holders.opening(&rest[it + 1..]).is_some());
        let mut out: Vec<Token> = Vec::new();
        if subject(cx, &words[..own]).is_some_and(|it| it.strong)
            && !words[..own].iter().any(|it| it.is_any(&["i", "my"]))
        {
            let topics = cx.rules.topics.find(&words[..own]).filter(|it| it.value.strong);
            for hit in topics {
                out.extend(&words[hit.start..hit.end]);
                out.push(words[hit.end - 1].mark_after(","));
            }
            out.pop();
            out.extend(out.last().map(|it| it.mark_after("?")));
        }
        match start {
            Some(start) => out.extend(&rest[start + usize::from(rest[start].is("that"))..]),
            None if cx.is_cue(Cue::ReportsInterest, &words[verb.start]) => {
                out.extend([words[own], words[verb.start].reworded("have")].iter().chain(rest));
            }
            None => out.extend(&words[own..]),
        }
        out
    }

    /// Makes each verb agree with "I", and takes reported speech back to the present.
    fn verbs<'a>(&self, cx: &Context<'a>, words: &mut [Token<'a>]) {
        let is_shifted = self.is_shifted && !words.iter().any(|it| it.is_in(Wording::TrulyPast));
        let mut own: Option<Token> = None;
        for at in 0..words.len() {
            let word = words[at];
            if word.is("i") {
                own = Some(word);
            } else if word.is_any(&["he", "she", "it", "which", "who", "there"])
                || cx.words.holders.whole(&words[at..=at]).is_some() && !word.is_any(&["me", "myself"])
            {
                own = None;
            }
            if !word.is_word() || word.is_capitalised() || at == 0 {
                continue;
            }
            let forms = &IRREGULAR[..if is_shifted { IRREGULAR.len() } else { PRESENT }];
            let is_verb_place = words[at - 1].is_any(&[
                "i",
                "and",
                "also",
                "further",
                "now",
                "still",
                "currently",
                "he",
                "she",
            ]) || own.is_none() && cx.words.holders.closes(&words[..at]);
            let endings: &[&str] = if is_shifted { &["s", "es", "d", "ed"] } else { &["s", "es"] };
            let affirms = |stem: &&str| {
                cx.words[Cue::Affirms].whole(&[word.reworded("i"), word.reworded(stem)]).is_some()
            };
            let stem = endings
                .iter()
                .filter_map(|it| word.text.strip_suffix(it))
                .find(affirms)
                .filter(|_| is_verb_place);
            match (forms.iter().find(|it| word.is(it[0])), stem) {
                (Some(forms), _) => words[at] = word.reworded(forms[if own.is_some() { 1 } else { 2 }]),
                (None, Some(stem)) if own.is_some() => words[at] = word.reworded(stem),
                (None, Some(stem)) if word.text.ends_with('d') => {
                    words[at] = word.reworded(&format!("{stem}s"))
                }
                _ => {}
            }
        }
    }

    pub(super) fn says<'a>(
        &mut self,
        cx: &Context<'a>,
        words: Phrase<'a>,
        mentions: &[Mention],
    ) -> Phrase<'a> {
        let words = self.pronouns(cx, words, mentions);
        let mut words = self.without_frames(cx, cx.keep(words));
        self.verbs(cx, &mut words);
        cx.keep(words)
    }
}

/// The length of the post that follows a name, as in "(Treasurer)" and ", Finance Director,".
fn aside(cx: &Context, rest: Phrase) -> usize {
    let closer = match rest.first() {
        Some(it) if it.is("(") => ")",
        Some(it) if it.is(",") => ",",
        _ => return 0,
    };
    let end = rest.iter().skip(1).take(10).position(|it| it.is(closer));
    end.filter(|&it| !cx.words[Cue::Affirms].any(&rest[..=it])).map_or(0, |it| it + 2)
}
