"""Findings about a translation: its terms and its markup."""
