"""Results as JSON, and the committed record of them."""
