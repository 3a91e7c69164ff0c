//! Reads PDFs that are built in code.

mod pdf_writer;

use pdf_writer::{Page, outline, page, pdf, pdf_with_map, read, running, styled};

mod words {
    use affiant_core::Span;
    use affiant_document::Style;

    use super::*;

    fn first_box(page: Page) -> [i32; 4] {
        read(&[page]).source.places(Span::new(0, 1))[0].bbox.0.map(|edge| (edge * 1000.0).round() as i32)
    }

    #[test]
    fn boxes_are_fractions_of_the_page_as_displayed() {
        // Ten digits are 55.6 points wide.
        let digits = page().text(60, 88, "0123456789");
        assert_eq!(first_box(digits.clone()), [100, 100, 193, 113]);
        assert_eq!(first_box(digits.clone().with("/Rotate 180")), [807, 888, 900, 900]);
        assert_eq!(first_box(digits.with("/CropBox [0 400 300 800]")), [200, 200, 385, 225]);
    }

    #[test]
    fn kerning_and_letter_spacing_do_not_split_words() {
        let page = page()
            .raw("BT /R 10 Tf 60 600 Td [(W) 80 (ater) -60 (mill) -280 (Lane)] TJ ET")
            .raw("q BT /R 10 Tf 2.5 Tc 60 570 Td (SPACED OUT) Tj ET Q");
        assert_eq!(outline(&read(&[page])), ["Watermill Lane", "SPACED OUT"]);
    }

    #[test]
    fn text_drawn_twice_is_read_once_as_bold() {
        let page = page()
            .raw("q BT 2 Tr /R 10 Tf 60 600 Td (Stroked) Tj ET Q")
            .text(60, 230, "Doubled")
            .raw("BT /R 10 Tf 60.3 570 Td (Doubled) Tj ET");
        assert_eq!(styled(&read(&[page]), Style::BOLD), ["Stroked", "Doubled"]);
    }

    #[test]
    fn styles_come_from_fonts_size_and_colour() {
        let page = page()
            .text(60, 200, "Ordinary words make up most of this page")
            .set("B", 10, 60, 230, "Heavier print")
            .set("I", 10, 60, 260, "Leaning print")
            .set("R", 7, 60, 290, "Little print")
            .text(60, 320, "More ordinary words")
            .raw("0.6 g")
            .text(60, 350, "Faint print");
        let document = read(&[page]);
        assert_eq!(styled(&document, Style::BOLD), ["Heavier print"]);
        assert_eq!(styled(&document, Style::ITALIC), ["Leaning print"]);
        assert_eq!(styled(&document, Style::SMALL), ["Little print", "Faint print"]);
    }

    #[test]
    fn what_cannot_be_seen_is_hidden() {
        let page = page()
            .fill(0.1, [50, 190, 300, 205])
            .raw("q 1 g")
            .text(60, 200, "On a dark band")
            .text(60, 230, "white")
            .raw("Q q 3 Tr")
            .text(60, 260, "invisible")
            .raw("Q")
            .set("R", 1, 60, 290, "tiny")
            .text(60, 320, "covered")
            .fill(1.0, [50, 305, 300, 330])
            .raw("q 0 0 10 10 re W n")
            .text(60, 350, "clipped")
            .raw("Q")
            .text(700, 380, "outside");
        let document = read(&[page]);
        assert_eq!(outline(&document), ["On a dark band"]);
        assert_eq!(
            styled(&document, Style::HIDDEN).join("\n"),
            "white\ninvisible\ntiny\ncovered\nclipped\noutside"
        );
    }

    #[test]
    fn a_scanners_text_layer_is_ordinary_text() {
        let document = read(&[page().scan().raw("3 Tr").text(60, 200, "Recognised words")]);
        assert_eq!(outline(&document), ["Recognised words"]);
        assert!(!document.pages[0].unread);
    }

    #[test]
    fn sideways_text_is_read_in_its_direction_and_a_watermark_is_running() {
        let page = page()
            .raw("BT /R 10 Tf 0 1 -1 0 200 200 Tm (First line up) Tj 0 -30 Td (Second line up) Tj ET")
            .raw("BT /R 40 Tf 0.7 0.7 -0.7 0.7 150 150 Tm (DRAFT COPY) Tj ET");
        let document = read(&[page]);
        assert_eq!(outline(&document), ["First line up", "Second line up"]);
        assert_eq!(running(&document), ["DRAFT COPY"]);
    }

    #[test]
    fn a_superscript_stays_on_its_line_and_out_of_a_number() {
        let page = page()
            .raw("BT /R 10 Tf 60 600 Td (Paid 500) Tj /R 6 Tf 4 Ts (2) Tj /R 10 Tf 0 Ts ( in May) Tj ET");
        assert_eq!(outline(&read(&[page])), ["Paid 500 2 in May"]);
    }

    #[test]
    fn symbols_and_ligatures_become_plain_characters() {
        let page = page()
            .set("M", 10, 60, 200, "b")
            .text(72, 200, "Yes")
            .set("Z", 10, 95, 200, "o")
            .text(107, 200, "No")
            .set("M", 10, 60, 230, "c")
            .text(80, 230, "A point")
            .set("M", 10, 60, 260, "ad");
        let map = [('a', 0xfb01), ('b', 0xf0fe), ('c', 0xf0b7), ('d', 0x6e)];
        let document = affiant_document::read("test.pdf", &pdf_with_map(&[page], &map, "")).unwrap();
        assert_eq!(outline(&document), ["☒ Yes ☐ No", "- A point", "fin"]);
    }

    #[test]
    fn text_without_unicode_is_read_from_its_picture() {
        let bytes = pdf_with_map(&[page().set("M", 10, 60, 200, "ab")], &[('a', 1), ('b', 0xe123)], "");
        let document = affiant_document::read("test.pdf", &bytes).unwrap();
        assert_eq!(outline(&document), ["ab"]);
        let one = pdf_with_map(&[page().set("M", 10, 60, 200, "a")], &[('a', 1)], "");
        assert_eq!(affiant_document::read("test.pdf", &one).unwrap().notices[0].code, "unmapped_text");
    }
}

mod prose {
    use affiant_document::Block;

    use super::*;

    const FULL: &str = "The committee met in the old granary and heard at length from each of the wardens about the state of";

    #[test]
    fn wrapped_lines_join_and_short_ones_do_not() {
        let page = page()
            .set("B", 16, 60, 150, "Minutes")
            .set("B", 10, 60, 175, "Attendance")
            .lines(60, 200, &[FULL, "Harbour Road.", "Ines Varga", "Tom Okoro"])
            .text(60, 270, "1.")
            .lines(85, 270, &[FULL, "Mill Lane."])
            .text(85, 294, "\\(ii\\)")
            .text(115, 294, "Other business");
        let document = read(&[page]);
        let (first, second) = (format!("{FULL} Harbour Road."), format!("1. {FULL} Mill Lane."));
        assert_eq!(
            outline(&document),
            ["# Minutes", "## Attendance", &first, "Ines Varga", "Tom Okoro", &second, "(ii) Other business"]
        );
        let shape = |at: usize| match &document.blocks[at] {
            Block::Paragraph(paragraph) => (paragraph.indent, paragraph.after_gap),
            Block::Table(_) => panic!("a table"),
        };
        assert_eq!([shape(4), shape(5), shape(6)], [(0, false), (0, true), (5, false)]);
    }

    #[test]
    fn two_columns_are_read_one_after_the_other() {
        let left = [
            "The ferry leaves the north quay at dawn and",
            "crosses the sound in about an hour when the",
            "weather allows it to run at its usual speed, and",
            "then waits for the mail to be brought on board.",
        ];
        let right = [
            "Passengers must book a seat on the day before",
            "they travel and bring a ticket to the small office",
            "that stands at the landward end of the old pier",
            "by noon.",
        ];
        let page = page().lines(60, 200, &left).lines(300, 200, &right);
        assert_eq!(outline(&read(&[page])), [left.join(" "), right.join(" ")]);
    }

    #[test]
    fn a_box_round_text_is_no_table() {
        let page = page().across(50, 550, &[180, 230]).down(180, 230, &[50, 550]).lines(
            60,
            200,
            &["Take care.", "Sign below."],
        );
        assert_eq!(outline(&read(&[page])), ["Take care.", "Sign below."]);
    }

    #[test]
    fn headers_and_page_numbers_are_running_and_a_repeated_answer_is_not() {
        let sheet = |number: u32, text: &str| {
            page().text(60, 30, "Wardens' annual return").text(60, 70, "None").text(60, 200, text).text(
                280,
                770,
                &format!("Page {number} of 2"),
            )
        };
        let document = read(&[sheet(1, "Gifts."), sheet(2, "Land.")]);
        assert_eq!(outline(&document), ["None", "Gifts.", "None", "Land."]);
        assert_eq!(
            running(&document),
            ["Wardens' annual return", "Page 1 of 2", "Wardens' annual return", "Page 2 of 2"]
        );
    }
}

mod tables {
    use affiant_document::Style;

    use super::*;

    const XS: [u32; 3] = [60, 200, 350];

    #[test]
    fn a_grid_keeps_empty_and_merged_cells_and_tells_wrapping_from_listing() {
        let page = page()
            .across(55, 500, &[185, 205, 235, 255, 275])
            .down(185, 275, &[55, 500])
            .down(185, 255, &[195, 345])
            .row("B", &XS, 198, "Body|Role|Note")
            .lines(60, 217, &["Northern Lighthouse Keepers", "Benevolent Fund"])
            .lines(200, 217, &["Chair", "Treasurer"])
            .text(60, 268, "All of these offices are held without any pay or other reward at all");
        assert_eq!(
            outline(&read(&[page])),
            [
                "!|Body|Role|Note",
                "|Northern Lighthouse Keepers Benevolent Fund|Chair¶Treasurer|",
                "|||",
                "|All of these offices are held without any pay or other reward at all||",
                "end"
            ]
        );
    }

    #[test]
    fn rules_across_make_rows_and_a_column_needs_no_heading() {
        let page = page()
            .row("R", &XS, 198, "Asset||Value")
            .across(55, 500, &[205, 235, 265])
            .row("R", &XS, 217, "Quarry Holdings Preference|See note|$1,001 -")
            .row("R", &XS, 229, "Shares||$15,000")
            .row("R", &XS, 247, "Tarn Bank||$200")
            .set("R", 7, 60, 258, "Held jointly")
            .set("R", 14, 60, 300, "2. Debts")
            .text(60, 320, "None");
        let document = read(&[page]);
        assert_eq!(
            outline(&document),
            [
                "!|Asset||Value",
                "|Quarry Holdings Preference Shares|See note|$1,001 - $15,000",
                "|Tarn Bank¶Held jointly||$200",
                "end",
                "# 2. Debts",
                "None"
            ]
        );
        assert_eq!(styled(&document, Style::SMALL), ["Held jointly"]);
    }

    #[test]
    fn stripes_make_rows() {
        let page = page()
            .fill(0.8, [55, 185, 500, 205])
            .fill(0.95, [55, 250, 500, 295])
            .row("B", &XS, 198, "Asset|Owner|Value")
            .row("R", &XS, 217, "Tarn Bank|Self|200")
            .text(60, 240, "Savings")
            .row("R", &XS, 262, "Elm Fund||35");
        assert_eq!(
            outline(&read(&[page])),
            ["!|Asset|Owner|Value", "|Tarn Bank¶Savings|Self|200", "|Elm Fund||35", "end"]
        );
    }

    #[test]
    fn alignment_alone_makes_a_table() {
        let page = page()
            .row("B", &[60, 200, 350], 188, "Name of|Kind of|Value at")
            .row("B", &[60, 200, 348], 200, "holding|interest|year end")
            .row("R", &[60, 200, 350], 212, "Elm Fund|Units|120,000")
            .row("R", &[60, 200, 381], 224, "Tarn Bank||7")
            .row("R", &[60, 200, 370], 236, "Oak plc|Shares|950")
            .text(60, 270, "That is all.");
        assert_eq!(
            outline(&read(&[page])),
            [
                "!|Name of holding|Kind of interest|Value at year end",
                "|Elm Fund|Units|120,000",
                "|Tarn Bank||7",
                "|Oak plc|Shares|950",
                "end",
                "That is all."
            ]
        );
    }

    #[test]
    fn tables_side_by_side_are_read_apart() {
        let card = |page: Page, x: u32, rows: [&str; 4]| {
            let page = page.across(x, x + 220, &[205, 225, 245, 265]);
            (0..).zip(rows).fold(page, |page, (at, row)| page.row("R", &[x, x + 100], 200 + 20 * at, row))
        };
        let page = card(card(page(), 60, ["A|1", "B|2", "C|3", "D|4"]), 320, ["E|5", "F|6", "G|7", "H|8"]);
        assert_eq!(outline(&read(&[page])).join(" "), "|A|1 |B|2 |C|3 |D|4 end |E|5 |F|6 |G|7 |H|8 end");
    }

    #[test]
    fn a_table_and_its_last_row_carry_on_over_a_page_break() {
        let first = page()
            .row("B", &XS, 700, "No|Asset|Value")
            .across(55, 500, &[705, 725, 745])
            .row("R", &XS, 717, "1|Elm Fund|35")
            .row("R", &XS, 737, "2|Quarry Holdings Preference|80");
        let shifted = [60, 150, 320];
        let second = page()
            .row("B", &shifted, 50, "No|Asset|Value")
            .across(55, 500, &[55, 75, 95])
            .row("R", &shifted, 67, "|Shares|")
            .row("R", &shifted, 87, "3|Tarn Bank|200");
        assert_eq!(
            outline(&read(&[first, second])),
            [
                "!|No|Asset|Value",
                "|1|Elm Fund|35",
                "|2|Quarry Holdings Preference Shares|80",
                "|3|Tarn Bank|200",
                "end"
            ]
        );
    }
}

mod refusals {
    use affiant_core::ErrorCode;

    use super::*;

    fn code(bytes: &[u8]) -> ErrorCode {
        affiant_document::read("test.pdf", bytes).unwrap_err().code()
    }

    #[test]
    fn a_file_without_text_is_a_scan_or_empty() {
        assert_eq!(code(&pdf(&[page().scan()])), ErrorCode::NoText);
        assert_eq!(code(&pdf(&[page()])), ErrorCode::Empty);
    }

    #[test]
    fn a_file_of_too_many_pages_is_refused() {
        let pages: Vec<_> = (0..5001).map(|_| page()).collect();
        assert_eq!(code(&pdf(&pages)), ErrorCode::LimitExceeded);
    }

    #[test]
    fn a_locked_file_needs_its_password() {
        let key = "ab".repeat(32);
        let trailer =
            format!("/ID [<01> <01>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{key}> /U <{key}> >>");
        assert_eq!(code(&pdf_with_map(&[page()], &[], &trailer)), ErrorCode::PasswordProtected);
    }

    #[test]
    fn a_cut_file_is_read_whole_or_refused() {
        assert_eq!(code(b"%PDF-1.4\nnothing more"), ErrorCode::Corrupt);
        let bytes = pdf(&[page().text(60, 200, "One."), page().text(60, 200, "Two.")]);
        for end in (10..bytes.len()).step_by(7) {
            match affiant_document::read("test.pdf", &bytes[..end]) {
                Ok(document) => assert_eq!(outline(&document), ["One.", "Two."], "cut at {end}"),
                Err(error) => assert_eq!(error.code(), ErrorCode::Corrupt, "cut at {end}"),
            }
        }
    }

    #[test]
    fn scattered_words_and_rules_lose_no_word() {
        let mut state = 1_u32;
        let mut random = |below: u32| {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (state >> 16) % below
        };
        for round in 0..300 {
            let mut pages = [page(), page()];
            let count = if round == 0 { 5000 } else { 1 + random(60) };
            for index in 0..count {
                let (x, y) = (20 + 40 * random(12), 150 + 6 * random(20));
                let at = random(2) as usize;
                let sheet = std::mem::take(&mut pages[at]);
                let sheet =
                    sheet.set(["R", "B"][random(2) as usize], 6 + random(8), x, y, &format!("w{index}x "));
                pages[at] = match random(6) {
                    0 => sheet.across(15, x + 75, &[y + 3, y + 15]),
                    1 => sheet.down(y - 9, y + 39, &[x - 5]),
                    _ => sheet,
                };
            }
            assert_eq!(read(&pages).source.text().matches('w').count(), count as usize, "round {round}");
        }
    }
}
