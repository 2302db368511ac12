"""What it takes to make an archive's runs again."""

import hashlib
from collections import Counter
from collections.abc import Iterator

from frontrace.results import stored_comparison
from frontrace.running import Calls, quote
from frontrace.storage import Contents
from frontrace.table import Table
from frontrace.tuning import WRITTEN


def record_table(contents: Contents) -> Table:
    return Table(("item", "value"), list(_facts(contents)), "A record to repeat the runs by.")


def _facts(contents: Contents) -> Iterator[tuple[str, str]]:
    purposes = Counter(str(run.purpose) for run in contents.runs)
    yield "Runs", ", ".join(f"{count:,} {purpose}" for purpose, count in purposes.items())
    said: dict[str, str] = {}
    for each in contents.header.sittings:
        yield f"From run {each.first_run + 1:,}", f"{each.date}: {each.command}"
        now = {
            "Processor": each.processor,
            "System": each.system,
            "Software": _listed(each.software),
        }
        yield from (fact for fact in now.items() if fact not in said.items())
        said = now
    if said.get("Software") != (software := _listed(contents.header.software)) and software:
        yield "Archive last written with", software
    if scenario := contents.scenario:
        target = scenario.target
        yield "Target", target.function or target.callable or quote(target.command)
        yield from _fingerprints(contents)
        yield "Seed of the tuning" if contents.stages else "Seed", str(scenario.tuning.seed)
        yield "Seeds of the runs", "in the table that frontrace export writes"
        if found := stored_comparison(contents):
            calls = Calls(scenario)
            for instance, made in found.made.items():
                seeds = ", ".join(str(run.seed) for run in made[found.sides[0].name])
                yield f"Validation seeds on {instance}", seeds
            for name, runs in next(iter(found.made.values())).items():
                values = calls.space.as_dict(contents.values_of(runs[0].configuration))
                given = (f"{key} = {value}" for key, value in values.items() if value is not None)
                yield f"Settings of {name}", ", ".join(given)
    yield from ((f"Imported {each.path}", each.digest) for each in contents.header.sources)


def _fingerprints(contents: Contents) -> Iterator[tuple[str, str]]:
    """Yield the target's files and packages, and one digest for all the instances' files."""
    instances = []
    for key, value in sorted(contents.header.fingerprints.items()):
        owner, _, label = key.rpartition("\t")
        if not label or value in ("", WRITTEN):
            continue
        digest = value.partition(" ")[0].rpartition(":")[2]
        if owner in contents.instances and owner:
            instances.append(digest)
        elif label.startswith("the package "):
            yield f"Version of {label}", value
        else:
            yield f"{'Digest' if owner else 'SHA-256'} of {label}", digest
    if instances:
        digest = hashlib.sha256("".join(instances).encode()).hexdigest()
        yield f"Digest of {len(instances):,} instance files", digest


def _listed(software: dict[str, str]) -> str:
    return ", ".join(f"{name} {number}" for name, number in software.items())
