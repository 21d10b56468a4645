"""From spots to a checked route, and the planning service's two back ends."""
