"""params.yaml: its sections, and the checks that run before any work.

A stage's key counts only the sections that it reads, so a new setting makes no other stage stale.
"""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

from pydantic import (
    AfterValidator,
    Field,
    TypeAdapter,
    ValidationError,
)
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from dlstm.alignment.settings import AlignSettings, BestSettings, CurveSettings, IstsSettings, JointSettings
from dlstm.files.settings import OwnSettings
from dlstm.lab.corpora.settings import PUBLIC_TEST_SETS, Corpus, DownloadSettings, set_name
from dlstm.lab.training.settings import (
    CANDIDATES,
    CrossEncoderSettings,
    ExplainerSettings,
    GeneralSettings,
    MultilingualSettings,
    RefitSettings,
    SelectSettings,
    TransformerSettings,
    WordwiseLabelSettings,
    WordwiseSettings,
)
from dlstm.learning.settings import HeadSettings
from dlstm.metrics.settings import CompareSettings, Metric
from dlstm.pretrained.settings import PretrainedSettings
from dlstm.siamese.settings import (
    SECTIONS_OF_BASE,
    AblationSettings,
    Alphas,
    EntailmentSettings,
    InitializeSettings,
    TrainingSettings,
    TunedSettings,
    VariantSettings,
)
from dlstm.support.errors import DlstmError
from dlstm.support.settings import (
    Changes,
    Device,
    Distinct,
    Fraction,
    NotEmpty,
    Section,
    Seeds,
    changed,
    explain,
)
from dlstm.text.settings import ParserSettings, VectorSettings


class FigureSettings(Section):
    dpi: Annotated[int, Field(ge=50, le=1200)] = 150
    curve_alphas: list[Fraction] = [0.2, 0.5]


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
    test_sets: Annotated[list[str], Distinct] = []
    download: DownloadSettings
    own: OwnSettings
    parse: ParserSettings
    embeddings: VectorSettings
    initialize: InitializeSettings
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
    if params.ists.datasets and params.curves.dataset not in params.ists.datasets:
        raise ValueError(f"curves.dataset must be one of ists.datasets: {', '.join(params.ists.datasets)}")
    if (params.corpus == "own_alignments") != ("own" in params.ists.datasets):
        raise ValueError("`own` in ists.datasets is for a folder that `dlstm init DIR --data FILE.wa` made")
    for name, variant in params.variants.items():
        _check_variant("variants", name, params.variants, params)
        _refuse_idle_keys(name, variant, params)
    for name in params.ablations.variants:
        _check_variant("ablations.variants", name, params.ablations.variants, params)
    _check_test_sets(params.test_sets)
    for model in (model for model in params.select.models if model not in (*CANDIDATES, *params.variants)):
        raise ValueError(
            f"select.models lists {model}, which is neither a variant nor one of {', '.join(CANDIDATES)}"
        )
    if params.ists.datasets and not any(
        dataset.startswith(("2016", "own")) for dataset in params.ists.datasets
    ):
        raise ValueError("ists.datasets needs a set of 2016, such as 2016-images, for the `best` aligner")
    return params


def _check_test_sets(entries: list[str]) -> None:
    taken = {"dev", "test", "average"}
    for entry in entries:
        if entry not in PUBLIC_TEST_SETS and not Path(entry).suffix and not Path(entry).is_file():
            raise ValueError(
                f"test_sets lists {entry}, which is neither a file nor one of {', '.join(PUBLIC_TEST_SETS)}"
            )
        if (name := set_name(entry)) in taken:
            raise ValueError(
                f"test_sets: {entry} would be called {name}, and that name is taken. Rename the file"
            )
        taken.add(name)


def _check_variant(section: str, name: str, variants: Mapping[str, VariantSettings], params: Params) -> None:
    variant = variants[name]
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]*", name):
        raise ValueError(f"{section}: {name!r} becomes a stage's name, so use only letters, digits and _ . -")
    if name in (
        "malstm",
        "dlstm",
        "tuned",
        "tfidf",
        *((*CANDIDATES, "exported") if params.corpus == "own" else ()),
    ):
        raise ValueError(f"{section}: {name} is the name of one of the workflow's models. Rename the variant")
    if variant.against and variant.against not in variants.keys() - {name}:
        raise ValueError(f"{section}.{name}.against is {variant.against}. Name another of these variants")
    for key in SECTIONS_OF_BASE[variant.base]:
        try:
            changed(usual := getattr(params, key), getattr(variant, key))
        except ValidationError as error:
            raise ValueError(explain(error, type(usual), f"{section}.{name}.{key}").lstrip()) from None


def _refuse_idle_keys(name: str, variant: VariantSettings, params: Params) -> None:
    if variant.start == "pretrained" and not params.download.sts_years:
        raise ValueError(
            f"variants.{name}.start is pretrained, so download.sts_years needs a year, such as 2013"
        )
    usable = {
        "base",
        "against",
        "encoder",
        "encoders",
        "mask",
        "train_share",
        *SECTIONS_OF_BASE[variant.base],
    }
    usable |= {"alpha", "start"} if variant.base == "dlstm" else set()
    usable -= set() if "pretrained" in ([variant.start] if variant.start else params.starts) else {"pretrain"}
    for key in sorted(variant.model_fields_set - usable):
        raise ValueError(
            f"variants.{name}.{key} would change nothing here. With `base: {variant.base}` and these `starts`, "
            f"a variant takes {', '.join(sorted(usable))}"
        )
    for other in sorted(variant.encoders.keys() - {variant.encoder or params.encoder}):
        raise ValueError(f"variants.{name}.encoders.{other} would change nothing. Add `encoder: {other}`")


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
