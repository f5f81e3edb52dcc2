format: 1
title: Source memory for thought, written and spoken words
source: Wickelmaier & Zeileis (2013), Psychoco workshop; data set SourceMonitoring of psychotools
data: source_monitoring.csv
unfitted: [age]
models: [source_monitoring_equal]

factors:
  between:
    sources: [think-say, write-say]
    gender: [female, male]

design:
  groups:
    - {participants: 64, levels: {sources: think-say}}
    - {participants: 64, levels: {sources: write-say}}

analyses:
  - model: source_monitoring_equal
    parameters: [D, d, b, g]
    compare: sources
