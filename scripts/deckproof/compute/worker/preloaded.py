"""The last import of the server that tasks are forked from. Nothing else may import it."""

import atexit
import gc
import os
import sys

if "matplotlib" in sys.modules:  # its parser of math is slow to set up, so do that once for all
    from matplotlib.mathtext import MathTextParser

    MathTextParser("path").parse("$x$")

gc.freeze()  # so that a task's collector leaves the shared pages alone
atexit.register(os._exit, 0)  # unloading the libraries would keep it alive after the build
