"""Train the network of `wordwise` or `multilingual`: once without the development pairs, which measure it."""

from dlstm.lab import paths
from dlstm.lab.corpora.general import LABELLED
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import read_corpora, write_pairs
from dlstm.lab.training.edits import edited_pairs
from dlstm.lab.training.wordwise import Readings, fit_wordwise
from dlstm.models.language.words import Language
from dlstm.models.wordwise.model import load_reader
from dlstm.support.arrays import save_tensors
from dlstm.support.files import atomic
from dlstm.support.records import write_metrics


def main(params: Params, name: str) -> None:
    english = Language(paths.LANGUAGE)
    settings, language = (params.wordwise, english) if name == "wordwise" else (params.multilingual, None)
    train, dev = (read_corpora(paths.general_pairs(split)) for split in ("train", "dev"))
    edits = edited_pairs(english, train, settings.edits, settings.seed)
    encoder, adapter = paths.wordwise_encoder(name), paths.wordwise_adapter(name)
    readings = Readings(load_reader(encoder, settings.layers, adapter, language))
    networks, figures = fit_wordwise(readings, train, dev, edits, settings)
    write_metrics(paths.wordwise_dev(name), figures)
    labelled = {"edits": edits} | {
        f"{split}-{corpus}": own[corpus]
        for split, own in (("train", train), ("dev", dev))
        for corpus in LABELLED
    }
    with atomic(paths.wordwise_networks(name)) as folder:
        networks["final"].save(folder)
        # For the labels, which can then be learned again without the encoder.
        for part, pairs in labelled.items() if language else ():
            write_pairs(folder / f"{part}.parquet", pairs)
            evidence = {fit: network.evidence(*readings.of(pairs)) for fit, network in networks.items()}
            save_tensors(folder / f"{part}.safetensors", evidence)
