"""The four agents and what they share. Nothing here imports Streamlit."""
