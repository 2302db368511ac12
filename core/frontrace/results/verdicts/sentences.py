"""The gain and the price against one rival, in words."""

from dataclasses import dataclass
from math import inf, isfinite
from statistics import fmean

import numpy as np

from frontrace.metrics import LEVEL, paired_gain
from frontrace.quantities import readable
from frontrace.results.indicator_costs import IndicatorCosts
from frontrace.results.measure import REGRET, measure_of
from frontrace.results.trade_offs import has_trade_off
from frontrace.results.verdicts.places import Gauge, Place
from frontrace.results.verdicts.readings import Reading, reading, share_interval
from frontrace.results.verdicts.sides import Field, Side
from frontrace.storage import Run

_SURE = f"{1 - LEVEL:.0%} interval"
_EXTREME = "at the extreme"
_UNKNOWN = "too few runs to tell"
_UNCLEAR = "none beyond noise"
_TOO_FEW = "too few runs to tell this from noise"


@dataclass(frozen=True, slots=True)
class Claim:
    """A sentence. `sign` is 1 or -1 if it finds the winner better or worse beyond noise.

    `brief` is a clause that says the same, to follow the sentence on another rival. `gist` is a
    few words to read at a glance, above the sentence.
    """

    text: str
    sign: int = 0
    brief: str = ""
    gist: str = ""


def front_gain(gauge: Gauge, rival: Side, place: Place, lead: int) -> Claim:
    """Return the reading at a place, and the `lead` overall too if that points another way."""
    found = reading(gauge, rival, place, gauge.field.comparisons)
    if lead and lead != found.sign:
        said = capitalised(_said(gauge, rival, found))
        overall, margin = _overall(gauge.field, rival)
        brief = f"{gauge.field.winner.title} is {margin} overall"
        gist = "better overall, but not clearly at one place" if lead > 0 else "worse overall"
        return Claim(f"{overall} {said}", min(lead, found.sign), brief, gist)
    opening = {1: "", 0: "No clear gain: " * found.tested, -1: "No gain: "}[found.sign]
    brief = ""
    if isfinite(found.gain) and (found.instances[1:] or found.after < inf):
        step = None if found.instances[1:] else _step(found.gain, found.low, found.high)
        margin = _margin(found.low, found.high, found.sign, step)
        there = where(gauge, place, found.instances)
        brief = f"{gauge.axes[place.read].name} is {margin} {there}" * found.tested
    gist = _gist(gauge, found) if found.sign else _UNCLEAR if found.tested else _UNKNOWN
    return Claim(capitalised(opening + _said(gauge, rival, found)), found.sign, brief, gist)


def front_price(gauge: Gauge, rivals: list[Side], gain: Claim, asked: Place) -> Claim:
    """Return the worst that the fixed places show. Their intervals hold all at once."""
    places = [place for place in gauge.outposts() if place != asked]
    count = len(places) * gauge.field.comparisons

    def merit(each: tuple[Side, Reading]) -> tuple[int, float]:
        found = each[1]
        widths = np.ptp(gauge.range(found.instances[0]), axis=0)
        return found.sign, found.gain / (
            1 if found.instances[1:] else widths[found.place.read] or 1
        )

    readings = [(side, reading(gauge, side, place, count)) for side in rivals for place in places]
    rival, found = min(readings, key=merit)
    opening = {
        1: "No price was found: even ",
        0: "No clear price: " if found.tested else "The price is unknown: ",
        -1: "In return, " if gain.sign > 0 else "",
    }[found.sign]
    brief = {1: "no price was found", 0: "no price is beyond noise" * found.tested}
    if found.sign < 0:
        there = where(gauge, found.place, found.instances)
        brief[-1] = f"the price is {_gist(gauge, found, f' {there}')}"
    gist = {1: "none found", 0: _UNCLEAR if found.tested else _UNKNOWN}.get(found.sign)
    text = capitalised(opening + _said(gauge, rival, found))
    return Claim(
        text,
        found.sign,
        brief[found.sign],
        gist or _gist(gauge, found, " elsewhere" * (gain.sign > 0)),
    )


def _gist(gauge: Gauge, found: Reading, there: str = "") -> str:
    """Word a reading that is beyond noise. `there` names its place, unless that is the extreme."""
    if where(gauge, found.place, found.instances) == _EXTREME:
        there = f" {_EXTREME}"
    several = bool(found.instances[1:])
    if not isfinite(found.gain) or (not several and found.after == inf):
        return f"{'more' if found.sign > 0 else 'fewer'} runs finding anything{there}"
    step = None if several else _step(found.gain, found.low, found.high)
    unit = " of its range" * (several and not found.relative)
    margin = _margin(found.low, found.high, found.sign, step, unit)
    return _glance(gauge.axes[found.place.read].name, margin) + there


def _glance(name: str, margin: str) -> str:
    return f"{name} {margin.removesuffix(f' ({_SURE})')}"


def _overall(field: Field, rival: Side) -> tuple[str, str]:
    """Give a sentence on the lead by the measure in force, and its margin alone."""
    gain, name = field.gain(rival, field.winner), measure_of(field.contents).name
    if name == REGRET:
        margin = _margin(gain.low, gain.high, gain.sign, unit=" of the objectives' range")
        stated = field.contents.scoring.in_force().statement
        steep = " with a steep penalty past your limits," * bool(stated and stated.limits)
        return f"Over all that you seem to want,{steep} {field.winner.title} is {margin}.", margin
    margin = _margin(gain.low, gain.high, gain.sign, _step(gain.mean, gain.low, gain.high))
    return f"Overall, in {name}, {field.winner.title} is {margin}.", f"{margin} in {name}"


def cost_gain(field: Field, rival: Side, lead: int) -> Claim:
    """Compare mean costs, which is what was tuned, penalties included."""
    measure, gain = measure_of(field.contents), field.gain(rival, field.winner)
    after = fmean(field.cost[new] for _, new in _pairs(field, rival))
    if len(field.shared(rival)) == 1:
        after = fmean(field.cost[r] for r in field.winner.by_instance[field.shared(rival)[0]])
    before = after + gain.mean
    step = _step(gain.mean, gain.low, gain.high)
    said = (
        f"mean {measure.name}{_whose(field)} is {readable(measure.shown(after), step)}, against "
        f"{readable(measure.shown(before), step)} for {rival.title}"
    )
    if gain.sign != lead:
        text = f"No clear gain: {said}, which among so many comparisons could be luck."
        return Claim(text, gist=_UNCLEAR)
    if lead and before * after > 0:
        said += (
            f", or {_percent(abs(gain.mean / before))} {'less' if _falls(field, lead) else 'more'}"
        )
    opening = {1: "", 0: "No clear gain: " * isfinite(gain.high), -1: "No gain: "}[lead]
    margin = _margin(gain.low, gain.high, lead, step)
    gist = _glance(f"mean {measure.name}", margin) if lead else _UNCLEAR if opening else _UNKNOWN
    return Claim(capitalised(f"{opening}{said}: {margin}."), lead, gist=gist)


def cost_price(field: Field, rival: Side) -> Claim:
    """Name another indicator that suffers, or else say how often the rival's run is better."""
    pairs = _pairs(field, rival)
    if has_trade_off(field.contents) and (claim := _indicator_price(field, rival, pairs)):
        return claim
    lost = sum(field.cost[old] < field.cost[new] for old, new in pairs)
    low, high = share_interval(lost, len(pairs))
    runs = "runs on the same instance and seed" if field.is_paired(rival) else "pairs of runs"
    who = field.winner.title
    opening = "No price was found: " if not lost else "Run by run, "
    return Claim(
        f"{opening}{who} does worse than {rival.title} in {lost or 'none'} of "
        f"{len(pairs):,} {runs} ({_SURE} {low:.0%} to {high:.0%}).",
        -(low > 0.5),
        gist=f"worse in {lost:,} of {len(pairs):,} runs" if lost else "none found",
    )


def _indicator_price(field: Field, rival: Side, pairs: list[tuple[Run, Run]]) -> Claim | None:
    costs = IndicatorCosts(field.contents)
    old, new = np.transpose([list(map(costs.values, pair)) for pair in pairs], (1, 2, 0))
    gains = list(map(paired_gain, old, new))
    k = min(range(len(gains)), key=lambda k: (gains[k].sign, gains[k].p_value))
    gain = gains[k]
    if gain.sign >= 0 or gain.p_value * len(gains) * field.comparisons >= LEVEL:
        return None
    step = _step(gain.mean, gain.low, gain.high)
    after, before = (readable(side[k].mean(), step) for side in (new, old))
    margin = _margin(gain.low, gain.high, -1, step)
    said = f"Mean {costs.labels[k]}{_whose(field)} is {after}, against {before} for {rival.title}"
    return Claim(f"{said}: {margin}.", -1, gist=_glance(f"mean {costs.labels[k]}", margin))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def where(gauge: Gauge, place: Place, instances: tuple[int, ...]) -> str:
    """Return the words for a place, such as "with spread at most 10,000"."""
    limits, axes, several = gauge.limits(place, instances[0]), gauge.axes, len(instances) > 1
    held = np.flatnonzero(limits < inf).tolist()
    if gauge.over_time:
        if not held:
            return "at the end"
        return (
            f"after {place.shares[0]:.0%} of the time"
            if several
            else f"by time {_exact(limits[0])}"
        )
    if not held:
        return _EXTREME

    def limit(k: int) -> str:
        name, sign, word = axes[k].name, gauge.signs[k], "least" if axes[k].maximise else "most"
        if several:
            return f"{name} in the best {place.shares[k]:.0%} of its range"
        ends = sorted({limits[k] * sign, (place.tightest or limits)[k] * sign})
        return f"{name} {'limited to' if ends[1:] else f'at {word}'} {'–'.join(map(_exact, ends))}"

    return f"with {' and '.join(map(limit, held))}"


def _said(gauge: Gauge, rival: Side, found: Reading) -> str:
    field, read = gauge.field, found.place.read
    name, sign = gauge.axes[read].name, float(gauge.signs[read])
    place = where(gauge, found.place, found.instances)
    verb = "averages" if found.place.tightest else "is"
    if place == _EXTREME:
        name = f"best {name}"
    start = f"{place}, a typical run's {name} {verb}"
    if field.imported:
        start = f"{place}, the typical {name} of {field.winner.title} {verb}"
    missed = not isfinite(found.gain) or (not found.instances[1:] and found.after == inf)
    step = _step(found.gain, found.low, found.high)
    if missed:
        (theirs, tried), (ours, runs) = found.met
        value = "finds nothing" if found.gain <= 0 else "gets there"
        if isfinite(found.after):
            value = f"reaches {name} {readable(found.after * sign)}"
        shares = ("{:.0%} to {:.0%}".format(*share_interval(*met)) for met in found.met[::-1])
        return (
            f"{place}, a typical run{_whose(field)} {value}: {ours:,} of {runs:,} runs find "
            f"something, against {theirs:,} of {tried:,} for {rival.title} "
            f"({_SURE}s {' and '.join(shares)})."
        )
    if not found.instances[1:]:
        after, before = (readable(value * sign, step) for value in (found.after, found.before))
        margin = _margin(found.low, found.high, found.sign, step)
        return f"{start} {after}, against {before} for {rival.title}: {margin}."
    size = _percent(abs(found.gain)) + ("" if found.relative else " of its range")
    margin = _margin(found.low, found.high, found.sign)
    doubt = f": {margin}"
    if found.sign and isfinite(found.high - found.low):
        ends = map(_percent, sorted(map(abs, (found.low, found.high))))
        doubt = f" ({_SURE} {' to '.join(ends)})"
    word, count = "worse" if found.gain < 0 else "better", len(found.instances)
    return f"{start} {size} {word} than with {rival.title}, over {count:,} instances{doubt}."


def _margin(low: float, high: float, sign: int, step: float | None = None, unit: str = "") -> str:
    """Word an interval of gains: in units to a `step`, or else in per cent."""

    def size(value: float) -> str:
        return _percent(abs(value)) if step is None else readable(abs(value), step)

    def end(value: float) -> str:
        word = "worse" if value < 0 else "better"
        return f"{size(value) if isfinite(value) else 'far'} {word}" if value else "equal"

    if (low, high) == (-inf, inf):
        return _TOO_FEW
    if not sign:
        return (
            f"{'no different' if low == high == 0 else f'from {end(high)} to {end(low)}'} ({_SURE})"
        )
    near, far = (low, high) if sign > 0 else (high, low)
    word = "better" if sign > 0 else "worse"
    if not isfinite(near):
        return f"{word} beyond noise"
    sizes = " to ".join(dict.fromkeys(map(size, (near, far))))
    return f"{word} by {sizes if isfinite(far) else f'at least {size(near)}'}{unit} ({_SURE})"


def _pairs(field: Field, rival: Side) -> list[tuple[Run, Run]]:
    both = ((rival.by_instance[k], field.winner.by_instance[k]) for k in field.shared(rival))
    return [pair for old, new in both for pair in zip(old, new, strict=False)]


def _falls(field: Field, lead: int) -> bool:
    return (lead > 0) != measure_of(field.contents).maximise


def _whose(field: Field) -> str:
    return f" of {field.winner.title}" * field.imported


def _step(gain: float, low: float, high: float) -> float:
    """Return the difference that written numbers should show."""
    return next(
        (size for size in (max(high - low, abs(gain) / 100), abs(gain)) if 0 < size < inf), 0.0
    )


def _exact(value: float) -> str:
    return readable(float(value), abs(value) * 1e-9)


def _percent(share: float) -> str:
    return f"{readable(100 * share, min(100 * share, 10))}%"
