import json

import pytest
from readers.made import PROSE, docx, highlight, lines, paragraph, pdf, run, saved

from likethis import Collection, Error
from likethis.readers.examples import read_examples
from likethis.readers.options import ReadOptions

TWO_COLOURS = docx(paragraph(run("It leaks.", "yellow"), run(" So. "), run("We seal it.", "green")))


def examples(path, aspect=None, **options):
    lessons = read_examples(str(path), aspect, ReadOptions(**options))
    return {name: [example.text for example in lesson.like] for name, lesson in lessons.items()}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_typed_passages(tmp_path, encoding, newline):
    text = "\nThe café lid\nleaks.\n \t\n\n  It rusts.  \n".replace("\n", newline)
    path = saved(tmp_path, "faults v1.2.txt", text.encode(encoding))
    assert examples(path) == {"faults v1.2": ["The café lid\nleaks.", "It rusts."]}
    (lesson,) = read_examples(str(path), "x", ReadOptions()).values()
    assert lesson.like[1].origin == f"{path}, line 6"


def test_colours_are_aspects_unless_one_is_named(tmp_path):
    path = saved(tmp_path, "marked.docx", TWO_COLOURS)
    assert examples(path) == {"yellow": ["It leaks."], "green": ["We seal it."]}
    assert examples(path, "all") == {"all": ["It leaks.", "We seal it."]}
    assert examples(f"{path}#green", "fix") == {"fix": ["We seal it."]}
    with pytest.raises(Error, match="Choose from: yellow, green"):
        examples(f"{path}#blue")


def test_a_folder_in_one_colour_names_the_aspect_and_survives_a_bad_file(tmp_path, caplog):
    saved(tmp_path, "aims/a.pdf", pdf([lines(PROSE), highlight(68, 697, 300, 709)]))
    saved(tmp_path, "aims/b.docx", docx(paragraph(run("It leaks.", "yellow"))))
    saved(tmp_path, "aims/c.pdf", b"%PDF-1.4 cut")
    saved(tmp_path, "aims/unmarked.pdf", pdf([lines(PROSE)]))
    assert examples(tmp_path / "aims") == {"aims": [PROSE[0], "It leaks."]}
    assert "c.pdf is damaged" in caplog.text


def test_tables_of_quotes_and_labelled_lines(tmp_path):
    quotes = saved(
        tmp_path, "q.csv", "Code;Quote\nfault;It leaks.\n;It hums.\nfix;We seal it.\nfix;\n"
    )
    expected = {"fault": ["It leaks."], "q": ["It hums."], "fix": ["We seal it."]}
    assert examples(quotes, column="the collection's column") == expected
    spans = [{"aspect": "fault", "start": 4, "end": 13}]
    records = [{"text": "So. It leaks.", "spans": spans}, {"text": "Not labelled."}]
    path = saved(tmp_path, "a.jsonl", "\n".join(map(json.dumps, records)))
    assert examples(path) == {"fault": ["It leaks."]}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", " \n", "holds no examples"),
        ("a.txt", "", "holds no examples"),
        ("a.pdf", pdf([lines(PROSE)]), "has no highlights"),
        ("a.jsonl", '{"text": "a"}\n{"text": "a", "spans": [{"start": 0, "end": 5}]}', "line 2"),
    ],
    ids=["blank", "empty", "unmarked", "span"],
)
def test_a_file_without_sound_examples_says_why(tmp_path, name, content, message):
    with pytest.raises(Error, match=message):
        examples(saved(tmp_path, name, content))


def test_a_highlight_stands_in_the_findings_with_its_page(tmp_path):
    second = [lines(["KNOWN FAULTS"], y=730), lines(PROSE), highlight(68, 645, 300, 709)]
    path = saved(tmp_path, "fault.pdf", pdf([lines(["A cover page."])], second))
    (finding,) = Collection.read(path, encoder="none").extract(path, words=1)
    (passage,) = finding.passages
    assert (finding.aspect, passage.text, passage.highlighted) == ("fault", " ".join(PROSE), True)
    assert (passage.page, passage.section) == (2, "KNOWN FAULTS")
