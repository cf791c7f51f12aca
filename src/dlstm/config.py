"""params.yaml as a whole: its sections, and the checks that run before any work.

Each section's class lives beside the code that uses it, so that a new setting for one part makes no
other part's stages stale.
"""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from dlstm.alignment.best.settings import BestSettings
from dlstm.alignment.settings import AlignSettings, CurveSettings, IstsSettings, JointSettings
from dlstm.common.errors import DlstmError
from dlstm.common.section import Count, Distinct, Fraction, NotEmpty, Section, Seed
from dlstm.config_errors import explain
from dlstm.corpora.own_settings import OwnSettings
from dlstm.corpora.settings import Corpus, DownloadSettings
from dlstm.relatedness.settings import Device, EntailmentSettings, NetworkSettings, TrainingSettings
from dlstm.relatedness.tuned.settings import HeadSettings, TunedSettings
from dlstm.report.settings import CompareSettings, FigureSettings
from dlstm.text.settings import ParserSettings, VectorSettings
from dlstm.transformer.settings import FineTuningSettings

PARAMS_FILE = Path("params.yaml")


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
    alphas: Alphas = [0.0, 0.5]
    seeds: Seeds = [1, 2]
    training: FineTuningSettings = FineTuningSettings()


class AblationSettings(Section):
    planted_pairs: Count = 500


class Params(Section):
    corpus: Corpus
    alphas: Alphas
    starts: Annotated[list[Literal["pretrained", "scratch"]], NotEmpty, Distinct]
    seeds: Seeds
    device: Device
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
    ists: IstsSettings
    align: AlignSettings
    joint: JointSettings
    curves: CurveSettings
    best: BestSettings
    compare: CompareSettings
    figures: FigureSettings
    transformer: TransformerSettings = TransformerSettings()
    ablations: AblationSettings = AblationSettings()

    @model_validator(mode="after")
    def _sections_agree(self) -> Self:
        if "pretrained" in self.starts and not self.download.sts_years:
            raise ValueError("`starts` lists pretrained, so download.sts_years needs a year, such as 2013")
        if (self.corpus == "own") != (self.own.train is not None):
            raise ValueError(
                "`corpus: own` and own.train go together; `dlstm init DIR --data FILE` sets both up"
            )
        if self.curves.dataset not in self.ists.datasets:
            raise ValueError(f"curves.dataset must be one of ists.datasets: {', '.join(self.ists.datasets)}")
        if not any(dataset.startswith("2016") for dataset in self.ists.datasets):
            raise ValueError("ists.datasets needs a set of 2016, such as 2016-images, for the `best` aligner")
        return self


def load_params(path: Path = PARAMS_FILE) -> Params:
    try:
        # YAML 1.2, as DVC reads it: 1e-5 is a number. To PyYAML it is a string.
        raw = YAML(typ="safe").load(path.read_bytes())
    except OSError as error:
        raise DlstmError(
            f"Cannot read {path}: {error.strerror}. Run this in the workflow's folder."
        ) from error
    except YAMLError as error:
        raise DlstmError(f"{path} is not valid YAML: {error}") from error
    try:
        return Params.model_validate(raw)
    except ValidationError as error:
        raise DlstmError(f"{path} is not valid:\n{explain(error, Params)}") from error
