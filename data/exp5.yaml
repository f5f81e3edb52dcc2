# Experiment 5 of Todorovikj (2020), ε-MMT, thesis, University of Freiburg.
format: 1
title: Deductive and inductive instructions
source: Singmann & Klauer (2011), Thinking & Reasoning, 17(3), 247-281, Experiment 1
data: exp5.csv
columns: {task: [content]}
scale: 100

factors:
  within:
    content: [C1, C2, C3, C4]
    type: [prological, counterlogical]
  between:
    instruction: [deductive, inductive]

design:
  groups:
    - {participants: 20, levels: {instruction: deductive}}
    - {participants: 20, levels: {instruction: inductive}}
  asks: [MP, AC, DA, MT]
  tasks:  # Which two contents were reversed varied between people. This is one such assignment.
    - levels: {content: [C1, C2], type: prological}
    - levels: {content: [C3, C4], type: counterlogical}

published:
  source: Todorovikj (2020), Table 30
  fits:
    eps_mmt: {rmse: 0.068, rmse_adj: 0.136, r2: 0.860}
    oaksford_chater: {rmse: 0.067, rmse_adj: 0.135, r2: 0.862}
    logistic: {rmse: 0.086, rmse_adj: 0.172, r2: 0.582}
    mmt: {rmse: 0.126, r2: 0.634}
    mmt_deductive: {rmse: 0.151, rmse_adj: 0.302, r2: 0.483}
    mmt_directionality: {rmse: 0.084, r2: 0.776}
    suppositional_sequential: {rmse: 0.068, r2: 0.759}
    suppositional_exclusive: {rmse: 0.102, r2: 0.652}

analyses:
  - model: eps_mmt
    parameters: [p1, p2, p3, p4]
    compare: type
    by: [instruction]
    source: Todorovikj (2020), Tables 31, 63 and 64
  - model: eps_mmt
    parameters: [p1, p2, p3, p4]
    compare: instruction
    by: [type]
    source: Todorovikj (2020), Tables 32 and 64
