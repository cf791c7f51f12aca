"""CUDA graphs on the CPU: capture notes each operation and changes nothing, and replay runs no Python of the step."""

import contextlib
import sys
from unittest.mock import Mock

import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only

FAULTS = (
    "capture fails",
    "capture fills the memory",
    "replay fails midway",
    "replay skips the end",
    "replay gives NaN",
)


class Graph:
    def __init__(self, fault=None):
        self.calls, self.written, self.fault = [], [], fault

    def replay(self):
        is_cut = self.fault in ("replay fails midway", "replay skips the end")
        for operation, arguments, keywords, results, has_gradients in self.calls[: -1 if is_cut else None]:
            with torch.set_grad_enabled(has_gradients):  # oneDNN's LSTM looks at this
                found = operation(*arguments, **keywords)
            for kept, new in zip(tree_leaves(results), tree_leaves(found), strict=True):
                if isinstance(kept, torch.Tensor) and kept.data_ptr() != new.data_ptr():
                    kept.data.copy_(new.detach())
        if self.fault == "replay fails midway":
            raise RuntimeError("CUDA error: unspecified launch failure")
        if self.fault == "replay gives NaN":
            for tensor in self.written:
                tensor.data.fill_(torch.nan if tensor.is_floating_point() else 0)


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
            self.graph.written.append(tensor)
        if self.graph.fault == "capture fails":
            raise RuntimeError("CUDA error: operation failed due to a previous error during capture")
        if self.graph.fault == "capture fills the memory":
            raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB")


def _bare(values):
    """The same memory, without autograd."""
    return tree_map_only(torch.Tensor, lambda own: own.detach(), values)


def install(monkeypatch, fault=None, sound=0):
    """Returns the list that each new graph joins. All but the first `sound` ones have the `fault`."""
    graphs = []

    def new_graph():
        graphs.append(Graph(fault if len(graphs) >= sound else None))
        return graphs[-1]

    for name in ("Stream", "current_stream", "graph_pool_handle"):
        monkeypatch.setattr(torch.cuda, name, Mock())
    monkeypatch.setattr(torch.cuda, "stream", contextlib.nullcontext)
    monkeypatch.setattr(torch.cuda, "CUDAGraph", new_graph)
    monkeypatch.setattr(torch.cuda, "graph", Capture)
    for name in ("adam", "adadelta"):
        monkeypatch.setattr(
            sys.modules[f"torch.optim.{name}"], "_get_capturable_supported_devices", lambda **_: ["cpu"]
        )
    return graphs
