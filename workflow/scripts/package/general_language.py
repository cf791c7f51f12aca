"""Make the sub-word table from the wordllama package, and the dictionary from WordNet."""

from pathlib import Path

import wordllama
import yaml
from safetensors.numpy import load_file

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.models.language.dictionary import Dictionary
from dlstm.models.language.table import SubwordTable
from dlstm.models.language.words import DICTIONARY, TABLE
from dlstm.support.files import atomic


def main(params: Params) -> None:
    package = Path(wordllama.__file__).parent
    vectors = load_file(package / "weights/l2_supercat_256.safetensors")["embedding.weight"]
    # As it is: the library would write the merges as lists, which take half as long again to load.
    tokenizer = (package / "tokenizers/l2_supercat_tokenizer_config.json").read_text(encoding="utf-8")
    files = sorted(paths.RAW_GENERAL.glob("wordnet/entries-*.yaml"))
    with atomic(paths.LANGUAGE) as folder:
        SubwordTable.of(vectors, tokenizer).save(folder / TABLE)
        # The base loader makes only text, so `no` and `null` stay words.
        Dictionary.of(yaml.load(file.read_bytes(), yaml.CBaseLoader) for file in files).save(
            folder / DICTIONARY
        )
