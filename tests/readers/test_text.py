import gzip
import json

import pytest
from readers.made import labelled, read, read_one, saved

WESTERN = "The naïve café owner’s “fix” cost £5.\r\nGrößere Düsen verstopfen häufig.\r\n"


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        *((name, WESTERN) for name in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252")),
        ("cp1252", "A 5 µm layer ± 2, in a café’s façade."),
        ("gb18030", "本发明涉及一种电池。\n没\n现有技术存在问题。\n电池容易过热。\n寿命很短。\n"),
        ("shift_jis", "本発明は電池に関する。従来の技術には問題がある。"),
        ("cp1251", "Изобретение относится к батареям."),
        ("cp1250", "Wynalazek dotyczy urządzeń, które są złe."),
        ("euc_kr", "본 발명은 배터리에 관한 것이다."),
    ],
)
def test_text_in_any_usual_encoding(tmp_path, encoding, text):
    assert read_one(saved(tmp_path, "a.txt", text.encode(encoding))).text == text


def test_a_stray_byte_never_garbles_the_rest(tmp_path):
    line = "The “fix” for the café’s lid failed.\n"
    late = read_one(saved(tmp_path, "a.txt", line.encode() * 2000 + b"Caf\xe9."))
    assert (late.text, late.lost) == (line * 2000 + "Caf\ufffd.", "")
    early = read_one(saved(tmp_path, "b.txt", line.encode() + b"Caf\xe9."))
    assert "b.txt mixes UTF-8 with another encoding" in early.lost


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_the_only_accent_may_come_late(tmp_path, encoding):
    rows = "text\n" + "See a.org/?encoding=UTF8 now.\n" * 10_000 + "The café’s lid leaks.\n"
    assert read(saved(tmp_path, "a.csv", rows.encode(encoding)))[-1].text == "The café’s lid leaks."


def test_a_row_or_line_in_another_encoding_is_named(tmp_path):
    text = "Изобретение относится к батареям."
    rows = ("text\n" + f"{text}\n" * 3000).encode() + text.encode("cp1251")
    *sound, last = read(saved(tmp_path, "a.csv", rows))
    assert {(document.text, document.lost) for document in sound} == {(text, "")}
    assert "a.csv may mix encodings" in last.lost
    line = json.dumps({"text": text}, ensure_ascii=False) + "\n"
    first, second = read(saved(tmp_path, "a.jsonl", line.encode() + line.encode("cp1251")))
    assert first.text == text
    assert "line 2 is not in UTF-8" in second.lost


def test_markdown_sections_leave_out_the_title_and_code(tmp_path):
    text = "# Claims desk\n\n## Aims ##\n\n```\n# no heading\n```\n\nClaims\n------\n\nSome.\n"
    document = read_one(saved(tmp_path, "a.md", text), skip_sections="claims")
    assert (document.title, document.text) == ("Claims desk", text)
    assert list(labelled(document, "section")) == ["Aims", "Claims"]
    assert labelled(document, "skipped") == {"": "Claims\n------\n\nSome.\n"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_lines_as_windows_and_python_write_them(tmp_path, encoding):
    content = '{"ID": 7, "Text": "a\u2028b", "n": NaN}\r\n\r\n{"Text": "\\ud83d c"}\r\n'
    path = saved(tmp_path, "a.jsonl", content.encode(encoding))
    assert [(d.id, d.text, d.metadata) for d in read(path)] == [
        ("7", "a\u2028b", {"n": None}),
        (f"{path}:3", "\ud83d c", {}),
    ]


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ('{"text": "cut', "is not JSON"),
        ("[1]", "is not an object"),
        ('{"body": "x"}', "has no 'text'"),
        ('{"text": {"a": 1}}', "has a 'text' that is not text"),
        ('{"text": "abc", "spans": [{"start": 1, "end": 9}]}', "has a span out of range: 1 to 9"),
        ('{"text": "abc", "spans": [{"start": "1"}]}', "has a span without whole numbers"),
        ('{"text": "a", "x": ' + "[" * 300 + "]" * 300 + "}", "is past the limit on nesting"),
        ("[" * 100_000, "is past the limit on nesting"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_line_is_named_and_the_rest_are_read(tmp_path, line, fault):
    path = saved(tmp_path, "a.jsonl", f'{{"text": "One."}}\n{line}\n{{"text": "Two."}}\n')
    first, bad, last = read(path)
    assert (first.text, bad.text, last.text) == ("One.", "", "Two.")
    assert bad.lost.startswith(f"{path}, line 2 {fault}")


def test_a_cut_gzip_file_gives_what_it_has_and_says_so(tmp_path):
    whole = gzip.compress(b"".join(b'{"text": "Number %d."}\n' % n for n in range(5000)))
    *documents, rest = read(saved(tmp_path, "a.jsonl.gz", whole[: len(whole) // 2]))
    assert documents[1000].text == "Number 1000."
    assert f"cut short. Save or download it again. Only the first {len(documents):,}" in rest.lost
