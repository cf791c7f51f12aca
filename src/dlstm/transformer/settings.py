"""Settings of the transformer."""

from typing import Literal

from dlstm.common.section import Count, Fraction, NonNegative, Positive, Section

Pooling = Literal["mean", "cls"]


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
