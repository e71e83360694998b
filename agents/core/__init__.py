"""What every agent stands on: settings, engines, events, runs, storage and language."""
