"""The Decide page."""

from frontrace_app.window.views.results.summary import Summary


class DecideView(Summary):
    pass
