import pytest

from tests.support.mcp import ERAS, converse
from tests.support.reader import TAKE_QUICK, next_call


@pytest.mark.parametrize("era", ERAS)
def test_the_official_client_takes_the_quick_evaluation_from_the_text_alone(shared_server, era):
    name, heard = f"Reader {era}", []

    async def play(client):
        while step := next_call(TAKE_QUICK, heard, name):
            heard.append((await client.call_tool(*step)).content[0].text)
            assert len(heard) <= 3 + 2 * 24

    converse(f"{shared_server.url}/mcp", era, play)
    assert "Score 100.0" in heard[-1]
    rows = shared_server.board(mode="eval", suite="quick")["agents"]["rows"]
    assert [(row["score"], row["perfect"]) for row in rows if row["name"] == name] == [(100, 24)]
