import pickle
from datetime import date
from pathlib import Path

import affiant
import pytest

BLANK = "examples/blank/declaration-of-interests.docx"


def test_a_folder_gives_the_json_of_the_command(command):
    returns = affiant.extract("examples/round")
    assert [it.to_dict() for it in returns] == command("extract", "examples/round")
    assert {it.form.known_from for it in returns} == {"round"}


def test_a_file_is_read_against_its_blank_into_typed_values():
    [read] = affiant.extract(Path("examples/round/lindqvist.pdf"), blank=BLANK)
    assert (read.declarant, read.declared_on, read.form.known_from) == (
        "Tomas Lindqvist",
        date(2025, 4, 28),
        "blank",
    )
    assert [(it.holder, it.reason) for it in read.rows if it.outcome == "NOT_STATED"] == [
        ("spouse", "blank"),
        (None, "blank"),
    ]
    read.to_dict()["rows"].clear()
    assert read.to_dict()["rows"] and pickle.loads(pickle.dumps(read)) == read


def test_evidence_counts_in_the_text():
    for read in affiant.extract(["examples/round", "examples/declarations"]):
        text = affiant.read_text(read.source, read.part)
        places = [it for row in read.rows for it in row.evidence]
        assert places and all(text[it.start : it.end] == it.quote for it in places)


def test_progress_is_told_and_its_error_ends_the_work():
    told = []
    affiant.extract("examples/round", progress=lambda *it: told.append(it))
    assert told == [(done, 6) for done in range(1, 7)]
    with pytest.raises(ZeroDivisionError):
        affiant.extract("examples/round", progress=lambda *_: 1 / 0)


def test_a_lone_unreadable_file_raises():
    with pytest.raises(affiant.UnreadableError, match="absent.pdf: there is no such file") as caught:
        affiant.extract("absent.pdf")
    assert pickle.loads(pickle.dumps(caught.value)).code == "io"


def test_one_unreadable_file_among_several_is_told_and_kept():
    Path("examples/round/torn.pdf").write_bytes(b"%PDF-1.4 torn")
    with pytest.warns(affiant.UnreadableWarning, match="torn.pdf") as told:
        returns = affiant.extract("examples/round")
    assert (len(returns), [it.code for it in returns.unreadable]) == (6, ["corrupt"])
    assert told[0].filename == __file__
    with pytest.raises(affiant.UnreadableError):
        affiant.extract("examples/round", strict=True)


@pytest.mark.parametrize(
    "wrong",
    [
        {"profile": "absent"},
        {"date_order": "ymd"},
        {"dollar": "pounds"},
        {"blank": BLANK, "profile": "standard"},
        {"path": []},
    ],
)
def test_a_wrong_argument_is_a_value_error(wrong):
    with pytest.raises(affiant.SettingsError) as caught:
        affiant.extract(**{"path": "examples/round", **wrong})
    assert isinstance(caught.value, ValueError)


def test_frames_keep_money_whole_and_their_types_when_empty():
    returns = affiant.extract("examples/round")
    rows, pandas, polars = returns.rows(), returns.to_pandas(), returns.to_polars()
    assert list(pandas.columns) == polars.columns == list(rows[0])
    total = sum(it["amount_cents"] or 0 for it in rows)
    assert total > 0 and pandas["amount_cents"].sum() == polars["amount_cents"].sum() == total
    assert str(pandas["amount_cents"].dtype) == "Int64"
    assert affiant.Declarations().to_polars().schema == polars.schema
    assert list(affiant.Declarations().to_pandas().dtypes) == list(pandas.dtypes)


def test_a_row_shows_itself_on_its_page_or_in_its_text(monkeypatch):
    word, _, _, pdf, *_ = affiant.extract("examples/round")
    monkeypatch.chdir("examples")
    assert "data:image/png;base64,iVBOR" in pdf.rows[0]._repr_html_()
    assert f">{word.rows[0].evidence[0].quote}</mark>" in word.rows[0]._repr_html_()
    Path("round/lindqvist.pdf").write_bytes(Path("round/raman.pdf").read_bytes())
    changed = pdf.rows[0]._repr_html_()
    assert "<img" not in changed and "Ferrowby Technical College</blockquote>" in changed


def test_a_document_puts_no_markup_in_a_notebook():
    Path("a.txt").write_text(
        "Declaration of interests\nName: Ada Quill\n\n1. Shares\nTarn Water plc <img src=x>\n\n2. Directorships\nNone\n"
    )
    [read] = affiant.extract("a.txt")
    shown = read._repr_html_() + "".join(it._repr_html_() for it in read.rows)
    assert "&lt;img" in shown and "<img" not in shown
