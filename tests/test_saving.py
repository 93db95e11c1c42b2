"""Saving, loading and merging lexicons."""

import json
import os
import random
import shutil
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from treebank import all_tables_of, conllu, pair_counts, prose, tables_of, treebank, write

import lexdim
from lexdim import LexdimError
from lexdim.lexicon.evidence import Evidence, default_evidence
from lexdim.lexicon.store import Stored

SAVED = Path(__file__).parent / "saved"


@pytest.fixture
def lexicon():
    return lexdim.build(write("a.conllu", conllu(treebank())))


def test_a_saved_lexicon_is_plain_parquet_and_opens_whole(lexicon):
    lexicon.save("mine")
    assert sorted(os.listdir("mine")) == [
        "documents.parquet",
        "manifest.json",
        "pair_repeats.parquet",
        "pairs.parquet",
        "profiles.parquet",
        "word_repeats.parquet",
        "words.parquet",
    ]
    assert pl.read_parquet("mine/pairs.parquet").columns == ["adjective", "noun", "group", "count"]
    loaded = lexdim.load("mine")
    assert_frame_equal(loaded.words(), lexicon.words())
    assert_frame_equal(loaded.pairs(), lexicon.pairs())
    assert loaded.words(["null", "nan", "true"])["zipf"].null_count() == 0


def test_format_1_still_opens():
    """The fixtures were saved by lexdim 0.1.0, and are never to be made again."""
    lexicon = lexdim.load(SAVED / "lexicon-1", model=SAVED / "model-1.json")
    assert lexicon.groups == ["first"]
    row = lexicon.pairs("hot soup").row(0, named=True)
    assert (row["count"], row["subj_sum"]) == (2, pytest.approx(1.5))
    assert lexdim.load(model=SAVED / "model-1.json").pairs(["deep sorrow", "deep lake"])[
        "model_label"
    ].to_list() == ["metaphor", "literal"]


def test_save_never_replaces_what_is_not_a_lexicon(lexicon):
    write("thesis/chapter.txt", "Three years of work.")
    write("app/manifest.json", '{"name": "another program"}')
    for target in ("thesis", "app", "a.conllu", "."):
        with pytest.raises(LexdimError, match="not a lexicon"):
            lexicon.save(target)
    assert Path("thesis/chapter.txt").read_text() == "Three years of work."


def test_saving_over_a_lexicon_keeps_other_files_and_open_lexicons(lexicon):
    lexicon.save("mine")
    write("mine/notes.txt", "Mine.")
    opened = lexdim.load("mine")
    lexdim.build(write("b.txt", "A red door.")).save("mine")
    assert Path("mine/notes.txt").read_text() == "Mine."
    assert tables_of(opened) == tables_of(lexicon)
    assert lexdim.load("mine").pairs()["noun"].to_list() == ["door"]


def test_a_failed_save_leaves_the_old_lexicon(lexicon, monkeypatch):
    lexicon.save("mine")

    def disk_is_full(*_, **__):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_text", disk_is_full)
    with pytest.raises(OSError, match="No space"):
        lexdim.build(write("b.txt", "A red door.")).save("mine")
    assert tables_of(lexdim.load("mine")) == tables_of(lexicon)
    assert sorted(os.listdir()) == ["a.conllu", "b.txt", "mine"]


def test_a_damaged_or_newer_lexicon_is_named(lexicon):
    for name in ("cut", "newer"):
        lexicon.save(name)
    Path("cut/pairs.parquet").write_bytes(Path("cut/pairs.parquet").read_bytes()[:100])
    manifest = json.loads(Path("newer/manifest.json").read_text())
    Path("newer/manifest.json").write_text(json.dumps(manifest | {"format_version": 99}))
    for name, cause in (("cut", "damaged"), ("newer", "Upgrade"), (".", "not a lexicon")):
        with pytest.raises(LexdimError, match=cause):
            lexdim.load(name)


def test_merge_adds_in_any_order():
    paths = [write(f"{seed}.txt", prose(treebank(30, seed))) for seed in range(3)]
    parts = [lexdim.build(path) for path in paths]
    assert (
        all_tables_of(lexdim.merge(*parts))
        == all_tables_of(lexdim.merge(*parts[::-1]))
        == all_tables_of(lexdim.build(paths))
    )


def test_a_source_is_known_by_all_its_content_unpacked():
    ends = "We saw a red door.\n" * 15_000
    first, second = (
        write(f"{word}.txt", f"{ends}A {word} cat.\n{ends}") for word in ("big", "fat")
    )
    parts = [lexdim.build(path, workers=1) for path in (first, second)]
    assert lexdim.merge(*parts).pairs(["big cat", "fat cat"])["count"].to_list() == [1, 1]
    with pytest.raises(LexdimError, match="twice"):
        lexdim.merge(parts[0], lexdim.build(write("other.txt.gz", first.read_text()), workers=1))


def test_format_1_merges_unless_it_shares_a_source(lexicon):
    old = lexdim.load(SAVED / "lexicon-1-speeches")
    lexdim.merge(old, lexicon).save("both")
    both = lexdim.load("both")
    assert pair_counts(both) == pair_counts(old) + pair_counts(lexicon)
    again = lexdim.build(shutil.copy(SAVED / "speech.txt", "renamed.txt"))
    for parts in ((old, again), (again, old), (both, again), (old, both)):
        with pytest.raises(LexdimError, match="twice"):
            lexdim.merge(*parts)


def with_a_flipped_bit(folder, flips):
    """Flips a bit of each file in turn, and mends it afterwards."""
    rng = random.Random(0)
    for path in sorted(Path(folder).iterdir()):
        sound = path.read_bytes()
        for bit in rng.sample(range(8 * len(sound)), flips):
            data = bytearray(sound)
            data[bit // 8] ^= 1 << bit % 8
            path.write_bytes(data)
            yield path.name
        path.write_bytes(sound)


def test_a_flipped_bit_in_any_file_is_an_error(lexicon):
    lexicon.save("mine")
    for name in with_a_flipped_bit("mine", 40):
        with pytest.raises(LexdimError, match=rf"damaged \({name} is not as it was saved"):
            lexdim.load("mine")
    manifest = Path("mine/manifest.json")
    manifest.write_bytes(manifest.read_bytes().replace(b"\n", b"\r\n"))
    assert all_tables_of(lexdim.load("mine")) == all_tables_of(lexicon)
    manifest.write_text("{")
    lexicon.save("mine")  # as the message advises


def test_a_flipped_bit_in_format_1_gives_no_traceback(command):
    shutil.copytree(SAVED / "lexicon-1-speeches", "old")
    outcomes = [
        command("pairs", "red door", "--lexicon", "old") for _ in with_a_flipped_bit("old", 8)
    ]
    failed = [outcome for outcome in outcomes if outcome.status]
    assert failed and all(outcome.fails_with("damaged") for outcome in failed)


def test_merge_refuses_a_shared_source_and_clashing_settings(lexicon):
    shutil.copy("a.conllu", "renamed.conllu")
    with pytest.raises(LexdimError, match=r"a.conllu.*twice"):
        lexdim.merge(lexicon, lexdim.build("renamed.conllu"))
    by_file, by_folder = (
        lexdim.build(write(f"x/{by}.txt", f"A red {by}."), group_by=by) for by in ("file", "folder")
    )
    with pytest.raises(LexdimError, match="differ in group_by"):
        lexdim.merge(by_file, by_folder)


def test_the_default_lexicons_profiles_are_derived_from_its_counts():
    shipped = default_evidence().stored
    derived = Evidence(Stored(shipped.words, shipped.pairs, shipped.manifest)).profile_table
    assert_frame_equal(derived.collect(), shipped.profiles.collect())
