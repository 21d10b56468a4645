"""Hears orders and "stop" with pocketsphinx, and answers in text and aloud."""
