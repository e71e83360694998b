from pages.components import header

header.show("sentiment")
