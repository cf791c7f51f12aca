"""Fine-tune the encoder of `wordwise` or `multilingual` on the training pairs."""

from dlstm.lab import paths
from dlstm.lab.corpora.general import scored
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import read_corpora
from dlstm.lab.training.adapter import fit_adapter
from dlstm.models.language.words import Language
from dlstm.models.wordwise.reading import Reader
from dlstm.pretrained.word_states import WordEncoder
from dlstm.support.arrays import save_tensors
from dlstm.support.device import choose_device


def main(params: Params, name: str) -> None:
    settings, language = (
        (params.wordwise, Language(paths.LANGUAGE)) if name == "wordwise" else (params.multilingual, None)
    )
    encoder, pairs = paths.wordwise_encoder(name), scored(read_corpora(paths.general_pairs("train")))
    reader = Reader(WordEncoder(encoder, settings.layers), language)
    adapter = fit_adapter(encoder, reader, pairs, settings, choose_device(params.device))
    save_tensors(paths.wordwise_adapter(name), adapter)
