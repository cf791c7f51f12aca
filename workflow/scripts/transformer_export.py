"""Write the chosen transformer as a model folder."""

import shutil
from pathlib import Path

from dlstm.api import ALIGNER
from dlstm.common.files import atomic, read_json, write_text
from dlstm.config import Params
from dlstm.corpora.pairs import read_pairs
from dlstm.inference.card import model_card
from dlstm.inference.export import seal
from dlstm.inference.folder import CARD, read_manifest
from dlstm.inference.reader import store_vectors
from dlstm.stage import run_stage

MAIN_MODEL, MODELS = Path("models/export"), Path("extensions/models")


def main(params: Params) -> None:
    choice = read_json(Path("results/extensions/transformer.json"))
    changes = {
        "kind": "transformer",
        "name": f"transformer on {params.transformer.encoder}",
        "calibration": ([0, 1], [0, 1]),
    }
    manifest = read_manifest(MAIN_MODEL).model_copy(
        update={**changes, "alpha": choice["alpha"], "seed": choice["seed"]}
    )
    with atomic(MODELS / "transformer") as folder:
        shutil.copytree(MODELS / f"runs/{choice['alpha']}-{choice['seed']}/network", folder)
        shutil.copytree(MAIN_MODEL / ALIGNER, folder / ALIGNER)
        store_vectors(manifest.text.vectors, folder)
        write_text(
            folder / CARD, model_card(seal(folder, manifest, read_pairs(Path("data/pairs/test.parquet"))), {})
        )


if __name__ == "__main__":
    run_stage(main)
