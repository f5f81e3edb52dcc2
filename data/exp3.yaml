# Experiment 3 of Todorovikj (2020), ε-MMT, thesis, University of Freiburg.
format: 1
title: Suppression by disablers and alternatives
source: Singmann, Klauer & Beller (2016), Cognitive Psychology, 88, 61-87, Experiment 3a
available: the authors share them at https://osf.io/zcdfq
scale: 100

factors:
  within:
    content: [few_few, few_many, many_few, many_many]  # disablers, then alternatives
    form: [reduced, conditional]
  between:
    group: [baseline, disablers, alternatives]

design:
  participants: 77  # The thesis does not give the groups' sizes; simulation makes them even.
  # Each inference was also asked with the opposite conclusion; those answers are not fitted.
  asks: [MP, AC, DA, MT]

published:
  source: Todorovikj (2020), Table 22
  fits:
    eps_mmt: {rmse: 0.052, rmse_adj: 0.103, r2: 0.943}
    oaksford_chater: {rmse: 0.052, rmse_adj: 0.103, r2: 0.943}
    logistic: {rmse: 0.070, rmse_adj: 0.141, r2: 0.816}
    dual_source: {rmse: 0.135, rmse_adj: 0.191, r2: 0.670}
    mmt: {rmse: 0.099, r2: 0.825}
    mmt_deductive: {rmse: 0.164, rmse_adj: 0.328, r2: 0.566}
    mmt_directionality: {rmse: 0.084, r2: 0.871}
    suppositional_sequential: {rmse: 0.119, r2: 0.755}
    suppositional_exclusive: {rmse: 0.152, r2: 0.616}

analyses:
  - model: eps_mmt
    parameters: [p1, p2, p3, p4]
    compare: form
    by: [group, content]
    source: Todorovikj (2020), Tables 24, 51 and 52
  - model: eps_mmt
    parameters: [p1, p2, p3, p4]
    compare: content
    by: [group, form]
    source: Todorovikj (2020), Tables 25 to 27, 53 and 54
  - model: eps_mmt
    parameters: [p1, p2, p3, p4]
    compare: group
    by: [form, content]
    source: Todorovikj (2020), Tables 28, 55 and 56
