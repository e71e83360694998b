"""Company documents: reading, chunking, storing and searching."""
