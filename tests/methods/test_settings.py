import pytest
from samples import EXAMPLES

from likethis import Error
from likethis.methods import METHODS, make_method


def test_settings_are_read_as_people_type_them():
    given = {"Lambda": "2", "stop-words": "DROP", "topics": " 4 "}
    settings = make_method("hybrid-topic", given).settings

    assert (settings.lambda_, settings.stop_words, settings.topics) == (2.0, "drop", 4)


def test_printed_changes_the_defaults_but_not_what_is_given():
    settings = make_method("semantic-graph", {"links": "r4", "variant": "printed"}).settings

    assert (settings.decoding, settings.blur, settings.links) == ("viterbi", 0, "R4")


@pytest.mark.parametrize(
    ("method", "settings", "message"),
    [
        ("hybrid", {}, "Choose from: default, semantic-graph, hybrid-topic"),
        ("hybrid-topic", {"topic": 4}, "Did you mean topics?"),
        ("hybrid-topic", {"topics": 2.5}, "a whole number from 1 to 200"),
        ("hybrid-topic", {"beta": "nan"}, "a number from 0 to 1"),
        ("semantic-graph", {"links": "R5"}, "Choose from: R1, R2, R3, R4"),
        ("lead", {"words": 3}, "none to choose from"),
    ],
)
def test_a_wrong_name_or_value_is_refused_with_the_choices(method, settings, message):
    with pytest.raises(Error, match=message):
        make_method(method, settings)


def test_the_command_lists_methods_with_their_settings(command):
    listed = command("methods").stdout

    assert all(f"\n{name}: " in f"\n{listed}" for name in METHODS)
    assert "lambda=1.0" in listed
    assert "R1, R2, R3, R4" in " ".join(listed.split())
    assert command("methods", "bm52").returncode == 2


def test_the_command_shows_a_saved_models_terms(command, patents, tmp_path):
    model = patents.learn(EXAMPLES / "problem.txt", method="hybrid-topic")
    model.save(tmp_path / "problem.model")

    shown = command("topics", "problem.model", "--terms", 3).stdout

    terms = ", ".join(model.topics(3)["problem"][0].terms)
    assert f"problem topic 1 (chosen) {terms} topic 2" in " ".join(shown.split())
