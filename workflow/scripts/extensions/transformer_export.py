"""Write the chosen transformer as a model folder."""

import shutil

from dlstm.corpora.pairs import read_split
from dlstm.inference.export import borrow_aligner, seal
from dlstm.inference.folder import CARD, Manifest, read_manifest
from dlstm.inference.reader import TABLE_FOLDER
from dlstm.relatedness.transformer.runs import NETWORK
from dlstm.report.card import model_card
from dlstm.support import paths
from dlstm.support.files import atomic, read_json, write_text
from dlstm.support.params import Params
from dlstm.support.stage import run_stage


def main(params: Params) -> None:
    choice = read_json(paths.TRANSFORMER_CHOICE)
    changes = {
        "kind": "transformer",
        "name": f"transformer on {params.transformer.encoder}",
        "encoder": params.transformer.encoder,
        "calibration": ([0, 1], [0, 1]),
        "alpha": choice["alpha"],
        "seed": choice["seed"],
    }
    manifest = Manifest.model_validate(read_manifest(paths.EXPORT).model_dump() | changes)
    with atomic(paths.TRANSFORMER_EXPORT) as folder:
        shutil.copytree(paths.transformer_run(choice["alpha"], choice["seed"]) / NETWORK, folder)
        borrow_aligner(folder, paths.EXPORT)
        if (vectors := paths.EXPORT / TABLE_FOLDER).is_dir():
            shutil.copytree(vectors, folder / TABLE_FOLDER)
        sealed = seal(folder, manifest, read_split("test"))
        write_text(folder / CARD, model_card(sealed, {}, choice["versions"], choice["device"]))


if __name__ == "__main__":
    run_stage(main)
