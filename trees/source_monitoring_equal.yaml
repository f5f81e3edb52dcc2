title: 2HTSM with equal detection, source memory and source guessing
# The identifiable four-parameter submodel. It leaves two degrees of freedom to test the fit.
extends: source_monitoring
parameters:
  D: detects an item as old, or as new
  d: remembers the source of a detected item
  g: guesses source A
restrict:
  - D1 = D2 = D3 = D
  - d1 = d2 = d
  - a = g
expect:
  A_A: D*d + D*(1 - d)*g + (1 - D)*b*g
  A_B: (D*(1 - d) + (1 - D)*b)*(1 - g)
  A_N: (1 - D)*(1 - b)
  B_A: (D*(1 - d) + (1 - D)*b)*g
  B_B: D*d + D*(1 - d)*(1 - g) + (1 - D)*b*(1 - g)
  B_N: (1 - D)*(1 - b)
  N_A: (1 - D)*b*g
  N_B: (1 - D)*b*(1 - g)
  N_N: D + (1 - D)*(1 - b)
