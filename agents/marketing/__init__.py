"""The email generator: from a company's documents to an email whose every fact can be traced."""
