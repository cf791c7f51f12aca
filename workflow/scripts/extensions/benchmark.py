"""Score our three models and their peers on the test sets."""

from dlstm.corpora.pairs import gold_scores, stretched, texts_of
from dlstm.general.model import Relatedness
from dlstm.general.words import Language
from dlstm.lab.workflow import paths
from dlstm.lab.workflow.stored import read_corpora
from dlstm.models.engine import Engine
from dlstm.models.evaluation import Prediction, evaluate, predicted_by
from dlstm.support.arrays import load_tensors
from dlstm.support.params import Params
from dlstm.support.records import read_json, write_metrics
from dlstm.transformer import accurate


def main(params: Params) -> None:
    engines = {"general": Engine(paths.GENERAL, trusted=True), "sick": Engine(paths.EXPORT, trusted=True)}
    head = Relatedness.load(paths.ACCURATE, Language(paths.GENERAL))
    setup = accurate.Setup(**read_json(paths.ACCURATE / accurate.SETUP))
    signals, peers = (load_tensors(path)[0] for path in (paths.signals("test"), paths.BENCHMARK_PEERS))
    results = {}
    for corpus, pairs in read_corpora(paths.general_pairs("test")).items():
        texts = texts_of(pairs)
        found: dict[str, Prediction] = {name: predicted_by(engine, texts) for name, engine in engines.items()}
        scores, labels = accurate.judge(head, setup, texts, signals[corpus])
        found["accurate"] = Prediction(stretched(scores), labels)
        found |= {
            key.split("/")[0]: Prediction(predicted)
            for key, predicted in peers.items()
            if key.endswith(f"/{corpus}")
        }
        gold = gold_scores(pairs)
        results[corpus] = evaluate(found, texts, gold, [pair.entailment for pair in pairs], "minilm")
        for name in (*engines, "accurate") if corpus == "sick" else ():
            results[corpus][name]["mse"] = float(((found[name].scores - gold) ** 2).mean())
    write_metrics(paths.BENCHMARK, results)
