# An endorsement tree predicts how strongly each output is accepted.
#   mptgen check FILE                                   prints its equations
#   mptgen fit FILE exp5
title: My model of conditional reasoning

# Declare every parameter. Each is a probability, estimated per participant and task.
parameters:
  b: believes the conditional
  c: also believes its converse
  s: reasons backwards from a denial

# What people rate. The names must match those in the data.
outputs: [MP, AC, DA, MT]

# A key is the probability of an edge, and `else` is the remainder.
# A leaf lists all that is accepted there; [] is nothing.
tree:
  b:
    c:
      s: [MP, AC, DA, MT]
      else: [MP, AC]
    else:
      s: [MP, MT]
      else: [MP]
  else: []

# Optional: equalities and orders.
# restrict: [s < c]

# Optional: equations that every build must prove.
# expect: {MP: b, MT: b*s}
