title: Mental model theory
source: Oberauer (2006), as used by Todorovikj (2020), sections 2.1 and A.3.1
parameters:
  r: represents the model "X and Y"
  f: fleshes out the model "not X and not Y"
  a: thinks of an alternative, "not X and Y"
  e: thinks of an exception, "X and not Y"
outputs: [MP, AC, DA, MT]
tree:
  r:
    f:
      a: {e: [], else: [MP, MT]}
      else: {e: [AC, DA], else: [MP, AC, DA, MT]}
    else:
      a: {e: [], else: [MP]}
      else: {e: [AC], else: [MP, AC]}
  else: []
expect:
  MP: r*(1 - e)
  AC: r*(1 - a)
  DA: r*f*(1 - a)
  MT: r*f*(1 - e)
