"""Joins the other processes of an `accelerate launch` or `torchrun`, and leaves them cleanly."""

import atexit
import gc

# Its functions take the process group as a default argument. torch imports it late, and a group
# that exists by then is never freed.
import torch.distributed.nn
from accelerate import Accelerator, DistributedDataParallelKwargs


def join_processes(*, cpu: bool) -> Accelerator:
    # A document with one candidate never reaches the linker's weights.
    unused = DistributedDataParallelKwargs(find_unused_parameters=True)
    return Accelerator(cpu=cpu, mixed_precision="no", kwargs_handlers=[unused])


@atexit.register
def _end_gloo_threads() -> None:
    """Free the group of CPU processes, which is the only way to end its threads.

    A thread that still holds a tensor when Python shuts down would abort a finished job.
    """
    if torch.distributed.is_initialized() and torch.distributed.get_backend() == "gloo":
        gc.collect()  # A shared model that is no longer used still holds the group.
        torch.distributed.destroy_process_group()
