"""fairseq folders, and starting fairseq. All that imports it is in `fairseq_plugin`."""
