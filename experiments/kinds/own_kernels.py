"""The lab's own bag kernels, from bag_kernels.py in its folder. Read once, at start."""

import sys
import traceback
from functools import cache
from types import ModuleType

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from kernels.bags.custom import CustomKernel


@cache
def own_source() -> bytes:
    path = settings.MIPT_BAG_KERNELS
    return path.read_bytes() if path.exists() else b""


@cache
def own_kernels() -> dict[str, CustomKernel]:
    path = str(settings.MIPT_BAG_KERNELS)
    module = sys.modules["mipt_bag_kernels"] = ModuleType("mipt_bag_kernels")
    module.__file__ = path
    try:
        # The very bytes that the fingerprint covers.
        exec(compile(own_source(), path, "exec"), vars(module))
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == path]
        line = lines[-1] if lines else getattr(error, "lineno", "?")
        raise ImproperlyConfigured(
            f"{path}, line {line}: {type(error).__name__}: {error}"
        ) from error
    return {item.name: item for item in vars(module).values() if isinstance(item, CustomKernel)}
