"""Settings of the `best` aligner."""

from typing import Annotated

from pydantic import Field

from dlstm.common.section import Count, Fraction, Positive, Section
from dlstm.learning.settings import PerceptronSettings, TreeSettings


class BestSettings(Section):
    folds: Annotated[int, Field(ge=2)] = 4
    paraphrase_cosine: Fraction = 0.7
    lexicon_c: Positive = 0.5
    joint_epochs: Count = 6
    main_threshold: Fraction = 0.45
    satellite_threshold: Fraction = 0.45
    perceptron: PerceptronSettings = PerceptronSettings()
    chunk_trees: TreeSettings = TreeSettings(rounds=200, leaves=24, learning_rate=0.08)
    link_trees: TreeSettings = TreeSettings(rounds=200, leaves=40, learning_rate=0.07)
    label_trees: TreeSettings = TreeSettings(rounds=150, leaves=16, learning_rate=0.05, feature_share=0.15)
