"""Train the networks of `general`."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import read_corpora, write_pairs
from dlstm.lab.training.edits import edited_pairs
from dlstm.lab.training.general import fit_general
from dlstm.models.language.words import Language


def main(params: Params) -> None:
    train, dev = (read_corpora(paths.general_pairs(split)) for split in ("train", "dev"))
    language = Language(paths.LANGUAGE)
    edits = edited_pairs(language, train, params.general.edits, params.general.seed)
    trial, final = fit_general(
        language,
        train,
        dev,
        edits,
        lstm=params.general.lstm,
        network=params.general.network,
        shares=(params.general.lstm_share, params.general.cosine_share),
        seed=params.general.seed,
    )
    write_pairs(paths.GENERAL_EDITS, edits)
    trial.save(paths.GENERAL_TRIAL)
    final.save(paths.GENERAL_NETWORKS)
