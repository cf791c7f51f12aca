"""Errors, file writing and the base of all settings: what every other part needs."""
