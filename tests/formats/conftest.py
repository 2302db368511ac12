import pytest

from frontrace.formats.options import ImportOptions
from frontrace.formats.reading import read_results


@pytest.fixture
def folder_of(tmp_path):
    """Write {name: text} into a folder, and read all that is there."""

    def folder_of(files, **options):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(content)
        return read_results([tmp_path], ImportOptions(**options))

    return folder_of
