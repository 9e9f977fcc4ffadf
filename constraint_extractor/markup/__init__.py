"""The parts of a text that are not language: recognising them, hiding them, putting them back."""
