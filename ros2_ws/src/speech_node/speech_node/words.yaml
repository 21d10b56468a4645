# Everything that the speech node listens for. Copy this file, edit it, and pass the copy as `words`.
version: 1

wake: [start]
verbs: [scratch, itch]
articles: [my, the]
polite: [please]

sides:
  left: [left]
  right: [right]

parts:
  head: [head, scalp]
  torso: [torso, chest]
  upper_arm: [upper arm, bicep, biceps]
  lower_arm: [lower arm, forearm]
  hand: [hand]
  upper_leg: [upper leg, thigh]
  lower_leg: [lower leg, shin, calf]
  foot: [foot]

commands:
  stop: [stop]
  help: [help, help me]
  yes: [yes, yeah]
  no: [no]
  again: [again]
  higher: [higher]
  lower: [lower]
  harder: [harder]
  softer: [softer]

# The remaining lists never make an order. Knowing them keeps the node from taking them for the words above.
negations: [don't, do not, not, never, wait, sorry, cancel, actually, i mean]
other_verbs: [stretch, catch, move, lift, hold, raise, scratched, scratching]
other_parts: [arm, leg, arms, legs, hands, feet, thighs, shins, knee, elbow, shoulder, wrist, ankle, hip, heel, toe,
  toes, finger, thumb, palm, armpit, side, back, neck, throat, face, forehead, hair, eye, ear, nose, cheek, chin, lip,
  mouth, stomach, belly, groin, bottom, butt]

# Extra pronunciations in the CMU dictionary's phones, for words that it lacks or that you say differently.
# Most of those below are British.
pronunciations:
  start: [S T AA T]
  stop: [S T AO P]
  arm: [AA M]
  forearm: [F AO R AA M, F AO AA M]
  upper: [AH P AH]
  lower: [L OW AH]
  torso: [T AO S OW]
  calf: [K AA F]
  higher: [HH AY AH]
  harder: [HH AA D AH]
  softer: [S AO F T AH]
  hair: [HH EH]
  ear: [IH AH]
  shins: [SH IH N Z]
