"""Train the head of `accurate`, and write it as a model folder."""

from dlstm.general import accurate
from dlstm.general.corpora import read_corpora
from dlstm.general.model import Relatedness
from dlstm.general.training import fit_accurate
from dlstm.general.words import DICTIONARY, TABLE, Language
from dlstm.inference.folder import read_manifest, write_manifest
from dlstm.support import paths
from dlstm.support.arrays import load_tensors
from dlstm.support.files import atomic, write_json, write_metrics
from dlstm.support.params import Params
from dlstm.support.stage import run_stage


def main(params: Params) -> None:
    train, edits, dev = (
        (read_corpora(paths.accurate_pairs(split)), load_tensors(paths.signals(split))[0])
        for split in ("train", "edits", "dev")
    )
    general, manifest = Relatedness.load(paths.GENERAL, Language(paths.GENERAL)), read_manifest(paths.GENERAL)
    relatedness, cosine, figures = fit_accurate(general, train, edits, dev, params.accurate)
    setup = accurate.Setup(
        encoder=params.pretrained.encoder,
        nli=params.pretrained.nli,
        contradiction_cosine=cosine,
        language={name: manifest.files[name] for name in (DICTIONARY, TABLE)},
    )
    with atomic(paths.ACCURATE) as folder:
        relatedness.save(folder)
        write_json(folder / accurate.SETUP, setup.model_dump())
        write_manifest(
            folder,
            manifest.model_copy(
                update={"kind": "accurate", "name": "accurate", "seed": params.accurate.seed}
            ),
        )
    write_metrics(paths.ACCURATE_DEV, figures)


if __name__ == "__main__":
    run_stage(main)
