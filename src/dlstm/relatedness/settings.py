"""Settings of the D-LSTM and its training."""

from typing import Annotated, Literal

from dlstm.common.section import Count, Distinct, NonNegative, NotEmpty, Positive, Rate, Section

Device = Literal["auto", "cpu", "cuda"]


class NetworkSettings(Section):
    hidden_size: Count = 50
    init_std: Positive = 0.02
    forget_bias: float = 2.5


class TrainingSettings(Section):
    epochs: Count
    batch_size: Count = 32
    optimizer: Literal["adadelta", "adam"] = "adadelta"
    learning_rate: Positive = 1.0
    rho: Rate = 0.95
    epsilon: Positive = 1e-6
    clip_norm: Positive = 1.0
    weight_decay: NonNegative = 0.0
    dropout: Rate = 0.0
    averaging: Rate = 0.0


class EntailmentSettings(Section):
    c: Annotated[list[Positive], NotEmpty, Distinct]
    gamma: Annotated[list[Positive], NotEmpty, Distinct]
