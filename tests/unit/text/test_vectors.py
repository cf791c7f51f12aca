import bz2
import gzip
import lzma
import tracemalloc
import zipfile

import numpy as np
import pytest
import spacy
from gensim.models import KeyedVectors

from dlstm.models.folder import SHIPPED, TextSetup, read_manifest
from dlstm.models.reader import Reader, StoredVectors, store_vectors
from dlstm.models.trust import Trust
from dlstm.support.errors import DlstmError
from dlstm.text.settings import ParserSettings, VectorSettings
from dlstm.text.vectors import coverage, load_vectors

WORDS = ["2", "owl", "café", "Paris", "fox"]
TABLE = np.random.default_rng(0).normal(size=(len(WORDS), 300)).astype(np.float32)


def saved_by_gensim(path, binary=False, header=True):
    vectors = KeyedVectors(300)
    vectors.add_vectors(WORDS, TABLE)
    vectors.save_word2vec_format(str(path), binary=binary, write_header=header)
    return path


def load(path, words=WORDS, length=None):
    return load_vectors(VectorSettings(source="file", name=str(path), length=length), words)


@pytest.mark.parametrize(
    ("suffix", "compress"),
    [("", bytes), (".gz", gzip.compress), (".bz2", bz2.compress), (".xz", lzma.compress)],
)
@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("binary", [True, False])
def test_every_format_gives_what_gensim_saved(tmp_path, binary, header, suffix, compress):
    plain = saved_by_gensim(tmp_path / "vectors", binary, header)
    (path := plain.with_suffix(suffix)).write_bytes(compress(plain.read_bytes()))
    np.testing.assert_array_equal(list(load(path).values()), TABLE)


def test_a_zip_of_several_files_needs_a_name(tmp_path):
    with zipfile.ZipFile(tmp_path / "glove.zip", "w") as archive:
        archive.writestr("small.txt", "owl 1 2\n")
        archive.writestr("large.txt", "owl 1 2 3\n")
    assert load(tmp_path / "glove.zip/large.txt")["owl"].tolist() == [1, 2, 3]
    with pytest.raises(DlstmError, match=r"holds small\.txt, large\.txt"):
        load(tmp_path / "glove.zip")


def test_odd_words_do_not_disturb_their_neighbours(tmp_path):
    (tmp_path / "glove").write_bytes(
        b"\xef\xbb\xbfowl 1 2 \r\nfox den 9 9\nfo\xffx 8 8\n\xc2\xa0 7 7\n\nfox 3 4\nfox 5 6\n"
    )
    found = load(tmp_path / "glove", ["Owl", "fox", "absent"])
    assert {word: row.tolist() for word, row in found.items()} == {"Owl": [1, 2], "fox": [3, 4]}
    assert load(tmp_path / "glove", ["fox"], length=10)["fox"].tolist() == [6, 8]
    assert coverage([["Owl", "Owl"], ["fox", "absent"]], found) == {"tokens": 3 / 4, "types": 2 / 3}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"owl 1 2\nfox 1\n", "line 2 has 1 numbers, not 2"),
        (b"owl 1 2\nfox 1 x\n", "line 2"),
        (b"owl 1 nan\n", "NaN"),
        (b"3 2\nowl 1 2\n", "promises 3 words"),
        (b"1 2\nowl 1 2 3\n", "3 numbers, not 2"),
        (b"2 2\nowl \0\0\x80?\0\0\x80?fox \0\0", "cut off after 1"),
        (gzip.compress(b"owl 1 2\n", mtime=0), "needs its usual extension"),
        (b"zebra 1 2\n", "no vector for any word"),
    ],
)
def test_a_broken_file_is_explained(tmp_path, content, message):
    (tmp_path / "vectors").write_bytes(content)
    with pytest.raises(DlstmError, match=message):
        load(tmp_path / "vectors")


@pytest.mark.parametrize(
    ("name", "compress"), [("v.gz", gzip.compress), ("v.xz", lzma.compress), ("v.zip", bytes)]
)
def test_an_archive_that_is_cut_off_is_explained(tmp_path, name, compress):
    (tmp_path / name).write_bytes(compress(b"owl 1 2\nfox 3 4\n")[:-9])
    with pytest.raises(DlstmError, match="Cannot read"):
        load(tmp_path / name)


def test_memory_does_not_grow_with_the_file(tmp_path):
    with (tmp_path / "large").open("wb") as stream:  # 60 MB
        stream.write(b"50000 300\n")
        stream.writelines(b"w%d %s" % (number, TABLE[0].tobytes()) for number in range(50000))
    tracemalloc.start()
    found = load(tmp_path / "large", ["w49999"])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    np.testing.assert_array_equal(found["w49999"], TABLE[0])
    assert peak < 10 * 2**20


@pytest.mark.parametrize("source", ["text", "binary", "spacy"])
def test_the_capitalised_spelling_is_tried_last_in_training_and_in_a_model_folder(tmp_path, source):
    table = KeyedVectors(2)
    table.add_vectors(["Of", "Bill", "bill", "US", "Us"], np.arange(1, 11).reshape(5, 2))
    path = tmp_path / "table"
    if source == "spacy":
        pipeline = spacy.blank("en")
        for word in table.index_to_key:
            pipeline.vocab.set_vector(word, table[word])
        pipeline.to_disk(path)
    else:
        table.save_word2vec_format(str(path), binary=source == "binary")
    settings = VectorSettings(source="spacy" if source == "spacy" else "file", name=str(path), length=None)
    store_vectors(settings, tmp_path)
    setup = TextSetup(parser=ParserSettings(), parser_version="", vectors=settings, dimension=2)

    expected = {"of": [1, 2], "OF": [1, 2], "Bill": [3, 4], "bill": [5, 6], "BILL": [5, 6], "US": [7, 8]}
    words = [*expected, "absent"]
    for found in (
        load_vectors(settings, words),
        Reader(setup, StoredVectors(tmp_path), "cpu", Trust(tmp_path, trusted=True)).vectors(words).by_word,
    ):
        assert {word: row.tolist() for word, row in found.items()} == expected

    released = read_manifest(SHIPPED / "sick").text.preprocessing.replace(", then capitalised", "")
    older = Reader(
        TextSetup(**setup.model_dump(exclude={"tries_capitals"}) | {"preprocessing": released}),
        StoredVectors(tmp_path),
        "cpu",
        Trust(tmp_path, trusted=True),
    )
    assert set(older.vectors(words).by_word) == set(expected) - {"of", "OF"}


def test_spacy_vectors_have_unit_length_and_meaning():
    found = load_vectors(VectorSettings(), ["owl", "falcon", "invoice", "qzxqzxq"])
    assert set(found) == {"owl", "falcon", "invoice"}
    assert np.linalg.norm(found["owl"]) == pytest.approx(1)
    assert found["owl"] @ found["falcon"] > found["owl"] @ found["invoice"]
