"""The graph's steps: understanding a message, finding a placed order, asides, and ordering itself."""
