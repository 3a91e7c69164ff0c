//! What a PDF says without plain text: drawn boxes, form fields, strike-outs and black bars.

#[allow(dead_code)]
mod pdf_writer;

use affiant_document::Style;
use pdf_writer::{Page, outline, page, read, styled};

fn lines(page: Page) -> Vec<String> {
    outline(&read(&[page]))
}

mod boxes {
    use super::*;

    /// "Yes" and "No", with room for a box at 60 and at 120.
    fn choice() -> Page {
        page().text(75, 200, "Yes").text(135, 200, "No")
    }

    fn circle(x: f32, radius: f32) -> String {
        let (left, right, low, high) = (x - radius, x + radius, 604.0 - radius, 604.0 + radius);
        let pull = 0.552 * radius;
        let (x0, x1, y0, y1) = (x - pull, x + pull, 604.0 - pull, 604.0 + pull);
        format!(
            "{right} 604 m {right} {y1} {x1} {high} {x} {high} c {x0} {high} {left} {y1} {left} 604 c \
             {left} {y0} {x0} {low} {x} {low} c {x1} {low} {right} {y0} {right} 604 c h"
        )
    }

    #[test]
    fn a_square_is_ticked_by_whatever_is_in_it() {
        let squares = || choice().raw("60 599 10 10 re 120 599 10 10 re S");
        assert_eq!(lines(squares()), ["☐ Yes ☐ No"]);
        for ticked in [
            squares().raw("62 604 m 64 601 l 69 608 l S"),
            squares().raw("60 599 m 70 609 l 60 609 m 70 599 l S"),
            squares().raw("62 601 6 6 re f"),
            squares().text(62, 200, "X"),
            squares().set("Z", 9, 61, 200, "4"),
        ] {
            assert_eq!(lines(ticked), ["☒ Yes ☐ No"]);
        }
        assert_eq!(lines(squares().raw("1 g").text(62, 200, "X")), ["☐ Yes ☐ No"]);
    }

    #[test]
    fn a_box_may_be_filled_or_built_from_its_sides() {
        let blue = "q 0 .46 1 rg 60 599 10 10 re f 1 G 62 604 m 64 601 l 69 608 l S Q";
        for empty in [
            "120 599 10 10 re 121 600 8 8 re f*",
            "120 599 10 1 re 120 608 10 1 re 120 599 1 10 re 129 599 1 10 re f",
            "120 599 10 10 re f 1 g 121 600 8 8 re f",
        ] {
            assert_eq!(lines(choice().raw(blue).raw(empty)), ["☒ Yes ☐ No"], "{empty}");
        }
    }

    #[test]
    fn a_radio_button_is_ticked_by_a_dot() {
        let drawn =
            format!("0.8 G 0.8 g {} S {} S {} f", circle(65.0, 5.0), circle(125.0, 5.0), circle(125.0, 3.0));
        assert_eq!(lines(choice().raw(&drawn)), ["☐ Yes ☒ No"]);
    }

    #[test]
    fn a_tick_may_be_drawn_over_a_typed_box() {
        let typed = choice().set("Z", 10, 60, 200, "o").set("Z", 10, 120, 200, "o");
        assert_eq!(lines(typed.raw("121 604 m 123 601 l 128 608 l S")), ["☐ Yes ☒ No"]);
    }

    #[test]
    fn bullets_numbers_and_cells_are_no_boxes() {
        assert_eq!(lines(page().raw(&(circle(65.0, 2.0) + " S")).text(75, 200, "Tarn plc")), ["- Tarn plc"]);
        assert_eq!(
            lines(page().raw("60 599 10 10 re S").text(62, 200, "3").text(75, 200, "Gifts")),
            ["3 Gifts"]
        );
        let grid = page().across(60, 200, &[190, 204, 218]).down(190, 218, &[60, 186, 200]);
        let grid = grid.raw("186 596 14 14 re 186 582 14 14 re S").row("R", &[64, 190], 200, "Tarn plc|X");
        assert_eq!(lines(grid.text(64, 214, "Orlop Ltd")), ["|Tarn plc|X", "|Orlop Ltd|", "end"]);
    }
}

mod fields {
    use super::*;

    /// Widgets from 100 to 300 across, each on the line of its label.
    fn form(fields: &[(&str, &str)]) -> Page {
        let (mut page, mut widgets) = (page(), String::new());
        for (y, (label, entries)) in (200..).step_by(40).zip(fields) {
            page = page.text(60, y, label);
            widgets += &format!("<< /Subtype /Widget /Rect [100 {} 300 {}] {entries} >>", 796 - y, 810 - y);
        }
        page.with(&format!("/Annots [{widgets}]"))
    }

    #[test]
    fn values_are_read_without_appearances() {
        let document = read(&[form(&[
            ("Name:", "/FT /Tx /V <feff005a006f00eb>"),
            ("Value:", r"/Parent << /FT /Tx /V (\243900 or \24050) >>"),
            ("Holder:", "/FT /Ch /V (2) /Opt [[(1) (Myself)] [(2) (My spouse)]]"),
        ])]);
        assert_eq!(outline(&document), ["Name: Zoë", "Value: £900 or €50", "Holder: My spouse"]);
        assert_eq!(styled(&document, Style::ENTERED), ["Zoë", "£900 or €50", "My spouse"]);
    }

    #[test]
    fn a_buttons_state_comes_from_its_widget_or_its_field() {
        let radio =
            |state| format!("/Parent << /FT /Btn /Ff 32768 /V /B >> /AP << /N << /{state} 3 0 R >> >>");
        let page = form(&[
            ("One", "/FT /Btn /AS /Yes"),
            ("Two", "/FT /Btn /V /Off"),
            ("Three", "/FT /Btn /T (c) /V /Yes"),
            ("Four", &radio("A")),
            ("Five", &radio("B")),
        ]);
        let ticks: Vec<bool> = read(&[page]).ticks.iter().map(|tick| tick.checked).collect();
        assert_eq!(ticks, [true, false, true, false, true]);
    }

    #[test]
    fn hidden_and_empty_fields_give_nothing() {
        let page = form(&[
            ("One", "/FT /Tx /F 2 /V (None)"),
            ("Two", "/FT /Btn /F 32 /AS /Yes"),
            ("Three", "/FT /Tx /V ()"),
            ("Four", "/FT /Tx /Ff 8192 /V (password)"),
        ]);
        assert_eq!(
            read(&[page]).source.text().split_whitespace().collect::<Vec<_>>(),
            ["One", "Two", "Three", "Four"]
        );
    }

    #[test]
    fn what_the_page_also_prints_is_read_once() {
        assert_eq!(
            lines(form(&[("Name:", "/FT /Tx /V (Ada Quill)")]).text(103, 200, "Ada Quill")),
            ["Name: Ada Quill"]
        );
        let boxed = page().raw("60 599 10 10 re S").text(75, 200, "None");
        assert_eq!(
            lines(boxed.with("/Annots [<< /Subtype /Widget /FT /Btn /AS /On /Rect [60 599 70 609] >>]")),
            ["☒ None"]
        );
    }

    /// Text fields, each with its left, top, right and bottom.
    fn with_fields(page: Page, fields: &[([u32; 4], &str)]) -> Page {
        let widget = |&([left, top, right, bottom], value): &([u32; 4], &str)| {
            let rect = format!("{left} {} {right} {}", 800 - bottom, 800 - top);
            format!("<< /Subtype /Widget /FT /Tx /Ff 4096 /Rect [{rect}] /V ({value}) >>")
        };
        page.with(&format!("/Annots [{}]", fields.iter().map(widget).collect::<String>()))
    }

    #[test]
    fn a_grid_of_fields_is_a_table_however_it_is_ruled() {
        let values = ["Tarn Water and Power plc", "Chair", "Orlop Ltd", "", "", ""];
        let cell = |at: u32| [60 + at % 2 * 130, 204 + at / 2 * 14, 190 + at % 2 * 130, 218 + at / 2 * 14];
        let fields: Vec<_> = (0..).map(cell).zip(values).collect();
        let bare = || page().row("B", &[62, 192], 200, "Body|Office");
        for page in [
            bare(),
            bare().across(60, 320, &[204, 218, 232, 246]).down(204, 246, &[60, 190, 320]),
            bare().across(60, 320, &[188, 204, 246]).down(188, 246, &[60, 190, 320]),
        ] {
            assert_eq!(
                lines(with_fields(page, &fields)),
                ["!|Body|Office", "|Tarn Water and Power plc|Chair", "|Orlop Ltd|", "||", "end"]
            );
        }
    }

    #[test]
    fn a_value_is_one_paragraph_for_each_line_typed() {
        let fields = [
            ([90, 190, 200, 240], r"Shares in Tarn Water. Bought in May\rand Orlop Ltd"),
            ([60, 240, 200, 252], "a flat in Skerrow and"),
        ];
        let page = page().text(60, 200, "Held:").text(60, 262, "see the notes");
        assert_eq!(
            lines(with_fields(page, &fields)),
            [
                "Held: Shares in Tarn Water. Bought in May",
                "and Orlop Ltd",
                "a flat in Skerrow and",
                "see the notes"
            ]
        );
    }

    #[test]
    fn an_empty_field_is_a_space_after_the_text_before_it() {
        let page = page().text(60, 200, "Land:").text(60, 240, "Gifts:").text(60, 280, "Any other interest");
        let fields = [([100, 190, 300, 204], ""), ([100, 230, 300, 244], "Nil"), ([60, 286, 90, 300], "")];
        let document = read(&[with_fields(page, &fields)]);
        let last_word = |&at: &usize| document.source.text()[..at].split_whitespace().next_back().unwrap();
        assert_eq!(document.spaces.iter().map(last_word).collect::<Vec<_>>(), ["Land:", "interest"]);
    }

    #[test]
    fn a_value_too_long_for_its_field_is_read_whole() {
        let long = "Shares in Tarn Water plc and in Orlop Marine Ltd, both bought before my appointment";
        for flags in [0, 4096] {
            let document = read(&[form(&[("Held:", &format!("/FT /Tx /Ff {flags} /V ({long})"))])]);
            assert_eq!(styled(&document, Style::ENTERED).join(" ").replace('\n', " "), long);
        }
    }
}

mod strikes {
    use super::*;

    #[test]
    fn a_line_through_words_strikes_them_out() {
        let document = read(&[page().text(60, 200, "Yes/No").across(60, 77, &[197])]);
        assert_eq!(styled(&document, Style::STRUCK), ["Yes"]);
        assert_eq!(outline(&document), ["/No"]);
        let marked =
            page().text(60, 200, "Yes No").with("/Annots [<< /Subtype /StrikeOut /Rect [79 598 95 610] >>]");
        assert_eq!(lines(marked), ["Yes"]);
    }

    #[test]
    fn an_underline_or_a_long_rule_does_not() {
        assert_eq!(lines(page().text(60, 200, "Tarn plc").across(60, 96, &[201])), ["Tarn plc"]);
        assert_eq!(lines(page().text(60, 200, "Tarn plc").across(50, 400, &[197])), ["Tarn plc"]);
    }
}

mod choices {
    use super::*;

    fn marked(page: Page) -> String {
        styled(&read(&[page.raw("0 g").text(60, 200, "Yes/No")]), Style::MARKED).join(" ")
    }

    #[test]
    fn a_highlight_ring_or_annotation_picks_a_word() {
        let annotated =
            |kind| page().with(&format!("/Annots [<< /Subtype /{kind} /Rect [80 597 94 610] >>]"));
        for page in [
            page().raw("1 1 0 rg 80 597 13 12 re f"),
            page().raw("80 603 m 80 613 98 613 98 603 c 98 593 80 593 80 603 c S"),
            annotated("Highlight"),
            annotated("Underline"),
            annotated("Circle"),
        ] {
            assert_eq!(marked(page), "No");
        }
    }

    #[test]
    fn a_band_or_a_frame_does_not() {
        assert_eq!(marked(page().raw("1 1 0 rg 58 597 300 12 re f")), "");
        assert_eq!(marked(page().raw("56 595 42 16 re S")), "");
    }
}

mod bars {
    use super::*;

    const BAR: [u32; 4] = [102, 190, 180, 203];

    #[test]
    fn text_under_a_bar_is_nowhere_in_the_document() {
        let label = || page().text(60, 200, "Address:");
        let secret = |page: Page| page.text(104, 200, "12 Secret Lane");
        for page in [
            secret(label()).fill(0.0, BAR),
            secret(label().fill(0.0, BAR)),
            secret(label()).raw("12 w 102 603 m 174 603 l S"),
            secret(label()).with("/Annots [<< /Subtype /Redact /Rect [102 597 180 610] >>]"),
            label().fill(0.0, BAR),
        ] {
            assert_eq!(read(&[page]).source.text().trim(), "Address: [redacted]");
        }
    }

    #[test]
    fn a_bar_covers_a_fields_value() {
        let field = "/Subtype /Widget /FT /Tx /V (Secret) /Rect [102 597 180 610]";
        let annotations = format!("/Annots [<< {field} >> << /Subtype /Redact /Rect [102 597 180 610] >>]");
        let document = read(&[page().text(60, 200, "Address:").with(&annotations)]);
        assert_eq!(document.source.text().trim(), "Address: [redacted]");
    }

    #[test]
    fn header_bands_and_thick_rules_are_no_bars() {
        let page = page()
            .fill(0.0, [50, 190, 200, 205])
            .fill(0.0, [200, 190, 300, 205])
            .fill(0.0, [50, 300, 550, 308]);
        assert_eq!(lines(page.raw("1 g").text(60, 200, "Gifts")), ["Gifts"]);
    }
}
