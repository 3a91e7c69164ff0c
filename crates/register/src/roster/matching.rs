//! Which person of a roster a form is from.

use std::collections::HashMap;

use affiant_core::person::{Likeness, Name, is_initial};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::member::{Member, members, surname};
use crate::db::{Db, sql};
use crate::fault::Result;
use crate::people::{could_be_one, has_number};

/// What a declaration's link to the roster rests on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum LinkedBy {
    /// A staff number on the form, in its file's name, or given with it.
    Id,
    /// Its e-mail address, which is one person's.
    Email,
    /// Its name, which fits one person.
    Name,
    /// A reviewer said whose it is, or that it is no one's in the roster.
    Reviewer,
}

impl LinkedBy {
    /// In words.
    pub fn words(self) -> &'static str {
        match self {
            Self::Id => "by its id",
            Self::Email => "by its e-mail address",
            Self::Name => "by its name",
            Self::Reviewer => "by a reviewer",
        }
    }
}

/// What a form shows of whose it is.
pub(crate) struct Signs<'a> {
    pub(crate) name_key: &'a str,
    pub(crate) email: Option<&'a str>,
    /// Its reference, as ids are compared.
    pub(crate) reference: Option<&'a str>,
    /// That and the ids in its file's name.
    pub(crate) ids: Vec<String>,
}

/// Some people of a roster, ready to be looked up.
pub(crate) struct Matcher<'r> {
    /// Each by their key, their address and their surname.
    by_word: HashMap<&'r str, Vec<&'r Member>>,
}

/// Whether two ids have letters and digits in the same places, as one organisation's do.
fn are_of_a_kind(one: &str, other: &str) -> bool {
    let shape = |id: &str| id.chars().map(|c| if c.is_ascii_digit() { '0' } else { c }).collect::<String>();
    shape(one) == shape(other)
}

fn only<T>(mut all: impl Iterator<Item = T>) -> Option<T> {
    all.next().filter(|_| all.next().is_none())
}

impl<'r> Matcher<'r> {
    pub(crate) fn new(members: &'r [Member]) -> Self {
        let mut by_word: HashMap<&str, Vec<&Member>> = HashMap::with_capacity(members.len() * 2);
        for member in members {
            for word in [&*member.key, member.surname()].into_iter().chain(member.email.as_deref()) {
                by_word.entry(word).or_default().push(member);
            }
        }
        Self { by_word }
    }

    fn under(&self, word: &str) -> impl Iterator<Item = &'r Member> + use<'_, 'r> {
        self.by_word.get(word).into_iter().flatten().copied()
    }

    /// The people whose surname is at either end of a name.
    fn of_surname(&self, name_key: &str) -> impl Iterator<Item = &'r Member> + use<'_, 'r> {
        let (first, last) = (name_key.split(' ').next().unwrap_or(""), surname(name_key));
        self.under(last).chain(self.under(if first == last { "" } else { first }))
    }

    /// The one person whom a form fits.
    pub(crate) fn fit(&self, form: &Signs) -> Option<(&'r Member, LinkedBy)> {
        let name = Name::parse(form.name_key);
        let has_email = |it: &Member| form.email.is_some() && it.email.as_deref() == form.email;
        let is_related = |it: &Member| {
            it.surname() == surname(form.name_key) && name.shares_given_name(&Name::parse(&it.name_key))
        };
        let by_id = || {
            form.ids.iter().flat_map(|id| self.under(id).filter(move |it| it.key == *id && !it.id.is_empty()))
        };
        if let Some(member) =
            by_id().find(|it| could_be_one(form.name_key, &it.name_key) || is_related(it) || has_email(it))
        {
            return Some((member, LinkedBy::Id));
        }
        let named: Vec<(&Member, Likeness)> = self
            .of_surname(form.name_key)
            .map(|it| (it, name.likeness(&Name::parse(&it.name_key))))
            .filter(|it| it.1 > Likeness::None)
            .collect();
        // An assistant may send a form from their own address.
        let is_own = |it: &&Member| {
            form.name_key.is_empty()
                || name.shares_given_name(&Name::parse(&it.name_key))
                    && named.iter().all(|other| other.0 == *it)
                || named.iter().any(|other| other.0 == *it)
        };
        if let Some(member) =
            only(self.under(form.email.unwrap_or("")).filter(|it| has_email(it))).filter(is_own)
        {
            return Some((member, LinkedBy::Email));
        }
        // "Dan" may be Daniel or Daniela, so only an initial stands for a name.
        let is_initialled = name.words().next().is_some_and(is_initial);
        let fitting =
            named.iter().filter(|it| name.words().count() > 1 && (it.1 >= Likeness::Ends || is_initialled));
        let member = only(fitting)?.0;
        let is_another = |id: &str| has_number(id) && id != member.key && are_of_a_kind(id, &member.key);
        let is_disputed = form.reference.is_some_and(is_another)
            || by_id().any(|it| it != member && Some(&*it.key) == form.reference);
        (!is_disputed).then_some((member, LinkedBy::Name))
    }
}

/// The stored people whom a form could fit.
pub(crate) async fn near(db: &mut Db, form: &Signs<'_>) -> Result<Vec<Member>> {
    let first = form.name_key.split(' ').next().unwrap_or("");
    let named =
        sql!("surname IN (?, ?) OR email = ? OR id_key IN", surname(form.name_key), first, form.email);
    members(db, named.list(&form.ids)).await
}

/// The people whose a form may be, the likeliest first, each with the reason.
pub(crate) fn suggestions<'r>(
    people: impl Iterator<Item = &'r Member>,
    form: &Signs,
) -> Vec<(&'r Member, &'static str)> {
    let (name, last) = (Name::parse(form.name_key), surname(form.name_key));
    let first = form.name_key.split(' ').next().unwrap_or("");
    let reason = |it: &Member| match () {
        () if form.email.is_some() && it.email.as_deref() == form.email => {
            Some((0, "the same e-mail address"))
        }
        () if form.ids.contains(&it.key) => Some((0, "the same id")),
        () if form.name_key.is_empty() => None,
        () if it.name_key == form.name_key => Some((1, "the same name")),
        () if it.surname() == last && name.shares_given_name(&Name::parse(&it.name_key)) => {
            Some((2, "another form of the first name"))
        }
        () if it.name_key.len().abs_diff(form.name_key.len()) < 3
            && (it.surname() == last || it.name_key.starts_with(first))
            && strsim::osa_distance(&it.name_key, form.name_key) < 3 =>
        {
            Some((3, "a near spelling"))
        }
        () if it.name_key.strip_prefix(first).is_some_and(|rest| rest.starts_with(' ')) => {
            Some((4, "the same first name"))
        }
        () if it.surname() == last => Some((5, "the same surname")),
        () => None,
    };
    let mut found: Vec<((u8, &str), &Member)> = people.filter_map(|it| Some((reason(it)?, it))).collect();
    found.sort_by_key(|it| it.0.0);
    found.into_iter().take(4).map(|((_, reason), member)| (member, reason)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::people::name_key;
    use crate::roster::member::Roster;

    #[test]
    fn a_form_is_linked_only_where_it_fits_one_person() {
        let people = [
            ("E1", "Robert Quill", "rq@x.org"),
            ("E2", "Ada Fell", "af@x.org"),
            ("E3", "Cy Vale", ""),
            ("E4", "Cy Vale", "cv@x.org"),
        ];
        let member = |(id, name, email): (&str, &str, &str)| Member {
            id: id.into(),
            name: name.into(),
            email: Some(email.into()),
            ..Member::default()
        };
        let roster = Roster::from(people.map(member).to_vec());
        let fit = |name: &str, email: Option<&str>, reference: Option<&str>| {
            let form = Signs {
                name_key: &name_key(name),
                email,
                reference,
                ids: reference.map(str::to_owned).into_iter().collect(),
            };
            Matcher::new(&roster.0).fit(&form).map_or(String::new(), |(it, by)| format!("{} {by:?}", it.id))
        };
        for (name, email, reference, want) in [
            ("Cllr QUILL, Robert J.", None, None, "E1 Name"),
            ("R. Quill", None, None, "E1 Name"),
            ("Bob Quill", None, None, ""),
            ("Bob Quill", None, Some("E1"), "E1 Id"),
            ("Ada Tarn", Some("af@x.org"), None, "E2 Email"),
            ("Bo Tarn", Some("af@x.org"), None, ""),
            ("Robert Quill", Some("af@x.org"), None, "E1 Name"),
            ("Cy Vale", None, None, ""),
            ("Cy Vale", Some("cv@x.org"), None, "E4 Email"),
            ("Ada Fell", None, Some("E9"), ""),
        ] {
            assert_eq!(fit(name, email, reference), want, "{name} {email:?}");
        }
    }
}
