"""Write one variant as a model folder, with the seed that did best on development data."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.export import describe, save_network, text_setup
from dlstm.lab.steps.stored import read_score_range, read_split
from dlstm.lab.steps.systems import training_pairs
from dlstm.lab.steps.variants import read_recipe
from dlstm.siamese.tuned import Tuned


def main(params: Params, name: str) -> None:
    recipe, network = read_recipe("variants", name), Tuned.load(paths.variant_run("variants", name))
    text = text_setup(params.parse, params.embeddings, network)
    manifest = describe(network, name, params.corpus, read_score_range(), text)
    if recipe.mask != "dependency":
        manifest = manifest.model_copy(update={"format_version": 5, "mask": recipe.mask})
    learned = training_pairs(bool(recipe.pretraining), recipe.train_share) + read_split("dev")
    save_network(paths.VARIANT_FOLDERS / name, network, manifest, learned)
