"""Seeded people in wheelchairs: anny's bodies with generated poses, clothes, hair and skin."""
