import lzma

import pytest

from frontrace.errors import InputError
from frontrace.text import read_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text", ["", "’\t±\r\n", "São;coût;€\n1,5;2\n", "a" * 100_000 + "é"], ids=len
)
def test_text_comes_back_unchanged(tmp_path, caplog, text, encoding):
    (tmp_path / "a").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "a") == text
    assert not caplog.records


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x81", "not a text file"),
        ("a.xz", b"1 2\n", "damaged"),
        ("a.xz", lzma.compress(b"1" * (2**20 + 1)), "limit of 1 MB"),
    ],
    ids=["binary", "damaged", "large"],
)
def test_what_is_not_text_is_refused(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_text(tmp_path / name, limit=2**20)
