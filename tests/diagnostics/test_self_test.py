import sys
from types import ModuleType

import numba
import pytest

from frontrace.errors import WorkError
from frontrace_app.diagnostics import self_test
from frontrace_app.diagnostics.versions import dependencies, diagnostics


def test_a_check_that_raises_is_a_finding():
    found = self_test.attempt("division", lambda: str(1 / 0))
    assert (found.passed, found.detail) == (False, "ZeroDivisionError: division by zero")


def test_a_kernel_that_nothing_runs_is_named(monkeypatch):
    module = ModuleType("frontrace.late")
    module.unused = numba.njit(lambda: 1)
    monkeypatch.setitem(sys.modules, module.__name__, module)
    with pytest.raises(WorkError, match="<lambda>"):
        self_test.check_kernels()


def test_diagnostics_name_what_runs_but_no_development_tool():
    assert f"numba {numba.__version__}" in diagnostics().splitlines()
    assert "pytest" not in dependencies()
