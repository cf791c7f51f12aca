"""A D-LSTM model folder behind `dlstm.load`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

import numpy as np
import torch

from dlstm.models.folder import ENCODER_CODE, SVM, WEIGHTS, Manifest
from dlstm.models.parsed import Encoded, ParsedScorer
from dlstm.models.trust import Trust
from dlstm.siamese.checkpoint import Checkpoint
from dlstm.siamese.dataset import Sentences, distances
from dlstm.siamese.encoders import Encoder, encoder_in
from dlstm.siamese.masks import with_mask
from dlstm.siamese.network import Network
from dlstm.siamese.svm import Classifiers
from dlstm.support import exact
from dlstm.support.arrays import Array
from dlstm.text.sentence import ROOT, Sentence


class SiameseScorer(ParsedScorer):
    search_weights = (1.0, 0.5)

    def __init__(self, folder: Path, manifest: Manifest, device: str, trust: Trust) -> None:
        super().__init__(folder, manifest, device, trust)
        checkpoint = Checkpoint.load(folder / WEIGHTS)
        kind = _own_encoder(folder, trust) if ENCODER_CODE in manifest.files else None
        # In double precision, a sentence's vector does not depend on the batch that it is in.
        self._network = Network(checkpoint, kind).to(device, torch.float64)
        self._input_size = checkpoint.input_size
        self._mask, self._seed = manifest.mask, manifest.seed
        self.needs_tags = self._network.encoder.reads_syntax
        one_word = Sentence(["?"], ["?"], ["."], [ROOT], ["root"])
        self.dimension = self._network.encode(Sentences.of_parses([one_word], {}, self._input_size)).size
        self._svm = Classifiers.load(folder / SVM) if SVM in manifest.files else None
        self.has_entailment |= self._svm is not None

    def _encode(self, parses: Sequence[Sentence]) -> list[Encoded]:
        tokens = [tuple(map(sys.intern, parse.tokens)) for parse in parses]
        vectors = self.reader.vectors(token for own in tokens for token in own).by_word
        sentences = Sentences.of_parses(parses, vectors, self._input_size)
        encoded = self._network.encode(with_mask(sentences, self._mask, self._seed))
        return [
            Encoded(
                own,
                vector.copy(),
                any(token in vectors and any(map(str.isalnum, token)) for token in own),
            )
            for own, vector in zip(tokens, encoded, strict=True)
        ]

    def _judge(
        self, pairs: Sequence[tuple[Encoded, Encoded]], with_entailment: bool
    ) -> tuple[Array, list[str] | None]:
        vectors = np.array([(first.vector, second.vector) for first, second in pairs])
        apart = distances(vectors)
        head, labels = self._head, None
        if with_entailment and head:
            labels = head.likeliest(head.probabilities(self._differences(pairs), apart))
        elif with_entailment and self._svm:
            labels = self._svm.predict(vectors[None])[0].tolist()
        return exact.exp(-apart), labels


def _own_encoder(folder: Path, trust: Trust) -> type[Encoder]:
    trust.check_code(ENCODER_CODE)
    module = ModuleType(f"dlstm_encoder_{id(trust)}")
    module.__file__, sys.modules[module.__name__] = str(folder / ENCODER_CODE), module
    exec(
        compile((folder / ENCODER_CODE).read_bytes(), module.__file__, "exec"), vars(module)
    )  # an import would write there
    return encoder_in(module)
