"""From a variant in params.yaml to its recipe, and to a record of what it changes."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dlstm.lab import paths
from dlstm.lab.steps.stored import flattened
from dlstm.siamese.recipe import Recipe, as_in_the_paper
from dlstm.siamese.settings import SECTIONS_OF_BASE, VariantSettings
from dlstm.support.files import atomic
from dlstm.support.records import read_json, write_json
from dlstm.support.settings import Changes, changed

CHANGES = "_changes.json"  # beside the recipes; no variant's name starts so
NO_MASK = "α = 0 turns the mask off, so `mask: {mask}` changes nothing. Give it an α above 0 with `{key}`."

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Bases:
    """What a variant starts from, under the keys with which it changes that."""

    sections: Mapping[str, Any]  # initialize, pretrain, train and tuned, the last with its chosen α
    alpha: float
    start: str
    encoder: str
    encoders: Mapping[str, Changes]
    metric: Any

    def recipe(self, variant: VariantSettings) -> Recipe:
        own = {
            key: changed(self.sections[key], getattr(variant, key)) for key in SECTIONS_OF_BASE[variant.base]
        }
        if variant.base == "tuned":
            settings, pretraining = own["tuned"], None
        else:
            alpha = self.alpha if variant.alpha is None else variant.alpha
            settings = as_in_the_paper(alpha, own["initialize"], own["train"])
            pretraining = own["pretrain"] if (variant.start or self.start) == "pretrained" else None
        encoder = variant.encoder or self.encoder
        return Recipe(
            settings=settings,
            encoder=encoder,
            options=self.encoders.get(encoder, {}) | variant.encoders.get(encoder, {}),
            pretraining=pretraining,
            mask=variant.mask,
            metric=self.metric,
            train_share=variant.train_share,
        )

    def description(self, variant: VariantSettings) -> dict[str, Any]:
        """What it sets and what its base has there, both by dotted key."""
        written = variant.model_dump(exclude_unset=True, exclude_none=True, exclude={"base", "against"})
        usual = {key: section.model_dump() for key, section in self.sections.items()}
        usual |= {key: getattr(self, key) for key in ("alpha", "start", "encoder", "encoders")}
        values, changes = (
            dict(flattened(usual | {"mask": "dependency", "train_share": 1.0})),
            dict(flattened(written)),
        )
        found = {"base": variant.base, "against": variant.against or variant.base, "changes": changes}
        found["usual"] = {key: values.get(key) for key in changes}
        if variant.mask != "dependency" and not self.recipe(variant).settings.alpha:
            key = "tuned: {alpha: 0.5}" if variant.base == "tuned" else "alpha: 0.5"
            found["note"] = NO_MASK.format(mask=variant.mask, key=key)
        return found

    def write_recipes(self, folder: Path, variants: Mapping[str, VariantSettings]) -> None:
        """Each in full and in a file of its own, so that a variant trains again only if its own changes."""
        descriptions = {name: self.description(variant) for name, variant in variants.items()}
        with atomic(folder) as partial:
            write_json(partial / CHANGES, descriptions)
            for name, variant in variants.items():
                recipe = self.recipe(variant)
                key = (paths.ENCODER_KEYS / f"{recipe.encoder}.txt").read_text()
                write_json(partial / f"{name}.json", {"recipe": recipe.model_dump(), "encoder_key": key})
                if note := descriptions[name].get("note"):
                    log.warning("%s: %s", name, note)


def read_recipe(kind: str, name: str) -> Recipe:
    """`kind` is `variants` or `ablations`, here and below."""
    return Recipe(**read_json(paths.recipes(kind) / f"{name}.json")["recipe"])


def read_descriptions(kind: str) -> dict[str, dict[str, Any]]:
    return dict(read_json(paths.recipes(kind) / CHANGES))
