"""Read the further test sets, and write them as the arrays that the network reads. No training depends on this."""

from dlstm.lab import paths
from dlstm.lab.corpora.settings import PUBLIC_TEST_SETS, set_name
from dlstm.lab.corpora.test_sets import read_file, read_public
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import leave_empty, write_pairs
from dlstm.siamese.dataset import encode_pairs
from dlstm.support.records import write_json
from dlstm.text.pairs import distinct_sentences
from dlstm.text.parsers import load_parser
from dlstm.text.vectors import load_vectors


def main(params: Params) -> None:
    columns = {"first": params.own.first, "second": params.own.second, "score": params.own.score}
    sets = {
        set_name(entry): read_public(entry, params.download.timeout, params.download.retries)
        if entry in PUBLIC_TEST_SETS
        else read_file(entry, columns)
        for entry in params.test_sets
    }
    write_json(paths.TEST_SET_NAMES, list(sets))
    if not sets:
        return leave_empty(paths.ENCODED_TEST_SETS)
    parser = load_parser(params.parse, params.device)
    parses = {name: parser.parse(distinct_sentences(pairs)) for name, pairs in sets.items()}
    words = {token for own in parses.values() for parse in own.values() for token in parse.tokens}
    vectors = load_vectors(params.embeddings, words)
    for name, pairs in sets.items():
        write_pairs(paths.test_set(name), pairs)
        encode_pairs(pairs, parses[name], vectors, (0, 1)).save(paths.encoded_set(name))
