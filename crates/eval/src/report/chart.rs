//! Rates as points with their intervals, on one scale from 0 to 100%.

use maud::{Markup, html};

use super::column::Column;
use crate::rate::Rate;
use crate::score::Rates;

const SERIES_COLOURS: usize = 5;

fn at(share: f64) -> String {
    format!("{:.2}%", share * 100.0)
}

/// One rate: a bar for the interval and a dot for the rate. `series` picks the colour; the floor has none.
pub(super) fn interval(rate: &Rate, series: Option<usize>) -> Markup {
    let class = series.map_or("floor".to_owned(), |series| format!("s{}", series % SERIES_COLOURS));
    html! {
        svg class={ "interval " (class) } role="img" aria-label=(rate) {
            @for quarter in 0..=4 {
                @let x = at(f64::from(quarter) / 4.0);
                line.tick x1=(x) x2=(x) y1="0" y2="100%" {}
            }
            @if let (Some(value), Some(low), Some(high)) = (rate.rate, rate.low, rate.high) {
                line.bar x1=(at(low)) x2=(at(high)) y1="50%" y2="50%" {}
                circle cx=(at(value)) cy="50%" r="4.5" {}
            }
        }
    }
}

pub(super) fn axis() -> Markup {
    html! { div.axis aria-hidden="true" { span { "0%" } span { "50%" } span { "100%" } } }
}

pub(super) fn rates(columns: &[Column]) -> Markup {
    let mut series: Vec<(String, Option<usize>, &Rates)> = Vec::new();
    for (number, column) in columns.iter().enumerate() {
        series.push((column.name.clone(), Some(number), &column.run.score.rates));
        let ungrounded = column.run.ungrounded.as_ref();
        series.extend(ungrounded.map(|it| (format!("{}, before grounding", column.name), None, &it.rates)));
    }
    if columns.iter().all(|column| column.run.header.reader.kind != "null") {
        series.push(("floor".to_owned(), None, &columns[0].run.floor));
    }
    html! {
        p.quiet { "The dot is the rate and the bar is its 95% Wilson interval. The floor answers every section with the key's commonest outcome." }
        div.scroll { table.chart {
            thead { tr { th { "Measure" } th { "Reader" } th.plot { (axis()) } th.number { "Rate" } th.number { "Count" } th.number { "Interval" } } }
            @for (measure, (name, title, _)) in columns[0].run.score.rates.named().iter().enumerate() {
                @let shown: Vec<_> = series.iter().filter(|it| it.1.is_some() || !name.ends_with("_flagged")).collect();
                tbody {
                    @for (place, (reader, colour, rates)) in shown.iter().enumerate() {
                        @let rate = rates.named()[measure].2;
                        tr.quiet[colour.is_none()] {
                            @if place == 0 { th scope="rowgroup" rowspan=(shown.len()) { (title) } }
                            td { (reader) }
                            td.plot { (interval(&rate, *colour)) }
                            td.number { (rate.percent()) }
                            td.number { (rate.hits) " of " (rate.total) }
                            td.number { (rate.interval()) }
                        }
                    }
                }
            }
        } }
    }
}
