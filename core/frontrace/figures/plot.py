"""Any figure value."""

from typing import Literal

from frontrace.figures.boxes import BoxPlot
from frontrace.figures.chart import Chart
from frontrace.figures.diagrams import Diagram
from frontrace.figures.picture import Picture

Plot = Picture | Chart | BoxPlot | Diagram

Width = Literal["one-column", "two-column"] | None
"""How much of a two-column page a figure spans. None leaves it to the figure."""
