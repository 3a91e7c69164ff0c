//! Sums, dates, percentages and names.

#![no_main]

use affiant_core::date::{self, DateOrder};
use affiant_core::{Found, money, name, percent};
use libfuzzer_sys::fuzz_target;

/// Each value is at a stretch of the text, and they come in order.
fn check<T>(text: &str, found: &[Found<T>]) {
    assert!(found.iter().all(|it| text.get(it.span.range()).is_some_and(|quote| !quote.is_empty())));
    assert!(found.is_sorted_by_key(|it| it.span.start));
}

fuzz_target!(|text: &str| {
    let in_column =
        money::Context { dollar: "AUD".parse().ok(), unsigned: "JPY".parse().ok(), accept_unsigned: true };
    for context in [money::Context::default(), in_column] {
        check(text, &money::find(text, &context));
        money::currency_named(text, &context);
    }

    let dates = date::find(text);
    check(text, &dates);
    let orders: [Option<DateOrder>; 4] =
        [date::order_hint(text), date::order_shown(text), "dmy".parse().ok(), "mdy".parse().ok()];
    for found in &dates {
        for order in orders {
            found.value.resolve(order);
        }
    }

    check(text, &percent::find(text));
    percent::parse_cell(text);

    name::fold_spaces(text);
    name::entity_norm(text);
    name::match_key(text);
});
