"""Jobs whose length a test controls. Workers import this, so it imports little."""

import time
from pathlib import Path


def wait_for(path, answer):
    while not Path(path).exists():
        time.sleep(0.02)
    return 1 / answer
