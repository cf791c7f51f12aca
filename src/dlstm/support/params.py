"""params.yaml: its sections, and the checks that run before any work.

A stage's key counts only the sections that it reads, so a new setting makes no other stage stale.
"""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from dlstm.support.errors import DlstmError
from dlstm.support.param_errors import explain


def _without_repeats(values: list[object]) -> list[object]:
    for index, value in enumerate(values):
        if value in values[:index]:
            raise ValueError(f"{value!r} is listed twice; list each value once")
    return values


Distinct = AfterValidator(_without_repeats)
NotEmpty = Field(min_length=1)
Count = Annotated[int, Field(ge=1)]
Seed = Annotated[int, Field(ge=0, lt=2**32)]
Positive = Annotated[float, Field(gt=0)]
NonNegative = Annotated[float, Field(ge=0)]
Fraction = Annotated[float, Field(ge=0, le=1)]
Rate = Annotated[float, Field(ge=0, lt=1)]


class Section(BaseModel):
    """Strict, so that `epochs: true` or `epochs: "3"` is an error rather than a guess."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False, defer_build=True)


Corpus = Literal["sick", "sample", "own", "own_alignments"]
Metric = Literal["pearson", "spearman"]
Mask = Literal["dependency", "all", "random"]


class DownloadSettings(Section):
    sts_years: Annotated[list[Literal[2012, 2013, 2014, 2015]], Distinct] = [2012, 2013]
    timeout: Positive = 30.0
    retries: Annotated[int, Field(ge=0, le=10)] = 2


Share = Annotated[float, Field(gt=0, lt=0.5)]


def _listed(files: object) -> object:
    return [] if files is None else [files] if isinstance(files, str) else files


Files = Annotated[list[str], BeforeValidator(_listed)]  # one file needs no brackets


class OwnSettings(Section):
    train: Files = []
    dev: Files = []
    test: Files = []
    first: str | None = None
    second: str | None = None
    score: str | None = None
    label: str | None = None
    split: str | None = None
    header: bool | None = None
    delimiter: str | None = None
    sheet: str | None = None
    score_range: Annotated[list[float], Field(min_length=2, max_length=2)] | None = None
    dev_share: Share = 0.15
    test_share: Share = 0.15
    seed: Seed = 1

    @model_validator(mode="after")
    def _range_rises(self) -> Self:
        if self.score_range and self.score_range[0] >= self.score_range[1]:
            raise ValueError("score_range must be [lowest, highest]")
        return self


DEFAULT_SPACY_MODEL = "en_core_web_lg"


class ParserSettings(Section):
    backend: Literal["spacy", "stanza"] = "spacy"
    spacy_model: str = DEFAULT_SPACY_MODEL
    stanza_package: str = "default"
    stanza_dir: str | None = None


class VectorSettings(Section):
    source: Literal["spacy", "gensim", "file"] = "spacy"
    name: str = DEFAULT_SPACY_MODEL
    length: Positive | None = 1.0


class TreeSettings(Section):
    rounds: Count
    leaves: Annotated[int, Field(ge=2, le=1024)]
    learning_rate: Positive = 0.05
    min_leaf: Count = 20
    feature_share: Annotated[float, Field(gt=0, le=1)] = 0.3


class PerceptronSettings(Section):
    hidden_size: Count = 128
    epochs: Count = 12
    learning_rate: Positive = 2e-3
    dropout: Rate = 0.25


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
    max_pairs: Annotated[int, Field(ge=100)] = 5000


class TunedSettings(Section):
    alpha: NonNegative
    vector_scale: Positive
    calibration_bins: Annotated[int, Field(ge=0)]
    network: NetworkSettings
    training: TrainingSettings


class HeadSettings(Section):
    folds: Annotated[int, Field(ge=2)] = 5
    lexicon_c: Positive = 0.3
    perceptron: PerceptronSettings = PerceptronSettings(epochs=25)
    trees: TreeSettings = TreeSettings(rounds=200, leaves=8, learning_rate=0.04)


DatasetName = Literal[
    "2015-headlines", "2015-images", "2016-headlines", "2016-images", "2016-answers-students", "own"
]


class IstsSettings(Section):
    datasets: Annotated[list[DatasetName], NotEmpty, Distinct]
    align_vectors: VectorSettings
    joint_vectors: VectorSettings


class AlignSettings(Section):
    paraphrase_cosine: Fraction = 0.7
    tuning_rounds: Annotated[int, Field(ge=0)] = 2


class JointSettings(Section):
    memory_size: Count = 150
    hidden_size: Count = 50
    rnn_activation: Literal["sigmoid", "tanh"] = "sigmoid"
    epochs: Count = 12
    batch_size: Count = 25
    learning_rate: Positive = 0.05
    regularization: NonNegative = 1e-4
    score_weight: NonNegative = 0.25


class CurveSettings(Section):
    dataset: DatasetName = "2015-images"
    folds: Annotated[int, Field(ge=2)] = 10
    epochs: Count = 20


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


class CompareSettings(Section):
    resamples: Annotated[int, Field(ge=100)] = 5000
    confidence: Annotated[float, Field(gt=0, lt=1)] = 0.95
    seed: Seed = 1
    drop_worst: Count = 50


class FigureSettings(Section):
    dpi: Annotated[int, Field(ge=50, le=1200)] = 150
    curve_alphas: list[Fraction] = [0.2, 0.5]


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
Seeds = Annotated[list[Seed], NotEmpty, Distinct]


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


def at_revision(encoder: str, revision: str | None) -> str:
    return f"{encoder}@{revision}" if revision else encoder


class AblationSettings(Section):
    planted_pairs: Count = 500
    encoders: Annotated[list[str], Field(min_length=2), Distinct] = ["lstm", "gru", "bilstm", "tree"]
    encoder_epochs: Count = 25


class AlignmentNetworkSettings(Section):
    hidden_size: Count = 48
    epochs: Count = 12
    learning_rate: Positive = 3e-3
    weight_decay: NonNegative = 0.05
    dropout: Rate = 0.1


class GeneralEntailmentSettings(Section):
    folds: Annotated[int, Field(ge=2)] = 5
    lexicon_c: Positive = 0.3
    trees: TreeSettings = TreeSettings(rounds=120, leaves=16, learning_rate=0.06, feature_share=0.4)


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


class PretrainedSettings(Section):
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
    nli: str = "cross-encoder/nli-MiniLM2-L6-H768@b95119ce93d3e065de6214e38cd4a97b0f2f2c6d"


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


class SelectSettings(Section):
    models: Annotated[
        list[Literal["general", "refitted", "tuned", "transformer", "wordwise"]], NotEmpty, Distinct
    ] = [
        "general",
        "refitted",
        "tuned",
    ]
    alphas: Annotated[list[NonNegative], Distinct] = [0.0, 1.0]


class RefitSettings(Section):
    epochs: Count = 8
    learning_rate: Positive = 1e-3
    entailment: GeneralEntailmentSettings = GeneralEntailmentSettings()


Changes = dict[str, Any]  # some of a section's keys


class VariantSettings(Section):
    base: Literal["dlstm", "tuned"] = "dlstm"
    encoder: str | None = None
    encoders: dict[str, Changes] = {}
    mask: Mask = "dependency"
    alpha: Fraction | None = None
    initialize: Changes = {}
    pretrain: Changes = {}
    train: Changes = {}
    tuned: Changes = {}


# What a variant of each base can change, beside its encoder and its mask.
SECTIONS_OF_BASE = {"dlstm": ("initialize", "pretrain", "train"), "tuned": ("tuned",)}
AnySection = TypeVar("AnySection", bound=Section)


def changed(section: AnySection, changes: Changes) -> AnySection:
    def merged(old: Any, new: Any) -> Any:
        if isinstance(old, dict) and isinstance(new, dict):
            return old | {key: merged(old.get(key), value) for key, value in new.items()}
        return new

    return section.model_validate(merged(section.model_dump(), changes))


class Params(Section):
    corpus: Corpus
    alphas: Alphas
    starts: Annotated[list[Literal["pretrained", "scratch"]], NotEmpty, Distinct]
    seeds: Seeds
    device: Device
    encoder: str = "lstm"
    encoders: dict[str, Changes] = {}
    metric: Metric = "pearson"
    variants: dict[str, VariantSettings] = {}
    peers: Annotated[list[str], Distinct] = []
    download: DownloadSettings
    own: OwnSettings
    parse: ParserSettings
    embeddings: VectorSettings
    initialize: NetworkSettings
    pretrain: TrainingSettings
    train: TrainingSettings
    entailment: EntailmentSettings
    tuned: TunedSettings
    head: HeadSettings
    # A folder for own pairs has none of these five.
    ists: IstsSettings = IstsSettings(
        datasets=["2015-images", "2016-images"],
        align_vectors=VectorSettings(),
        joint_vectors=VectorSettings(),
    )
    align: AlignSettings = AlignSettings()
    joint: JointSettings = JointSettings()
    curves: CurveSettings = CurveSettings()
    best: BestSettings = BestSettings()
    compare: CompareSettings
    figures: FigureSettings
    transformer: TransformerSettings = TransformerSettings()
    ablations: AblationSettings = AblationSettings()
    general: GeneralSettings = GeneralSettings()
    pretrained: PretrainedSettings = PretrainedSettings()
    wordwise: WordwiseSettings = WordwiseSettings()
    wordwise_labels: WordwiseLabelSettings = WordwiseLabelSettings()
    multilingual: MultilingualSettings = MultilingualSettings()
    explainer: ExplainerSettings = ExplainerSettings()
    cross_encoder: CrossEncoderSettings = CrossEncoderSettings()
    select: SelectSettings = SelectSettings()
    refit: RefitSettings = RefitSettings()


def _checked(params: Params) -> Params:
    """Across sections. It is no validator of the class, since those are in every key."""
    if "pretrained" in params.starts and not params.download.sts_years:
        raise ValueError("`starts` lists pretrained, so download.sts_years needs a year, such as 2013")
    if params.corpus.startswith("own") != bool(params.own.train):
        raise ValueError("`corpus: own` and own.train go together; `dlstm init DIR --data FILE` sets both up")
    if params.curves.dataset not in params.ists.datasets:
        raise ValueError(f"curves.dataset must be one of ists.datasets: {', '.join(params.ists.datasets)}")
    if (params.corpus == "own_alignments") != ("own" in params.ists.datasets):
        raise ValueError("`own` in ists.datasets is for a folder that `dlstm init DIR --data FILE.wa` made")
    for name, variant in params.variants.items():
        _check_variant(name, variant, params)
    if not any(dataset.startswith(("2016", "own")) for dataset in params.ists.datasets):
        raise ValueError("ists.datasets needs a set of 2016, such as 2016-images, for the `best` aligner")
    return params


def _check_variant(name: str, variant: VariantSettings, params: Params) -> None:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]*", name):
        raise ValueError(f"variants: {name!r} becomes a stage's name, so use only letters, digits and _ . -")
    usable = {"base", "encoder", "encoders", "mask", *SECTIONS_OF_BASE[variant.base]}
    usable |= {"alpha"} if variant.base == "dlstm" else set()
    usable -= set() if "pretrained" in params.starts else {"pretrain"}
    for key in sorted(variant.model_fields_set - usable):
        raise ValueError(
            f"variants.{name}.{key} would change nothing here. With `base: {variant.base}` and these `starts`, "
            f"a variant takes {', '.join(sorted(usable))}"
        )
    for other in sorted(variant.encoders.keys() - {variant.encoder or params.encoder}):
        raise ValueError(f"variants.{name}.encoders.{other} would change nothing. Add `encoder: {other}`")
    for key in SECTIONS_OF_BASE[variant.base]:
        try:
            changed(section := getattr(params, key), getattr(variant, key))
        except ValidationError as error:
            raise ValueError(explain(error, type(section), f"variants.{name}.{key}").lstrip()) from None


def load_params(path: Path = Path("params.yaml")) -> Params:
    try:
        # YAML 1.2, as DVC reads it: 1e-5 is a number. To PyYAML it is a string.
        raw = YAML(typ="safe").load(path.read_bytes())
    except OSError as error:
        raise DlstmError(
            f"Cannot read {path}: {error.strerror}. Run this in the workflow's folder."
        ) from error
    except YAMLError as error:
        advice = "\nPut a value that has a colon in quotes." * ("unexpected ':'" in str(error))
        raise DlstmError(f"{path} is not valid YAML: {error}{advice}") from error
    try:
        return TypeAdapter(Annotated[Params, AfterValidator(_checked)]).validate_python(raw)
    except ValidationError as error:
        raise DlstmError(f"{path} is not valid:\n{explain(error, Params)}") from error
