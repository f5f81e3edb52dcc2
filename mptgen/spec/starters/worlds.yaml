# A world table predicts ratings as probabilities over possible worlds.
#   mptgen check FILE                                   prints its equations
#   mptgen fit FILE exp5
title: My table of possible worlds

# Declare every parameter. Cells that are bare parameters are made to sum to 1.
parameters: [neither, only_Y, only_X, both]

# One line per combination of truth values: 0 is false and 1 is true.
# A third proposition takes eight lines. A `prob` may be any expression.
worlds:
  - {X: 0, Y: 0, prob: neither}
  - {X: 0, Y: 1, prob: only_Y}
  - {X: 1, Y: 0, prob: only_X}
  - {X: 1, Y: 1, prob: both}

# What people rate, named as in the data. Use not, and, or, and | for "given".
predict:
  MP: P(Y | X)
  AC: P(X | Y)
  DA: P(not Y | not X)
  MT: P(not X | not Y)

# Optional: equalities and orders.
# restrict: [only_X < both]

# Optional: equations that every build must prove.
# expect: {MP: both/(only_X + both)}
