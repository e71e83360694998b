"""One module of commands for each agent."""
