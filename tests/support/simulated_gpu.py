"""A CUDA device simulated on the CPU, with real values.

A tensor is on it if its storage is marked. It then says that its device is cuda:0, and may not meet
a CPU tensor, as on a real one. Every call at which the CPU would wait for the device is listed.
Kernels, their types and their rounding are the CPU's, so nothing is learned about those.
"""

from contextlib import contextmanager

import pytest
import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

CUDA = torch.device("cuda", 0)
_TO_CPU = {"item", "tolist", "__bool__", "__int__", "__float__", "__index__", "equal", "allclose"}
_SHAPED_BY_VALUES = {"nonzero", "masked_select", "unique", "bincount", "repeat_interleave"}
_INDEXING = {"__getitem__", "__setitem__"}
_MAY_MIX = {*_INDEXING, "copy_", "_has_compatible_shallow_copy_type", "__set__"}


def _has(tensor, mark):
    return getattr(tensor.untyped_storage(), mark, False)


def _mark(tensor, mark="simulated"):
    setattr(tensor.untyped_storage(), mark, True)
    return tensor


def _tensors(*values):
    return [leaf for leaf in tree_leaves(values) if isinstance(leaf, Tensor)]


class SimulatedGpu(TorchFunctionMode):
    def __init__(self):
        super().__init__()
        self.waits = []

    def __torch_function__(self, function, types, args=(), kwargs=None):
        kwargs, name = dict(kwargs or {}), function.__name__
        inputs = _tensors(args, kwargs)
        there = any(_has(tensor, "simulated") for tensor in inputs)
        if name == "pin_memory":
            assert not there, "Only a CPU tensor can be pinned."
            return _mark(args[0].clone(), "pinned")
        if name in ("to", "cpu"):
            return self._move(name, *args, **kwargs)
        if there and name == "__get__":
            facts = {"device": CUDA, "is_cuda": True, "is_cpu": False}
            if (fact := getattr(function.__self__, "__name__", "")) in facts:
                return facts[fact]

        if kwargs.get("device") is not None:
            there = torch.device(kwargs["device"]).type == "cuda"
            kwargs["device"] = "cpu" if there else kwargs["device"]
            if there and name in ("tensor", "as_tensor"):
                self.waits.append(name)
        elif there:
            self._check(name, args, kwargs, inputs)
        result = function(*args, **kwargs)
        for tensor in _tensors(result) if there and name != "copy_" else ():
            _mark(tensor)
        return result

    def _check(self, name, args, kwargs, inputs):
        left = [t for t in inputs if t.ndim and not _has(t, "simulated")]
        indexes_cpu = name in _INDEXING and not _has(args[0], "simulated")
        if name == "numpy" or indexes_cpu or (left and name not in _MAY_MIX):
            raise RuntimeError(f"Expected all tensors on one device in {name}: found cuda and cpu.")
        masks = name in _INDEXING and any(t.dtype == torch.bool for t in _tensors(args[1]))
        unknown_shape = name in _SHAPED_BY_VALUES and "output_size" not in kwargs
        if name in (*_TO_CPU, "new_tensor") or masks or unknown_shape or left:
            self.waits.append(name)

    def _move(self, name, tensor, *args, copy=False, **kwargs):
        there = _has(tensor, "simulated")
        if args and isinstance(args[0], Tensor):
            args = (CUDA if _has(args[0], "simulated") else args[0].device, args[0].dtype)
        parsed = torch._C._nn._parse_to(*(args if name == "to" else ["cpu"]), **kwargs)
        device, dtype, non_blocking, _ = parsed
        goes_there = there if device is None else device.type == "cuda"
        if goes_there != there and not (non_blocking and _has(tensor, "pinned")):
            self.waits.append("to cuda" if goes_there else "to cpu")
        layout = kwargs.get("memory_format", torch.preserve_format)
        moved = tensor.to(
            dtype or tensor.dtype, copy=copy or goes_there != there, memory_format=layout
        )
        return _mark(moved) if goes_there else moved


@contextmanager
def simulated_gpu():
    """Offline too, so that an attempt to fetch a kernel is an error."""
    answers = {
        "is_available": True,
        "device_count": 1,
        "current_device": 0,
        "get_device_name": "Simulated GPU",
        "get_device_capability": (9, 0),
        "is_bf16_supported": True,
        "is_current_stream_capturing": False,
        "max_memory_allocated": 0,
        **dict.fromkeys(("synchronize", "reset_peak_memory_stats", "empty_cache")),
    }
    autocast = torch.autocast
    with pytest.MonkeyPatch.context() as patch:
        for name, answer in answers.items():
            patch.setattr(torch.cuda, name, lambda *_, answer=answer, **__: answer)
        patch.setattr(torch.accelerator, "is_available", lambda: False)
        patch.setattr(
            torch, "autocast", lambda _="", *a, device_type="", **k: autocast("cpu", *a, **k)
        )
        patch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
        with SimulatedGpu() as gpu:
            yield gpu
