# Experiment 8 of Todorovikj (2020), ε-MMT, thesis, University of Freiburg.
format: 1
title: Deductive inference with abstract conditionals
source: Singmann, Klauer & Over (2014), Frontiers in Psychology, 5, 316, deductive task
available: ask the authors of Singmann, Klauer & Over, 2014
scale: 100

factors:
  within:
    content: any

exclude:
  U18U: gave the same answer throughout, so R² is undefined

design:
  participants: 29
  asks: [MP, AC, DA, MT]
  tasks:
    - levels: {content: [C1, C2]}

published:
  source: Todorovikj (2020), Table 38
  fits:
    eps_mmt: {rmse: 0.054, rmse_adj: 0.107, r2: 0.910}
    oaksford_chater: {rmse: 0.051, rmse_adj: 0.101, r2: 0.911}
    logistic: {rmse: 0.059, rmse_adj: 0.118, r2: 0.743}
    mmt: {rmse: 0.136, r2: 0.669}
    mmt_deductive: {rmse: 0.138, rmse_adj: 0.277, r2: 0.654}
    mmt_directionality: {rmse: 0.100, r2: 0.787}
    suppositional_sequential: {rmse: 0.031, r2: 0.917}
    suppositional_exclusive: {rmse: 0.095, r2: 0.794}

analyses:
  - model: eps_mmt
    parameters: [p1, p2, p3, p4]
    against: exp7
    levels: [deductive, inductive]
    source: Todorovikj (2020), Tables 39 and 68
