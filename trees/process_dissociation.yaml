title: Process-dissociation model
source: Jacoby (1991), Journal of Memory and Language, 30, 513-541
# "Yes" is giving or accepting a studied item, which inclusion asks for and exclusion forbids.
# Two parameters meet two free categories, so one condition cannot test the model.
parameters:
  R: recollects the item (the controlled process)
  A: the item is familiar or comes to mind without recollection (the automatic process)
outputs: [inclusion_yes, inclusion_no, exclusion_yes, exclusion_no]
trees:
  inclusion: {R: inclusion_yes, else: {A: inclusion_yes, else: inclusion_no}}
  exclusion: {R: exclusion_no, else: {A: exclusion_yes, else: exclusion_no}}
expect:
  inclusion_yes: R + (1 - R)*A
  inclusion_no: (1 - R)*(1 - A)
  exclusion_yes: (1 - R)*A
  exclusion_no: R + (1 - R)*(1 - A)
