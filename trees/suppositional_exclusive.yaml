title: Suppositional theory, exclusive
source: Oberauer (2006), as used by Todorovikj (2020), sections 2.2 and A.3.2
parameters:
  b: believes the conditional
  m: answers with System 1
  c: adds the converse, "if Y then X"
  i: adds the inverse, "if not X then not Y"
  s: completes the suppositional proof from X and the conditional
outputs: [MP, AC, DA, MT]
tree:
  b:
    m:
      c:
        i: {i + (1 - i)*c: [MP, AC, DA, MT], else: [MP, AC, DA]}
        else: {i: [MP, AC, MT], else: [MP, AC]}
      else:
        i: {c: [MP, DA, MT], else: [MP, DA]}
        else: [MP]
    else: {s: [MP, MT], else: [MP]}
  else: []
expect:
  MP: b
  AC: b*m*c
  DA: b*m*i
  MT: b*(m*c*i*(2 - c*i) + (1 - m)*s)
