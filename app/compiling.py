"""`python -m grapplewise.app.compiling` compiles everything now. A command does so when it first needs the engine."""

import logging


def compile_with_notices() -> None:
    """Compile all that is not yet compiled, and log the progress."""
    from ..agents.compiling import compile_all
    from ..solver.progress import notices

    compile_all(notices("Compiling"))


if __name__ == "__main__":
    logging.basicConfig(format="%(message)s")
    logging.getLogger("grapplewise").setLevel(logging.INFO)
    compile_with_notices()
