"""Simulated decision makers. Each maps a minimised front near the unit box to a utility."""

import moocore
import numpy as np

KEPT_ASIDE = ("product", "aspiration", "corner", "plan and fallback")


def crowd(objectives, seed):
    """Return one person of each kind, by kind."""
    random = np.random.default_rng([objectives, seed])
    w, other = random.dirichlet(np.full(objectives, 1.5), 2)
    held, limit = random.integers(objectives), random.uniform(0.25, 0.55)
    way = (0.3 + w) / np.linalg.norm(0.3 + w)

    def within_limit(z):
        rest = np.delete(z, held, axis=1).mean(axis=1)
        return -(rest + 10 * np.maximum(z[:, held] - limit, 0)).min()

    return {
        "goal": lambda z: ((1.2 - z) / way).min(axis=1).max(),
        "prices": lambda z: -(z @ w).min(),
        "limit": within_limit,
        "extremes": lambda z: -z.min(axis=0).mean(),
        "whole front": lambda z: moocore.hypervolume(z, ref=np.full(objectives, 1.2)),
        "product": lambda z: (np.maximum(1.3 - z, 1e-6) ** other).prod(axis=1).max(),
        "aspiration": lambda z: -np.linalg.norm(np.maximum(z - other / 2, 0), axis=1).min(),
        "corner": lambda z: moocore.hypervolume(z, ref=0.6 + 0.7 * w / w.max()),
        "plan and fallback": lambda z: -0.7 * (z @ other).min() - 0.3 * z.max(axis=1).min(),
    }
