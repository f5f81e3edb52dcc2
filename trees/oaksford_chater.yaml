title: Oaksford-Chater probabilistic model
source: Oaksford, Chater and Larkin (2000), as used by Todorovikj (2020), sections 2.3 and 4.1
parameters:
  a: probability of the antecedent, P(X)
  b: probability of the consequent, P(Y)
  epsilon: probability of an exception, P(not Y | X)
# No cell may be negative, which confines b to a*(1 - epsilon) <= b <= 1 - a*epsilon.
worlds:
  - {X: 0, Y: 0, prob: 1 - b - a*epsilon}
  - {X: 0, Y: 1, prob: b - a*(1 - epsilon)}
  - {X: 1, Y: 0, prob: a*epsilon}
  - {X: 1, Y: 1, prob: a*(1 - epsilon)}
predict:
  MP: P(Y | X)
  AC: P(X | Y)
  DA: P(not Y | not X)
  MT: P(not X | not Y)
  conjunction: P(X and Y)
  alternatives: P(Y | not X)
  material: P(not X or Y)
  # An inference's minor premise and its conclusion are each one of these four.
  X: P(X)
  Y: P(Y)
  not_X: P(not X)
  not_Y: P(not Y)
expect:
  MP: 1 - epsilon
  AC: a*(1 - epsilon)/b
  DA: (1 - b - a*epsilon)/(1 - a)
  MT: (1 - b - a*epsilon)/(1 - b)
  conjunction: a*(1 - epsilon)
  alternatives: (b - a*(1 - epsilon))/(1 - a)
  material: 1 - a*epsilon
  X: a
  Y: b
  not_X: 1 - a
  not_Y: 1 - b
