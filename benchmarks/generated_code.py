"""Generated `predict` and `jacobian` on 100,000 rows, against `lambdify` of the raw path sums."""

from timing import report, seconds  # isort: skip

import numpy as np
import sympy

from mptgen import shipped
from mptgen.api._compiled import compiled_model
from mptgen.api._derived import derived_model
from mptgen.spec.records import Leaf
from mptgen.symbolic.terms import edge_probabilities


def paths(node, values, weight=sympy.S.One):
    if isinstance(node, Leaf):
        yield node, weight
        return
    for edge, probability in zip(node.edges, edge_probabilities(node, values), strict=True):
        yield from paths(edge.child, values, weight * probability)


def lambdified(model):
    """The same two functions, with results of the same shape."""
    leaves = list(paths(model.spec.tree, model.substitutions))
    sums = [sum(p for leaf, p in leaves if name in leaf.labels) for name in model.outputs]
    symbols = list(model.parameters)
    values = sympy.lambdify(symbols, sums)
    slopes = sympy.lambdify(symbols, [total.diff(symbol) for total in sums for symbol in symbols])

    def evaluate(theta):
        predicted, derivatives = (
            np.stack(np.broadcast_arrays(*f(*theta.T)), -1) for f in (values, slopes)
        )
        return predicted, derivatives.reshape(len(theta), len(sums), -1)

    return evaluate


def main():
    for name in shipped.names_in(shipped.TREES):
        model = compiled_model(name)
        if model.signature.endorsements:
            theta = np.random.default_rng(0).random((100_000, len(model.parameters)))
            plain = lambdified(derived_model(name))
            slow, theirs = seconds(lambda f=plain, x=theta: f(x), 15)
            fast, ours = seconds(lambda m=model, x=theta: (m.predict(x), m.jacobian(x)), 15)
            assert all(np.allclose(a, b) for a, b in zip(ours, theirs, strict=True))
            report(name, fast, "lambdify", slow)


if __name__ == "__main__":
    main()
