"""A company's sources: reading them, holding back what is not for customers, storing and searching."""
