"""An NLI model that reads both sentences at once, fine-tuned with a regression head beside its own."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from dlstm.corpora.pairs import Pair, gold_scores
from dlstm.learning.gpu import check_against_cpu, send, training_on
from dlstm.relatedness.transformer.pretrained import save_encoder
from dlstm.relatedness.transformer.signals import LABELS, NliModel
from dlstm.support.arrays import Array, load_tensors, save_tensors
from dlstm.support.errors import DlstmError
from dlstm.support.params import CrossEncoderSettings

ENCODER, HEAD = "encoder", "head.safetensors"
HEAD_RATE, WARMUP = 1e-3, 0.1
SORTED_BATCHES = 10  # are cut from one run of pairs of like length, which halves the padding


class CrossEncoder(NliModel):
    def __init__(self, name: Path, device: str) -> None:
        super().__init__(name, device)
        if self.model.config.is_encoder_decoder:
            raise DlstmError(
                f"The cross-encoder cannot start from {name}, which has a decoder. Set pretrained.nli in "
                "params.yaml to a model of BERT's kind."
            )
        self.head = torch.nn.Linear(self.model.config.hidden_size, 1).to(device)
        torch.nn.init.zeros_(self.head.weight)

    def fit(
        self, pairs: Sequence[Pair], score_range: Sequence[float], settings: CrossEncoderSettings
    ) -> None:
        torch.manual_seed(settings.seed)
        random, (low, high) = np.random.default_rng(settings.seed), score_range
        base = self.model.base_model
        layers = next(part for part in base.modules() if isinstance(part, torch.nn.ModuleList))
        for part in (
            getattr(base, "embeddings", base.get_input_embeddings()),
            *layers[: settings.frozen_layers],
        ):
            part.requires_grad_(False)
        torch.nn.init.zeros_(self.head.bias)
        tokenized = self.tokenized([pair.first for pair in pairs], [pair.second for pair in pairs])
        targets = ((gold_scores(pairs) - low) / (high - low)).astype(np.float32)
        labels = np.array([LABELS.index(str(pair.entailment)) for pair in pairs])

        def loss(
            batch: Array, device: str
        ) -> torch.Tensor:  # without dropout, whose noise harms a regression
            outputs = self._outputs(self.padded(tokenized, batch))
            squared_error = torch.nn.functional.mse_loss(outputs[:, 0], send(targets[batch], device))
            cross_entropy = torch.nn.functional.cross_entropy(outputs[:, 1:], send(labels[batch], device))
            return squared_error + settings.entailment_weight * cross_entropy

        lengths, device = np.array(list(map(len, tokenized["input_ids"]))), str(self.model.device)
        batches = [
            own for _ in range(settings.epochs) for own in _batches(lengths, settings.batch_size, random)
        ]
        with training_on(device):
            whole = torch.nn.ModuleList([self.model, self.head])
            check_against_cpu(whole, device, np.arange(len(pairs)), settings.batch_size, loss)
            self._train(batches, lambda batch: loss(batch, device), settings.learning_rate)

    def _train(self, batches: Sequence[Array], loss: Callable[[Array], torch.Tensor], rate: float) -> None:
        trained = [weight for weight in self.model.parameters() if weight.requires_grad]
        groups: list[dict[str, Any]] = [
            {"params": trained},
            {"params": list(self.head.parameters()), "lr": HEAD_RATE},
        ]
        optimizer = torch.optim.AdamW(groups, rate, fused=True)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: min((step + 1) / (WARMUP * len(batches)), 1) * (1 - step / len(batches))
        )
        for batch in batches:
            optimizer.zero_grad()
            loss(batch).backward()
            torch.nn.utils.clip_grad_norm_(trained, 1.0)
            optimizer.step()
            schedule.step()

    def predict(self, pairs: Sequence[Pair], score_range: Sequence[float]) -> tuple[Array, Array]:
        """Scores and labels."""
        low, high = score_range
        outputs = self.apply(self._outputs, [pair.first for pair in pairs], [pair.second for pair in pairs])
        return low + (high - low) * outputs[:, 0], np.array(LABELS)[outputs[:, 1:].argmax(1)]

    def _outputs(self, batch: Any) -> torch.Tensor:
        """(pairs, 4): the relatedness within (0, 1), then the logits of `LABELS`."""
        output, present = self.model(**batch, output_hidden_states=True), batch["attention_mask"][..., None]
        mean = (output.hidden_states[-1] * present).sum(1) / present.sum(1)
        return torch.cat([self.head(mean).sigmoid(), output.logits[:, self.columns]], 1)

    def save(self, folder: Path) -> None:
        save_encoder(folder / ENCODER, self.tokenizer, self.model)
        save_tensors(folder / HEAD, {name: own.cpu().numpy() for name, own in self.head.state_dict().items()})

    @classmethod
    def load(cls, folder: Path, device: str) -> "CrossEncoder":
        model = cls(folder / ENCODER, device)
        model.head.load_state_dict(
            {name: torch.tensor(own) for name, own in load_tensors(folder / HEAD)[0].items()}
        )
        return model


def _batches(lengths: Array, size: int, random: np.random.Generator) -> list[Array]:
    order, run = random.permutation(len(lengths)), size * SORTED_BATCHES
    runs = [
        own[np.argsort(lengths[own], kind="stable")] for own in np.split(order, range(run, len(order), run))
    ]
    batches = np.split(np.concatenate(runs), range(size, len(order), size))
    return [batches[index] for index in random.permutation(len(batches))]
