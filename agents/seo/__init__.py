"""The SEO auditor: a ReAct agent whose tools crawl a site and check it."""
