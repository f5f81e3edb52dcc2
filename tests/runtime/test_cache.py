import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

from mptgen.api import _compiled
from mptgen.api._changes import changes_of
from mptgen.api._compiled import compiled_model

SPEC = "parameters: [a]\npredict: {A: a/2}\n"


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MPTGEN_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_a_spec_is_compiled_once(write, cache, monkeypatch):
    spec = write("m.yaml", SPEC)
    compiled_model(spec)
    monkeypatch.delattr(_compiled, "compile_source")
    assert compiled_model(spec).predict([1]) == 0.5
    assert compiled_model("mmt").parameters == ("r", "f", "a", "e")


def test_a_change_in_a_spec_or_its_parent_is_seen(write, cache):
    write("parent.yaml", SPEC)
    child = write("child.yaml", "extends: parent.yaml")
    assert compiled_model(child).predict([1]) == 0.5
    write("parent.yaml", SPEC.replace("2", "4"))
    assert compiled_model(child).predict([1]) == 0.25
    write("child.yaml", "extends: parent.yaml\npredict: {A: a/5}")
    assert compiled_model(child).predict([1]) == 0.2


def test_each_restriction_has_its_own_module(cache):
    assert compiled_model("mmt", changes_of("e = 0")).parameters == ("r", "f", "a")
    assert compiled_model("mmt", changes_of("a = 0")).parameters == ("r", "f", "e")


@pytest.mark.parametrize(
    "damage",
    [
        lambda b: b[:300],
        lambda b: b"\xff\xfe",
        lambda b: b.replace(b"0.5 * a", b"0.9 * a").replace(b"a * 0.5", b"a * 0.9"),
    ],
)
def test_a_damaged_cache_does_no_harm(write, cache, damage):
    spec = write("m.yaml", SPEC)
    compiled_model(spec)
    (entry,) = cache.iterdir()
    intact = entry.read_bytes()
    assert damage(intact) != intact
    entry.write_bytes(damage(intact))
    assert compiled_model(spec).predict([1]) == 0.5
    assert entry.read_bytes() == intact


def test_a_cache_that_cannot_be_written_does_no_harm(write, cache):
    cache.write_text("a file where the folder should be")
    assert compiled_model(write("m.yaml", SPEC)).predict([1]) == 0.5


def test_runs_can_share_the_cache(write, cache):
    spec = write("m.yaml", SPEC)
    with ThreadPoolExecutor(4) as pool:
        assert [m.predict([1]) for m in pool.map(compiled_model, [spec] * 8)] == [0.5] * 8
    assert len(list(cache.iterdir())) == 1


def test_a_model_travels_without_its_spec(write, cache):
    spec = write("m.yaml", SPEC)
    packed = pickle.dumps(compiled_model(spec))
    spec.unlink()
    assert pickle.loads(packed).predict([1]) == 0.5
