# Plain equations predict ratings directly.
#   mptgen check FILE                                   prints its equations
#   mptgen fit FILE exp5
title: My equations

# Declare every parameter. Without a range, it lies in [0, 1].
parameters:
  base: {doc: log-odds of accepting any inference, range: [-inf, inf]}
  valid: {doc: gain for a valid inference, range: [0, inf]}
  denial: {doc: loss for a negated premise, range: [0, inf]}

# What people rate, named as in the data. Use + - * / ^, exp, log, sqrt, min and max.
predict:
  MP: 1/(1 + exp(-(base + valid)))
  AC: 1/(1 + exp(-base))
  DA: 1/(1 + exp(-(base - denial)))
  MT: 1/(1 + exp(-(base + valid - denial)))

# Optional: equalities and orders.
# restrict: [denial < valid]

# Optional: quantities to report beside the parameters.
# derived: {odds_ratio: exp(valid)}
