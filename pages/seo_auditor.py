from pages.components import header

header.show("seo")
