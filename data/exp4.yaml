# Experiment 4 of Todorovikj (2020), ε-MMT, thesis, University of Freiburg.
format: 1
title: Suppression by disablers and alternatives, replicated
source: Singmann, Klauer & Beller (2016), Cognitive Psychology, 88, 61-87, Experiment 3b
available: the authors share them at https://osf.io/zcdfq
scale: 100

factors:
  within:
    content: [few_few, few_many, many_few, many_many]  # disablers, then alternatives
    form: [reduced, conditional]
  between:
    group: [baseline, disablers, alternatives]

design:
  participants: 91  # The thesis does not give the groups' sizes; simulation makes them even.
  # Each inference was also asked with the opposite conclusion; those answers are not fitted.
  asks: [MP, AC, DA, MT]

published:
  source: Todorovikj (2020), Table 23
  fits:
    eps_mmt: {rmse: 0.051, rmse_adj: 0.102, r2: 0.947}
    oaksford_chater: {rmse: 0.051, rmse_adj: 0.102, r2: 0.947}
    logistic: {rmse: 0.068, rmse_adj: 0.136, r2: 0.896}
    dual_source: {rmse: 0.142, rmse_adj: 0.200, r2: 0.657}
    mmt: {rmse: 0.109, r2: 0.799}
    mmt_deductive: {rmse: 0.161, rmse_adj: 0.321, r2: 0.579}
    mmt_directionality: {rmse: 0.094, r2: 0.845}
    suppositional_sequential: {rmse: 0.148, r2: 0.638}
    suppositional_exclusive: {rmse: 0.147, r2: 0.637}

analyses:
  - model: eps_mmt
    parameters: [p1, p2, p3, p4]
    compare: form
    by: [group, content]
    source: Todorovikj (2020), Tables 24, 57 and 58
  - model: eps_mmt
    parameters: [p1, p2, p3, p4]
    compare: content
    by: [group, form]
    source: Todorovikj (2020), Tables 25 to 27, 59 and 60
  - model: eps_mmt
    parameters: [p1, p2, p3, p4]
    compare: group
    by: [form, content]
    source: Todorovikj (2020), Tables 29, 61 and 62
