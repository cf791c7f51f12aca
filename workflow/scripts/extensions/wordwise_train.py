"""Train the network of `wordwise` or `multilingual`: once without the development pairs, which measure it."""

from dlstm.corpora.general import GERMAN, LABELLED, OTHER_DEV, SCORED, joined, scored
from dlstm.corpora.pairs import gold_scores
from dlstm.general.edits import edited_pairs, score_bounds, with_scores
from dlstm.general.words import Language
from dlstm.lab.workflow import paths
from dlstm.lab.workflow.stored import read_corpora, write_pairs
from dlstm.metrics.scores import pearson
from dlstm.support.arrays import save_tensors
from dlstm.support.files import atomic
from dlstm.support.params import Params
from dlstm.support.records import write_metrics
from dlstm.wordwise.model import load_reader
from dlstm.wordwise.training import Readings, fit_points


def main(params: Params, name: str) -> None:
    english, is_english = Language(paths.LANGUAGE), name == "wordwise"
    settings, language = (params.wordwise, english) if is_english else (params.multilingual, None)
    train, dev = (read_corpora(paths.general_pairs(split)) for split in ("train", "dev"))
    edits = edited_pairs(english, train, settings.edits, settings.seed)
    reader = load_reader(
        paths.wordwise_encoder(name), settings.layers, paths.wordwise_adapter(name), language
    )
    readings, bounded = Readings(reader), with_scores(edits)
    trial, final = (
        fit_points(readings, [*real, *bounded], score_bounds(real, bounded), settings.network, settings.seed)
        for real in (scored(train), scored(joined(train, dev)))
    )
    figures = {
        f"{corpus}_pearson": float(
            pearson(trial.relatedness(*readings.of(dev[corpus])), gold_scores(dev[corpus]))
        )
        for corpus in (*SCORED, *(OTHER_DEV if is_english else [GERMAN]))
    }
    write_metrics(paths.wordwise_dev(name), figures)
    with atomic(paths.wordwise_networks(name)) as folder:
        final.save(folder)
        if is_english:  # for the labels, which can then be learned again without the encoder
            labelled = {"edits": edits} | {
                f"{split}-{corpus}": own[corpus]
                for split, own in (("train", train), ("dev", dev))
                for corpus in LABELLED
            }
            for part, pairs in labelled.items():
                write_pairs(folder / f"{part}.parquet", pairs)
                evidence = {
                    "trial": trial.evidence(*readings.of(pairs)),
                    "final": final.evidence(*readings.of(pairs)),
                }
                save_tensors(folder / f"{part}.safetensors", evidence)
