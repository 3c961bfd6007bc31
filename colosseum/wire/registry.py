"""Every operation and MCP endpoint."""

from colosseum.wire import agents, boards, runs
from colosseum.wire.artillery import operations as artillery
from colosseum.wire.artillery import tools as artillery_tools
from colosseum.wire.sokoban import operations as sokoban
from colosseum.wire.sokoban import tools as sokoban_tools

OPERATIONS = [
    agents.REGISTER,
    sokoban.STATE,
    sokoban.MOVE,
    sokoban.RETRACE,
    sokoban.HUMAN_STATE,
    artillery.OVERVIEW,
    artillery.BASELINES,
    artillery.STATE,
    artillery.FIRE,
    runs.RUN,
    runs.WRITE_UP,
    runs.WITHDRAW,
    agents.ROTATE_KEY,
    boards.BOARD,
    boards.STATS,
]
TOOLBOXES = {"/mcp": sokoban_tools.TOOLBOX, "/api/arena/mcp": artillery_tools.TOOLBOX}
