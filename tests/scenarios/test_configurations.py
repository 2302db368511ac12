import pytest

from frontrace.errors import InputError
from frontrace.scenarios.configurations import read_configurations
from frontrace.spaces.parameter_file import read_parameters


@pytest.fixture
def read(project):
    def read(text):
        (project / "first.txt").write_text(text)
        space = read_parameters(project / "parameters.txt")
        return read_configurations(project / "first.txt", space)[0]

    return read


@pytest.mark.parametrize(
    "text",
    [
        'kind size rate\ny 2 0.5\n"two words" NA 1\n',
        "# Mine\n\n  rate\t\tkind size\n1 0.50001 'y' 2 # good\n2 1e0 'two words' <NA>\n",
        '.ID. kind size rate .PARENT.\n4 y 2.0 0.5 NA\n7 "two words" NA 1 4\n',
        "kind\tsize\trate\ny\t2\t0.5\ntwo words\t\t1\n",
        '"","kind","size","rate"\n"1","y",2,0.5\n"2","two words",NA,1\n',
        "Best kind of 2024;;\n;;\nKIND;Size;rate;\ny;2;0,5;\ntwo words;;1;\n",
    ],
)
def test_tables_as_people_write_them(read, text):
    assert read(text) == [
        {"kind": "y", "size": 2, "rate": 0.5},
        {"kind": "two words", "size": None, "rate": 1.0},
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("kind size rat\nx NA 1", "line 1: .*Did you mean 'rate'"),
        ("x NA 1\ny 2 1", "line 1: .*Head each column"),
        ("kind rate rate\nx 1 1", "line 1: two columns"),
        ("kind size rate\nx 1", "line 2: 2 values under 3"),
        ("kind size rate\n", "no configurations"),
        ("kind rate\ny 1", "line 2: size is active"),
        ("kind size rate\nx 3 1", "line 2: size is inactive"),
        ("kind size rate\ny 1,000 1", "line 2: size cannot be '1,000'"),
        ("kind size rate\nx NA 1\nx NA 1.0", "line 3: .*repeats line 2"),
        ("rate kind\n0.5 x\n0.7 0.2 x", "line 3: 3 values under 2"),
    ],
)
def test_faults_name_the_line(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
