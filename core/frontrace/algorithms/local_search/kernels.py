"""The compiled part of the search: moves, archives, and the descent that both problems share.

A solution is a permutation. A problem is a matrix and a list of moves, and only the evaluation of a
solution or a move tells the flow shop from the travelling salesman.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from frontrace.arrays import Integers
from frontrace.compiled import inlined, kernel

Orders = NDArray[np.uint16]
Packed = NDArray[np.int32]

# A move packs its kind and two positions as kind << 2·BITS | i << BITS | j.
INSERT, SWAP, REVERSE = range(3)
BITS = 14
_MASK = 2**BITS - 1
# The rows of `Archive.keys`. BORN is the evaluation that found the member.
FIRST, SECOND, BORN, EXPLORED, SLOT = range(5)
# Whom to select first.
RANDOM, OLDEST, NEWEST = 0, 1, -1
# A flow shop's neighbours are evaluated this many at once, if its times fit in 16 bits.
_LANES = 64

# The counters that let a descent pause after any evaluation, and the random number generator.
_COUNTERS = "spent iterations stagnant changed references waiting scanned found"
STATE = np.dtype([("random", np.uint64), *((name, np.int64) for name in _COUNTERS.split())])


class Problem(NamedTuple):
    """An instance as the kernels see it.

    Attributes
    ----------
    data
        Processing times, shape (jobs, machines); or for tours, shape (cities, 2·cities), the two
        distances from a to b at [a, 2b] and [a, 2b + 1].
    moves
        Every move once. Scans reorder it.
    """

    tours: bool
    data: Packed
    moves: Packed


class Archive(NamedTuple):
    """Nondominated solutions, in ascending order of the first objective.

    Attributes
    ----------
    keys
        Shape (5, capacity). SLOT is a member's row in `orders`; unused columns hold the free rows.
    size
        One element: the number of members.
    """

    keys: Integers
    orders: Orders
    size: Integers


class Rules(NamedTuple):
    """A configuration as the kernels see it. What is unlimited is a huge number."""

    select_by: int
    select_size: int
    against_archive: bool
    accept_nondominated: bool
    count_nondominated: bool
    explore_size: int
    archive_size: int
    iterations: int
    stagnation: int


@kernel
def descend(
    problem: Problem,
    rules: Rules,
    working: Archive,
    result: Archive,
    before: Archive,
    state: np.void,
    until: int,
) -> bool:
    """Select, explore and merge, and return whether the descent has ended.

    It pauses when `until` evaluations are spent or an archive needs more room.

    Parameters
    ----------
    before
        The working archive's objectives as the iteration began, and the solutions selected from it.
    """
    tours, data, moves = problem
    keys, capacity = before.keys, len(before.orders)
    heads, tails, neighbour = _workspace(problem)
    abreast = not tours and (data.shape[0] + data.shape[1]) * np.int64(data.max()) < 2**16
    lanes = np.empty((3 * data.shape[1] + 1) * _LANES * abreast, np.uint16)
    ahead = np.empty((3, _LANES), np.int64)
    while True:
        if state["waiting"] == 0:
            if state["iterations"] >= rules.iterations or state["stagnant"] >= rules.stagnation:
                return True
            _select(rules, working, before, state)
            if state["waiting"] == 0:
                return True
        order = before.orders[state["waiting"] - 1]
        x, y = _measure(tours, data, order, heads)
        lane = _LANES
        while state["scanned"] < len(moves) and state["found"] < rules.explore_size:
            if state["spent"] >= until:
                return False
            if abreast and lane == _LANES:
                _look_ahead(data, order, moves, state, lanes, ahead)
                lane = 0
            # One step of a Fisher–Yates shuffle, which is uniform from any starting order.
            k = state["scanned"]
            other = k + _below(state, len(moves) - k)
            move = moves[other]
            moves[other], moves[k] = moves[k], move
            state["scanned"] += 1
            state["spent"] += 1
            if tours:
                a, b = _two_opt(data, order, move, x, y)
            elif abreast:
                a, b, lane = ahead[0, lane], ahead[1, lane], lane + 1
            else:
                a, b = _reschedule(data, order, move, heads, tails, neighbour)
            if a >= x and b >= y:
                continue
            improving = a <= x and b <= y
            if rules.against_archive:
                size = state["references"]
                at = _place(keys, size, a, b)
                if at < 0:
                    continue
                improving = at < size and b <= keys[SECOND, at]
            if improving or rules.count_nondominated:
                state["found"] += 1
            if improving or rules.accept_nondominated:
                _apply(move, order, neighbour)
                if _admit(working, rules.archive_size, neighbour, a, b, state["spent"]):
                    state["changed"] = 1
                _admit(result, capacity, neighbour, a, b, state["spent"])
                if max(working.size[0], result.size[0]) == capacity:
                    return False
        if state["scanned"] == len(moves):
            for member in range(working.size[0]):
                if working.keys[FIRST, member] == x and working.keys[SECOND, member] == y:
                    working.keys[EXPLORED, member] = 1
        state["scanned"] = state["found"] = 0
        state["waiting"] -= 1
        if state["waiting"] == 0:
            state["iterations"] += 1
            state["stagnant"] = 0 if state["changed"] else state["stagnant"] + 1
            state["changed"] = 0


@kernel
def add(
    problem: Problem,
    orders: Orders,
    kicks: int,
    limit: int,
    working: Archive,
    result: Archive,
    state: np.void,
) -> None:
    """Give each solution `kicks` random moves, in place, and offer it to both archives."""
    tours, data, moves = problem
    heads, _, neighbour = _workspace(problem)
    for row in range(len(orders)):
        order = orders[row]
        for _kick in range(kicks):
            _apply(moves[_below(state, len(moves))], order, neighbour)
            for p in range(len(order)):
                order[p] = neighbour[p]
        a, b = _measure(tours, data, order, heads)
        state["spent"] += 1
        _admit(working, limit, order, a, b, state["spent"])
        _admit(result, len(result.orders), order, a, b, state["spent"])


@kernel
def evaluate(problem: Problem, order: Orders, costs: Integers) -> None:
    """Write the objectives of each move's neighbour to `costs`. A job order may be partial."""
    tours, data, moves = problem
    heads, tails, neighbour = _workspace(problem)
    x, y = _measure(tours, data, order, heads)
    for k in range(len(moves)):
        if tours:
            a, b = _two_opt(data, order, moves[k], x, y)
        else:
            a, b = _reschedule(data, order, moves[k], heads, tails, neighbour[: len(order)])
        costs[k, 0], costs[k, 1] = a, b


@kernel
def _select(rules: Rules, working: Archive, before: Archive, state: np.void) -> None:
    """Begin an iteration. The first solution selected is the last in `before`, and goes first."""
    keys, candidates = working.keys, before.keys[SLOT]
    count = 0
    for member in range(working.size[0]):
        before.keys[FIRST, member] = keys[FIRST, member]
        before.keys[SECOND, member] = keys[SECOND, member]
        candidates[count] = member
        count += 1 - keys[EXPLORED, member]
    state["references"] = working.size[0]
    state["waiting"] = wanted = min(rules.select_size, count)
    for k in range(wanted):
        best = k + _below(state, count - k)
        if rules.select_by != RANDOM:
            for other in range(k, count):
                gap = keys[BORN, candidates[other]] - keys[BORN, candidates[best]]
                if rules.select_by * gap < 0:
                    best = other
        slot = keys[SLOT, candidates[best]]
        candidates[best] = candidates[k]
        for p in range(working.orders.shape[1]):
            before.orders[wanted - 1 - k, p] = working.orders[slot, p]


@inlined
def _place(keys: Integers, size: int, a: int, b: int) -> int:
    """Return where (a, b) belongs among the members, or -1 if one weakly dominates it."""
    low, high = 0, size
    while low < high:
        middle = (low + high) >> 1
        if keys[FIRST, middle] < a:
            low = middle + 1
        else:
            high = middle
    rival = low if low < size and keys[FIRST, low] == a else low - 1
    return -1 if rival >= 0 and keys[SECOND, rival] <= b else low


@kernel
def _admit(archive: Archive, limit: int, order: Orders, a: int, b: int, now: int) -> bool:
    """Add a solution unless it is weakly dominated, or evicts nobody from a full archive."""
    keys, size = archive.keys, archive.size[0]
    at = end = _place(keys, size, a, b)
    if at < 0:
        return False
    while end < size and keys[SECOND, end] >= b:
        end += 1
    surplus = end - at - 1
    if surplus < 0 and size >= limit:
        return False
    for row in range(len(keys)):
        line = keys[row]
        if surplus < 0:
            free = line[size]
            for k in range(size, at, -1):
                line[k] = line[k - 1]
            line[at] = free
        elif surplus > 0:
            for k in range(end, size):  # Swapping leaves the evicted members' slots at the end.
                line[k - surplus], line[k] = line[k], line[k - surplus]
    archive.size[0] = size - surplus
    keys[FIRST, at], keys[SECOND, at], keys[BORN, at], keys[EXPLORED, at] = a, b, now, 0
    stored = archive.orders[keys[SLOT, at]]
    for p in range(len(order)):
        stored[p] = order[p]
    return True


@inlined
def _below(state: np.void, bound: int) -> int:
    """Draw from 0..bound − 1, with the high bits of Knuth's 64-bit congruential generator."""
    bits = state["random"] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    state["random"] = bits
    high: int = np.int64(bits >> np.uint64(32))  # type: ignore[assignment]
    return high * bound >> 32


@kernel
def _workspace(problem: Problem) -> tuple[Integers, Integers, Orders]:
    """Return two tables of completion times, which tours do not use, and room for a solution."""
    n, m = problem.data.shape
    shape = (0, 0) if problem.tours else (n + 1, m + 1)
    heads = np.empty(shape, np.int64)
    for k in range(shape[1]):
        heads[0, k] = 0
    return heads, np.empty(shape, np.int64), np.empty(n, np.uint16)


@kernel
def _apply(move: int, order: Orders, neighbour: Orders) -> None:
    kind, i, j = move >> 2 * BITS, move >> BITS & _MASK, move & _MASK
    for p in range(len(order)):
        neighbour[p] = order[p]
    if kind == REVERSE:
        for p in range(i, j):
            neighbour[p] = order[i + j - p]
    elif kind == SWAP:
        neighbour[i] = order[j]
    else:
        for p in range(i, j):
            neighbour[p] = order[p + 1]
        for p in range(j, i):
            neighbour[p + 1] = order[p]
    neighbour[j] = order[i]


@kernel
def _measure(tours: bool, data: Packed, order: Orders, heads: Integers) -> tuple[int, int]:
    """Return both objectives from scratch. For a flow shop, fill `heads` too."""
    if not tours:
        return _complete(data, order, np.int64(0), heads)  # type: ignore[arg-type]
    x = y = 0
    for p in range(len(order)):
        x += data[order[p - 1], 2 * order[p]]
        y += data[order[p - 1], 2 * order[p] + 1]
    return x, y


@inlined
def _two_opt(data: Packed, order: Orders, move: int, x: int, y: int) -> tuple[int, int]:
    """Return the lengths after a reversal, which replaces edges pq and rs by pr and qs."""
    i, j = move >> BITS & _MASK, move & _MASK
    p, q, r, s = order[i - 1], order[i], 2 * order[j], 2 * order[j + 1 - len(order)]
    x += data[p, r] + data[q, s] - data[p, 2 * q] - data[order[j], s]
    y += data[p, r + 1] + data[q, s + 1] - data[p, 2 * q + 1] - data[order[j], s + 1]
    return x, y


@kernel
def _reschedule(
    times: Packed, order: Orders, move: int, heads: Integers, tails: Integers, neighbour: Orders
) -> tuple[int, int]:
    """Return a neighbour's makespan and flowtime, reusing `heads` up to the first change."""
    start = min(move >> BITS & _MASK, move & _MASK)
    _apply(move, order, neighbour)
    for k in range(heads.shape[1]):
        tails[start, k] = heads[start, k]
    return _complete(times, neighbour, start, tails)


@kernel
def _look_ahead(
    times: Packed, order: Orders, moves: Packed, state: np.void, lanes: Orders, ahead: Integers
) -> None:
    """Write the objectives of the scan's next neighbours to `ahead`, by vector instructions.

    `lanes` has rows of `_LANES`. After one of zeros, each machine has three: the times of the job
    that moves and of the one in its place, and the completion times. The loops vectorise only
    with such fixed gaps and unsigned indices.
    """
    n, m, random, k = len(order), times.shape[1], state["random"], state["scanned"]
    count, u16, u64 = min(_LANES, len(moves) - k), np.uint16, np.uint64
    chosen = np.zeros((4, _LANES), np.uint16)  # From, to, whether to swap, and the effect at p.
    for lane in range(count):
        other = ahead[2, lane] = k + lane + _below(state, len(moves) - k - lane)
        moves[other], moves[k + lane] = moves[k + lane], moves[other]
    state["random"] = random
    for at in range(len(lanes)):
        lanes[at] = 0
    for lane in range(count - 1, -1, -1):  # The shuffle is undone: the scan makes it itself.
        move, other = moves[k + lane], ahead[2, lane]
        moves[other], moves[k + lane] = move, moves[other]
        i, j = move >> BITS & _MASK, move & _MASK
        chosen[0, lane], chosen[1, lane], chosen[2, lane] = i, j, move >> 2 * BITS == SWAP
        moving, displaced, ahead[1, lane] = order[i], order[j], 0
        for machine in range(m):
            lanes[u64((3 * machine + 1) * _LANES + lane)] = times[moving, machine]
            lanes[u64((3 * machine + 2) * _LANES + lane)] = times[displaced, machine]
    for p in range(n):
        for lane in range(_LANES):
            source, goal, here = chosen[0, lane], chosen[1, lane], u16(p)
            slid = u16(1) if (source <= here) & (here < goal) else u16(0)
            slid = u16(2) if (goal < here) & (here <= source) else slid
            swapped = u16(3) if here == source else u16(0)
            chosen[3, lane] = u16(4) if here == goal else swapped if chosen[2, lane] else slid
        job, following, preceding = order[p], order[min(p + 1, n - 1)], order[max(p - 1, 0)]
        for machine in range(m):
            own = u16(times[job, machine])
            after, before = u16(times[following, machine]), u16(times[preceding, machine])
            for lane in range(_LANES):
                at, effect = 3 * machine * _LANES + lane, chosen[3, lane]
                arriving, leaving = lanes[u64(at + _LANES)], lanes[u64(at + 2 * _LANES)]
                time = after if effect == 1 else own
                time = before if effect == 2 else time
                time = leaving if effect == 3 else time
                time = arriving if effect == 4 else time
                done = u64(at + 3 * _LANES)
                lanes[done] = max(lanes[u64(at)], lanes[done]) + time
        for lane in range(_LANES):
            ahead[1, lane] += lanes[u64(3 * m * _LANES + lane)]
    for lane in range(_LANES):
        ahead[0, lane] = lanes[u64(3 * m * _LANES + lane)]


@kernel
def _complete(times: Packed, order: Orders, start: int, table: Integers) -> tuple[int, int]:
    """Fill the rows after `start`. Row p has the completion times of p jobs, then the flowtime."""
    n, m = len(order), times.shape[1]
    for p in range(start, n):
        job, time = order[p], 0
        for k in range(m):
            time = max(time, table[p, k]) + times[job, k]
            table[p + 1, k] = time
        table[p + 1, m] = table[p, m] + time
    return table[n, m - 1], table[n, m]
