"""Write out the recipe of each variant, or of each ablation."""

from typing import Literal

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.variants import Bases
from dlstm.siamese.checkpoint import Checkpoint, Run
from dlstm.support.files import write_text
from dlstm.support.settings import changed


def main(params: Params, kind: Literal["variants", "ablations"]) -> None:
    tuned = changed(params.tuned, {"alpha": Run.load(paths.TUNED).checkpoint.alpha})
    bases = Bases(
        {"initialize": params.initialize, "pretrain": params.pretrain, "train": params.train, "tuned": tuned},
        alpha=Checkpoint.load(paths.chosen("dlstm")).alpha,
        start="pretrained" if "pretrained" in params.starts else "scratch",
        encoder=params.encoder,
        encoders=params.encoders,
        metric=params.metric,
    )
    match kind:
        case "variants":
            bases.write_recipes(paths.recipes(kind), params.variants)
            # Later stages depend on this folder, so it must be there without any variant.
            write_text(paths.VARIANT_FOLDERS / "README.txt", "Each variant has a model folder here.\n")
        case "ablations":
            bases.write_recipes(paths.recipes(kind), params.ablations.variants)
