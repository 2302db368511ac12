"""The bi-objective quadratic assignment problem (bQAP) of Knowles and Corne 2003."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.random import Generator

from frontrace.arrays import Floats, Integers
from frontrace.errors import InputError
from frontrace.text import read_text

_HEADER = re.compile(r"\D*(\d{1,9})\D+(\d{1,9})\b")
_WHOLE = re.compile(r"[-+]?[0-9]{1,15}(\.0{1,2})?")


@dataclass(frozen=True, slots=True, eq=False)
class Instance:
    """Where to put n facilities, so that two kinds of flow travel the least distance.

    Attributes
    ----------
    distances
        Shape (n, n), between locations.
    flows
        Shape (2, n, n), between facilities. No matrix needs to be symmetric.
    """

    distances: Floats
    flows: Floats

    @property
    def size(self) -> int:
        return len(self.distances)

    def costs(self, locations: Integers) -> Floats:
        """Return both minimised objectives, given the 0-based location of each facility."""
        travelled = self.flows * self.distances[np.ix_(locations, locations)]
        return np.asarray(travelled.sum(axis=(1, 2)))


def read_instance(path: Path) -> Instance:
    """Read a header line giving n and the objective count, then distances and two flow matrices."""
    lines = [
        (number, line.strip())
        for number, line in enumerate(read_text(path).splitlines(), start=1)
        if line.strip() and not line.lstrip().startswith("#")
    ]
    number, first = lines[0] if lines else (1, "")
    header = _HEADER.match(first)
    if header is None or int(header[1]) < 2 or int(header[2]) != 2:
        problem = (
            f"found '{first[:60]}', but a bQAP file starts with its size (2 or more) and its two "
            "objectives, as in 'facilities: 30 objectives: 2'."
        )
        raise InputError.at(path, number, problem)
    size = int(header[1])
    values = []
    for number, line in lines[1:]:
        for word in line.split():
            if not _WHOLE.fullmatch(word):
                problem = f"'{word[:30]}' is not a whole number. Write digits only."
                raise InputError.at(path, number, problem)
            values.append(float(word))
    if len(values) != 3 * size**2:
        problem = (
            f"holds {len(values):,} numbers, but three {size}×{size} matrices need "
            f"{3 * size**2:,}. Check the size in the header, and that the file is complete."
        )
        raise InputError.at(path, None, problem)
    matrices = np.array(values).reshape(3, size, size)
    return Instance(matrices[0], matrices[1:])


def format_instance(instance: Instance) -> str:
    """Return the text of a file that `read_instance` reads."""
    blocks = [
        "\n".join(" ".join(f"{value:3.0f}" for value in row) for row in matrix)
        for matrix in (instance.distances, *instance.flows)
    ]
    return f"facilities: {instance.size} objectives: 2\n" + "\n\n".join(blocks) + "\n"


def uniform_instance(size: int, correlation: float, seed: int) -> Instance:
    """Draw distances and flows uniformly from 1..100.

    Parameters
    ----------
    correlation
        Between the flows, in [-1, 1]. It is Knowles's parameter, not Pearson's coefficient.
    """
    rng = _generator(size, correlation, seed)
    pairs = size * (size - 1) // 2
    distances, first = rng.random(pairs), rng.random(pairs)
    draws = np.array([distances, first, _partners(first, correlation, rng)])
    matrices = _symmetric(1 + np.floor(100 * draws), size)
    return Instance(matrices[0], matrices[1:])


def real_like_instance(
    size: int,
    correlation: float,
    seed: int,
    *,
    exponents: tuple[float, float] = (-5, 5),
    overlap: float = 1,
    radius: float = 0,
    cluster_size: int = 1,
    cluster_radius: float = 100,
) -> Instance:
    """Draw clustered locations, and sparse flows that span several orders of magnitude.

    Parameters
    ----------
    exponents
        Knowles's A and B: a flow is ⌊10^x⌋, with x uniform between them.
    overlap
        The share of pairs whose second flow follows the first. The others avoid it.
    radius, cluster_size, cluster_radius
        Knowles's M, K and m: the largest distance of a cluster from the origin, its most members,
        and the largest distance of a member from its centre.
    """
    rng = _generator(size, correlation, seed)
    pairs = size * (size - 1) // 2
    low, high = exponents
    draws = rng.random(pairs)
    first, following = np.floor(
        10 ** (low + (high - low) * np.array([draws, _partners(draws, correlation, rng)]))
    )
    avoiding = np.where(first == 0, np.floor(10 ** (high * rng.random(pairs))), 0)
    second = np.where(rng.random(pairs) < overlap, following, avoiding)

    members = rng.integers(1, cluster_size, size, endpoint=True)
    centres = np.repeat(_scatter(size, radius, rng), members, axis=0)[:size]
    places = np.trunc(centres + _scatter(size, cluster_radius, rng))
    distances = np.floor(np.linalg.norm(places[:, None] - places, axis=2))
    return Instance(distances, _symmetric(np.array([first, second]), size))


def _generator(size: int, correlation: float, seed: int) -> Generator:
    if size < 2 or not -1 <= correlation <= 1:
        raise InputError(
            f"Cannot generate {size} facilities with correlation {correlation}. "
            "Give 2 or more facilities and a correlation from -1 to 1."
        )
    return np.random.default_rng(seed)


def _partners(draws: Floats, correlation: float, rng: Generator) -> Floats:
    """Return a value in [0, 1) for each draw: near it, or near its mirror image."""
    if correlation == 0:
        return rng.random(len(draws))
    partners = draws.copy()
    spread = 1 - math.sqrt(abs(correlation))
    waiting = np.arange(len(draws) if spread else 0)
    while len(waiting):  # A normal distribution around each draw, cut off at 0 and 1.
        partners[waiting] = rng.normal(draws[waiting], spread)
        waiting = waiting[(partners[waiting] < 0) | (partners[waiting] >= 1)]
    return partners if correlation > 0 else 1 - partners


def _scatter(count: int, radius: float, rng: Generator) -> Floats:
    angles = rng.uniform(0, 2 * math.pi, count)
    lengths = np.floor(radius * rng.random(count))
    return np.column_stack([lengths * np.cos(angles), lengths * np.sin(angles)])


def _symmetric(triangles: Floats, size: int) -> Floats:
    matrices = np.zeros((len(triangles), size, size))
    rows, columns = np.triu_indices(size, 1)
    matrices[:, rows, columns] = matrices[:, columns, rows] = triangles
    return matrices
