"""The `fuzzydesk` command: the window, or one of the commands."""

import gc
import multiprocessing
import os
import signal
import sys
from contextlib import nullcontext

from fuzzydesk.system import memory


def main() -> None:
    multiprocessing.freeze_support()
    # Nothing here multiplies dense matrices, and a BLAS thread for each core slows the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    memory.collect_rarely()
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        sys.exit(_run(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    finally:
        gc.freeze()  # spares the last collection


def _run(words: list[str]) -> int:
    # Imported late: every reader process starts by importing this module.
    from fuzzydesk.cli.arguments import parse_arguments
    from fuzzydesk.cli.commands import run_command
    from fuzzydesk.cli.terminal import prepare_streams
    from fuzzydesk.userdata.home import Home
    from fuzzydesk.userdata.sample import sample_home

    prepare_streams()
    arguments = parse_arguments(words)
    with sample_home() if arguments.sample else nullcontext(Home.default()) as home:
        if arguments.command:
            return run_command(home, arguments)
        if arguments.provider:
            from fuzzydesk.gui.providers.service import serve

            return serve(home)
        from fuzzydesk.gui.launch import launch

        return launch(home, arguments.background, arguments.quick, arguments.window_query)


if __name__ == "__main__":
    main()
