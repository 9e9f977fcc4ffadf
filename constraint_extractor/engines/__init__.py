"""What translates: `engine` says what one must do, and `registry` opens one by its name."""
