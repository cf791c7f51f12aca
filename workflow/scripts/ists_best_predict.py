"""Apply the `best` aligner to the 2016 test pairs."""

from pathlib import Path

from dlstm.alignment.best.model import BestAligner
from dlstm.alignment.evaluation import write_prediction
from dlstm.alignment.settings import SCENARIOS
from dlstm.common.files import atomic
from dlstm.config import Params
from dlstm.corpora.chunked import read_chunked, write_chunked
from dlstm.stage import run_stage
from dlstm.text.sentence import read_parses
from dlstm.text.word_vectors import WordVectors

DATA = Path("data/ists")


def main(params: Params) -> None:
    parses, vectors = (
        read_parses(DATA / "parses.parquet"),
        WordVectors.load(DATA / "joint_vectors.safetensors"),
    )
    with atomic(DATA / "best_predictions") as folder:
        for seed in params.seeds:
            model = BestAligner.load(Path(f"models/ists/best/{seed}"))
            for file in sorted(DATA.glob("inputs/2016-*.json")):
                for scenario in SCENARIOS:
                    pairs = model.predict(
                        read_chunked(file), parses, vectors, own_chunks=scenario == "system"
                    )
                    write_prediction(folder / file.stem, "best", scenario, seed, pairs)
                    if scenario == "system":
                        write_chunked(folder / file.stem / f"chunks.{seed}.json", pairs)


if __name__ == "__main__":
    run_stage(main)
