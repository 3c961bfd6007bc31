import pytest

from colosseum.errors import Refusal
from colosseum.services.admin.roster import read_names
from colosseum.text import decode

TEAMS = ["Rouge", "Smith, Jones", "Été"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "Rouge\nSmith, Jones\nÉté",
        'Team\r\nRouge\r\n"Smith, Jones"\r\n\r\n Été \r\n',
        'Rouge,,\r"Smith, Jones",,\rÉté,,\r,,\r',
        'Spring cup,\n,\nName,Team name\nAda,Rouge\nBo,"Smith, Jones"\nCy,Été\n',
        "sep=;\nID;TEAM_NAME\n1;Rouge\n2;Smith, Jones\n3;Été\n",
        "队名\t人数\nRouge\t2\nSmith, Jones\t3\nÉté\t1\n",
    ],
)
def test_a_list_as_people_and_spreadsheets_save_it(text, encoding):
    assert read_names(decode(text.encode(encoding))) == TEAMS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "0 names"),
        ("1,Red\n2,Blue\n", "--column"),
        ("Red\nBlue\n red", "2 times"),
        ("x" * 101, "over 100"),
    ],
)
def test_an_unclear_list_is_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        read_names(text)


def test_a_column_can_be_named():
    assert read_names("No,Squad\n1,Red\n", "squad") == ["Red"]
