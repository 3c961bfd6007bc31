"""Serves the arena with its clock shifted by the seconds in a file: `timed PORT FILE`."""

import sys
import time
from pathlib import Path

if __name__ == "__main__":
    from colosseum.web.factory import create_app
    from colosseum.web.server import Server
    from tests.support.templates import share_compiled

    shift = Path(sys.argv[2])
    app = create_app(clock=lambda: time.time() + float(shift.read_text()))
    share_compiled(app)
    Server(app, f"127.0.0.1:{sys.argv[1]}", 2, lambda port: None).run()
