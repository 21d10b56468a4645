import pytest
from sounds import default_vocabulary

from speech_node.errors import WordsError
from speech_node.vocabulary import DEFAULT_WORDS, Vocabulary


@pytest.fixture
def load(tmp_path):
    def load(old, new, encoding="utf-8"):
        assert old in DEFAULT_WORDS.read_text()
        (tmp_path / "words.yaml").write_bytes(DEFAULT_WORDS.read_text().replace(old, new).encode(encoding))
        return Vocabulary.load(tmp_path / "words.yaml")

    return load


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("[foot]", "[foot, tootsy, zzyx]", "lacks 'tootsy', 'zzyx'"),
        ("[S T AA T]", "[S T A T]", "'A' in 'start' is not a phone"),
        ("[foot]", "[foot, knee]", "'knee' is under both 'foot' and 'other_parts'"),
        ("stop: [stop]", "stop: []", "'stop' needs at least one word"),
        ("wake: [start]", "", "'wake' needs at least one word"),
        ("  hand: [hand]", "  paw: [hand]", "'parts' must have exactly"),
        ("verbs: [scratch, itch]", "verbs: [scratch]\nverbs: [itch]", "'verbs' is set twice"),
        ("polite:", "polit:", "no section 'polit'"),
        ("version: 1", "version: 2", "version: 1"),
        ("[start]", "[start", "line"),
    ],
)
def test_a_mistake_is_named_in_one_line(load, old, new, named):
    with pytest.raises(WordsError, match=named) as error:
        load(old, new)
    assert "\n" not in str(error.value)


@pytest.mark.parametrize(
    "edit",
    [
        ("\n", "\r\n", "utf-8-sig"),
        ("\n", "\r\n", "utf-16"),
        ("don't", "Don’t"),
        ("[start]", "Start"),
        ("[head, scalp]", "head, scalp"),
        ("[S T AA T]", "s t aa1 t"),
    ],
)
def test_the_file_as_people_save_it_means_the_same(load, edit):
    assert load(*edit) == default_vocabulary()
