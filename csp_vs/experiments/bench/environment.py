"""The machine and the libraries that a task ran on."""

import os
import platform
import re
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

import psutil

from csp_vs.experiments.outcome import Record

#: The versions of these are recorded, as they bear on the times.
_LIBRARIES = (
    "csp-vs",
    "numpy",
    "numba",
    "python-sat",
    "oxidd",
    "pyganak",
    "graphillion",
    "clingo",
    "pyfim",
    "scikit-learn",
)


@cache
def library_versions() -> dict[str, str]:
    versions = {"python": platform.python_version()}
    for library in _LIBRARIES:
        try:
            versions[library] = version(library)
        except PackageNotFoundError:
            continue
    return versions


@cache
def environment() -> Record:
    described = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", described.read_text()) if described.exists() else None
    hardware = {
        "processor": model[1] if model else platform.processor(),
        "cores": os.cpu_count(),
        "memory_bytes": psutil.virtual_memory().total,
        "system": f"{platform.system()} {platform.machine()}",
    }
    return {"versions": library_versions(), "hardware": hardware}


def machine(record: Record) -> str:
    hardware = record["hardware"]
    versions = ", ".join(f"{name} {number}" for name, number in record["versions"].items())
    memory = f"{hardware['memory_bytes'] / 2**30:.0f} GiB"
    processor = f"{hardware['processor']}, {hardware['cores']} cores"
    return f"{processor}, {memory}, {hardware['system']}; {versions}"
