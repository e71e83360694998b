"""Fetches and parses a site, for the auditor and the library. Judging it is the job of `agents.seo`."""
