"""Write the model folder that `dlstm.load` and `--model` take."""

import shutil
from pathlib import Path

from dlstm.api import ALIGNER
from dlstm.common.files import atomic, read_json, write_text
from dlstm.config import Params
from dlstm.corpora.pairs import read_pairs, read_score_range
from dlstm.inference.card import model_card
from dlstm.inference.export import add_aligner, add_network, seal
from dlstm.inference.folder import CARD, SHIPPED, Manifest, TextSetup
from dlstm.relatedness.tuned.stored import Tuned
from dlstm.stage import run_stage
from dlstm.text.word_vectors import WordVectors

PAIRS, METRICS = Path("data/pairs"), Path("results/metrics")


def main(params: Params) -> None:
    tuned = Tuned.load(Path("models/tuned/network"))
    checkpoint, best = tuned.run.checkpoint, int(tuned.run.dev_pearson.max(1).argmax())
    text = TextSetup(
        parser=params.parse,
        parser_version=read_json(METRICS / "parse.json")["parser"],
        vectors=params.embeddings,
        dimension=WordVectors.load(Path("data/word_vectors.safetensors")).dimension,
    )
    xs, ys = tuned.calibrations[best]
    manifest = Manifest(
        kind="dlstm",
        name="tuned",
        corpus=params.corpus,
        seed=checkpoint.seeds[best],
        alpha=checkpoint.alpha,
        score_range=read_score_range(PAIRS),
        calibration=(xs, ys),
        text=text,
    )
    with atomic(Path("models/export")) as folder:
        add_network(folder, checkpoint, best, text, Path("models/tuned/heads"))
        if params.corpus == "own":  # scored pairs cannot teach an aligner
            shutil.copytree(SHIPPED / ALIGNER, folder / ALIGNER)
            alignment = {}
        else:
            add_aligner(
                folder,
                Path(f"models/ists/best/{params.seeds[0]}"),
                text.model_copy(
                    update={
                        "vectors": params.ists.joint_vectors,
                        "dimension": WordVectors.load(Path("data/ists/joint_vectors.safetensors")).dimension,
                    }
                ),
            )
            alignment = {
                dataset: systems["best"]
                for dataset, systems in read_json(METRICS / "ists.json").items()
                if "best" in systems
            }
        write_text(
            folder / CARD, model_card(seal(folder, manifest, read_pairs(PAIRS / "test.parquet")), alignment)
        )


if __name__ == "__main__":
    run_stage(main)
