title: One-high-threshold model
source: Blackwell (1963), Journal of the Optical Society of America, 53, 129-160
# Only old items can be detected. Two parameters meet two free categories, so one condition
# determines the parameters but cannot test the model.
parameters:
  Do: {doc: detects an old item, latex: D_o}
  g: guesses "old"
outputs: [hit, miss, false_alarm, correct_rejection]
trees:
  old: {Do: hit, else: {g: hit, else: miss}}
  new: {g: false_alarm, else: correct_rejection}
expect:
  hit: Do + (1 - Do)*g
  miss: (1 - Do)*(1 - g)
  false_alarm: g
  correct_rejection: 1 - g
