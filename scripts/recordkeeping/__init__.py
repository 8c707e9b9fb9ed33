"""The parts of records.py."""
