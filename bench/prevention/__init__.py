"""The rigs behind bench/prevent.py."""
