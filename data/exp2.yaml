# Experiment 2 of Todorovikj (2020), ε-MMT, thesis, University of Freiburg.
format: 1
title: Speaker expertise
source: Singmann, Klauer & Beller (2016), Cognitive Psychology, 88, 61-87, Experiment 2
available: the authors share them at https://osf.io/zcdfq
columns: {task: [content, form]}
scale: 100

factors:
  within:
    content: any
    form: [reduced, conditional]
    speaker: [non_expert, expert]  # who states the content's rule; given on reduced rows too

overlays:
  dual_source:
    per:
      w_MP: [form, speaker]
      w_AC: [form, speaker]
      w_DA: [form, speaker]
      w_MT: [form, speaker]

design:
  participants: 47
  # Each inference was also asked with the opposite conclusion; those answers are not fitted.
  asks: [MP, AC, DA, MT]
  tasks:  # Each person had six of seven contents. This is one such assignment.
    - levels: {content: [C1, C2, C3], speaker: non_expert}
    - levels: {content: [C4, C5, C6], speaker: expert}

published:
  source: Todorovikj (2020), Table 19
  fits:
    eps_mmt: {rmse: 0.050, rmse_adj: 0.101, r2: 0.928}
    oaksford_chater: {rmse: 0.049, rmse_adj: 0.098, r2: 0.930}
    logistic: {rmse: 0.057, rmse_adj: 0.113, r2: 0.908}
    dual_source: {rmse: 0.105, rmse_adj: 0.155, r2: 0.726}
    mmt: {rmse: 0.107, r2: 0.729}
    mmt_deductive: {rmse: 0.125, rmse_adj: 0.251, r2: 0.638}
    mmt_directionality: {rmse: 0.091, r2: 0.804}
    suppositional_sequential: {rmse: 0.079, r2: 0.839}
    suppositional_exclusive: {rmse: 0.109, r2: 0.724}

analyses:
  - model: eps_mmt
    parameters: [p1, p2, p3, p4]
    compare: form
    by: [speaker]
    source: Todorovikj (2020), Tables 20 and 49
  - model: eps_mmt
    parameters: [p1, p2, p3, p4]
    compare: speaker
    where: {form: conditional}
    source: Todorovikj (2020), Tables 21 and 50
