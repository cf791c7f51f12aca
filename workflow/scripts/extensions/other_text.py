"""Score each further test corpus with the exported model and with the untuned encoder."""

import numpy as np

from dlstm.corpora.pairs import gold_scores
from dlstm.corpora.test_corpora import read_test_corpora
from dlstm.inference.engine import Engine
from dlstm.relatedness.transformer.network import MaskedEncoder
from dlstm.report.ablations import OTHER_TEXT, ablations
from dlstm.support import paths
from dlstm.support.files import write_metrics
from dlstm.support.params import Params
from dlstm.support.stage import run_stage


def main(params: Params) -> None:
    corpora = read_test_corpora(
        paths.RAW_TEST_CORPORA, params.corpus, params.download.timeout, params.download.retries
    )
    engine = Engine(paths.EXPORT, trusted=True)
    encoder = MaskedEncoder(paths.PRETRAINED_TRANSFORMER, 0, params.transformer.training.pooling)
    rows = []
    for name, pairs in corpora.items():
        judged = engine.judge([(pair.first, pair.second) for pair in pairs], with_entailment=False)
        ours = np.array([[each.relatedness for each in judged]])
        rows += ablations(
            OTHER_TEXT, {name: ours}, encoder.cosines(pairs)[None], gold_scores(pairs), params.compare
        )
    write_metrics(paths.OTHER_TEXT, {row["change"]: row for row in rows})


if __name__ == "__main__":
    run_stage(main)
