"""Fine-tune the transformer on relatedness and entailment together."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from dlstm.corpora.pairs import Pair, distinct_sentences
from dlstm.entailment.head import Differences, EntailmentHead
from dlstm.learning.gpu import check_against_cpu, send, training_on
from dlstm.relatedness.transformer.network import MaskedEncoder, Verdicts
from dlstm.support.arrays import Array
from dlstm.support.errors import DlstmError
from dlstm.support.params import FineTuningSettings, HeadSettings
from dlstm.text.sentence import Sentence
from dlstm.text.word_vectors import WordVectors

HEAD_FOLDER = "entailment"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Examples:
    pairs: Sequence[Pair]
    parses: list[Sentence]  # of the distinct sentences
    indices: Array  # (pairs, 2), into `parses`
    differences: Differences

    @classmethod
    def of(cls, pairs: Sequence[Pair], parses: Mapping[str, Sentence], vectors: WordVectors) -> "Examples":
        index = {text: number for number, text in enumerate(distinct_sentences(pairs))}
        differences = Differences.of(
            [(parses[pair.first].tokens, parses[pair.second].tokens) for pair in pairs], vectors
        )
        return cls(
            pairs,
            [parses[text] for text in index],
            np.array([(index[pair.first], index[pair.second]) for pair in pairs]),
            differences,
        )

    @property
    def scores(self) -> Array:
        return np.array([pair.score for pair in self.pairs])

    @property
    def labels(self) -> list[str]:
        return [str(pair.entailment) for pair in self.pairs]

    def judged_by(self, network: MaskedEncoder) -> Verdicts:
        return network.judge(network.vectors(self.parses)[self.indices])


@dataclass(frozen=True)
class FineTuned:
    network: MaskedEncoder
    head: EntailmentHead | None  # where the pairs have labels

    def predict(self, data: Examples, score_range: tuple[float, float]) -> tuple[Array, Array]:
        """Scores and labels."""
        verdicts, (low, high) = data.judged_by(self.network), score_range
        labels = verdicts.labels(self.head, data.differences) if self.head else [None] * len(data.pairs)
        return low + (high - low) * verdicts.relatedness, np.array(labels)

    def save(self, folder: Path) -> None:
        self.network.save(folder)
        if self.head:
            self.head.save(folder / HEAD_FOLDER)

    @classmethod
    def load(cls, folder: Path) -> "FineTuned":
        head = folder / HEAD_FOLDER
        return cls(MaskedEncoder.load(folder), EntailmentHead.load(head) if head.is_dir() else None)


def fine_tune(
    encoder: Path,
    alpha: float,
    seed: int,
    data: Examples,
    score_range: tuple[float, float],
    settings: FineTuningSettings,
    head: HeadSettings,
    device: str,
) -> FineTuned:
    """The model after the last epoch, where the learning rate has fallen to 0."""
    torch.manual_seed(seed)
    names, classes = np.unique(data.labels, return_inverse=True)
    network, (low, high) = MaskedEncoder(encoder, alpha, settings.pooling, len(names)).train(), score_range
    # Half of the weights, and few of them are seen.
    network.encoder.get_input_embeddings().requires_grad_(False)
    network.encoder.train(settings.encoder_dropout)
    pieces, targets = network.pieces(data.parses), ((data.scores - low) / (high - low)).astype(np.float32)

    def loss(batch: Array, device: str, in_bfloat16: bool = False) -> Tensor:
        distinct, indices = np.unique(data.indices[batch].ravel(), return_inverse=True)
        with torch.autocast(device, torch.bfloat16, enabled=in_bfloat16):
            vectors = network.encode([pieces[index] for index in distinct])
        scores, logits = network(vectors[send(indices.reshape(-1, 2), device)])
        squared_error = torch.nn.functional.mse_loss(scores, send(targets[batch], device))
        cross_entropy = torch.nn.functional.cross_entropy(logits, send(classes[batch], device))
        return squared_error + settings.entailment_weight * cross_entropy

    with training_on(device):
        check_against_cpu(network, device, np.arange(len(targets)), settings.batch_size, loss)
        in_bfloat16 = settings.bfloat16 == "auto" and _has_bfloat16(device)
        _train(network, lambda batch: loss(batch, device, in_bfloat16), len(targets), settings)
    if len(names) == 1:
        return FineTuned(network, None)
    return FineTuned(
        network,
        EntailmentHead.fit(data.differences, data.judged_by(network).vectors, data.labels, head, seed),
    )


def _train(
    network: MaskedEncoder, loss: Callable[[Array], Tensor], pairs: int, settings: FineTuningSettings
) -> None:
    groups = [
        {
            "params": [weight for weight in network.encoder.parameters() if weight.requires_grad],
            "lr": settings.learning_rate,
        },
        {"params": list(network.heads.parameters()), "lr": settings.head_learning_rate},
    ]
    optimizer = torch.optim.AdamW(groups, fused=True)
    steps = settings.epochs * -(-pairs // settings.batch_size)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / max(settings.warmup * steps, 1), 1) * (1 - step / steps)
    )
    for epoch in range(1, settings.epochs + 1):
        total = torch.zeros((), device=network.encoder.device)
        for batch in torch.randperm(pairs).split(settings.batch_size):
            mean = loss(batch.numpy())
            optimizer.zero_grad()
            mean.backward()
            optimizer.step()
            schedule.step()
            total += mean.detach() * len(batch)
        if not total.isfinite():
            raise DlstmError(
                f"Training diverged (NaN) in epoch {epoch}. Lower transformer.training.learning_rate."
            )
        log.info("epoch %d/%d: loss %.4f", epoch, settings.epochs, total.item() / pairs)


def _has_bfloat16(device: str) -> bool:
    """In hardware: emulated, it is slower than float32."""
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)())
