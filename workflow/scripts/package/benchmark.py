"""Score the package's models and their peers on the test sets, and search the lists."""

from dlstm.evaluation import Prediction, evaluate, predicted_by
from dlstm.lab import paths
from dlstm.lab.corpora.general import GERMAN
from dlstm.lab.corpora.lists import read_jobs
from dlstm.lab.params import Params
from dlstm.lab.steps.search_jobs import search_figures
from dlstm.lab.steps.stored import read_corpora
from dlstm.models.engine import Engine
from dlstm.models.folder import GENERAL, MULTILINGUAL, NAMES, SICK, WORDWISE
from dlstm.support.arrays import load_tensors
from dlstm.support.records import write_metrics
from dlstm.text.pairs import gold_scores, texts_of


def main(params: Params) -> None:
    engines = {
        name: Engine(paths.EXPORT if name == SICK else paths.packaged(name), trusted=True) for name in NAMES
    }
    peers = load_tensors(paths.BENCHMARK_PEERS)[0]
    results = {}
    for corpus, pairs in read_corpora(paths.general_pairs("test")).items():
        texts = texts_of(pairs)
        names = [MULTILINGUAL] if corpus == GERMAN else list(engines)
        found = {name: predicted_by(engines[name], texts) for name in names}
        found |= {
            key.split("/")[0]: Prediction(predicted)
            for key, predicted in peers.items()
            if key.endswith(f"/{corpus}")
        }
        gold = gold_scores(pairs)
        results[corpus] = evaluate(found, texts, gold, [pair.entailment for pair in pairs], "minilm")
        for name in NAMES if corpus == "sick" else ():
            results[corpus][name]["mse"] = float(((found[name].scores - gold) ** 2).mean())
    for name, job in read_jobs(paths.RAW_LISTS).items():
        first_hits = {peer: peers[f"{peer}/search-{name}"].tolist() for peer in ("wordllama", "minilm")}
        results[f"search-{name}"] = search_figures(
            job, {own: engines[own] for own in (GENERAL, WORDWISE)}, first_hits
        )
    write_metrics(paths.BENCHMARK, results)
