"""The parts of the email generator's page."""
