"""What the operating system says about memory."""

import ctypes
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pyarrow as pa
from cachetools.func import ttl_cache

_CGROUPS, _OWN_CGROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")


def memory() -> int:
    """The machine's, or the limit that a container, a service or `ulimit` sets."""
    limits = [psutil.virtual_memory().total]
    with suppress(OSError):
        for line in _OWN_CGROUPS.read_text().splitlines():
            _, controller, group = line.split(":", 2)
            root, name = (_CGROUPS / controller, "memory.limit_in_bytes") if controller else (_CGROUPS, "memory.max")
            for folder in (Path(group), *Path(group).parents):
                with suppress(OSError, ValueError):  # it has no limit
                    limits.append(int((root / folder.relative_to("/") / name).read_text()))
    if sys.platform != "win32":
        import resource

        limits += [resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_DATA, resource.RLIMIT_AS)]
    return min(limit for limit in limits if limit > 0)


def memory_in_use() -> int:
    """By the server and the processes that it has started."""
    return resident(_own_family())


def family_of(process: psutil.Process) -> list[psutil.Process]:
    return [process, *process.children(recursive=True)]


def resident(processes: list[psutil.Process]) -> int:
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total


@ttl_cache(ttl=2)  # listing them takes milliseconds
def _own_family() -> list[psutil.Process]:
    return family_of(psutil.Process())


def return_free_memory() -> None:
    """Allocators keep what is freed for later, and it would still count as in use."""
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux":
        with suppress(AttributeError):  # only glibc has it
            ctypes.CDLL(None).malloc_trim(0)
