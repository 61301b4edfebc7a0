"""Screening many markers, and what to expect of those that are picked from a screen."""
