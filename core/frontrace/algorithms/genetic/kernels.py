"""The compiled (μ+λ) GA, and the functions that it maximises.

A string is a row of words. Each holds `WORD` bits, so that no block of three or four bits lies in
two words. A string's value is a whole number, which keeps ties exact.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import intrinsic

from frontrace.arrays import Floats, Integers
from frontrace.compiled import inlined, kernel

WORD = 60
ONES, LEADING, TERMS, LABS = range(4)
PLAIN, NEUTRAL, EPISTATIC = range(3)
# The places in `Population.state`.
RANDOM, SPENT, GENERATIONS, WORST, ALIKE, BEST, FOUND = range(7)

_FULL = 2**WORD - 1
_NIBBLES = _FULL // 15
_GENERATIONS_PER_EVALUATION = 100
_LOWEST = -(2**63) + 1


class Problem(NamedTuple):
    """A function of bit strings.

    Attributes
    ----------
    kind
        ONES and LEADING recode the string by `layer`, count its ones within the first mask, all or
        up to a zero, and look the count up in `table`. TERMS adds to `zero` the `weights` of the
        ones, and for each mask the entry of `table` at its offset plus the ones within it.
        LABS is minus the energy of the autocorrelations.
    starts, terms
        The masks that hold bit k are `terms[starts[k]:starts[k + 1]]`.
    """

    kind: int
    layer: int
    size: int
    zero: int
    masks: Integers
    table: Integers
    offsets: Integers
    weights: Integers
    starts: Integers
    terms: Integers


class Rules(NamedTuple):
    """A configuration, and when to stop. `flips[k]` is the chance of at most k + 1 flips."""

    mu: int
    children: int
    crossover: float
    flips: Floats
    evaluations: int
    goal: int


class Population(NamedTuple):
    """A run, which can pause between generations.

    Attributes
    ----------
    strings
        After the parents' and children's rows come the best string so far and one of zeros.
    parents
        A ring of rows, from the worst at `state[WORST]`. Of equals, the oldest comes first.
    spare
        The rows for children.
    found
        The evaluation and the value of the last call's `state[FOUND]` improvements.
    """

    strings: Integers
    values: Integers
    parents: Integers
    spare: Integers
    state: Integers
    found: Integers


@kernel
def begin(problem: Problem, rules: Rules, seed: int, room: int) -> Population:
    """Return a run that has yet to start, and pauses after about `room` improvements."""
    rows, ring = rules.mu + rules.children, 2
    while ring <= rules.mu:
        ring *= 2
    strings = np.zeros((rows + 2, (problem.size + WORD - 1) // WORD), np.int64)
    values, state = np.full(rows + 2, problem.zero), np.zeros(FOUND + 1, np.int64)
    state[RANDOM], state[BEST] = seed, _LOWEST
    found = np.empty((room + rows, 2), np.int64)
    return Population(strings, values, np.arange(ring), np.arange(rules.mu, rows), state, found)


@kernel
def advance(problem: Problem, rules: Rules, run: Population, until: int) -> bool:
    """Make whole generations until `until` evaluations are spent. Return whether the run ended."""
    if run.strings.shape[1] == 2:  # The same, with its loops unrolled for the usual sizes.
        return _advance(problem, rules, run, until, np.int64(2))  # type: ignore[arg-type]
    return _advance(problem, rules, run, until, run.strings.shape[1])


@inlined
def _advance(problem: Problem, rules: Rules, run: Population, until: int, words: int) -> bool:
    kind, layer, size, _, masks, table, offsets, weights, starts, terms = problem
    mu, children, crossover, flips, evaluations, goal = rules
    strings, values, parents, spare, state, found = run
    ring, zeros = len(parents) - 1, len(strings) - 1
    random, spent, generation = state[RANDOM], state[SPENT], state[GENERATIONS]
    worst, alike, best, count = state[WORST], state[ALIKE], state[BEST], 0
    coin, correlations = int(crossover * 2.0**WORD), np.empty(words * 64, np.int64)
    ended, per_log = False, 1 / np.log(min(max(crossover, 0.5), 1 - 1e-16))
    while not ended and spent < until and count + mu + children <= len(found):
        kept, least = 0, values[parents[worst & ring]] if generation else _LOWEST
        mutant = -1
        if alike >= mu and 0.8 < crossover < 1:  # Clones change nothing: skip to the next mutant.
            random, bits = _draw(random)
            clones = int(min(np.log1p(-(bits >> 7) * 2.0 ** (7 - WORD)) * per_log, 1e15))
            idle, mutant = clones // max(children, 1), clones % max(children, 1)
            generation += idle
            if generation >= _GENERATIONS_PER_EVALUATION * evaluations:
                ended = True
                break
        for birth in range(max(mutant, 0), children if generation else mu):
            random, bits = _draw(random)
            crossing = generation > 0 and bits < coin and birth != mutant
            if crossing and alike >= mu and not kept:  # A clone would replace its own twin.
                continue
            child, twin = spare[kept] if generation else kept, -1
            random, bits = _draw(random)
            first = (bits >> 30) * mu >> 30
            parent = parents[worst + first & ring] if generation else zeros
            if crossing:
                second = (bits & 2**30 - 1) * (mu - 1) >> 30
                other = parents[worst + second + (second >= first) & ring]
                taken = left = 0
                for w in range(words):
                    random, bits = _draw(random)
                    differences = strings[parent, w] ^ strings[other, w]
                    strings[child, w] = strings[parent, w] ^ differences & bits
                    taken |= differences & bits
                    left |= differences & ~bits
                twin = parent if not taken else other if not left else -1
            elif generation:
                random = _mutate(strings, words, child, parent, size, flips, random)
            else:
                for w in range(words):
                    random, bits = _draw(random)
                    strings[child, w] = bits & _valid(size, w)
            if twin >= 0:
                value = values[twin]
            else:
                if kind == TERMS:
                    value = values[parent] + _change(
                        strings, words, child, parent, masks, table, offsets, weights, starts, terms
                    )
                elif kind == LABS:
                    value = -_energy(strings, words, child, size, correlations)
                else:
                    value = table[_count(strings, words, child, masks, layer, kind == LEADING)]
                spent += 1
                if value > best:
                    found[count, 0], found[count, 1] = spent, value
                    best, count = value, count + 1
                    for w in range(words):
                        strings[zeros - 1, w] = strings[child, w]
                if spent >= evaluations or value >= goal:
                    ended = True
                    break
            values[child] = value
            kept += value >= least
        for k in range(0 if ended else kept):  # Each moves behind all that are no better.
            if generation:
                child, place = spare[k], worst + mu
                if values[child] < values[parents[worst & ring]]:
                    continue
                unlike = 0
                for w in range(words):
                    unlike |= strings[child, w] ^ strings[parents[place - 1 & ring], w]
                alike = 0 if unlike else alike + 1
                spare[k] = parents[worst & ring]
                worst += 1
            else:
                child = place = k
            while place > worst and values[parents[place - 1 & ring]] > values[child]:
                parents[place & ring] = parents[place - 1 & ring]
                place -= 1
            parents[place & ring] = child
        generation += 1
        ended |= generation >= _GENERATIONS_PER_EVALUATION * evaluations
    state[RANDOM], state[SPENT], state[GENERATIONS] = random, spent, generation
    state[WORST], state[ALIKE], state[BEST], state[FOUND] = worst, alike, best, count
    return ended


@kernel
def hits(problem: Problem, rules: Rules, seeds: Integers, levels: Integers) -> Floats:
    """Return when the run of each seed first reached each of the rising levels, or ∞."""
    times = np.full((len(seeds), len(levels)), np.inf)
    for k in range(len(seeds)):
        run, reached, ended = begin(problem, rules, seeds[k], 256), 0, False
        while not ended:
            ended = advance(problem, rules, run, rules.evaluations)
            for row in range(run.state[FOUND]):
                while reached < len(levels) and run.found[row, 1] >= levels[reached]:
                    times[k, reached] = run.found[row, 0]
                    reached += 1
    return times


@inlined
def _mutate(
    strings: Integers, words: int, child: int, parent: int, size: int, flips: Floats, random: int
) -> int:
    """Copy a row and flip some distinct bits. Return the generator's state."""
    for w in range(words):
        strings[child, w] = strings[parent, w]
    random, bits = _draw(random)
    chance, made = (bits >> 7) * 2.0 ** (7 - WORD), 0
    while True:
        random, bits = _draw(random)
        w, bit = _locate((bits >> 20) * size >> 40)
        if (strings[child, w] ^ strings[parent, w]) & bit == 0:
            strings[child, w] ^= bit
            if chance < flips[made]:
                return random
            made += 1


@inlined
def _count(
    strings: Integers, words: int, row: int, masks: Integers, layer: int, leading: bool
) -> int:
    count, still = 0, -1
    for w in range(words):
        bits, mask = strings[row, w], masks[0, w]
        if layer == NEUTRAL:  # The first of three bits becomes their majority.
            bits = bits & bits >> 1 | (bits | bits >> 1) & bits >> 2
        elif layer == EPISTATIC:  # Each of four becomes the parity of all but the next.
            parities = (bits ^ bits >> 1 ^ bits >> 2 ^ bits >> 3) & _NIBBLES
            bits = parities * 15 ^ bits >> 1 & _NIBBLES * 7
        gaps = mask & ~bits if leading else 0
        count += _ones(bits & mask & still & (gaps & -gaps) - 1)
        still &= -(gaps == 0)
    return count


@inlined
def _change(
    strings: Integers,
    words: int,
    child: int,
    parent: int,
    masks: Integers,
    table: Integers,
    offsets: Integers,
    weights: Integers,
    starts: Integers,
    terms: Integers,
) -> int:
    """Return what a child gains over a parent, by undoing and redoing one flip after another."""
    change = 0
    for w in range(words):
        flipped = strings[child, w] ^ strings[parent, w]
        strings[child, w] ^= flipped
        while flipped:
            bit = flipped & -flipped
            flipped ^= bit
            k, step = w * WORD + _ones(bit - 1), -1 if strings[child, w] & bit else 1
            change += step * weights[k]
            for link in range(starts[k], starts[k + 1]):
                term = terms[link]
                at = offsets[term]
                for v in range(words):  # Later words are still to be flipped.
                    at += _ones(strings[child if v <= w else parent, v] & masks[term, v])
                change += table[at + step] - table[at]
            strings[child, w] ^= bit
    return change


@inlined
def _energy(strings: Integers, words: int, row: int, size: int, correlations: Integers) -> int:
    """Return the sum of the squared autocorrelations, working on a word's shifts together."""
    energy = 0
    for gap in range(words):
        for shift in range(64):
            correlations[shift] = size - gap * WORD - shift
        for w in range(words - gap):
            own, low, left = strings[row, w], strings[row, w + gap], size - (w + gap) * WORD
            high = strings[row, w + gap + 1] if w + gap + 1 < words else 0
            for shift in range(64):
                moved = low >> shift | high << (WORD - shift & 63)
                correlations[shift] -= 2 * _ones((own ^ moved) & _valid(left - shift, 0))
        last = min(WORD, size - gap * WORD)
        for shift in range(64):
            energy += correlations[shift] ** 2 if shift < last else 0
    return energy - size * size


@inlined
def _valid(size: int, w: int) -> int:
    return (1 << min(max(size - w * WORD, 0), WORD)) - 1


@inlined
def _locate(k: int) -> tuple[int, int]:
    """Return the word that holds a bit, and the bit's mask."""
    w = k * (2**32 // WORD + 1) >> 32
    return w, 1 << k - w * WORD


@inlined
def _draw(random: int) -> tuple[int, int]:
    """Return the next state and `WORD` random bits, by SplitMix64 (Steele et al. 2014)."""
    state = np.uint64(random) + np.uint64(0x9E3779B97F4A7C15)
    bits = (state ^ state >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64(state), np.int64(bits ^ bits >> np.uint64(31)) & _FULL  # type: ignore[return-value]


@intrinsic  # type: ignore[untyped-decorator]
def _ones(_: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, values: builder.ctpop(values[0])
