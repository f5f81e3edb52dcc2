title: Two-high-threshold model of source monitoring (2HTSM)
source: Batchelder and Riefer (1990), Psychological Review, 97, 548-564, with a second threshold (D3)
# This is the general model, from which every submodel follows by restrictions. Its eight
# parameters meet six free categories, so it is not identifiable as it stands. Restrict it, or use
# source_monitoring_equal. D3 = 0 gives the one-high-threshold model of Batchelder and Riefer.
parameters:
  D1: detects an item from source A as old
  D2: detects an item from source B as old
  D3: detects a new item as new
  d1: remembers the source of a detected A item
  d2: remembers the source of a detected B item
  a: guesses source A for a detected item
  b: guesses "old" for an undetected item
  g: guesses source A for an undetected item
# A category is the item's origin, then the answer; N is "new".
outputs: [A_A, A_B, A_N, B_A, B_B, B_N, N_A, N_B, N_N]
trees:
  A:
    D1: {d1: A_A, else: {a: A_A, else: A_B}}
    else: {b: {g: A_A, else: A_B}, else: A_N}
  B:
    D2: {d2: B_B, else: {a: B_A, else: B_B}}
    else: {b: {g: B_A, else: B_B}, else: B_N}
  N:
    D3: N_N
    else: {b: {g: N_A, else: N_B}, else: N_N}
expect:
  A_A: D1*d1 + D1*(1 - d1)*a + (1 - D1)*b*g
  A_B: D1*(1 - d1)*(1 - a) + (1 - D1)*b*(1 - g)
  A_N: (1 - D1)*(1 - b)
  B_A: D2*(1 - d2)*a + (1 - D2)*b*g
  B_B: D2*d2 + D2*(1 - d2)*(1 - a) + (1 - D2)*b*(1 - g)
  B_N: (1 - D2)*(1 - b)
  N_A: (1 - D3)*b*g
  N_B: (1 - D3)*b*(1 - g)
  N_N: D3 + (1 - D3)*(1 - b)
