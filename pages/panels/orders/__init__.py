"""The order bot's tabs."""

from pathlib import Path

TAB = "orders.tab"  # the key of the page's tabs
STYLE = Path(__file__).with_name("style.css")
