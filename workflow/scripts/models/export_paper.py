"""Write the paper's MaLSTM or D-LSTM as a model folder, with the seed that did best on development data."""

from dataclasses import replace

from dlstm.corpora.pairs import gold_labels, gold_scores, texts_of
from dlstm.lab.workflow import paths
from dlstm.lab.workflow.export import add_network, describe
from dlstm.lab.workflow.predictions import read_predictions
from dlstm.lab.workflow.stored import read_score_range, read_split
from dlstm.metrics.scores import METRICS, accuracy
from dlstm.models.folder import SVM, TextSetup, write_manifest
from dlstm.models.seen import add_seen
from dlstm.siamese.checkpoint import Run
from dlstm.siamese.svm import Classifiers
from dlstm.siamese.sweep import read_choice
from dlstm.siamese.tuned import NO_CALIBRATION, Tuned
from dlstm.support.files import atomic
from dlstm.support.params import Params
from dlstm.support.records import read_json


def main(params: Params, model: str) -> None:
    point, svms, test = (
        read_choice(paths.CHOICE)[model],
        Classifiers.load(paths.svms(model)),
        read_split("test"),
    )
    run, parser = Run.load(paths.SWEEP / point.name), read_json(paths.PARSE_COUNTS)["parser"]
    best, checkpoint = run.best_model, run.checkpoint
    text = TextSetup(
        parser=params.parse, parser_version=parser, vectors=params.embeddings, dimension=checkpoint.input_size
    )
    manifest = describe(
        Tuned(run, [NO_CALIBRATION] * len(checkpoint.seeds)), params.corpus, read_score_range(), text
    )
    predicted = read_predictions(paths.SWEEP_PREDICTIONS)[point.name][best]
    scores = {name: float(measure(predicted, gold_scores(test))) for name, measure in METRICS.items()}
    with atomic(paths.MODELS / model) as folder:
        add_network(folder, checkpoint.only(best), text, None)
        add_seen(
            folder, texts_of([pair for split in ("pretrain", "train", "dev") for pair in read_split(split)])
        )
        if svms.labels:
            replace(svms, svms=[svms.svms[best]]).save(folder / SVM)
            labels = read_predictions(paths.entailment_predictions(model))[model][best]
            scores["entailment_accuracy"] = float(accuracy(labels, gold_labels(test)))
        rounded = {name: round(score, 6) for name, score in scores.items()}
        write_manifest(
            folder, manifest.model_copy(update={"format_version": 3, "name": model, "test_scores": rounded})
        )
