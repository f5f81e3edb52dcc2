title: ε-MMT
source: Todorovikj (2020), chapter 5
parameters:
  p1: belief in the world "not X and not Y"
  p2: belief in the world "not X and Y" (alternatives)
  p3: belief in the world "X and not Y" (disablers)
  p4: belief in the world "X and Y"
worlds:
  - {X: 0, Y: 0, prob: p1}
  - {X: 0, Y: 1, prob: p2}
  - {X: 1, Y: 0, prob: p3}
  - {X: 1, Y: 1, prob: p4}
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
  MP: p4/(p3 + p4)
  AC: p4/(p2 + p4)
  DA: p1/(p1 + p2)
  MT: p1/(p1 + p3)
  conjunction: p4
  alternatives: p2/(p1 + p2)
  material: p1 + p2 + p4
  X: p3 + p4
  Y: p2 + p4
  not_X: p1 + p2
  not_Y: p1 + p3
