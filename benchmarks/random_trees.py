"""Small trees that nobody designed, as specs. No path uses a parameter twice."""

import itertools
import json


def category_trees(rng):
    """Two to four trees, of up to four categories each."""

    def leaves(tree):
        categories = [f"{tree}{k}" for k in range(rng.integers(2, 5))]
        return itertools.chain(categories, iter(lambda: str(rng.choice(categories)), None))

    names, used = _names(rng), set()
    trees = {t: _node(rng, names, used, leaves(t)) for t in "STUV"[: rng.integers(2, 5)]}
    return json.dumps({"parameters": sorted(used), "trees": trees})


def endorsement_tree(rng):
    """Each leaf endorses each of five outputs with probability one half."""
    leaves = iter(lambda: [output for output in "ABCDE" if rng.random() < 0.5], None)
    used = set()
    tree = _node(rng, _names(rng), used, leaves)
    return json.dumps({"parameters": sorted(used), "tree": tree})


def _names(rng):
    return list("abcdef"[: rng.integers(3, 7)])


def _node(rng, free, used, leaves, depth=0):
    if not free or rng.random() < (0, 0.1, 0.3, 0.6, 1)[depth]:
        return next(leaves)
    name = str(rng.choice(free))
    used.add(name)
    rest = [other for other in free if other != name]
    return {edge: _node(rng, rest, used, leaves, depth + 1) for edge in (name, "else")}
