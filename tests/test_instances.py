"""`predict` and `ask --pool` answer for each row, and the questions keep to their time."""

import io
import time

import pytest

import csp_vs
from csp_vs.api.sharing import share_time
from csp_vs.runtime.budget import budget, check_time, seconds_left

BOATS = "hull,sail,flag,ok\nwood,lug,red,yes\nwood,lug,blue,yes\nsteel,gaff,red,no\n"
SIZES = "w,h,ok\n10,10,yes\n20,20,yes\n50,50,no\n"
P, N, U = "positive", "negative", "unknown"


@pytest.mark.parametrize(
    ("table", "instances", "expected"),
    [
        (BOATS, "hull,sail,flag\n,,\nwood,lug,red\n\n,,\n", [U, P, U]),
        (BOATS, ",,\niron,,\nsteel,gaff,red\n", [U, U, N]),
        (BOATS, "iron,,\nsteel,gaff,red\n", [U, N]),
        (BOATS, "Fleet list\n\nhull,sail,flag\nwood,lug,red\n", [P]),
        (BOATS, "hull,,\n,,\nhull,sail,flag\nwood,lug,red\n,,\n", [P, U]),
        (BOATS, "# from the yard\nwood,lug,red\n", [P]),
        (BOATS, "wood,lug,red\nwood,lug,flag\n", [P, P]),
        (BOATS, "sail,hull\nlug,wood\ngaff,steel\n", [P, N]),
        (BOATS, "hull,sail,flag,\nwood,lug,red\n", [P]),
        (BOATS, "hull,sail,flag\n", []),
        (BOATS, "", []),
        (SIZES, "15,\n60,60\n15,15\n", [U, N, P]),
        (SIZES, "15,\n60,\n", [U, U]),
        ("w,ok\n10,yes\n50,no\n", "w\n10\n\n50\n\n", [P, U, N]),
    ],
)
def test_one_answer_for_each_row(table, instances, expected, cli, write):
    kind = [] if table == BOATS else ["--kind", "interval"]
    result = cli("predict", write(table), write(instances, "new.csv"), *kind, "--json")
    assert [answer["label"] for answer in result.json["predictions"]] == expected


@pytest.mark.parametrize(
    ("instances", "cause"),
    [
        ("iron\nwood,lug,red\nwood,lug,red\n", "line 1"),
        ("wood,lug,red\nhull,sail,flag\nwood,lug,red\n", "above the header"),
        ("hull,sail,flag\nwood,lug,red\nwood\n", "line 3"),
        ("hull,flag\nwood,red\n", "no column named 'sail'"),
    ],
)
def test_no_row_is_skipped(instances, cause, cli, write):
    result = cli("predict", write(BOATS), write(instances, "new.csv"))
    assert result.status == 2 and cause in result.err


def test_columns_that_no_member_uses_may_be_left_out(write):
    space = csp_vs.learn(csp_vs.read(write(BOATS)))
    short = {"hull": "wood", "sail": "gaff"}
    assert space.votes(short) == space.votes({**short, "flag": "red"}) == (1, 2)
    assert space.classify(short) == U and not space.S[0].covers(short)
    assert space.ask([short]).instance == short
    with pytest.raises(csp_vs.InputError, match="no column named 'flag'"):
        space.predict([short], errors=1)


def test_a_pool_keeps_its_own_cells(cli, write, tmp_path, monkeypatch):
    pool = write("w,h\n20,31.50\n20,47\n".encode("utf-16-le"), "pool.csv")
    table = write(SIZES.encode("utf-16-le"))
    words = ["ask", table, "--pool", pool, "--kind", "interval", "--encoding", "utf-16-le"]
    assert cli(*words, "--json").json["instance"] == {"w": "20", "h": "31.50"}
    saved = tmp_path / "answers.csv"
    assert cli(*words, "--out", saved).status == 2
    monkeypatch.setattr("sys.stdin", io.StringIO("y\nn\n"))
    assert cli(*words, "--interactive", "--out", saved).status == 0
    assert saved.read_text().splitlines()[4:] == ["20,31.50,yes", "20,47,no"]


@pytest.mark.parametrize("command", ["count", "predict", "ask", "sample", "explain"])
def test_the_time_limit_covers_reading(command, cli, write, monkeypatch):
    left = []

    def read(*data, **options):
        left.append(seconds_left())
        return csp_vs.read(*data, **options)

    monkeypatch.setattr("csp_vs.cli.common.read", read)
    monkeypatch.setattr("csp_vs.cli.common.read_before_instances", read)
    path = write(BOATS)
    instances = [path] if command == "predict" else []
    assert cli(command, path, *instances, "--timeout", 900).status == 0
    assert left[0] <= 900


def test_a_hard_count_leaves_time_for_the_others(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(time, "monotonic", lambda: clock[0])

    def taking(seconds):
        def job():
            for _ in range(seconds):
                clock[0] += 1
                check_time()
            return seconds

        return job

    with budget(100):
        found = share_time({"hard": taking(1000), "fair": taking(30), "easy": taking(1)})
    assert isinstance(found["hard"], csp_vs.Undecided) and (found["fair"], found["easy"]) == (30, 1)
    with budget(100):
        assert share_time({"long": taking(80), "easy": taking(1)}) == {"long": 80, "easy": 1}
