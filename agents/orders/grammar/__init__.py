"""The built-in reader of a customer's message. Start at `message.read`, which calls the rest in order."""
