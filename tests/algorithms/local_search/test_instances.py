import numpy as np
import pytest

from frontrace.algorithms.local_search.flow_shop import (
    correlated_times,
    format_taillard,
    read_taillard,
    taillard_times,
)
from frontrace.algorithms.local_search.problems import load_problem
from frontrace.algorithms.local_search.tsp import (
    clustered_cities,
    format_tsplib,
    read_tsplib,
    uniform_cities,
)
from frontrace.errors import InputError

SHOP = "jobs, machines :\n3 2 99\nprocessing times :\n1 2 3\n4 5 6\n"
SQUARE = format_tsplib("square", np.array([[0, 0], [0, 1.5], [2, 1.5], [2, 0]]))


def saved(folder, name, text, encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


def test_the_generator_gives_taillards_instances(data):
    paths = sorted((data / "instances" / "pfsp").glob("*.fsp"))
    assert len(paths) == 30
    for path in paths:
        jobs, machines, seed = map(int, path.read_text().splitlines()[1].split()[:3])
        assert np.array_equal(read_taillard(path), taillard_times(jobs, machines, seed))


def test_generated_instances_survive_a_file(tmp_path):
    times, places = taillard_times(7, 3, 1), clustered_cities(9, 1) + 0.25
    assert np.array_equal(read_taillard(saved(tmp_path, "a", format_taillard(times))), times)
    assert np.array_equal(read_tsplib(saved(tmp_path, "b", format_tsplib("b", places))), [places])


@pytest.mark.parametrize(("by", "axis"), [("job", 1), ("machine", 0)])
def test_correlated_times_differ_between_groups_only(by, axis):
    times = correlated_times(60, 60, 1, by)
    assert 1 <= times.min() < times.max() <= 99
    assert times.mean(axis).std() > 4 * times.mean(1 - axis).std()


def test_clustered_cities_have_nearer_neighbours():
    def nearest(places):
        return np.sort(np.linalg.norm(places[:, None] - places, axis=2))[:, 1].mean()

    uniform = uniform_cities(300, 1)
    assert 0 <= uniform.min() < uniform.max() <= 3163
    assert nearest(clustered_cities(300, 1)) < 0.7 * nearest(uniform)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_files_as_people_save_them(tmp_path, encoding):
    shop = "My shop\n\n" + SHOP.replace(" ", "\t").replace("\n", "\r\n\r\n")
    assert read_taillard(saved(tmp_path, "a", shop, encoding)).tolist() == [[1, 4], [2, 5], [3, 6]]
    square = "My map\n" + SQUARE.lower().replace(".", ",").replace(":", " :").replace("eof", "")
    assert read_tsplib(saved(tmp_path, "b", square, encoding))[0][2].tolist() == [2, 1.5]


def test_two_maps_come_from_two_files_or_one(tmp_path):
    texts = [format_tsplib("map", uniform_cities(6, seed)) for seed in (1, 2)]
    a, b = saved(tmp_path, "map a.tsp", texts[0]), saved(tmp_path, "map b.TSP", texts[1])
    joined = saved(tmp_path, "both.tsp", "".join(texts))
    assert np.array_equal(load_problem(f"{a} {b}").data, load_problem(str(joined)).data)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", "", "line 1: a Taillard file starts"),
        ("a.txt", "99999 2", "2 to 2,000"),
        ("a.txt", SHOP.replace("5", "-5"), "line 5: '-5' is not a whole number"),
        ("a.txt", SHOP.replace(" 6", ""), "line 5: found 2 times for 3 jobs"),
        ("a.txt", SHOP.replace("4 5 6", ""), "1 rows for 2 machines"),
        ("a.txt", SHOP * 2, "line 6: a second instance"),
        ("a.tsp", SHOP, "no NODE_COORD_SECTION"),
        ("a.tsp", SQUARE, "found 4 cities, but two objectives"),
        ("a.tsp", SQUARE + format_tsplib("b", uniform_cities(5, 1)), "found 4 and 5 cities"),
        ("a.tsp", SQUARE.replace("EUC_2D", "GEO"), "line 4: distances of type 'GEO'"),
        ("a.tsp", SQUARE.replace("4 2 0\n", ""), "3 cities follow, and DIMENSION is '4'"),
        ("a.tsp", SQUARE.replace("4 2 0", "3 2 0"), "line 9: city 3 is listed twice"),
        ("a.tsp", SQUARE.replace("4 2 0", "4 2 nan"), "line 9: found '4 2 nan'"),
        ("a.tsp", SQUARE.replace("4 2 0", "4 2,500 0"), "line 9: found '4 2,500 0'"),
    ],
)
def test_a_bad_file_is_explained(tmp_path, name, text, message):
    with pytest.raises(InputError, match=message):
        load_problem(str(saved(tmp_path, name, text)))
