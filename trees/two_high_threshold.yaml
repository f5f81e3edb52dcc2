title: Two-high-threshold model
source: "Snodgrass and Corwin (1988), Journal of Experimental Psychology: General, 117, 34-50"
# One condition has two free categories, too few for three parameters. Either of these makes the
# model identifiable:
#   --restrict "Dn = Do"                 one detection parameter, as in the source
#   --task bias --per "Do,Dn="           two or more bias conditions that differ in g alone
parameters:
  Do: {doc: detects an old item, latex: D_o}
  Dn: {doc: detects a new item, latex: D_n}
  g: guesses "old"
outputs: [hit, miss, false_alarm, correct_rejection]
trees:
  old: {Do: hit, else: {g: hit, else: miss}}
  new: {Dn: correct_rejection, else: {g: false_alarm, else: correct_rejection}}
expect:
  hit: Do + (1 - Do)*g
  miss: (1 - Do)*(1 - g)
  false_alarm: (1 - Dn)*g
  correct_rejection: Dn + (1 - Dn)*(1 - g)
