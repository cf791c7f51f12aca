"""An `accurate` model folder behind `dlstm.load`. It takes its words from the folder `general` beside it."""

from collections.abc import Sequence
from pathlib import Path

from dlstm.corpora.pairs import Texts
from dlstm.models.folder import GENERAL, MANIFEST
from dlstm.models.general_scorer import GeneralScorer
from dlstm.models.trust import Trust
from dlstm.support.arrays import Array
from dlstm.support.errors import DlstmError
from dlstm.support.records import read_json
from dlstm.text.normalise import spelled_out
from dlstm.transformer import accurate
from dlstm.transformer.accurate import signals
from dlstm.transformer.frozen import NliModel, SentenceEncoder


class AccurateScorer(GeneralScorer):
    cheap_pairs = 50

    def __init__(self, folder: Path, device: str, trust: Trust) -> None:
        self._setup, beside = (
            accurate.Setup(**read_json(folder / accurate.SETUP)),
            folder.resolve().parent / GENERAL,
        )
        trust.check_pretrained(self._setup.encoder)
        trust.check_pretrained(self._setup.nli)
        if (
            not (beside / MANIFEST).is_file()
            or not self._setup.language.items() <= trust.manifest(beside).files.items()
        ):
            raise DlstmError(
                f"The model in {folder} needs the `general` that it was made with. Copy that to {beside}."
            )
        super().__init__(folder, beside)
        self.has_entailment = True
        try:
            self._encoder, self._nli = (
                SentenceEncoder(self._setup.encoder, device),
                NliModel(self._setup.nli, device),
            )
        except DlstmError as error:
            raise DlstmError(
                f"{error}\nThe default model, `general`, needs no package and no download."
            ) from error

    def judge(self, texts: Texts, with_entailment: bool) -> tuple[Array, list[str] | None]:
        plain = [(spelled_out(first), spelled_out(second)) for first, second in texts]
        scores, labels = accurate.judge(
            self._relatedness, self._setup, texts, signals(self._encoder, self._nli, plain)
        )
        return scores, labels if with_entailment else None

    def points(self, texts: Sequence[str]) -> Array:
        return self._encoder.vectors(list(map(spelled_out, texts)))
