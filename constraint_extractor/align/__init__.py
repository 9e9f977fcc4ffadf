"""Word alignment: the built-in aligner, the GIZA++ adapter and symmetrisation."""
