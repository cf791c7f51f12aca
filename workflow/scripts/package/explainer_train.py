"""Learn the trees of `best` again, with drills and hints: on all training pairs, or on the part `fit`."""

from dlstm.alignment.best.model import BestAligner
from dlstm.alignment.words import parse_given_tokens
from dlstm.explain.hints import Hints
from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import read_chunked, read_parses
from dlstm.lab.training.drills import Drills
from dlstm.models.language.dictionary import Dictionary
from dlstm.models.language.words import DICTIONARY
from dlstm.pretrained.word_states import WordEncoder
from dlstm.support.device import small_network_device
from dlstm.text.chunked import headline_sets
from dlstm.text.parsers import load_parser
from dlstm.text.vectors import WordVectors, load_vectors


def main(params: Params, split: str) -> None:
    files = [paths.ists_pairs(split, dataset) for dataset in headline_sets(params.ists.datasets)]
    pairs = [pair for file in sorted(files) for pair in read_chunked(file)]
    parses, seed, settings = read_parses(paths.ISTS_PARSES), params.seeds[0], params.explainer
    dictionary = Dictionary.load(paths.LANGUAGE / DICTIONARY)
    drills = Drills(dictionary, seed).of(pairs, parses, settings.drills)
    parses = parse_given_tokens(load_parser(params.parse, "cpu"), drills) | parses
    words = {token for parse in parses.values() for token in parse.tokens}
    dimension = WordVectors.load(paths.JOINT_VECTORS).dimension
    vectors = WordVectors(load_vectors(params.ists.joint_vectors, words), dimension)
    encoders = (None, WordEncoder(paths.SENTENCE_ENCODER, settings.layers))
    hinters = [Hints(dictionary, len(settings.layers), encoder) for encoder in encoders]
    device = small_network_device(params.device)
    model, _ = BestAligner.fit(pairs, parses, vectors, params.best, seed, device, drills, hinters)
    model.save(paths.explainer(split))
