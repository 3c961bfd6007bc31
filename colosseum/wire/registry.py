"""Every operation and MCP endpoint: each game's, and those that all games share."""

from colosseum.wire import agents, boards, runs
from colosseum.wire.artillery.door import DOOR as ARTILLERY
from colosseum.wire.sokoban.door import DOOR as SOKOBAN

INSTALLED = [SOKOBAN, ARTILLERY]

DOORS = {door.game: door for door in INSTALLED}
OPERATIONS = [
    *(operation for door in DOORS.values() for operation in door.operations),
    runs.reading([door.run_details for door in DOORS.values()]),
    runs.WRITE_UP,
    runs.WITHDRAW,
    agents.ROTATE_KEY,
    boards.BOARD,
    boards.STATS,
]
TOOLBOXES = {door.mcp_path: door.toolbox for door in DOORS.values()}
