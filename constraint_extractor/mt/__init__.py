"""The one place that launches fairseq. It names the plugin and never imports it."""
