"""Jobs whose length a test controls. Workers import this, so it imports little."""

import time
from pathlib import Path

from grapplewise.app.web.progress_file import progress_writer


def wait_for(path, answer, progress_file):
    progress_writer(progress_file)(1 / answer)
    while not Path(path).exists():
        time.sleep(0.02)
    return 1 / answer
