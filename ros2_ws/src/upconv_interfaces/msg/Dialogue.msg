# What the speech node must know to listen in the right way. Latched.
bool moving            # the arm moves: listen for "stop" at the highest sensitivity, make no speech
bool awaiting_answer   # a question was just asked: "yes" and "no" count
