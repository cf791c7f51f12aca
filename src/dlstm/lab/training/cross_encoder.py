"""An NLI model that reads both sentences at once, fine-tuned with a regression head beside its own."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import torch

from dlstm.lab.training.fine_tuning import Recipe, fine_tune
from dlstm.pretrained.frozen import NliModel
from dlstm.pretrained.hub import ENCODER
from dlstm.pretrained.loading import save_encoder
from dlstm.support.arrays import Array, load_tensors, save_tensors
from dlstm.support.errors import DlstmError
from dlstm.text.batches import like_lengths
from dlstm.text.pairs import LABELS, Pair, stretched, targets_of

if TYPE_CHECKING:
    from dlstm.lab.training.settings import CrossEncoderSettings

HEAD = "head.safetensors"
HEAD_RATE, WARMUP, CLIP_NORM = 1e-3, 0.1, 1.0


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
        random = np.random.default_rng(settings.seed)
        base = self.model.base_model
        layers = next(part for part in base.modules() if isinstance(part, torch.nn.ModuleList))
        embeddings = getattr(base, "embeddings", base.get_input_embeddings())
        for part in (embeddings, *layers[: settings.frozen_layers]):
            part.requires_grad_(False)
        torch.nn.init.zeros_(self.head.bias)
        tokenized = self.tokenized([pair.first for pair in pairs], [pair.second for pair in pairs])
        lengths = np.array(list(map(len, tokenized["input_ids"])))
        classes = np.array([LABELS.index(str(pair.entailment)) for pair in pairs])

        def outputs(batch: Array, *_: object) -> tuple[torch.Tensor, torch.Tensor]:
            # Without dropout, whose noise harms a regression.
            rows = self._outputs(self.padded(tokenized, batch))
            return rows[:, 0], rows[:, 1:]

        recipe = Recipe(
            settings.epochs,
            settings.batch_size,
            settings.learning_rate,
            HEAD_RATE,
            WARMUP,
            settings.entailment_weight,
            CLIP_NORM,
        )
        gold = targets_of(pairs, score_range), classes
        draw = functools.partial(like_lengths, lengths, settings.batch_size, random)
        fine_tune(self.model, self.head, outputs, gold, draw, recipe, str(self.model.device))

    def predict(self, pairs: Sequence[Pair], score_range: Sequence[float]) -> tuple[Array, Array]:
        """Scores and labels."""
        outputs = self.apply(self._outputs, [pair.first for pair in pairs], [pair.second for pair in pairs])
        return stretched(outputs[:, 0], score_range), np.array(LABELS)[outputs[:, 1:].argmax(1)]

    def _outputs(self, batch: Any) -> torch.Tensor:
        """(pairs, 4): the relatedness within (0, 1), then the logits of `LABELS`."""
        output, present = self.model(**batch, output_hidden_states=True), batch["attention_mask"][..., None]
        mean = (output.hidden_states[-1] * present).sum(1) / present.sum(1)
        return torch.cat([self.head(mean).sigmoid(), output.logits[:, self.columns]], 1)

    def save(self, folder: Path) -> None:
        save_encoder(folder / ENCODER, self.tokenizer, self.model)
        save_tensors(folder / HEAD, {name: own.cpu().numpy() for name, own in self.head.state_dict().items()})

    @classmethod
    def load(cls, folder: Path, device: str) -> CrossEncoder:
        model = cls(folder / ENCODER, device)
        model.head.load_state_dict(
            {name: torch.tensor(own) for name, own in load_tensors(folder / HEAD)[0].items()}
        )
        return model
