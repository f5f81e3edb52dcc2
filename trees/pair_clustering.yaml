title: Pair-clustering model of storage and retrieval
source: Batchelder and Riefer (1986), British Journal of Mathematical and Statistical Psychology, 39, 129-149
# A singleton is recalled as readily as an unclustered word of a pair, which leaves one degree of
# freedom to test the fit.
parameters:
  c: stores a pair as a cluster
  r: retrieves a stored cluster
  u: stores and retrieves a word on its own
# Of a pair: E1 both words recalled adjacently, E2 both apart, E3 one word, E4 neither.
# A singleton: F1 recalled, F2 not.
outputs: [E1, E2, E3, E4, F1, F2]
trees:
  pairs:
    c: {r: E1, else: E4}
    else:
      u: {u: E2, else: E3}
      else: {u: E3, else: E4}
  singletons: {u: F1, else: F2}
expect:
  E1: c*r
  E2: (1 - c)*u^2
  E3: 2*(1 - c)*u*(1 - u)
  E4: c*(1 - r) + (1 - c)*(1 - u)^2
  F1: u
  F2: 1 - u
