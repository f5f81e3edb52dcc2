title: Suppositional theory, sequential
source: Oberauer (2006), as used by Todorovikj (2020), sections 2.2 and A.3.2
parameters:
  b: believes the conditional
  c: adds the converse, "if Y then X"
  i: adds the inverse, "if not X then not Y"
  s: completes the suppositional proof from X and the conditional
  s_star: {doc: completes the suppositional proof from Y and the converse, latex: s^*}
outputs: [MP, AC, DA, MT]
tree:
  b:
    c:
      i:
        i + (1 - i)*c: [MP, AC, DA, MT]
        else: {s: [MP, AC, DA, MT], else: [MP, AC, DA]}
      else:
        i: {s_star: [MP, AC, DA, MT], else: [MP, AC, MT]}
        else:
          s: {s_star: [MP, AC, DA, MT], else: [MP, AC, MT]}
          else: {s_star: [MP, AC, DA], else: [MP, AC]}
    else:
      i:
        c: [MP, DA, MT]
        else: {s: [MP, DA, MT], else: [MP, DA]}
      else: {s: [MP, MT], else: [MP]}
  else: []
expect:
  MP: b
  AC: b*c
  DA: b*(c*s_star*(1 - i) + i)
  MT: b*((1 - s)*(2*c*i - c^2*i^2) + s)
