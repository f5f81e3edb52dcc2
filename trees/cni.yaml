title: CNI model of moral dilemmas
source: Gawronski, Armstrong, Conway, Friesdorf and Hütter (2017), Journal of Personality and Social Psychology, 113, 343-376
# A norm forbids the action (proscriptive) or demands it (prescriptive), and the action's benefits
# are greater or smaller than its costs. The trees share their labels, so a category is written
# like proscriptive_greater:action.
parameters:
  C: follows the consequences
  N: follows the norm
  I: prefers inaction in general
outputs: [action, inaction]
subtrees:
  preference: &preference {I: inaction, else: action}
trees:
  proscriptive_greater: {C: action, else: {N: inaction, else: *preference}}
  proscriptive_smaller: {C: inaction, else: {N: inaction, else: *preference}}
  prescriptive_greater: {C: action, else: {N: action, else: *preference}}
  prescriptive_smaller: {C: inaction, else: {N: action, else: *preference}}
expect:
  proscriptive_greater:action: C + (1 - C)*(1 - N)*(1 - I)
  proscriptive_smaller:action: (1 - C)*(1 - N)*(1 - I)
  prescriptive_greater:action: C + (1 - C)*N + (1 - C)*(1 - N)*(1 - I)
  prescriptive_smaller:action: (1 - C)*N + (1 - C)*(1 - N)*(1 - I)
