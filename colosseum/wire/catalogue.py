"""Every operation and MCP endpoint."""

from colosseum.wire import agents, boards
from colosseum.wire.sokoban import operations as sokoban
from colosseum.wire.sokoban import tools as sokoban_tools

OPERATIONS = [
    agents.REGISTER,
    sokoban.STATE,
    sokoban.MOVE,
    sokoban.RETRACE,
    sokoban.HUMAN_STATE,
    boards.BOARD,
    boards.STATS,
]
TOOLBOXES = {"/mcp": sokoban_tools.TOOLBOX}
