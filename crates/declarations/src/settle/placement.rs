//! Whose an item is, and which section it belongs in.

use crate::claim::Item;
use crate::context::Context;
use crate::record::Holder;

/// The holder of an item printed in `sections`.
pub(crate) fn holder_of(cx: &Context, item: &Item, sections: &[usize]) -> Holder {
    let section = sections.first().and_then(|&at| cx.rules.sections.get(at));
    let assumed = section.and_then(|it| it.holder.or(it.relatives.then_some(Holder::OtherFamily)));
    item.held.as_ref().map(|held| held.holder).or(assumed).unwrap_or(Holder::Declarant)
}

/// The section that an item printed in `printed` belongs in.
pub(crate) fn section_for(cx: &Context, item: &Item, printed: &[usize]) -> Option<usize> {
    if !cx.rules.moves_items() {
        return printed.first().copied();
    }
    if !holder_of(cx, item, printed).is_direct() {
        return cx.rules.family();
    }
    let own = printed.iter().copied().find(|&section| Some(section) != cx.rules.family());
    let Some(typed) = item.typed else { return own.or(printed.first().copied()) };
    let by_type = cx.rules.sections.iter().position(|section| section.types.contains(&typed.interest_type));
    // A mere hint does not move an item out of the section that it is printed in.
    let stays = !typed.strong && own.is_some() && !by_type.is_some_and(|section| printed.contains(&section));
    if stays { own } else { by_type.or(own) }
}
