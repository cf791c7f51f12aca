"""The Child-Sum Tree-LSTM of Tai, Socher and Manning 2015, over each sentence's dependency tree."""

from __future__ import annotations

from typing import TYPE_CHECKING

import torch
from torch import Tensor, nn

from dlstm.siamese.encoders import LABELS, Encoder

if TYPE_CHECKING:
    from dlstm.siamese.settings import NetworkSettings


class Tree(Encoder):
    """A word's state sums up its subtree, and the root's is the sentence's.

    All words of one depth, in all sentences, are computed together, the deepest first. With a `label_size`,
    which the paper lacks, each word also brings a learned vector for its dependency label.
    """

    reads_syntax = True

    def __init__(self, input_size: int, hidden_size: int, label_size: int = 0) -> None:
        super().__init__()
        self.label_vectors = nn.Embedding(LABELS, label_size) if label_size else None
        # The gates are in the order forget, input, output, candidate.
        self.from_word = nn.Linear(input_size + label_size, 4 * hidden_size)
        self.from_child = nn.Linear(
            hidden_size, hidden_size, bias=False
        )  # each child has a forget gate of its own
        self.from_children = nn.Linear(hidden_size, 3 * hidden_size, bias=False)

    def forward(
        self, vectors: Tensor, lengths: Tensor, heads: Tensor, labels: Tensor
    ) -> tuple[Tensor, Tensor]:
        if self.label_vectors:
            vectors = torch.cat([vectors, self.label_vectors(labels)], -1)
        (sentences, time), size = heads.shape, self.from_child.in_features
        levels = _levels(heads, lengths)
        words = torch.cat([level for level, _ in levels])
        projected = self.from_word(vectors.flatten(0, 1)[words]).split([len(level) for level, _ in levels])

        found = []
        state = cell = vectors.new_zeros(
            0, size
        )  # of the level below, whose heads are at `parents` in this one
        parents = words[:0]
        for (_, next_parents), from_word in zip(levels, projected, strict=True):
            zeros = from_word.new_zeros(len(from_word), size)
            forget = (from_word[parents, :size] + self.from_child(state)).sigmoid()
            gates = from_word[:, size:] + self.from_children(zeros.index_add(0, parents, state))
            admit, emit, candidate = gates.chunk(3, 1)
            cell = (admit.sigmoid() * candidate.tanh()).index_add(0, parents, forget * cell)
            state, parents = emit.sigmoid() * cell.tanh(), next_parents
            found.append(state)

        states = vectors.new_zeros(sentences * time, size).index_copy(0, words, torch.cat(found))
        return states.view(sentences, time, size), vectors.new_zeros(sentences, size).index_add(
            0, parents, state
        )

    def initialize(self, settings: NetworkSettings) -> None:
        for parameter in self.parameters():
            parameter.normal_(0, settings.init_std)
        self.from_word.bias[: self.from_child.in_features] = settings.forget_bias


def _levels(heads: Tensor, lengths: Tensor) -> list[tuple[Tensor, Tensor]]:
    """For each depth, the deepest first: its words' places in the flat batch, and their heads' in the level above.

    A root's head is its sentence.
    """
    sentences, time = heads.shape
    places = torch.arange(sentences * time, device=heads.device)
    owners, heads = places // time, heads.ravel()
    inside = places % time < lengths[owners]
    level = places[inside & (heads < 0)]
    levels, head_places = [(level, owners[level])], owners * time + heads.clamp(min=0)
    while True:
        ranks = torch.full_like(places, -1).index_copy(0, level, places[: len(level)])[head_places]
        level = places[inside & (heads >= 0) & (ranks >= 0)]
        if not len(level):
            return levels[::-1]
        levels.append((level, ranks[level]))
