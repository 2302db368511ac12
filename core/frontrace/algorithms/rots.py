"""Robust taboo search (Taillard 1991) on a weighted sum of a bQAP's two flows.

Below, `flow` is that sum and `between[i, j]` is the distance from facility i to facility j as they
are placed. `table[i, j]` is what i's flows would cost from j's location. A swap changes that table
by an outer product, and any swap's cost follows from four of its entries, so an iteration is two
plain passes over a matrix. With whole-number data and weights that are binary fractions, the
arithmetic is exact.
"""

import numpy as np

from frontrace.arrays import Floats, Integers
from frontrace.compiled import kernel


@kernel
def advance(
    distances: Floats,
    flows: Floats,
    weight: float,
    done: int,
    draws: Floats,
    state: Integers,
    costs: Floats,
) -> None:
    """Start a search from a random placement, or continue one.

    Parameters
    ----------
    weight
        Of the first flow; the second has the rest.
    done
        Iterations that this search has made already. With 0, `state` is set afresh.
    draws
        Uniform in [0, 1): n to shuffle with, then two for each iteration to make.
    state
        Shape (n + 2, n), updated in place. Row i < n holds the iteration until which facility i may
        not return to each location. Row n is the current placement, and row n + 1 the best.
        Any further rows, one for each iteration at least, receive the placement after each.
    costs
        Shape (1, 2) or (1 + iterations, 2). Row 0 receives the objectives of the best placement,
        and any others those of the placement after each iteration.
    """
    n = len(distances)
    taboo, place, best_place = state[:n], state[n], state[n + 1]
    if done == 0:
        for i in range(n):
            j = int(draws[i] * (i + 1))
            place[i] = place[j]
            place[j] = i
        for i in range(n):
            best_place[i] = place[i]
            for j in range(n):
                taboo[i, j] = -(n * (i + 1) + j + 1)

    flow, between, table = np.empty((n, n)), np.empty((n, n)), np.empty((n, n))
    flow_gap, distance_gap = np.empty((n, n)), np.empty((n, n))
    left, right = np.empty(n), np.empty(n)
    cost = best_cost = 0.0
    for i in range(n):
        for j in range(n):
            flow[i, j] = weight * flows[0, i, j] + (1 - weight) * flows[1, i, j]
            between[i, j] = distances[place[i], place[j]]
            table[i, j] = 0
            cost += flow[i, j] * between[i, j]
            best_cost += flow[i, j] * distances[best_place[i], best_place[j]]
    symmetric = True
    for i in range(n):
        for j in range(n):
            flow_gap[i, j] = flow[i, i] + flow[j, j] - flow[i, j] - flow[j, i]
            distance_gap[i, j] = between[i, i] + between[j, j] - between[i, j] - between[j, i]
            symmetric &= flow[i, j] == flow[j, i] and between[i, j] == between[j, i]
    # Flows out of a facility mirror those into it when the matrices are symmetric.
    sides, scale = (1, 2.0) if symmetric else (2, 1.0)
    for k in range(n):
        for side in range(sides):
            for i in range(n):
                left[i] = scale * (flow[i, k] if side else flow[k, i])
                right[i] = between[i, k] if side else between[k, i]
            _add_outer(table, left, right)

    shortest = 9 * n // 10
    tenures = 11 * n // 10 - shortest + 1
    oldest = -(n * n + n)  # A lower bound on `taboo`.
    for step in range((len(draws) - n) // 2):
        now = done + step + 1
        long_ago = now - 2 * n * n
        r = s = -1
        change = 0.0
        for i in range(n):
            left[i] = table[i, i]
        if oldest < long_ago:
            r, s, change = _best_swap(
                table, left, flow_gap, distance_gap, taboo, place, long_ago, best_cost - cost
            )
            oldest = now
            for i in range(n):
                for j in range(n):
                    oldest = min(oldest, taboo[i, j])
        if r < 0:
            r, s, change = _best_swap(
                table, left, flow_gap, distance_gap, taboo, place, now, best_cost - cost
            )
        if r >= 0:
            taboo[r, place[r]] = now + shortest + int(draws[n + 2 * step] * tenures)
            taboo[s, place[s]] = now + shortest + int(draws[n + 2 * step + 1] * tenures)
            place[r], place[s] = place[s], place[r]
            for i in range(n):
                table[i, r], table[i, s] = table[i, s], table[i, r]
                distance_gap[i, r], distance_gap[i, s] = distance_gap[i, s], distance_gap[i, r]
            for i in range(n):
                distance_gap[r, i], distance_gap[s, i] = distance_gap[s, i], distance_gap[r, i]
            for i in range(n):
                left[i] = scale * (flow[r, i] - flow[s, i])
                right[i] = distances[place[r], place[i]] - distances[place[s], place[i]]
            _add_outer(table, left, right)
            if not symmetric:
                for i in range(n):
                    left[i] = flow[i, r] - flow[i, s]
                    right[i] = distances[place[i], place[r]] - distances[place[i], place[s]]
                _add_outer(table, left, right)
            cost += change
            if cost < best_cost:
                best_cost = cost
                for i in range(n):
                    best_place[i] = place[i]
        if len(costs) > 1:
            costs[step + 1, 0], costs[step + 1, 1] = _costs(distances, flows, place)
        if len(state) > n + 2:
            for i in range(n):
                state[n + 2 + step, i] = place[i]
    costs[0, 0], costs[0, 1] = _costs(distances, flows, best_place)


@kernel
def _best_swap(
    table: Floats,
    diagonal: Floats,
    flow_gap: Floats,
    distance_gap: Floats,
    taboo: Integers,
    place: Integers,
    before: int,
    record: float,
) -> tuple[int, int, float]:
    """Return the cheapest swap that was free before `before` or changes the cost by < `record`."""
    n = len(table)
    r = s = -1
    lowest = np.inf
    for i in range(n):
        for j in range(np.uint64(i + 1), np.uint64(n)):  # Unsigned: no negative-index checks.
            change = (table[i, j] + table[j, i] - diagonal[i] - diagonal[j]) + (
                flow_gap[i, j] * distance_gap[i, j]
            )
            if change < lowest and (
                change < record or taboo[i, place[j]] < before or taboo[j, place[i]] < before
            ):
                r, s, lowest = i, int(np.int64(j)), change
    return r, s, lowest


@kernel
def _add_outer(table: Floats, left: Floats, right: Floats) -> None:
    for i in range(len(left)):
        factor = left[i]
        for j in range(len(right)):
            table[i, j] += factor * right[j]


@kernel
def _costs(distances: Floats, flows: Floats, place: Integers) -> tuple[float, float]:
    first = second = 0.0
    for i in range(len(place)):
        for j in range(len(place)):
            distance = distances[place[i], place[j]]
            first += flows[0, i, j] * distance
            second += flows[1, i, j] * distance
    return first, second
