title: Logistic regression model
source: Skovgaard-Olsen (2016), as used by Todorovikj (2020), section 2.4
parameters:
  b0: {doc: intercept when X predicts Y, range: [-inf, inf]}
  b1: {doc: slope in both directions, range: [-inf, inf]}
  b0_star: {doc: intercept when Y predicts X, latex: b_0^*, range: [-inf, inf]}
predict:
  MP: 1/(1 + exp(-(b0 + b1)))
  AC: 1/(1 + exp(-(b0_star + b1)))
  DA: 1/(1 + exp(b0))
  MT: 1/(1 + exp(b0_star))
