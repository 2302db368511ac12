"""A small project whose fronts either come close or spread evenly."""

from projects import script

# A larger x brings the middle point closer, and moves it off centre. While the file `gate` exists,
# the 90th call and all later ones wait.
SOLVER = """echo $1 >> calls
while [ -e gate ] && [ $(wc -l < calls) -ge 90 ]; do sleep 0.01; done
echo $4 $(( 1000 + $4 ))
echo $(( 500 - 110 * $3 + $4 + ($2 + $3) % 9 )) $(( 500 + $4 ))
echo $(( 1000 + $4 )) $4"""
SCENARIO = """parameters = "parameters.txt"
instances = ["first", "second"]
test_instances = ["unseen"]
[target]
command = ["./solver", "{instance}", "{seed}", "{parameters}"]
output = "front"
[tuning]
method = "mo-paramils"
budget = 40
seed = 1
[metric]
"""


def trade_off_project(folder, metric='indicators = ["hypervolume", "spread"]'):
    script(folder / "solver", SOLVER)
    (folder / "parameters.txt").write_text('x "" i (0, 4)\nwaste "" o (0, 50, 100, 200)\n')
    (folder / "scenario.toml").write_text(f"{SCENARIO}{metric}\n")
    return folder / "scenario.toml"
