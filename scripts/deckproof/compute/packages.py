"""Which installed package a module belongs to."""

import os
import sys
from collections.abc import Mapping

from deckproof.cache import Cache, cache_key


def installed() -> list[str]:
    """It changes when anything is installed, removed or upgraded."""
    names = (name for folder in sys.path if os.path.isdir(folder) for name in os.listdir(folder))
    return sorted(name for name in names if name.endswith((".dist-info", ".egg-info")))


def owners(cache: Cache) -> Mapping[str, list[str]]:
    from importlib.metadata import packages_distributions

    return cache.keep(cache_key("owners", installed()), packages_distributions)
