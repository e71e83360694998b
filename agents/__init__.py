"""The four agents and what they share. Nothing here imports Streamlit."""

import os

# Our matrix products are tiny, and OpenBLAS's spare threads would spin after each, in the encoder's way.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
