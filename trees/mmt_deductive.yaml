title: Mental model theory, strictly deductive
source: Todorovikj (2020), section 4.1
extends: mmt
restrict: [e = 0]
expect:
  MP: r
  AC: r*(1 - a)
  DA: r*f*(1 - a)
  MT: r*f
