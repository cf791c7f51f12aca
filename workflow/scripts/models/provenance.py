"""Record the versions, devices and data that made the results. The report and the model card quote this."""

from dlstm.alignment.best.model import BestAligner
from dlstm.alignment.joint.model import CELLS, JointModel
from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.support.records import checksums, read_json, recorded_versions, write_json


def main(params: Params) -> None:
    runs = read_json(paths.SWEEP_SCORES).values()
    devices = {
        "train": {run["device"] for run in runs},
        "tuned_train": {read_json(paths.TUNED_SCORES)["device"]},
    }
    keys, data = [paths.SIAMESE_KEYS, paths.ENCODER_KEYS / f"{params.encoder}.txt"], [paths.RAW_RELATEDNESS]
    if params.corpus == "own":
        keys.append(paths.OWN_KEYS)
        sources = (paths.SOURCES / f"own.{split}" for split in ("train", "dev", "test"))
        data += [place for place in sources if place.is_symlink() or place.is_dir()]
    elif params.ists.datasets:
        keys, data = [*keys, paths.ALIGNMENT_KEYS], [*data, paths.RAW_ISTS]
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
