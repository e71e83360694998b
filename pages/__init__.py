"""The Streamlit pages: one thin file each, drawn from `components` and their own `panels`."""
