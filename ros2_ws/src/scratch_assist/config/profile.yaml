# One person's profile. Copy it, edit it, and pass the copy as profile:=FILE.
version: 1

forbidden_parts: []  # such as [head, left_lower_leg]
force_n: 2.5  # from 1.5 to 3.5; halved on the scalp
seconds_on_one_spot: 30  # within any ten minutes; from 5 to 60
