"""Fill anny's cache, so that the first demo starts as quickly as later ones."""

from scratch_sim.people.body import load_anny

if __name__ == "__main__":
    load_anny()
