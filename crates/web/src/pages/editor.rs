//! The form in which a correction is typed, and the dialogs. The script moves the form to where it is needed.

use affiant_register::words::reason;
use affiant_register::{Kind, View};
use maud::{Markup, html};

use super::gaps::REASONS;
use super::items::PARTICULARS;
use super::parts::{capital, choice, heading, holders, types};

const OUTCOMES: [(&str, &str); 4] = [
    ("EXTRACTED", "A named interest"),
    ("AMBIGUOUS", "An interest with no name"),
    ("NIL_DECLARED", "Nothing to declare"),
    ("NOT_STATED", "No answer"),
];
const KEYS: [(&str, &str); 13] = [
    ("J, K", "Next or previous item"),
    ("D", "Next doubtful item"),
    ("V", "Verify it, and move on"),
    ("C", "Correct it"),
    ("F", "Flag it as misread"),
    ("X", "Remove the row"),
    ("1 to 9", "Choose a conflict's winner"),
    ("U", "Undo its last review"),
    ("M", "Add what was missed"),
    ("A", "Verify the rest, and open the next record"),
    ("N", "Open the next record"),
    ("+, −, 0", "Zoom in, out, or to the width"),
    ("Esc", "Close the form"),
];

fn row(view: &View) -> Markup {
    let interest = "EXTRACTED AMBIGUOUS";
    html! {
        fieldset data-of="section" {
            label.wide { "Section" select name="section" {
                @for cell in &view.entry.summary.cells { option value=(cell.section) { (view.entry.heading(&cell.section)) } }
                option value="" { "Another section" }
            } }
            label.wide #new-section { "Its heading" input name="heading" required; }
        }
        fieldset data-of="row" {
            label { "The form gives" select name="outcome" { @for (value, words) in OUTCOMES { option value=(value) { (words) } } } }
            div data-for="NOT_STATED" { (choice("Why", "reason", REASONS.into_iter().map(|it| (it, capital(&reason(it)))).collect(), None)) }
            label.wide data-for="EXTRACTED" { "Entity" input name="entity"; }
            div data-for=(interest) { (choice("Type", "interest_type", types(), None)) }
            div data-for=(interest) { (choice("Holder", "holder", holders(), None)) }
            label data-for=(interest) { "Amount" input name="amount" placeholder="£8,200"; }
            label data-for=(interest) { "Percentage" input name="percent" inputmode="decimal"; }
        }
        fieldset data-of="about" {
            @for (field, name) in PARTICULARS { label { (name) input name=(field) placeholder=[(field == "declared_on" || field.starts_with("period")).then_some("YYYY-MM-DD")]; } }
        }
    }
}

fn field(view: &View) -> Markup {
    let has = |path: &str| view.items.iter().any(|it| it.name == path);
    let numbered =
        |index: usize| view.member_fields.iter().map(move |it| it.replace("[]", &format!("[{index}]")));
    let members = (0..view.items.len()).take_while(|&index| numbered(index).any(|it| has(&it))).count();
    html! {
        fieldset data-of="add" {
            label.wide { "Field"
                select name="name" {
                    @for index in 0..=members {
                        @for path in numbered(index).filter(|it| !has(it)) {
                            option value=(path) { (heading(path.split('[').next().unwrap_or(""))) " " (index + 1) ": " (heading(path.rsplit('.').next().unwrap_or(""))) }
                        }
                    }
                }
            }
        }
        fieldset data-of="field" { label.wide { "Value" input name="value" placeholder="Leave it empty if no document states it"; } }
    }
}

pub(super) fn editor(view: &View) -> Markup {
    html! {
        form #editor hidden aria-label="Review" autocomplete="off" {
            @if view.entry.kind == Kind::Pack { (field(view)) } @else { (row(view)) }
            fieldset data-of="ground" {
                label.wide { "Where it is written" input name="quote" placeholder="Select it in the document, or type its words"; }
                p #place .wide.facts role="status" {}
                label.wide { "Or its source, if it is in no document" input name="source" placeholder="E-mail of 3 May"
                    value=[view.documents.iter().all(|it| it.text.is_none()).then_some("The original, as the reviewer read it")]; }
            }
            fieldset data-of="note" { label.wide { "Note" input name="note"; } }
            label #alike .tick hidden { input type="checkbox" name="alike"; span {} }
            p.problem role="alert" {}
            div.actions { button.primary { "Save" } button type="button" data-do="cancel" { "Cancel" } }
        }
    }
}

pub(super) fn dialogs() -> Markup {
    html! {
        dialog #unsaved aria-labelledby="unsaved-heading" {
            h2 #unsaved-heading { "You have typed a correction" }
            p { "It is not saved yet." }
            form.actions method="dialog" {
                button.primary value="save" { "Save it" } button value="discard" { "Discard it" } button value="" autofocus { "Go on typing" }
            }
        }
        dialog #keys aria-labelledby="keys-heading" {
            h2 #keys-heading { "Keys" }
            dl { @for (key, does) in KEYS { dt { kbd { (key) } } dd { (does) } } }
            form.actions method="dialog" { button { "Close" } label.tick { input #use-keys type="checkbox" checked; "Use these keys" } }
        }
    }
}
