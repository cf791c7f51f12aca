"""Record the versions, devices and data that made the results. The report and the model card quote this."""

from dlstm.alignment.joint.model import CELLS, JointModel
from dlstm.alignment.learned.model import BestAligner
from dlstm.support import paths
from dlstm.support.files import checksums, read_json, write_json
from dlstm.support.keys import recorded_versions
from dlstm.support.params import Params
from dlstm.support.stage import run_stage


def main(params: Params) -> None:
    runs = read_json(paths.SWEEP_SCORES).values()
    devices = {
        "train": {run["device"] for run in runs},
        "tuned_train": {read_json(paths.TUNED_SCORES)["device"]},
    }
    keys, data = [paths.DLSTM_KEYS], [paths.RAW_RELATEDNESS]
    if params.corpus == "own":
        keys.append(paths.OWN_KEYS)
        data += [
            file
            for split in ("train", "dev", "test")
            if (file := paths.SOURCES / f"own.{split}").is_symlink()
        ]
    else:
        keys, data = [*keys, paths.IUBC_KEYS], [*data, paths.RAW_ISTS]
        devices |= {
            "ists_train": {
                JointModel.load(paths.joint(name, run)).device
                for name in params.ists.datasets
                for run in CELLS
            },
            "ists_curves": {own["device"] for own in read_json(paths.ISTS_CURVES).values()},
            "ists_best": {BestAligner.load(paths.best(seed)).labeller.joint.device for seed in params.seeds},
        }
    provenance = {
        "versions": {"parser": read_json(paths.PARSE_COUNTS)["parser"], **recorded_versions(keys)},
        "devices": {stage: ", ".join(sorted(own)) for stage, own in devices.items()},
        "data": checksums(data),
    }
    write_json(paths.PROVENANCE, provenance)


if __name__ == "__main__":
    run_stage(main)
