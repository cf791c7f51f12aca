"""Further corpora to test the exported model on. Each is an entry of sources/test_corpora.json, and a reader."""

from collections.abc import Callable
from pathlib import Path

from dlstm.lab.corpora.download import MANIFESTS, SAMPLE, Source, fetch_all
from dlstm.lab.corpora.semeval import STS_RANGE, read_sts
from dlstm.lab.corpora.settings import Corpus
from dlstm.support.records import read_json
from dlstm.text.pairs import Pair

# A reader gets the first file of its entry. Any others lie where the entry puts them.
READERS: dict[str, Callable[[Path], list[Pair]]] = {
    "sts": lambda inputs: read_sts(inputs, STS_RANGE)[0],
}


def read_test_corpora(folder: Path, corpus: Corpus, timeout: float, retries: int) -> dict[str, list[Pair]]:
    """Fetch every entry's files into `folder`, and read them. The sample has one stand-in for them all."""
    entries = {} if corpus == "sample" else read_json(MANIFESTS / "test_corpora.json")
    sources = [Source(path, **pin) for entry in entries.values() for path, pin in entry["files"].items()]
    fetch_all(sources, folder, timeout, retries)
    if corpus == "sample":
        return {"the sample's STS": READERS["sts"](SAMPLE / "relatedness/sts/sample/STS.input.mixed.txt")}
    return {
        name: READERS[entry["reader"]](folder / next(iter(entry["files"]))) for name, entry in entries.items()
    }
