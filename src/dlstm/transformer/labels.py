"""The fine-tuned transformer's labels. Its network and a lexical head make different mistakes, so they vote."""

from dlstm.learning.stacker import Differences, Stacker
from dlstm.siamese.dataset import distances
from dlstm.transformer.masked import Verdicts

NETWORK_VOTE = 0.25  # against 1 for the head: the network is the surer of itself and the less often right


def vote(head: Stacker, differences: Differences, verdicts: Verdicts) -> list[str]:
    lexical = head.probabilities(differences, distances(verdicts.vectors))
    return head.likeliest(NETWORK_VOTE * verdicts.probabilities + lexical)
