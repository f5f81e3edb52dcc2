"""Made-up models at the sizes that mptgen is meant to handle, as file texts."""

import itertools
import json
import random


def many_trees(seed=0):
    """64 different trees of 10 categories over 236 parameters, 10 parameters to a tree."""
    rng = random.Random(seed)
    names = [f"t{n}" for n in range(236)]
    trees = {}
    for number in range(64):
        own = [names[(4 * number + k) % 236] for k in range(4)]
        own += rng.sample([name for name in names if name not in own], 6)
        labels = itertools.cycle(rng.sample(range(10), 10))

        def grow(unused, leaves, first=(), number=number, labels=labels):
            if leaves == 1 or not unused:
                return f"c{number}_{next(labels)}"
            name = first[0] if first else rng.choice(unused)
            rest = [other for other in unused if other != name]
            left = rng.randint(max(1, leaves // 3), max(1, 2 * leaves // 3))
            return {name: grow(rest, left, first[1:]), "else": grow(rest, leaves - left, first[1:])}

        trees[f"tree{number}"] = grow(own, 40, own[:4] if number % 2 else own[:2])
    used = {factor for tree in trees.values() for _, path in paths(tree) for factor in path}
    return [name for name in names if name in used], trees


def paths(node, above=()):
    if not isinstance(node, dict):
        yield node, above
        return
    (name, taken), (_, declined) = node.items()
    yield from paths(taken, (*above, name))
    yield from paths(declined, (*above, f"(1-{name})"))


def as_yaml(names, trees):
    return json.dumps({"parameters": names, "trees": trees})


def as_eqn(_, trees):
    lines = [f"{t} {c} {'*'.join(p)}" for t, root in trees.items() for c, p in paths(root)]
    return "\n".join([str(len(lines)), *lines])


def as_easy(_, trees):
    blocks = []
    for root in trees.values():
        sums = {}
        for category, path in paths(root):
            sums.setdefault(category, []).append("*".join(path))
        blocks.append("\n".join(" + ".join(terms) for terms in sums.values()))
    return "\n\n".join(blocks)


def deep_dag(levels=40, collapsing=False):
    """2^levels paths. Unless `collapsing`, each level has two nodes whose sums differ."""
    lines = ["subtrees:", "  u0: &u0 {g: hit, else: miss}", "  v0: &v0 {h: miss, else: hit}"]
    names = ["g", "h"]
    for n in range(1, levels):
        other = "u" if collapsing and n > 1 else "v"
        lines.append(f"  u{n}: &u{n} {{a{n}: *u{n - 1}, else: *{other}{n - 1}}}")
        names.append(f"a{n}")
        if not collapsing and n < levels - 1:
            lines.append(f"  v{n}: &v{n} {{b{n}: *v{n - 1}, else: *u{n - 1}}}")
            names.append(f"b{n}")
    return "\n".join([f"parameters: {json.dumps(names)}", *lines, f"trees: {{t: *u{levels - 1}}}"])


def wide_table(chain, count=8):
    """Free cells, or a chain in which each proposition depends on the one before."""
    rows, names = [], {}
    for number, truth in enumerate(itertools.product((0, 1), repeat=count)):
        own = (
            [f"q{k}_{truth[k - 1] if k else 0}" for k in range(count)] if chain else [f"p{number}"]
        )
        names |= dict.fromkeys(own)
        factors = [q if not chain or t else f"(1 - {q})" for q, t in zip(own, truth, strict=False)]
        rows.append({f"X{k}": t for k, t in enumerate(truth)} | {"prob": "*".join(factors)})
    predict = {
        f"y{k}": f"P(X{k} | X{(k + 3) % count} or not X{(k + 1) % count})" for k in range(count)
    }
    predict |= {f"z{k}": f"P(X{k + 1} | X{k})" for k in range(count - 1)}
    return json.dumps({"parameters": list(names), "worlds": rows, "predict": predict})
