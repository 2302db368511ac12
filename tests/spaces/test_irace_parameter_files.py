"""Parameter files against what irace 4.4.1 makes of them."""

import json
import shlex

import pytest

from frontrace.errors import InputError
from frontrace.spaces.parameter_file import read_parameters

# irace refuses these, but their meaning is plain.
PLAIN = {
    "bar_in_quotes",
    "bound_needs_digits",
    "domain_function",
    "domain_parentheses",
    "double_operators",
    "hash_in_quotes",
    "hyphen_in_name",
    "moaco",
    "no_space_after_type",
    "single_quoted_switch",
    "space_before_log",
}


def recorded(data, verdict):
    paths = sorted((data / "irace" / "parameter_files").rglob("*.txt"))
    records = [(path, json.loads(path.with_suffix(".json").read_text())) for path in paths]
    records = [(path, record) for path, record in records if record["verdict"] == verdict]
    assert len(records) > 20
    return records


def test_parameters_match(data):
    for path, record in recorded(data, "accepted"):
        space = read_parameters(path)
        assert len(space.forbidden) == len(record["forbidden"]), path
        for ours, theirs in zip(space.parameters, record["parameters"], strict=True):
            assert (ours.name, ours.kind, ours.log, ours.switch, ours.fixed, ours.dependent) == (
                tuple(theirs[k] for k in ("name", "type", "log", "switch", "fixed", "dependent"))
            )
            assert (ours.condition is None) == (theirs["condition"] is None)
            assert ours.digits == (theirs["digits"] or 0)
            if not ours.dependent:
                assert list(ours.levels or (ours.low, ours.high)) == theirs["domain"]


def test_configurations_match(data):
    for path, record in recorded(data, "accepted"):
        if path.stem == "aggregate_condition":  # irace computes one answer for the whole batch.
            continue
        space = read_parameters(path)
        for configuration in record["configurations"]:
            values = space.values_of(configuration["values"])
            assert space.as_dict(values) == configuration["values"], path
            assert space.from_unit(space.to_unit(values)) == values, path
            expected = shlex.split(configuration["command_line"])
            assert space.command_line(configuration["values"]) == expected, path


def test_refused_files_are_refused_unless_plain(data):
    for path, _ in recorded(data, "rejected"):
        if path.stem in PLAIN:
            assert read_parameters(path).parameters
        else:
            with pytest.raises(InputError, match=rf"{path.name}(, line \d|: no parameter)"):
                read_parameters(path)
