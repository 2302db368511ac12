from .catalogue import NAMES as NAMES
from .catalogue import SOLVERS as SOLVERS
from .chart import save_chart as save_chart
from .scores import Summary as Summary
from .scores import run_benchmark as run_benchmark
