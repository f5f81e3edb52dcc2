# Experiment 6 of Todorovikj (2020), ε-MMT, thesis, University of Freiburg.
format: 1
title: Deductive and inductive instructions, with neutral conditionals
source: Singmann & Klauer (2011), Thinking & Reasoning, 17(3), 247-281, Experiment 2
data: exp6.csv
columns: {task: [content]}
scale: 100

factors:
  within:
    content: [C1, C2, C3, C4, C5, C6, C7, C8, C9]
    type: [prological, counterlogical, neutral]
  between:
    instruction: [deductive, inductive]

design:
  groups:
    - {participants: 27, levels: {instruction: deductive}}
    - {participants: 28, levels: {instruction: inductive}}
  asks: [MP, AC, DA, MT]
  tasks:
    - levels: {content: [C1, C2, C3], type: prological}
    - levels: {content: [C4, C5, C6], type: counterlogical}
    - levels: {content: [C7, C8, C9], type: neutral}

published:
  source: Todorovikj (2020), Table 33
  fits:
    eps_mmt: {rmse: 0.075, rmse_adj: 0.150, r2: 0.860}
    oaksford_chater: {rmse: 0.072, rmse_adj: 0.143, r2: 0.913}
    logistic: {rmse: 0.089, rmse_adj: 0.178, r2: 0.884}
    mmt: {rmse: 0.151, r2: 0.769}
    mmt_deductive: {rmse: 0.170, rmse_adj: 0.340, r2: 0.696}
    mmt_directionality: {rmse: 0.113, r2: 0.864}
    suppositional_sequential: {rmse: 0.057, r2: 0.922}
    suppositional_exclusive: {rmse: 0.124, r2: 0.806}

# The thesis's tables have the labels counterlogical and neutral the wrong way round.
analyses:
  - model: eps_mmt
    parameters: [p1, p2, p3, p4]
    compare: type
    by: [instruction]
    source: Todorovikj (2020), Tables 34, 65 and 66
  - model: eps_mmt
    parameters: [p1, p2, p3, p4]
    compare: instruction
    by: [type]
    source: Todorovikj (2020), Tables 35 and 67
