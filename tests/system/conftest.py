import os

collect_ignore = [] if os.environ.get("REAL_MODEL_URL") else ["test_real_model.py"]
