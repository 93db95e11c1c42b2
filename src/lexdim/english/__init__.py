"""What is known of the language, written once."""
