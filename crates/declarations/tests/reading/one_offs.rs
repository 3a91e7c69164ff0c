//! Declarations on no form: minutes, a clerk's note, a transcript, and tables and lists of unusual shape.

use super::{read, rows};

#[track_caller]
fn reads(text: &str, declarant: &str, want: &str) {
    assert_eq!((read(text).declarant(), rows(text).as_str()), (Some(declarant), want));
}

#[test]
fn minutes_report_what_a_member_declared() {
    let text = "Minutes of the audit committee, 14 May 2025\n\nItem 3. Declarations of interest\n\n\
                Ada Quill declared that she holds shares in Tarn Water plc and is a director of Orlop Marine Ltd. \
                She confirmed that she has no outside employment.\n";
    reads(
        text,
        "Ada Quill",
        "self equity_security Tarn Water plc | self directorship Orlop Marine Ltd | nil | missing",
    );
    assert!(read(text).warnings().iter().any(|it| it.code() == "reported"));
}

#[test]
fn a_clerks_note_gives_the_person_that_it_is_about() {
    reads(
        "File note: declaration of interests\n\nMr Ben Vale telephoned on 14 May 2025. He told me that he holds no \
         shares. His wife is a director of Orlop Marine Ltd.\n\nCora Fell, Clerk\n",
        "Ben Vale",
        "nil | missing | missing | spouse directorship Orlop Marine Ltd",
    );
}

#[test]
fn a_transcripts_questions_are_no_answers() {
    reads(
        "Declaration of interests: interview with Ada Quill\n\n\
         Clerk: Do you hold any shares, say in Anytown Foods plc?\nAda Quill: Yes, in Tarn Water plc.\n\
         Clerk: Are you a director of any company?\nAda Quill: No.\n\
         Clerk: Do you have any outside employment?\nAda Quill: I will have to confirm that later.\n",
        "Ada Quill",
        "self equity_security Tarn Water plc | nil | deferred | missing",
    );
}

#[test]
fn a_table_may_run_down_instead_of_across() {
    reads(
        "Declaration of interests\nName: Ada Quill\n\n1. Shares\n\n| | Holding 1 | Holding 2 |\n|---|---|---|\n\
         | Company | Tarn Water plc | Tesk plc |\n| Value | £500 | £900 |\n\n2. Directorships\nNone\n",
        "Ada Quill",
        "self equity_security Tarn Water plc GBP 500; self equity_security Tesk plc GBP 900 | nil | missing | missing",
    );
}

#[test]
fn one_sentence_answers_several_parts_by_their_letters() {
    reads(
        "Declaration of interests\nName: Ada Quill\n\nPlease declare (a) shares, (b) directorships, \
         (c) outside employment and (d) family interests.\n\nI have nothing to declare under (a) or (c). \
         Under (b), I am a director of Orlop Marine Ltd.\n",
        "Ada Quill",
        "nil | self directorship Orlop Marine Ltd | nil | missing",
    );
}
