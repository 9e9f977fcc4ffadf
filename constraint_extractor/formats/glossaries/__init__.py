"""Glossaries and term bases."""
