"""Fine-tune the encoder of `wordwise` or `multilingual` on the training pairs."""

from dlstm.corpora.general import scored
from dlstm.general.words import Language
from dlstm.lab.workflow import paths
from dlstm.lab.workflow.stored import read_corpora
from dlstm.support.arrays import save_tensors
from dlstm.support.device import choose_device
from dlstm.support.params import Params
from dlstm.transformer.word_states import WordEncoder
from dlstm.wordwise.adapter import fit_adapter
from dlstm.wordwise.reading import Reader


def main(params: Params, name: str) -> None:
    settings, language = (
        (params.wordwise, Language(paths.LANGUAGE)) if name == "wordwise" else (params.multilingual, None)
    )
    encoder, pairs = paths.wordwise_encoder(name), scored(read_corpora(paths.general_pairs("train")))
    reader = Reader(WordEncoder(encoder, settings.layers), language)
    adapter = fit_adapter(encoder, reader, pairs, settings, choose_device(params.device))
    save_tensors(paths.wordwise_adapter(name), adapter)
