"""The sizes of tolerant boundaries on the UCI tables that lie beside the checkout."""

import csv


def test_sizes_match_through_the_command(shared, cli):
    with open(shared / "cases" / "tolerant" / "expected.tsv", encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert rows
    for row in rows:
        words = [shared / "data" / row["file"], "--positive", row["positive"], "--json"]
        words += ["--min-positives", row["min_positives"], "--max-negatives", row["max_negatives"]]
        if row["file"] == "splice.arff":
            words += ["--ignore", 1]
        learned = cli("learn", *words).json
        assert len(learned["G"]) == min(40, int(row["G_size"])), row
        # The row with no size for S has 13 million members of G, which take seconds to count.
        if row["S_size"]:
            assert len(learned["S"]) == min(40, int(row["S_size"])), row
            for name in ("S", "G"):
                key = f"{name}_size"
                assert cli("count", *words, "--of", name).json[key] == row[key], row
