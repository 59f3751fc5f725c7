"""Kernels, and what a runtime needs to launch them. What the module does not say is `None`."""

import json
from dataclasses import dataclass, fields
from typing import Any


@dataclass(frozen=True, kw_only=True)
class KernelArgument:
    """One argument of a kernel.

    Attributes:
        name: Its name in the source. clang records it for OpenCL only with `-cl-kernel-arg-info`.
        type: Its type in the source, such as "float4*".
        address_space: The address space that it points to.
        access: An image's access qualifier, such as "read_only".
        qualifiers: Type qualifiers, such as "const restrict".
        size: Its size in the parameter buffer, in bytes.
        align: Its alignment there.
        offset: Its offset there.
    """

    name: str | None
    type: str | None
    address_space: int | None
    access: str | None
    qualifiers: str | None
    size: int | None
    align: int | None
    offset: int | None


@dataclass(frozen=True, kw_only=True)
class Kernel:
    """A function that a runtime may launch.

    Attributes:
        index: Its place among the module's kernels, from 0.
        name: Its symbol.
        arguments: Its arguments, in order.
        work_group_size: The size that it requires in each dimension.
        shared_memory: Bytes of shared memory that its own variables take.
        dynamic_shared_memory: Whether it also uses shared memory that is sized at launch.
        max_threads: The most threads that a block or work-group may have.
    """

    index: int
    name: str
    arguments: tuple[KernelArgument, ...]
    work_group_size: tuple[int, int, int] | None
    shared_memory: int | None
    dynamic_shared_memory: bool | None
    max_threads: int | None


def _known(record: dict[str, Any], shape: type[Kernel | KernelArgument]) -> dict[str, Any]:
    return {field.name: record[field.name] for field in fields(shape)}


def from_json(text: str) -> list[Kernel]:
    """Reads what `bitlathe kernels --json` prints."""
    kernels = []
    for record in json.loads(text):
        record["arguments"] = tuple(KernelArgument(**_known(it, KernelArgument)) for it in record["arguments"])
        record["work_group_size"] = record["work_group_size"] and tuple(record["work_group_size"])
        kernels.append(Kernel(**_known(record, Kernel)))
    return kernels
