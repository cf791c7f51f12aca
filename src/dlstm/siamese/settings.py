"""The sections of params.yaml for the D-LSTM and its variants."""

from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    Field,
    ValidatorFunctionWrapHandler,
    WrapValidator,
)

from dlstm.support.settings import (
    Changes,
    Count,
    Distinct,
    Fraction,
    NonNegative,
    NotEmpty,
    Positive,
    Rate,
    Section,
)

Mask = Literal["dependency", "all", "random"]


class NetworkSettings(Section):
    hidden_size: Count = 50
    init_std: Positive = 0.02
    forget_bias: float = 2.5


class InitializeSettings(NetworkSettings):
    vector_scale: Positive = 1.0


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
    max_pairs: Annotated[int, Field(ge=100)] = 5000


class TunedSettings(Section):
    alpha: NonNegative
    vector_scale: Positive
    calibration_bins: Annotated[int, Field(ge=0)]
    network: NetworkSettings
    training: TrainingSettings


def _as_written(value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    """DVC names the stage of `1` train@1 and that of `1.0` train@1.0, so an integer stays one."""
    validate(value)
    return value


def _with_baseline(alphas: list[float]) -> list[float]:
    if 0 not in alphas or len(alphas) < 2:
        raise ValueError("list 0.0, the baseline without a mask, and at least one value above it")
    return alphas


Alphas = Annotated[
    list[Annotated[Fraction, WrapValidator(_as_written)]], Distinct, AfterValidator(_with_baseline)
]


class VariantSettings(Section):
    base: Literal["dlstm", "tuned"] = "dlstm"
    against: str | None = None  # another variant, to compare with in place of the base
    train_share: Annotated[float, Field(gt=0, le=1)] = 1.0
    encoder: str | None = None
    encoders: dict[str, Changes] = {}
    mask: Mask = "dependency"
    alpha: Fraction | None = None
    start: Literal["pretrained", "scratch"] | None = None
    initialize: Changes = {}
    pretrain: Changes = {}
    train: Changes = {}
    tuned: Changes = {}


class AblationSettings(Section):
    planted_pairs: Count = 500
    variants: dict[str, VariantSettings] = {}


# What a variant of each base can change, beside its encoder and its mask.
SECTIONS_OF_BASE = {"dlstm": ("initialize", "pretrain", "train"), "tuned": ("tuned",)}
