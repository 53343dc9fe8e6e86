"""The last import of the server that tasks are forked from. Nothing else may import it."""

import atexit
import gc
import os

gc.freeze()  # so that a task's collector leaves the shared pages alone
atexit.register(os._exit, 0)  # unloading the libraries would keep it alive after the build
