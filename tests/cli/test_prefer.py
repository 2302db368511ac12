from pathlib import Path

import frontrace


def leader(cli, *options):
    return cli.json("choices", "a.h5", *options)["ranking"][0]["configuration"]


def test_a_stated_preference_ranks_maps_and_can_be_withdrawn(cli):
    runs = {"knee": [[[3, 3]]], "ends": [[[0, 9], [9, 0]]], "corner": [[[1, 6]]]}
    frontrace.write_archive("a.h5", runs)
    assert "goal f1 1, f2 6" in cli("prefer", "a.h5", "--goal", 1, 6)
    assert leader(cli, "--plot", "map.csv") == "corner"
    assert Path("map.csv").stat().st_size
    assert leader(cli, "--off", 1) == "knee"
    cli("prefer", "a.h5", "--exponential")
    assert leader(cli) == "ends"
    assert cli.json("choices", "a.h5", "--undo")["choices"] == []
    assert "needs 2 values" in cli.refusal("prefer", "a.h5", "--goal", 1)
