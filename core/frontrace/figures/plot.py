"""Any figure value."""

from frontrace.figures.boxes import BoxPlot
from frontrace.figures.chart import Chart
from frontrace.figures.diagrams import Diagram
from frontrace.figures.picture import Picture

Plot = Picture | Chart | BoxPlot | Diagram
