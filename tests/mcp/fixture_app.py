"""The arena's own MCP endpoint, plus the tools that the official suite calls by name."""

import io

from PIL import Image

from colosseum.web.factory import create_app
from colosseum.wire.arguments import Arguments
from colosseum.wire.operation import Operation
from colosseum.wire.registry import TOOLBOXES
from colosseum.wire.replies import Reply
from colosseum.wire.tool import Answer, Tool


def fixture(name, answer):
    class Fixed(Tool):
        def call(self, caller, values):
            return answer

    operation = Operation("", "", Arguments, Reply, lambda caller, arguments: {})
    TOOLBOXES["/mcp"].tools[name] = Fixed(name, "A fixture.", operation, str)


def create():
    png = io.BytesIO()
    Image.new("RGB", (1, 1)).save(png, "PNG")
    fixture("test_simple_text", Answer("This is a simple text response for testing.", {"ok": True}))
    fixture("test_image_content", Answer("An image.", {"ok": True}, png.getvalue()))
    fixture("test_error_handling", Answer("This tool always fails.", {"ok": False}))
    return create_app()
