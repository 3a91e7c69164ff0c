//! Works out which people in different documents are the same, and who is in the list.

use affiant_core::person::Likeness;

use crate::schema::List;
use crate::typed::TypedDocument;

/// One person: for each document, which of its members they are.
pub(crate) type MemberIndices = Vec<Option<usize>>;

/// Matches a document's members to the people known so far: the surest first, and never two to one.
fn seat(people: &mut Vec<MemberIndices>, documents: &[&TypedDocument], at: usize) {
    let members = &documents[at].reading.members;
    let likeness = |seats: &MemberIndices, member: usize| {
        let known = seats
            .iter()
            .zip(documents)
            .filter_map(|(seat, document)| Some(&document.reading.members[(*seat)?].person));
        known.map(|person| person.likeness(&members[member].person)).max().filter(|it| *it > Likeness::None)
    };
    let mut free: Vec<usize> = (0..members.len()).collect();
    free.sort_by_key(|&member| (members[member].listed.map_or(0, |place| place + 1), member));
    loop {
        let pairs = free.iter().flat_map(|&member| (0..people.len()).map(move |person| (member, person)));
        let open = pairs.filter(|&(_, person)| people[person][at].is_none());
        let best = open
            .map(|(member, person)| (likeness(&people[person], member), member, person))
            .rev()
            .max_by_key(|it| it.0);
        let Some((Some(_), member, person)) = best else { break };
        people[person][at] = Some(member);
        free.retain(|&it| it != member);
    }
    people.extend(
        free.into_iter().map(|member| (0..documents.len()).map(|it| (it == at).then_some(member)).collect()),
    );
}

pub(crate) struct Roster {
    /// The list's members, in order.
    pub(crate) people: Vec<MemberIndices>,
    /// The documents that give a list, if their lists differ.
    pub(crate) disagreeing: Vec<usize>,
}

/// `documents` are in order of precedence.
pub(crate) fn roster(list: &List, documents: &[&TypedDocument]) -> Roster {
    let mut everyone = Vec::new();
    (0..documents.len()).for_each(|at| seat(&mut everyone, documents, at));
    let is_listed = |seats: &MemberIndices, at: usize| {
        seats[at].is_some_and(|member| documents[at].reading.members[member].listed.is_some())
    };
    let lists: Vec<usize> =
        (0..documents.len()).filter(|&at| everyone.iter().any(|seats| is_listed(seats, at))).collect();
    let binding: Vec<usize> =
        lists.iter().copied().filter(|&at| list.listed_by.contains(&documents[at].kind)).collect();
    // A superseded document's list is compared, and adds nobody.
    let is_current = |&&at: &&usize| {
        binding.iter().all(|&other| other >= at || documents[other].kind != documents[at].kind)
    };
    let current: Vec<usize> =
        if binding.is_empty() { lists } else { binding.iter().filter(is_current).copied().collect() };
    // One who is named in a document, though outside its list, is not missing from it.
    let is_disputed = |seats: &MemberIndices| {
        binding.iter().any(|&at| is_listed(seats, at)) && binding.iter().any(|&at| seats[at].is_none())
    };
    Roster {
        disagreeing: if everyone.iter().any(is_disputed) { binding.clone() } else { Vec::new() },
        people: everyone
            .iter()
            .filter(|seats| current.iter().any(|&at| is_listed(seats, at)))
            .cloned()
            .collect(),
    }
}
