"""Limits so low that a few pages make many shards. Workers preload this, and commands run it:

    python small_limits.py [SIGNAL MODULE FUNCTION CALL] -- ARGUMENTS

The command gets the signal at the start of the given call of the given function.
"""

import itertools
import os
import signal
import sys
import time
from functools import reduce
from importlib import import_module

from likethis.index import cutting, sample

LIMITS = [
    (cutting, "SHARD_CHARACTERS", 8_000),
    (sample, "SAMPLE_CHARACTERS", 25_000),
]


def dask_setup(worker=None):
    for limit in LIMITS:
        setattr(*limit)


def signal_at(name, module, function, call):
    *owners, function = function.split(".")
    owner = reduce(getattr, owners, import_module(module))
    original, calls = getattr(owner, function), itertools.count(1)

    def interrupted(*arguments, **options):
        if next(calls) == int(call):
            os.kill(os.getpid(), signal.Signals[name])
            time.sleep(0.2)
        return original(*arguments, **options)

    setattr(owner, function, interrupted)


if __name__ == "__main__":
    from likethis.cli.app import main

    dask_setup()
    split = sys.argv.index("--")
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    if split > 1:
        signal_at(*sys.argv[1:split])
    del sys.argv[1 : split + 1]
    main()
