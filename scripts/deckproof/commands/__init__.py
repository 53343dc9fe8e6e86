"""One module for each command. They are loaded only when called, to keep start-up short."""
