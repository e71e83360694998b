"""The SEO auditor: a ReAct agent on a crawler and 90 checks."""
