"""The sections of params.yaml for training the package's models and the transformers."""

from typing import Annotated, Literal, Self

from pydantic import (
    Field,
    model_validator,
)

from dlstm.learning.settings import GeneralEntailmentSettings, TreeSettings
from dlstm.pretrained.settings import Pooling
from dlstm.siamese.settings import Alphas, NetworkSettings, TrainingSettings, TunedSettings
from dlstm.support.settings import (
    Count,
    Distinct,
    Fraction,
    NonNegative,
    NotEmpty,
    Positive,
    Rate,
    Section,
    Seed,
    Seeds,
)


class FineTuningSettings(Section):
    pooling: Pooling = "mean"
    epochs: Count = 3
    batch_size: Count = 32
    learning_rate: Positive = 1e-4
    head_learning_rate: Positive = 2e-3
    warmup: Fraction = 0.1
    entailment_weight: NonNegative = 0.03
    encoder_dropout: bool = False
    bfloat16: Literal["auto", "never"] = "auto"


class TransformerSettings(Section):
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    revision: Annotated[str, NotEmpty] | None = None
    alphas: Alphas = [0.0, 0.5]
    seeds: Seeds = [1, 2]
    training: FineTuningSettings = FineTuningSettings()

    @model_validator(mode="after")
    def _one_revision(self) -> Self:
        if self.revision and "@" in self.encoder:
            raise ValueError("encoder names a revision after its @; remove that, or set revision to null")
        return self


class AlignmentNetworkSettings(Section):
    hidden_size: Count = 48
    epochs: Count = 12
    learning_rate: Positive = 3e-3
    weight_decay: NonNegative = 0.05
    dropout: Rate = 0.1


class WordwiseLabelSettings(GeneralEntailmentSettings):
    snli_pairs: Count = 6000
    lexicon_c: Positive = 0.6
    trees: TreeSettings = TreeSettings(rounds=170, leaves=28, learning_rate=0.08, feature_share=0.4)


class GeneralSettings(Section):
    seed: Seed = 1
    edits: Annotated[int, Field(ge=0)] = 200
    label_edits: Annotated[int, Field(ge=0)] = 250
    lstm_share: Annotated[float, Field(ge=0, le=0.5)] = 0.2
    cosine_share: Annotated[float, Field(ge=0, le=0.5)] = 0.25
    network: AlignmentNetworkSettings = AlignmentNetworkSettings(hidden_size=64, epochs=16)
    lstm: TunedSettings = TunedSettings(
        alpha=1.0,
        vector_scale=2.0,
        calibration_bins=15,
        network=NetworkSettings(forget_bias=5.0),
        training=TrainingSettings(
            epochs=40,
            optimizer="adam",
            learning_rate=3e-3,
            epsilon=1e-8,
            weight_decay=0.3,
            dropout=0.15,
            averaging=0.9,
        ),
    )
    entailment: GeneralEntailmentSettings = GeneralEntailmentSettings()


class AdapterSettings(Section):
    rank: Annotated[int, Field(ge=0)] = 4
    epochs: Count = 2
    batch_size: Count = 32
    learning_rate: Positive = 2e-3


class PointsNetworkSettings(Section):
    members: Count = 3
    hidden_size: Count = 48
    epochs: Count = 8
    batch_size: Count = 96
    learning_rate: Positive = 6e-3
    weight_decay: NonNegative = 0.05


class WordwiseSettings(Section):
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
    layers: Annotated[list[Count], NotEmpty, Distinct] = [1, 2, 4, 6]
    seed: Seed = 1
    edits: Annotated[int, Field(ge=0)] = 150
    adapter: AdapterSettings = AdapterSettings()
    network: PointsNetworkSettings = PointsNetworkSettings()


class MultilingualSettings(WordwiseSettings):
    encoder: str = (
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2@e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    )
    layers: Annotated[list[Count], NotEmpty, Distinct] = [2, 4, 8, 12]
    edits: Annotated[int, Field(ge=0)] = 50
    adapter: AdapterSettings = AdapterSettings(rank=0)


class ExplainerSettings(Section):
    layers: Annotated[list[Count], NotEmpty, Distinct] = [2, 4, 6]
    drills: Count = 150


class CrossEncoderSettings(Section):
    seed: Seed = 1
    epochs: Count = 1
    batch_size: Count = 16
    learning_rate: Positive = 6e-5
    frozen_layers: Annotated[int, Field(ge=0)] = 2
    entailment_weight: NonNegative = 0.05


CANDIDATES = ("general", "refitted", "tuned", "transformer", "wordwise")


class SelectSettings(Section):
    models: Annotated[list[str], NotEmpty, Distinct] = ["general", "refitted", "tuned"]  # or variants
    alphas: Annotated[list[NonNegative], Distinct] = [0.0, 1.0]


class RefitSettings(Section):
    epochs: Count = 8
    learning_rate: Positive = 1e-3
    entailment: GeneralEntailmentSettings = GeneralEntailmentSettings()
