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

from dlstm.common.errors import DlstmError
from dlstm.common.section import Distinct, Fraction, NotEmpty, Section, Seed
from dlstm.config_errors import explain
from dlstm.corpora.settings import Corpus, DownloadSettings
from dlstm.relatedness.settings import Device, EntailmentSettings, NetworkSettings, TrainingSettings
from dlstm.report.settings import CompareSettings, FigureSettings, TableSettings
from dlstm.text.settings import ParserSettings, VectorSettings

PARAMS_FILE = Path("params.yaml")


def _as_written(value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    """DVC names the stage of `1` train@1 and that of `1.0` train@1.0, so an integer stays one."""
    validate(value)
    return value


def _with_baseline(alphas: list[float]) -> list[float]:
    if 0 not in alphas or len(alphas) < 2:
        raise ValueError("list 0.0, which is the MaLSTM baseline, and at least one value above it")
    return alphas


class Params(Section):
    corpus: Corpus
    alphas: Annotated[
        list[Annotated[Fraction, WrapValidator(_as_written)]], Distinct, AfterValidator(_with_baseline)
    ]
    starts: Annotated[list[Literal["pretrained", "scratch"]], NotEmpty, Distinct]
    seeds: Annotated[list[Seed], NotEmpty, Distinct]
    device: Device
    download: DownloadSettings
    parse: ParserSettings
    embeddings: VectorSettings
    initialize: NetworkSettings
    pretrain: TrainingSettings
    train: TrainingSettings
    entailment: EntailmentSettings
    compare: CompareSettings
    tables: TableSettings
    figures: FigureSettings

    @model_validator(mode="after")
    def _pretraining_has_data(self) -> Self:
        if "pretrained" in self.starts and not self.download.sts_years:
            raise ValueError("`starts` lists pretrained, so download.sts_years needs a year, such as 2013")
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
