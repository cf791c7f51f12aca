"""Write out each variant's recipe in full, so that a variant trains again only if its own changes."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.siamese.checkpoint import Checkpoint, Run
from dlstm.siamese.recipe import Recipe, as_in_the_paper
from dlstm.support.files import atomic, write_text
from dlstm.support.records import write_json
from dlstm.support.settings import changed


def main(params: Params) -> None:
    chosen, tuned = Checkpoint.load(paths.chosen("dlstm")), Run.load(paths.TUNED).checkpoint
    with atomic(paths.RECIPES) as folder:
        write_text(folder / "README", "The stage variant_recipes writes a file here for each variant.\n")
        for name, variant in params.variants.items():
            if variant.base == "tuned":
                settings, pretraining = (
                    changed(changed(params.tuned, {"alpha": tuned.alpha}), variant.tuned),
                    None,
                )
            else:
                alpha = chosen.alpha if variant.alpha is None else variant.alpha
                network, training = (
                    changed(params.initialize, variant.initialize),
                    changed(params.train, variant.train),
                )
                settings = as_in_the_paper(alpha, network, training)
                pretraining = (
                    changed(params.pretrain, variant.pretrain) if "pretrained" in params.starts else None
                )
            encoder = variant.encoder or params.encoder
            options = params.encoders.get(encoder, {}) | variant.encoders.get(encoder, {})
            recipe = Recipe(
                settings=settings,
                encoder=encoder,
                options=options,
                pretraining=pretraining,
                mask=variant.mask,
                metric=params.metric,
            )
            key = (paths.ENCODER_KEYS / f"{encoder}.txt").read_text()
            write_json(folder / f"{name}.json", {"recipe": recipe.model_dump(), "encoder_key": key})
