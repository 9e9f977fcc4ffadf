"""What "this text holds this term" means."""
