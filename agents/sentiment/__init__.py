"""The sentiment router: reads customer messages, sends each down one route and drafts its reply."""
