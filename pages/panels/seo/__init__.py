"""The parts of the SEO auditor's page."""
