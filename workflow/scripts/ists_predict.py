"""Label one set's aligned test pairs with each run, and write them and the baseline as .wa files."""

from pathlib import Path

from dlstm.alignment.baseline import align_on_shared_tokens
from dlstm.alignment.evaluation import write_prediction
from dlstm.alignment.joint_model import JointModel
from dlstm.alignment.settings import RUNS, SCENARIOS
from dlstm.common.files import atomic
from dlstm.config import Params
from dlstm.corpora.chunked import read_chunked
from dlstm.stage import run_stage
from dlstm.text.word_vectors import WordVectors

DATA = Path("data/ists")


def main(params: Params, dataset: str) -> None:
    vectors = WordVectors.load(DATA / "joint_vectors.safetensors")
    with atomic(DATA / "predictions" / dataset) as folder:
        for scenario in SCENARIOS:
            pairs = read_chunked(DATA / "aligned" / dataset / f"{scenario}.json")
            write_prediction(folder, "baseline", scenario, 0, map(align_on_shared_tokens, pairs))
            for run in RUNS:
                model = JointModel.load(Path(f"models/ists/joint/{dataset}/{run}.safetensors"))
                for seed, labelled in zip(params.seeds, model.label(pairs, vectors), strict=True):
                    write_prediction(folder, run, scenario, seed, labelled)


if __name__ == "__main__":
    run_stage(main)
