"""The record that reports see, its redaction, and the next commands."""
