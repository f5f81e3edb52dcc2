# Experiment 1 of Todorovikj (2020), ε-MMT, thesis, University of Freiburg.
format: 1
title: Conditionals and biconditionals
source: Singmann, Klauer & Beller (2016), Cognitive Psychology, 88, 61-87, Experiment 1
available: the authors share them at https://osf.io/zcdfq
scale: 100

factors:
  within:
    content: [few_few, few_many, many_few, many_many]  # disablers, then alternatives
    form: [reduced, conditional, biconditional]

design:
  participants: 31
  # Each inference was also asked with the opposite conclusion; those answers are not fitted.
  asks: [MP, AC, DA, MT]

published:
  source: Todorovikj (2020), Table 16
  fits:
    eps_mmt: {rmse: 0.035, rmse_adj: 0.071, r2: 0.967}
    oaksford_chater: {rmse: 0.035, rmse_adj: 0.071, r2: 0.966}
    logistic: {rmse: 0.083, rmse_adj: 0.166, r2: 0.769}
    dual_source: {rmse: 0.097, rmse_adj: 0.127, r2: 0.795}
    mmt: {rmse: 0.084, r2: 0.853}
    mmt_deductive: {rmse: 0.146, rmse_adj: 0.291, r2: 0.586}
    mmt_directionality: {rmse: 0.072, r2: 0.889}
    suppositional_sequential: {rmse: 0.107, r2: 0.770}
    suppositional_exclusive: {rmse: 0.138, r2: 0.625}

analyses:
  - model: eps_mmt
    parameters: [p1, p2, p3, p4]
    compare: form
    by: [content]
    source: Todorovikj (2020), Tables 17, 46 and 47
  - model: eps_mmt
    parameters: [p1, p2, p3, p4]
    compare: content
    by: [form]
    source: Todorovikj (2020), Tables 18 and 48
