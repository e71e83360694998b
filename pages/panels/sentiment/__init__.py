"""The parts of the sentiment router's page."""
