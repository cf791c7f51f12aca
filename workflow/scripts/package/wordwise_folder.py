"""Write `wordwise` or `multilingual` as a model folder."""

from dlstm.lab import paths
from dlstm.lab.corpora.general import LABELLED, SCORED, joined
from dlstm.lab.params import Params
from dlstm.lab.steps.export import describe_packaged, save_model
from dlstm.lab.steps.stored import read_corpora
from dlstm.models.folder import HEAD, WORDWISE
from dlstm.models.language.words import DICTIONARY, TABLE
from dlstm.models.wordwise.model import NETWORK, SETUP, Setup
from dlstm.support.records import sha256, write_json


def main(params: Params, name: str) -> None:
    is_english = name == WORDWISE
    settings = params.wordwise if is_english else params.multilingual
    language = {file: sha256(paths.LANGUAGE / file) for file in (DICTIONARY, TABLE) if is_english}
    learned = joined(*(read_corpora(paths.general_pairs(split)) for split in ("train", "dev")))
    setup = Setup(encoder=settings.encoder, layers=settings.layers, language=language)
    parts = [paths.wordwise_adapter(name), paths.wordwise_networks(name) / NETWORK]
    save_model(
        paths.packaged(name),
        describe_packaged(WORDWISE, name, params.corpus, settings.seed),
        [*parts, paths.WORDWISE_LABELS / HEAD] if is_english else parts,
        lambda folder: write_json(folder / SETUP, setup.model_dump(exclude_none=True)),
        learned=[pair for corpus in SCORED + LABELLED * is_english for pair in learned[corpus]],
    )
