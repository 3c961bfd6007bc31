"""Compiles each template once for all the tests' arenas. That was half of a page test's time."""

import os

from jinja2 import FileSystemBytecodeCache

FOLDER = "TESTS_COMPILED_TEMPLATES"  # The variable that names it, so that servers inherit it.


def share_compiled(app):
    if folder := os.environ.get(FOLDER):
        app.jinja_env.bytecode_cache = FileSystemBytecodeCache(folder)
