"""A pretrained transformer with the D-LSTM's mask. It needs only torch and transformers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from dlstm.learning.gpu import send
from dlstm.pretrained.hub import ENCODER
from dlstm.pretrained.loading import load_encoder, longest_input, save_encoder, summary_is_last
from dlstm.support.arrays import Array, batches_by_length, load_tensors, save_tensors
from dlstm.support.errors import DlstmError
from dlstm.text.batches import indexed
from dlstm.text.pairs import Pair, texts_of
from dlstm.text.sentence import Sentence

if TYPE_CHECKING:
    from dlstm.pretrained.settings import Pooling

HEAD_SIZE = 256
HEADS_FILE = "heads.safetensors"
CPU_BATCH_TOKENS, GPU_BATCH_TOKENS = 384, 8192  # a CPU pays for the padding, and a GPU for each batch


class Pieces(NamedTuple):
    ids: tuple[int, ...]
    mask: tuple[bool, ...]  # the pieces of subjects, predicates and objects


class Verdicts(NamedTuple):
    relatedness: Array  # (pairs,) within [0, 1]
    probabilities: Array  # (pairs, labels)
    vectors: Array  # (pairs, 2, dimension)


class MaskedEncoder(nn.Module):
    def __init__(self, encoder: Path, alpha: float, pooling: Pooling, classes: int = 1) -> None:
        super().__init__()
        self.tokenizer, self.encoder = load_encoder(encoder)
        self.alpha, self.pooling, self.classes = alpha, pooling, classes
        self.pools_last = pooling == "cls" and summary_is_last(self.tokenizer, self.encoder)
        self.dimension = size = self.encoder.config.hidden_size
        self.heads = nn.ModuleDict(
            {"relatedness": _head(2 * size + 1, 1), "entailment": _head(4 * size + 1, classes)}
        )
        for parameter in self.heads["relatedness"][-1].parameters():  # type: ignore[index]
            nn.init.zeros_(parameter)  # so that the untrained score is the cosine

    def pieces(self, parses: Sequence[Sentence]) -> list[Pieces]:
        """A sentence that is longer than the encoder's positions is refused, not cut."""
        batch = self.tokenizer(
            [" ".join(parse.tokens) for parse in parses], return_offsets_mapping=True, verbose=False
        )
        limit = longest_input(self.tokenizer, self.encoder)
        found = []
        for parse, ids, offsets in zip(parses, batch["input_ids"], batch["offset_mapping"], strict=True):
            if len(ids) > limit:
                raise DlstmError(
                    f"The sentence {' '.join(parse.tokens):.40}… has {len(ids)} pieces; "
                    f"this encoder takes {limit}. Split it."
                )
            by_character = np.repeat(parse.mask, [len(token) + 1 for token in parse.tokens])
            found.append(
                Pieces(
                    tuple(ids), tuple(end > start and bool(by_character[end - 1]) for start, end in offsets)
                )
            )
        return found

    def encode(self, sentences: Sequence[Pieces]) -> Tensor:
        """(sentences, dimension). Sentences of like length go through the encoder together."""
        device, lengths = self.encoder.device, np.array([len(sentence.ids) for sentence in sentences])
        tokens = CPU_BATCH_TOKENS if device.type == "cpu" else GPU_BATCH_TOKENS
        batches, vectors = list(batches_by_length(lengths, tokens)), []
        for chosen in batches:
            inside = np.arange(lengths[chosen].max()) < lengths[chosen, None]
            padded = np.zeros((2, *inside.shape), np.int64)
            padded[:, inside] = np.concatenate([sentences[index] for index in chosen], 1)
            (ids, mask), present = send(padded, device), send(inside, device)
            states = self.encoder(input_ids=ids, attention_mask=present.long()).last_hidden_state.float()
            pooled = states[:, 0] if self.pooling == "cls" else _mean(states, present)
            if self.pools_last:
                pooled = states[torch.arange(len(states), device=device), present.sum(1) - 1]
            vectors.append(pooled + self.alpha * _mean(states, mask))
        return torch.cat(vectors)[send(np.concatenate(batches).argsort(), device)]

    def forward(self, vectors: Tensor) -> tuple[Tensor, Tensor]:
        """(pairs, 2, dimension) to relatedness, the cosine plus a symmetric correction, and entailment logits."""
        first, second = self._scaled(vectors).unbind(1)
        cosine = (first * second).mean(-1, keepdim=True)
        symmetric = torch.cat([(first - second).abs(), first * second, cosine], -1)
        scores = cosine + 0.1 * self.heads["relatedness"](symmetric)
        return scores.squeeze(-1), self.heads["entailment"](torch.cat([first, second, symmetric], -1))

    @torch.no_grad()
    def judge(self, vectors: Array) -> Verdicts:
        tensor = torch.as_tensor(vectors, device=self.encoder.device)
        scores, logits = self.eval()(tensor)
        return Verdicts(
            *(part.cpu().numpy() for part in (scores.clamp(0, 1), logits.softmax(-1), self._scaled(tensor)))
        )

    @torch.no_grad()
    def vectors(self, parses: Sequence[Sentence]) -> Array:
        return self.eval().encode(self.pieces(parses)).cpu().numpy()

    def verdicts(self, pairs: Sequence[Pair], parses: Mapping[str, Sentence]) -> Verdicts:
        sentences, indices = indexed(texts_of(pairs))
        return self.judge(self.vectors([parses[text] for text in sentences])[indices])

    @torch.no_grad()
    def cosines(self, pairs: Sequence[Pair]) -> Array:
        """Of the encoder as it comes: raw text, and no mask."""
        sides = (
            [Pieces(tuple(ids), (False,) * len(ids)) for ids in self.tokenizer(texts)["input_ids"]]
            for texts in ([pair.first for pair in pairs], [pair.second for pair in pairs])
        )
        one, other = map(self.eval().encode, sides)
        return nn.functional.cosine_similarity(one, other).cpu().numpy()

    def save(self, folder: Path) -> None:
        save_encoder(folder / ENCODER, self.tokenizer, self.encoder)
        arrays = {name: tensor.cpu().numpy() for name, tensor in self.heads.state_dict().items()}
        options = {"alpha": self.alpha, "pooling": self.pooling, "classes": self.classes}
        save_tensors(folder / HEADS_FILE, arrays, options=options)

    @classmethod
    def load(cls, folder: Path) -> MaskedEncoder:
        arrays, header = load_tensors(folder / HEADS_FILE)
        model = cls(folder / ENCODER, **header["options"])
        model.heads.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})
        return model.eval()

    def _scaled(self, vectors: Tensor) -> Tensor:
        """With a mean square of 1 in each dimension, which suits the heads' initial weights."""
        scaled: Tensor = nn.functional.normalize(vectors, dim=-1) * self.dimension**0.5
        return scaled


def _mean(states: Tensor, chosen: Tensor) -> Tensor:
    return (states * chosen[..., None]).sum(1) / chosen.sum(1, keepdim=True).clamp(min=1)


def _head(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(
        nn.Dropout(0.1), nn.Linear(inputs, HEAD_SIZE), nn.GELU(), nn.Linear(HEAD_SIZE, outputs)
    )
