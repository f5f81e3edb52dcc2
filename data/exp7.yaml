# Experiment 7 of Todorovikj (2020), ε-MMT, thesis, University of Freiburg.
format: 1
title: Probabilized conditional inference
source: Singmann, Klauer & Over (2014), Frontiers in Psychology, 5, 316, probabilized task
available: ask the authors of Singmann, Klauer & Over, 2014
scale: 100
unfitted:
  - conditional  # how probable the statement "if X then Y" is
  - conditional_probability  # how probable Y is, should X hold

factors:
  within:
    content: any

exclude:
  U18U: gave the same answer throughout, so R² is undefined

overlays:
  eps_mmt:
    derived: {p_y_given_x: p4 / (p3 + p4)}

design:
  participants: 29
  # Each person had four of 16 contents and one inference for each. This is one such assignment.
  # A task asks the inference, its minor premise, its conclusion and three more probabilities.
  tasks:
    - {levels: {content: C1}, asks: [MP, X, Y, conjunction, alternatives, material]}
    - {levels: {content: C2}, asks: [AC, Y, X, conjunction, alternatives, material]}
    - {levels: {content: C3}, asks: [DA, not_X, not_Y, conjunction, alternatives, material]}
    - {levels: {content: C4}, asks: [MT, not_Y, not_X, conjunction, alternatives, material]}

published:
  source: Todorovikj (2020), Table 36
  fits:
    eps_mmt: {rmse: 0.189, rmse_adj: 0.268, r2: 0.497}
    oaksford_chater: {rmse: 0.260, rmse_adj: 0.367, r2: 0.045}

analyses:
  - model: eps_mmt
    parameters: [p4, p_y_given_x]
    correlate: conditional
    source: Todorovikj (2020), Table 37
  - model: eps_mmt
    parameters: [p3]
    correlate: material
    source: Todorovikj (2020), Table 37
  - model: eps_mmt
    parameters: [p1, p2, p3, p4]
    against: exp8
    levels: [inductive, deductive]
    source: Todorovikj (2020), Table 68
