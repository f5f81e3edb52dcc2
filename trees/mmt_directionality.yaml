title: Mental model theory with directionality
source: Oberauer (2006), as used by Todorovikj (2020), sections 2.1 and A.3.1
parameters:
  r: represents the model "X and Y"
  f: fleshes out the model "not X and not Y"
  a: thinks of an alternative, "not X and Y"
  e: thinks of an exception, "X and not Y"
  d: can reason backwards, from Y to X
outputs: [MP, AC, DA, MT]
tree:
  r:
    f:
      a:
        e: []
        else: {d: [MP, MT], else: [MP]}
      else:
        e: {d: [AC, DA], else: [DA]}
        else: {d: [MP, AC, DA, MT], else: [MP, DA]}
    else:
      a: {e: [], else: [MP]}
      else:
        e: {d: [AC], else: []}
        else: {d: [MP, AC], else: [MP]}
  else: []
expect:
  MP: r*(1 - e)
  AC: r*(1 - a)*d
  DA: r*f*(1 - a)
  MT: r*f*(1 - e)*d
