"""A configuration as the words of a command line."""

from collections.abc import Mapping, Sequence

from frontrace.spaces.parameter import Parameter, Value
from frontrace.spaces.words import format_number, joined, shell_words, split_words


class CommandLine:
    """Joins each switch to its value. Switches and levels are split into words only once."""

    def __init__(self, parameters: Sequence[Parameter]) -> None:
        self._parts = []
        for parameter in parameters:
            switch = parameter.switch
            levels = {level: split_words(joined(switch, level)) for level in parameter.levels}
            *leading, last = split_words(switch + "0")
            self._parts.append((parameter.name, switch, levels, leading, last[:-1]))
        # One switch may open a quote that a later one closes, to pass several values as one word.
        self._spanning = any(shell_words(each.switch + "0") is None for each in parameters)

    def words(self, configuration: Mapping[str, Value]) -> list[str]:
        """Return the words, leaving out parameters that are absent, None or NaN."""
        if self._spanning and (whole := shell_words(self._text(configuration))) is not None:
            return whole
        words: list[str] = []
        for name, switch, levels, leading, prefix in self._parts:
            value = configuration.get(name)
            if isinstance(value, str):
                words += levels.get(value) or split_words(joined(switch, value))
            elif value is not None and value == value:
                words += leading
                words.append(prefix + format_number(value))
        return words

    def _text(self, configuration: Mapping[str, Value]) -> str:
        return " ".join(
            joined(switch, value if isinstance(value, str) else format_number(value))
            for name, switch, *_ in self._parts
            if (value := configuration.get(name)) is not None and value == value
        )
