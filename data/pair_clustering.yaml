format: 1
title: Free recall of word pairs on two trials
source: Klauer (2006), Psychometrika, 71, 1-31; data set PairClustering of psychotools
data: pair_clustering.csv
models: [pair_clustering]

factors:
  within:
    trial: [1, 2]

design:
  groups:
    - {participants: 63}
  tasks:
    - levels: {trial: [1, 2]}

analyses:
  - model: pair_clustering
    compare: trial
