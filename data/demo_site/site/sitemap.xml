<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
{% for page in ["", "menu", "catering", "contact", "offer"] + (["classes", "about"] if mended else []) %}
  <url><loc>{{ origin }}/{{ page }}</loc></url>
{% endfor %}
</urlset>
