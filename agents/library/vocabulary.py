"""The words by which the library screens and searches sources, from `data/grammar/*/library.toml`."""

from agents.core.lexicon import Lexicon

WORDS = Lexicon("library")
