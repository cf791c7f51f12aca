"""CUDA graphs on the CPU: capture notes each operation and changes nothing, and replay runs no Python of the step."""

import contextlib
import sys
from unittest.mock import Mock

import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only


class Graph:
    def __init__(self):
        self.calls = []

    def replay(self):
        for operation, arguments, keywords, results, has_gradients in self.calls:
            with torch.set_grad_enabled(has_gradients):  # oneDNN's LSTM looks at this
                found = operation(*arguments, **keywords)
            for kept, new in zip(tree_leaves(results), tree_leaves(found), strict=True):
                if isinstance(kept, torch.Tensor) and kept.data_ptr() != new.data_ptr():
                    kept.data.copy_(new.detach())


class Capture(TorchDispatchMode):
    def __init__(self, graph, *_):
        super().__init__()
        self.graph, self.overwritten = graph, []

    def __torch_dispatch__(self, operation, types, arguments=(), keywords=None):
        if operation.namespace != "aten" or torch.Tag.inplace_view in operation.tags:
            return operation(*arguments, **keywords or {})
        assert operation != torch.ops.aten._local_scalar_dense.default, "a capture cannot read a value"
        for declared, given in zip(operation._schema.arguments, arguments, strict=False):
            if declared.alias_info and declared.alias_info.is_write:
                self.overwritten += [(own, own.clone()) for own in tree_leaves(given)]
        results = operation(*arguments, **keywords or {})
        self.graph.calls.append(
            (operation, _bare(arguments), keywords or {}, _bare(results), torch.is_grad_enabled())
        )
        return results

    def __exit__(self, *error):
        super().__exit__(*error)
        for tensor, earlier in reversed(self.overwritten):
            tensor.data.copy_(earlier)


def _bare(values):
    """The same memory, without autograd."""
    return tree_map_only(torch.Tensor, lambda own: own.detach(), values)


def install(monkeypatch):
    """Returns the list that each new graph joins."""
    graphs = []
    for name in ("Stream", "current_stream", "graph_pool_handle"):
        monkeypatch.setattr(torch.cuda, name, Mock())
    monkeypatch.setattr(torch.cuda, "stream", contextlib.nullcontext)
    monkeypatch.setattr(torch.cuda, "CUDAGraph", lambda: graphs.append(Graph()) or graphs[-1])
    monkeypatch.setattr(torch.cuda, "graph", Capture)
    for name in ("adam", "adadelta"):
        monkeypatch.setattr(
            sys.modules[f"torch.optim.{name}"], "_get_capturable_supported_devices", lambda **_: ["cpu"]
        )
    return graphs
