"""Where the network runs: the device, the precision, and the other processes of a launch."""

import os
import platform
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeVar

import torch

from corefscope.problems import CorefscopeError, counted

if TYPE_CHECKING:
    from accelerate import Accelerator

Precision = Literal["auto", "float32", "mixed", "int8"]
_T = TypeVar("_T")


@dataclass(frozen=True)
class Runtime:
    """The device and precision that a model runs with, and its fellow processes."""

    device: torch.device
    precision: Precision = "float32"
    accelerator: "Accelerator | None" = None
    """Set in each process of an `accelerate launch` or `torchrun`."""

    @property
    def rank(self) -> int:
        return int(self.accelerator.process_index) if self.accelerator else 0

    @property
    def n_processes(self) -> int:
        return int(self.accelerator.num_processes) if self.accelerator else 1

    @property
    def half_type(self) -> torch.dtype:
        old_gpu = self.device.type == "cuda" and not torch.cuda.is_bf16_supported(False)
        return torch.float16 if old_gpu else torch.bfloat16

    def autocast(self) -> AbstractContextManager[object]:
        return torch.autocast(self.device.type, self.half_type, enabled=self.precision == "mixed")

    def gather(self, items: list[_T]) -> list[_T]:
        """Collect every process's items in every process. It waits for all of them."""
        if self.accelerator is None:
            return items
        from accelerate.utils import gather_object

        return list(gather_object(items))

    def shared(self, module: torch.nn.Module) -> torch.nn.Module:
        """Wrap a module so that all processes average its gradients."""
        if self.accelerator is None:
            return module
        wrapped: torch.nn.Module = self.accelerator.prepare_model(module)
        self.accelerator.free_memory()  # Or it would keep the wrapper, and so the process group.
        return wrapped

    def hardware(self) -> str:
        if self.device.type == "cuda":
            name = torch.cuda.get_device_name(self.device)
        else:
            name = f"{_processor()}, {counted(torch.get_num_threads(), 'thread')}"
        processes = f"{self.n_processes} × " if self.accelerator else ""
        return f"{processes}{name}, {self.precision}"


def choose_runtime(device: str = "auto", precision: Precision = "auto", *, frozen: bool) -> Runtime:
    """Choose the device and the precision.

    The default is CUDA if there is one, with mixed precision for a fine-tuned encoder.
    """
    chosen = _device(device, precision)
    accelerator = None
    if int(os.environ.get("WORLD_SIZE", "1")) > 1:
        from corefscope.neural.launch import join_processes

        accelerator = join_processes(cpu=chosen.type == "cpu")
        chosen = chosen if chosen.type == "cpu" else accelerator.device
    if precision == "auto":
        precision = "mixed" if chosen.type == "cuda" and not frozen else "float32"
    return Runtime(chosen, precision, accelerator)


def _device(name: str, precision: Precision) -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() and precision != "int8" else "cpu"
    usable = ["cpu"]
    if torch.cuda.is_available():
        usable += ["cuda", *(f"cuda:{index}" for index in range(torch.cuda.device_count()))]
    if name not in usable:
        raise CorefscopeError(
            f"torch sees no device {name!r} here. Choose from: auto, {', '.join(usable)}."
        )
    if precision == "int8" and name != "cpu":
        raise CorefscopeError("int8 runs on a CPU only.", "On a GPU use --precision mixed.")
    return torch.device(name)


def send(tensor: torch.Tensor, device: torch.device) -> torch.Tensor:
    """Copy a tensor from the CPU to a device without waiting.

    A plain `to` would wait until the device has finished all its earlier work.
    """
    return tensor if device.type == "cpu" else tensor.pin_memory().to(device, non_blocking=True)


def _processor() -> str:
    details = Path("/proc/cpuinfo")
    lines = details.read_text(encoding="utf-8").splitlines() if details.is_file() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.processor() or platform.machine())


@contextmanager
def memory_advice(advice: str, flags: str = "") -> Iterator[None]:
    """Turns running out of memory, on a GPU or a CPU, into a message."""
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        signs = ("allocate memory", "not enough memory", "out of memory", "bad_alloc")
        if isinstance(error, MemoryError) or any(sign in str(error) for sign in signs):
            raise CorefscopeError(f"Out of memory. {advice}", flags) from error
        raise
