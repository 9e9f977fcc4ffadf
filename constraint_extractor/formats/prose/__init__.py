"""Reading the running text of documents. A reader gives *blocks*, each a list of lines."""
