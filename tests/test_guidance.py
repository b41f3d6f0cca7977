"""Help and messages tell a newcomer what is true, and what to do next."""

import sys

import pytest
from conftest import ROOT

from csp_vs.cli.arguments import parse


@pytest.fixture
def help_of(capsys):
    def run(command):
        with pytest.raises(SystemExit):
            parse([command, "--help"])
        return " ".join(capsys.readouterr().out.split())

    return run


def test_jobs_are_cores_except_in_bench(help_of):
    assert "--jobs N cores to use (default: all)" in help_of("learn")
    assert "--jobs N tasks to run at once (default: 1)" in help_of("bench")


@pytest.mark.parametrize(
    "command, words",
    [
        ("rules", ["--terms", "2"]),
        ("draw", ["--json"]),
        ("export", ["--json", "--to", "dimacs"]),
    ],
)
def test_help_does_not_offer_an_option_that_is_always_refused(help_of, cli, command, words):
    assert words[0] not in help_of(command)
    assert f"{words[0]} does not apply" in cli(command, ROOT / "examples/picnic.csv", *words).err


def test_a_misspelt_suite_is_told_the_built_in_ones(cli, tmp_path):
    status, _, err = cli("bench", "standart", "--out", tmp_path / "out")
    assert status == 2
    assert "smoke, standard, scaling, published" in err


def test_an_estimator_without_scikit_learn_names_the_extra(cli, write, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn.base", None)
    suite = write(
        'job = "accuracy"\ncontestants = ["sklearn.svm.SVC"]\n'
        'problems = [{ generator = "monks", rule = 1 }]\n',
        "suite.toml",
    )
    status, _, err = cli("bench", suite, "--out", tmp_path / "out")
    assert status == 2
    assert '".[sklearn]"' in err


def test_a_table_of_times_explains_its_ratios(cli, write, tmp_path):
    suite = write(
        'contestants = ["hirsh", "boundaries"]\nbaseline = ["boundaries"]\n'
        'problems = [{ generator = "haussler", pairs = 2 }]\n',
        "suite.toml",
    )
    out = cli("bench", suite, "--out", tmp_path / "out").out
    assert "In brackets is the speed-up over boundaries." in out


@pytest.mark.parametrize(
    "option, text, said",
    [
        ("--limit", "2.5", "'2.5' is not a whole number of at least 0"),
        ("--jobs", "0", "'0' is not a whole number of at least 1"),
        ("--timeout", "soon", "'soon' is not a number of at least 0"),
        ("--terms", "two", "'two' is neither a whole number nor min"),
    ],
)
def test_a_bad_number_is_told_what_is_wanted(cli, option, text, said):
    status, _, err = cli("learn", ROOT / "examples/picnic.csv", option, text)
    assert status == 2
    assert said in err
