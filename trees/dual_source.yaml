title: Dual-source model
source: Singmann, Klauer and Beller (2016), as used by Todorovikj (2020), sections 2.5 and 4.1
# An inference x is endorsed by knowledge alone, as in oaksford_chater, or else by its form, with
# weight lambda*tau(x). Data determine only that product, w. A reduced inference has no rule.
parameters:
  a: {doc: "probability of the antecedent, P(X)", per: [content]}
  b: {doc: "probability of the consequent, P(Y)", per: [content]}
  epsilon: {doc: "probability of an exception, P(not Y | X)", per: [content]}
  w_MP: {doc: lambda*tau for MP, per: [form], fixed: &no_rule {value: 0, when: {form: reduced}}}
  w_AC: {doc: lambda*tau for AC, per: [form], fixed: *no_rule}
  w_DA: {doc: lambda*tau for DA, per: [form], fixed: *no_rule}
  w_MT: {doc: lambda*tau for MT, per: [form], fixed: *no_rule}
worlds:
  - {X: 0, Y: 0, prob: 1 - b - a*epsilon}
  - {X: 0, Y: 1, prob: b - a*(1 - epsilon)}
  - {X: 1, Y: 0, prob: a*epsilon}
  - {X: 1, Y: 1, prob: a*(1 - epsilon)}
predict:
  MP: w_MP + (1 - w_MP)*P(Y | X)
  AC: w_AC + (1 - w_AC)*P(X | Y)
  DA: w_DA + (1 - w_DA)*P(not Y | not X)
  MT: w_MT + (1 - w_MT)*P(not X | not Y)
# The largest product is taken as lambda, so that the largest tau is 1.
derived:
  lambda: max(w_MP, w_AC, w_DA, w_MT)
  tau_MP: w_MP/lambda
  tau_AC: w_AC/lambda
  tau_DA: w_DA/lambda
  tau_MT: w_MT/lambda
