"""Score each further test corpus with the exported model and with the untuned encoder."""

import numpy as np

from dlstm.lab import paths
from dlstm.lab.corpora.test_corpora import read_test_corpora
from dlstm.lab.params import Params
from dlstm.lab.report.ablations import OTHER_TEXT, ablations
from dlstm.models.engine import Engine
from dlstm.models.masked import MaskedEncoder
from dlstm.support.records import write_metrics
from dlstm.text.pairs import gold_scores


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
