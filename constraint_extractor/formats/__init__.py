"""One module a file format, and the plain records that they carry."""
