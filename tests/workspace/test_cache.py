import numpy as np
import pytest

from nameclf.workspace import cache


@pytest.fixture
def clock(monkeypatch):
    """A small cache, and the time that it goes by."""
    now = [0]
    entries = type(cache._ENTRIES)(10_000, 60, lambda: now[0], cache._ENTRIES.getsizeof)
    monkeypatch.setattr(cache, "_ENTRIES", entries)
    return now


def test_it_is_bounded_in_bytes_and_keeps_only_what_a_page_is_about(clock):
    made = []

    @cache.cached
    def work(subject):
        made.append(subject)
        return {"array": np.zeros(4000, np.uint8)}

    for subject in "abacab":
        work(subject)
    assert "".join(made) == "abcb"
    clock[0] = 50
    cache.keep({"a"})
    clock[0] = 70
    cache.release()
    assert [key[1] for key in cache._ENTRIES] == ["a"]


def test_sizes_follow_what_data_and_models_really_hold(book, book_mlp):
    weights = sum(each.numel() for each in book_mlp.trained.members[0].network.parameters())
    assert 4 * weights < cache.size_of(book_mlp.trained, set()) < 4 * weights + 20_000_000
    data = book.split("train")
    bare = cache.size_of(data, set())
    assert bare > data.rows["text"].str.len().sum()
    _ = data.texts
    assert cache.size_of(data, set()) > bare + 40 * len(data)
