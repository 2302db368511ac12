"""Cities in the plane: TSPLIB files and generators. A map is coordinates, of shape (cities, 2)."""

import re
from pathlib import Path

import numpy as np

from frontrace.arrays import Floats
from frontrace.errors import InputError
from frontrace.formats import parse_number
from frontrace.text import read_text

MAX_CITIES = 5000
_MAX_COORDINATE = 10**8
_SIDE = 3163
_KEYWORD = re.compile(r"\s*([A-Za-z_]*)[\s:]*(.*)")

_Cities = dict[float, list[float]]


def read_tsplib(path: Path) -> list[Floats]:
    """Read each `EUC_2D` problem in a file, with its cities in the order of their numbers."""
    sections: list[tuple[int, str, _Cities]] = []
    dimension = ""
    cities: _Cities | None = None
    for number, line in enumerate(read_text(path).splitlines(), start=1):
        line = line.partition("#")[0].strip()
        keyword, value = _KEYWORD.findall(line.upper())[0]
        if not keyword:
            if line and cities is not None:
                _add_city(cities, line, path, number)
            continue
        cities = None
        if keyword == "DIMENSION":
            dimension = value
        elif keyword == "EDGE_WEIGHT_TYPE" and value != "EUC_2D":
            problem = f"distances of type '{value[:30]}' are not supported. Use an EUC_2D problem."
            raise InputError.at(path, number, problem)
        elif keyword == "NODE_COORD_SECTION":
            cities = {}
            sections.append((number, dimension, cities))
    if not sections:
        raise InputError.at(path, None, "there is no NODE_COORD_SECTION. Give a TSPLIB file.")
    for number, dimension, found in sections:
        if parse_number(dimension, ".") != len(found) or len(found) < 4:
            problem = (
                f"{len(found)} cities follow, and DIMENSION is '{dimension[:30]}'. "
                "Make them agree, with at least 4 cities."
            )
            raise InputError.at(path, number, problem)
    return [np.array([found[city] for city in sorted(found)]) for _, _, found in sections]


def format_tsplib(name: str, places: Floats) -> str:
    """Return the text of a TSPLIB file."""
    rows = "".join(f"{k} {x:.15g} {y:.15g}\n" for k, (x, y) in enumerate(places, start=1))
    header = f"NAME: {name}\nTYPE: TSP\nDIMENSION: {len(places)}\nEDGE_WEIGHT_TYPE: EUC_2D\n"
    return f"{header}NODE_COORD_SECTION\n{rows}EOF\n"


def uniform_cities(cities: int, seed: int) -> Floats:
    """Draw whole coordinates uniformly from 0..3163."""
    if not 4 <= cities <= MAX_CITIES:
        raise InputError(f"Cannot generate {cities} cities. Give 4 to {MAX_CITIES:,}.")
    return np.random.default_rng(seed).integers(0, _SIDE, (cities, 2), endpoint=True).astype(float)


def clustered_cities(cities: int, seed: int, clusters: int = 5) -> Floats:
    """Scatter cities normally around uniform centres, with a deviation of 3163 / √cities."""
    if not 1 <= clusters <= cities:
        raise InputError(f"Cannot put {cities} cities in {clusters} clusters. Give 1 to {cities}.")
    centres = uniform_cities(cities, seed)[:clusters]
    rng = np.random.default_rng([seed, 1])
    return np.rint(rng.normal(rng.choice(centres, cities), _SIDE / cities**0.5))


def _add_city(cities: _Cities, line: str, path: Path, number: int) -> None:
    words = line.replace(";", " ").split()
    # TSPLIB does not group thousands, so a comma is a decimal mark unless it could be either.
    doubtful = re.search(r"(?<![0-9])[1-9][0-9]{0,2},[0-9]{3}\b", line)
    parsed = (parse_number(word.replace(",", "."), ".") for word in words)
    values = [value for value in parsed if value is not None and abs(value) <= _MAX_COORDINATE]
    if doubtful or not len(values) == len(words) == 3:
        problem = (
            f"found '{line[:60]}'. Write a city's number and two coordinates within ±10⁸, "
            "as in '7 1380.5 939'."
        )
    elif values[0] in cities:
        problem = f"city {words[0]} is listed twice. Number each city once."
    elif len(cities) == MAX_CITIES:
        problem = f"more than the limit of {MAX_CITIES:,} cities. Use a smaller problem."
    else:
        cities[values[0]] = values[1:]
        return
    raise InputError.at(path, number, problem)
