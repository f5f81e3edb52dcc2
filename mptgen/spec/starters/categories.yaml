# Category trees predict counts: one tree per kind of trial.
#   mptgen check FILE            prints its equations
#   mptgen fit FILE counts.csv   with the columns id, hit, miss, false_alarm, correct_rejection
title: My model of recognition

# Declare every parameter. Each is a probability, estimated per participant and task.
parameters:
  D: detects whether an item is old or new
  g: guesses "old"

# A key is the probability of an edge, and `else` is the remainder.
# A leaf is one category. The names must match the data's columns.
trees:
  old:
    D: hit
    else: {g: hit, else: miss}
  new:
    D: correct_rejection
    else: {g: false_alarm, else: correct_rejection}

# Optional: equalities and orders.
# restrict: [g = 0.5]

# Optional: equations that every build must prove.
# expect: {hit: D + (1 - D)*g}
